/* How much room a scene takes while it plays. */
#ifndef SKEL_TOOL_EXTENT_H
#define SKEL_TOOL_EXTENT_H

#include "bones.h"

/* The box around the meshes through the whole of the present clip, or around the bones if there is no mesh. It always
 * has a size. The scene is left at the time where it was. */
box extent_of_clip(scene *subject, const bones *rig);

#endif
