#ifndef SKEL_BAKE_CLIP_H
#define SKEL_BAKE_CLIP_H

#include "bake/rig.h"

/* Writes a clip and points `field` at it. The rig must have its burdens and its signature. */
void bake_clip(blob *out, const rig *joints, const doc_clip *clip, span *field);

#endif
