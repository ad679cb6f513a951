/* Shapes are drawn on paper, then placed in space. Triangles that all wind as the outline does, and whose edges add up
 * to the rings, cover the shape exactly; so those are the properties that are checked. */
#include "repair/triangulate.h"

#include <cglm/cglm.h>
#include <float.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct point {
    double x, y;
} point;

typedef struct drawing {
    load ld;
    triangulator *work;
    LIST(point) points;
    LIST(uint32_t) ring_sizes;
    size_t ring_start;
    LIST(float) placed;
    uint64_t seed;
} drawing;

static int set_up(void **state) {
    drawing *d = *state = calloc(1, sizeof *d);
    if (!d) return -1;
    load_begin(&d->ld, "drawing", NULL);
    d->work = triangulator_create(&d->ld);
    return 0;
}

static int tear_down(void **state) {
    drawing *d = *state;
    load_end(&d->ld);
    free(d);
    return 0;
}

static int random_below(drawing *d, int limit) {
    d->seed = d->seed * 6364136223846793005u + 1442695040888963407u;
    return (int)((d->seed >> 33) % (uint64_t)limit);
}

static double random_between(drawing *d, double low, double high) {
    return low + (high - low) * random_below(d, 1 << 24) / (1 << 24);
}

/* ---- Drawing ---- */

static void clear(drawing *d) {
    d->points.count = d->ring_sizes.count = d->ring_start = 0;
}

static void corner(drawing *d, double x, double y) {
    LIST_ADD(&d->ld, d->points, (point){x, y});
}

static void polar_corner(drawing *d, double radius, double turns) {
    corner(d, radius * cos(turns * 2 * GLM_PI), radius * sin(turns * 2 * GLM_PI));
}

/* Ends a ring, and gives it a random first corner and winding. */
static void close_ring(drawing *d) {
    size_t size = d->points.count - d->ring_start;
    point *ring = d->points.items + d->ring_start, *copy = load_copy(&d->ld, ring, size, sizeof *ring);
    size_t first = (size_t)random_below(d, 1 << 20), step = random_below(d, 2) ? 1 : size - 1;
    for (size_t i = 0; i < size; i++) ring[i] = copy[(first + i * step) % size];
    LIST_ADD(&d->ld, d->ring_sizes, (uint32_t)size);
    d->ring_start = d->points.count;
}

static void ring_of(drawing *d, const point *points, size_t count) {
    for (size_t i = 0; i < count; i++) corner(d, points[i].x, points[i].y);
    close_ring(d);
}
#define RING(d, ...) ring_of(d, (point[]){__VA_ARGS__}, sizeof((point[]){__VA_ARGS__}) / sizeof(point))

static void box(drawing *d, double x, double y, double width, double height) {
    RING(d, {x, y}, {x + width, y}, {x + width, y + height}, {x, y + height});
}

/* ---- Checking ---- */

typedef enum placement {
    EXACT, /* a slanted plane in which whole numbers stay whole */
    TILTED /* any plane, so rounding moves corners off their lines */
} placement;

