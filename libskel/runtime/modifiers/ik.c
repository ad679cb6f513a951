/* Both solvers work in the space of the parent of the first joint that they turn, where scale above it does not show.
 */
#include <skel/ik.h>

#include "pose/pose_layout.h"
#include "turns.h"

#include <assert.h>

/* The inverse of the 3x3 part of a joint's matrix, times its determinant. */
typedef struct space {
    vec3 rows[3];
    float determinant;
} space;

static const skel_matrix *parent_matrix(const skel_skeleton *skeleton, const skel_matrix *model_from_joint, int joint) {
    static const skel_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert(joint >= 0 && (uint32_t)joint < skeleton->joint_count);
    return parent_of(skeleton, joint) == SKEL_NONE ? &identity : &model_from_joint[parent_of(skeleton, joint)];
}

static inline void column_of(const skel_matrix *matrix, int column, vec3 out) {
    for (int i = 0; i < 3; i++) out[i] = matrix->rows[i][column];
}

static inline space space_of(const skel_matrix *matrix) {
    space result;
    vec3 columns[3];
    for (int i = 0; i < 3; i++) column_of(matrix, i, columns[i]);
    for (int i = 0; i < 3; i++) glm_vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3], result.rows[i]);
    result.determinant = glm_vec3_dot(columns[0], result.rows[0]);
    return result;
}

static inline void into_space(space *to, const float *direction, float factor, vec3 out) {
    vec3 from = {direction[0], direction[1], direction[2]};
    for (int i = 0; i < 3; i++) out[i] = factor * glm_vec3_dot(to->rows[i], from);
}

static inline void into_model(const skel_matrix *model_from_space, const float *direction, vec3 out) {
    vec3 from = {direction[0], direction[1], direction[2]};
    for (int i = 0; i < 3; i++) out[i] = glm_vec3_dot(in(model_from_space->rows[i]), from);
}

