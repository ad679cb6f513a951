/* Gives a baked clip its name and its notes: those that are known, and what can be found of the rest. */
#ifndef SKEL_ANNOTATE_H
#define SKEL_ANNOTATE_H

#include "bake/legs.h"

/* A copy of the keys of `clip`, with the name and notes of `source` in place of any that it has. The gait is found
 * from `draft`, which is the same motion. */
const skel_clip *annotate_clip(load *ld, const rig *joints, const legs *body, const doc_clip *source,
                               const skel_clip *clip, const skel_clip *draft);

/* A clip of format version 1 has none. Any other has at least one name among them, if only an empty one. */
static inline bool clip_has_notes(const skel_clip *clip) {
    return clip->notes.names.count > 0;
}

#endif
