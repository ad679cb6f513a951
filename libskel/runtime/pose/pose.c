#include "allocate.h"
#include "kernels/kernels.h"

#include <assert.h>
#include <string.h>

skel_pose *skel_pose_create(const skel_skeleton *skeleton, const skel_allocator *allocator) {
    const uint32_t blocks = blocks_for(skeleton->joint_count);
    const size_t planes_size = blocks * sizeof(pose_block) + blocks_for(skeleton->tracks.count) * sizeof(plane);
    const size_t size = sizeof(skel_pose) + ALIGNMENT + planes_size;
    skel_pose *pose = allocate(allocator, size, NULL);
    if (!pose) return NULL;

    pose_block *planes = align_up(pose + 1);
    *pose = (skel_pose){.blocks = planes,
                        .tracks = (plane *)(planes + blocks),
                        .joint_count = skeleton->joint_count,
                        .track_count = skeleton->tracks.count,
                        .allocator = allocator_or_default(allocator),
                        .allocated = size};
    skel_pose_reset(pose, skeleton);
    return pose;
}

void skel_pose_free(skel_pose *pose) {
    if (pose) release(pose->allocator, pose, pose->allocated);
}

void skel_pose_reset(skel_pose *pose, const skel_skeleton *skeleton) {
    assert(pose->joint_count == skeleton->joint_count && pose->track_count == skeleton->tracks.count);
    pose_reset_part(pose, skeleton);
}

void skel_pose_copy(const skel_pose *pose, skel_pose *out) {
    assert(poses_match(pose, out));
    if (pose != out) pose_copy_part(pose, out);
}

float *skel_pose_tracks(skel_pose *pose) {
    return (float *)pose->tracks;
}

void skel_pose_blend(const skel_pose *a, const skel_pose *b, float weight, skel_pose *out) {
    assert(poses_match(a, out) && poses_match(b, out));
    kernels()->blend(a, b, held_up_to(weight, 1), out);
}

void skel_pose_to_model(const skel_pose *local_pose, const skel_skeleton *skeleton, skel_matrix *model_from_joint) {
    assert(local_pose->joint_count == skeleton->joint_count);
    kernels()->to_model(local_pose, skeleton, NULL, model_from_joint, NULL);
}

void skel_pose_to_palette(const skel_pose *local_pose, const skel_skeleton *skeleton, const skel_skin *skin,
                          skel_matrix *model_from_joint, skel_matrix *palette) {
    assert(local_pose->joint_count == skeleton->joint_count);
    kernels()->to_model(local_pose, skeleton, skin, model_from_joint, palette);
}
