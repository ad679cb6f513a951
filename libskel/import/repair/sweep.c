/* A line sweeps down over the corners, as in Hertel and Mehlhorn's method. It meets the inside of the polygon in
 * strips, each between a left and a right edge. Above the line, a strip is triangulated down to its front, a chain of
 * corners from the one edge to the other. Each corner joins a front and cuts off the triangles that it can see there.
 *
 * Only a peak, a corner with both edges below it, has to search for its strip. All others are led there by their edges,
 * which is why no geometry, however wrong, can leave the structure inconsistent. */
#include "repair/sweep.h"

#include "repair/splay.h"

#include <math.h>
#include <stdlib.h>

typedef enum side { LEFT, RIGHT } side;

/* One corner of a front. */
typedef struct link {
    const grid_corner *corner;
    struct link *beside[2];
} link;

typedef struct strip {
    splay_node node; /* first, so that a node converts to its strip */
    link *ends[2];   /* of the front; the strip's edges go down from these */
    link *lowest;    /* of the front; it can be seen from anywhere on the line within the strip */
} strip;

/* Corners at one point take their turns in this order, so that every edge a peak meets goes on below it. */
typedef enum corner_kind { VALLEY, ON_LEFT_EDGE, ON_RIGHT_EDGE, PEAK } corner_kind;

typedef struct event {
    int64_t level;
    grid_corner *corner;
    corner_kind kind;
} event;

typedef struct sweep {
    load *ld;
    splay_node *root; /* of the strips that the line meets, from left to right */
    strip *spare_strip;
    link *spare_link;
    corner_numbers *triangles;
} sweep;

/* ---- The order of the corners ---- */

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* The line is at an odd slant. Were it along an edge, as an axis often is, then a hole that rounding has pushed through
 * that edge would be met before the strip that holds it. */
static int64_t level_of(const grid_corner *corner) {
    return 1009 * (int64_t)corner->y + 617 * (int64_t)corner->x;
}

static bool is_above(const grid_corner *a, const grid_corner *b) {
    return level_of(a) != level_of(b) ? level_of(a) > level_of(b) : a->x < b->x;
}

static corner_kind kind_of(const grid_corner *corner) {
    if (is_above(corner->previous, corner)) return is_above(corner->next, corner) ? VALLEY : ON_LEFT_EDGE;
    return is_above(corner->next, corner) ? ON_RIGHT_EDGE : PEAK;
}

static bool is_reflex(const grid_corner *corner) {
    return grid_turn(corner->previous, corner, corner->next) < 0;
}

static const grid_corner *foot_of_peak(const grid_corner *peak, side which) {
    return is_reflex(peak) == (which == LEFT) ? peak->previous : peak->next;
}

/* Of peaks at one point, the outer comes before those that lie between its edges. With the very same edges, they are
 * the two sides of a bent bridge in the outline, or of a wall between holes. */
static int compare_peaks(const grid_corner *a, const grid_corner *b) {
    int order = compare(a->of_hole, b->of_hole);
    if (!order) order = compare(0, grid_turn(a, foot_of_peak(a, LEFT), foot_of_peak(b, LEFT)));
    if (!order) order = compare(grid_turn(a, foot_of_peak(a, RIGHT), foot_of_peak(b, RIGHT)), 0);
    return order ? order : compare(is_reflex(a) == a->of_hole, is_reflex(b) == b->of_hole);
}

static int compare_events(const void *first, const void *second) {
    const event *a = first, *b = second;
    int order = compare(b->level, a->level);
    if (!order) order = compare(a->corner->x, b->corner->x);
    if (!order) order = compare(a->kind, b->kind);
    if (!order && a->kind == PEAK) order = compare_peaks(a->corner, b->corner);
    return order ? order : compare(a->corner->number, b->corner->number);
}

/* ---- Fronts ---- */

static side other(side which) {
    return which == LEFT ? RIGHT : LEFT;
}

static link *new_link(sweep *sw, const grid_corner *corner) {
    *sw->spare_link = (link){.corner = corner};
    return sw->spare_link++;
}

/* Puts `outer` on that side of `inner`. */
static void chain(link *inner, side which, link *outer) {
    inner->beside[which] = outer;
    if (outer) outer->beside[other(which)] = inner;
}

/* Makes `end` an end of the front, and leaves word for the corner at the bottom of its edge. */
static void set_end(strip *st, side which, link *end) {
    st->ends[which] = end;
    (which == LEFT ? end->corner->next : end->corner->previous)->strips[which] = st;
}

/* Cuts off the triangles that `corner` sees from one side of the front, and returns the link at which it stopped. Up to
 * `visible` it does not ask, so a strip that is pinched to nothing keeps its shape. */
static link *cut(sweep *sw, const strip *st, side from, const grid_corner *corner, const link *visible) {
    link *at = st->ends[from];
    for (bool sure = true; at->beside[other(from)]; at = at->beside[other(from)]) {
        const grid_corner *near = at->corner, *far = at->beside[other(from)]->corner;
        const grid_corner *left = from == LEFT ? near : far, *right = from == LEFT ? far : near;
        sure = sure && at != visible;
        bool doubled = near->x == corner->x && near->y == corner->y; /* it would hide the front from later corners */
        if (!sure && !doubled && grid_turn(left, corner, right) <= 0) break;

        LIST_ADD(sw->ld, *sw->triangles, left->number);
        LIST_ADD(sw->ld, *sw->triangles, corner->number);
        LIST_ADD(sw->ld, *sw->triangles, right->number);
    }
    return at;
}

