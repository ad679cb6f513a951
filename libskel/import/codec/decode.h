/* Reads a baked clip with the sampling kernel, built in plain arithmetic, which is the same on every processor. */
#ifndef SKEL_DECODE_H
#define SKEL_DECODE_H

#include "clip/curves.h"
#include "codec/turn.h"

typedef struct pose_reader {
    rest_pose rest;
    const skel_clip *clip; /* NULL where the caller opens pages of its own */
    skel_pose numbers;     /* with turns for rotations */
    int64_t page;
    bundle_run bundles; /* of that page */
} pose_reader;

pose_reader pose_reader_of(load *ld, const rest_pose *rest, const skel_clip *clip);
void pose_reader_release(load *ld, pose_reader *self);

/* Plays the clip, and then gives one lane of that pose. */
void read_pose(pose_reader *self, float seconds);
skel_transform read_joint(const pose_reader *self, uint32_t index);

/* The steps of read_pose: a page's constants, over those of the clip; and then one bundle of frames, or all. */
void reader_open(pose_reader *self, bundle_run shared, bundle_run page, uint32_t plane_count);
void read_bundle(pose_reader *self, const bundle *from, interval_point at);
void read_page(pose_reader *self, float seconds);

/* The most frames that any channel can have. */
size_t clip_frame_count(const skel_clip *clip);

#endif
