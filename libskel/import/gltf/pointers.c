#include "gltf/pointers.h"

#define MATERIAL(path, name, field, count, rule)                                                                       \
    { SKEL_TRACK_MATERIAL, path, name, offsetof(skel_material, field), count, rule }
#define LIGHT(path, field, count, rule)                                                                                \
    { SKEL_TRACK_LIGHT, path, #field, offsetof(skel_light, field), count, rule }
#define CAMERA(path, field, rule)                                                                                      \
    { SKEL_TRACK_CAMERA, path, #field, offsetof(skel_camera, field), 1, rule }

#define PLACED(texture, part) texture "/extensions/" TRANSFORM_EXTENSION "/" part
#define PLACEMENT(texture, name, slot)                                                                                 \
    MATERIAL(PLACED(texture, "offset"), name ".offset", maps[slot].uv_transform, 2, RULE_UV_OFFSET),                   \
        MATERIAL(PLACED(texture, "rotation"), name ".uv", maps[slot].uv_transform, 1, RULE_UV_ROTATION),               \
        MATERIAL(PLACED(texture, "scale"), name ".uv", maps[slot].uv_transform, 2, RULE_UV_SCALE)

#define SURFACE "pbrMetallicRoughness/"

const pointer_row pointer_rows[] = {
    MATERIAL(SURFACE "baseColorFactor", "diffuse", maps[SKEL_MAP_DIFFUSE].color, 4, RULE_FRACTION),
    MATERIAL(SURFACE "roughnessFactor", "roughness", maps[SKEL_MAP_METALLIC_ROUGHNESS].color[1], 1, RULE_FRACTION),
    MATERIAL(SURFACE "metallicFactor", "metalness", maps[SKEL_MAP_METALLIC_ROUGHNESS].color[2], 1, RULE_FRACTION),
    MATERIAL("emissiveFactor", "emission", maps[SKEL_MAP_EMISSION].color, 3, RULE_EMISSION),
    MATERIAL("extensions/" STRENGTH_EXTENSION "/emissiveStrength", "emission", maps[SKEL_MAP_EMISSION].color, 1,
             RULE_STRENGTH),
    MATERIAL("alphaCutoff", "alpha_cutoff", alpha_cutoff, 1, RULE_PLAIN),
    MATERIAL("normalTexture/scale", "bump_scale", bump_scale, 1, RULE_PLAIN),
    MATERIAL("occlusionTexture/strength", "occlusion_strength", occlusion_strength, 1, RULE_FRACTION),
    PLACEMENT(SURFACE "baseColorTexture", "diffuse", SKEL_MAP_DIFFUSE),
    PLACEMENT(SURFACE "metallicRoughnessTexture", "metallic_roughness", SKEL_MAP_METALLIC_ROUGHNESS),
    PLACEMENT("emissiveTexture", "emission", SKEL_MAP_EMISSION),
    PLACEMENT("normalTexture", "bump", SKEL_MAP_BUMP),
    PLACEMENT("occlusionTexture", "occlusion", SKEL_MAP_OCCLUSION),
    LIGHT("color", color, 3, RULE_FRACTION),
    LIGHT("intensity", intensity, 1, RULE_INTENSITY),
    LIGHT("range", range, 1, RULE_LENGTH),
    LIGHT("spot/innerConeAngle", inner_cone_angle, 1, RULE_PLAIN),
    LIGHT("spot/outerConeAngle", cone_angle, 1, RULE_PLAIN),
    CAMERA("perspective/yfov", y, RULE_PLAIN),
    CAMERA("perspective/aspectRatio", aspect, RULE_PLAIN),
    CAMERA("perspective/znear", z_near, RULE_LENGTH),
    CAMERA("perspective/zfar", z_far, RULE_LENGTH),
    CAMERA("orthographic/xmag", x, RULE_LENGTH),
    CAMERA("orthographic/ymag", y, RULE_LENGTH),
    CAMERA("orthographic/znear", z_near, RULE_LENGTH),
    CAMERA("orthographic/zfar", z_far, RULE_LENGTH),
    {SKEL_TRACK_VISIBILITY, "extensions/" VISIBILITY_EXTENSION "/visible", "visibility", 0, 1, RULE_PLAIN},
    {0}};

const char *pointer_list(skel_track_kind kind) {
    switch (kind) {
    case SKEL_TRACK_MATERIAL: return "/materials";
    case SKEL_TRACK_LIGHT: return "/extensions/" LIGHTS_EXTENSION "/lights";
    case SKEL_TRACK_CAMERA: return "/cameras";
    default: return "/nodes";
    }
}

uint32_t pointer_float_count(const pointer_row *row) {
    return row->rule >= RULE_UV_SCALE ? 4 : row->rule == RULE_STRENGTH ? 3 : row->count;
}

/* A uv_transform is two rows of three. */
size_t pointer_float_offset(const pointer_row *row, uint32_t index) {
    if (row->rule == RULE_UV_OFFSET) index = 3 * index + 2;
    if (row->rule >= RULE_UV_SCALE) index = 3 * (index / 2) + index % 2;
    return row->offset + index * sizeof(float);
}

json_t *value_at_path(load *ld, const json_t *from, const char *path, size_t length) {
    for (size_t at = 0, part; from && at < length; at += part + 1) {
        part = strcspn(path + at, "/");
        from = json_object_get(from, load_string(ld, path + at, part));
    }
    return (json_t *)from;
}
