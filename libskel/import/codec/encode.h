/* Encodes a clip. docs/architecture.md has the steps. */
#ifndef SKEL_ENCODE_H
#define SKEL_ENCODE_H

#include "bake/touched.h"

static inline bool wants_small_clips(const load *ld) {
    return ld->options.optimize || ld->options.compact;
}

/* Clip `index` of the document in one block of the load's memory, with no name, notes or skeleton yet. A draft has
 * the quick setting whatever the options say, and gives no warning. */
const skel_clip *encode_clip(load *ld, joint_finder *finder, size_t index, const doc_clip *clip, bool is_draft);

#endif
