#include "document/curve.h"

#include <math.h>

int32_t search_key(const float *times, uint32_t count, moment when) {
    int32_t low = -1, high = (int32_t)count; /* `low` has been reached and `high` has not */
    if (!count || !has_reached(when, times[0])) return low;
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        *(has_reached(when, times[middle]) ? &low : &high) = middle;
    }
    return low;
}

curve curve_create(load *ld, uint32_t key_count, uint32_t size, bool with_handles) {
    return (curve){.key_count = key_count,
                   .size = size,
                   .times = NEW_RAW(ld, float, key_count),
                   .values = NEW_RAW(ld, float, (size_t)key_count *size),
                   .segments = NEW(ld, uint8_t, key_count),
                   .handles = with_handles ? NEW(ld, handles, (size_t)key_count * size) : NULL};
}

/* The parameter at which a Bezier curve from 0 to 1, with inner control points in that range, reaches `target`. It is
 * Newton's method, kept inside a shrinking bracket. */
static double solve_bezier(double out, double in, double target) {
    const double c1 = 3 * out, c2 = 3 * in - 6 * out, c3 = 1 + 3 * (out - in);
    double low = 0, high = 1, s = target;
    for (int i = 0; i < 64; i++) {
        double miss = ((c3 * s + c2) * s + c1) * s - target, slope = (3 * c3 * s + 2 * c2) * s + c1;
        if (fabs(miss) <= 1e-9 * slope) break;
        *(miss < 0 ? &low : &high) = s;
        s = slope > 0 ? s - miss / slope : low;
        if (!(s > low && s < high)) s = (low + high) / 2;
    }
    return s;
}

/* The terms are those of (1 - s)^3 start + 3 (1 - s)^2 s out + 3 (1 - s) s^2 in + s^3 end, multiplied out. */
bool curve_find_piece(const curve *from, uint32_t key, uint32_t index, curve_piece *out) {
    const size_t at = (size_t)key * from->size + index;
    const double start = from->values[at], rise = from->values[at + from->size] - start;
    *out = (curve_piece){from->times[key], from->times[key + 1], 0, {start}};
    out->per_second = 1 / (out->end - out->start);
    if (from->segments[key] == SEGMENT_LINEAR) out->terms[1] = rise;
    if (from->segments[key] != SEGMENT_BEZIER) return true;

    const handles *inner = &from->handles[at];
    const double to_out = inner->out_value - start, to_in = inner->in_value - start;
    out->terms[1] = 3 * to_out;
    out->terms[2] = 3 * (to_in - 2 * to_out);
    out->terms[3] = rise + 3 * (to_out - to_in);
    /* With handles at the thirds, as most are, time is the parameter itself. */
    return (inner->out_time == 1.0f / 3 && inner->in_time == 2.0f / 3) || (rise == 0 && to_out == 0 && to_in == 0);
}

double curve_value(const curve *from, int32_t key, double time, uint32_t index) {
    const size_t at = (size_t)(key < 0 ? 0 : key) * from->size + index;
    if (key < 0 || (uint32_t)key + 1 == from->key_count || from->segments[key] == SEGMENT_STEP ||
        time == from->times[key])
        return from->values[at];
    if (time >= from->times[key + 1]) return from->values[at + from->size];

    curve_piece piece;
    if (curve_find_piece(from, (uint32_t)key, index, &piece)) return piece_value(&piece, time);
    const handles *inner = &from->handles[at];
    return piece_at_fraction(&piece,
                             solve_bezier(inner->out_time, inner->in_time, (time - piece.start) * piece.per_second));
}

bool curve_jumps_at(const curve *from, uint32_t key) {
    return key > 0 && (from->segments[key - 1] == SEGMENT_STEP || from->times[key - 1] == from->times[key]);
}

double curve_travel(const curve *from, uint32_t key, uint32_t index) {
    const size_t at = (size_t)key * from->size + index;
    const double start = from->values[at], end = from->values[at + from->size];
    if (from->segments[key] != SEGMENT_BEZIER) return fabs(end - start);
    const double out = from->handles[at].out_value, in = from->handles[at].in_value;
    return fabs(out - start) + fabs(in - out) + fabs(end - in);
}
