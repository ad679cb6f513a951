/* Nearly every polygon is a fan. The rest are laid on an integer grid, where every test is exact, and swept. */
#include "repair/triangulate.h"

#include "repair/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef float position[3];

struct triangulator {
    load *ld;
    corner_numbers triangles;
    LIST(grid_corner) corners;
    sweep_memory sweep;
    LIST(position) positions; /* of a mesh's polygon */
};

/* In doubles, which hold the fourth power of any length that a float can. */
typedef struct area_vector {
    double along[3];
} area_vector;

triangulator *triangulator_create(load *ld) {
    triangulator *work = NEW(ld, triangulator, 1);
    work->ld = ld;
    return work;
}

/* ---- Fans ---- */

static inline area_vector triangle_area(const float a[3], const float b[3], const float c[3]) {
    double u[3] = {(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]};
    double v[3] = {(double)c[0] - a[0], (double)c[1] - a[1], (double)c[2] - a[2]};
    return (area_vector){{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]}};
}

static inline double dot(area_vector a, area_vector b) {
    return a.along[0] * b.along[0] + a.along[1] * b.along[1] + a.along[2] * b.along[2];
}

static inline area_vector ring_area(const float (*corners)[3], uint32_t count) {
    area_vector sum = {{0}};
    for (uint32_t i = 2; i < count; i++) {
        area_vector part = triangle_area(corners[0], corners[i - 1], corners[i]);
        for (int axis = 0; axis < 3; axis++) sum.along[axis] += part.along[axis];
    }
    return sum;
}

/* The least that any triangle of the fan around corner 0 or 1 faces along `normal`. Unless the ring crosses itself, a
 * fan in which none faces backwards covers it exactly. */
static inline double fan_facing(const float (*corners)[3], uint32_t count, uint32_t hub, const area_vector *normal) {
    double least = INFINITY;
    for (uint32_t i = hub + 2; i < hub + count; i++) {
        area_vector part = triangle_area(corners[hub], corners[i - 1], corners[i < count ? i : 0]);
        const double facing = dot(part, *normal);
        if (facing < least) least = facing;
    }
    return least;
}

static void add_fan(triangulator *work, uint32_t count, uint32_t hub) {
    LIST_RESERVE(work->ld, work->triangles, 3 * (size_t)count);
    uint32_t *out = work->triangles.items + work->triangles.count;
    for (uint32_t i = hub + 2; i < hub + count; i++) {
        *out++ = hub;
        *out++ = i - 1;
        *out++ = i < count ? i : 0;
    }
    work->triangles.count = (size_t)(out - work->triangles.items);
}

/* The corner around which a fan covers the ring, or SKEL_NONE. */
static int find_hub(const float (*corners)[3], uint32_t count) {
    if (count <= 3) return 0;
    if (count == 4 &&
        dot(triangle_area(corners[0], corners[1], corners[2]), triangle_area(corners[0], corners[2], corners[3])) > 0)
        return 0;
    area_vector normal = ring_area(corners, count);
    double facing = fan_facing(corners, count, 0, &normal);
    if (facing > 0) return 0;
    if (count > 4) return SKEL_NONE;
    return fan_facing(corners, count, 1, &normal) > facing; /* a quad has only two diagonals to choose from */
}

/* ---- Rings on the grid ---- */

/* A view along the axis that the outline faces most, from the side on which it winds counter-clockwise. */
typedef struct grid {
    int x_axis, y_axis, depth_axis;
    double facing; /* 1 or -1: the outline's direction along the depth axis */
    const float *origin;
    double scale; /* a power of two, so that corners which are in line stay so */
} grid;

static grid fit_grid(const polygon *shape, size_t corner_count) {
    area_vector normal = ring_area(shape->corners, shape->ring_sizes[0]);
    int depth = 0;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(normal.along[axis]) > fabs(normal.along[depth])) depth = axis;
    bool behind = normal.along[depth] < 0;
    grid view = {.x_axis = (depth + 1 + behind) % 3,
                 .y_axis = (depth + 2 - behind) % 3,
                 .depth_axis = depth,
                 .facing = behind ? -1 : 1,
                 .origin = shape->corners[0]};

    double reach = 0;
    for (size_t i = 0; i < corner_count; i++)
        for (int axis = 0; axis < 3; axis++)
            reach = fmax(reach, fabs((double)shape->corners[i][axis] - view.origin[axis]));
    int bits;
    frexp(reach, &bits);
    view.scale = ldexp(1, GRID_BITS - bits);
    return view;
}

static int32_t snap(const grid *view, const float corner[3], int axis) {
    return (int32_t)lround(((double)corner[axis] - view->origin[axis]) * view->scale);
}

