/* How a geometry, with its skin and blend shapes, becomes a mesh and its instances. */
#ifndef SKEL_FBX_GEOMETRY_H
#define SKEL_FBX_GEOMETRY_H

#include "fbx/reader.h"

/* What a geometry is made into. */
typedef struct fbx_geometry {
    const object *object;
    doc_mesh *mesh;
    int32_t index; /* SKEL_NONE if it has no triangles */
    int32_t first_morph_track;
    bool is_open; /* the backs of its triangles can show */

    byte_range uv_sets[SKEL_MAX_UV_SETS]; /* their names */
    LIST(uint32_t) part_materials;        /* for each part, which of a node's materials it takes */
    LIST(const record *) shapes;          /* one for each morph target */

    /* For each cluster of its skin, from the geometry's own space. One without a bone has no node. */
    LIST(doc_entry) clusters;
    const skel_matrix *scene_from_mesh; /* when it was bound, or NULL */
} fbx_geometry;

/* ---- instance.c ---- */

void attach_geometry(fbx_reader *r, const fbx_node *node);

/* ---- skin.c, shapes.c and polygons.c, in the order in which they are needed ---- */

/* Gives each blend shape a track, named after `prefix`, and lists it. That is all that clips need. */
void list_shapes(fbx_reader *r, fbx_geometry *of, const char *prefix);

/* These need the mesh's points. */
void read_clusters(fbx_reader *r, fbx_geometry *of);
void read_shapes(fbx_reader *r, fbx_geometry *of);
void read_polygons(fbx_reader *r, fbx_geometry *of);

/* ---- corners.c ---- */

/* A corner of a polygon, by each of the ways in which FBX can number it. */
typedef enum numbering { BY_CORNER, BY_POINT, BY_POLYGON, ALL_THE_SAME, NUMBERING_COUNT } numbering;
typedef uint32_t corner[NUMBERING_COUNT];

/* Normals, UVs or the like, which FBX calls a layer element. Every corner has a vector, and every number is finite. */
typedef struct attribute {
    float_array numbers; /* none if the geometry lacks it */
    int_array indices;   /* none if the vectors are in order */
    numbering by;
} attribute;

typedef struct attributes {
    attribute normals, tangents, binormals, colors, uvs[SKEL_MAX_UV_SETS];
} attributes;

/* `counts` says how many there are of each numbering. Also sets the mesh's layout and the names of its UV sets. */
attributes read_attributes(fbx_reader *r, fbx_geometry *of, const corner counts);
void release_attributes(load *ld, const attributes *all);

/* Writes the vertices of a polygon's corners, given the first of those and their points. */
void index_corners(indexer *work, const attributes *from, const corner first, const int32_t *points, uint32_t count,
                   uint32_t *vertices);

#endif
