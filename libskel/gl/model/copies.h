/* The instances of an asset, their copies for each character, and the batches in which those are drawn. */
#ifndef SKEL_GL_COPIES_H
#define SKEL_GL_COPIES_H

#include "gpu/geometry.h"
#include "gpu/space.h"

/* Which way a copy's front faces wind. */
typedef enum winding { WINDING_KEPT, WINDING_MIRRORED, WINDING_MIXED, WINDING_COUNT } winding;

/* What follows from a palette. */
typedef struct shape {
    box bounds;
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
    box bounds; /* in model space */
    record told;
    winding turn;
    bool node_shows;
    skel_gl_visibility visibility;
} copy;

static inline bool copy_shows(const copy *self) {
    const bool is_wanted = self->visibility == SKEL_GL_AS_POSED ? self->node_shows : self->visibility == SKEL_GL_SHOWN;
    return is_wanted && !box_is_empty(self->bounds);
}

/* A range of the model's `records`. */
typedef struct record_range {
    size_t first, count;
} record_range;

/* Placements with the same mesh and materials. All their copies are drawn together. */
typedef struct batch {
    const placement *const *placements;
    size_t placement_count;
    record_range runs[WINDING_COUNT]; /* what the latest skel_gl_cull kept */
} batch;

/* What the latest culling kept, of every winding. */
static inline record_range batch_copies(const batch *self) {
    const record_range first = self->runs[0], last = self->runs[WINDING_COUNT - 1];
    return (record_range){first.first, last.first + last.count - first.first};
}

static inline bool batch_is_seen(const batch *self) {
    return batch_copies(self).count > 0;
}

static inline size_t skinned_size(const geometry *mesh) {
    return (size_t)mesh->data.vertex_count * sizeof(float[2][3]);
}

#endif
