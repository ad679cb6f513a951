/* Turns a baked clip back into a document's kind of curve: one for each part of each lane. */
#ifndef SKEL_UNPACK_H
#define SKEL_UNPACK_H

#include "codec/decode.h"

/* A part that never changes has one key, and one that stays at rest has none. A track has only a translation, along X.
 */
typedef struct lane_curves {
    curve parts[STREAM_COUNT];
} lane_curves;

/* For the joints, and then the tracks, of a clip in a finished asset. `is_mirrored` undoes a left-handed bake. */
lane_curves *curves_of_clip(load *ld, const skel_clip *clip, bool is_mirrored, place where);

#endif
