/* Follows a texture to its image, which is embedded in a video or is a file of its own. */
#include "fbx/reader.h"

#include "load/base64.h"
#include "maths.h"

/* Of textures that hold others, such as layered ones and 3ds Max's Normal Bump. */
enum { MOST_LEVELS = 8 };

/* The relative name, or else the absolute one, or "". */
static const char *file_name_of(fbx_reader *r, const object *of) {
    static const char *const spellings[] = {"RelativeFilename", "RelativeFileName", "FileName", "Filename"};
    byte_range name = {0};
    for (size_t i = 0; !name.size && i < COUNT_OF(spellings); i++)
        name = find_value(r->file, of->record, spellings[i]).bytes;
    return string_of(r->file, name);
}

/* list_embedded_images has noted it. */
static bool has_content(const object *video) {
    return video && video->made;
}

/* Where several videos name one file, only one of them has its bytes. */
void list_embedded_images(fbx_reader *r) {
    FOR_LIST (object, each, r->graph->objects) {
        if (each->kind != OBJECT_VIDEO || !find_value(r->file, each->record, "Content").bytes.size) continue;
        each->made = map_add(r->ld, &r->embedded, NULL, file_name_of(r, each), each);
    }
}

/* ASCII has them in pieces of base64. A damaged image counts as a missing one. */
static skel_image embedded_image(fbx_reader *r, const object *video, const char *name) {
    const record *content = find_record(video->record, "Content");
    value_list pieces = values_of(r->file, content);
    /* What the record holds is no shorter than the bytes, but the last piece needs some room beyond them. */
    unsigned char *bytes = NEW_RAW(r->ld, unsigned char, content->values_size + base64_room((byte_range){0}));
    size_t count = 0;
    for (fbx_value piece; (piece = next_value(&pieces)).type == STRING_VALUE;) {
        size_t size = piece.bytes.size;
        if (!r->file->is_text)
            memcpy(bytes + count, piece.bytes.bytes, size);
        else if (!base64_decode(piece.bytes, bytes + count, &size))
            return (skel_image){.name = name};
        count += size;
        load_tick(r->ld, size);
    }
    return (skel_image){name, NULL, count ? bytes : NULL, count};
}

/* SKEL_NONE if the texture names no image. */
static int32_t image_of(fbx_reader *r, const object *texture) {
    const object *video = source_of(texture, OBJECT_VIDEO);
    const char *name = file_name_of(r, texture);
    if (video && (!*name || has_content(video))) name = file_name_of(r, video);
    if (!has_content(video)) video = *name ? map_get(&r->embedded, NULL, name) : NULL;
    if (!video && !*name) return SKEL_NONE;
    const int32_t index = map_add_index(r->ld, &r->images, *name ? NULL : video, name, (int32_t)r->doc->images.count);
    if (index < (int32_t)r->doc->images.count) return index;

    skel_image image = {.name = name};
    if (video) image = embedded_image(r, video, *name ? name : object_name(r->graph, video));
    if (!image.bytes && *name) image = links_find_image(&r->around, "", name);
    if (!image.path && !image.bytes)
        load_warn(r->ld, SKEL_WARNING_IMAGE, object_place(r->graph, texture),
                  "Texture \"%s\" was not found beside the model or in an image folder, so the plain material shows",
                  name);
    LIST_ADD(r->ld, r->doc->images, image);
    return index;
}

/* The file's (s, t) is scaled, turned and then moved. With t = 1 - v on both sides, that is a map of (u, v). */
static void read_placement(fbx_reader *r, const object *texture, skel_map *out) {
    vec3 move = {0, 0, 0}, turn = {0, 0, 0}, scale = {1, 1, 1};
    read_property_numbers(r->graph, texture, "Translation", move, 3);
    read_property_numbers(r->graph, texture, "Rotation", turn, 3);
    read_property_numbers(r->graph, texture, "Scaling", scale, 3);
    const float cosine = cosf(glm_rad(turn[2])), sine = sinf(glm_rad(turn[2]));
    vec3 rows[2] = {{cosine * scale[0], sine * scale[1], move[0] - sine * scale[1]},
                    {-sine * scale[0], cosine * scale[1], 1 - move[1] - cosine * scale[1]}};
    if (glm_vec3_isvalid(rows[0]) && glm_vec3_isvalid(rows[1])) memcpy(out->uv_transform, rows, sizeof rows);
    out->wrap[0] = integer_property(r->graph, texture, "WrapModeU", 0) ? SKEL_WRAP_CLAMP : SKEL_WRAP_REPEAT;
    out->wrap[1] = integer_property(r->graph, texture, "WrapModeV", 0) ? SKEL_WRAP_CLAMP : SKEL_WRAP_REPEAT;
}

/* What a texture is made into. */
typedef struct fbx_texture {
    skel_map map;
    byte_range uv_set;
} fbx_texture;

/* Of a texture that holds others, the first with an image counts. In a layered one, that is the lowest. */
static const fbx_texture *texture_of(fbx_reader *r, object *texture, int level) {
    if (texture->made) return texture->made;
    fbx_texture *made = texture->made = NEW(r->ld, fbx_texture, 1);
    *made = (fbx_texture){{.image = image_of(r, texture), .uv_transform = {{1, 0, 0}, {0, 1, 0}}},
                          string_property(r->graph, texture, "UVSet")};
    if (made->map.image != SKEL_NONE) read_placement(r, texture, &made->map);
    FOR_SOURCES (link, texture, OBJECT_TEXTURE) {
        if (made->map.image != SKEL_NONE || level == MOST_LEVELS) break;
        const fbx_texture inner = *texture_of(r, link->source, level + 1);
        *made = inner;
    }
    return made;
}

bool apply_texture(fbx_reader *r, object *texture, skel_map *out, byte_range *uv_set) {
    const fbx_texture *found = texture_of(r, texture, 0);
    if (found->map.image == SKEL_NONE) return false;
    *out = found->map;
    *uv_set = found->uv_set;
    return true;
}
