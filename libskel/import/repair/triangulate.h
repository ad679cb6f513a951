/* Cuts polygons into triangles: convex or concave, with or without holes, in O(n log n) time. */
#ifndef SKEL_TRIANGULATE_H
#define SKEL_TRIANGULATE_H

#include "document/mesh.h"

/* The corners of the outline, followed by those of each hole. Holes may wind either way. */
typedef struct polygon {
    const float (*corners)[3]; /* finite, and roughly in one plane */
    const uint32_t *ring_sizes;
    size_t ring_count; /* 1 without holes */
} polygon;

/* Working memory that is kept from one polygon to the next. */
typedef struct triangulator triangulator;

triangulator *triangulator_create(load *ld);

/* Returns the number of triangles, and points `triangles` at three corner numbers for each, wound as the outline is.
 * They are valid until the next call. A polygon that crosses itself or has no area still gets triangles. */
size_t triangulate(triangulator *work, const polygon *shape, const uint32_t **triangles);

/* Appends the triangles of a polygon of a mesh's vertices, which are in rings as above, to the mesh's indices. */
void mesh_add_polygon(triangulator *work, doc_mesh *mesh, const uint32_t *vertices, const uint32_t *ring_sizes,
                      size_t ring_count);

#endif