static size_t cut_up(drawing *d, placement how, const uint32_t **triangles) {
    vec3 across, up, normal;
    do {
        for (int axis = 0; axis < 3; axis++) {
            across[axis] = (float)(how == EXACT ? random_below(d, 5) - 2 : random_between(d, -1, 1));
            up[axis] = (float)(how == EXACT ? random_below(d, 5) - 2 : random_between(d, -1, 1));
        }
        glm_vec3_cross(across, up, normal);
    } while (glm_vec3_norm(normal) < 0.5f);

    d->placed.count = 0;
    for (size_t i = 0; i < d->points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            LIST_ADD(&d->ld, d->placed, (float)(d->points.items[i].x * across[axis] + d->points.items[i].y * up[axis]));

    polygon shape = {(const float(*)[3])d->placed.items, d->ring_sizes.items, d->ring_sizes.count};
    size_t count = triangulate(d->work, &shape, triangles);
    for (size_t i = 0; i < 3 * count; i++) assert_in_range((*triangles)[i], 0, d->points.count - 1);
    return count;
}

/* The integrals of 1, x and y over a shape, each times a constant. */
typedef struct moments {
    double area, x, y;
} moments;

static moments triangle_moments(point a, point b, point c) {
    double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    return (moments){area, area * (a.x + b.x + c.x), area * (a.y + b.y + c.y)};
}

static void add_moments(moments *sum, moments part, double weight) {
    *sum = (moments){sum->area + weight * part.area, sum->x + weight * part.x, sum->y + weight * part.y};
}

/* Returns the outline's winding, 1 or -1. */
static double measure_drawing(const drawing *d, moments *whole) {
    const point *ring = d->points.items;
    double winding = 0;
    for (size_t r = 0; r < d->ring_sizes.count; ring += d->ring_sizes.items[r++]) {
        moments sum = {0};
        for (size_t i = 2; i < d->ring_sizes.items[r]; i++)
            add_moments(&sum, triangle_moments(ring[0], ring[i - 1], ring[i]), 1);
        if (r == 0) winding = copysign(1, sum.area);
        add_moments(whole, sum, copysign(1, sum.area) * (r == 0 ? 1 : -1));
    }
    return winding;
}

typedef struct outcome {
    size_t triangles, flat_triangles;
} outcome;

static outcome assert_covered(drawing *d, placement how) {
    const uint32_t *triangles;
    outcome result = {.triangles = cut_up(d, how, &triangles)};
    moments missing = {0};
    double winding = measure_drawing(d, &missing), backwards = 0, reach = 0;
    const point *points = d->points.items;
    for (size_t i = 0; i < d->points.count; i++) reach = fmax(reach, hypot(points[i].x, points[i].y));

    for (const uint32_t *t = triangles; t < triangles + 3 * result.triangles; t += 3) {
        moments part = triangle_moments(points[t[0]], points[t[1]], points[t[2]]);
        add_moments(&missing, part, -winding);
        backwards += fmax(0, -winding * part.area);
        result.flat_triangles += part.area == 0;
    }
    double slack = how == EXACT ? 0 : 1e-6 * reach * reach;
    assert_true(backwards <= slack);
    assert_true(fabs(missing.area) <= slack);
    assert_true(fabs(missing.x) + fabs(missing.y) <= (slack + 1e-9 * reach * reach) * reach);
    return result;
}

/* For shapes in which nothing touches, Euler's formula gives the number of triangles. */
static void assert_covered_cleanly(drawing *d, placement how) {
    outcome result = assert_covered(d, how);
    assert_int_equal(result.triangles, d->points.count + 2 * d->ring_sizes.count - 4);
    if (how == EXACT) assert_int_equal(result.flat_triangles, 0);
}

/* ---- Tests ---- */

#define FOR_MANY(d, count) for (int round = 0; clear(d), round < (count); round++)

static placement by_turns(int round) {
    return round % 2 ? TILTED : EXACT;
}

static void convex_polygons_are_fans(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 30) {
        for (int i = 0; i < round + 3; i++) polar_corner(d, 1, (double)i / (round + 3));
        close_ring(d);
        const uint32_t *triangles;
        assert_int_equal(cut_up(d, TILTED, &triangles), round + 1);
        for (int i = 0; i <= round; i++) {
            const uint32_t expected[3] = {0, (uint32_t)i + 1, (uint32_t)i + 2};
            assert_memory_equal(triangles + 3 * i, expected, sizeof expected);
        }
    }
}

static void quads_are_cut_along_the_inner_diagonal(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 200) {
        RING(d, {-2, 0}, {0, random_below(d, 3) - 1}, {2, 0}, {0, 4});
        assert_covered_cleanly(d, by_turns(round));
    }
}

static void random_stars_are_covered(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 500) {
        int count = 5 + random_below(d, 60);
        for (int i = 0; i < count; i++) polar_corner(d, random_between(d, 0.1, 1), (double)i / count);
        close_ring(d);
        assert_covered_cleanly(d, TILTED);
    }
}

static void corners_in_line_are_kept_and_make_no_flat_triangles(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 500) {
        for (int x = 0; x <= 12; x++) corner(d, x, -1 - random_below(d, 2));
        for (int x = 12; x >= 0; x--) corner(d, x, 1 + random_below(d, 2));
        close_ring(d);
        assert_covered_cleanly(d, by_turns(round));
    }
}

static void repeated_corners_and_needles_add_nothing(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 500) {
        RING(d, {0, 0}, {0, 0}, {4, 0}, {7, -3}, {4, 0}, {4, 4}, {4, 4}, {4, 4}, {2, 2}, {2, 1}, {2, 2}, {0, 4}, {0, 6},
             {0, 4}, {0, 0});
        assert_covered(d, by_turns(round));
    }
}

static void keyholes_are_covered(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 2000) {
        point bend = {1 + random_below(d, 3), 1 + random_below(d, 3)};
        RING(d, {0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, bend, {4, 4}, {4, 7}, {7, 7}, {7, 4}, {4, 4}, bend);
        assert_covered(d, by_turns(round));
    }
}

