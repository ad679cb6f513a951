/* Blends two poses. */
#ifndef SKEL_KERNELS_BLEND_H
#define SKEL_KERNELS_BLEND_H

#include "kernels/kernels.h"
#include "kernels/wide.h"

/* A plane of a pose that may stop short of it. */
INLINE wide load_plane(const plane *planes, uint32_t plane_count, uint32_t index, uint32_t lane) {
    return index < plane_count ? wide_load(planes[index] + lane) : wide_splat(plane_default(index));
}

/* `mask` may be NULL. */
INLINE wide masked_weight(float weight, const float *mask, uint32_t first) {
    return mask ? wide_mul(wide_splat(weight), wide_load(mask + first)) : wide_splat(weight);
}

INLINE void load_rotation(const plane *planes, uint32_t lane, wide out[4]) {
    UNROLLED
    for (int i = 0; i < 4; i++) out[i] = wide_load(planes[i] + lane);
}

INLINE void store_rotation(plane *planes, uint32_t lane, wide rotation[4]) {
    wide_normalize(rotation, 4);
    UNROLLED
    for (int i = 0; i < 4; i++) wide_store(planes[i] + lane, rotation[i]);
}

INLINE void blend_rotations(wide from[4], wide to[4], wide weight, uint32_t lane, plane *out) {
    wide from_weight = wide_sub(wide_splat(1), weight), to_weight = wide_flip_sign(weight, wide_dot(from, to, 4));
    UNROLLED
    for (int i = 0; i < 4; i++) from[i] = wide_madd(to[i], to_weight, wide_mul(from[i], from_weight));
    store_rotation(out, lane, from);
}

INLINE void blend_joints(const skel_pose *a, uint32_t a_planes, const skel_pose *b, uint32_t b_planes, wide weight,
                         skel_pose *out) {
    const uint32_t plane_count = a_planes > b_planes ? a_planes : b_planes, joint_count = out->joint_count;
    pose_block *from = a->blocks, *to = b->blocks, *result = out->blocks;
    out->plane_count = plane_count;
    for (uint32_t joint = 0; joint < joint_count; joint += WIDTH) {
        const uint32_t block = joint / LANES, lane = joint % LANES;
        const plane *start = (const plane *)from[block], *end = (const plane *)to[block];
        wide rotations[2][4];
        load_rotation(start, lane, rotations[0]);
        load_rotation(end, lane, rotations[1]);
        blend_rotations(rotations[0], rotations[1], weight, lane, result[block]);
        UNROLLED
        for (uint32_t i = PLANE_TRANSLATION; i < PLANES_SHEARED; i++) {
            if (i >= plane_count) continue;
            wide_store(result[block][i] + lane,
                       wide_lerp(load_plane(start, a_planes, i, lane), load_plane(end, b_planes, i, lane), weight));
        }
    }
}

/* It needs many registers, which Windows would have every blend save. */
NOT_INLINE void blend_unlike_joints(const skel_pose *a, const skel_pose *b, float weight, skel_pose *out) {
    blend_joints(a, a->plane_count, b, b->plane_count, wide_splat(weight), out);
}

static void blend_poses(const skel_pose *a, const skel_pose *b, float weight, skel_pose *out) {
    const wide weights = wide_splat(weight);
    /* The usual pairs get a copy of the loop each, with their plane counts known. */
    if (a->plane_count == PLANES_RIGID && b->plane_count == PLANES_RIGID)
        blend_joints(a, PLANES_RIGID, b, PLANES_RIGID, weights, out);
    else if (a->plane_count == PLANES_SCALED && b->plane_count == PLANES_SCALED)
        blend_joints(a, PLANES_SCALED, b, PLANES_SCALED, weights, out);
    else
        blend_unlike_joints(a, b, weight, out);

    for (uint32_t i = 0; i < out->track_count; i += WIDTH) {
        wide from = wide_load((const float *)a->tracks + i), to = wide_load((const float *)b->tracks + i);
        wide_store((float *)out->tracks + i, wide_lerp(from, to, weights));
    }
}

#endif
