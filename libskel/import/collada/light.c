/* Reads lights and cameras. */
#include "collada/reader.h"

#include "maths.h"

static const float radians_per_degree = GLM_PIf / 180;

/* The first child of the common technique whose tag is one of `tags`. Writes which. */
static const element *kind_in(reader *r, const element *of, const element *holder, const char *const *tags, int *kind) {
    FOR_EACH_CHILD (each, child(holder, "technique_common")) {
        if ((*kind = word_index(each->tag, tags, SKEL_NONE)) != SKEL_NONE) return each;
    }
    if (of)
        load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(of), "<%s> \"%s\" is of no known kind", of->tag, name_of(of));
    return NULL;
}

static float meter_for(reader *r, const element *of, int32_t node) {
    return convention_of(r, of, &r->nodes.items[node].source->convention).meter;
}

void add_light(reader *r, int32_t node, const element *instance) {
    static const char *const tags[] = {"ambient", "directional", "point", "spot", NULL};
    int kind;
    const element *of = follow(r, instance, "url", "light"), *from = kind_in(r, of, of, tags, &kind);
    if (!from) return;
    skel_light light = {node, (skel_light_kind)kind, {1, 1, 1}, 1, {1, 0, 0}, GLM_PIf, 0, GLM_PIf, 0};
    const owner self = {SKEL_TRACK_LIGHT, (int)r->doc->lights.count, r->doc->nodes.items[node].name, &light};
    const float meter = meter_for(r, of, node), cone_share = quirks_of(r, of->file).writes_whole_cone ? 0.5f : 1;
    read_field(r, &self, child(from, "color"), light.color, 3, 1, "color");
    read_field(r, &self, extra(of, "intensity"), &light.intensity, 1, 1, "intensity");
    read_field(r, &self, child(from, "constant_attenuation"), &light.attenuation[0], 1, 1, "constant_attenuation");
    read_field(r, &self, child(from, "linear_attenuation"), &light.attenuation[1], 1, 1 / meter, "linear_attenuation");
    read_field(r, &self, child(from, "quadratic_attenuation"), &light.attenuation[2], 1, 1 / (meter * meter),
               "quadratic_attenuation");
    read_field(r, &self, child(from, "falloff_angle"), &light.cone_angle, 1, cone_share * radians_per_degree,
               "cone_angle");
    read_field(r, &self, child(from, "falloff_exponent"), &light.cone_exponent, 1, 1, "cone_exponent");
    LIST_ADD(r->ld, r->doc->lights, light);
}

void add_camera(reader *r, int32_t node, const element *instance) {
    static const char *const tags[] = {"perspective", "orthographic", NULL};
    int kind;
    const element *of = follow(r, instance, "url", "camera"), *from = kind_in(r, of, child(of, "optics"), tags, &kind);
    if (!from) return;
    skel_camera camera = {.node = node, .projection = (skel_projection)kind, .z_near = 0.1f, .z_far = 1000};
    const owner self = {SKEL_TRACK_CAMERA, (int)r->doc->cameras.count, r->doc->nodes.items[node].name, &camera};
    const bool is_perspective = kind == SKEL_PROJECTION_PERSPECTIVE;
    const float meter = meter_for(r, of, node), factor = is_perspective ? radians_per_degree : meter;
    read_field(r, &self, child(from, is_perspective ? "xfov" : "xmag"), &camera.x, 1, factor, "x");
    read_field(r, &self, child(from, is_perspective ? "yfov" : "ymag"), &camera.y, 1, factor, "y");
    read_field(r, &self, child(from, "aspect_ratio"), &camera.aspect, 1, 1, "aspect");
    read_field(r, &self, child(from, "znear"), &camera.z_near, 1, meter, "z_near");
    read_field(r, &self, child(from, "zfar"), &camera.z_far, 1, meter, "z_far");
    LIST_ADD(r->ld, r->doc->cameras, camera);
}