/* Each cell of a sheet may hold a hole, which reaches the cell's sides, its corners or the middles of its sides. */
static void holes_may_touch_each_other_and_the_outline(void **state) {
    drawing *d = *state;
    FOR_MANY(d, 4000) {
        int size = 2 * (2 + random_below(d, 4));
        box(d, 0, 0, size, size);
        for (int cell = 1; cell < size * size / 4; cell++) {
            int column = cell % (size / 2), row = cell / (size / 2);
            double x = 2 * column, y = 2 * row;
            switch (random_below(d, 8)) {
            case 0: box(d, x, y, 2, 2); break;
            case 1: RING(d, {x + 1, y}, {x + 2, y + 1}, {x + 1, y + 2}, {x, y + 1}); break;
            case 2: RING(d, {x, y}, {x + 2, y + 1}, {x + 1, y + 2}); break;
            case 3: RING(d, {x + 2, y}, {x + 2, y + 2}, {x, y + 2}); break;
            case 4: RING(d, {x, y}, {x + 1, y + 1}, {x + 2, y}, {x + 1, y + 2}); break;
            default: break;
            }
        }
        assert_covered(d, by_turns(round));
    }
}

static void large_stars_combs_and_spirals_are_covered(void **state) {
    drawing *d = *state;
    enum { CORNERS = 100000, HALF = CORNERS / 2 };
    for (int i = 0; i < CORNERS; i++) polar_corner(d, i % 2 ? 1 : random_between(d, 0.2, 0.9), (double)i / CORNERS);
    close_ring(d);
    assert_covered_cleanly(d, TILTED);

    clear(d);
    for (int x = 0; x < HALF; x++) corner(d, x, x % 2 ? -1 : -HALF);
    for (int x = HALF - 1; x >= 0; x--) corner(d, x, x % 2 ? 1 : HALF);
    close_ring(d);
    assert_covered_cleanly(d, EXACT);

    clear(d);
    for (int i = 0; i < HALF; i++) polar_corner(d, 1.5 + i / 100.0, i / 100.0);
    for (int i = HALF - 1; i >= 0; i--) polar_corner(d, 1 + i / 100.0, i / 100.0);
    close_ring(d);
    assert_covered_cleanly(d, TILTED);
}

static void thousands_of_holes_are_left_open(void **state) {
    drawing *d = *state;
    box(d, 0, 0, 601, 601);
    for (int x = 1; x < 600; x += 4)
        for (int y = 1; y < 600; y += 4) box(d, x, y, 1 + random_below(d, 3), 1 + random_below(d, 3));
    assert_covered_cleanly(d, EXACT);
}

static void garbage_gets_a_bounded_number_of_triangles(void **state) {
    drawing *d = *state;
    const double scales[] = {1, 1e-42, FLT_MAX / 1e4, 0};
    FOR_MANY(d, 20000) {
        int spread = round % 3 ? 2 + random_below(d, 4) : 1000;
        double scale = scales[random_below(d, COUNT_OF(scales))];
        for (int ring = 0, rings = 1 + random_below(d, 4); ring < rings; ring++) {
            for (int i = random_below(d, 20) + (ring ? 0 : 3); i > 0; i--)
                corner(d, random_below(d, spread) * scale, random_below(d, spread) * scale);
            close_ring(d);
        }
        const uint32_t *triangles;
        assert_in_range(cut_up(d, by_turns(round), &triangles), 1, 2 * d->points.count);
    }
}

static void fewer_than_three_corners_get_no_triangles(void **state) {
    drawing *d = *state;
    RING(d, {0, 0}, {1, 1});
    const uint32_t *triangles;
    assert_int_equal(cut_up(d, EXACT, &triangles), 0);
}

static void memory_is_kept_from_one_polygon_to_the_next(void **state) {
    drawing *d = *state;
    box(d, 0, 0, 3, 3);
    box(d, 1, 1, 1, 1);
    for (int round = 0; round < 100; round++) assert_covered_cleanly(d, EXACT);
    size_t warm = d->ld.memory_used;
    for (int round = 0; round < 20000; round++) assert_covered_cleanly(d, EXACT);
    assert_int_equal(d->ld.memory_used, warm);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(convex_polygons_are_fans),
        TEST(quads_are_cut_along_the_inner_diagonal),
        TEST(random_stars_are_covered),
        TEST(corners_in_line_are_kept_and_make_no_flat_triangles),
        TEST(repeated_corners_and_needles_add_nothing),
        TEST(keyholes_are_covered),
        TEST(holes_may_touch_each_other_and_the_outline),
        TEST(large_stars_combs_and_spirals_are_covered),
        TEST(thousands_of_holes_are_left_open),
        TEST(garbage_gets_a_bounded_number_of_triangles),
        TEST(fewer_than_three_corners_get_no_triangles),
        TEST(memory_is_kept_from_one_polygon_to_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
