/* Packed keys, which are the smallest and slowest: each component of each lane has as many bits as it needs.
 *
 * Their bytes start with a table of the fields of a frame, as bits.h reads it, and the frames follow. Values are in the
 * order of other keys, so those of one vector lie together.
 *
 * One component of a rotation can be DERIVED: it has no bits and a base of 0, and is the positive root that makes the
 * quaternion's length 1. */
#ifndef SKEL_PACKED_H
#define SKEL_PACKED_H

#include "asset/layout.h"
#include "clip/bits.h"

enum { DERIVED = FIELD_STARTS }; /* added to the component's entry in the table */

/* Where a stored frame starts among the bytes of a stream that has `values` in each. */
static inline size_t frame_offset(key_width width, size_t values, size_t frame_bytes, size_t stored_frame) {
    return (width == KEY_PACKED ? (values + 1) * sizeof(uint16_t) : 0) + stored_frame * frame_bytes;
}

#endif
