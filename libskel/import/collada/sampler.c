/* Reads a <sampler>, and turns each kind of spline into Bezier segments. */
#include "collada/reader.h"

#include "maths.h"

typedef enum interpolation { LINEAR, STEP, BEZIER, HERMITE, CARDINAL, BSPLINE } interpolation;

/* A usable key, and where it is in the sources. */
typedef struct key {
    double time;
    uint32_t record;
    interpolation kind;
} key;

typedef struct sampling {
    load *ld;
    const element *sampler;
    source values;
    const source *in_tangents, *out_tangents;
    uint32_t size;
    float *spare; /* room for one key's numbers */
    key *keys;
    uint32_t count;
} sampling;

typedef struct control_point {
    double time, value;
} control_point;

static int by_time(const void *left, const void *right) {
    const key *a = left, *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (a->record < b->record ? -1 : 1);
}

static void list_keys(sampling *work, const source *times) {
    const size_t count = times->count < work->values.count ? times->count : work->values.count;
    if (times->count != work->values.count)
        load_warn(work->ld, SKEL_WARNING_VALUE, place_of(work->sampler), "<sampler> has %zu times but %zu values",
                  times->count, work->values.count);
    work->keys = NEW_RAW(work->ld, key, count);
    bool is_in_order = true;
    for (uint32_t record = 0; record < count; record++) {
        const double time = source_time(times, record, 0);
        const float *values = source_record(&work->values, record, work->size, work->spare);
        int missing = 0;
        for (uint32_t i = 0; i < work->size; i++) missing += values[i] != values[i];
        if (missing || !(fabs(time) < LATEST_TIME)) continue;
        is_in_order &= !work->count || work->keys[work->count - 1].time <= time;
        work->keys[work->count++] = (key){time, record, LINEAR};
    }
    if (work->count < count)
        load_warn(work->ld, SKEL_WARNING_VALUE, place_of(work->sampler),
                  "<sampler> has %zu keys that are not finite; they are dropped", count - work->count);
    if (is_in_order) return;
    load_warn(work->ld, SKEL_WARNING_VALUE, place_of(work->sampler),
              "<sampler> has keys out of order; they are sorted");
    qsort(work->keys, work->count, sizeof(key), by_time);
}

/* Returns whether any segment is a spline. */
static bool read_kinds(sampling *work, const source *names) {
    static const char *const words[] = {"LINEAR", "STEP", "BEZIER", "HERMITE", "CARDINAL", "BSPLINE", NULL};
    const bool has_tangents = work->in_tangents && work->out_tangents;
    bool has_splines = false;
    const char *last_name = "LINEAR";
    int kind = LINEAR;
    for (uint32_t i = 0; names && names->count && i + 1 < work->count; i++) {
        const char *name =
            source_name(names, work->keys[i].record < names->count ? work->keys[i].record : names->count - 1);
        if (!same_text(name, last_name)) kind = word_index(last_name = name, words, SKEL_NONE);
        if (kind == SKEL_NONE) {
            load_warn(work->ld, SKEL_WARNING_VALUE, place_of(names->array),
                      "<%s> has the interpolation \"%s\"; LINEAR is played", names->array->tag, name);
            kind = LINEAR;
        }
        if ((kind == BEZIER || kind == HERMITE) && !has_tangents) kind = LINEAR;
        work->keys[i].kind = (interpolation)kind;
        has_splines |= kind >= BEZIER;
    }
    return has_splines;
}

static control_point along(control_point from, double factor, control_point direction) {
    return (control_point){from.time + factor * direction.time, from.value + factor * direction.value};
}

/* Key `k` as a point. Beyond either end, the key next to that end is mirrored. */
static control_point key_point(const sampling *work, int64_t k, uint32_t index) {
    const int64_t end = k < 0 ? 0 : k >= work->count ? work->count - 1 : k;
    const key *last = &work->keys[end], *inner = &work->keys[2 * end - k];
    const double value = source_number(&work->values, last->record, index);
    return (control_point){2.0 * last->time - inner->time,
                           2 * value - source_number(&work->values, inner->record, index)};
}

/* A tangent has a time for each number, one time for all of them, or none, in which case its time is NaN. */
static control_point tangent_of(const sampling *work, const source *from, uint32_t k, uint32_t index) {
    const uint32_t record = work->keys[k].record, size = work->values.width;
    if (record >= from->count) return (control_point){NAN, NAN};
    if (from->width >= 2 * size)
        return (control_point){source_time(from, record, 2 * index), source_number(from, record, 2 * index + 1)};
    if (from->width == size + 1)
        return (control_point){source_time(from, record, 0), source_number(from, record, 1 + index)};
    return (control_point){NAN, source_number(from, record, index)};
}

