/* Turns a model into the data that every side plays. */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "bench.h"

#include <skel/import.h>

typedef struct rig {
    peer_rig data; /* it has no clips if nothing in the model moves */
    /* For each clip, the true pose halfway between each frame and the next, laid out as the frames are. */
    skel_transform **halfway;
} rig;

/* These exit if the model does not load. */
skel_asset *import_model(const model *subject, skel_import_options options);
rig rig_create(const model *subject, int character_count);
void rig_destroy(rig *source);

#endif
