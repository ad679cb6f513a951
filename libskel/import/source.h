/* Tells formats apart by their content, and hands a file to its reader. */
#ifndef SKEL_SOURCE_H
#define SKEL_SOURCE_H

#include "document/document.h"
#include "load/input.h"

/* With `clips_only`, the document gets nodes, tracks and clips, but no meshes or images. */
document *source_read(input *from, bool clips_only);

#endif
