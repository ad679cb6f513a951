/* An asset on the GPU. model.c builds it, surface.c gives it materials, pose.c moves it and draw.c shows it. */
#ifndef SKEL_GL_MODEL_H
#define SKEL_GL_MODEL_H

#include "geometry.h"
#include "program.h"

/* One instance of the asset. */
typedef struct placement {
    skel_instance instance;
    const geometry *geometry;
    const table *palettes; /* the one that holds its palette */
    int first_entry;
    bool keeps_angles;
    GLuint skinned_vertices; /* for skinning on the CPU: all the positions, then all the normals */
} placement;

typedef struct layer {
    const skel_map *map; /* NULL for black */
    GLuint texture;      /* 0 for the map's plain colour */
    int uv_set;
} layer;

/* One part of a placement with its material, which makes one draw call. */
typedef struct surface {
    const placement *placement;
    skel_part part;
    const program *program;
    layer layers[LAYER_COUNT];
} surface;

typedef struct image_slot {
    bool tried;
    GLuint texture;
} image_slot;

/* Entry 0 of the fixed palettes is the identity, for vertices that the CPU has already put in model space. */
enum { IDENTITY_ENTRY, FIRST_FIXED_ENTRY };

struct skel_gl_model {
    skel_gl_renderer *renderer;
    const skel_asset *asset;

    geometry *geometries;  /* one for each mesh */
    placement *placements; /* one for each instance */
    image_slot *images;    /* one for each image */
    surface *surfaces;
    size_t surface_count;

    table fixed_palettes, moving_palettes;
    table tracks; /* only if the GPU morphs */

    bool *shown;              /* for each node */
    bool animates_visibility; /* otherwise `shown` never changes */
    skel_matrix *cpu_palette; /* room for any palette that the CPU skins with */
    float *cpu_vertices;      /* room for any placement's `skinned_vertices` */
};

/* Needs the placements. Decodes images and compiles programs. */
bool skel_gl_surfaces_create(skel_gl_model *model, const skel_gl_model_options *options, skel_error *error);

/* Sets the uniforms, textures and UVs of a surface whose program and geometry are bound. */
void skel_gl_surface_bind(const surface *self, const skel_gl_renderer *renderer);

/* Needs the placements. Makes room for all that posing writes, places the scenery, and poses the rest at rest. */
bool skel_gl_posing_create(skel_gl_model *model, skel_error *error);

#endif
