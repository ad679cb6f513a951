#include "image.h"

#include "space.h"

#include <assert.h>
#include <stdlib.h>

static size_t pixel_count(const skel_pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static int channel_at(const skel_pixels *pixels, int x, int y, int channel) {
    return pixels->rgba[4 * ((size_t)y * (size_t)pixels->width + (size_t)x) + (size_t)channel];
}

/* A cut-out has partial values only along its edges, so they are few beside the clear and the solid ones. */
static spread spread_of(const skel_pixels *pixels, int channel) {
    size_t counts[256] = {0}, total = pixel_count(pixels), clear = 0, solid = 0;
    for (size_t i = 0; i < total; i++) counts[pixels->rgba[4 * i + (size_t)channel]]++;
    if (counts[255] == total) return SPREAD_FULL;
    for (int i = 0; i < 16; i++) {
        clear += counts[i];
        solid += counts[255 - i];
    }
    return 4 * (total - clear - solid) <= (clear < solid ? clear : solid) ? SPREAD_BINARY : SPREAD_ANY;
}

/* A normal map in tangent space is mostly blue. Artists also use colour pictures as heights. */
static bool looks_like_normals(const skel_pixels *pixels) {
    size_t blue = 0, total = pixel_count(pixels);
    for (const uint8_t *pixel = pixels->rgba; pixel < pixels->rgba + 4 * total; pixel += 4)
        blue += pixel[2] > 160 && pixel[2] > pixel[0] + 16 && pixel[2] > pixel[1] + 16;
    return 2 * blue > total;
}

/* The rise over one pixel along (dx, dy), from black to white as 1. It is one-sided at the image's borders. */
static float slope_at(const skel_pixels *pixels, int x, int y, int dx, int dy) {
    int x0 = x > 0 ? x - dx : x, x1 = x + 1 < pixels->width ? x + dx : x;
    int y0 = y > 0 ? y - dy : y, y1 = y + 1 < pixels->height ? y + dy : y;
    int run = x1 - x0 + y1 - y0, rise = 0;
    for (int channel = 0; channel < 3; channel++)
        rise += channel_at(pixels, x1, y1, channel) - channel_at(pixels, x0, y0, channel);
    return run ? (float)rise / (float)(3 * 255 * run) : 0;
}

static void normals_from_heights(const skel_pixels *heights, uint8_t *out) {
    /* No file says how high white is. This many pixels gives a like relief at any resolution. */
    const float relief = fmaxf((float)heights->width / 128, 4);
    for (int y = 0; y < heights->height; y++)
        for (int x = 0; x < heights->width; x++, out += 4) {
            vec3s normal = glms_vec3_normalize(
                (vec3s){{-relief * slope_at(heights, x, y, 1, 0), relief * slope_at(heights, x, y, 0, 1), 1}});
            for (int i = 0; i < 3; i++) out[i] = (uint8_t)(128.5f + 127 * normal.raw[i]);
            out[3] = 255;
        }
}

static GLuint upload(const skel_pixels *pixels, const uint8_t *rgba, GLint format) {
    GLuint name;
    glGenTextures(1, &name);
    skel_gl_begin_upload(name);
    glTexImage2D(GL_TEXTURE_2D, 0, format, pixels->width, pixels->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    return name;
}

bool skel_gl_texture_load(texture *self, const skel_gl_renderer *renderer, const skel_image *image, image_use use,
                          const skel_gl_model_options *options, skel_error *error) {
    skel_pixels pixels = {0};
    bool decoded =
        !self->tried && options->decode && options->decode(options->user, image, renderer->max_texture_size, &pixels);
    self->tried = true;
    if (!decoded) return true;
    assert(pixels.width <= renderer->max_texture_size && pixels.height <= renderer->max_texture_size);

    uint8_t *normals = NULL;
    if (use == IMAGE_HEIGHTS || (use == IMAGE_ANY_BUMP && !looks_like_normals(&pixels))) {
        normals = skel_gl_allocate(&renderer->allocator, pixel_count(&pixels), 4, error);
        if (!normals) return false;
        normals_from_heights(&pixels, normals);
    }
    self->name = upload(&pixels, normals ? normals : pixels.rgba, use == IMAGE_COLOR ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    self->alpha = use == IMAGE_COLOR ? spread_of(&pixels, 3) : SPREAD_ANY;
    self->green = use == IMAGE_DATA ? spread_of(&pixels, 1) : SPREAD_ANY;
    skel_gl_release(&renderer->allocator, normals);
    return true;
}

static GLint min_filter_of(const skel_map *map) {
    bool nearest = map->min_filter == SKEL_FILTER_NEAREST;
    switch (map->mip_filter) {
    case SKEL_FILTER_NONE: return nearest ? GL_NEAREST : GL_LINEAR;
    case SKEL_FILTER_NEAREST: return nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
    case SKEL_FILTER_LINEAR: return nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    default: return nearest ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR;
    }
}

GLuint skel_gl_sampler(skel_gl_renderer *renderer, const skel_map *map) {
    /* The shader adds the border. */
    static const GLint modes[WRAP_COUNT] = {[SKEL_WRAP_REPEAT] = GL_REPEAT,
                                            [SKEL_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
                                            [SKEL_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                            [SKEL_WRAP_BORDER] = GL_CLAMP_TO_EDGE};
    GLuint *sampler =
        &renderer->samplers[map->wrap[0]][map->wrap[1]][map->min_filter][map->mag_filter][map->mip_filter];
    if (*sampler) return *sampler;
    glGenSamplers(1, sampler);
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, modes[map->wrap[0]]);
    glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, modes[map->wrap[1]]);
    glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, min_filter_of(map));
    glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER,
                        map->mag_filter == SKEL_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
    if (map->min_filter == SKEL_FILTER_ANISOTROPIC && renderer->max_anisotropy > 1)
        glSamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, renderer->max_anisotropy);
    return *sampler;
}
