/* Curves: numbers that change with time. Every kind of spline is held as a Bezier curve in time and value. */
#ifndef SKEL_CURVE_H
#define SKEL_CURVE_H

#include "load/load.h"

/* Times beyond this many seconds are taken for damage. */
#define LATEST_TIME 1e9f

/* From this many seconds on, a float is too coarse for a time: its step is 30 microseconds, or 0.15 mm at 5 m/s. */
#define LATE_TIME 256.0f

/* How a curve goes from one key to the next. */
typedef enum segment { SEGMENT_LINEAR, SEGMENT_STEP, SEGMENT_BEZIER } segment;

/* What a curve does before its first key or after its last. */
typedef enum behaviour {
    BEHAVIOUR_HOLD,
    BEHAVIOUR_GRADIENT,
    BEHAVIOUR_CYCLE,
    BEHAVIOUR_CYCLE_RELATIVE,
    BEHAVIOUR_OSCILLATE
} behaviour;

/* The two inner control points of one number's segment. Their times are fractions of the segment, from 0 to 1. */
typedef struct handles {
    float out_time, out_value, in_time, in_value;
} handles;

typedef struct curve {
    uint32_t key_count; /* at least 1 */
    uint32_t size;      /* numbers in a key */
    float *times;       /* from the origin of its clip, never decreasing */
    float *values;
    uint8_t *segments; /* a `segment` for each key */
    handles *handles;  /* `size` for each key, or NULL if no segment is a Bezier curve */
    behaviour before, after;
    const double *exact_times; /* on the file's timeline, where the file has more digits than `times`; or NULL */
} curve;

/* At a jump, a moment has two values: the one that leads up to it, and its own. */
typedef struct moment {
    double time;
    bool just_before;
} moment;

static inline bool has_reached(moment when, float time) {
    return when.just_before ? time < when.time : time <= when.time;
}

/* The last key that `when` has reached, or -1. */
int32_t search_key(const float *times, uint32_t count, moment when);

/* The same, given the result for a nearby moment. Moments in order mostly have that key again, or the next. */
static inline int32_t find_key(const float *times, uint32_t count, moment when, int32_t hint) {
    if ((uint32_t)hint >= count || !has_reached(when, times[hint])) return search_key(times, count, when);
    for (int32_t key = hint; key <= hint + 1; key++)
        if ((uint32_t)key + 1 == count || !has_reached(when, times[key + 1])) return key;
    return search_key(times, count, when);
}

/* A curve with room for its keys, all of them linear. */
curve curve_create(load *ld, uint32_t key_count, uint32_t size, bool with_handles);

/* One number along a segment, made ready to be asked many times. A zeroed one holds no moment. */
typedef struct curve_piece {
    double start, end, per_second;
    double value[4];  /* the terms of a cubic in the segment's parameter, the constant first */
    double time[4];   /* the same for the fraction of its time, if `is_weighted` */
    bool is_weighted; /* or else that fraction is the parameter itself */
} curve_piece;

/* The piece from `key` to the next, which must be later. */
void curve_find_piece(const curve *from, uint32_t key, uint32_t index, curve_piece *out);

/* The parameter at which a weighted piece reaches a fraction of its time. */
double piece_parameter(const curve_piece *of, double fraction);

static inline double cubic_at(const double terms[4], double s) {
    return terms[0] + s * (terms[1] + s * (terms[2] + s * terms[3]));
}

/* `time` is between its start and its end. */
static inline double piece_value(const curve_piece *of, double time) {
    const double fraction = (time - of->start) * of->per_second;
    return cubic_at(of->value, of->is_weighted ? piece_parameter(of, fraction) : fraction);
}

/* One number of the curve, given find_key's result. It holds outside its keys: see curve_unroll. */
double curve_value(const curve *from, int32_t key, double time, uint32_t index);

/* Whether the curve may jump at a key. */
static inline bool curve_jumps_at(const curve *from, uint32_t key) {
    return key > 0 && (from->segments[key - 1] == SEGMENT_STEP || from->times[key - 1] == from->times[key]);
}

/* How far one number can travel along the segment that starts at `key`. */
double curve_travel(const curve *from, uint32_t key, uint32_t index);

/* The same curve with its behaviours written out as keys, from `start` to `end` (unroll.c). */
curve curve_unroll(load *ld, const curve *from, float start, float end);

#endif
