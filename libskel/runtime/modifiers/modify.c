/* Takes characters through their modifiers, in order. */
#include "modifiers/modify.h"

#include "player/workspace.h"

#include <assert.h>

/* After so long without a pose, nothing that is remembered still holds. */
static const float longest_wait = 0.25f;

void skel_modifiers_start(const skel_modifiers *with, modifier_state *state) {
    memset(state, 0, with->state_size);
    state->feet.asked = state->feet.lean[3] = 1;
}

bool skel_rotation_after_turn(const skel_pose *pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                              int joint, versors turn, versors *out) {
    const int parent = parent_of(skeleton, joint);
    if (parent != SKEL_NONE) {
        skel_matrix parent_from_model;
        if (!skel_matrix_invert(&model_from_joint[parent], &parent_from_model)) return false;
        const vec3s axis = vector_of(turn.raw);
        const float sine = copysignf(glms_vec3_norm(axis), skel_matrix_determinant(&parent_from_model));
        store_vector(glms_vec3_scale(direction(direction_by(&parent_from_model, axis)), sine), turn.raw);
    }
    pose_rotation(pose, joint, out->raw);
    *out = after(turn, *out);
    if (!isnormal(glms_quat_dot(*out, *out))) return false;
    *out = unit_turn(*out);
    return true;
}

/* The two places are subtracted first, so that a move far from the world's origin loses no more digits than they have.
 */
static void take_bearings(subject *of) {
    modifier_state *state = of->state;
    const skel_matrix *place = of->world_from_model;
    skel_matrix_invert(place, &of->model_from_world);
    of->scale = glms_vec3_norm(direction_by(place, GLMS_YUP));
    of->starts = !(state->is_started == 1 && state->waited <= longest_wait);
    of->seconds = held_up_to(of->seconds + state->waited, longest_wait);

    skel_matrix back = of->starts ? *place : state->world_from_model, axes = of->model_from_world;
    for (int i = 0; i < 3; i++) {
        back.rows[i][3] -= place->rows[i][3];
        axes.rows[i][3] = 0;
    }
    of->model_from_old = skel_matrix_multiply(&axes, &back);
    state->world_from_model = *place;
    state->is_started = 1;
    state->waited = 0;
}

static void take_postures(const skel_modifiers *with, const subject *subjects, int count, skel_matrix *scratch) {
    skel_pose *poses[LANES];
    modifier_state *states[LANES];
    for (int i = 0; i < count; i++) {
        const subject *of = &subjects[i];
        skel_matrix *model_from_joint = scratch + (size_t)i * with->posture_joints;
        find_first_matrices(of->pose, with->skeleton, with->posture_joints, model_from_joint);
        if (!of->is_only_shown && with->feet.leg_count) skel_feet_update(&with->feet, of, model_from_joint);
        if (!of->is_only_shown && with->look.joint_count) skel_look_update(with, of, model_from_joint);
        if (with->feet.leg_count) skel_feet_move_hips(with, of, model_from_joint);
        poses[i] = of->pose;
        states[i] = of->state;
    }
    kernels()->take_posture(
        &(posture_job){with, with->skeleton, {poses, scratch, with->posture_joints, .count = count}, states});
}

static void reach_with_chains(const skel_modifiers *with, const subject *of, skel_matrix *scratch) {
    for (int i = 0; i < with->chain_count; i++) {
        chain_state *state = &chains_of(with, of->state)[i];
        if (!of->is_only_shown) {
            store_vector(point_by(&of->model_from_world, vector_of(state->asked.point)), state->goal.point);
            state->goal.weight = state->asked.weight;
        }
        if (!(state->goal.weight > 0)) continue;
        skel_chain_ik goal = with->chains[i].ik;
        memcpy(goal.target, state->goal.point, sizeof goal.target);
        skel_chain_solve(of->pose, with->skeleton, &goal, state->goal.weight, scratch);
    }
}

void skel_modify(const skel_modifiers *with, subject *subjects, int count, skel_matrix *scratch) {
    for (subject *of = subjects; of < subjects + count; of++)
        if (!of->is_only_shown) take_bearings(of);
    if (with->posture_joints) take_postures(with, subjects, count, scratch);
    for (const subject *of = subjects; of < subjects + count; of++) {
        reach_with_chains(with, of, scratch);
        if (with->springs.joint_count) skel_springs_swing(with, of, scratch);
    }
}

void skel_modifiers_plant(const skel_modifiers *modifiers, skel_crowd *crowd, const skel_matrix *world_from_model,
                          const skel_surroundings *world, void *user, skel_pose *local_pose) {
    assert(crowd->executor.skeleton == modifiers->skeleton &&
           local_pose->joint_count == modifiers->skeleton->joint_count);
    struct {
        modifier_state all;
        foot_state feet[SKEL_MAX_LEGS];
    } state;
    skel_modifiers feet_alone = {modifiers->skeleton, modifiers->feet, .posture_joints = modifiers->posture_joints,
                                 .state_size = foot_offset(modifiers->feet.leg_count)};
    feet_alone.feet.knows_contacts = false;
    skel_modifiers_start(&feet_alone, &state.all);
    for (int i = 0; i < feet_alone.feet.leg_count; i++) state.feet[i].contact = 1;
    subject only = {&state.all, local_pose, world_from_model, world, .user = user};
    skel_modify(&feet_alone, &only, 1, crowd->executor.feet.model_from_joint);
}
