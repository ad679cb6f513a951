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

static inline selection picks_of(const vertex_pool *of) {
    return (selection){of->picks.items, of->picks.count};
}

/* `found`, unless it is too short for the pool. */
const accessor *if_whole(gltf_reader *r, const vertex_pool *of, item holder, const char *name, const accessor *found);

/* accessor_floats with a warning for its result. `from` may be NULL. */
void accessor_read(gltf_reader *r, const accessor *from, selection which, float factor, float *out, size_t stride);

/* How many of the attributes NAME_0, NAME_1 and so on the pool has, up to `most`. */
uint32_t set_count(const vertex_pool *of, const char *name, uint32_t most);

/* An attribute of `least` to `most` components that has an element for each position, or NULL. */
const accessor *pool_attribute(gltf_reader *r, const vertex_pool *of, const char *name, uint32_t least, uint32_t most);

/* Whether the document's vertices have a place for an attribute. */
bool is_played_attribute(const char *name);

/* Keeps the other attributes for a conversion (origin.c). */
void carry_attributes(gltf_reader *r, const pool_list *pools, size_t point_count, mesh_origin *out);

void read_vertices(gltf_reader *r, const pool_list *pools, doc_mesh *mesh);

/* Reads `count` targets (morphs.c). */
void read_morphs(gltf_reader *r, const pool_list *pools, size_t count, doc_mesh *mesh);

/* Leaves the mesh static if no pool has joints. */
void read_influences(gltf_reader *r, const pool_list *pools, size_t joint_count, doc_mesh *mesh);

#endif
