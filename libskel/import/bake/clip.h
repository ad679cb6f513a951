#ifndef SKEL_BAKE_CLIP_H
#define SKEL_BAKE_CLIP_H

#include "bake/rig.h"

/* A clip in one block of the load's memory. The rig must have its burdens and its signature. */
const skel_clip *bake_clip(load *ld, const rig *joints, const doc_clip *clip);

#endif
