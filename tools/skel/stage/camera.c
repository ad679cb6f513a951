#include "camera.h"

/* A long lens, as for a portrait: the tangent of half the vertical field of view. */
static const float ORBIT_SLOPE = 0.27f;
static const float HOME_YAW = 0.55f, HOME_PITCH = 0.24f, STEEPEST_PITCH = 1.55f;
static const float MARGIN = 1.04f;

/* Its columns are the camera's right, up and backward directions. */
static mat3s model_from_view(float yaw, float pitch) {
    vec3s backward = {{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}};
    vec3s right = {{cosf(yaw), 0, -sinf(yaw)}};
    return (mat3s){.col = {right, glms_vec3_cross(backward, right), backward}};
}

/* Turning first and moving afterwards keeps the direction exact however far the eye is from the origin. */
static mat4s look(vec3s eye, vec3s backward, vec3s up) {
    return glms_translate(glms_look(GLMS_VEC3_ZERO, glms_vec3_negate(backward), up), glms_vec3_negate(eye));
}

static float fitting_distance(box extent, float yaw, float pitch, float aspect) {
    mat3s view_from_model = glms_mat3_transpose(model_from_view(yaw, pitch));
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        vec3s seen = glms_mat3_mulv(view_from_model, glms_vec3_sub(box_corner(extent, i), box_center(extent)));
        distance = fmaxf(distance, seen.z + MARGIN * fmaxf(fabsf(seen.x) / aspect, fabsf(seen.y)) / ORBIT_SLOPE);
    }
    return distance;
}

/* It is measured from the home direction, so that turning does not also zoom. */
static float orbit_distance(const orbit *self, float aspect) {
    return self->zoom * fitting_distance(self->extent, HOME_YAW, HOME_PITCH, aspect);
}

static mat4s lens_for(vec3s eye, box extent, float z_near, float aspect) {
    float z_far = glms_vec3_distance(eye, box_center(extent)) + 8 * box_radius(extent);
    return glms_perspective(2 * atanf(ORBIT_SLOPE), aspect, z_near, z_far);
}

orbit orbit_framing(box extent) {
    return (orbit){.extent = extent, .target = box_center(extent), .yaw = HOME_YAW, .pitch = HOME_PITCH, .zoom = 1};
}

void orbit_follow(orbit *self, box extent) {
    self->target = glms_vec3_add(self->target, glms_vec3_sub(box_center(extent), box_center(self->extent)));
    self->extent = extent;
}

void orbit_turn(orbit *self, vec2s drag) {
    self->yaw -= GLM_PIf * drag.x;
    self->pitch = glm_clamp(self->pitch + GLM_PIf * drag.y, -STEEPEST_PITCH, STEEPEST_PITCH);
}

void orbit_pan(orbit *self, vec2s drag, float aspect) {
    float picture_height = 2 * ORBIT_SLOPE * orbit_distance(self, aspect);
    vec3s shift = {{-drag.x * picture_height, drag.y * picture_height, 0}};
    self->target = glms_vec3_add(self->target, glms_mat3_mulv(model_from_view(self->yaw, self->pitch), shift));
}

void orbit_look_from(orbit *self, side where) {
    self->yaw = where < SIDE_TOP ? GLM_PI_2f * (float)where : 0;
    self->pitch = where == SIDE_TOP ? GLM_PI_2f : where == SIDE_BOTTOM ? -GLM_PI_2f : 0;
    self->is_orthographic = true;
}

vec3s orbit_right(const orbit *self) {
    return model_from_view(self->yaw, self->pitch).col[0];
}

void orbit_zoom(orbit *self, float steps) {
    self->zoom = glm_clamp(self->zoom * powf(0.85f, steps), 1e-3f, 1e2f);
}

/* What is as far away as the target keeps its size. The eye stays outside the model however far it is zoomed. */
static viewpoint flat_viewpoint(const orbit *self, mat3s axes, float half_height, float aspect) {
    const float reach = glms_vec3_distance(self->target, box_center(self->extent)) + 4 * box_radius(self->extent);
    const vec3s eye = glms_vec3_add(self->target, glms_vec3_scale(axes.col[2], reach));
    const float half_width = half_height * aspect;
    return (viewpoint){look(eye, axes.col[2], axes.col[1]),
                       glms_ortho(-half_width, half_width, -half_height, half_height, reach / 100, 2 * reach)};
}

