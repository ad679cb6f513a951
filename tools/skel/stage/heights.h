/* The shape of a terrain and the light on it, with no OpenGL. */
#ifndef SKEL_TOOL_HEIGHTS_H
#define SKEL_TOOL_HEIGHTS_H

#include <cglm/struct.h>

/* Vertex (i, j) is at origin + (i * cell, values[j * columns + i] * relief, j * cell). Both counts are at least 2. */
typedef struct heights {
    int columns, rows;
    float *values; /* from 0 to 1 */
    vec3s origin;
    float cell, relief;
} heights;

vec3s heights_vertex(const heights *self, int column, int row);

/* By central differences, and by one-sided ones along the borders. */
vec3s heights_vertex_normal(const heights *self, int column, int row);

/* On the triangles that are drawn, whose diagonals run from (i + 1, j) to (i, j + 1). Borders go on level outside. */
float heights_at(const heights *self, float x, float z);

/* That of the nearest vertex. */
vec3s heights_normal_at(const heights *self, float x, float z);

/* For each vertex: N.L, blurred, and lifted to v / 2 + 0.5 so that no slope is black. The caller frees it. */
float *heights_light_map(const heights *self, vec3s towards_light);

#endif
