/* Reads lights and cameras. */
#include "fbx/animation.h"

#include "maths.h"

static const float radians_per_degree = GLM_PIf / 180, millimetres_per_inch = 25.4f;

typedef enum light_type { LIGHT_POINT, LIGHT_DIRECTIONAL, LIGHT_SPOT } light_type;
typedef enum aperture_mode { BY_BOTH_ANGLES, BY_HORIZONTAL_ANGLE, BY_VERTICAL_ANGLE, BY_FOCAL_LENGTH } aperture_mode;

/* Area and volume lights shine from their middle. */
static skel_light_kind light_kind(fbx_reader *r, const object *light) {
    const int64_t type = integer_property(r->graph, light, "LightType", LIGHT_POINT);
    return type == LIGHT_DIRECTIONAL ? SKEL_LIGHT_DIRECTIONAL : type == LIGHT_SPOT ? SKEL_LIGHT_SPOT : SKEL_LIGHT_POINT;
}

/* In FBX a light points along -Y, and a camera along +X. */
const doc_value *device_turn(fbx_reader *r, const object *device) {
    static const float about_x[] = {1, 0, 0, -90}, about_y[] = {0, 1, 0, -90};
    if (device->kind == OBJECT_CAMERA) return document_new_value(r->ld, VALUE_ROTATE, about_y, 4);
    return light_kind(r, device) == SKEL_LIGHT_POINT ? NULL : document_new_value(r->ld, VALUE_ROTATE, about_x, 4);
}

/* ---- Lights ---- */

/* A light that decays has its full intensity at DecayStart, or else one unit away. Blender's intensity is the watts of
 * a lamp that shines all round: at 1 m they spread over 4 pi square metres, of which a surface gives back 1 / pi. */
static void read_decay(fbx_reader *r, const object *from, skel_light *light, float *gain) {
    const int64_t power = light->kind == SKEL_LIGHT_DIRECTIONAL ? 0 : integer_property(r->graph, from, "DecayType", 0);
    const float start = glm_clamp(number_property(r->graph, from, "DecayStart", 0), 1, 1e9f);
    const float metres = r->is_from_blender ? 1 : start * r->meter;
    if (power <= 0)
        light->attenuation[0] = 1;
    else if (power == 1)
        light->attenuation[1] = 1 / metres;
    else
        light->attenuation[2] = 1 / (metres * metres);
    if (power > 0 && r->is_from_blender) *gain /= 4 * GLM_PIf * GLM_PIf;
}

static void add_light(fbx_reader *r, const object *from, int32_t node, const char *name) {
    skel_light light = {.node = node,
                        .kind = light_kind(r, from),
                        .color = {1, 1, 1},
                        .cone_angle = GLM_PIf,
                        .inner_cone_angle = GLM_PIf};
    const track_owner self = {SKEL_TRACK_LIGHT, (int)r->doc->lights.count, name, &light, from};
    float gain = integer_property(r->graph, from, "CastLight", 1) ? 1 : 0;
    read_decay(r, from, &light, &gain);
    light.intensity = gain;
    read_tracks(r, &self, "Color", light.color, 3, 1, "color");
    read_tracks(r, &self, "Intensity", &light.intensity, 1, gain / 100, "intensity");
    if (light.kind == SKEL_LIGHT_SPOT) {
        /* The file's angles go from edge to edge, and had other names before FBX 2012. */
        const bool is_old = !find_property(r->graph, from, "OuterAngle");
        light.cone_angle = glm_rad(45) / 2;
        light.inner_cone_angle = 0;
        read_tracks(r, &self, is_old ? "Cone angle" : "OuterAngle", &light.cone_angle, 1, radians_per_degree / 2,
                    "cone_angle");
        read_tracks(r, &self, is_old ? "HotSpot" : "InnerAngle", &light.inner_cone_angle, 1, radians_per_degree / 2,
                    "inner_cone_angle");
    }
    LIST_ADD(r->ld, r->doc->lights, light);
}

/* ---- Cameras ---- */

static void angle_of_focal_length(const void *film_inches, float millimetres, float *angle) {
    *angle = 2 * atan2f(*(const float *)film_inches * millimetres_per_inch / 2, millimetres);
}

static void read_focal_length(fbx_reader *r, const track_owner *self, skel_camera *camera) {
    const float film_width = number_property(r->graph, self->object, "FilmWidth", 0.816f);
    property length = {.owner = self->object, .name = "FocalLength", .count = 1, .rest = {35}};
    const doc_value *angle = mapped_value(r, &length, (mapping){1, angle_of_focal_length, &film_width});
    camera->x = angle->numbers[0];
    const skel_track track = {load_format(r->ld, "%s.x", self->name), self->kind, self->index, offsetof(skel_camera, x),
                              camera->x};
    LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, angle, 0, 1, false});
}

static void read_field_of_view(fbx_reader *r, const track_owner *self, skel_camera *camera) {
    const int64_t mode = integer_property(r->graph, self->object, "ApertureMode", BY_VERTICAL_ANGLE);
    if (mode == BY_FOCAL_LENGTH) {
        read_focal_length(r, self, camera);
        return;
    }
    const bool is_horizontal = mode == BY_HORIZONTAL_ANGLE;
    float *angle = is_horizontal ? &camera->x : &camera->y;
    *angle = glm_rad(40);
    read_tracks(r, self, mode == BY_BOTH_ANGLES ? "FieldOfViewY" : "FieldOfView", angle, 1, radians_per_degree,
                is_horizontal ? "x" : "y");
}

/* With a fixed width or height, the other of the two numbers is a ratio already. */
static float aspect_of(fbx_reader *r, const object *from) {
    enum { FIXED_WIDTH = 3, FIXED_HEIGHT = 4 };
    const int64_t mode = integer_property(r->graph, from, "AspectRatioMode", 0);
    const float width = mode == FIXED_WIDTH ? 1 : number_property(r->graph, from, "AspectWidth", 0),
                height = mode == FIXED_HEIGHT ? 1 : number_property(r->graph, from, "AspectHeight", 0);
    return width > 0 && height > 0 && isfinite(width / height) ? width / height : 0;
}

static void add_camera(fbx_reader *r, const object *from, int32_t node, const char *name) {
    skel_camera camera = {
        .node = node, .aspect = aspect_of(r, from), .z_near = 10 * r->meter, .z_far = 4000 * r->meter};
    const track_owner self = {SKEL_TRACK_CAMERA, (int)r->doc->cameras.count, name, &camera, from};
    read_tracks(r, &self, "NearPlane", &camera.z_near, 1, r->meter, "z_near");
    read_tracks(r, &self, "FarPlane", &camera.z_far, 1, r->meter, "z_far");
    if (integer_property(r->graph, from, "CameraProjectionType", 0)) {
        /* A zoom of 1 sees a width of 30 units, but to Blender one of 1 m. */
        const float half_width = r->is_from_blender ? 0.5f : 15 * r->meter;
        camera.projection = SKEL_PROJECTION_ORTHOGRAPHIC;
        camera.x = half_width;
        read_tracks(r, &self, "OrthoZoom", &camera.x, 1, half_width, "x");
    } else {
        read_field_of_view(r, &self, &camera);
    }
    LIST_ADD(r->ld, r->doc->cameras, camera);
}

void add_device(fbx_reader *r, const object *device, int32_t node, const char *name) {
    (device->kind == OBJECT_LIGHT ? add_light : add_camera)(r, device, node, name);
}
