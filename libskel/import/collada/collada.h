/* Reads COLLADA 1.4.1 and 1.5, plain or in a .zae archive, into a document. */
#ifndef SKEL_COLLADA_H
#define SKEL_COLLADA_H

#include "document/document.h"
#include "load/input.h"

/* With `clips_only`, the document gets nodes, tracks and clips, but no meshes or images. */
document *collada_read(input *from, bool clips_only);

#endif
