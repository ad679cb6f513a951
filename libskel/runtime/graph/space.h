/* The geometry of a blend space: which of its points to blend, and how much, for any position.
 *
 * Within the points' Delaunay triangles, the weights are barycentric, so the blend of the points' positions is the
 * position itself. Outside, it is a point of the outline. A space of one dimension is all outline. */
#ifndef SKEL_SPACE_H
#define SKEL_SPACE_H

#include "graph/sync.h"

typedef struct triangle {
    int32_t corners[3];     /* ascending */
    float to_weights[2][3]; /* the weight of corner i + 1 is dot(to_weights[i], (x, y, 1)) */
} triangle;

typedef struct edge {
    int32_t ends[2]; /* ascending */
} edge;

typedef struct space {
    const float (*points)[2];
    int point_count, triangle_count, edge_count;
    const triangle *triangles;
    const edge *outline;
} space;

/* Given the points, which must lie within 2 of one another, finds the rest. Writes the indices of two that coincide,
 * and fails without a message; else the first is SKEL_NONE (triangulate.c). */
bool skel_space_build(builder *with, space *self, int twins[2]);

/* Returns false if the position is in no triangle. `hint` is the triangle to try first, and gets the one found. */
bool skel_space_inside(const space *self, const float at[2], int32_t *hint, weighting *out);

/* For a position outside: the nearest point of the outline. */
weighting skel_space_nearest(const space *self, const float at[2]);

/* Or the farthest point of the outline in its direction from the origin, which must be inside. */
weighting skel_space_towards(const space *self, const float at[2]);

#endif
