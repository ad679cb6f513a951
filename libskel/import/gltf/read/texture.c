/* Reads textures, with their images and samplers. */
#include "gltf/read/reader.h"

#include "load/path.h"

/* ---- Images ---- */

typedef struct image_reading {
    gltf_reader *r;
    item source;
    skel_image image;
} image_reading;

static void find_image(void *argument) {
    image_reading *work = argument;
    const char *uri = string_or(work->source, "uri", NULL);
    byte_range embedded;
    if (!uri) {
        embedded = view_bytes(work->r, work->source, &(size_t){0});
    } else if (!read_data_uri(work->r, work->source, uri, &embedded)) {
        work->image = links_find_image(&work->r->around, "", uri);
        return;
    }
    work->image.bytes = embedded.size ? embedded.bytes : NULL;
    work->image.size = embedded.size;
}

/* Images with the same file or bytes are one image. */
int32_t image_of(gltf_reader *r, item source) {
    int32_t index = map_index(&r->made, source.json, NULL);
    if (index != SKEL_NONE) return index;
    image_reading work = {r, source, {.name = item_name(r, source)}};
    load_if_sound(r->ld, find_image, &work);
    const skel_image image = work.image;
    if (!image.path && !image.bytes)
        WARN(r, SKEL_WARNING_IMAGE, source, "\"%s\" was not found, or is damaged, so the plain material shows",
             uri_decode(r->ld, image.name, strlen(image.name)));

    index = (int32_t)r->doc->images.count;
    if (image.path) index = map_add_index(r->ld, &r->made, &r->doc->images, image.path, index);
    if (image.bytes) index = map_add_index(r->ld, &r->made, image.bytes, "image", index);
    if (index == (int32_t)r->doc->images.count) LIST_ADD(r->ld, r->doc->images, image);
    keep_label(r, source, LABEL_IMAGE, (size_t)index);
    return map_add_index(r->ld, &r->made, source.json, NULL, index);
}

/* ---- Textures ---- */

static void read_sampler(gltf_reader *r, item sampler, skel_map *out) {
    static const skel_filter filters[] = {SKEL_FILTER_NONE, SKEL_FILTER_NEAREST, SKEL_FILTER_LINEAR};
    const int min = (int)size_or(r, sampler, "minFilter", 0), mag = (int)size_or(r, sampler, "magFilter", 0);
    for (int blends = 0; blends < 2; blends++) {
        if (mag == filter_codes[0][blends]) out->mag_filter = filters[1 + blends];
        for (int mip = 0; mip < 3; mip++) {
            if (min != filter_codes[mip][blends]) continue;
            out->min_filter = filters[1 + blends];
            out->mip_filter = filters[mip];
        }
    }
    for (int axis = 0; axis < 2; axis++)
        for (size_t wrap = 0; wrap < COUNT_OF(wrap_codes); wrap++)
            if ((int)size_or(r, sampler, axis ? "wrapT" : "wrapS", 0) == wrap_codes[wrap])
                out->wrap[axis] = (skel_wrap)wrap;
}

/* The PNG or JPEG if there is one, since every program decodes those. */
static item source_of(gltf_reader *r, item texture) {
    item image = referent(r, member(texture, "source"), "images");
    for (size_t i = 0; !image.json && i < COUNT_OF(image_extensions); i++) {
        image = referent(r, member(extension(texture, image_extensions[i].name), "source"), "images");
        if (image.json && !r->ld->is_conversion && strcmp(image_extensions[i].mime_type, "image/ktx2") == 0)
            WARN(r, SKEL_WARNING_IMAGE, image, "is %s, which the asset keeps, but skel does not decode", "KTX2");
    }
    return image.json ? image : referent(r, member(extension(texture, "MSFT_texture_dds"), "source"), "images");
}

bool read_texture_map(gltf_reader *r, item texture, skel_map *out) {
    const item image = r->clips_only ? (item){0} : source_of(r, texture);
    if (!image.json) return false;
    out->image = image_of(r, image);
    read_sampler(r, referent(r, member(texture, "sampler"), "samplers"), out);
    return true;
}
