/* What a pose holds. */
#ifndef SKEL_POSE_LAYOUT_H
#define SKEL_POSE_LAYOUT_H

#include "layout.h"

typedef plane pose_block[PLANES_SHEARED];

struct skel_pose {
    pose_block *blocks;
    plane *tracks;
    uint32_t joint_count, track_count;
    uint32_t plane_count; /* how many planes of each block count; the rest stand for their defaults */
    skel_allocator allocator;
    size_t allocated;
};

#endif