/* The inner control point next to one end of segment `k`: `side` is 0 for its start and 1 for its end. */
static control_point handle_of(const sampling *work, uint32_t k, uint32_t side, uint32_t index) {
    const interpolation kind = work->keys[k].kind;
    const control_point own = key_point(work, k + side, index), other = key_point(work, k + 1 - side, index);
    const control_point third = along(own, 1.0 / 3, along(other, -1, own));
    const double outwards = side ? -1 : 1;
    if (kind == BSPLINE) return third;
    if (!work->in_tangents || !work->out_tangents)
        return along(
            own, outwards / 6,
            along(key_point(work, (int64_t)k + side + 1, index), -1, key_point(work, (int64_t)k + side - 1, index)));

    const control_point tangent = tangent_of(work, side ? work->in_tangents : work->out_tangents, k + side, index);
    const double factor = kind == BEZIER ? outwards : outwards / 3;
    if (isnan(tangent.value)) return third;
    if (isnan(tangent.time)) return (control_point){third.time, own.value + factor * tangent.value};
    return kind == BEZIER ? tangent : along(own, factor, tangent);
}

/* Inside a B-spline, the curve misses its keys. */
static void move_inner_keys(const sampling *work, double *times, curve *out) {
    for (uint32_t k = 1; k + 1 < work->count; k++) {
        if (work->keys[k - 1].kind != BSPLINE || work->keys[k].kind != BSPLINE) continue;
        for (uint32_t i = 0; i < work->size; i++) {
            const control_point sum =
                along(along(key_point(work, k - 1, i), 4, key_point(work, k, i)), 1, key_point(work, k + 1, i));
            times[k] = sum.time / 6;
            out->values[(size_t)k * work->size + i] = (float)(sum.value / 6);
        }
    }
}

/* A control time outside its segment is clamped, so that the curve has one value at each time. */
static float fraction_of(const double *times, uint32_t k, double time) {
    const double length = times[k + 1] - times[k];
    return length > 0 ? (float)fmin(fmax((time - times[k]) / length, 0), 1) : 0;
}

static void make_handles(const sampling *work, double *times, curve *out) {
    move_inner_keys(work, times, out);
    for (uint32_t k = 0; k + 1 < work->count; k++) {
        for (uint32_t i = 0; work->keys[k].kind >= BEZIER && i < work->size; i++) {
            const control_point first = handle_of(work, k, 0, i), second = handle_of(work, k, 1, i);
            out->handles[(size_t)k * work->size + i] =
                (handles){fraction_of(times, k, first.time), (float)first.value, fraction_of(times, k, second.time),
                          (float)second.value};
        }
    }
}

/* 1.5 has attributes for this. In 1.4, Maya's exporters put it beside the key times. */
static behaviour behaviour_of(const element *sampler, const char *attribute_name, const source *times,
                              const char *maya_tag) {
    static const char *const words[] = {"LINEAR", "GRADIENT", "CYCLE", "CYCLE_RELATIVE", "OSCILLATE", NULL};
    const char *word = attribute_of(sampler, attribute_name);
    const int found = word_index(word ? word : text_of(extra(times->element, maya_tag)), words, SKEL_NONE);
    return found == SKEL_NONE ? BEHAVIOUR_HOLD : found == 0 ? BEHAVIOUR_GRADIENT : (behaviour)found;
}

bool read_sampler(reader *r, const element *sampler, uint32_t most, curve *out, const element **output) {
    const source *times = number_source(r, input_with(sampler, "INPUT")),
                 *values = number_source(r, input_with(sampler, "OUTPUT"));
    sampling work = {.ld = r->ld, .sampler = sampler};
    if (times && values) {
        work.values = values->count == times->count * most ? source_regrouped(values, most) : *values;
        work.size = work.values.width < most ? work.values.width : most;
        work.spare = NEW_RAW(r->ld, float, work.size);
        list_keys(&work, times);
    }
    if (!work.count) {
        load_warn(r->ld, SKEL_WARNING_CHANNEL, place_of(sampler), "<sampler> \"%s\" has no keys", name_of(sampler));
        return false;
    }
    work.in_tangents = number_source(r, input_with(sampler, "IN_TANGENT"));
    work.out_tangents = number_source(r, input_with(sampler, "OUT_TANGENT"));
    const bool has_splines = read_kinds(&work, name_source(r, input_with(sampler, "INTERPOLATION")));

    *out = curve_create(r->ld, work.count, work.size, has_splines);
    double *exact_times = NEW_RAW(r->ld, double, work.count);
    for (uint32_t k = 0; k < work.count; k++) {
        const key *each = &work.keys[k];
        exact_times[k] = each->time;
        out->segments[k] = each->kind == LINEAR ? SEGMENT_LINEAR : each->kind == STEP ? SEGMENT_STEP : SEGMENT_BEZIER;
        memcpy(&out->values[(size_t)k * work.size], source_record(&work.values, each->record, work.size, work.spare),
               work.size * sizeof(float));
    }
    if (has_splines) make_handles(&work, exact_times, out);
    for (uint32_t k = 0; k < work.count; k++) out->times[k] = (float)exact_times[k];
    if (times->exact)
        out->exact_times = exact_times;
    else
        RELEASE(r->ld, exact_times, work.count);
    out->before = behaviour_of(sampler, "pre_behavior", times, "pre_infinity");
    out->after = behaviour_of(sampler, "post_behavior", times, "post_infinity");
    *output = values->element;
    RELEASE(r->ld, work.keys, times->count < work.values.count ? times->count : work.values.count);
    load_tick(r->ld, 10 * (size_t)work.count * work.size);
    return true;
}
