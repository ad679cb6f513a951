/* Poses, palettes and meshes are all compared as points in model space, so that every difference is in metres. */
#ifndef BENCH_PROBES_H
#define BENCH_PROBES_H

#include "rig.h"

/* A side, and the player that it has made for a rig. */
typedef struct contender {
    const peer *side;
    void *player;
} contender;

typedef enum output { OUTPUT_SAMPLED_POSE, OUTPUT_BLENDED_POSE, OUTPUT_PALETTE, OUTPUT_VERTICES } output;

/* The largest distance between what the two last wrote to that output. */
double output_distance(const peer_rig *data, output what, int character, contender a, contender b);

/* The largest distance between what it samples at each frame of each clip, and the frame. */
double sampling_error(const peer_rig *data, contender who);

/* How far apart two sides may be that both play the rig rightly. */
double allowed_distance(const rig *source);

#endif
