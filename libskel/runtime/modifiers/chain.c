/* IK for a chain of any length, by damped least squares.
 *
 * A small turn w of a joint moves the end by w x r, where r leads from the joint to the end. Of all turns that together
 * move it by e, the least are w = r x f for one vector f, as if a force pulled at the end. Their moves add up to A f,
 * where A is the sum of |r|^2 I - r r^T, so f solves (A + damping I) f = e. A hinge of axis a turns by a . (r x f), and
 * adds (a x r)(a x r)^T. The damping keeps turns small where the chain is straight, and so A is singular. */
#include "modifiers/modify.h"

#include <assert.h>

enum { MOST_ROUNDS = 48 };

/* In lengths of the chain. */
static const float near_enough = 1e-3f, longest_pull = 0.3f;

typedef struct solver {
    skel_pose *pose;
    const skel_skeleton *skeleton;
    const skel_chain_ik *goal;
    skel_matrix *model_from_joint;
    int count; /* of the joints that turn */
    float length;
} solver;

/* One joint that turns. They are visited from the end up. */
typedef struct chain_link {
    int joint, index;
    skel_joint_limit limit;
    vec3s lever; /* to the end, in lengths of the chain */
    vec3s axis;  /* of its hinge, in model space; or zero */
} chain_link;

static vec3s end_of(const solver *self) {
    return origin_of(&self->model_from_joint[self->goal->end]);
}

static bool next_link(const solver *self, chain_link *each) {
    if (each->index == 0) return false;
    each->joint = parent_of(self->skeleton, each->joint);
    each->index--;
    if (self->goal->limits) each->limit = self->goal->limits[each->index];
    const skel_matrix *own = &self->model_from_joint[each->joint];
    each->lever = glms_vec3_scale(way(origin_of(own), end_of(self)), 1 / self->length);
    each->axis = glms_vec3_scale(direction(direction_by(own, vector_of(each->limit.hinge))),
                                 copysignf(1, skel_matrix_determinant(own)));
    return true;
}

#define FOR_LINKS(each, self)                                                                                          \
    for (chain_link each = {(self)->goal->end, .index = (self)->count}; next_link(self, &each);)

/* ---- Limits ---- */

static versors rest_rotation(const solver *self, int joint) {
    return rotation_of(rest_of(self->skeleton, joint).rotation);
}

/* The turn from its rest, in the joint's own space, with w not negative. */
static versors turn_from_rest(const solver *self, int joint, versors rotation) {
    const versors turn = after(inverse_of(rest_rotation(self, joint)), rotation);
    return turn.w < 0 ? (versors){{-turn.x, -turn.y, -turn.z, -turn.w}} : turn;
}

static float hinge_angle(const chain_link *each, versors turn) {
    return 2 * atan2f(glms_vec3_dot(vector_of(turn.raw), direction(vector_of(each->limit.hinge))), turn.w);
}

static bool is_hinge(const chain_link *each) {
    return glms_vec3_norm2(each->axis) > 0;
}

/* A hinge keeps whatever its clips do about other axes. */
static versors within_limit(const solver *self, const chain_link *each, versors rotation) {
    const versors turn = turn_from_rest(self, each->joint, rotation);
    const skel_joint_limit *limit = &each->limit;
    if (is_hinge(each)) {
        const float angle = hinge_angle(each, turn), excess = glm_clamp(angle, limit->least, limit->most) - angle;
        return fabsf(excess) > 0 ? after(rotation, glms_quatv(excess, direction(vector_of(limit->hinge)))) : rotation;
    }
    if (!(limit->most > 0 && limit->most < GLM_PIf && turn.w < cosf(limit->most / 2))) return rotation;
    return after(rest_rotation(self, each->joint), glms_quatv(limit->most, direction(vector_of(turn.raw))));
}

/* Whether a hinge is at a limit that `force` would turn it past, so that the others must do its part. */
static bool is_stopped(const solver *self, const chain_link *each, vec3s force) {
    if (!is_hinge(each)) return false;
    versors rotation;
    pose_rotation(self->pose, each->joint, rotation.raw);
    const float angle = hinge_angle(each, turn_from_rest(self, each->joint, rotation));
    const float torque = glms_vec3_dot(each->axis, glms_vec3_cross(each->lever, force));
    return torque > 0 ? angle > each->limit.most - 1e-4f : torque < 0 && angle < each->limit.least + 1e-4f;
}

static void turn_link(const solver *self, const chain_link *each, vec3s turn) {
    versors rotation;
    if (is_hinge(each)) turn = glms_vec3_scale(each->axis, glms_vec3_dot(each->axis, turn));
    const versors small = {{turn.x / 2, turn.y / 2, turn.z / 2, 1}};
    if (!skel_rotation_after_turn(self->pose, self->skeleton, self->model_from_joint, each->joint, small, &rotation))
        return;
    const versors held = within_limit(self, each, rotation);
    pose_set_rotation(self->pose, each->joint, (isfinite(held.w) ? held : rotation).raw);
}

/* ---- Solving ---- */

