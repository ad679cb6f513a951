/* The overlays that have depth: on the meshes, and the bones. marks.h has the flat ones. */
#ifndef SKEL_TOOL_OVERLAYS_H
#define SKEL_TOOL_OVERLAYS_H

#include "stage.h"

/* Draws those that are switched on over a finished scene. Reports its own failure. */
bool overlays_draw(stage *set, const viewpoint *eye);

#endif
