/* Decides which way the head is to face: towards its target, within its limits, and eased. */
#include "modifiers/modify.h"

/* Holds the angle of the point (x, y), which is on the unit circle, to a limit's cosine and sine. */
static void hold_angle(const float limit[2], float *x, float *y) {
    if (*x >= limit[0]) return;
    *x = limit[0];
    *y = copysignf(limit[1], *y);
}

/* Takes and gives a unit direction. */
static vec3s within_limits(const look_at *self, vec3s forward, vec3s up, vec3s wanted) {
    const vec3s side = glms_vec3_cross(up, forward);
    float x = glms_vec3_dot(wanted, side), y = glms_vec3_dot(wanted, up), z = glms_vec3_dot(wanted, forward);
    float level = sqrtf(x * x + z * z);
    x = level > 1e-6f ? x / level : 0;
    z = level > 1e-6f ? z / level : 1;
    hold_angle(self->yaw, &z, &x);
    hold_angle(self->pitch, &level, &y);
    return moved(moved(glms_vec3_scale(up, y), side, level * x), forward, level * z);
}

void skel_look_update(const skel_modifiers *with, const subject *of, const skel_matrix *model_from_joint) {
    const look_at *self = &with->look;
    look_state *state = &of->state->look;
    const bool is_fresh = of->starts || !(state->goal[3] > 0);
    state->goal[3] =
        eased_weight(state->goal[3], state->asked.weight, of->seconds, of->starts ? 0 : 2 * self->smooth_seconds);
    if (state->goal[3] == 0) return;

    const skel_matrix *head = &model_from_joint[self->joints[self->joint_count - 1].joint];
    vec3s target = point_by(&of->model_from_world, vector_of(state->asked.point));
    if (self->is_on_hips)
        target = before_hips_move(&of->state->feet, origin_of(&model_from_joint[with->feet.hips]), target);
    const vec3s forward = direction(direction_by(head, vector_of(self->forward))),
                to_target = way(origin_of(head), target);
    vec3s gaze = within_limits(self, forward, direction(direction_by(head, vector_of(self->up))), direction(to_target));
    if (!is_fresh && self->smooth_seconds > 0) {
        /* From one shoulder to the other, it goes round by the front. */
        const vec3s before = vector_of(state->gaze);
        const float share = share_covered(of->seconds, self->smooth_seconds);
        gaze = moved(gaze, forward, 2 * glm_max(-glms_vec3_dot(before, gaze), 0));
        gaze = direction(glms_vec3_lerp(before, gaze, share));
    }
    store_vector(gaze, state->gaze);

    /* The spine moves the head, which must not carry it past a point that is close by. */
    const float nearest = 2 * glms_vec3_distance(origin_of(&model_from_joint[self->joints[0].joint]), origin_of(head));
    store_vector(glms_vec3_scale(gaze, glm_clamp(glms_vec3_norm(to_target), nearest + 1e-3f, 1e6f)), state->goal);
    if (!(glms_vec3_norm2(gaze) > 0.5f)) state->goal[3] = 0;
}
