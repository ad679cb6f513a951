#include "document/curve.h"

#include <math.h>
#include <string.h>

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

/* Newton's method, kept inside a shrinking bracket. A step of d leaves a miss of at most d^2 times half the largest
 * second derivative, so handles that are nearly at the thirds take just one. */
double piece_parameter(const curve_piece *of, double fraction) {
    const double *terms = of->time, bend = fabs(terms[2]) + 3 * fabs(terms[3]);
    double low = 0, high = 1, s = fraction;
    for (int i = 0; i < 64; i++) {
        const double miss = cubic_at(terms, s) - fraction, slope = (3 * terms[3] * s + 2 * terms[2]) * s + terms[1];
        if (miss == 0) break;
        const double step = slope > 0 ? miss / slope : INFINITY;
        if (bend * step * step <= 1e-9 * slope) return s - step;
        *(miss < 0 ? &low : &high) = s;
        s = s - step > low && s - step < high ? s - step : (low + high) / 2;
    }
    return s;
}

/* Multiplies out (1 - s)^3 start + 3 (1 - s)^2 s out + 3 (1 - s) s^2 in + s^3 end. */
static void bezier_terms(double start, double out, double in, double end, double terms[4]) {
    terms[0] = start;
    terms[1] = 3 * (out - start);
    terms[2] = 3 * ((in - out) - (out - start));
    terms[3] = (end - start) - 3 * (in - out);
}

void curve_find_piece(const curve *from, uint32_t key, uint32_t index, curve_piece *out) {
    const size_t at = (size_t)key * from->size + index;
    const double start = from->values[at], end = from->values[at + from->size];
    out->start = from->times[key];
    out->end = from->times[key + 1];
    out->per_second = 1 / (out->end - out->start);
    if (from->segments[key] != SEGMENT_BEZIER) {
        memcpy(out->value, (double[4]){start, from->segments[key] == SEGMENT_LINEAR ? end - start : 0},
               sizeof out->value);
        out->is_weighted = false;
        return;
    }
    const handles *inner = &from->handles[at];
    bezier_terms(start, inner->out_value, inner->in_value, end, out->value);
    const bool is_flat = start == end && inner->out_value == start && inner->in_value == start;
    out->is_weighted = !is_flat && (inner->out_time != 1.0f / 3 || inner->in_time != 2.0f / 3);
    if (out->is_weighted) bezier_terms(0, inner->out_time, inner->in_time, 1, out->time);
}

double curve_value(const curve *from, int32_t key, double time, uint32_t index) {
    const size_t at = (size_t)(key < 0 ? 0 : key) * from->size + index;
    if (key < 0 || (uint32_t)key + 1 == from->key_count || from->segments[key] == SEGMENT_STEP ||
        time == from->times[key])
        return from->values[at];
    if (time >= from->times[key + 1]) return from->values[at + from->size];

    curve_piece piece;
    curve_find_piece(from, (uint32_t)key, index, &piece);
    return piece_value(&piece, time);
}

double curve_travel(const curve *from, uint32_t key, uint32_t index) {
    const size_t at = (size_t)key * from->size + index;
    const double start = from->values[at], end = from->values[at + from->size];
    if (from->segments[key] != SEGMENT_BEZIER) return fabs(end - start);
    const double out = from->handles[at].out_value, in = from->handles[at].in_value;
    return fabs(out - start) + fabs(in - out) + fabs(end - in);
}
