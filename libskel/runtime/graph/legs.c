#include "graph/legs.h"

#include "pose/rotations.h"
#include "turns.h"

static void find_matrices(const leg_list *legs, const skel_skeleton *skeleton, const skel_pose *pose,
                          skel_matrix *model_from_joint) {
    skel_pose part = *pose;
    part.joint_count = legs->joint_count;
    kernels()->to_model(&part, skeleton, NULL, model_from_joint, NULL);
}

void skel_legs_note(const leg_list *legs, const skel_skeleton *skeleton, const skel_pose *pose, float weight,
                    foot_notes *notes) {
    find_matrices(legs, skeleton, pose, notes->model_from_joint);
    for (int leg = 0; leg < legs->count; leg++) {
        const int foot = legs->limbs[leg].end;
        vec3 toe;
        skel_matrix_apply(&notes->model_from_joint[foot], legs->toes[leg], toe);
        if (!notes->count) glm_vec3_zero(notes->places[leg]);
        glm_vec3_muladds(toe, weight, notes->places[leg]);
        model_rotation(pose, skeleton, foot, notes->rotations[leg][notes->count]);
    }
    notes->weights[notes->count++] = weight;
}

/* The mean of the foot's rotations in model space. Each also counts by its dot product with the rotation that the foot
 * has now, which gives it the right sign, and with no jump where that changes. */
static void mean_rotation(const foot_notes *notes, int leg, versor now, versor out) {
    glm_vec4_scale(now, 1e-3f, out);
    for (int i = 0; i < notes->count; i++) {
        float *each = in(notes->rotations[leg][i]);
        glm_vec4_muladds(each, notes->weights[i] * glm_vec4_dot(each, now), out);
    }
    glm_quat_normalize(out);
}

/* Where the ankle must be for the toe to be at `place`, once the foot has turned from `now` to `wanted`. */
static void place_ankle(const skel_matrix *model_from_foot, const float *toe, versor now, versor wanted, vec3 place,
                        vec3 out) {
    versor back, turn;
    vec3 to_toe, turned;
    glm_quat_conjugate(now, back);
    glm_quat_mul(wanted, back, turn);
    for (int i = 0; i < 3; i++) to_toe[i] = glm_vec3_dot(in(model_from_foot->rows[i]), in(toe));
    turn_scaled(turn, to_toe, turned);
    glm_vec3_sub(place, turned, out);
}

void skel_legs_plant(const leg_list *legs, const skel_skeleton *skeleton, foot_notes *notes, skel_pose *pose) {
    skel_pose whole = *pose;
    whole.joint_count = skeleton->joint_count;
    find_matrices(legs, skeleton, pose, notes->model_from_joint);
    for (int leg = 0; leg < legs->count; leg++) {
        skel_two_bone_ik limb = legs->limbs[leg];
        versor now, wanted, local;
        model_rotation(pose, skeleton, limb.end, now);
        mean_rotation(notes, leg, now, wanted);
        place_ankle(&notes->model_from_joint[limb.end], legs->toes[leg], now, wanted, notes->places[leg], limb.target);
        skel_ik_two_bone(&whole, skeleton, notes->model_from_joint, &limb, 1);
        local_rotation_for(pose, skeleton, limb.end, wanted, local);
        pose_set_rotation(pose, limb.end, local);
    }
    notes->count = 0;
}
