/* The overlay of a clip's foot contacts, and of the slides among the scene's warnings, drawn on the ground. */
#ifndef SKEL_TOOL_FOOTPRINTS_H
#define SKEL_TOOL_FOOTPRINTS_H

#include "lens.h"

void footprints_draw(const stage *set, const lens *through);

#endif
