/* Reads FBX 7, binary or ASCII. docs/fbx.md says what is read. */
#ifndef SKEL_FBX_H
#define SKEL_FBX_H

#include "document/document.h"
#include "load/input.h"

#define FBX_SIGNATURE "Kaydara FBX Binary"

/* With `clips_only`, the document gets nodes, tracks and clips, but no meshes or images. */
document *fbx_read(input *from, bool clips_only);

#endif
