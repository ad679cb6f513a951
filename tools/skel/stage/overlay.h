/* A shader program of the stage's own, with the vertex array that it draws from. */
#ifndef SKEL_TOOL_OVERLAY_H
#define SKEL_TOOL_OVERLAY_H

#include "camera.h"

#include <epoxy/gl.h>

/* A zeroed one can be freed. */
typedef struct overlay {
    GLuint program, vertex_array;
} overlay;

/* Leaves the vertex array bound. Reports its own failure. */
bool overlay_create(overlay *self, const char *vertex_source, const char *fragment_source);

/* The same for a fragment shader that follows lighting.glsl. */
bool overlay_create_lit(overlay *self, const char *vertex_source, const char *fragment_source);

/* Binds both, and sets the uniforms `view_from_model` and `clip_from_view`. */
void overlay_bind(const overlay *self, const viewpoint *eye);

GLint overlay_uniform(const overlay *self, const char *name);

void overlay_free(overlay *self);

#endif
