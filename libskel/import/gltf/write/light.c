/* Writes lights and cameras. */
#include "gltf/write/writer.h"

/* Where a cone's exponent has left this much of the light, glTF's fading starts and ends. */
static const float inner_brightness = 0.9f, outer_brightness = 0.02f;

/* For a camera that gives too little to go by. */
static const float usual_aspect = 16.0f / 9, least_near = 1e-3f;

/* A node has one light and one camera, so any other gets a child. */
static json_t *free_node(gltf_writer *w, int32_t source, const char *purpose) {
    int32_t node = w->followers.items[source].node;
    if (map_index(&w->made, w->nodes.items[node].json, purpose) != SKEL_NONE)
        node = add_fixed_node(w, load_format(w->ld, "%s.%s", w->doc->nodes.items[source].name, purpose), node, NULL);
    map_add_index(w->ld, &w->made, w->nodes.items[node].json, purpose, node);
    return w->nodes.items[node].json;
}

static float angle_at(const skel_light *light, float brightness) {
    return light->cone_exponent > 0 ? acosf(powf(brightness, 1 / light->cone_exponent)) : GLM_PIf;
}

static void put_cone(gltf_writer *w, json_t *object, const skel_light *light) {
    const float widest = nextafterf(GLM_PI_2f, 0);
    const float outer = glm_clamp(fminf(light->cone_angle, angle_at(light, outer_brightness)), 1e-3f, widest);
    const float inner = fminf(light->inner_cone_angle, angle_at(light, inner_brightness));
    if (light->cone_exponent > 0 || light->cone_angle > GLM_PI_2f)
        LOSE(w, "light \"%s\" loses the shape of its cone, which now fades between two angles of at most 90 degrees",
             w->doc->nodes.items[light->node].name);
    json_t *cone = object_in(w, object, "spot");
    put_number(w, cone, "innerConeAngle", inner < outer ? fmaxf(inner, 0) : 0.99f * outer);
    put_number(w, cone, "outerConeAngle", outer);
}

/* glTF's light falls with the square of the distance. Any other is matched at the model's origin, or at 1 m. */
static float falloff_factor(gltf_writer *w, const skel_light *light, const doc_node *node) {
    const float *terms = light->attenuation;
    if (light->kind == SKEL_LIGHT_DIRECTIONAL) return 1;
    if (terms[0] != 0 || terms[1] != 0)
        LOSE(w, "light \"%s\" now falls with the square of the distance, as all do in glTF", node->name);
    vec3 position = {0};
    skel_matrix_apply(&node->model_from_rest, position, position);
    const double distance = fmaxf(glm_vec3_norm(position), 1),
                 divisor = terms[0] + distance * (terms[1] + distance * terms[2]);
    return divisor > 0 ? (float)(distance * distance / divisor) : 1;
}

static void write_light(gltf_writer *w, const skel_light *light) {
    const doc_node *node = &w->doc->nodes.items[light->node];
    if (light->kind == SKEL_LIGHT_AMBIENT) {
        LOSE(w, "light \"%s\" is left out, since glTF has no ambient light", node->name);
        return;
    }
    int32_t index;
    json_t *object = add_object(w, extension_in(w, w->root, LIGHTS_EXTENSION), "lights", node->name, &index);
    put_label(w, object, LABEL_LIGHT, (size_t)(light - w->doc->lights.items));
    vec3 color;
    const float brightest = fmaxf(glm_vec3_max(in(light->color)), 1);
    for (int i = 0; i < 3; i++) color[i] = glm_clamp_zo(light->color[i] / brightest);
    put_value(w, object, "type", json_string(light_names[light->kind]));
    put_numbers(w, object, "color", color, 3, GLM_VEC3_ONE);
    const float gain = GLM_PIf * brightest * falloff_factor(w, light, node);
    put_number(w, object, "intensity", fmaxf(light->intensity * gain, 0));
    LIST_ADD(w->ld, w->owners,
             (written_owner){SKEL_TRACK_LIGHT, (size_t)(light - w->doc->lights.items), index, object, gain});
    if (light->range > 0 && light->kind != SKEL_LIGHT_DIRECTIONAL) put_number(w, object, "range", light->range);
    if (light->kind == SKEL_LIGHT_SPOT) put_cone(w, object, light);
    put_index(w, extension_in(w, free_node(w, light->node, "light"), LIGHTS_EXTENSION), "light", (size_t)index);
}

static void write_camera(gltf_writer *w, const skel_camera *camera) {
    const bool is_perspective = camera->projection == SKEL_PROJECTION_PERSPECTIVE;
    /* Half the picture's width and height: at a distance of 1 m for a perspective camera. */
    const float x = is_perspective ? tanf(camera->x / 2) : camera->x;
    float y = is_perspective ? tanf(camera->y / 2) : camera->y;
    const float aspect = x > 0 && y > 0 ? x / y : camera->aspect, assumed = aspect > 0 ? aspect : usual_aspect;
    if (!(y > 0)) y = x > 0 ? x / assumed : tanf(USUAL_FIELD_OF_VIEW / 2);
    const float z_near = camera->z_near > 0 ? camera->z_near : is_perspective ? least_near : 0;

    int32_t index;
    json_t *object = add_object(w, w->root, "cameras", w->doc->nodes.items[camera->node].name, &index);
    put_label(w, object, LABEL_CAMERA, (size_t)(camera - w->doc->cameras.items));
    LIST_ADD(w->ld, w->owners,
             (written_owner){SKEL_TRACK_CAMERA, (size_t)(camera - w->doc->cameras.items), index, object, 1});
    put_value(w, object, "type", json_string(projection_names[camera->projection]));
    json_t *lens = object_in(w, object, projection_names[camera->projection]);
    put_number(w, lens, is_perspective ? "yfov" : "ymag", is_perspective ? 2 * atanf(y) : y);
    if (!is_perspective) put_number(w, lens, "xmag", y * assumed);
    if (is_perspective && aspect > 0) put_number(w, lens, "aspectRatio", aspect);
    put_number(w, lens, "znear", z_near);
    if (camera->z_far > z_near || !is_perspective)
        put_number(w, lens, "zfar", camera->z_far > z_near ? camera->z_far : 2 * z_near + 1);
    put_index(w, free_node(w, camera->node, "camera"), "camera", (size_t)index);
}

void write_lights_and_cameras(gltf_writer *w) {
    FOR_LIST (const skel_light, light, w->doc->lights) write_light(w, light);
    FOR_LIST (const skel_camera, camera, w->doc->cameras) write_camera(w, camera);
}