/* Leaves out the hinges that `earlier` would turn past their limits. */
static vec3s find_force(const solver *self, vec3s error, float damping, vec3s earlier) {
    mat3s sum = {{{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}}};
    FOR_LINKS(each, self) {
        if (is_stopped(self, &each, earlier)) continue;
        const vec3s v = is_hinge(&each) ? glms_vec3_cross(each.axis, each.lever) : each.lever;
        for (int i = 0; i < 3; i++) {
            sum.col[i] = moved(sum.col[i], v, is_hinge(&each) ? v.raw[i] : -v.raw[i]);
            if (!is_hinge(&each)) sum.raw[i][i] += glms_vec3_norm2(v);
        }
    }
    return glms_mat3_mulv(glms_mat3_inv(sum), error);
}

static void refresh(const solver *self) {
    find_first_matrices(self->pose, self->skeleton, (uint32_t)self->goal->end + 1, self->model_from_joint);
}

/* A straight chain cannot tell which way to give to a target on its own line. So it is bent a little: each hinge
 * towards the middle of its range, and other joints all one way, which turns with the top joint so that it never leaps.
 */
static void buckle(const solver *self) {
    const skel_matrix *top = &self->model_from_joint[self->goal->top];
    const vec3s along = direction(way(origin_of(top), end_of(self)));
    const vec3s own_x = across(direction(direction_by(top, GLMS_XUP)), along);
    const vec3s side = glms_vec3_norm2(own_x) > 0.4f ? own_x : across(direction_by(top, GLMS_ZUP), along);
    FOR_LINKS(each, self) {
        const vec3s axis = is_hinge(&each)
                               ? glms_vec3_scale(each.axis, copysignf(1, each.limit.least + each.limit.most))
                               : direction(side);
        if (each.index) turn_link(self, &each, glms_vec3_scale(axis, 0.5f / (float)self->count));
    }
}

static bool is_straight(const solver *self) {
    return glms_vec3_distance(origin_of(&self->model_from_joint[self->goal->top]), end_of(self)) >
           0.999f * self->length;
}

/* The damping is the square of the error, so it fades as the end comes near, and holds a chain that cannot reach. */
static bool solve(const solver *self, vec3s target) {
    const float distance = glms_vec3_distance(origin_of(&self->model_from_joint[self->goal->top]), target);
    for (int round = 0;; round++) {
        const vec3s error = glms_vec3_scale(way(end_of(self), target), 1 / self->length);
        const float miss = glms_vec3_norm(error), pull = glm_min(miss, longest_pull);
        if (miss < near_enough / 10 || round == MOST_ROUNDS) return miss < near_enough;
        if (round == 0 && is_straight(self) && distance < 0.99f * self->length) {
            buckle(self);
        } else {
            const vec3s wanted = glms_vec3_scale(error, pull / miss);
            const float damping = (float)self->count * pull * pull + 1e-5f;
            const vec3s first = find_force(self, wanted, damping, GLMS_VEC3_ZERO);
            const vec3s force = self->goal->limits ? find_force(self, wanted, damping, first) : first;
            FOR_LINKS(each, self)
            if (!is_stopped(self, &each, first)) turn_link(self, &each, glms_vec3_cross(each.lever, force));
        }
        refresh(self);
    }
}

bool skel_chain_solve(skel_pose *pose, const skel_skeleton *skeleton, const skel_chain_ik *goal, float weight,
                      skel_matrix *scratch) {
    solver self = {pose, skeleton, goal, scratch, 0, 0};
    refresh(&self);
    for (int joint = goal->end; joint != goal->top; joint = parent_of(skeleton, joint), self.count++)
        self.length += glms_vec3_distance(origin_of(&scratch[joint]), origin_of(&scratch[parent_of(skeleton, joint)]));
    const vec3s target = glms_vec3_lerp(end_of(&self), vector_of(goal->target), held_up_to(weight, 1));
    if (!isnormal(self.length) || !isfinite(glms_vec3_distance(end_of(&self), target) / self.length)) return false;

    /* One that is out of reach is drawn in to the chain's length, since pulling harder only makes that shake. */
    const vec3s top = origin_of(&scratch[goal->top]);
    const float distance = glms_vec3_distance(top, target);
    if (distance <= self.length) return solve(&self, target);
    return solve(&self, moved(top, way(top, target), self.length / distance)) &&
           distance < (1 + near_enough) * self.length;
}

bool skel_ik_chain(skel_pose *local_pose, const skel_skeleton *skeleton, skel_matrix *model_from_joint,
                   const skel_chain_ik *goal, float weight) {
    assert(local_pose->joint_count == skeleton->joint_count && (uint32_t)goal->end < skeleton->joint_count);
    assert(goal->top >= 0 && goal->top < goal->end && is_above(skeleton, goal->top, goal->end));
    const bool reaches = skel_chain_solve(local_pose, skeleton, goal, weight, model_from_joint);
    skel_pose_to_model(local_pose, skeleton, model_from_joint);
    return reaches;
}