viewpoint orbit_viewpoint(const orbit *self, float aspect) {
    mat3s axes = model_from_view(self->yaw, self->pitch);
    float distance = orbit_distance(self, aspect);
    if (self->is_orthographic) return flat_viewpoint(self, axes, ORBIT_SLOPE * distance, aspect);
    vec3s eye = glms_vec3_add(self->target, glms_vec3_scale(axes.col[2], distance));
    return (viewpoint){look(eye, axes.col[2], axes.col[1]), lens_for(eye, self->extent, distance / 32, aspect)};
}

void orbit_fit(orbit *self, float aspect, bool all_round) {
    enum { SIDES = 72 };
    float farthest = 0;
    for (int i = 0; i < (all_round ? SIDES : 1); i++)
        farthest = fmaxf(
            farthest, fitting_distance(self->extent, self->yaw + 2 * GLM_PIf * (float)i / SIDES, self->pitch, aspect));
    self->zoom = farthest / fitting_distance(self->extent, HOME_YAW, HOME_PITCH, aspect);
}

spectator spectator_at(const viewpoint *eye) {
    mat4s place = glms_mat4_inv(eye->view_from_model);
    return (spectator){glms_vec3(place.col[3]), glms_mat4_quat(place)};
}

void spectator_move(spectator *self, vec3s way) {
    self->position = glms_vec3_add(self->position, glms_quat_rotatev(self->model_from_view, way));
}

void spectator_turn(spectator *self, float yaw, float pitch, float roll) {
    versors own = glms_quat_mul(glms_quatv(pitch, GLMS_XUP), glms_quatv(roll, GLMS_ZUP));
    self->model_from_view =
        glms_quat_normalize(glms_quat_mul(glms_quatv(yaw, GLMS_YUP), glms_quat_mul(self->model_from_view, own)));
}

viewpoint spectator_viewpoint(const spectator *self, box extent, float aspect) {
    mat3s axes = glms_quat_mat3(self->model_from_view);
    return (viewpoint){look(self->position, axes.col[2], axes.col[1]),
                       lens_for(self->position, extent, box_radius(extent) / 100, aspect)};
}

/* Half the height that the picture must cover: at a distance of 1 m for a perspective camera. */
static float half_height_of(const skel_camera *camera, float aspect) {
    bool perspective = camera->projection == SKEL_PROJECTION_PERSPECTIVE;
    float x = perspective ? tanf(camera->x / 2) : camera->x, y = perspective ? tanf(camera->y / 2) : camera->y;
    if (x <= 0) x = y * camera->aspect;
    if (y <= 0 && camera->aspect > 0) y = x / camera->aspect;
    float needed = fmaxf(y, x / aspect);
    return needed > 0 ? needed : ORBIT_SLOPE;
}

viewpoint camera_viewpoint(const skel_camera *camera, const skel_matrix *model_from_node, float aspect) {
    /* Only the node's place and directions count. Its scale would distort the picture. */
    mat4s view =
        look(matrix_column(model_from_node, 3), matrix_column(model_from_node, 2), matrix_column(model_from_node, 1));

    float y = half_height_of(camera, aspect), x = y * aspect;
    if (camera->projection == SKEL_PROJECTION_ORTHOGRAPHIC)
        return (viewpoint){view, glms_ortho(-x, x, -y, y, camera->z_near, camera->z_far)};
    /* A near plane at 0 would leave the depth buffer no precision at all. */
    float z_near = camera->z_near > 0 ? camera->z_near : camera->z_far > 0 ? camera->z_far * 1e-5f : 0.01f;
    float z_far = camera->z_far > z_near ? camera->z_far : z_near * 1e6f; /* as far as a depth buffer can tell */
    return (viewpoint){view, glms_perspective(2 * atanf(y), aspect, z_near, z_far)};
}