/* Whether `tip` repeats a neighbour, or the ring turns straight back there, as far as floats can tell. Such a corner
 * adds no area, and does not show which side is the inside. */
static bool is_needle(const grid_corner *a, const grid_corner *tip, const grid_corner *b) {
    int64_t along = (int64_t)(a->x - tip->x) * (b->x - tip->x) + (int64_t)(a->y - tip->y) * (b->y - tip->y);
    return along >= 0 && llabs(grid_turn(a, tip, b)) <= along >> 20;
}

/* Returns how many corners are left at the start of `ring`: none, or at least three. */
static size_t drop_needles(grid_corner *ring, size_t count) {
    size_t first = 0, end = 0;
    for (size_t i = 0; i < count; i++) {
        while (end >= 2 && is_needle(&ring[end - 2], &ring[end - 1], &ring[i])) end--;
        ring[end++] = ring[i];
    }
    while (end - first >= 3) {
        if (is_needle(&ring[end - 2], &ring[end - 1], &ring[first])) {
            end--;
        } else if (is_needle(&ring[end - 1], &ring[first], &ring[first + 1])) {
            first++;
        } else {
            memmove(ring, ring + first, (end - first) * sizeof *ring);
            return end - first;
        }
    }
    return 0;
}

/* Appends the ring that starts at corner `first`, in room that is already reserved. */
static void add_ring(triangulator *work, const grid *view, const polygon *shape, uint32_t first, uint32_t size) {
    const float(*corners)[3] = shape->corners + first;
    bool is_hole = first > 0;
    bool backwards = is_hole && ring_area(corners, size).along[view->depth_axis] * view->facing > 0;

    grid_corner *ring = work->corners.items + work->corners.count;
    for (uint32_t i = 0; i < size; i++)
        ring[backwards ? size - 1 - i : i] = (grid_corner){.x = snap(view, corners[i], view->x_axis),
                                                           .y = snap(view, corners[i], view->y_axis),
                                                           .number = first + i,
                                                           .of_hole = is_hole};
    size_t count = drop_needles(ring, size);
    for (size_t i = 0; i < count; i++) {
        ring[i].next = &ring[i + 1 < count ? i + 1 : 0];
        ring[i].next->previous = &ring[i];
    }
    work->corners.count += count;
}

/* Returns false, having added nothing, if the outline has no area. */
static bool add_swept(triangulator *work, const polygon *shape) {
    size_t corner_count = 0;
    for (size_t ring = 0; ring < shape->ring_count; ring++) corner_count += shape->ring_sizes[ring];
    grid view = fit_grid(shape, corner_count);

    work->corners.count = 0;
    LIST_RESERVE(work->ld, work->corners, corner_count);
    uint32_t first = 0;
    for (size_t ring = 0; ring < shape->ring_count; first += shape->ring_sizes[ring++]) {
        add_ring(work, &view, shape, first, shape->ring_sizes[ring]);
        if (work->corners.count == 0) return false;
    }
    sweep_rings(work->ld, &work->sweep, work->corners.items, work->corners.count, &work->triangles);
    return true;
}

size_t triangulate(triangulator *work, const polygon *shape, const uint32_t **triangles) {
    uint32_t count = shape->ring_sizes[0];
    work->triangles.count = 0;
    if (count >= 3) {
        int hub = shape->ring_count == 1 ? find_hub(shape->corners, count) : SKEL_NONE;
        if (hub != SKEL_NONE || !add_swept(work, shape)) add_fan(work, count, hub == 1);
    }
    *triangles = work->triangles.items;
    return work->triangles.count / 3;
}

void mesh_add_polygon(triangulator *work, doc_mesh *mesh, const uint32_t *vertices, const uint32_t *ring_sizes,
                      size_t ring_count) {
    size_t count = 0, index_count = 3;
    for (size_t ring = 0; ring < ring_count; ring++) count += ring_sizes[ring];
    static const uint32_t as_it_is[] = {0, 1, 2};
    const uint32_t *corners = as_it_is;
    if (count != 3) {
        LIST_RESERVE(work->ld, work->positions, count);
        for (size_t i = 0; i < count; i++)
            memcpy(work->positions.items[i], mesh_position(mesh, vertices[i]), sizeof(position));
        const polygon shape = {(const position *)work->positions.items, ring_sizes, ring_count};
        index_count = 3 * triangulate(work, &shape, &corners);
    }
    LIST_RESERVE(work->ld, mesh->indices, index_count);
    for (size_t i = 0; i < index_count; i++) mesh->indices.items[mesh->indices.count++] = vertices[corners[i]];
}
