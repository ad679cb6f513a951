/* Triangulates rings on an integer grid with one sweep of a line, in O(n log n) time. */
#ifndef SKEL_SWEEP_H
#define SKEL_SWEEP_H

#include "load/load.h"

/* Coordinates stay within this many bits and a sign, so that products of their differences are exact in 64 bits. */
#define GRID_BITS 29

typedef struct grid_corner {
    int32_t x, y;
    uint32_t number; /* what the triangles call it */
    bool of_hole;
    struct grid_corner *previous, *next; /* the inside lies to the left of the way to `next` */
    struct strip *strips[2];             /* for the sweep's own use */
} grid_corner;

typedef LIST(uint32_t) corner_numbers;

/* Working memory. A zeroed one is ready for use. */
typedef struct sweep_memory {
    LIST(struct event) events;
    LIST(struct strip) strips;
    LIST(struct link) links;
} sweep_memory;

/* Twice the area of the triangle, which is positive if it winds counter-clockwise. */
static inline int64_t grid_turn(const grid_corner *a, const grid_corner *b, const grid_corner *c) {
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}

/* Appends counter-clockwise triangles. No corner may be at the same point as its neighbour. Rings may touch themselves
 * and each other. Where they cross, triangles overlap, but each edge still gets one. */
void sweep_rings(load *ld, sweep_memory *memory, grid_corner *corners, size_t count, corner_numbers *triangles);

#endif
