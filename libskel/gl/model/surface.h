/* A material as the shaders take it. */
#ifndef SKEL_GL_SURFACE_H
#define SKEL_GL_SURFACE_H

#include "copies.h"
#include "gpu/image.h"
#include "gpu/program.h"
#include "opacity.h"

typedef struct layer {
    const skel_map *map;  /* NULL for black */
    const texture *image; /* NULL for the map's plain colour */
    GLuint sampler;
    int uv_set;
} layer;

/* In the order of drawing. */
typedef enum coverage { COVERAGE_OPAQUE, COVERAGE_CUT_OUT, COVERAGE_BLENDED } coverage;

/* One part of a batch's mesh with its material. */
typedef struct surface {
    const batch *batch;
    skel_part part;
    const skel_material *material;
    layer layers[LAYER_COUNT];
    bool has_vertex_alpha;
    coverage cover;               /* the most that it ever needs */
    const program *color, *depth; /* lines have no `depth`, and cast no shadow */
} surface;

static inline const geometry *geometry_of(const surface *self) {
    return self->batch->placements[0]->geometry;
}

static inline bool is_metallic(const skel_material *material) {
    return material->shading == SKEL_SHADING_METALLIC_ROUGHNESS;
}

/* Goes by the material's present values, and by what its images hold. */
coverage skel_gl_surface_needs(const surface *self);

/* How it is drawn now. */
coverage skel_gl_surface_coverage(const surface *self);

/* Sets the uniforms, textures and UVs of a surface whose geometry is bound, for `variant`, which is bound too. */
void skel_gl_surface_bind(const surface *self, const program *variant);

/* Sets the blend function for a blended surface. */
void skel_gl_surface_blend(const surface *self);

#endif
