/* Writes out what a curve does before its first key and after its last, so that nothing else need know. */
#include "document/curve.h"

#include <math.h>

typedef struct unrolling {
    const curve *from;
    curve to;
    uint32_t last; /* key of `from` */
    double length;
} unrolling;

static float value_of(const curve *from, uint32_t key, uint32_t index) {
    return from->values[(size_t)key * from->size + index];
}

/* Appends a key with the values of `key`, raised by `laps` times the curve's whole change. Returns its handles. */
static handles *add_key(unrolling *work, double time, uint32_t key, double laps, segment kind) {
    curve *to = &work->to;
    const uint32_t added = to->key_count++;
    to->times[added] = added ? fmaxf((float)time, to->times[added - 1]) : (float)time;
    to->segments[added] = (uint8_t)kind;
    for (uint32_t i = 0; i < to->size; i++) {
        double change = (double)value_of(work->from, work->last, i) - value_of(work->from, 0, i);
        to->values[(size_t)added * to->size + i] = (float)(value_of(work->from, key, i) + laps * change);
    }
    return kind == SEGMENT_BEZIER ? &to->handles[(size_t)added * to->size] : NULL;
}

static void add_lap(unrolling *work, double lap, bool relative) {
    const curve *from = work->from;
    for (uint32_t key = 0; key <= work->last; key++) {
        segment kind = key < work->last ? from->segments[key] : SEGMENT_LINEAR;
        /* The last key of a lap and the first of the next must get the very same time. */
        double time =
            key < work->last ? from->times[key] + lap * work->length : from->times[0] + (lap + 1) * work->length;
        handles *added = add_key(work, time, key, relative ? lap : 0, kind);
        for (uint32_t i = 0; added && from->handles && i < from->size; i++) {
            float rise = work->to.values[(size_t)(work->to.key_count - 1) * from->size + i] - value_of(from, key, i);
            added[i] = from->handles[(size_t)key * from->size + i];
            added[i].out_value += rise;
            added[i].in_value += rise;
        }
    }
}

static void add_lap_backwards(unrolling *work, double lap) {
    const curve *from = work->from;
    for (uint32_t key = work->last + 1; key-- > 0;) {
        segment kind = key > 0 ? from->segments[key - 1] : SEGMENT_LINEAR;
        double time = from->times[0] + (lap + 1) * work->length - ((double)from->times[key] - from->times[0]);
        handles *added = add_key(work, time, key, 0, kind);
        /* Backwards, a step jumps at its start. */
        if (kind == SEGMENT_STEP) add_key(work, time, key - 1, 0, kind);
        for (uint32_t i = 0; added && from->handles && i < from->size; i++) {
            const handles *forwards = &from->handles[(size_t)(key - 1) * from->size + i];
            added[i] =
                (handles){1 - forwards->in_time, forwards->in_value, 1 - forwards->out_time, forwards->out_value};
        }
    }
}

/* Appends a key at `time` on the line through the keys `end` and `inner`. */
static void add_gradient(unrolling *work, float time, uint32_t end, uint32_t inner) {
    const curve *from = work->from;
    add_key(work, time, end, 0, SEGMENT_LINEAR);
    const double span = (double)from->times[inner] - from->times[end];
    float *values = &work->to.values[(size_t)(work->to.key_count - 1) * from->size];
    for (uint32_t i = 0; span != 0 && i < from->size; i++)
        values[i] += (float)((value_of(from, inner, i) - (double)values[i]) * (time - (double)from->times[end]) / span);
}

curve curve_unroll(load *ld, const curve *from, float start, float end) {
    unrolling work = {.from = from, .last = from->key_count - 1};
    const float first_time = from->times[0], last_time = from->times[work.last];
    work.length = (double)last_time - first_time;
    const behaviour before = start < first_time ? from->before : BEHAVIOUR_HOLD;
    const behaviour after = end > last_time ? from->after : BEHAVIOUR_HOLD;
    if (work.length == 0 || (before == BEHAVIOUR_HOLD && after == BEHAVIOUR_HOLD)) return *from;

    /* Lap 0 is the curve itself. A lap that ends just at `end` is the last, so a cycle ends on its last key. */
    double first_lap = floor((start - (double)first_time) / work.length);
    double last_lap = ceil((end - (double)last_time) / work.length);
    if (before < BEHAVIOUR_CYCLE) first_lap = after < BEHAVIOUR_CYCLE ? 0 : fmax(first_lap, 0);
    if (after < BEHAVIOUR_CYCLE) last_lap = before < BEHAVIOUR_CYCLE ? 0 : fmin(last_lap, 0);
    const double lap_count = fmax(last_lap - first_lap, 0) + 1, room = lap_count * 2 * from->key_count + 2;
    if (room > INT32_MAX / 2)
        load_fail(ld, SKEL_ERROR_LIMIT, (place){ld->path, 0}, "a curve repeats %.0f times, past the memory limit",
                  lap_count);
    work.to = curve_create(ld, (uint32_t)room, from->size, from->handles != NULL);
    work.to.key_count = 0;

    if (before == BEHAVIOUR_GRADIENT) add_gradient(&work, start, 0, 1);
    for (uint32_t i = 0; i < (uint32_t)lap_count; i++) {
        const double lap = first_lap + i;
        const behaviour kind = lap < 0 ? before : after;
        if (kind == BEHAVIOUR_OSCILLATE && fmod(lap, 2) != 0)
            add_lap_backwards(&work, lap);
        else
            add_lap(&work, lap, kind == BEHAVIOUR_CYCLE_RELATIVE);
        load_tick(ld, (size_t)from->key_count * from->size);
    }
    if (after == BEHAVIOUR_GRADIENT) add_gradient(&work, end, work.last, work.last - 1);
    return work.to;
}
