/* Turns a model into the data that every side plays. */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "bench.h"

typedef struct rig {
    peer_rig data; /* it has no clips if nothing in the model moves */
    /* For each clip, the true pose halfway between each frame and the next, laid out as the frames are. */
    skel_transform **halfway;
} rig;

/* Exits if the model does not load. */
rig rig_create(const model *subject, int character_count);
void rig_destroy(rig *source);

#endif
