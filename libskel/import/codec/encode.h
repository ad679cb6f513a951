/* Encodes a clip. docs/architecture.md has the steps. */
#ifndef SKEL_ENCODE_H
#define SKEL_ENCODE_H

#include "bake/rig.h"

/* A clip in one block of the load's memory, with no name, notes or skeleton yet. The rig must have its payloads. */
const skel_clip *encode_clip(load *ld, const rig *joints, const doc_clip *clip);

#endif
