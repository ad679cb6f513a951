/* Finds a blend space's Delaunay triangles and its outline, by gift wrapping.
 *
 * Points are put on a grid of whole numbers, where doubles say exactly which side of a line each is on. */
#include "graph/build.h"
#include "graph/space.h"

enum { GRID = 1 << 13, CLOSEST = 8 };

/* A triangle with an angle beyond 175 degrees, which has this cosine, stands for a line. Idle, walk and run are on one,
 * but for the noise of their measurement, and a walk must not be made of idle and run. */
static const double flattest = -0.996;

/* An edge of a triangle, which lies on its left. */
typedef struct side {
    int32_t from, to;
    bool is_kept, is_shortcut; /* its triangle is; it is the long side of one that stands for a line */
} side;

typedef struct wrapping {
    int count;
    double (*points)[2];
    side *sides; /* three for each triangle */
    int side_count;
} wrapping;

/* Of the ways from `origin` to `a` and to `b`. */
static double dot(const wrapping *self, int origin, int a, int b) {
    const double *o = self->points[origin], *p = self->points[a], *q = self->points[b];
    return (p[0] - o[0]) * (q[0] - o[0]) + (p[1] - o[1]) * (q[1] - o[1]);
}

static double cross(const wrapping *self, int origin, int a, int b) {
    const double *o = self->points[origin], *p = self->points[a], *q = self->points[b];
    return (p[0] - o[0]) * (q[1] - o[1]) - (p[1] - o[1]) * (q[0] - o[0]);
}

static const side *find_side(const wrapping *self, int from, int to) {
    for (const side *each = self->sides; each < self->sides + self->side_count; each++)
        if (each->from == from && each->to == to) return each;
    return NULL;
}

/* Delaunay's triangles are the underside of the points lifted to the height x^2 + y^2. Points on one circle, as those
 * of a square are, would tie, so each is lifted by a little more of its own. */
static double nudge(int point) {
    return key_within(key_within(1, (uint32_t)point), 0) * 0x1p-36;
}

/* Of the points on the left of an edge, the one that sees it at the widest angle, whose cotangent is dot / cross. */
static int apex_of(const wrapping *self, int a, int b) {
    int apex = SKEL_NONE;
    double least = INFINITY;
    for (int c = 0; c < self->count; c++) {
        const double area = cross(self, a, b, c), along = dot(self, a, b, c) / dot(self, a, b, b);
        if (area <= 0) continue;
        const double cotangent = (dot(self, c, a, b) + nudge(c) - nudge(a) - along * (nudge(b) - nudge(a))) / area;
        if (cotangent < least) least = cotangent, apex = c;
    }
    return apex;
}

static void add_triangle(wrapping *self, int a, int b) {
    const int corners[3] = {a, b, find_side(self, a, b) ? SKEL_NONE : apex_of(self, a, b)};
    if (corners[2] == SKEL_NONE || self->side_count == 6 * self->count) return;
    side *added = &self->sides[self->side_count];
    self->side_count += 3;
    for (int i = 0; i < 3; i++) {
        const int from = corners[i], to = corners[(i + 1) % 3], apex = corners[(i + 2) % 3];
        const double cosine = dot(self, apex, from, to) / sqrt(dot(self, apex, from, from) * dot(self, apex, to, to));
        added[i] = (side){from, to, false, cosine < flattest};
    }
    for (int i = 0; i < 3; i++)
        added[i].is_kept = !(added[0].is_shortcut || added[1].is_shortcut || added[2].is_shortcut);
}

/* A point and its nearest neighbour are always an edge. */
static void wrap(wrapping *self) {
    int nearest = 1;
    for (int i = 2; i < self->count; i++)
        if (dot(self, 0, i, i) < dot(self, 0, nearest, nearest)) nearest = i;
    add_triangle(self, 0, nearest);
    add_triangle(self, nearest, 0);
    for (int i = 0; i < self->side_count; i++) add_triangle(self, self->sides[i].to, self->sides[i].from);
}

static edge edge_of(int a, int b) {
    return (edge){{a < b ? a : b, a < b ? b : a}};
}

static triangle triangle_of(const space *of, const side sides[3]) {
    const edge low = edge_of(sides[0].from, sides[1].from), high = edge_of(low.ends[1], sides[2].from);
    const edge rest = edge_of(low.ends[0], high.ends[0]);
    triangle made = {{rest.ends[0], rest.ends[1], high.ends[1]}, {{0}}};
    /* Cramer's rule, for position - a = weight 1 * (b - a) + weight 2 * (c - a). */
    const float *a = of->points[made.corners[0]], *b = of->points[made.corners[1]], *c = of->points[made.corners[2]];
    const double rows[2][2] = {{c[1] - a[1], a[0] - c[0]}, {a[1] - b[1], b[0] - a[0]}};
    const double area = rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0];
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 2; k++) made.to_weights[i][k] = (float)(rows[i][k] / area);
        made.to_weights[i][2] = (float)(-(rows[i][0] * a[0] + rows[i][1] * a[1]) / area);
    }
    return made;
}

/* An edge of the outline has a triangle on one side only, or is part of what stands for a line. */
static bool is_on_outline(const wrapping *self, const side *own) {
    const side *twin = find_side(self, own->to, own->from);
    if (own->is_kept || (twin && twin->is_kept)) return own->is_kept && !(twin && twin->is_kept);
    return !own->is_shortcut && !(twin && (twin->is_shortcut || twin < own));
}

/* For points that are all on one line: the next after one of them. */
static int next_in_line(const wrapping *self, int point) {
    int next = SKEL_NONE;
    for (int i = 0; i < self->count; i++)
        if (dot(self, 0, 1, i) > dot(self, 0, 1, point) &&
            (next == SKEL_NONE || dot(self, 0, 1, i) < dot(self, 0, 1, next)))
            next = i;
    return next;
}

bool skel_space_build(builder *with, space *self, int twins[2]) {
    const int count = self->point_count;
    twins[0] = SKEL_NONE;
    wrapping work = {.count = count};
    triangle *triangles = NULL;
    edge *outline = NULL;
    if (!skel_build_spend(with, 64 * (int64_t)count * count) ||
        !(work.points = skel_build_allocate(with, count, sizeof *work.points)) ||
        !(work.sides = BUILD_NEW(with, side, 6 * count)) || !(triangles = BUILD_NEW(with, triangle, 2 * count)) ||
        !(outline = BUILD_NEW(with, edge, 6 * count)))
        return false;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++) work.points[i][k] = round(((double)self->points[i][k] - self->points[0][k]) * GRID);
        for (int earlier = 0; earlier < i; earlier++)
            if (dot(&work, i, earlier, earlier) < CLOSEST * CLOSEST) return twins[0] = earlier, twins[1] = i, false;
    }
    if (count > 1) wrap(&work);
    for (int i = 0; i < work.side_count; i++) {
        if (i % 3 == 0 && work.sides[i].is_kept) triangles[self->triangle_count++] = triangle_of(self, &work.sides[i]);
        if (is_on_outline(&work, &work.sides[i]))
            outline[self->edge_count++] = edge_of(work.sides[i].from, work.sides[i].to);
    }
    for (int i = 0; count > 1 && !work.side_count && i < count; i++)
        if (next_in_line(&work, i) != SKEL_NONE) outline[self->edge_count++] = edge_of(i, next_in_line(&work, i));
    self->triangles = triangles;
    self->outline = outline;
    return true;
}
