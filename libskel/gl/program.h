/* The variants of the mesh shaders. Each is compiled when a model first needs it. */
#ifndef SKEL_GL_PROGRAM_H
#define SKEL_GL_PROGRAM_H

#include "renderer.h"

/* Each is a macro of 0 or 1 in the shaders. */
enum {
    FEATURE_SKINNED = 1 << 0,
    FEATURE_FURTHER_INFLUENCES = 1 << 1,
    FEATURE_MORPHED = 1 << 2,
    FEATURE_COLORED = 1 << 3,
    FEATURE_BASE_IMAGE = 1 << 4,
    FEATURE_GLOW_IMAGE = 1 << 5,
    FEATURE_LIT = 1 << 6,
    FEATURE_LINES = 1 << 7,
    FEATURE_FEEDBACK = 1 << 8 /* view_position and view_normal go to transform feedback buffers 0 and 1 */
};

typedef struct map_uniforms {
    GLint color, uv_transform, has_border, border;
} map_uniforms;

typedef struct program {
    struct program *next;
    unsigned features;
    GLuint name;

    GLint clip_from_view, view_from_model, model_from_view, linear_output;
    GLint first_entry, keeps_angles, first_morph_track;
    map_uniforms maps[LAYER_COUNT];
} program;

/* Returns the renderer's program with these features, or NULL on failure. */
const program *skel_gl_variant(skel_gl_renderer *renderer, unsigned features, skel_error *error);

void skel_gl_variants_free(skel_gl_renderer *renderer);

#endif
