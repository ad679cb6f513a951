/* The properties of materials, lights and cameras: which word of a stored record is which field of the public struct.
 *
 * The order of these lists is the file format. A new field goes at the end of its list, wherever its struct has it. */
#ifndef SKEL_RECORDS_H
#define SKEL_RECORDS_H

#include "asset/layout.h"

#include <string.h>

/* A field of a public struct, which gives a property for each 4 bytes. A list ends with a size of 0. */
typedef struct record_field {
    uint16_t offset, size;
    bool can_move; /* it holds floats that a track may drive */
} record_field;

#define FIELD(type, name, can_move)                                                                                    \
    { offsetof(type, name), sizeof(((type *)0)->name), can_move }
#define MATERIAL(name, can_move) FIELD(skel_material, name, can_move)
#define MAP(i)                                                                                                         \
    MATERIAL(maps[i].color, true), MATERIAL(maps[i].image, false), MATERIAL(maps[i].wrap, false),                      \
        MATERIAL(maps[i].min_filter, false), MATERIAL(maps[i].mag_filter, false), MATERIAL(maps[i].mip_filter, false), \
        MATERIAL(maps[i].border, true), MATERIAL(maps[i].uv_transform, true)
#define LIGHT(name, can_move) FIELD(skel_light, name, can_move)
#define CAMERA(name, can_move) FIELD(skel_camera, name, can_move)

static inline const record_field *record_fields(table_kind owners) {
    // clang-format off
    static const record_field material[] = {
        MATERIAL(shading, false), MAP(0), MAP(1), MAP(2), MAP(3), MAP(4), MAP(5), MAP(6), MAP(7),
        MATERIAL(shininess, true), MATERIAL(transparency, true), MATERIAL(opacity, false), MATERIAL(alpha_cutoff, true),
        MATERIAL(bump, false), MATERIAL(bump_scale, true), MATERIAL(occlusion_strength, true),
        MATERIAL(double_sided, false), {0}};
    static const record_field light[] = {
        LIGHT(node, false), LIGHT(kind, false), LIGHT(color, true), LIGHT(intensity, true), LIGHT(attenuation, true),
        LIGHT(cone_angle, true), LIGHT(cone_exponent, true), LIGHT(inner_cone_angle, true), LIGHT(range, true), {0}};
    static const record_field camera[] = {
        CAMERA(node, false), CAMERA(projection, false), CAMERA(x, true), CAMERA(y, true), CAMERA(aspect, true),
        CAMERA(z_near, true), CAMERA(z_far, true), {0}};
    // clang-format on
    return owners == TABLE_MATERIALS ? material : owners == TABLE_LIGHTS ? light : camera;
}

#undef FIELD
#undef MATERIAL
#undef MAP
#undef LIGHT
#undef CAMERA

/* A bool takes a whole word. */
static inline uint32_t field_words(const record_field *field) {
    return (field->size + 3u) / 4;
}

static inline void record_pack(table_kind owners, const void *from, uint32_t *properties) {
    for (const record_field *each = record_fields(owners); each->size; properties += field_words(each++)) {
        *properties = 0;
        memcpy(properties, (const char *)from + each->offset, each->size);
    }
}

static inline void record_unpack(table_kind owners, const uint32_t *properties, void *to) {
    for (const record_field *each = record_fields(owners); each->size; properties += field_words(each++)) {
        if (each->size == sizeof(bool))
            ((bool *)to)[each->offset] = *properties != 0;
        else
            memcpy((char *)to + each->offset, properties, each->size);
    }
}

/* One property, as a field of its own. It is all zeros if there is no such property. */
static inline record_field record_property(table_kind owners, uint32_t property) {
    for (const record_field *each = record_fields(owners); each->size; property -= field_words(each++))
        if (property < field_words(each))
            return (record_field){(uint16_t)(each->offset + 4 * property), 4, each->can_move};
    return (record_field){0};
}

/* Where the owners of a kind of track are, or TABLE_KINDS if it drives no property. */
static inline table_kind table_of_track(uint32_t kind) {
    return kind == SKEL_TRACK_MATERIAL ? TABLE_MATERIALS
           : kind == SKEL_TRACK_LIGHT  ? TABLE_LIGHTS
           : kind == SKEL_TRACK_CAMERA ? TABLE_CAMERAS
                                       : TABLE_KINDS;
}

static inline size_t track_offset(const stored_track *track) {
    const table_kind owners = table_of_track(track->kind);
    return owners == TABLE_KINDS ? 0 : record_property(owners, track->property).offset;
}

static inline uint32_t track_property(const skel_track *track) {
    const table_kind owners = table_of_track(track->kind);
    if (owners == TABLE_KINDS) return 0;
    uint32_t first = 0;
    const record_field *each = record_fields(owners);
    while (each->size && track->offset - each->offset >= each->size) first += field_words(each++);
    return first + (uint32_t)(track->offset - each->offset) / 4;
}

#endif
