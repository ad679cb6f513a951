/* Finds the frames at which linear keys follow a lane: enough to keep its budget, less those that others imply. */
#include "bake/refine.h"
#include "gltf/write/keys.h"

/* Shares of a lane's budget: for straightening it, for one constant, and for all that and dropped frames together. */
static const float refining_share = 0.75f, constant_share = 0.2f, thinning_share = 0.8f;

/* The error of a cubic against its chord is at most this many times the larger of those at a third and two thirds. */
static const float peak_over_thirds = 1.3f;

/* Dropping only a few frames would make even ones uneven, for little gain. */
static const float most_kept = 0.8f;

enum { MOST_PIECES = 32 };

typedef struct polyline {
    refiner refiner;
    LIST(knot) knots;
} polyline;

/* How far things move if the straight line from `a` to `b` is played at `time` in place of `exact`. */
static float line_error(const lane *of, const knot *a, const knot *b, float fraction, const skel_transform *exact) {
    const skel_transform played = straight_between(&a->value, &b->value, fraction);
    return transform_error(of, &played, exact);
}

/* ---- Adding frames ---- */

static float try_line(refiner *self, const knot *a, const knot *b) {
    if (motion_is_straight(self->lane->motion)) return slerp_error(self->lane, &a->value, &b->value);
    float error = 0;
    for (int third = 1; third <= 2; third++) {
        const skel_transform exact = exact_between(self->lane, a, b, third / 3.0);
        error = glm_max(error, line_error(self->lane, a, b, (float)third / 3, &exact));
    }
    return peak_over_thirds * error;
}

/* The error falls with the square of the length, and that of slerp's stand-in with its seventh power. Long pieces are
 * cut coarsely first, so that their quiet parts get fewer frames. */
static int lines_for(const refiner *self, float excess) {
    const float pieces = motion_is_straight(self->lane->motion) ? 2 : 1.05f * sqrtf(excess);
    return pieces > MOST_PIECES ? 4 : (int)ceilf(pieces);
}

static void add_knot(refiner *self, const knot *next, bool as_tried) {
    (void)as_tried;
    LIST_ADD(self->ld, ((polyline *)self)->knots, *next);
}

/* ---- Constants ---- */

/* The farthest that a part strays from `value`, in metres. Stops early once that is above `limit`. */
static float straying(const polyline *line, int part, const skel_transform *value, float limit) {
    float farthest = 0;
    for (size_t i = 0; i < line->knots.count && farthest <= limit; i++)
        farthest = glm_max(farthest,
                           line->refiner.lane->levers[part] * part_distance(&line->knots.items[i].value, value, part));
    return farthest;
}

/* Makes a constant of a part that hardly moves, and returns whether it has. */
static bool holds_still(polyline *line, int part) {
    lane *of = line->refiner.lane;
    const float limit = glm_max(0, glm_min(constant_share * of->budget, thinning_share * of->budget - of->spent));
    const skel_transform identity = skel_transform_identity(), first = line->knots.items[0].value;
    const skel_transform *value = part >= STREAM_SCALE && of->levers[part] > 0 ? &identity : &first;
    float error = straying(line, part, value, limit);
    if (error > limit && value != &first) error = straying(line, part, value = &first, limit);
    if (error > limit) return false;
    of->spent += error;
    FOR_LIST (knot, each, line->knots)
        memcpy(part_of(&each->value, part), part_of(value, part), stream_size(part) * sizeof(float));
    return true;
}

/* ---- Dropping frames ---- */

/* What playing straight from `first` to `last` changes, halfway from `at` to the next. */
static float error_halfway(const lane *of, const knot *first, const knot *last, const knot *at) {
    const skel_transform middle = straight_between(&at[0].value, &at[1].value, 0.5f);
    return line_error(of, first, last, ((at[0].time + at[1].time) / 2 - first->time) / (last->time - first->time),
                      &middle);
}

/* Whether playing straight from `first` to `last` stays in budget. If so, writes its error. */
static bool can_bridge(const refiner *self, const knot *first, const knot *last, float *error) {
    const lane *of = self->lane;
    const float length = last->time - first->time, of_slerp = slerp_error(of, &first->value, &last->value);
    float found = 0;
    for (const knot *at = first + 1; at < last; at++) {
        const float fraction = length > 0 ? (at->time - first->time) / length : 0;
        found = glm_max(found, of_slerp + line_error(of, first, last, fraction, &at->value));
        /* A jump may hide a leap of rotation and shear that leaves the matrix as it is. Only the middles of the
         * stretches on either side of it show that. */
        if (length > 0 && at->time == at[1].time) found = glm_max(found, error_halfway(of, first, last, at - 1));
        if (length > 0 && at->time == at[-1].time) found = glm_max(found, error_halfway(of, first, last, at));
        if (!(found <= thinning_share * of->budget - of->spent)) return false;
    }
    *error = found;
    load_tick(self->ld, 20 * (size_t)(last - first));
    return true;
}

/* The farthest frame that can follow `first`, found by doubling the step and then halving it. */
static size_t next_frame(const polyline *line, size_t first, float *error) {
    const knot *knots = line->knots.items;
    size_t good = first + 1, bad = line->knots.count;
    for (size_t step = 1; good + 1 < bad; step *= 2) {
        const size_t tried = bad == line->knots.count && good + step < bad ? good + step : good + (bad - good) / 2;
        *(can_bridge(&line->refiner, &knots[first], &knots[tried], error) ? &good : &bad) = tried;
    }
    return good;
}

/* Two frames at one time are a jump. */
static void add_time(load *ld, break_list *list, float time) {
    breaks_append(ld, list, (break_point){time, list->count && list->items[list->count - 1].time == time});
}

static break_list thinned(polyline *line, const break_list *fine) {
    break_list kept = {0};
    float worst = 0;
    size_t kept_count = 1;
    add_time(line->refiner.ld, &kept, line->knots.items[0].time);
    for (size_t frame = 0; frame + 1 < line->knots.count; kept_count++) {
        float error = 0;
        frame = next_frame(line, frame, &error);
        add_time(line->refiner.ld, &kept, line->knots.items[frame].time);
        worst = glm_max(worst, error);
    }
    if ((float)kept_count <= most_kept * (float)line->knots.count) {
        line->refiner.lane->spent += worst;
    } else {
        kept.count = 0;
        breaks_merge(line->refiner.ld, &kept, fine);
    }
    return kept;
}

lane_frames frames_of_lane(load *ld, const doc_clip *clip, lane *of) {
    lane_frames found = {0};
    if (!lane_has_keys(of) || clip->start == clip->end) {
        add_time(ld, &found.fine, clip->start);
        add_time(ld, &found.thin, clip->start);
        return found;
    }
    polyline line = {.refiner = {ld, of, refining_share * of->budget, false, try_line, lines_for, add_knot}};
    refine(&line.refiner, clip->start, clip->end);
    FOR_LIST (const knot, each, line.knots) add_time(ld, &found.fine, each->time);
    for (int part = STREAM_COUNT; part-- > 0;) found.moves[part] = !holds_still(&line, part);
    found.thin = thinned(&line, &found.fine);
    LIST_RELEASE(ld, line.knots);
    return found;
}
