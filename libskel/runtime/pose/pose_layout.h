/* What a pose holds. */
#ifndef SKEL_POSE_LAYOUT_H
#define SKEL_POSE_LAYOUT_H

#include "asset/layout.h"

#include <skel/blend.h>

#include <string.h>

typedef plane pose_block[PLANES_SHEARED];

struct skel_pose {
    pose_block *blocks;
    plane *tracks;
    uint32_t joint_count, track_count;
    uint32_t plane_count; /* how many planes of each block count; the rest stand for their defaults */
    skel_allocator allocator;
    size_t allocated;
};

static inline bool poses_match(const skel_pose *a, const skel_pose *b) {
    return a->joint_count == b->joint_count && a->track_count == b->track_count;
}

static inline void pose_copy_tracks(const skel_pose *pose, skel_pose *out) {
    memcpy(out->tracks, pose->tracks, blocks_for(pose->track_count) * sizeof(plane));
}

/* A pose can stand for the first joints of another, by a smaller `joint_count`. These two write only those. */
static inline void pose_copy_part(const skel_pose *pose, skel_pose *out) {
    out->plane_count = pose->plane_count;
    for (uint32_t block = 0; block < blocks_for(out->joint_count); block++)
        memcpy(out->blocks[block], pose->blocks[block], pose->plane_count * sizeof(plane));
    pose_copy_tracks(pose, out);
}

static inline void pose_reset_part(skel_pose *pose, const skel_skeleton *skeleton) {
    const uint32_t planes = pose->plane_count = skeleton->plane_count;
    for (uint32_t block = 0; block < blocks_for(pose->joint_count); block++)
        memcpy(pose->blocks[block], ITEMS(plane, skeleton->rest) + block * planes, planes * sizeof(plane));
    for (uint32_t i = 0; i < pose->track_count; i++)
        ((float *)pose->tracks)[i] = ITEMS(stored_track, skeleton->tracks)[i].rest;
}

/* Float number `index` of a joint's skel_transform. */
static inline float *pose_float(const skel_pose *pose, int joint, uint32_t index) {
    return &pose->blocks[(uint32_t)joint / LANES][index][(uint32_t)joint % LANES];
}

static inline void pose_rotation(const skel_pose *pose, int joint, float out[4]) {
    for (uint32_t i = 0; i < 4; i++) out[i] = *pose_float(pose, joint, PLANE_ROTATION + i);
}

static inline void pose_set_rotation(skel_pose *pose, int joint, const float rotation[4]) {
    for (uint32_t i = 0; i < 4; i++) *pose_float(pose, joint, PLANE_ROTATION + i) = rotation[i];
}

/* A joint's transform, from planes that are `stride` to a block, of which `plane_count` count. Filled in by a loop, it
 * would stall whatever reads it next. */
static inline skel_transform transform_in_planes(const plane *planes, uint32_t stride, uint32_t plane_count,
                                                 int joint) {
    const plane *own = planes + (uint32_t)joint / LANES * stride;
#define AT(i) ((i) < PLANES_RIGID || (i) < plane_count ? own[i][(uint32_t)joint % LANES] : plane_default(i))
    return (skel_transform){
        {AT(0), AT(1), AT(2), AT(3)}, {AT(4), AT(5), AT(6)}, {AT(7), AT(8), AT(9)}, {AT(10), AT(11), AT(12)}};
#undef AT
}

static inline skel_transform rest_of(const skel_skeleton *skeleton, int joint) {
    return transform_in_planes(ITEMS(plane, skeleton->rest), skeleton->plane_count, skeleton->plane_count, joint);
}

/* Gives values to the planes that have stood for their defaults. */
static inline void extend_planes(skel_pose *pose, uint32_t plane_count) {
    for (uint32_t block = 0; block < blocks_for(pose->joint_count); block++)
        for (uint32_t i = pose->plane_count; i < plane_count; i++)
            for (int k = 0; k < LANES; k++) pose->blocks[block][i][k] = plane_default(i);
    pose->plane_count = plane_count;
}

static inline int parent_of(const skel_skeleton *skeleton, int node) {
    return ITEMS(int32_t, skeleton->parents)[node];
}

/* Whether `upper` is the joint or one of its ancestors. The joint may be SKEL_NONE. */
static inline bool is_above(const skel_skeleton *skeleton, int upper, int joint) {
    while (joint > upper) joint = parent_of(skeleton, joint);
    return joint == upper;
}

/* Both arrays are padded to whole planes, and the tracks follow the joints. */
struct skel_mask {
    float *joints, *tracks;
    uint32_t joint_count, track_count;
    skel_allocator allocator;
    size_t allocated;
};

/* Of the floats of a mask. */
static inline size_t mask_lanes(const skel_skeleton *skeleton) {
    return ((size_t)blocks_for(skeleton->joint_count) + blocks_for(skeleton->tracks.count)) * LANES;
}

static inline skel_mask mask_over(const skel_skeleton *skeleton, float *weights) {
    return (skel_mask){.joints = weights,
                       .tracks = weights + (size_t)blocks_for(skeleton->joint_count) * LANES,
                       .joint_count = skeleton->joint_count,
                       .track_count = skeleton->tracks.count};
}

/* Holds a weight or a time between 0 and `limit`. NaN becomes 0. */
static inline float held_up_to(float value, float limit) {
    return value > 0 ? (value < limit ? value : limit) : 0;
}

#endif
