/* Finds the keys for one channel of glTF: the source's own if they play the same motion there, and else samples. */
#ifndef SKEL_GLTF_KEYS_H
#define SKEL_GLTF_KEYS_H

#include "gltf/write/writer.h"

/* One part of a node's transform, or the morph weights of an instance, during a clip. */
typedef struct trace {
    playback *play;
    property driven;
    uint32_t size;
    size_t source;                   /* the document's node, or the first of its tracks */
    const lane *lanes;               /* the node's, or one for each weight */
    const skel_transform *constants; /* likewise */
} trace;

/* The part of a transform that a property is. */
static inline int stream_of(property driven) {
    return driven == PROPERTY_ROTATION ? STREAM_ROTATION : driven == PROPERTY_SCALE ? STREAM_SCALE : STREAM_TRANSLATION;
}

/* Between any two of a lane's `fine` frames its motion is all but straight. `thin` are those that the error needs. */
typedef struct lane_frames {
    break_list fine, thin;
    bool moves[STREAM_COUNT];
} lane_frames;

lane_frames frames_of_lane(load *ld, const doc_clip *clip, lane *of); /* frames.c */

/* Returns no keys if the trace is not animated and stays at `rest`. All keys have the same kind of segment. */
curve keys_for(const trace *of, const lane_frames *found, const float *rest);

#endif
