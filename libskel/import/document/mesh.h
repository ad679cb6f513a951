/* A document's meshes. A point is a position, with its influences and morphs; a vertex is a point with attributes. */
#ifndef SKEL_DOCUMENT_MESH_H
#define SKEL_DOCUMENT_MESH_H

#include "load/table.h"

enum { MOST_VERTEX_FLOATS = 3 + 4 + 4 + 2 * SKEL_MAX_UV_SETS };

/* Where each attribute starts among a vertex's floats. The normal is always first, so 0 means that there is none. */
typedef struct vertex_layout {
    uint32_t uvs, uv_set_count, color, tangent, size;
} vertex_layout;

/* What a morph target adds to one point at weight 1. Most targets move few points, and only those have a shift. */
typedef struct doc_shift {
    uint32_t target, point;
    uint32_t earlier; /* the point's shift before this one, plus one */
    float position[3], normal[3];
} doc_shift;

typedef struct doc_morph {
    bool has_normals; /* or else they are to follow from the faces */
} doc_morph;

typedef struct doc_mesh {
    const char *name;
    place place;

    size_t point_count;
    float (*points)[3];
    uint32_t *first_influence; /* for each point and one more; NULL for a static mesh */
    skel_influence *influences;
    uint32_t entry_count;
    LIST(doc_morph) morphs;
    LIST(doc_shift) shifts; /* target by target */
    uint32_t *last_shift;   /* for each point, plus one; NULL without morphs */

    /* A normal or tangent that is all zero has yet to be made. */
    vertex_layout layout;
    bool is_faceted; /* normals are to be made flat, unless the load names a crease angle */
    bool folds;      /* each face that a morph target moves has its vertices, and so its normal, to itself */
    LIST(uint32_t) vertex_points;
    LIST(float) attributes;
    LIST(uint32_t) indices;
    LIST(skel_part) parts;

    struct mesh_origin *origin; /* in a conversion from glTF, what else the file has for it: see gltf/origin.h */
    bool keeps_points;          /* that has more of each point, so that none equals another */
} doc_mesh;

vertex_layout vertex_layout_of(uint32_t uv_set_count, bool has_color, bool has_tangent);

static inline float *mesh_attributes(const doc_mesh *mesh, uint32_t vertex) {
    return mesh->attributes.items + (size_t)vertex * mesh->layout.size;
}

static inline float *mesh_position(const doc_mesh *mesh, uint32_t vertex) {
    return mesh->points[mesh->vertex_points.items[vertex]];
}

static inline const doc_shift *mesh_shift(const doc_mesh *mesh, uint32_t index_plus_one) {
    return index_plus_one ? &mesh->shifts.items[index_plus_one - 1] : NULL;
}

static inline const doc_shift *mesh_last_shift(const doc_mesh *mesh, size_t point) {
    return mesh->last_shift ? mesh_shift(mesh, mesh->last_shift[point]) : NULL;
}

#define FOR_SHIFTS(shift, mesh, point)                                                                                 \
    for (const doc_shift *shift = mesh_last_shift(mesh, point); shift; shift = mesh_shift(mesh, shift->earlier))

/* Gives a mesh one vertex for each distinct combination of position, influences and attributes. */
typedef struct indexer {
    load *ld;
    doc_mesh *mesh;
    uint32_t *same_point;   /* for each point, the first that equals it */
    uint32_t *first_vertex; /* for each point, its first vertex plus one */
    table further_vertices;
} indexer;

/* The mesh's points, influences, morphs and layout must be final. It starts again with no vertices. */
indexer indexer_begin(load *ld, doc_mesh *mesh);

/* Returns the vertex's index, and adds it if it is new. */
uint32_t indexer_vertex(indexer *work, uint32_t point, const float *attributes);

void indexer_end(indexer *work);

/* Changes one attribute of each corner, by `count` numbers of the corner's own. */
typedef struct corner_edit {
    void (*apply)(const float *numbers, float *attribute);
    uint32_t offset; /* of the attribute */
    const float *numbers;
    size_t count, stride;
} corner_edit;

/* Indexes a mesh anew in another layout, which may add only to the end. */
void mesh_reindex(load *ld, doc_mesh *mesh, vertex_layout layout, corner_edit edit);

/* Lists where each triangle starts among the indices. */
const uint32_t *mesh_triangles(load *ld, const doc_mesh *mesh, size_t *count);

/* Whether the triangles meet edge to edge and are wound alike, so that from outside only one side of them shows. */
bool mesh_is_closed(load *ld, const doc_mesh *mesh);

/* ---- influences.c, normals.c, tangents.c and morphs.c ---- */

/* Tidies the influences that a reader has listed: one for each entry, heaviest first, summing to 1. A point with none
 * gets `unweighted_entry`. Warns of both repairs, calling the weights by their `label` in the file. */
void mesh_complete_influences(load *ld, doc_mesh *mesh, uint32_t unweighted_entry, place where, const char *label);

/* Makes missing normals from the faces, and gives all normals length 1. */
void mesh_complete_normals(load *ld, doc_mesh *mesh, float crease_degrees);

/* Makes missing tangents from a UV set, or from the first if it is SKEL_NONE. Needs the normals. */
void mesh_complete_tangents(load *ld, doc_mesh *mesh, int uv_set);

/* Lets the flat faces of a mesh stay flat under morph targets that have no normals. Its vertices must be final. */
void mesh_allow_folds(load *ld, doc_mesh *mesh);

/* Adds a morph target that moves nothing yet. The mesh's points must be final. */
void mesh_add_morph(load *ld, doc_mesh *mesh, bool has_normals);

/* Makes the last morph target shift `count` points, from `first` on. Each array has three floats a point, or is NULL.
 */
void mesh_add_shifts(load *ld, doc_mesh *mesh, size_t first, size_t count, const float *positions,
                     const float *normals);

typedef LIST(skel_morph_delta) delta_list;

/* Lists the vertices that each morph target moves. Returns where each target's deltas start, and where they end. */
uint32_t *mesh_morph_deltas(load *ld, const doc_mesh *mesh, delta_list *deltas);

#endif
