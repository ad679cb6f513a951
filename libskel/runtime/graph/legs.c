#include "graph/legs.h"

#include "graph/root.h"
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

/* Takes the ankle to the limb's target, and gives the foot a rotation in model space. */
static void put_foot(const skel_two_bone_ik *limb, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                     versor rotation, skel_pose *pose) {
    skel_pose whole = *pose;
    whole.joint_count = skeleton->joint_count;
    skel_ik_two_bone(&whole, skeleton, model_from_joint, limb, 1);
    versor local;
    local_rotation_for(pose, skeleton, limb->end, rotation, local);
    pose_set_rotation(pose, limb->end, local);
}

void skel_legs_plant(const leg_list *legs, const skel_skeleton *skeleton, foot_notes *notes, skel_pose *pose) {
    find_matrices(legs, skeleton, pose, notes->model_from_joint);
    for (int leg = 0; leg < legs->count; leg++) {
        skel_two_bone_ik limb = legs->limbs[leg];
        versor now, wanted;
        model_rotation(pose, skeleton, limb.end, now);
        mean_rotation(notes, leg, now, wanted);
        place_ankle(&notes->model_from_joint[limb.end], legs->toes[leg], now, wanted, notes->places[leg], limb.target);
        put_foot(&limb, skeleton, notes->model_from_joint, wanted, pose);
    }
    notes->count = 0;
}

/* ---- Strides ---- */

typedef struct leg_goal {
    vec3 hip, way; /* to the ankle's new place */
    float length, reach;
} leg_goal;

/* A leg may go most of the way to straight, which keeps its knee from snapping there. */
static leg_goal stretched(const leg_list *legs, int leg, const skel_matrix *model_from_joint, stride_scale by) {
    const skel_two_bone_ik *limb = &legs->limbs[leg];
    leg_goal goal;
    vec3 knee, ankle, toe, along = {by.direction[0], 0, by.direction[1]};
    skel_matrix_apply(&model_from_joint[limb->upper], GLM_VEC3_ZERO, goal.hip);
    skel_matrix_apply(&model_from_joint[limb->middle], GLM_VEC3_ZERO, knee);
    skel_matrix_apply(&model_from_joint[limb->end], GLM_VEC3_ZERO, ankle);
    skel_matrix_apply(&model_from_joint[limb->end], legs->toes[leg], toe);
    glm_vec3_sub(ankle, goal.hip, goal.way);
    goal.length = glm_vec3_distance(goal.hip, knee) + glm_vec3_distance(knee, ankle);
    goal.reach = glm_lerp(glm_vec3_norm(goal.way), goal.length, 0.75f);
    glm_vec3_muladds(along, (by.scale - 1) * glm_vec3_dot(along, toe), goal.way);
    return goal;
}

/* How far the hip must come down for the foot to be within reach. A foot that would need much is in the air. */
static float drop_for(const leg_goal *goal) {
    const float across = goal->way[0] * goal->way[0] + goal->way[2] * goal->way[2];
    return held_up_to(-goal->way[1] - sqrtf(fmaxf(goal->reach * goal->reach - across, 0)), 0.07f * goal->length);
}

void skel_legs_scale_stride(const leg_list *legs, const skel_skeleton *skeleton, stride_scale by,
                            skel_matrix *scratch_matrices, skel_pose *pose) {
    leg_goal goals[MOST_LEGS];
    float drop = 0;
    find_matrices(legs, skeleton, pose, scratch_matrices);
    for (int leg = 0; leg < legs->count; leg++) {
        goals[leg] = stretched(legs, leg, scratch_matrices, by);
        if (legs->hips != SKEL_NONE) drop = fmaxf(drop, drop_for(&goals[leg]));
    }
    if (drop > 0) skel_root_take_out_any(&(root_taken){legs->hips, {0, drop, 0, 0}, NULL}, skeleton, pose);

    /* The matrices still have the hips where they were, so the targets are raised instead. */
    for (int leg = 0; leg < legs->count; leg++) {
        skel_two_bone_ik limb = legs->limbs[leg];
        leg_goal *goal = &goals[leg];
        versor rotation;
        goal->way[1] += drop;
        glm_vec3_scale(goal->way, fminf(goal->reach / glm_vec3_norm(goal->way), 1), goal->way);
        glm_vec3_add(goal->hip, goal->way, limb.target);
        model_rotation(pose, skeleton, limb.end, rotation);
        put_foot(&limb, skeleton, scratch_matrices, rotation, pose);
    }
}
