/* A shape: a <geometry> with the controllers over it, read once however often it is instanced. */
#ifndef SKEL_SHAPE_H
#define SKEL_SHAPE_H

#include "collada/reader.h"

/* One <morph> of a shape. */
typedef struct morph_stage {
    const element *element;
    bool is_relative;
    size_t target_count;
    const element **targets; /* each a <geometry>, or NULL */
    const doc_value *weights;
} morph_stage;

typedef struct shape_part {
    const char *symbol; /* of its material, or NULL */
    int8_t first_uv_set;
} shape_part;

typedef struct shape_skin {
    const element *element;
    convention convention;
    skel_matrix bind_shape;
    const char *array_tag; /* which says what kind of names the joints have */
    size_t joint_count;
    const char **joint_names;
    skel_matrix *inverse_binds;
} shape_skin;

typedef struct shape {
    const element *geometry, *vertices;
    LIST(morph_stage) morphs; /* outermost first */
    shape_skin *skin;
    int32_t first_morph_track;

    doc_mesh *mesh; /* NULL if there is nothing to draw */
    int32_t mesh_index;
    const element *positions; /* their <source> */
    float meter;              /* by which they have been multiplied */
    LIST(shape_part) parts;
    long uv_labels[SKEL_MAX_UV_SETS];
    const source *blended_at_rest[2]; /* the first UVs and the colours of <vertices>, where morphs change them */
    bool double_sided;
    bool shows_backs; /* the geometry does not say whether it is double-sided, and they can be seen */
} shape;

/* ---- shape.c ---- */

/* The shape of a <geometry> or <controller>. */
const shape *shape_of(reader *r, const element *instanced);

/* The source of an input of a geometry's <vertices>, or NULL. */
const source *vertex_source(reader *r, const element *geometry, const char *semantic);

/* Three numbers of each of a source's first `count` records, times `factor`. Fails on one that is not finite. */
float (*read_points(reader *r, const source *from, size_t count, float factor))[3];

/* ---- morph.c ---- */

/* Reads a <morph>'s targets and weights, and adds their tracks. */
morph_stage read_morph(reader *r, const element *morph, const element *geometry);

/* Gives the mesh its morph targets. */
void add_morph_targets(reader *r, shape *to);

/* An input of <vertices> that is neither position nor normal, blended by the morphs' resting weights. */
const source *morphed_at_rest(reader *r, const shape *of, const char *semantic, const source *base);

/* The morph of a geometry that nothing instances, or NULL. */
const element *lone_morph_of(reader *r, const element *geometry);

/* ---- skin.c ---- */

/* Reads a <skin>'s joints, and gives the mesh its influences. A skin that lacks some of its data has no joints. */
shape_skin *read_skin(reader *r, const element *of, doc_mesh *mesh);

/* ---- joints.c ---- */

/* Whether some node has this sid, id or name. */
bool is_node_name(reader *r, const char *name);

/* The node for each of a skin's joints, or SKEL_NONE, as an <instance_controller> on `node` sees them. */
const int32_t *find_joints(reader *r, const shape_skin *skin, int32_t node, const element *instance);

/* ---- primitives.c ---- */

/* Gives the mesh its vertices, indices and parts. */
void read_primitives(reader *r, shape *into);

#endif
