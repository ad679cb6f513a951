/* Hills from a height map, in place of the grid. */
#ifndef SKEL_TOOL_TERRAIN_H
#define SKEL_TOOL_TERRAIN_H

#include "heights.h"
#include "shader.h"

/* A zeroed one can be freed. */
typedef struct terrain {
    heights land;
    shader program;
    GLuint buffers[2];
} terrain;

/* Reports its own failure. */
bool terrain_create(terrain *self, const char *path);

void terrain_free(terrain *self);

/* Scales the terrain to a model that takes `extent`, with its middle under it, at a height that passes through
 * `anchor`. */
void terrain_fit(terrain *self, box extent, vec3s anchor);

/* The longer of its sides. */
float terrain_width(const terrain *self);

/* Needs the scene's lights to be bound. */
void terrain_draw(const terrain *self, const viewpoint *eye);

#endif
