/* Runs modifiers. Each has two halves: one moves its state on, and the other changes the pose by that state alone. So a
 * pose can be made again, as after a restore, without a trace. */
#ifndef SKEL_MODIFY_H
#define SKEL_MODIFY_H

#include "graph/task.h"
#include "modifiers/jobs.h"
#include "retarget/geometry.h"

/* One character, in an update or when it is only shown. */
typedef struct subject {
    modifier_state *state;
    skel_pose *pose;
    const skel_matrix *world_from_model;
    const skel_surroundings *world; /* may be NULL */
    void *user;
    float seconds;
    bool is_only_shown;
    bool is_ahead; /* the pose is of a later moment than the place, so no foot can be held there */

    /* Worked out by skel_modify. */
    bool starts;
    skel_matrix model_from_world, model_from_old; /* the second is from the model's space at the last update */
    float scale;                                  /* of the model in the world */
} subject;

/* There is one subject, or as many as the kernels' width. `scratch` has a matrix for each joint of each. */
void skel_modify(const skel_modifiers *with, subject *subjects, int count, skel_matrix *scratch);

void skel_modifiers_start(const skel_modifiers *with, modifier_state *state);

/* Notes, for each foot, what the clips of a list of tasks say of its contacts (contacts.c). */
void skel_feet_note_contacts(const feet *self, task_list tasks, foot_state *states);

/* ---- The halves, which get the matrices of the pose as it was before ---- */

void skel_feet_update(const feet *self, const subject *of, const skel_matrix *model_from_joint);
void skel_feet_move_hips(const skel_modifiers *with, const subject *of, const skel_matrix *model_from_joint);
void skel_look_update(const skel_modifiers *with, const subject *of, const skel_matrix *model_from_joint);

/* Both halves. `scratch` has a matrix for each joint. */
void skel_springs_swing(const skel_modifiers *with, const subject *of, skel_matrix *scratch);

/* Adds the bytes that springs need after the other modifiers' state. */
void skel_springs_measure(skel_modifiers *with);

/* skel_ik_chain, which computes only the matrices that it needs, and leaves them stale (chain.c). */
bool skel_chain_solve(skel_pose *pose, const skel_skeleton *skeleton, const skel_chain_ik *goal, float weight,
                      skel_matrix *scratch);

/* ---- What they share ---- */

static inline vec3s direction_by(const skel_matrix *by, vec3s v) {
    return ALONG(glm_vec3_dot(in(by->rows[0]), v.raw), glm_vec3_dot(in(by->rows[1]), v.raw),
                 glm_vec3_dot(in(by->rows[2]), v.raw));
}

static inline vec3s point_by(const skel_matrix *by, vec3s point) {
    return glms_vec3_add(direction_by(by, point), origin_of(by));
}

static inline void store_vector(vec3s v, float *out) {
    out[0] = v.x, out[1] = v.y, out[2] = v.z;
}

/* How much of what is left is covered in a step, by what lags by `lag` seconds. */
static inline float share_covered(float seconds, float lag) {
    return lag > 0 ? seconds / (seconds + lag) : 1;
}

/* At an even pace, which takes `fade` seconds from 0 to 1. */
static inline float eased_weight(float weight, float wanted, float seconds, float fade) {
    const float most = fade > 0 ? seconds / fade : 1;
    return held_up_to(weight + glm_clamp(wanted - weight, -most, most), 1);
}

static inline void find_first_matrices(const skel_pose *pose, const skel_skeleton *skeleton, uint32_t joint_count,
                                       skel_matrix *model_from_joint) {
    skel_pose part = *pose;
    part.joint_count = joint_count;
    kernels()->to_model(&part, skeleton, NULL, model_from_joint, NULL);
}

/* Where a point in model space must be for the feet's move of the hips to carry it to `point`. */
static inline vec3s before_hips_move(const feet_state *state, vec3s hips, vec3s point) {
    point = way(vector_of(state->drop), point);
    if (state->lean[3] == 1) return point;
    return glms_vec3_add(hips, turned(inverse_of(rotation_of(state->lean)), way(hips, point)));
}

/* A joint's local rotation after a turn in model space. Returns false if that is not finite. */
bool skel_rotation_after_turn(const skel_pose *pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                              int joint, versors turn, versors *out);

#endif
