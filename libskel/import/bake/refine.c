#include "bake/refine.h"

/* A cusp makes a few very short pieces fail. When this many do between two breaks, the error is rounding noise, which
 * no number of knots would cure. Shear has a pole wherever a joint is squashed flat, and each of those needs more. */
static const double very_short = 1e-3;
enum { MOST_SHORT_FAILURES = 256, MOST_FAILURES_WITH_SHEAR = 4096 };

typedef struct refining {
    refiner *with;
    float end;
    int short_failures;
} refining;

static void evaluate(refiner *self, moment when, const knot *before, knot *out) {
    lane *of = self->lane;
    out->time = (float)when.time;
    motion_write(of->motion, when, &out->value);
    if (before) align_rotation(&out->value, &before->value);
    /* Shear magnifies an error of scale, and can peak between the keys at which the levers were found. */
    const float shear = squared_shear(&out->value);
    if (shear > 0) of->levers[STREAM_SCALE] = glm_max(of->levers[STREAM_SCALE], of->matrix_lever * (1 + sqrtf(shear)));
}

static bool gives_up(const refining *work, double length, const knot *at) {
    return length < very_short &&
           work->short_failures > (squared_shear(&at->value) > 0 ? MOST_FAILURES_WITH_SHEAR : MOST_SHORT_FAILURES);
}

/* Where a joint is squashed flat, its rotation and shear leap although its matrix hardly changes. Nothing between two
 * such knots is near the truth, but over a very short piece the first of them is. */
static float error_of_holding(const refiner *self, const knot *a, const knot *b) {
    const lane *of = self->lane;
    if (!self->may_hold || (double)b->time - a->time >= very_short || motion_is_straight(of->motion)) return INFINITY;
    const skel_transform middle = exact_between(of, a, b, 0.5);
    return glm_max(whole_error(of, &a->value, &middle), whole_error(of, &a->value, &b->value));
}

/* Adds knots after `a` up to `b`, whose sign it may change. */
static void refine_piece(refining *work, const knot *a, knot *b) {
    refiner *self = work->with;
    const double length = (double)b->time - a->time;
    const float middle = (float)(a->time + length / 2);
    align_rotation(&b->value, &a->value);
    if (middle <= a->time || middle >= b->time || length < 1e-9) { /* no time lies between them */
        self->add(self, b, false);
        return;
    }
    load_tick(self->ld, 200);
    const float error = self->try_piece(self, a, b);
    const float of_holding = error <= self->allowed ? INFINITY : error_of_holding(self, a, b);
    const bool holds = of_holding < error;
    if (!((holds ? of_holding : error) > self->allowed) || gives_up(work, length, a)) {
        self->lane->spent = glm_max(self->lane->spent, holds ? of_holding : error);
        if (holds) self->add(self, &(knot){b->time, a->value}, false);
        /* What is held stays so at the end, which a lerp reaches: a flat joint's shear would magnify its rounding. */
        if (!holds || b->time < work->end) self->add(self, b, !holds);
        return;
    }

    work->short_failures += length < very_short;
    const int pieces = self->pieces_for(self, error / self->allowed);
    knot inner[2];
    const knot *from = a;
    for (int i = 1; i < pieces; i++) {
        float time = (float)(a->time + length * i / pieces);
        if (from == a && i == pieces - 1 && (time <= a->time || time >= b->time)) time = middle;
        if (time <= from->time || time >= b->time) continue;
        knot *to = &inner[from == &inner[0]];
        evaluate(self, (moment){time, false}, NULL, to);
        refine_piece(work, from, to);
        from = to;
    }
    refine_piece(work, from, b);
}

const break_point *first_break_after(const break_list *breaks, float time) {
    size_t low = 0, high = breaks->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (breaks->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return breaks->items + low;
}

void refine(refiner *self, float start, float end) {
    const break_list *breaks = motion_breaks(self->lane->motion);
    knot ends[2], *from = &ends[0], *to = &ends[1];
    evaluate(self, (moment){start, false}, NULL, from);
    self->add(self, from, false);
    for (const break_point *each = first_break_after(breaks, start); from->time < end; each++) {
        const bool is_within = each < breaks->items + breaks->count && each->time <= end;
        const break_point next = is_within ? *each : (break_point){end, false};
        evaluate(self, (moment){next.time, next.jumps}, NULL, to);
        refine_piece(&(refining){self, end, 0}, from, to);
        if (next.jumps) {
            const knot before = *to;
            evaluate(self, (moment){next.time, false}, &before, to);
            self->add(self, to, false);
        }
        knot *done = from;
        from = to;
        to = done;
    }
}
