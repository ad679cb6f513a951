#include "image.h"

#include <assert.h>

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
