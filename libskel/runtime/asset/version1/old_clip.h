/* A clip of format version 1. Each block of 16 joints, and then of 16 tracks, had a timeline and a stream for each
 * part. */
#ifndef SKEL_OLD_CLIP_H
#define SKEL_OLD_CLIP_H

#include "asset/validate.h"

/* The keys of one part, for just the lanes in which it changes. Frames come in runs of 2^run_shift intervals. Each run
 * has its own ranges, and repeats the frame that it shares with the next. A frame holds component 0 of every moving
 * lane, then component 1, and so on; a value is base + step * key. */
typedef struct old_stream {
    uint16_t lanes;            /* a bit for each moving lane */
    uint8_t lane_count, width; /* 0: uint8_t keys, 1: uint16_t, 2: float, 3: packed */
    uint16_t run_shift, frame_bytes;
    span ranges; /* float, for each run: a step for each lane, then a frame of bases */
    span keys;   /* bytes */
} old_stream;

typedef struct old_block {
    span times; /* float, from 0 to the duration; it may be the array of the last block that has any */
    span cells; /* an index of those, which is of no more use */
    old_stream streams[STREAM_COUNT]; /* tracks use only the first, with one component */
} old_block;

typedef struct old_clip {
    signature signature;
    float start, duration, error, ticks_per_second;
    uint32_t size, joint_count, track_count;
    uint16_t plane_count, has_packed_keys;
    span name;
    span blocks;    /* old_block */
    span constants; /* plane: plane_count for each block of joints, then one for each block of tracks */
} old_clip;

/* Whether the clip can be read, and has the skeleton's numbers of joints and tracks (keys.c). */
bool skel_old_clip_is_sound(span_limits *within, const span *holder, const skel_skeleton *skeleton);

/* What a moving lane played at a fraction of an interval, in a stream of `size` components (keys.c). */
void skel_old_value(const old_stream *from, uint32_t size, uint32_t lane, uint32_t interval, float fraction,
                    float *out);

/* Writes the clip in the present form into zeros, unless `out` is NULL. Returns its size, or any that is beyond 2 GiB
 * (clip.c). */
uint64_t skel_convert_old_clip(const old_clip *old, const skel_skeleton *skeleton, skel_clip *out);

#endif
