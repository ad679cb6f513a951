/* The floor: a grid under the model that fades into the background. Its lines are a power of ten metres apart. */
#ifndef SKEL_TOOL_GRID_H
#define SKEL_TOOL_GRID_H

#include "overlay.h"

bool grid_create(overlay *self);

/* It is see-through, so draw it after the model. `background` is linear. */
void grid_draw(const overlay *self, const viewpoint *eye, box extent, vec3s background);

#endif
