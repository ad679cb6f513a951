/* Adds frames until playing straight from each to the next follows the exact motion closely enough. */
#include "bake/frames.h"

/* Of each lane's budget. The rest is left for dropping frames and for narrow keys. */
static const float refining_share = 0.75f;

/* The error of a cubic against its chord is at most this many times the larger of those at a third and two thirds. */
static const float peak_over_thirds = 1.3f;

/* A cusp makes a few very short stretches fail. When this many do between two breaks, the error is rounding noise,
 * which no number of frames would cure. */
static const double very_short = 1e-3;
enum { MOST_SHORT_FAILURES = 256, MOST_PIECES = 32 };

/* Shear has a pole wherever a joint is squashed flat, and each of those needs many more frames. */
enum { MOST_FAILURES_WITH_SHEAR = 4096 };

typedef struct sample {
    float time;
    skel_transform values[LANES];
} sample;

typedef struct refining {
    frames *block;
    float end; /* of the clip */
    int short_failures;
} refining;

static void evaluate(frames *block, moment when, sample *out) {
    out->time = (float)when.time;
    for (uint32_t i = 0; i < block->column_count; i++)
        motion_write(block->columns[i].lane->motion, when, &out->values[i]);
    load_tick(block->ld, 100 * (size_t)block->column_count);
}

static void add_frame(frames *block, const sample *next) {
    const size_t frame = block->times.count;
    LIST_ADD(block->ld, block->times, next->time);
    LIST_RESERVE(block->ld, block->values, block->column_count);
    block->values.count += block->column_count;
    skel_transform *row = memcpy(frames_row(block, frame), next->values, block->column_count * sizeof *row);
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (frame) align_rotation(&row[i], &frames_row(block, frame - 1)[i]);
        /* Shear magnifies an error of scale, and can peak between the keys at which the levers were found. */
        lane *of = block->columns[i].lane;
        const float shear = squared_shear(&row[i]);
        if (shear > 0)
            of->levers[STREAM_SCALE] = glm_max(of->levers[STREAM_SCALE], of->matrix_lever * (1 + sqrtf(shear)));
    }
}

static float error_between(const frames *block, const sample *a, const sample *b, uint32_t index) {
    const lane *of = block->columns[index].lane;
    skel_transform end = b->values[index];
    align_rotation(&end, &a->values[index]);
    if (motion_is_straight(of->motion)) return slerp_error(of, &a->values[index], &end);
    float error = 0;
    for (int third = 1; third <= 2; third++) {
        const skel_transform exact =
            motion_at(of->motion, (moment){a->time + ((double)b->time - a->time) * third / 3, false});
        error =
            glm_max(error, playing_error(&block->columns[index], &a->values[index], &end, (float)third / 3, &exact));
    }
    return peak_over_thirds * error;
}

static bool gives_up(const refining *work, double length, const skel_transform *at) {
    return length < very_short &&
           work->short_failures > (squared_shear(at) > 0 ? MOST_FAILURES_WITH_SHEAR : MOST_SHORT_FAILURES);
}

/* Where a joint is squashed flat, its rotation and shear leap although its matrix hardly changes. Nothing between two
 * such frames is near the truth, but over a very short stretch the first of them is. */
static float error_of_holding(const frames *block, const sample *a, const sample *b, uint32_t index) {
    const lane *of = block->columns[index].lane;
    if (!block->may_hold || (double)b->time - a->time >= very_short || motion_is_straight(of->motion)) return INFINITY;
    const skel_transform middle = motion_at(of->motion, (moment){((double)a->time + b->time) / 2, false});
    return glm_max(whole_error(of, &a->values[index], &middle), whole_error(of, &a->values[index], &b->values[index]));
}

/* The columns in `held` stay as they are at `a`, and then jump. They stay for good at the clip's end, whose frame is
 * reached by a lerp: its rounding would be magnified by the shear of a flat joint. */
static void end_stretch(const refining *work, const sample *a, const sample *b, uint32_t held) {
    frames *block = work->block;
    if (held) {
        sample before = *b;
        for (uint32_t i = 0; i < block->column_count; i++)
            if (held >> i & 1) before.values[i] = a->values[i];
        add_frame(block, &before);
    }
    if (!held || b->time < work->end) add_frame(block, b);
}

/* Adds frames after `a` up to `b`. Columns that are not in `unproven` have passed on a stretch that holds this one. */
static void refine(refining *work, const sample *a, const sample *b, uint32_t unproven) {
    frames *block = work->block;
    const double length = (double)b->time - a->time;
    const float middle = (float)(a->time + length / 2);
    if (middle <= a->time || middle >= b->time || length < 1e-9) unproven = 0; /* no time lies between them */

    float worst = 0;
    uint32_t held = 0;
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (!(unproven >> i & 1)) continue;
        lane *each = block->columns[i].lane;
        const float allowed = refining_share * each->budget, error = error_between(block, a, b, i);
        const float of_holding = error > allowed ? error_of_holding(block, a, b, i) : INFINITY;
        if (glm_min(error, of_holding) > allowed && !gives_up(work, length, &a->values[i])) {
            /* The error falls with the square of the length, and that of slerp's stand-in with its seventh power. */
            worst = glm_max(worst, motion_is_straight(each->motion) ? 2 : 1.05f * sqrtf(error / allowed));
        } else {
            each->spent = glm_max(each->spent, glm_min(error, of_holding));
            held |= (uint32_t)(of_holding < error) << i;
            unproven &= ~(1u << i);
        }
    }
    if (!unproven) {
        end_stretch(work, a, b, held);
        return;
    }

    unproven |= held;
    work->short_failures += length < very_short;
    /* Long stretches are cut coarsely first, so that their quiet parts get fewer frames. */
    const int pieces = worst > MOST_PIECES ? 4 : (int)ceilf(worst);
    sample inner[2];
    const sample *from = a;
    for (int i = 1; i < pieces; i++) {
        const float time = (float)(a->time + length * i / pieces);
        if (time <= from->time || time >= b->time) continue;
        sample *to = &inner[from == &inner[0]];
        evaluate(block, (moment){time, false}, to);
        refine(work, from, to, unproven);
        from = to;
    }
    refine(work, from, b, from == a ? 0 : unproven);
}

size_t frames_refine(frames *block, float start, float end) {
    load *ld = block->ld;
    break_list breaks = {0};
    breaks_append(ld, &breaks, (break_point){start, false});
    breaks_append(ld, &breaks, (break_point){end, false});
    for (uint32_t i = 0; i < block->column_count; i++)
        breaks_merge(ld, &breaks, motion_breaks(block->columns[i].lane->motion));
    LIST_RESERVE(ld, block->values, breaks.count * block->column_count);

    sample ends[2] = {0}, *from = &ends[0], *to = &ends[1];
    evaluate(block, (moment){start, false}, from);
    add_frame(block, from);
    FOR_LIST (const break_point, next, breaks) {
        if (next->time <= start || next->time > end) continue;
        evaluate(block, (moment){next->time, next->jumps}, to);
        refine(&(refining){block, end, 0}, from, to, (1u << block->column_count) - 1);
        if (next->jumps) {
            evaluate(block, (moment){next->time, false}, to);
            add_frame(block, to);
        }
        sample *done = from;
        from = to;
        to = done;
    }
    LIST_RELEASE(ld, breaks);
    return breaks.count;
}
