/* Writes images: PNG and JPEG as they are, and others remade as PNG through the caller's callbacks. */
#include "gltf/write/writer.h"

#include "load/input.h"
#include "load/path.h"

enum { LARGEST_SIDE = 16384, ALPHA = 3 };

/* A height map's full range is this share of its width deep. */
static const float relief = 1.0f / 64;

/* ---- Bytes and pixels ---- */

static const char *mime_type_of(byte_range file) {
    if (file.size > 8 && memcmp(file.bytes, "\x89PNG\r\n\x1a\n", 8) == 0) return "image/png";
    return file.size > 3 && memcmp(file.bytes, "\xff\xd8\xff", 3) == 0 ? "image/jpeg" : NULL;
}

static int32_t add_image(gltf_writer *w, const skel_image *source, byte_range file) {
    int32_t index;
    json_t *image = add_object(w, w->root, "images", path_stem(w->ld, source->name), &index);
    put_value(w, image, "mimeType", json_string(mime_type_of(file)));
    put_index(w, image, "bufferView", (size_t)add_view(w, file));
    return index;
}

static int32_t lose_image(gltf_writer *w, const skel_image *image, const char *cause) {
    load_warn(w->ld, SKEL_WARNING_IMAGE, w->file, "the image \"%s\" is left out, since %s", image->name, cause);
    return SKEL_NONE;
}

static size_t bytes_of(const skel_pixels *pixels) {
    return 4 * (size_t)pixels->width * (size_t)pixels->height;
}

/* A copy in the load's memory, or no `rgba`. */
static skel_pixels decode(gltf_writer *w, const skel_image *image) {
    const skel_convert_options *options = w->options;
    skel_pixels pixels = {0};
    if (!(image->path || image->bytes) || !options->decode ||
        !options->decode(options->user, image, LARGEST_SIDE, &pixels) || !bytes_of(&pixels))
        return (skel_pixels){0};
    pixels.rgba = load_copy(w->ld, pixels.rgba, bytes_of(&pixels), 1);
    load_tick(w->ld, bytes_of(&pixels));
    return pixels;
}

static void release(gltf_writer *w, const skel_pixels *pixels) {
    load_release(w->ld, (void *)pixels->rgba, bytes_of(pixels), 1);
}

/* Uses the pixels up. */
static int32_t add_pixels(gltf_writer *w, const skel_image *source, const skel_pixels *pixels) {
    if (!source->path && !source->bytes) return lose_image(w, source, "it was not found");
    if (!pixels->rgba) return lose_image(w, source, "it cannot be decoded");
    const skel_convert_options *options = w->options;
    const void *bytes = NULL;
    size_t size = 0;
    const bool is_encoded = options->encode_png && options->encode_png(options->user, pixels, &bytes, &size);
    release(w, pixels);
    const byte_range file = {bytes, size};
    return is_encoded && mime_type_of(file) ? add_image(w, source, file)
                                            : lose_image(w, source, "it cannot be made a PNG");
}

/* The pixel at x and y, where the image repeats. */
static const uint8_t *pixel_at(const skel_pixels *pixels, int x, int y) {
    return pixels->rgba + 4 * ((size_t)((y + pixels->height) % pixels->height) * (size_t)pixels->width +
                               (size_t)((x + pixels->width) % pixels->width));
}

/* Where the result for an image and a purpose is kept. `*is_new` says that it has yet to be filled in. */
typedef struct written_image {
    int32_t index;
    skel_opacity mode;
} written_image;

static written_image *result_for(gltf_writer *w, const skel_image *image, const char *purpose, bool *is_new) {
    void **slot = map_slot(w->ld, &w->made, image, purpose);
    if ((*is_new = !*slot)) *slot = NEW(w->ld, written_image, 1);
    return *slot;
}

int32_t plain_image(gltf_writer *w, int32_t image) {
    if (image == SKEL_NONE) return SKEL_NONE;
    const skel_image *source = &w->doc->images.items[image];
    bool is_new;
    written_image *result = result_for(w, source, "plain", &is_new);
    if (!is_new) return result->index;

    byte_range file = {source->bytes, source->size};
    input *from = !source->bytes && source->path ? input_open(w->ld, source->path) : NULL;
    if (from) file.bytes = input_read_all(from, &file.size);
    if (file.bytes && mime_type_of(file)) {
        result->index = add_image(w, source, file);
    } else {
        const skel_pixels pixels = decode(w, source);
        result->index = add_pixels(w, source, &pixels);
    }
    if (from) load_release(w->ld, (void *)file.bytes, file.size, 1);
    return result->index;
}

/* ---- Bump maps ---- */

/* Normals in tangent space point mostly along z, which is blue. */
static bool looks_like_normals(const skel_pixels *pixels) {
    int64_t excess = 0;
    for (const uint8_t *pixel = pixels->rgba; pixel < pixels->rgba + bytes_of(pixels); pixel += 4)
        excess += 2 * pixel[2] - pixel[0] - pixel[1];
    return excess > 64 * (int64_t)(bytes_of(pixels) / 4);
}

