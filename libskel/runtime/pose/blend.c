#include "allocate.h"
#include "kernels/kernels.h"

#include <assert.h>
#include <math.h>

skel_mask *skel_mask_create(const skel_skeleton *skeleton, float weight, const skel_allocator *allocator) {
    const size_t lanes = mask_lanes(skeleton);
    const size_t size = sizeof(skel_mask) + ALIGNMENT + lanes * sizeof(float);
    skel_mask *mask = allocate(allocator, size, NULL);
    if (!mask) return NULL;
    float *weights = align_up(mask + 1);
    for (size_t i = 0; i < lanes; i++) weights[i] = held_up_to(weight, 1);
    *mask = mask_over(skeleton, weights);
    mask->allocator = allocator_or_default(allocator);
    mask->allocated = size;
    return mask;
}

void skel_mask_free(skel_mask *mask) {
    if (mask) release(mask->allocator, mask, mask->allocated);
}

float skel_mask_joint(const skel_mask *mask, int joint) {
    assert(joint >= 0 && (uint32_t)joint < mask->joint_count);
    return mask->joints[joint];
}

void skel_mask_set_joint(skel_mask *mask, int joint, float weight) {
    assert(joint >= 0 && (uint32_t)joint < mask->joint_count);
    mask->joints[joint] = held_up_to(weight, 1);
}

void skel_mask_set_track(skel_mask *mask, int track, float weight) {
    assert(track >= 0 && (uint32_t)track < mask->track_count);
    mask->tracks[track] = held_up_to(weight, 1);
}

void skel_mask_set_branch(skel_mask *mask, const skel_skeleton *skeleton, int joint, float weight) {
    assert(mask->joint_count == skeleton->joint_count && joint >= 0 && (uint32_t)joint < mask->joint_count);
    /* The branch is first marked with a weight that no joint has. */
    mask->joints[joint] = -1;
    for (int i = joint + 1; i < (int)mask->joint_count; i++)
        if (parent_of(skeleton, i) != SKEL_NONE && mask->joints[parent_of(skeleton, i)] < 0) mask->joints[i] = -1;
    for (int i = joint; i < (int)mask->joint_count; i++)
        if (mask->joints[i] < 0) skel_mask_set_joint(mask, i, weight);
}

static inline bool layer_matches(const skel_layer *layer, const skel_pose *pose) {
    const skel_mask *mask = layer->mask;
    return poses_match(layer->pose, pose) &&
           (!mask || (mask->joint_count == pose->joint_count && mask->track_count == pose->track_count));
}

void skel_pose_mix(const skel_layer *layers, int count, const skel_skeleton *skeleton, skel_pose *out) {
    assert(skeleton->joint_count == out->joint_count && skeleton->tracks.count == out->track_count);
    for (int i = 0; i < count; i++) assert(layer_matches(&layers[i], out));
    kernels()->mix(layers, count, skeleton, out);
}

void skel_pose_override(const skel_pose *base, const skel_layer *layer, skel_pose *out) {
    assert(poses_match(base, out) && layer_matches(layer, out));
    if (layer->mask)
        kernels()->override(base, layer, out);
    else
        skel_pose_blend(base, layer->pose, layer->weight, out);
}

void skel_pose_subtract(const skel_pose *pose, const skel_pose *reference, skel_pose *out) {
    assert(poses_match(pose, out) && poses_match(reference, out));
    kernels()->subtract(pose, reference, out);
}

void skel_pose_add(const skel_pose *base, const skel_layer *additive, skel_pose *out) {
    assert(poses_match(base, out) && layer_matches(additive, out));
    kernels()->add(base, additive, out);
}
