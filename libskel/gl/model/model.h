/* All that a model holds. The files beside this one each look after a part of it, and create.c calls them in order. */
#ifndef SKEL_GL_MODEL_H
#define SKEL_GL_MODEL_H

#include "surface.h"

#include <skel/dual.h>

/* One copy of a blended surface, waiting for its turn. */
typedef struct blended_copy {
    float depth; /* along the view's Z, so the farthest is the least */
    const surface *surface;
    const copy *copy;
} blended_copy;

/* What hides a node. */
typedef struct visibility_rule {
    bool hidden; /* for good */
    int track;   /* its own, or SKEL_NONE */
    int above;   /* the nearest ancestor with a track, or SKEL_NONE */
} visibility_rule;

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
    bool *fades;                 /* for each material: whether a track drives its opacity */
    visibility_rule *node_rules; /* one for each node */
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
    blended_copy *queue;
    size_t queue_count, queue_drawn;
};

/* Zeroed, or NULL with the reason in `error`. */
#define MODEL_NEW(model, array, count, error)                                                                          \
    ((model)->array = skel_gl_allocate(&(model)->renderer->allocator, (size_t)(count), sizeof *(model)->array, error))

static inline copy *copies_of(const skel_gl_model *model, const placement *placed) {
    return model->copies + (size_t)placed->index * (size_t)model->max_characters;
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

#endif
