#include "codec/spline.h"

#include "bake/refine.h"

/* Shares of a lane's budget: for the whole fit, and the part of that below which a piece is not looked into. */
static const float fitting_share = 0.5f, trusted_share = 0.4f;

/* A lane with no more breaks than this gets a finer fit: exactness is then worth more than the bytes. */
static const float fine_share = 0.01f;
enum { FEW_BREAKS = 8 };

/* The error between the times at which a piece is checked can be this many times that at them. */
static const float peak_over_checks = 1.3f;

/* Projection magnifies a turn by 2 / (1 + w), so one that goes beyond this w, or 240 degrees, is stored whole. */
static const float least_projected_w = -0.5f;

typedef struct fitting {
    refiner refiner;
    spline *spline;
    bool is_straight, projects, goes_too_far;
    float sign;                       /* of all turns, which makes the first the short way round */
    float bends[BEND_COUNT][NUMBERS]; /* of the piece that was last tried */
    bool is_bent;
} fitting;

static inline void numbers_of(fitting *fit, const skel_transform *value, float out[NUMBERS]) {
    memcpy(out, value, sizeof *value);
    whole_turn(fit->spline->rest.rotation, value->rotation, out);
    if (fit->sign == 0) fit->sign = out[3] < 0 ? -1 : 1;
    glm_vec4_scale(out, fit->sign, out);
    if (!fit->projects) return;
    if (out[3] < least_projected_w)
        fit->goes_too_far = true;
    else
        project_turn(out);
}

static void cubic_at_fraction(const float *start, const float *end, const float *first_bend, const float *second_bend,
                              float fraction, float out[NUMBERS]) {
    float weights[BEND_COUNT];
    bends_at(fraction, weights);
    for (int i = 0; i < NUMBERS; i++)
        out[i] = start[i] + fraction * (end[i] - start[i]) + weights[0] * first_bend[i] + weights[1] * second_bend[i];
}

static void find_bends(float points[4][NUMBERS], float bends[BEND_COUNT][NUMBERS]) {
    for (int i = 0; i < NUMBERS; i++) {
        float found[BEND_COUNT];
        bends_through(points[0][i], points[1][i], points[2][i], points[3][i], found);
        bends[0][i] = found[0];
        bends[1][i] = found[1];
    }
}

/* How far things move if the numbers are off by these. */
static float moved_by(const lane *of, const float changes[NUMBERS]) {
    float sum = of->levers[STREAM_ROTATION] * glm_vec4_norm(in(changes));
    for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++)
        sum += of->levers[part] * glm_vec3_norm(in(changes + stream_first_plane(part)));
    return sum;
}

static float error_at(const fitting *fit, const knot *a, const knot *b, float points[4][NUMBERS], float fraction) {
    float numbers[NUMBERS];
    cubic_at_fraction(points[0], points[3], fit->bends[0], fit->bends[1], fraction, numbers);
    const skel_transform played = transform_of_numbers(fit->spline->rest.rotation, numbers);
    const skel_transform exact = exact_between(fit->refiner.lane, a, b, fraction);
    return peak_over_checks * transform_error(fit->refiner.lane, &played, &exact);
}

/* Between quaternions whose squared distance is d, a normalised lerp leaves slerp by d^1.5 / 60, a lerp of their
 * projections by d / 16 more, and a cubic of either kind by d^2 / 80, which it reaches at least_projected_w. */
static float try_cubic(refiner *self, const knot *a, const knot *b) {
    fitting *fit = (fitting *)self;
    const lane *of = self->lane;
    const float d = glm_vec4_distance2(in(a->value.rotation), in(b->value.rotation));
    const float lever = of->levers[STREAM_ROTATION], trusted = trusted_share * self->allowed;
    const float of_line = lever * d * (sqrtf(d) / 60 + (fit->projects ? 1.0f / 16 : 0)), of_cubic = lever * d * d / 60;
    fit->is_bent = !(fit->is_straight && of_line <= trusted) && !fit->goes_too_far;
    if (!fit->is_bent) return fit->goes_too_far ? 0 : of_line;

    const bool is_known = fit->is_straight && of_cubic <= trusted && d < 1;
    float points[4][NUMBERS];
    memcpy(points[0], fit->spline->frames.items[fit->spline->frames.count - 1].keys, sizeof points[0]);
    numbers_of(fit, &b->value, points[3]);
    bool has_shear = squared_shear(&a->value) > 0 || squared_shear(&b->value) > 0;
    for (int i = 1; i <= 2; i++) {
        const float fraction = i == 1 ? 0.25f : 0.75f;
        skel_transform inner =
            is_known ? straight_between(&a->value, &b->value, fraction) : exact_between(of, a, b, fraction);
        align_rotation(&inner, i == 1 ? &a->value : &b->value);
        has_shear |= squared_shear(&inner) > 0;
        numbers_of(fit, &inner, points[i]);
    }
    find_bends(points, fit->bends);
    for (int i = PLANE_TRANSLATION; fit->is_straight && i < NUMBERS; i++) fit->bends[0][i] = fit->bends[1][i] = 0;
    if (is_known) return of_cubic;

    /* What a cubic leaves of a curve is less than its own bends. The even part of it peaks in the middle, and the odd
     * part near the ends. */
    const float even = moved_by(of, fit->bends[0]), odd = moved_by(of, fit->bends[1]);
    if (even + odd <= trusted && !has_shear) return (even + odd) / 2;
    float error = error_at(fit, a, b, points, 0.5f);
    if (error <= self->allowed && odd <= trusted && !has_shear) return error + odd / 2;
    static const float others[] = {0.1f, 0.9f, 0.375f, 0.625f};
    for (size_t i = 0; i < COUNT_OF(others) && error <= self->allowed; i++)
        error = glm_max(error, error_at(fit, a, b, points, others[i]));
    return error;
}

