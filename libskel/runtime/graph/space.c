#include "graph/space.h"

/* Leaves out the weights that count as none. */
static inline void set_weights(const int32_t *indices, const float *weights, int count, weighting *out) {
    float sum = 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!(weights[i] > NO_WEIGHT)) continue;
        out->indices[kept] = indices[i];
        sum += out->weights[kept++] = weights[i];
    }
    for (int i = 0; kept < count && i < kept; i++) out->weights[i] /= sum;
    out->count = kept;
}

static inline bool is_in_triangle(const triangle *each, const float at[2], weighting *out) {
    const float slack = -1e-5f;
    float weights[3];
    for (int i = 0; i < 2; i++)
        weights[1 + i] = each->to_weights[i][0] * at[0] + each->to_weights[i][1] * at[1] + each->to_weights[i][2];
    weights[0] = 1 - weights[1] - weights[2];
    if (!(weights[0] >= slack && weights[1] >= slack && weights[2] >= slack)) return false;
    set_weights(each->corners, weights, 3, out);
    return true;
}

bool skel_space_inside(const space *self, const float at[2], int32_t *hint, weighting *out) {
    if (*hint < self->triangle_count && is_in_triangle(&self->triangles[*hint], at, out)) return true;
    for (int i = 0; i < self->triangle_count; i++) {
        if (!is_in_triangle(&self->triangles[i], at, out)) continue;
        *hint = i;
        return true;
    }
    return false;
}

static weighting along_edge(const edge *of, float fraction) {
    weighting result;
    set_weights(of->ends, (float[]){1 - fraction, fraction}, 2, &result);
    return result;
}

weighting skel_space_nearest(const space *self, const float at[2]) {
    const edge *nearest = &(const edge){{0, 0}};
    double least = INFINITY, best = 0;
    for (const edge *each = self->outline; each < self->outline + self->edge_count; each++) {
        const float *a = self->points[each->ends[0]], *b = self->points[each->ends[1]];
        const double way[2] = {b[0] - a[0], b[1] - a[1]}, gap[2] = {(double)at[0] - a[0], (double)at[1] - a[1]};
        const double along = (gap[0] * way[0] + gap[1] * way[1]) / (way[0] * way[0] + way[1] * way[1]);
        const double fraction = along < 0 ? 0 : along > 1 ? 1 : along;
        const double x = gap[0] - fraction * way[0], y = gap[1] - fraction * way[1];
        if (x * x + y * y < least) least = x * x + y * y, best = fraction, nearest = each;
    }
    return along_edge(nearest, (float)best);
}

/* The line from the origin through `at` cuts an edge whose ends lie on either side of it, in the ratio of their
 * distances from it. */
weighting skel_space_towards(const space *self, const float at[2]) {
    const edge *farthest = self->outline;
    float most = -INFINITY, best = 0;
    for (const edge *each = self->outline; each < self->outline + self->edge_count; each++) {
        const float *a = self->points[each->ends[0]], *b = self->points[each->ends[1]];
        const float a_side = at[0] * a[1] - at[1] * a[0], b_side = at[0] * b[1] - at[1] * b[0];
        if ((a_side > 0) == (b_side > 0)) continue;
        const float fraction = a_side / (a_side - b_side);
        const float reach = at[0] * (a[0] + fraction * (b[0] - a[0])) + at[1] * (a[1] + fraction * (b[1] - a[1]));
        if (reach > most) most = reach, best = fraction, farthest = each;
    }
    return along_edge(farthest, best);
}
