/* What the files of skel::gl share: the renderer and its memory. */
#ifndef SKEL_GL_CONTEXT_H
#define SKEL_GL_CONTEXT_H

#include "failure.h"
#include "variant.h"

#include <skel/gl.h>

#include <epoxy/gl.h>

/* As mesh.vert has them. */
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_ENTRIES,
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_FURTHER_INFLUENCES,
    ATTRIBUTE_DELTAS,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_RECORD,
    ATTRIBUTE_FIRST_UV /* one for each layer */
};

/* Texture units. */
enum {
    UNIT_PALETTE,
    UNIT_INFLUENCES,
    UNIT_DELTAS,
    UNIT_TRACKS,
    UNIT_PLACES,
    UNIT_SHADOWS,
    UNIT_FIRST_IMAGE /* one for each layer */
};
_Static_assert(UNIT_FIRST_IMAGE + LAYER_COUNT == SKEL_GL_TEXTURE_UNITS, "gl.h promises which units change");

enum { WRAP_COUNT = SKEL_WRAP_BORDER + 1, FILTER_COUNT = SKEL_FILTER_ANISOTROPIC + 1 };

/* An array of depth textures, which grows when a frame needs more of them or another size. */
typedef struct shadow_maps {
    GLuint texture, framebuffer;
    int size, count;
} shadow_maps;

struct skel_gl_paint {
    skel_gl_renderer *renderer;
    skel_gl_paint_sources sources;
    struct program *programs;
};

struct skel_gl_renderer {
    skel_allocator allocator;
    int max_texture_size;
    bool has_clip_control;
    float max_anisotropy;     /* 0 where the driver has none */
    struct program *programs; /* the variants compiled so far */
    GLuint lighting;          /* the uniform buffer of lighting.glsl */
    shadow_maps shadows;
    /* By the wrap of u and of v, and the min, mag and mip filters; 0 until it is needed. */
    GLuint samplers[WRAP_COUNT][WRAP_COUNT][FILTER_COUNT][FILTER_COUNT][FILTER_COUNT];
};

/* Returns a zeroed array, even for a count of 0, or NULL with the reason in `error`. */
void *skel_gl_allocate(const skel_allocator *allocator, size_t count, size_t size, skel_error *error);

/* Accepts NULL. */
void skel_gl_release(const skel_allocator *allocator, void *memory);

/* `sampler` is 0 for a texture that is only fetched from. */
void skel_gl_bind_texture(int unit, GLuint texture, GLuint sampler);

/* Binds `texture`, and undoes whatever the caller has set that would change how its pixels are read from memory. */
void skel_gl_begin_upload(GLuint texture);

#endif
