/* Reads lights and cameras. */
#include "collada/reader.h"

#include "maths.h"

static const float radians_per_degree = GLM_PIf / 180;

/* The first child of the common technique whose tag is one of `tags`. Writes which. */
static const element *kind_in(reader *r, const element *of, const element *holder, const char *const *tags, int *kind) {
    FOR_EACH_CHILD (each, child(holder, "technique_common")) {
        if ((*kind = word_index(each->tag, tags, SKEL_NONE)) != SKEL_NONE) return each;
    }
    load_warn(r->ld, SKEL_WARNING_SKIPPED, place_of(of), "<%s> \"%s\" is of no known kind", of->tag, name_of(of));
    return NULL;
}

/* A light or camera, which is read once however many nodes instance it. Its tracks' names lack the node's. */
typedef struct device {
    bool is_known;
    skel_light light;
    skel_camera camera;
    const doc_track *tracks;
    size_t track_count;
} device;

static void read_light(reader *r, const element *of, float meter, device *out) {
    static const char *const tags[] = {"ambient", "directional", "point", "spot", NULL};
    int kind;
    const element *from = kind_in(r, of, of, tags, &kind);
    if (!from) return;
    skel_light light = {SKEL_NONE, (skel_light_kind)kind, {1, 1, 1}, 1, {1, 0, 0}, GLM_PIf, 0, GLM_PIf, 0};
    const owner self = {SKEL_TRACK_LIGHT, SKEL_NONE, "", &light};
    const float cone_share = quirks_of(r, of->file).writes_whole_cone ? 0.5f : 1;
    read_field(r, &self, child(from, "color"), light.color, 3, 1, "color");
    read_field(r, &self, extra(of, "intensity"), &light.intensity, 1, 1, "intensity");
    read_field(r, &self, child(from, "constant_attenuation"), &light.attenuation[0], 1, 1, "constant_attenuation");
    read_field(r, &self, child(from, "linear_attenuation"), &light.attenuation[1], 1, 1 / meter, "linear_attenuation");
    read_field(r, &self, child(from, "quadratic_attenuation"), &light.attenuation[2], 1, 1 / (meter * meter),
               "quadratic_attenuation");
    read_field(r, &self, child(from, "falloff_angle"), &light.cone_angle, 1, cone_share * radians_per_degree,
               "cone_angle");
    read_field(r, &self, child(from, "falloff_exponent"), &light.cone_exponent, 1, 1, "cone_exponent");
    *out = (device){true, .light = light};
}

static void read_camera(reader *r, const element *of, float meter, device *out) {
    static const char *const tags[] = {"perspective", "orthographic", NULL};
    int kind;
    const element *from = kind_in(r, of, child(of, "optics"), tags, &kind);
    if (!from) return;
    skel_camera camera = {.projection = (skel_projection)kind, .z_near = 0.1f, .z_far = 1000};
    const owner self = {SKEL_TRACK_CAMERA, SKEL_NONE, "", &camera};
    const bool is_perspective = kind == SKEL_PROJECTION_PERSPECTIVE;
    const float factor = is_perspective ? radians_per_degree : meter;
    read_field(r, &self, child(from, is_perspective ? "xfov" : "xmag"), &camera.x, 1, factor, "x");
    read_field(r, &self, child(from, is_perspective ? "yfov" : "ymag"), &camera.y, 1, factor, "y");
    read_field(r, &self, child(from, "aspect_ratio"), &camera.aspect, 1, 1, "aspect");
    read_field(r, &self, child(from, "znear"), &camera.z_near, 1, meter, "z_near");
    read_field(r, &self, child(from, "zfar"), &camera.z_far, 1, meter, "z_far");
    *out = (device){true, .camera = camera};
}

static const device *device_of(reader *r, const element *of, float meter) {
    const char *unit = hash_name(r->ld, &meter, sizeof meter);
    device *known = map_get(&r->devices, of, unit);
    if (known) return known;
    known = map_add(r->ld, &r->devices, of, unit, NEW(r->ld, device, 1));
    const size_t first = r->doc->tracks.count;
    (is_tag(of, "light") ? read_light : read_camera)(r, of, meter, known);
    known->track_count = r->doc->tracks.count - first;
    if (known->track_count)
        known->tracks = load_copy(r->ld, &r->doc->tracks.items[first], known->track_count, sizeof(doc_track));
    r->doc->tracks.count = first;
    return known;
}

void add_light_or_camera(reader *r, int32_t node, const element *instance) {
    const element *of = follow(r, instance, "url", instance->tag + strlen("instance_"));
    if (!of) return;
    device copy = *device_of(r, of, convention_of(r, of, &r->nodes.items[node].source->convention).meter);
    if (!copy.is_known) return;
    const bool is_light = is_tag(of, "light");
    for (size_t i = 0; i < copy.track_count; i++) {
        doc_track added = copy.tracks[i];
        added.track.name = load_format(r->ld, "%s%s", r->doc->nodes.items[node].name, added.track.name);
        added.track.owner = (int)(is_light ? r->doc->lights.count : r->doc->cameras.count);
        LIST_ADD(r->ld, r->doc->tracks, added);
    }
    label_element(r, of, is_light ? LABEL_LIGHT : LABEL_CAMERA,
                  is_light ? r->doc->lights.count : r->doc->cameras.count);
    copy.light.node = copy.camera.node = node;
    if (is_light)
        LIST_ADD(r->ld, r->doc->lights, copy.light);
    else
        LIST_ADD(r->ld, r->doc->cameras, copy.camera);
}