static void extend(sweep *sw, strip *st, side which, const grid_corner *corner) {
    link *end = new_link(sw, corner);
    chain(cut(sw, st, which, corner, st->lowest), which, end);
    set_end(st, which, end);
    st->lowest = end;
}

/* ---- Valleys ---- */

static void close_strip(sweep *sw, strip *st, const grid_corner *valley) {
    cut(sw, st, LEFT, valley, NULL);
    sw->root = splay_remove(&st->node);
}

static void merge_strips(sweep *sw, strip *left, strip *right, const grid_corner *valley) {
    link *middle = new_link(sw, valley);
    chain(cut(sw, left, RIGHT, valley, left->lowest), RIGHT, middle);
    chain(cut(sw, right, LEFT, valley, right->lowest), LEFT, middle);
    set_end(left, RIGHT, right->ends[RIGHT]);
    left->lowest = middle;
    sw->root = splay_remove(&right->node);
}

static void pass_valley(sweep *sw, const grid_corner *valley) {
    strip *left = valley->strips[RIGHT], *right = valley->strips[LEFT];
    if (left == right)
        close_strip(sw, left, valley);
    else
        merge_strips(sw, left, right, valley);
}

/* ---- Peaks ---- */

/* How far `peak` lies on the inner side of one of the strip's edges. Right on the edge, its own edges decide. */
static double inset(const strip *st, side which, const grid_corner *peak) {
    const grid_corner *top = st->ends[which]->corner;
    const grid_corner *from = which == LEFT ? top : top->previous, *to = from->next;
    double area = (double)grid_turn(from, to, peak);
    if (area == 0) area = 0.5 * compare(grid_turn(from, to, peak->previous) + grid_turn(from, to, peak->next), 0);
    double dx = to->x - from->x, dy = to->y - from->y;
    return area / sqrt(dx * dx + dy * dy);
}

/* Both strips are NULL if the line meets none. */
typedef struct location {
    strip *nearest; /* the strip that holds the peak, or else misses it by least */
    strip *neighbour;
    splay_side side; /* of `neighbour`, on which a strip that starts at the peak belongs */
} location;

static location locate(sweep *sw, const grid_corner *peak) {
    location found = {0};
    double deepest = -INFINITY;
    for (splay_node *node = sw->root; node && deepest < 0; node = node->child[found.side]) {
        found.neighbour = (strip *)node;
        double left = inset(found.neighbour, LEFT, peak), right = inset(found.neighbour, RIGHT, peak);
        found.side = left < right ? SPLAY_BEFORE : SPLAY_AFTER;
        if (fmin(left, right) > deepest) {
            deepest = fmin(left, right);
            found.nearest = found.neighbour;
        }
    }
    if (found.neighbour) sw->root = splay_lift(&found.neighbour->node);
    return found;
}

static strip *new_strip(sweep *sw, link *only, splay_side which, strip *neighbour) {
    strip *st = sw->spare_strip++;
    *st = (strip){.ends = {only, only}, .lowest = only};
    sw->root = splay_insert(&st->node, which, (splay_node *)neighbour);
    return st;
}

/* Parts the front at its lowest corner, which both halves keep, and joins the peak to each. */
static void split_strip(sweep *sw, strip *left, const grid_corner *peak) {
    link *lowest = left->lowest, *twin = new_link(sw, lowest->corner);
    strip *right = new_strip(sw, twin, SPLAY_AFTER, left);
    chain(twin, RIGHT, lowest->beside[RIGHT]);
    set_end(right, RIGHT, left->ends[RIGHT] == lowest ? twin : left->ends[RIGHT]);
    left->ends[RIGHT] = lowest;
    extend(sw, left, RIGHT, peak);
    extend(sw, right, LEFT, peak);
}

static void pass_peak(sweep *sw, const grid_corner *peak) {
    location found = locate(sw, peak);
    if (is_reflex(peak) && found.nearest) {
        split_strip(sw, found.nearest, peak);
    } else {
        strip *st = new_strip(sw, new_link(sw, peak), found.side, found.neighbour);
        set_end(st, LEFT, st->lowest);
        set_end(st, RIGHT, st->lowest);
    }
}

void sweep_rings(load *ld, sweep_memory *memory, grid_corner *corners, size_t count, corner_numbers *triangles) {
    LIST_RESERVE(ld, memory->events, count);
    event *events = memory->events.items;
    size_t peaks = 0;
    for (size_t i = 0; i < count; i++) {
        events[i] = (event){level_of(&corners[i]), &corners[i], kind_of(&corners[i])};
        peaks += events[i].kind == PEAK;
    }
    qsort(events, count, sizeof *events, compare_events);

    LIST_RESERVE(ld, memory->strips, peaks);
    LIST_RESERVE(ld, memory->links, count + 2 * peaks);
    sweep sw = {ld, NULL, memory->strips.items, memory->links.items, triangles};
    for (size_t i = 0; i < count; i++) {
        const grid_corner *corner = events[i].corner;
        switch (events[i].kind) {
        case VALLEY: pass_valley(&sw, corner); break;
        case ON_LEFT_EDGE: extend(&sw, corner->strips[LEFT], LEFT, corner); break;
        case ON_RIGHT_EDGE: extend(&sw, corner->strips[RIGHT], RIGHT, corner); break;
        case PEAK: pass_peak(&sw, corner); break;
        }
        load_tick(ld, 16);
    }
}
