/* A shader program of the stage's own, with the vertex array that it draws from. */
#ifndef SKEL_TOOL_SHADER_H
#define SKEL_TOOL_SHADER_H

#include "camera.h"

#include <epoxy/gl.h>

/* A zeroed one can be freed. */
typedef struct shader {
    GLuint program, vertex_array;
} shader;

/* Leaves the vertex array bound. Reports its own failure. */
bool shader_create(shader *self, const char *vertex_source, const char *fragment_source);

/* The same for a fragment shader that follows lighting.glsl. */
bool shader_create_lit(shader *self, const char *vertex_source, const char *fragment_source);

/* Binds both, and sets the uniforms `view_from_model` and `clip_from_view`. */
void shader_bind(const shader *self, const viewpoint *eye);

GLint shader_uniform(const shader *self, const char *name);

void shader_free(shader *self);

#endif
