/* An asset on the GPU. model.c builds it, batch.c groups what can be drawn together, surface.c gives it materials,
 * style.c picks its programs and pose.c moves it. */
#ifndef SKEL_GL_MODEL_H
#define SKEL_GL_MODEL_H

#include "geometry.h"
#include "image.h"
#include "program.h"
#include "space.h"

#include <skel/dual.h>

/* Which way a copy's front faces wind. */
typedef enum winding { WINDING_KEPT, WINDING_MIRRORED, WINDING_MIXED, WINDING_COUNT } winding;

/* What follows from a palette. */
typedef struct shape {
    bounds box;
    winding turn;
    bool keeps_angles;
} shape;

/* One instance of the asset. */
typedef struct placement {
    int index;
    skel_instance instance;
    const geometry *geometry;
    bool moves;              /* its palette is then among the moving ones, once for each character */
    int first_entry;         /* in the fixed palettes, or in a character's share of the moving ones */
    shape fixed;             /* if it does not move */
    GLuint skinned_vertices; /* for skinning on the CPU: for each character, all the positions, then all the normals */
} placement;

/* What the vertex shader is told of a copy. */
typedef struct record {
    int32_t first_entry, first_morph_track, character;
    int32_t instance_and_flag; /* twice the instance, plus 1 if its palette keeps angles */
} record;

/* One placement of one character. */
typedef struct copy {
    bounds box; /* in model space */
    record told;
    winding turn;
    bool node_shows;
    skel_gl_visibility visibility;
} copy;

static inline bool copy_shows(const copy *self) {
    const bool is_wanted = self->visibility == SKEL_GL_AS_POSED ? self->node_shows : self->visibility == SKEL_GL_SHOWN;
    return is_wanted && !bounds_are_empty(&self->box);
}

/* A range of the model's `records`. */
typedef struct run {
    size_t first, count;
} run;

/* Placements with the same mesh and materials. All their copies are drawn together. */
typedef struct batch {
    const placement *const *placements;
    size_t placement_count;
    run runs[WINDING_COUNT]; /* what the latest skel_gl_cull kept */
} batch;

/* What the latest culling kept, of every winding. */
static inline run batch_copies(const batch *self) {
    const run first = self->runs[0], last = self->runs[WINDING_COUNT - 1];
    return (run){first.first, last.first + last.count - first.first};
}

static inline bool batch_is_seen(const batch *self) {
    return batch_copies(self).count > 0;
}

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

/* Whether opacity is the alpha of the base layer. */
static inline bool goes_by_base(const skel_material *material) {
    return material->opacity == SKEL_OPACITY_BLEND || material->opacity == SKEL_OPACITY_MASK;
}

/* One copy of a blended surface, waiting for its turn. */
typedef struct pane {
    float depth; /* along the view's Z, so the farthest is the least */
    const surface *surface;
    const copy *copy;
} pane;

/* What hides a node. */
typedef struct gate {
    bool hidden; /* for good */
    int track;   /* its own, or SKEL_NONE */
    int above;   /* the nearest ancestor with a track, or SKEL_NONE */
} gate;

/* A float of the model's own materials or lights that a track drives. */
typedef struct driven_value {
    int track;
    float *value;
} driven_value;

typedef struct lamp {
    skel_light light;
    skel_matrix model_from_light;
} lamp;

/* The options that can change, and that pick the programs. */
typedef struct style {
    skel_gl_shading shading;
    bool dual_quaternions;
} style;

struct skel_gl_model {
    skel_gl_renderer *renderer;
    const skel_asset *asset;
    int instance_count, track_count;
    int max_characters, character_count;
    style look;

    geometry *geometries;  /* one for each mesh */
    placement *placements; /* one for each instance */
    texture (*textures)[IMAGE_USE_COUNT];
    skel_material *materials; /* these two are the asset's, with the tracks applied */
    lamp *lamps;
    bool *fades; /* for each material: whether a track drives its opacity */
    gate *gates; /* one for each node */
    bool animates_visibility;
    driven_value *driven;
    int driven_count;

    const placement **sorted; /* by batch, with those that move first */
    size_t moving_count;
    batch *batches;
    size_t batch_count;
    surface *surfaces;
    size_t surface_count;

    table fixed_palettes, moving_palettes, places, tracks;
    size_t moving_entries;     /* of one character */
    bool morphs;               /* otherwise `tracks` is not uploaded */
    copy *copies;              /* for each instance, those of all characters */
    float *cpu_vertices;       /* room for one character's share of any `skinned_vertices` */
    skel_dual_quat *cpu_duals; /* and for its palette */

    /* Of the pass that is being drawn. */
    const copy **visible;
    record *records;
    GLuint record_buffer;
    pane *panes;
    size_t pane_count, panes_drawn;
};

/* Zeroed, or NULL with the reason in `error`. */
#define MODEL_NEW(model, array, count, error)                                                                          \
    ((model)->array = skel_gl_allocate(&(model)->renderer->allocator, (size_t)(count), sizeof *(model)->array, error))

static inline copy *copies_of(const skel_gl_model *model, const placement *placed) {
    return model->copies + (size_t)placed->index * (size_t)model->max_characters;
}

static inline size_t skinned_size(const geometry *mesh) {
    return (size_t)mesh->data.vertex_count * sizeof(float[2][3]);
}

/* With one influence, both kinds of skinning give the same. */
static inline bool blends_dual(style look, const geometry *mesh) {
    return look.dual_quaternions && mesh->data.max_influences > 1;
}

/* Those that a program needs to place a mesh's vertices. */
static inline unsigned posing_features(style look, const geometry *mesh) {
    if (mesh->skinned_on_cpu) return FEATURE_SKINNED_ON_CPU;
    return mesh->features | (blends_dual(look, mesh) ? FEATURE_DUAL : 0U);
}

/* Each of these needs the ones before it, and the first needs the placements. */
bool skel_gl_batches_create(skel_gl_model *model, skel_error *error);
bool skel_gl_posing_create(skel_gl_model *model, skel_error *error);
bool skel_gl_surfaces_create(skel_gl_model *model, const skel_gl_model_options *options, skel_error *error);

/* Gives each surface its programs. */
bool skel_gl_style_apply(skel_gl_model *model, style look, skel_error *error);

/* Finds each batch's copies that reach into clip space, and uploads their records. `instance` may be SKEL_NONE. */
void skel_gl_cull(skel_gl_model *model, mat4s clip_from_model, int instance);

/* Uploads the records of the first `count` of `visible`. */
void skel_gl_records_upload(skel_gl_model *model, size_t count);

/* What the surface needs with its material's present values. */
coverage skel_gl_surface_coverage(const surface *self);

/* Sets the uniforms, textures and UVs of a surface whose geometry is bound, for `variant`, which is bound too. */
void skel_gl_surface_bind(const surface *self, const program *variant);

/* Sets the blend function for a blended surface. */
void skel_gl_surface_blend(const surface *self);

#endif
