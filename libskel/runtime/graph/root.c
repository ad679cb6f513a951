#include "graph/root.h"

#include "clip/derived.h"
#include "pose/rotations.h"

#include <skel/player.h>

root_choice skel_root_choose(const skel_skeleton *skeleton, int joint, unsigned parts, skel_pose *scratch) {
    root_choice choice = {.joint = joint, .parts = parts};
    if (joint == SKEL_NONE) return choice;
    skel_pose_reset(scratch, skeleton);
    const skel_matrix at_rest = skel_pose_world_from_node(scratch, skeleton, joint, NULL);
    skel_matrix_invert(&at_rest, &choice.joint_from_ahead);
    choice.home[1] = at_rest.rows[1][3];
    return choice;
}

/* The part about Y of the joint's turn. It does not flip when the joint pitches or rolls, short of upside down. */
static float yaw_of(const root_choice *choice, const skel_matrix *model_from_joint) {
    const skel_matrix turn = skel_matrix_multiply(model_from_joint, &choice->joint_from_ahead);
    return atan2f(turn.rows[0][2] - turn.rows[2][0], turn.rows[0][0] + turn.rows[2][2]);
}

/* The frame in which the joint is at home. */
ground_frame skel_root_frame(const root_choice *choice, const skel_skeleton *skeleton, const skel_pose *pose) {
    const skel_matrix own = skel_pose_world_from_node(pose, skeleton, choice->joint, NULL);
    ground_frame frame = {.yaw = choice->parts & SKEL_ROOT_YAW ? yaw_of(choice, &own) : 0};
    if (choice->parts & SKEL_ROOT_HEIGHT) frame.y = own.rows[1][3] - choice->home[1];
    if (choice->parts & SKEL_ROOT_GROUND) {
        ground_frame home = {choice->home[0], 0, choice->home[2], 0};
        if (home.x != 0 || home.z != 0) home = ground_turned(home, frame.yaw);
        frame.x = own.rows[0][3] - home.x;
        frame.z = own.rows[2][3] - home.z;
    }
    return frame;
}

ground_frame skel_root_sample(const root_choice *choice, const skel_skeleton *skeleton, const skel_clip *clip, ticks at,
                              skel_pose *scratch) {
    skel_pose part = *scratch;
    part.joint_count = (uint32_t)choice->joint + 1;
    clip_sample(kernels(), clip, seconds_into(at, clip->duration), &part);
    scratch->plane_count = part.plane_count;
    return skel_root_frame(choice, skeleton, &part);
}

bool skel_root_parent(const skel_skeleton *skeleton, const skel_pose *pose, int joint, root_parent *out) {
    const int parent = parent_of(skeleton, joint);
    out->model_from_parent = out->parent_from_model = skel_matrix_identity();
    if (parent == SKEL_NONE) return true;
    out->model_from_parent = skel_pose_world_from_node(pose, skeleton, parent, NULL);
    return skel_matrix_invert(&out->model_from_parent, &out->parent_from_model);
}

bool skel_root_travels(const skel_skeleton *skeleton, const skel_clip *clip, const skel_pose *a, const skel_pose *b,
                       int joint) {
    skel_transform from = skel_pose_joint(a, joint), to = skel_pose_joint(b, joint), rest = rest_of(skeleton, joint);
    /* A part of a long take may start far from the origin. */
    const float bone = glm_min(glm_vec3_norm(from.translation), glm_vec3_norm(rest.translation));
    return glm_vec3_distance(from.translation, to.translation) > 0.05f * bone + 10 * clip->error + 1e-4f;
}

/* The joint goes from P in model space to P as the frame sees it, and turns back about the model's Y. */
void skel_root_take_out_any(const root_taken *taken, const skel_skeleton *skeleton, skel_pose *pose) {
    root_parent own;
    const root_parent *parent = taken->parent ? taken->parent : &own;
    if (!taken->parent && !skel_root_parent(skeleton, pose, taken->joint, &own)) return;
    const skel_matrix *inverse = &parent->parent_from_model;
    skel_transform local = skel_pose_joint(pose, taken->joint);
    vec3 place, shift;
    skel_matrix_apply(&parent->model_from_parent, local.translation, place);
    const ground_frame seen = ground_between(ground_of(taken->frame), (ground_frame){place[0], place[1], place[2], 0});
    glm_vec3_sub((vec3){(float)seen.x, (float)seen.y, (float)seen.z}, place, shift);
    for (int i = 0; i < 3; i++) local.translation[i] += glm_vec3_dot(in(inverse->rows[i]), shift);

    const float yaw = taken->frame[3];
    if (yaw != 0) {
        versor back, rotation;
        glm_quat(back, skel_matrix_determinant(inverse) < 0 ? yaw : -yaw, inverse->rows[0][1], inverse->rows[1][1],
                 inverse->rows[2][1]);
        glm_quat_mul(back, local.rotation, rotation);
        glm_quat_copy(rotation, local.rotation);
    }
    for (uint32_t i = 0; i < PLANES_RIGID; i++) *pose_float(pose, taken->joint, i) = ((const float *)&local)[i];
}

void skel_root_take_out_below(const root_taken *hips, const skel_skeleton *skeleton, skel_pose *pose) {
    if ((uint32_t)hips->joint >= pose->joint_count) return;
    const int above = parent_of(skeleton, hips->joint);
    const skel_matrix model_from_carrier = skel_pose_world_from_node(pose, skeleton, above, NULL);
    versor carried, turn;
    model_rotation(pose, skeleton, above, carried);
    for (int joint = above; joint != SKEL_NONE; joint = parent_of(skeleton, joint)) {
        const skel_transform rest = rest_of(skeleton, joint);
        for (uint32_t i = 0; i < PLANES_RIGID; i++) *pose_float(pose, joint, i) = ((const float *)&rest)[i];
    }
    root_parent parent;
    if (!skel_root_parent(skeleton, pose, hips->joint, &parent)) return;
    local_rotation_for(pose, skeleton, hips->joint, carried, turn);
    const skel_matrix carry = skel_matrix_multiply(&parent.parent_from_model, &model_from_carrier);

    root_taken taken = *hips;
    taken.parent = &parent;
    for (taken.joint = above + 1; (uint32_t)taken.joint < pose->joint_count; taken.joint++) {
        if (parent_of(skeleton, taken.joint) != above) continue;
        skel_transform local = skel_pose_joint(pose, taken.joint), moved;
        glm_quat_mul(turn, local.rotation, moved.rotation);
        skel_matrix_apply(&carry, local.translation, moved.translation);
        for (uint32_t i = 0; i < PLANES_RIGID; i++) *pose_float(pose, taken.joint, i) = ((const float *)&moved)[i];
        skel_root_take_out_any(&taken, skeleton, pose);
    }
}

/* A turn about Y mixes the matrix's X and Z axes. In floats, a sine and a cosine are not quite of length 1, always in
 * the same way for a steady turn, and that adds up. In doubles, only rounding is left, which goes either way. */
void skel_root_motion_apply(const skel_root_motion *motion, skel_matrix *world_from_model) {
    const bool turns = motion->yaw != 0;
    const double cosine = turns ? cos((double)motion->yaw) : 1, sine = turns ? sin((double)motion->yaw) : 0;
    for (int i = 0; i < 3; i++) {
        float *row = world_from_model->rows[i];
        const double x = row[0], z = row[2];
        row[3] += glm_vec3_dot(row, in(motion->translation));
        row[0] = (float)(cosine * x - sine * z);
        row[2] = (float)(sine * x + cosine * z);
    }
}
