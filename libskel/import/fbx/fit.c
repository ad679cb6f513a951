/* Follows a function of time with linear keys, halving each stretch until a line is close enough. */
#include "fbx/animation.h"

#include "evaluate/stack.h"
#include "maths.h"

static const float allowed_error = 1e-5f, shortest_stretch = 1e-4f;

/* Where a stretch is probed. No simple fractions, or whole turns of a wheel could hide between them. */
static const double probes[] = {0.236, 0.382, 0.764};

enum { MOST_HALVINGS = 16 };

typedef struct fitting {
    load *ld;
    const time_function *of;
    LIST(float) times, values;
    float *probed;
    float *ends; /* a key for each depth of halving */
} fitting;

float curve_number_at(const curve *keys, moment when) {
    return (float)curve_value(keys, find_key(keys->times, keys->key_count, when, 0), when.time, 0);
}

static void evaluate(const fitting *work, moment when, float *out) {
    work->of->at(work->of->context, when, out);
    for (uint32_t i = 0; i < work->of->size; i++)
        out[i] = isnan(out[i]) ? 0 : glm_clamp(out[i], -LARGEST_LENGTH, LARGEST_LENGTH);
    load_tick(work->ld, 100 + work->of->size);
}

static float *last_key(const fitting *work) {
    return work->values.items + work->values.count - work->of->size;
}

static void add_key(fitting *work, float time, const float *numbers) {
    LIST_ADD(work->ld, work->times, time);
    for (uint32_t i = 0; i < work->of->size; i++) LIST_ADD(work->ld, work->values, numbers[i]);
}

static void align(const fitting *work, float *numbers) {
    if (work->of->is_quaternion && glm_vec4_dot(numbers, last_key(work)) < 0) glm_vec4_negate(numbers);
}

static bool is_line(const fitting *work, double start, double end, const float *at_end) {
    const float *at_start = last_key(work);
    for (size_t probe = 0; probe < COUNT_OF(probes); probe++) {
        evaluate(work, (moment){start + probes[probe] * (end - start), false}, work->probed);
        align(work, work->probed);
        for (uint32_t i = 0; i < work->of->size; i++) {
            const float on_line = glm_lerp(at_start[i], at_end[i], (float)probes[probe]);
            if (fabsf(work->probed[i] - on_line) > allowed_error * fmaxf(fabsf(on_line), 1)) return false;
        }
    }
    return true;
}

/* Adds keys up to `end`, where the function is as this depth's key says. */
static void fit_to(fitting *work, float end, size_t depth) {
    float *at_end = work->ends + depth * work->of->size;
    for (;; depth++) {
        const float start = work->times.items[work->times.count - 1], middle = start + (end - start) / 2;
        align(work, at_end);
        const bool can_halve =
            depth < MOST_HALVINGS && end - start > shortest_stretch && start < middle && middle < end;
        if (!can_halve || is_line(work, start, end, at_end)) break;
        evaluate(work, (moment){middle, false}, work->ends + (depth + 1) * work->of->size);
        fit_to(work, middle, depth + 1);
    }
    add_key(work, end, at_end);
}

static void fit_to_break(fitting *work, break_point next) {
    evaluate(work, (moment){next.time, next.jumps}, work->ends);
    fit_to(work, next.time, 0);
    if (!next.jumps) return;
    evaluate(work, (moment){next.time, false}, work->ends);
    add_key(work, next.time, work->ends);
}

curve curve_fit(load *ld, const time_function *of, const doc_clip *clip) {
    fitting work = {.ld = ld,
                    .of = of,
                    .probed = NEW_RAW(ld, float, of->size),
                    .ends = NEW_RAW(ld, float, (size_t)(MOST_HALVINGS + 1) * of->size)};
    evaluate(&work, (moment){clip->start, false}, work.ends);
    add_key(&work, clip->start, work.ends);
    FOR_LIST (const break_point, each, of->breaks)
        if (each->time > clip->start && each->time <= clip->end) fit_to_break(&work, *each);
    if (work.times.items[work.times.count - 1] < clip->end) fit_to_break(&work, (break_point){clip->end, false});
    RELEASE(ld, work.ends, (size_t)(MOST_HALVINGS + 1) * of->size);
    return (curve){.key_count = (uint32_t)work.times.count,
                   .size = of->size,
                   .times = work.times.items,
                   .values = work.values.items,
                   .segments = NEW(ld, uint8_t, work.times.count)};
}
