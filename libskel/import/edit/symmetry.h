/* Plays a clip with left and right exchanged, on a rig whose bind pose is its own mirror image. */
#ifndef SKEL_SYMMETRY_H
#define SKEL_SYMMETRY_H

#include "evaluate/bind_pose.h"
#include "retarget/twins.h"

/* Fails unless most of the rig has a twin. A message starts with `what` and is at `where` (twins.c). */
twins twins_of(load *ld, const document *doc, plan_joint *bound, place where, const char *what);

typedef struct symmetry symmetry;

/* The document must be right-handed, and have all its clips. */
const symmetry *symmetry_of(load *ld, const document *doc, place where, const char *what);

/* The same channels behind other stand-ins, with mirrored notes. The mirror image of a mirror image is the very
 * clip that it was. */
doc_clip clip_mirrored(load *ld, const document *doc, const symmetry *by, const doc_clip *clip);

#endif