/* Halves, so that lanes which need more frames mostly need the same ones. */
static int cubics_for(const refiner *self, float excess) {
    (void)self, (void)excess;
    return 2;
}

static void add_frame(refiner *self, const knot *next, bool as_tried) {
    fitting *fit = (fitting *)self;
    LIST_RESERVE(self->ld, fit->spline->frames, 1);
    spline_frame *added = &fit->spline->frames.items[fit->spline->frames.count++];
    added->time = next->time;
    numbers_of(fit, &next->value, added->keys);
    memset(added->bends, 0, sizeof added->bends);
    if (as_tried && fit->is_bent) memcpy(added[-1].bends, fit->bends, sizeof fit->bends);
}

static void find_ranges(spline *self) {
    float least[NUMBERS], most[NUMBERS], bent[BEND_COUNT * NUMBERS] = {0};
    memcpy(least, self->frames.items->keys, sizeof least);
    memcpy(most, least, sizeof most);
    FOR_LIST (const spline_frame, each, self->frames) {
        for (int i = 0; i < NUMBERS; i++) {
            least[i] = glm_min(least[i], each->keys[i]);
            most[i] = glm_max(most[i], each->keys[i]);
        }
        const float *bends = (const float *)each->bends;
        for (int i = 0; i < BEND_COUNT * NUMBERS; i++) bent[i] = glm_max(bent[i], fabsf(bends[i]));
    }
    memcpy(self->least, least, sizeof least);
    memcpy(self->most, most, sizeof most);
    memcpy(self->bent, bent, sizeof bent);
}

void spline_fit(load *ld, spline *self, float start, float end, bool projects) {
    lane *of = self->lane;
    const bool is_fine = !projects && motion_breaks(of->motion)->count <= FEW_BREAKS && motion_is_straight(of->motion);
    const float allowed =
        glm_min(fitting_share * of->budget, is_fine ? glm_max(fine_share * of->budget, of->noise) : INFINITY);
    fitting fit = {.refiner = {ld, of, allowed, true, try_cubic, cubics_for, add_frame},
                   .spline = self,
                   .is_straight = motion_is_straight(of->motion),
                   .projects = projects};
    of->spent = 0;
    self->frames.count = 0;
    refine(&fit.refiner, start, end);
    if (fit.goes_too_far)
        spline_fit(ld, self, start, end, false);
    else
        find_ranges(self);
}

static void numbers_at_time(const spline_frame *from, double time, float out[NUMBERS]) {
    const float fraction = (float)((time - from->time) / ((double)from[1].time - from->time));
    cubic_at_fraction(from->keys, from[1].keys, from->bends[0], from->bends[1], fraction, out);
}

/* Fills in a frame, at or after `own`, and its bends up to `next_time`. */
static void cut_frame(const spline_frame *own, float next_time, spline_frame *out) {
    const double length = (double)next_time - out->time;
    float points[4][NUMBERS];
    for (int i = 0; i < 4; i++) numbers_at_time(own, out->time + length * (i + (i > 1)) / 4, points[i]);
    memcpy(out->keys, points[0], sizeof out->keys);
    find_bends(points, out->bends);
    for (int i = 0; i < NUMBERS; i++)
        if (own->bends[0][i] == 0 && own->bends[1][i] == 0) out->bends[0][i] = out->bends[1][i] = 0;
}

void spline_divide(load *ld, spline *self, const break_list *times) {
    spline old = *self;
    const spline_frame *own = old.frames.items, *last = own + old.frames.count - 1;
    memset(&self->frames, 0, sizeof self->frames);
    LIST_RESERVE(ld, self->frames, 2 * times->count);
    for (size_t i = 0; i < times->count; i++) {
        const float time = times->items[i].time;
        while (own < last && own->time < time && own[1].time <= time) own++;
        const spline_frame *before = own;
        while (own < last && own[1].time == time) own++;
        spline_frame next = {.time = time};
        if (own == last || (own->time == time && own[1].time == times->items[i + 1].time))
            next = *own;
        else
            cut_frame(own, times->items[i + 1].time, &next);
        if (times->items[i].jumps) {
            spline_frame *leading = &self->frames.items[self->frames.count++];
            *leading = (spline_frame){.time = time};
            memcpy(leading->keys, before == own ? next.keys : before->keys, sizeof leading->keys);
        }
        self->frames.items[self->frames.count++] = next;
    }
    load_tick(ld, 100 * times->count);
    LIST_RELEASE(ld, old.frames);
    find_ranges(self);
}
