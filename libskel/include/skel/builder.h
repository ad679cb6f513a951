/* Bakes an asset from a game's own data: a skeleton, clips and meshes that are described in plain arrays. Link
 * skel::import.
 *
 * All is in metres and seconds, right-handed, with Y up. Nothing is kept: the arrays need only last for the call. A
 * build is a load, and all that skel/import.h says of loads holds for it. */
#ifndef SKEL_BUILDER_H
#define SKEL_BUILDER_H

#include <skel/import.h>

SKEL_BEGIN_C

/* Each node becomes a joint. The asset numbers them anew, so find them there by name. */
typedef struct skel_builder_node {
    const char *name; /* NULL: its index */
    int parent;       /* an earlier node, or SKEL_NONE */
    /* From its own space to its parent's. A rotation or a scale that is all zero counts as none. */
    skel_transform rest;
} skel_builder_node;

/* A number that clips can animate. A morph target has one as its weight, and any other is the game's to use. */
typedef struct skel_builder_track {
    const char *name; /* by which skel_skeleton_find_track finds it */
    float rest;       /* its value while no clip animates it */
} skel_builder_track;

/* What a channel animates, and what each of its keys holds. */
typedef enum skel_channel_kind {
    SKEL_CHANNEL_TRANSLATION, /* x, y, z of a node */
    SKEL_CHANNEL_ROTATION,    /* x, y, z, w of a node; keys are slerped along the short arc */
    SKEL_CHANNEL_SCALE,       /* x, y, z of a node */
    SKEL_CHANNEL_TRACK        /* one number */
} skel_channel_kind;

/* Keys that replace one part of a node's rest transform, or a track's rest value. They hold outside their times. */
typedef struct skel_builder_channel {
    skel_channel_kind kind; /* of its target */
    int target;             /* a node, or a track */
    int key_count;          /* of `times` and of `values` */
    const float *times;     /* never decreasing; two keys at one time are a jump */
    const float *values;    /* one, three or four floats for each key */
    bool steps;             /* each key holds until the next, in place of blending into it */
} skel_builder_channel;

/* One animation. What it has no channel for stays at rest. */
typedef struct skel_builder_clip {
    const char *name;                     /* NULL: its index */
    float duration;                       /* from the time 0; 0: until its last key */
    const skel_builder_channel *channels; /* its keys */
    int channel_count;
    void *reserved[4];
} skel_builder_clip;

/* What a morph target adds to each vertex at weight 1. */
typedef struct skel_builder_morph {
    int track;              /* its weight */
    const float *positions; /* x, y, z */
    const float *normals;   /* x, y, z; NULL: they follow the faces */
} skel_builder_morph;

/* Triangles with one material. The arrays are tightly packed, as in skel_mesh_data. The asset orders vertices anew. */
typedef struct skel_builder_mesh {
    const char *name; /* NULL: its index */
    int node;         /* which a mesh without weights follows, and whose visibility any mesh has */

    int vertex_count;       /* of each of these arrays */
    const float *positions; /* x, y, z */
    const float *normals;   /* NULL: made from the faces */
    const float *tangents;  /* NULL: made if the material has a bump map */
    const float *colors;    /* may be NULL */
    const float *uvs;       /* may be NULL */

    int index_count;
    const uint32_t *indices; /* counter-clockwise; NULL: the vertices in order */

    /* So many nodes and weights for each vertex; 0: none. Weights are normalised, and one of 0 may have any node. */
    int influence_count;
    const uint32_t *influence_nodes;
    const float *influence_weights;
    /* The inverse bind matrix of every node. NULL: the mesh is in model space, and is bound to the rest pose. */
    const skel_matrix *node_from_mesh;

    const skel_builder_morph *morphs; /* may be NULL */
    int morph_count;

    const skel_material *material; /* whose maps number the model's `images`; NULL: skel_material_default */

    void *reserved[8];
} skel_builder_mesh;

/* All that is to be baked. Any of its arrays may be empty. */
typedef struct skel_builder_model {
    const char *name;               /* stands for a file's path in messages; may be NULL */
    const skel_builder_node *nodes; /* parents first */
    int node_count;
    const skel_builder_track *tracks; /* which channels and morph targets number */
    int track_count;
    const skel_builder_clip *clips; /* in the order that the asset is to have */
    int clip_count;
    const skel_builder_mesh *meshes; /* each becomes one instance */
    int mesh_count;
    const skel_image *images; /* which the materials' maps number */
    int image_count;
    void *reserved[8];
} skel_builder_model;

/* A solid, light grey Lambert material without textures, to start from. */
SKEL_API skel_material skel_material_default(void);

/* Returns the asset, to be freed with skel_asset_free, or NULL with the reason in `error`, which names the member that
 * is at fault. `options` may be NULL. Those that correct a file, such as `unit`, apply only to its further files. */
SKEL_API skel_asset *skel_build(const skel_builder_model *model, const skel_import_options *options, skel_error *error);

SKEL_END_C

#endif
