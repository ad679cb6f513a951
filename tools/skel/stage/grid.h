/* The floor: a grid under the model that takes its shadows and fades into the background. Its lines are a power of ten
 * metres apart. */
#ifndef SKEL_TOOL_GRID_H
#define SKEL_TOOL_GRID_H

#include "shader.h"

bool grid_create(shader *self);

/* The model's lowest point, or the file's own ground if that is just below it. */
float grid_height(box extent);

/* It is see-through, so draw it after what is solid, with the scene's lights bound. `background` is linear. */
void grid_draw(const shader *self, const viewpoint *eye, box extent, float height, vec3s background);

#endif
