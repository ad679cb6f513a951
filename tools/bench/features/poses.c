/* Single calls on poses, clips and transforms. Those on one joint take the last, which is the deepest. */
#include "calls.h"

static int last_joint(const bench *self) {
    return self->data->joint_count - 1;
}

static void sample(bench *self, const skel_clip *clip) {
    skel_clip_sample(clip, skel_clip_duration(clip) / 3, self->poses[1]);
}

static void sample_range(bench *self) {
    sample(self, self->range);
}

static void sample_additive(bench *self) {
    sample(self, self->additive);
}

static void sample_retargeted(bench *self) {
    sample(self, self->retargeted);
}

static void retarget_pose(bench *self) {
    skel_retarget_pose(self->retarget, self->poses[0], self->poses[1]);
}

static void reset(bench *self) {
    skel_pose_reset(self->poses[1], self->skeleton);
}

static void copy(bench *self) {
    skel_pose_copy(self->poses[0], self->poses[1]);
}

static void subtract(bench *self) {
    skel_pose_subtract(self->poses[0], self->poses[0], self->poses[1]);
}

static void to_model(bench *self) {
    skel_pose_to_model(self->poses[0], self->skeleton, self->model_from_joint);
}

static void place_joints(bench *self) {
    skel_pose_place_joints(self->poses[1], self->skeleton, self->placed, self->data->joint_count / PLACED_EVERY,
                           (skel_matrix *)self->floats);
}

static void attach(bench *self) {
    skel_attachment_matrices(self->attachment, self->model_from_joint, (skel_matrix *)self->floats);
    skel_attachment_tracks(self->attachment, skel_pose_tracks(self->poses[0]), skel_pose_tracks(self->poses[1]));
}

static void mask_branch(bench *self) {
    skel_mask_set_branch(self->mask, self->skeleton, 0, 0.5f);
}

static void get_and_set_joint(bench *self) {
    const skel_transform local = skel_pose_joint(self->poses[0], last_joint(self));
    skel_pose_set_joint(self->poses[1], last_joint(self), &local);
}

static void world_from_node(bench *self) {
    *self->palette = skel_pose_world_from_node(self->poses[0], self->skeleton, last_joint(self), NULL);
}

static void model_from_node(bench *self) {
    *self->palette = skel_skeleton_model_from_node(self->skeleton, skel_skeleton_node_count(self->skeleton) - 1,
                                                   self->model_from_joint);
}

static void find_node(bench *self) {
    skel_skeleton_find_node(self->skeleton, skel_skeleton_node(self->skeleton, last_joint(self)).name);
}

static void find_clip(bench *self) {
    skel_asset_find_clip(self->data->asset, skel_clip_name(self->data->clips[self->data->clip_count - 1].baked));
}

static void matrix_multiply(bench *self) {
    *self->palette = skel_matrix_multiply(self->model_from_joint, &self->model_from_joint[last_joint(self)]);
}

static void matrix_invert(bench *self) {
    skel_matrix_invert(&self->model_from_joint[last_joint(self)], self->palette);
}

static void matrix_apply(bench *self) {
    skel_matrix_apply(self->model_from_joint, self->data->rest->translation, self->floats);
}

static void matrix_from_transform(bench *self) {
    *self->palette = skel_matrix_from_transform(&self->data->rest[last_joint(self)]);
}

static void transform_from_matrix(bench *self) {
    skel_transform_from_matrix(&self->model_from_joint[last_joint(self)], NULL);
}

const feature pose_features[] = {
    {"sample_range", {sample_range}, NULL, 0},
    {"sample_additive", {sample_additive}, NULL, 0},
    {"sample_retargeted", {sample_retargeted}, NULL, 0},
    {"retarget_pose", {retarget_pose}, NULL, 0},
    {"pose_reset", {reset}, NULL, 0},
    {"pose_copy", {copy}, NULL, 0},
    {"pose_subtract", {subtract}, NULL, 0},
    {"pose_to_model", {to_model}, NULL, 0},
    {"place_joints", {place_joints}, NULL, 0},
    {"attachment", {attach}, NULL, 0},
    {"mask_branch", {mask_branch}, NULL, 0},
    {"get_and_set_joint", {get_and_set_joint}, NULL, 0},
    {"world_from_node", {world_from_node}, NULL, 0},
    {"model_from_node", {model_from_node}, NULL, 0},
    {"find_node", {find_node}, NULL, 0},
    {"find_clip", {find_clip}, NULL, 0},
    {"matrix_multiply", {matrix_multiply}, NULL, 0},
    {"matrix_invert", {matrix_invert}, NULL, 0},
    {"matrix_apply", {matrix_apply}, NULL, 0},
    {"matrix_from_transform", {matrix_from_transform}, NULL, 0},
    {"transform_from_matrix", {transform_from_matrix}, NULL, 0},
    {0},
};
