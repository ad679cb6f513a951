/* How much room a scene takes while it plays. */
#ifndef SKEL_TOOL_EXTENT_H
#define SKEL_TOOL_EXTENT_H

#include "stage.h"

/* The box around the meshes that show in the whole of the present clip, or around the bones if none does. It always
 * has a size. A character that the camera follows is measured in place. */
box extent_of_clip(const stage *set);

#endif
