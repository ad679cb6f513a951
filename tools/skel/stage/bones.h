/* The skeleton overlay: a gem at each bone's origin, and a spike from there to each bone below it. */
#ifndef SKEL_TOOL_BONES_H
#define SKEL_TOOL_BONES_H

#include "scene/scene.h"
#include "shader.h"

typedef struct bone {
    int node;
    int above; /* the nearest ancestor that is a bone, or SKEL_NONE */
} bone;

/* A zeroed one can be freed. */
typedef struct bones {
    shader program;
    GLuint buffer;
    int count;
    bone *list;
    struct octahedron *shapes; /* room for two for each bone */
} bones;

/* If the file marks no node as a bone, all nodes count. Reports its own failure. */
bool bones_create(bones *self, const skel_skeleton *skeleton);

/* Grows `bounds` over the bones in the scene's present pose. */
void bones_bound(const bones *self, const scene *subject, box *bounds);

/* Draws over all that has been drawn, so that bones show through the skin. */
void bones_draw(const bones *self, const scene *subject, const viewpoint *eye, float rig_size, bool as_ghost);

/* The same for the scene's selection alone, with an outline whose width and height in clip space are `outline`. */
void bones_draw_selected(const bones *self, const scene *subject, const viewpoint *eye, float rig_size, vec2s outline);

void bones_free(bones *self);

#endif
