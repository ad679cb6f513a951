/* Compiled variants of the mesh shaders. Each is built when a model first needs it. */
#ifndef SKEL_GL_PROGRAM_H
#define SKEL_GL_PROGRAM_H

#include "context.h"

typedef struct program {
    struct program *next;
    unsigned features;
    GLuint name;
    GLint clip_from_view, view_from_model, material, edge, sides_take_turns, filters;
} program;

/* These return the program with the features, or NULL on failure. */
const program *skel_gl_variant(skel_gl_renderer *renderer, unsigned features, skel_error *error);
const program *skel_gl_painted_variant(skel_gl_paint *paint, unsigned features, skel_error *error);

void skel_gl_variants_free(const skel_gl_renderer *renderer, program *list);

#endif
