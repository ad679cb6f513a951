/* Reads the frames of a baked clip in scalar arithmetic, which is the same on every processor. */
#ifndef SKEL_DECODE_H
#define SKEL_DECODE_H

#include "asset/layout.h"

/* Lanes count joints, and then tracks from the next whole block on. */
static inline uint32_t lane_of_track(const skel_clip *clip, uint32_t track) {
    return blocks_for(clip->joint_count) * LANES + track;
}

/* The block of a lane, or NULL if the lane does not move. */
const clip_block *moving_block(const skel_clip *clip, uint32_t lane_index);

/* A lane at one end, 0 or 1, of the interval that starts at `frame`. A track is a translation along X. */
skel_transform decode_lane(const skel_clip *clip, uint32_t lane_index, uint32_t frame, uint32_t end);

#endif
