/* Reads lights and cameras. */
#include "gltf/read/reader.h"

#include "maths.h"

void attach_light(gltf_reader *r, item node, int32_t number) {
    const item source = referent(r, member(extension(node, LIGHTS_EXTENSION), "light"), "lights");
    const int kind = choice_of(source, "type", light_names, COUNT_OF(light_names), SKEL_NONE);
    if (source.json && kind == SKEL_NONE)
        WARN(r, SKEL_WARNING_SKIPPED, source, "has the unknown type \"%s\"", string_or(source, "type", ""));
    if (kind == SKEL_NONE) return;

    /* A white surface gives back 1 / pi of the lux that fall on it. */
    skel_light light = {.node = number,
                        .kind = (skel_light_kind)kind,
                        .color = {1, 1, 1},
                        .intensity = number_or(r, source, "intensity", 1) / GLM_PIf,
                        .cone_angle = GLM_PIf,
                        .inner_cone_angle = GLM_PIf,
                        .range = fmaxf(number_or(r, source, "range", 0), 0) * r->meter};
    read_numbers(r, source, "color", light.color, 3);
    if (kind == SKEL_LIGHT_DIRECTIONAL)
        light.attenuation[0] = 1;
    else
        light.attenuation[2] = 1 / (r->meter * r->meter);
    if (kind == SKEL_LIGHT_SPOT) {
        light.cone_angle = number_or(r, member(source, "spot"), "outerConeAngle", GLM_PI_4f);
        light.inner_cone_angle = number_or(r, member(source, "spot"), "innerConeAngle", 0);
    }
    LIST_ADD(r->ld, r->owners,
             (track_owner){SKEL_TRACK_LIGHT, (int32_t)r->doc->lights.count, source, r->doc->nodes.items[number].name});
    keep_label(r, source, LABEL_LIGHT, r->doc->lights.count);
    LIST_ADD(r->ld, r->doc->lights, light);
}

void attach_camera(gltf_reader *r, item node, int32_t number) {
    const item source = referent(r, member(node, "camera"), "cameras");
    const int kind = choice_of(source, "type", projection_names, COUNT_OF(projection_names), SKEL_NONE);
    if (source.json && kind == SKEL_NONE)
        WARN(r, SKEL_WARNING_SKIPPED, source, "has the unknown type \"%s\"", string_or(source, "type", ""));
    if (kind == SKEL_NONE) return;

    const item lens = member(source, projection_names[kind]);
    const bool is_perspective = kind == SKEL_PROJECTION_PERSPECTIVE;
    const skel_camera camera = {.node = number,
                                .projection = (skel_projection)kind,
                                .x = is_perspective ? 0 : number_or(r, lens, "xmag", 0) * r->meter,
                                .y = is_perspective ? number_or(r, lens, "yfov", USUAL_FIELD_OF_VIEW)
                                                    : number_or(r, lens, "ymag", 1) * r->meter,
                                .aspect = number_or(r, lens, "aspectRatio", 0),
                                .z_near = number_or(r, lens, "znear", 0.1f) * r->meter,
                                .z_far = number_or(r, lens, "zfar", is_perspective ? 0 : 1000) * r->meter};
    LIST_ADD(
        r->ld, r->owners,
        (track_owner){SKEL_TRACK_CAMERA, (int32_t)r->doc->cameras.count, source, r->doc->nodes.items[number].name});
    keep_label(r, source, LABEL_CAMERA, r->doc->cameras.count);
    LIST_ADD(r->ld, r->doc->cameras, camera);
}
