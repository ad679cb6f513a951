/* The text of each variant of the mesh shaders. Nothing here needs OpenGL. */
#ifndef SKEL_GL_VARIANT_H
#define SKEL_GL_VARIANT_H

#include <stdbool.h>

/* The maps that shading reads, as material.glsl has them. */
enum { LAYER_BASE, LAYER_GLOW, LAYER_AMBIENT, LAYER_SPECULAR, LAYER_OPACITY, LAYER_BUMP, LAYER_COUNT };

/* Each is a macro of 0 or 1 in the shaders. */
enum {
    FEATURE_SKINNED = 1 << 0,
    FEATURE_FURTHER_INFLUENCES = 1 << 1,
    FEATURE_MORPHED = 1 << 2,
    FEATURE_SKINNED_ON_CPU = 1 << 3,
    FEATURE_LINES = 1 << 4,
    FEATURE_COLORED = 1 << 5,
    FEATURE_TANGENTS = 1 << 6,
    FEATURE_FIRST_IMAGE = 1 << 7, /* one for each layer */
    FEATURE_METALLIC = 1 << 13,
    FEATURE_GOURAUD = 1 << 14,
    FEATURE_FLAT = 1 << 15,
    FEATURE_CUT_OUT = 1 << 16,
    FEATURE_BLENDED = 1 << 17,
    FEATURE_BASE_ALPHA = 1 << 18, /* opacity comes from the base layer and the vertex colour */
    FEATURE_SHADOW = 1 << 19,     /* depth alone */
    FEATURE_PAINTED = 1 << 20,
    FEATURE_DUAL = 1 << 21, /* skinned with dual quaternions */
    FEATURE_GLASS = 1 << 22,
    FEATURE_BITS = 23 /* the reflection model lies above them */
};

typedef enum reflection_model {
    MODEL_UNLIT,
    MODEL_LAMBERT,
    MODEL_PHONG,
    MODEL_BLINN,
    MODEL_COOK_TORRANCE,
    MODEL_OREN_NAYAR,
    MODEL_COUNT
} reflection_model;

static inline unsigned image_feature(int layer) {
    return (unsigned)FEATURE_FIRST_IMAGE << layer;
}

/* What a shader is made of after its #version line, in order. Unused pieces are NULL. */
typedef struct shader_text {
    const char *pieces[6];
} shader_text;

typedef struct variant_text {
    char defines[1024];
    shader_text vertex, fragment; /* they point into `defines` */
} variant_text;

/* With FEATURE_PAINTED, the last piece of the vertex shader and all of the fragment shader are left to the caller. */
void skel_gl_variant_text(unsigned features, variant_text *out);

/* The #version line and default precisions. */
const char *skel_gl_shader_preamble(bool es);

/* shaders/lighting.glsl */
const char *skel_gl_lighting_text(void);

#endif
