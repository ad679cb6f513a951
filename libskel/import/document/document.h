/* A document: what a source file says, in metres with Y up, with references resolved and nothing of its format left.
 *
 * It lives in its load's memory. motion.h evaluates it exactly, and bake turns it into an asset. */
#ifndef SKEL_DOCUMENT_H
#define SKEL_DOCUMENT_H

#include "document/curve.h"
#include "document/mesh.h"

enum { MOST_NODES = 1000000 };

typedef enum value_kind {
    VALUE_NUMBERS,    /* anything that is no transform */
    VALUE_TRANSLATE,  /* x y z */
    VALUE_ROTATE,     /* an axis, and an angle in degrees */
    VALUE_QUATERNION, /* x y z w, of any length */
    VALUE_SCALE,      /* x y z */
    VALUE_MATRIX,     /* three rows of four, and perhaps a fourth that does not count */
    VALUE_LOOKAT,     /* eye, point of interest, up */
    VALUE_SKEW        /* an angle in degrees, the axis that points slide along, and the axis that says how far */
} value_kind;

/* Numbers that channels can drive. Whatever shares a value moves together, as the copies of an instanced node do. */
typedef struct doc_value {
    value_kind kind;
    uint32_t count;
    const float *numbers;
    bool is_driven; /* by a channel of some clip */
} doc_value;

/* A curve that replaces curve.size numbers of a value, from `first` on. */
typedef struct doc_channel {
    const doc_value *target;
    uint32_t first;
    curve curve;
    place place;
} doc_channel;

/* A local transform as a product of values, of which the last acts first. */
typedef struct doc_stack {
    const doc_value *const *values;
    size_t count;
    const struct doc_stack *cancel_scale_of; /* the parent's stack, if its scale is not to be inherited */
} doc_stack;

typedef struct doc_node {
    const char *name;
    int32_t parent; /* an earlier node, or SKEL_NONE */
    bool is_bone, is_hidden;
    bool is_joint;   /* it is to be posed even if it is no bone and no clip moves it */
    bool is_dropped; /* from the asset, with all that is below it */
    const doc_stack *stack;
    skel_transform rest;
    skel_matrix model_from_rest;
    place place;
} doc_node;

/* A float track, which is one number of a value times a factor. Bake keeps the morph weights and what is driven. */
typedef struct doc_track {
    skel_track track;
    const doc_value *value;
    uint32_t index;
    float factor;
    bool is_kept; /* even if no clip drives it */
} doc_track;

/* How a clip from a further file sees the model: what stands in for each node's stack and for each track, or NULL. */
typedef struct doc_stand_ins {
    const doc_stack **stacks;
    const doc_track **tracks;
} doc_stand_ins;

typedef struct doc_clip {
    const char *name;
    float start, end;
    LIST(const doc_channel *) channels; /* where several drive one number, the last counts */
    const doc_stand_ins *stand_ins;     /* NULL for the model's own clips */
    const skel_clip *baked;             /* what it was read from, if that was baked and still holds */
    place place;
} doc_clip;

/* One entry of a palette. A vertex goes through `node_from_mesh`, then through the node's world matrix if it has one.
 */
typedef struct doc_entry {
    int32_t node;
    skel_matrix node_from_mesh;
} doc_entry;

typedef struct doc_instance {
    int32_t node, mesh, first_morph_track;
    const skel_binding *bindings;
    const doc_entry *entries;   /* as many as the mesh's entry_count */
    const doc_entry *placement; /* applied after skinning, or NULL */
    const doc_entry *bind; /* with no node: where a skinned mesh was when it was bound; NULL if the file does not say */
} doc_instance;

typedef struct doc_material {
    const char *name;
    skel_material material;
} doc_material;

typedef struct document {
    const char *path;
    /* If so, all is mirrored, except the values of stacks and their channels: see transform_mirror. */
    bool is_left_handed;
    LIST(doc_node) nodes;
    LIST(doc_track) tracks;
    LIST(doc_clip) clips;
    LIST(doc_mesh *) meshes;
    LIST(doc_instance) instances;
    LIST(doc_material) materials;
    LIST(skel_image) images;
    LIST(skel_light) lights;
    LIST(skel_camera) cameras;
} document;

/* Appends a node, and works out its rest transforms. Returns its index. */
int32_t document_add_node(load *ld, document *doc, doc_node node);

/* `numbers` must live as long as the load. */
doc_value *document_new_value(load *ld, value_kind kind, const float *numbers, uint32_t count);
doc_value *document_matrix_value(load *ld, skel_matrix matrix);

/* A solid, light grey Lambert material without textures. */
void material_set_defaults(skel_material *material);

/* Makes the normals that meshes lack, and the tangents that their materials need. */
void document_complete_meshes(load *ld, document *doc);

/* Where a skinned mesh was when it was bound. */
skel_matrix instance_model_from_mesh(const document *doc, const doc_instance *instance);

typedef struct further_file {
    const document *doc;
    const document *reference; /* for retargeting: the same rig in its reference pose, or NULL */
} further_file;

/* Adds the clips of a further file, matching its nodes and tracks to the model's by name (further_clips.c). */
void document_add_clips(load *ld, document *model, const further_file *file);

/* Adds the meshes of a piece, on the model's joints. The model must not have clips of further files yet (attach.c). */
void document_attach(load *ld, document *model, const document *piece);

/* Applies the load's options that change a whole document: cuts, influences, images, unused nodes and hand (edit.c). */
void document_edit(load *ld, document *doc);

/* Takes out the model's clips, but keeps the joints and tracks that they give it (edit.c). */
void document_drop_clips(document *model);

/* After that, keeps a further file's clips off all other nodes and tracks, so that they fit the model as shipped. */
void document_keep_skeleton(load *ld, const document *model, const doc_stand_ins *stand_ins);

/* Changes a document's hand (mirror.c). */
void document_mirror(load *ld, document *doc);

/* Where a node stays in a clip that has no channel for it. */
skel_transform rest_in_clip(const document *doc, const doc_clip *clip, size_t node);

/* What moves a node, or a track, in a clip. */
static inline const doc_stack *clip_stack(const document *doc, const doc_clip *clip, size_t node) {
    const doc_stack *stand_in = clip->stand_ins ? clip->stand_ins->stacks[node] : NULL;
    return stand_in ? stand_in : doc->nodes.items[node].stack;
}

static inline const doc_track *clip_track(const document *doc, const doc_clip *clip, size_t track) {
    const doc_track *stand_in = clip->stand_ins ? clip->stand_ins->tracks[track] : NULL;
    return stand_in ? stand_in : &doc->tracks.items[track];
}

/* Whether some clip drives a value of the stack. */
bool stack_is_driven(const doc_stack *stack);

#endif
