/* Reads the vertices that a mesh's primitives use. Each becomes one point and one vertex of the document's mesh. */
#ifndef SKEL_GLTF_VERTICES_H
#define SKEL_GLTF_VERTICES_H

#include "gltf/read/reader.h"

/* Primitives that share their vertices. */
typedef struct vertex_pool {
    item attributes, targets;
    const unpacked_primitive *unpacked; /* or NULL */
    const accessor *positions;
    struct primitive *first, *last;
    LIST(uint32_t) picks; /* the vertices that they use, which the mesh has from `first_vertex` on */
    size_t first_vertex;
} vertex_pool;

typedef LIST(vertex_pool) pool_list;

/* How many of the attributes NAME_0, NAME_1 and so on the vertex pool has, up to `most`. */
uint32_t set_count(const vertex_pool *of, const char *name, uint32_t most);

/* An attribute of `least` to `most` components that has an element for each position, or NULL. */
const accessor *pool_attribute(gltf_reader *r, const vertex_pool *of, const char *name, uint32_t least, uint32_t most);

/* Whether the document's vertices have a place for an attribute. */
bool is_played_attribute(const char *name);

/* Keeps the other attributes for a conversion (origin.c). */
void carry_attributes(gltf_reader *r, const pool_list *pools, size_t point_count, mesh_origin *out);

void read_vertices(gltf_reader *r, const pool_list *pools, doc_mesh *mesh);
void read_morphs(gltf_reader *r, const pool_list *pools, size_t count, doc_mesh *mesh);

/* Leaves the mesh static if no vertex pool has joints. */
void read_influences(gltf_reader *r, const pool_list *pools, size_t joint_count, doc_mesh *mesh);

#endif
