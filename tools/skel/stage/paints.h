/* The overlays that are drawn on the posed meshes themselves, and picking, which works the same way. */
#ifndef SKEL_TOOL_PAINTS_H
#define SKEL_TOOL_PAINTS_H

#include "canvas.h"
#include "scene/scene.h"

#include <skel/gl.h>

typedef enum paint_kind { PAINT_FLAT, PAINT_NORMALS, PAINT_WEIGHTS, PAINT_GHOST, PAINT_IDS, PAINT_COUNT } paint_kind;

/* A zeroed one can be freed. */
typedef struct paints {
    skel_gl_paint *each[PAINT_COUNT];
    canvas pixel; /* for picking */
} paints;

/* What one picture's paints are drawn with. */
typedef struct painting {
    paints *kit;
    skel_gl_model *model;
    const scene *subject;
    skel_gl_view view;
} painting;

/* All of these report their own failures. */
bool paints_create(paints *self, skel_gl_renderer *renderer);
void paints_free(paints *self);

bool paint_wireframe(const painting *with);
bool paint_normals(const painting *with, float length);

/* A selected joint's weights, from blue at 0 to red at 1; or a selected mesh's, with a colour for each joint. */
bool paint_weights(const painting *with);

/* Around the selected node's meshes. `outline` is its width and height in clip space. */
bool paint_outline(const painting *with, vec2s outline);

/* See-through, in whatever pose the model has. */
bool paint_ghost(const painting *with);

/* The instance at a place in clip space, or SKEL_NONE. It leaves another framebuffer bound. */
int paint_pick(const painting *with, vec2s place);

#endif
