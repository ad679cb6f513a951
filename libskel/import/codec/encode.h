/* Encodes a clip. docs/architecture.md has the steps. */
#ifndef SKEL_ENCODE_H
#define SKEL_ENCODE_H

#include "bake/touched.h"

/* Clip `index` of the document in one block of the load's memory, with no name, notes or skeleton yet. */
const skel_clip *encode_clip(load *ld, joint_finder *finder, size_t index, const doc_clip *clip);

#endif
