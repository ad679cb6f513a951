/* Gives each joint the motion of one joint of another pose, between two constant rotations. */
#ifndef SKEL_KERNELS_TURN_H
#define SKEL_KERNELS_TURN_H

#include "kernels/kernels.h"
#include "kernels/quat.h"

INLINE void gather_planes(const turning_block *block, const skel_pose *source, int first, int count, plane *out) {
    for (int lane = 0; lane < LANES; lane++) {
        const float *from = (const float *)source->blocks + block->sources[lane];
        UNROLLED
        for (int i = 0; i < count; i++) out[first + i][lane] = from[(first + i) * LANES];
    }
}

/* A lane that is not used has zeros for its constants, so it adds nothing to the value that it has. */
INLINE void store_share(float *to, wide kept, wide value) {
    wide_store(to, wide_madd(wide_load(to), kept, value));
}

INLINE void turn_block(const turning_block *block, const skel_pose *source, plane *out) {
    plane theirs[PLANES_RIGID];
    gather_planes(block, source, PLANE_ROTATION, 4, theirs);
    if (block->translates) gather_planes(block, source, PLANE_TRANSLATION, 3, theirs);
    for (int lane = 0; lane < LANES; lane += WIDTH) {
        const wide kept = wide_sub(wide_splat(1), wide_load(block->shares + lane));
        wide before[4], rotation[4], after[4], between[4];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            before[i] = wide_load(block->before[i] + lane);
            rotation[i] = wide_load(theirs[i] + lane);
            after[i] = wide_load(block->after[i] + lane);
        }
        quat_product(before, rotation, between);
        quat_product(between, after, rotation);
        UNROLLED
        for (int i = 0; i < 4; i++) store_share(out[i] + lane, kept, rotation[i]);
        for (int row = 0; row < 3 && block->translates; row++) {
            wide sum = wide_load(block->carry[4 * row + 3] + lane);
            UNROLLED
            for (int i = 0; i < 3; i++)
                sum = wide_madd(wide_load(block->carry[4 * row + i] + lane),
                                wide_load(theirs[PLANE_TRANSLATION + i] + lane), sum);
            store_share(out[PLANE_TRANSLATION + row] + lane, kept, sum);
        }
    }
}

static void turn_joints(const turning_block *blocks, const skel_pose *reference, const skel_pose *source,
                        skel_pose *out) {
    out->plane_count = reference->plane_count;
    for (uint32_t block = 0; block < blocks_for(out->joint_count); block++) {
        for (uint32_t i = 0; i < reference->plane_count; i++)
            for (int lane = 0; lane < LANES; lane += WIDTH)
                wide_store(out->blocks[block][i] + lane, wide_load(reference->blocks[block][i] + lane));
        if (blocks[block].is_used) turn_block(&blocks[block], source, out->blocks[block]);
    }
}

#endif
