/* Gives nodes new matrix keys, at the times where a clip has its own. */
#ifndef SKEL_RESAMPLE_H
#define SKEL_RESAMPLE_H

#include "evaluate/motion.h"

/* Where a motion is not straight between two keys, keys are added at this rate. */
enum { KEYS_PER_SECOND = 120 };

typedef struct played_clip {
    const document *doc;
    const doc_clip *clip;
    motion **motions; /* for each node, or NULL */
    moment now;
} played_clip;

/* `motions` has room for one for each node. */
played_clip play_clip(load *ld, const document *doc, const doc_clip *clip, motion **motions);

typedef LIST(moment) moment_list;

/* From the clip's start to its end. Takes the breaks over. With a rate of 0, it adds no moment between them. */
moment_list moments_of(load *ld, const doc_clip *clip, break_list breaks, int rate);

curve matrix_curve(load *ld, size_t key_count);

/* The key is at `from->now`. */
void set_matrix_key(load *ld, const played_clip *from, const curve *keys, size_t key, const skel_transform *local);

/* A stack of one matrix. */
const doc_stack *matrix_stack(load *ld, const skel_transform *at_rest, bool is_driven);

#endif
