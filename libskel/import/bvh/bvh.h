/* Reads Biovision's BVH: a skeleton and one clip. docs/bvh.md has the forms that it takes. */
#ifndef SKEL_BVH_H
#define SKEL_BVH_H

#include "document/document.h"
#include "load/input.h"

document *bvh_read(input *from, bool clips_only);

#endif
