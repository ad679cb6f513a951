/* The exact evaluation of a document: where a clip puts one node or track at any moment, by the playback rules. */
#ifndef SKEL_MOTION_H
#define SKEL_MOTION_H

#include "document/breaks.h"
#include "document/stack.h"

/* A clip, made ready to be asked about its nodes and tracks. */
typedef struct playback {
    load *ld;
    const document *doc;
    const doc_clip *clip;
    map channels; /* by the value that they drive */
} playback;

typedef struct motion motion;

playback playback_of(load *ld, const document *doc, const doc_clip *clip);

/* The channel that drives one number of a value, or NULL. */
const doc_channel *playback_channel(const playback *play, const doc_value *value, uint32_t number);

/* NULL if the clip has no channel for the node, which then stays at its stack's rest. */
motion *motion_of_node(playback *play, size_t node);

/* NULL if the clip has no channel for the track. A track's value is played as a translation along X. */
motion *motion_of_track(playback *play, size_t track);

/* The local transform at a moment from the clip's start to its end. Moments in order are fastest. */
void motion_write(motion *of, moment when, skel_transform *out);

static inline skel_transform motion_at(motion *of, moment when) {
    skel_transform result;
    motion_write(of, when, &result);
    return result;
}

/* The parts that may change, as PART_ bits. */
unsigned motion_parts(const motion *of);

/* Between two of these the motion is smooth, and no angle turns far. They may reach outside the clip. */
const break_list *motion_breaks(const motion *of);

/* Whether, between its breaks, the motion is no more than transform_between. */
bool motion_is_straight(const motion *of);

#endif