static skel_pixels normals_from_heights(load *ld, const skel_pixels *heights) {
    uint8_t *next = NEW_RAW(ld, uint8_t, bytes_of(heights));
    const skel_pixels normals = {heights->width, heights->height, next};
    const float slope = relief * (float)heights->width / (2 * 255);
    for (int y = 0; y < heights->height; y++) {
        for (int x = 0; x < heights->width; x++, next += 4) {
            vec3 normal = {slope * (float)(*pixel_at(heights, x - 1, y) - *pixel_at(heights, x + 1, y)),
                           slope * (float)(*pixel_at(heights, x, y + 1) - *pixel_at(heights, x, y - 1)), 1};
            glm_vec3_normalize(normal);
            for (int i = 0; i < 3; i++) next[i] = (uint8_t)lroundf(127.5f * (normal[i] + 1));
            next[ALPHA] = 255;
        }
        load_tick(ld, 20 * (size_t)heights->width);
    }
    return normals;
}

int32_t normal_image(gltf_writer *w, int32_t image, skel_bump kind) {
    if (image == SKEL_NONE || kind == SKEL_BUMP_NORMALS) return plain_image(w, image);
    const skel_image *source = &w->doc->images.items[image];
    bool is_new;
    written_image *result = result_for(w, source, kind == SKEL_BUMP_HEIGHTS ? "heights" : "bump", &is_new);
    if (!is_new) return result->index;
    const skel_pixels pixels = decode(w, source);
    if (pixels.rgba && kind == SKEL_BUMP_UNKNOWN && looks_like_normals(&pixels)) {
        result->index = plain_image(w, image);
    } else {
        const skel_pixels normals = pixels.rgba ? normals_from_heights(w->ld, &pixels) : pixels;
        result->index = add_pixels(w, source, &normals);
    }
    release(w, &pixels);
    return result->index;
}

/* ---- Opacity ---- */

/* Where sample `at` of `from` samples falls among `to` samples. */
static int nearest(int at, int from, int to) {
    return (int)((2 * (int64_t)at + 1) * to / (2 * (int64_t)from));
}

/* As large as the larger of the two. `colors` may have no `rgba`. */
static skel_pixels join(load *ld, const skel_pixels *colors, const skel_pixels *transparent,
                        const skel_material *material) {
    skel_pixels joined = bytes_of(colors) >= bytes_of(transparent) ? *colors : *transparent;
    uint8_t *next = NEW_RAW(ld, uint8_t, bytes_of(&joined));
    joined.rgba = memset(next, 255, bytes_of(&joined));
    for (int y = 0; y < joined.height; y++) {
        for (int x = 0; x < joined.width; x++, next += 4) {
            if (colors->rgba)
                memcpy(next,
                       pixel_at(colors, nearest(x, joined.width, colors->width),
                                nearest(y, joined.height, colors->height)),
                       3);
            const uint8_t *pixel = pixel_at(transparent, nearest(x, joined.width, transparent->width),
                                            nearest(y, joined.height, transparent->height));
            vec4 value;
            for (int i = 0; i < 4; i++) value[i] = (float)pixel[i] / 255;
            next[ALPHA] = (uint8_t)lroundf(255 * opacity_for(material, value));
        }
        load_tick(ld, 20 * (size_t)joined.width);
    }
    return joined;
}

/* Blending needs sorting, so it is asked for only where more than the soft edges of a cut-out are half clear. */
static skel_opacity mode_of(const skel_pixels *pixels) {
    size_t clear = 0, partial = 0;
    for (size_t at = ALPHA; at < bytes_of(pixels); at += 4) {
        clear += pixels->rgba[at] < 8;
        partial += pixels->rgba[at] >= 8 && pixels->rgba[at] < 248;
    }
    return !clear && !partial ? SKEL_OPACITY_SOLID : 8 * partial < clear ? SKEL_OPACITY_MASK : SKEL_OPACITY_BLEND;
}

static written_image write_joined(gltf_writer *w, int32_t diffuse, const skel_material *material) {
    const skel_image *images = w->doc->images.items, *source = &images[material->maps[SKEL_MAP_TRANSPARENT].image];
    const bool is_own_alpha =
        source - images == diffuse && material->opacity == SKEL_OPACITY_ALPHA && material->transparency == 1;
    const skel_pixels transparent = decode(w, source);
    if (!transparent.rgba)
        return is_own_alpha ? (written_image){plain_image(w, diffuse), SKEL_OPACITY_BLEND}
                            : (written_image){add_pixels(w, source, &transparent), SKEL_OPACITY_SOLID};

    const skel_pixels colors = diffuse == SKEL_NONE || is_own_alpha ? (skel_pixels){0} : decode(w, &images[diffuse]);
    const skel_pixels joined = join(w->ld, &colors, &transparent, material);
    written_image result = {.mode = mode_of(&joined)};
    if (is_own_alpha || result.mode == SKEL_OPACITY_SOLID) {
        result.index = plain_image(w, diffuse);
        release(w, &joined);
    } else {
        if (diffuse != SKEL_NONE && !colors.rgba) add_pixels(w, &images[diffuse], &colors); /* which says why not */
        result.index = add_pixels(w, colors.rgba ? &images[diffuse] : source, &joined);
    }
    release(w, &colors);
    release(w, &transparent);
    return result;
}

int32_t image_with_opacity(gltf_writer *w, int32_t diffuse, const skel_material *material, skel_opacity *mode) {
    const char *purpose = load_format(w->ld, "%d %d %a", diffuse, material->opacity, material->transparency);
    bool is_new;
    written_image *result =
        result_for(w, &w->doc->images.items[material->maps[SKEL_MAP_TRANSPARENT].image], purpose, &is_new);
    if (is_new) *result = write_joined(w, diffuse, material);
    *mode = result->index == SKEL_NONE ? SKEL_OPACITY_SOLID : result->mode;
    return result->index;
}
