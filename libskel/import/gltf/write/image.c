/* Writes images: PNG, JPEG and a glTF file's own as they are, and others remade as PNG through the caller's callbacks.
 */
#include "gltf/write/writer.h"

#include "load/image_format.h"
#include "load/input.h"
#include "load/path.h"
#include "pixels.h"

enum { LARGEST_SIDE = 16384, ALPHA = 3 };

/* ---- Bytes and pixels ---- */

static const char *mime_type_of(byte_range file, bool allows_extensions) {
    for (size_t i = 0; allows_extensions && i < COUNT_OF(image_extensions); i++) {
        const size_t skipped = image_extensions[i].mark_offset;
        if (file.size > skipped &&
            starts_with((byte_range){file.bytes + skipped, file.size - skipped}, image_extensions[i].mark))
            return image_extensions[i].mime_type;
    }
    if (file.size > 8 && memcmp(file.bytes, "\x89PNG\r\n\x1a\n", 8) == 0) return "image/png";
    return file.size > 3 && memcmp(file.bytes, "\xff\xd8\xff", 3) == 0 ? "image/jpeg" : NULL;
}

static int32_t add_image(gltf_writer *w, const skel_image *source, byte_range file) {
    int32_t index;
    json_t *image = add_object(w, w->root, "images", path_stem(w->ld, source->name), &index);
    put_value(w, image, "mimeType", json_string(mime_type_of(file, true)));
    put_index(w, image, "bufferView", (size_t)add_view(w, file));
    return index;
}

static int32_t lose_image(gltf_writer *w, const skel_image *image, const char *cause) {
    load_warn(w->ld, SKEL_WARNING_IMAGE, w->file, "the image \"%s\" is left out, since %s", image->name, cause);
    return SKEL_NONE;
}

static size_t bytes_of(const skel_pixels *pixels) {
    return 4 * pixel_count(pixels);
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
    return is_encoded && mime_type_of(file, false) ? add_image(w, source, file)
                                                   : lose_image(w, source, "it cannot be made a PNG");
}

/* Where the result for an image and a purpose is kept. `*is_new` says that it has yet to be filled in. An
 * attached file and the model each have a copy of that file's images, so an image goes by what it points to. */
typedef struct written_image {
    int32_t index;
    skel_opacity mode;
} written_image;

static written_image *result_for(gltf_writer *w, const skel_image *image, const char *purpose, bool *is_new) {
    void **slot = map_slot(w->ld, &w->made, image->name,
                           load_format(w->ld, "%p %p %s", image->bytes, (const void *)image->path, purpose));
    if ((*is_new = !*slot)) *slot = NEW(w->ld, written_image, 1);
    return *slot;
}

int32_t copied_image(gltf_writer *w, const skel_image *source, bool allows_extensions) {
    bool is_new;
    written_image *result = result_for(w, source, "plain", &is_new);
    if (!is_new) return result->index;

    byte_range file = {source->bytes, source->size};
    input *from = !source->bytes && source->path ? input_open(w->ld, source->path) : NULL;
    if (from) file.bytes = input_read_all(from, &file.size);
    if (file.bytes && mime_type_of(file, allows_extensions)) {
        const char *flaw = image_flaw(file.bytes, file.size);
        result->index = flaw ? lose_image(w, source, flaw) : add_image(w, source, file);
    } else {
        const skel_pixels pixels = decode(w, source);
        result->index = add_pixels(w, source, &pixels);
    }
    if (from) load_release(w->ld, (void *)file.bytes, file.size, 1);
    return result->index;
}

static int32_t plain_image(gltf_writer *w, int32_t image) {
    return image == SKEL_NONE ? SKEL_NONE : copied_image(w, &w->doc->images.items[image], false);
}

/* ---- Bump maps ---- */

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
        uint8_t *normals = pixels.rgba ? NEW_RAW(w->ld, uint8_t, bytes_of(&pixels)) : NULL;
        if (normals) normals_from_heights(&pixels, normals);
        result->index = add_pixels(w, source, &(skel_pixels){pixels.width, pixels.height, normals});
    }
    release(w, &pixels);
    return result->index;
}

/* ---- Opacity ---- */

/* The pixel that lies at x and y when the image is stretched to the size of `frame`. */
static const uint8_t *pixel_at(const skel_pixels *pixels, const skel_pixels *frame, int x, int y) {
    const int64_t column = (2 * (int64_t)x + 1) * pixels->width / (2 * (int64_t)frame->width);
    const int64_t row = (2 * (int64_t)y + 1) * pixels->height / (2 * (int64_t)frame->height);
    return pixels->rgba + 4 * (row * pixels->width + column);
}

/* As large as the larger of the two. `colors` may have no `rgba`. */
static skel_pixels join(load *ld, const skel_pixels *colors, const skel_pixels *transparent,
                        const skel_material *material) {
    skel_pixels joined = bytes_of(colors) >= bytes_of(transparent) ? *colors : *transparent;
    uint8_t *next = NEW_RAW(ld, uint8_t, bytes_of(&joined));
    joined.rgba = memset(next, 255, bytes_of(&joined));
    for (int y = 0; y < joined.height; y++) {
        for (int x = 0; x < joined.width; x++, next += 4) {
            if (colors->rgba) memcpy(next, pixel_at(colors, &joined, x, y), 3);
            const uint8_t *pixel = pixel_at(transparent, &joined, x, y);
            vec4 value;
            for (int i = 0; i < 4; i++) value[i] = (float)pixel[i] / 255;
            next[ALPHA] = (uint8_t)lroundf(255 * opacity_for(material, value));
        }
        load_tick(ld, 20 * (size_t)joined.width);
    }
    return joined;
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
    static const skel_opacity modes[] = {
        [SPREAD_FULL] = SKEL_OPACITY_SOLID, [SPREAD_BINARY] = SKEL_OPACITY_MASK, [SPREAD_ANY] = SKEL_OPACITY_BLEND};
    written_image result = {.mode = modes[spread_of(&joined, ALPHA)]};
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
