/* Meshes, the skins that place them, and skinning on the CPU.
 *
 * A skin turns the joints' matrices into a palette, and each vertex is a weighted sum over that palette. A static mesh
 * takes the same path: its skin has one entry, which follows the mesh's node.
 *
 * All of this belongs to its asset and never changes, so threads may share it. Nothing here allocates or locks. */
#ifndef SKEL_MESH_H
#define SKEL_MESH_H

#include <skel/material.h>
#include <skel/transform.h>

SKEL_BEGIN_C

/* The most sets of texture coordinates that a mesh has. */
#define SKEL_MAX_UV_SETS 8

/* Vertices, indices and morph targets: see skel_mesh_view. */
typedef struct skel_mesh skel_mesh;

/* The joints that an instance's palette follows, and their inverse bind matrices. */
typedef struct skel_skin skel_skin;

/* What a part's indices draw, in threes or in twos. */
typedef enum skel_primitive {
    SKEL_PRIMITIVE_TRIANGLES, /* counter-clockwise from the front, unless the palette mirrors them */
    SKEL_PRIMITIVE_LINES
} skel_primitive;

/* A range of a mesh's indices that is drawn with one material. */
typedef struct skel_part {
    uint32_t first_index;     /* into the mesh's `indices` */
    uint32_t index_count;     /* from there on */
    skel_primitive primitive; /* of all of them */
} skel_part;

/* One matrix's share in a vertex. */
typedef struct skel_influence {
    uint32_t entry; /* of the palette */
    float weight;   /* up to 1 */
} skel_influence;

/* What a morph target adds to one vertex at weight 1. */
typedef struct skel_morph_delta {
    uint32_t vertex;   /* an index into the mesh */
    float position[3]; /* in mesh space */
    float normal[3];   /* the sum is normalised when it is skinned */
} skel_morph_delta;

/* A mesh's arrays. They point into the asset, and are tightly packed. */
typedef struct skel_mesh_data {
    const char *name; /* as the file has it */

    int vertex_count;       /* of each of these arrays */
    const float *positions; /* x, y, z */
    const float *normals;   /* x, y, z of length 1 */
    const float *tangents;  /* x, y, z, and w = 1 or -1: w * cross(normal, tangent) points up the image. May be NULL. */
    const float *colors;    /* r, g, b, a. May be NULL. */
    int uv_set_count;       /* of `uvs` */
    const float *uvs[SKEL_MAX_UV_SETS]; /* u, v, with (0, 0) at the top left of the image, its first stored pixel */

    int index_count;         /* of `indices` */
    const uint32_t *indices; /* of vertices */
    int part_count;          /* of `parts` */
    const skel_part *parts;  /* each is one draw */

    /* Vertex v has influences[first_influence[v]] up to influences[first_influence[v + 1]]: at least one, the heaviest
     * first, with weights that sum to 1. In a static mesh both are NULL, and every vertex follows entry 0. */
    int max_influences;
    const uint32_t *first_influence;
    const skel_influence *influences;

    /* Morph target t has deltas[first_delta[t]] up to deltas[first_delta[t + 1]], one for each vertex that it moves. */
    int morph_count;
    const uint32_t *first_delta;
    const skel_morph_delta *deltas;
} skel_mesh_data;

/* How an instance draws one part of its mesh. */
typedef struct skel_binding {
    int32_t material;               /* always a material of the asset */
    int8_t uv_sets[SKEL_MAP_COUNT]; /* for each of the material's maps; SKEL_NONE if the mesh has no UVs */
} skel_binding;

/* One appearance of a mesh in the scene. */
typedef struct skel_instance {
    int node;                     /* whose visibility it has */
    int mesh;                     /* an index for skel_asset_mesh; instances may share a mesh */
    const skel_skin *skin;        /* never NULL */
    const skel_binding *bindings; /* one for each part of the mesh */
    int first_morph_track;        /* the mesh's morph weights are the tracks from here on; SKEL_NONE without morphs */
} skel_instance;

/* The mesh's arrays, for uploading. Nothing is copied. */
SKEL_API skel_mesh_data skel_mesh_view(const skel_mesh *mesh);

/* Morphs and skins every vertex, with all its influences, into model space. `morph_weights` has one value for each
 * morph target, or is NULL for none. `positions` and `normals` take three floats a vertex; `normals` may be NULL.
 * Normals come out at length 1 and pointing outwards, under uneven scale and mirroring too. */
SKEL_API void skel_mesh_skin(const skel_mesh *mesh, const skel_matrix *palette, const float *morph_weights,
                             float *positions, float *normals);

/* A box along the axes. It is empty if `min` is beyond `max`. */
typedef struct skel_bounds {
    float min[3], max[3]; /* its lowest and highest corners */
} skel_bounds;

/* A box around every vertex that skel_mesh_skin would write, for culling. It costs a few operations for each palette
 * entry, and for each vertex of a morph target whose weight is outside 0 to 1. `morph_weights` may be NULL. */
SKEL_API skel_bounds skel_mesh_bounds(const skel_mesh *mesh, const skel_matrix *palette, const float *morph_weights);

/* The number of matrices in the skin's palette. */
SKEL_API int skel_skin_entry_count(const skel_skin *skin);

/* The joint that an entry follows, or SKEL_NONE for an entry that stays with the model. */
SKEL_API int skel_skin_joint(const skel_skin *skin, int entry);

/* An entry's inverse bind matrix, with the bind shape matrix folded in. */
SKEL_API skel_matrix skel_skin_joint_from_mesh(const skel_skin *skin, int entry);

/* Where a skinned mesh was when it was bound. Times the inverse of an entry's matrix, this is its joint's bind pose. */
SKEL_API skel_matrix skel_skin_model_from_mesh(const skel_skin *skin);

/* False for scenery, whose palette is the same in every pose and need only be computed once. */
SKEL_API bool skel_skin_moves(const skel_skin *skin);

/* Writes the palette, from mesh space to model space, given the joints' matrices from skel_pose_to_model. */
SKEL_API void skel_skin_palette(const skel_skin *skin, const skel_matrix *model_from_joint, skel_matrix *palette);

/* Whether each of `count` matrices only moves, turns and scales evenly, with no mirror. Normals are then skinned by the
 * blended matrix itself, and otherwise by its inverse transpose. */
SKEL_API bool skel_palette_keeps_angles(const skel_matrix *palette, int count);

SKEL_END_C

#endif