static inline bool is_zero(const float *vector) {
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

/* Follows `turn` with the roll about the unit `axis` that takes `side`, as turned, towards `pole`. */
static inline void roll_towards(versor turn, vec3 axis, vec3 side, vec3 pole) {
    vec3 turned, across, towards;
    versor roll, swing = {turn[0], turn[1], turn[2], turn[3]};
    glm_vec3_cross(axis, pole, across);
    if (!(glm_vec3_norm2(across) > PARALLEL * glm_vec3_norm2(pole))) return;
    unit_length(across);
    glm_vec3_cross(across, axis, towards);
    turn_scaled(swing, side, turned);
    turn_about(axis, glm_vec3_dot(turned, towards), -glm_vec3_dot(turned, across), roll);
    glm_quat_mul(roll, swing, turn);
}

/* A joint's rotation after a part of a turn in its parent's space. Returns false if it is not finite. */
static inline bool turned_rotation(const skel_pose *pose, int joint, versor turn, float weight, versor out) {
    versor before;
    if (weight < 1) {
        const float length = glm_vec4_norm(turn);
        glm_vec4_scale(turn, copysignf(weight, turn[3]), turn);
        turn[3] += (1 - weight) * length;
    }
    for (uint32_t i = 0; i < 4; i++) before[i] = *pose_float(pose, joint, i);
    glm_quat_mul(turn, before, out);
    const float squares = glm_vec4_norm2(out);
    glm_vec4_scale(out, 1 / sqrtf(squares), out);
    return isnormal(squares);
}

static inline void set_rotation(skel_pose *pose, int joint, const versor rotation) {
    for (uint32_t i = 0; i < 4; i++) *pose_float(pose, joint, i) = rotation[i];
}

/* ---- Two bones ---- */

/* In the space above the limb, with the longer bone about 1 long. */
typedef struct limb_frame {
    vec3 upper, lower, target, pole, hinge;
} limb_frame;

/* A straight limb has no plane of its own, so it bends towards the pole, or else any way. */
static inline void find_hinge(limb_frame *limb) {
    const float squared = glm_vec3_norm2(limb->upper);
    glm_vec3_cross(limb->upper, limb->lower, limb->hinge);
    if (glm_vec3_norm2(limb->hinge) > 1e-8f * squared * glm_vec3_norm2(limb->lower)) return;
    glm_vec3_cross(limb->pole, limb->upper, limb->hinge);
    if (glm_vec3_norm2(limb->hinge) > 1e-8f * squared * glm_vec3_norm2(limb->pole)) return;
    any_perpendicular(limb->upper, limb->hinge);
}

/* Finds the turn about the hinge that puts the end as far away as the target, and where the end then is. */
static inline bool bend(limb_frame *limb, float *cosine, float *sine, vec3 end) {
    vec3 across;
    glm_vec3_cross(limb->hinge, limb->lower, across);
    const float lower_along = glm_vec3_dot(limb->hinge, limb->lower);
    const float along = glm_vec3_dot(limb->hinge, limb->upper) * lower_along;
    /* (x, y) is the angle between the bones as seen along the hinge, and (wanted, height) what it should be. */
    const float x = glm_vec3_dot(limb->upper, limb->lower) - along, y = -glm_vec3_dot(limb->upper, across);
    const float squared = x * x + y * y, radius = sqrtf(squared);
    const float lengths = glm_vec3_norm2(limb->upper) + glm_vec3_norm2(limb->lower);
    const float needed = (glm_vec3_norm2(limb->target) - lengths) / 2 - along;
    const float wanted = glm_clamp(needed, -radius, radius), height = sqrtf(glm_max(squared - needed * needed, 0));
    const float unit_x = x / squared, unit_y = y / squared;
    *cosine = squared > 1e-20f ? wanted * unit_x + height * unit_y : 1;
    *sine = squared > 1e-20f ? height * unit_x - wanted * unit_y : 0;
    for (int i = 0; i < 3; i++)
        end[i] = limb->upper[i] + *cosine * limb->lower[i] + *sine * across[i] +
                 (1 - *cosine) * lower_along * limb->hinge[i];
    return fabsf(needed) <= radius + 1e-5f * lengths;
}

static inline void swing(limb_frame *limb, vec3 end, versor out) {
    glm_quat_identity(out);
    if (glm_vec3_norm2(end) < PARALLEL || glm_vec3_norm2(limb->target) < PARALLEL) return;
    vec3 knee_side, axis;
    glm_vec3_cross(end, limb->hinge, knee_side);
    unit_length(end);
    unit_length(limb->target);
    glm_vec3_cross(knee_side, end, axis);
    turn_between(end, limb->target, axis, out);
    roll_towards(out, limb->target, knee_side, limb->pole);
}

static inline limb_frame frame_of(const skel_two_bone_ik *limb, const skel_matrix *model_from_joint, space *above) {
    limb_frame frame;
    vec3 joints[3];
    column_of(&model_from_joint[limb->upper], 3, joints[0]);
    column_of(&model_from_joint[limb->middle], 3, joints[1]);
    column_of(&model_from_joint[limb->end], 3, joints[2]);
    glm_vec3_sub(joints[1], joints[0], frame.upper);
    glm_vec3_sub(joints[2], joints[1], frame.lower);
    glm_vec3_sub(in(limb->target), joints[0], frame.target);
    const float inverse = 1 / above->determinant;
    into_space(above, frame.upper, inverse, frame.upper);
    into_space(above, frame.lower, inverse, frame.lower);
    const float size = 1 / sqrtf(glm_max(glm_vec3_norm2(frame.upper), glm_vec3_norm2(frame.lower)));
    glm_vec3_scale(frame.upper, size, frame.upper);
    glm_vec3_scale(frame.lower, size, frame.lower);
    into_space(above, frame.target, inverse * size, frame.target);
    into_space(above, limb->pole, inverse, frame.pole);
    if (is_zero(limb->hinge)) {
        find_hinge(&frame);
    } else {
        /* A mirror between the two spaces reverses the sense of a turn. */
        const skel_matrix *middle = &model_from_joint[limb->middle];
        into_model(middle, limb->hinge, frame.hinge);
        into_space(above, frame.hinge, copysignf(inverse, space_of(middle).determinant), frame.hinge);
    }
    if (is_zero(frame.hinge)) frame.hinge[0] = 1;
    unit_length(frame.hinge);
    return frame;
}

bool skel_ik_two_bone(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                      const skel_two_bone_ik *limb, float weight) {
    assert(local_pose->joint_count == skeleton->joint_count);
    assert(limb->upper < limb->middle && limb->middle < limb->end && (uint32_t)limb->end < skeleton->joint_count);
    const skel_matrix *model_from_above = parent_matrix(skeleton, model_from_joint, limb->upper);
    space above = space_of(model_from_above), thigh = space_of(parent_matrix(skeleton, model_from_joint, limb->middle));
    limb_frame frame = frame_of(limb, model_from_joint, &above);
    if (!isfinite(glm_vec3_norm2(frame.target))) return false;

    float cosine, sine;
    vec3 end, hinge;
    versor upper_turn, middle_turn, upper, middle;
    const bool reaches = bend(&frame, &cosine, &sine, end);
    swing(&frame, end, upper_turn);
    into_model(model_from_above, frame.hinge, hinge);
    into_space(&thigh, hinge, copysignf(1 / thigh.determinant, above.determinant), hinge);
    unit_length(hinge);
    turn_about(hinge, cosine, sine, middle_turn);

    weight = held_up_to(weight, 1);
    if (!turned_rotation(local_pose, limb->upper, upper_turn, weight, upper) ||
        !turned_rotation(local_pose, limb->middle, middle_turn, weight, middle))
        return false;
    if (weight > 0) {
        set_rotation(local_pose, limb->upper, upper);
        set_rotation(local_pose, limb->middle, middle);
    }
    return reaches;
}

/* ---- Aiming ---- */

bool skel_ik_aim(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                 const skel_aim_ik *aim, float weight) {
    assert(local_pose->joint_count == skeleton->joint_count);
    space above = space_of(parent_matrix(skeleton, model_from_joint, aim->joint));
    const skel_matrix *own = &model_from_joint[aim->joint];
    const float inverse = 1 / above.determinant;
    vec3 forward, target, axis, up, pole;
    into_model(own, aim->forward, forward);
    into_space(&above, forward, inverse, forward);
    column_of(own, 3, target);
    glm_vec3_sub(in(aim->target), target, target);
    into_space(&above, target, inverse, target);
    if (!isnormal(glm_vec3_norm2(forward)) || !isnormal(glm_vec3_norm2(target))) return false;

    versor turn, rotation;
    unit_length(forward);
    unit_length(target);
    any_perpendicular(forward, axis);
    turn_between(forward, target, axis, turn);
    into_model(own, aim->up, up);
    into_space(&above, up, inverse, up);
    into_space(&above, aim->pole, inverse, pole);
    roll_towards(turn, target, up, pole);

    weight = held_up_to(weight, 1);
    if (!turned_rotation(local_pose, aim->joint, turn, weight, rotation)) return false;
    if (weight > 0) set_rotation(local_pose, aim->joint, rotation);
    return true;
}
