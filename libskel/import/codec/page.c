#include "codec/page.h"

#include "codec/shares.h"

/* The measured error stays within this share of the tolerance. The rest is for peaks between samples, which are sharper
 * with shear. */
static const float measured_share = 0.94f, measured_share_with_shear = 0.8f;

/* Of the tolerance: what making frames even may cost one joint. */
static const float timing_share = 0.1f;

/* No number is allowed more than moves things by this many tolerances at its lane's cautious lever. What moves nothing
 * in this clip, as on a joint that it scales to nothing, may yet show in a blend. */
static const float most_tolerances = 8;

/* Nor is any allowed less than this share of what all may add up to. It is for numbers that hardly move. */
static const float least_share = 0.05f;

/* Each trial is this many times as loose as the last, or as tight, until there is one of each; then they bisect. */
static const float first_stride = 1.2f, least_looseness = 0.05f, most_looseness = 4;
enum { TRIALS = 5, MOST_TRIALS = 12 };

/* ---- Cautious budgets ---- */

static float part_error(const spline *of, int part) {
    const float *errors = of->errors + stream_first_plane(part);
    return of->lane->levers[part] * (part == STREAM_ROTATION ? glm_vec4_norm(in(errors)) : glm_vec3_norm(in(errors)));
}

static void allow(spline *of, uint32_t number, float metres) {
    const float lever = of->lane->levers[stream_of_plane(number)];
    of->allowed[number] = lever > 0 ? metres / lever : 0;
}

/* What the fit has left of a lane's budget. A fit that met rounding noise may have taken it all. */
static float budget_left(const lane *of) {
    return glm_max(of->budget - of->spent, of->budget / 4);
}

/* Errors add as squares within a part, and the parts as they are, so numbers that are all off by 1 come to this. */
static float weight_of(const float counts[STREAM_COUNT]) {
    float sum = 0;
    for (int part = 0; part < STREAM_COUNT; part++) sum += sqrtf(counts[part]);
    return sum;
}

/* Allows every number what it could have if all moved. Returns whether any does not settle by that. */
static bool allow_evenly(spline *of) {
    const float each = budget_left(of->lane) / weight_of((float[]){4, 3, 3, 3});
    bool moves = false;
    for (uint32_t number = 0; number < NUMBERS; number++) {
        float value;
        allow(of, number, each);
        moves |= !spline_settles(of, number, &value);
    }
    return moves;
}

/* Gives the numbers that move what those that settle leave. */
static void allow_the_rest(spline *of) {
    float counts[STREAM_COUNT] = {0}, left = budget_left(of->lane), value;
    bool moves[NUMBERS];
    allow_evenly(of);
    for (uint32_t number = 0; number < NUMBERS; number++) {
        moves[number] = !spline_settles(of, number, &value);
        counts[stream_of_plane(number)] += (float)moves[number];
        of->errors[number] = moves[number] ? 0 : spline_straying(of, number, value);
    }
    for (int part = 0; part < STREAM_COUNT; part++) left -= part_error(of, part);
    for (uint32_t number = 0; number < NUMBERS; number++)
        if (moves[number]) allow(of, number, left / weight_of(counts));
}

/* Adds the errors of the numbers to the spending of some lanes. */
static void spend(encoder *work, bool of_tracks) {
    FOR_LIST (const spline, each, work->splines)
        for (int part = 0; (each->index >= work->joints->joint_count) == of_tracks && part < STREAM_COUNT; part++)
            each->lane->spent += part_error(each, part);
}

/* ---- Trials ---- */

typedef struct page_job {
    encoder *work;
    sheet_list sheets;
    gauge gauge;
    bundle_list whole; /* the constants and frames of the last page that was measured */
} page_job;

/* Packs the joints or the tracks, by what their numbers are allowed now. */
static void pack_lanes(page_job *job, packing how, bool of_tracks, page *out) {
    encoder *work = job->work;
    const uint32_t joint_count = work->joints->joint_count;
    const pack_job settings = {how, joint_count, work->clip->start, timing_share * work->set.tolerance};
    FOR_LIST (spline, each, work->splines)
        if ((each->index >= joint_count) == of_tracks) find_constants(work->ld, each, &out->constants, &out->reach);
    FOR_LIST (const sheet, each, job->sheets)
        if (each->of_tracks == of_tracks) pack_sheet(work->ld, &settings, each, &out->frames, &out->reach);
}

static void pack_cautiously(page_job *job, bool of_tracks, page *out) {
    encoder *work = job->work;
    FOR_LIST (spline, each, work->splines)
        if ((each->index >= work->joints->joint_count) == of_tracks) allow_the_rest(each);
    pack_lanes(job, work->searches ? PACK_BOUNDED : PACK_QUICK, of_tracks, out);
    spend(work, of_tracks);
}

static float measured_error(page_job *job, const page *of, float enough) {
    encoder *work = job->work;
    job->whole.count = 0;
    pack_constants(work->ld, &of->constants, work->joints->joint_count, &job->whole);
    const size_t size = of->frames.count * sizeof *of->frames.items;
    if (size) memcpy(bundles_extend(work->ld, &job->whole, size), of->frames.items, size);
    reader_open(&work->reader, run_of(&work->shared), run_of(&job->whole), of->reach.plane_count);
    return gauge_error(&job->gauge, &work->reader, enough);
}

static size_t size_of_page(const page *of) {
    return of->frames.count * sizeof *of->frames.items + of->constants.count * (sizeof(float) + sizeof(uint16_t));
}

/* No number is allowed less than its cautious budget. Those that settle by that have no share. */
static void allow_shares(encoder *work, number_shares *shares, float metres) {
    for (size_t i = 0; i < work->probes.count; i++) {
        spline *each = work->probes.items[i].spline;
        if (!each) continue;
        allow_evenly(each);
        for (uint32_t number = 0; number < NUMBERS; number++) {
            const float cautious = each->allowed[number];
            allow(each, number, least_share * metres);
            const float least = glm_max(cautious, each->allowed[number]);
            allow(each, number, most_tolerances * work->set.tolerance);
            each->allowed[number] = glm_max(least, glm_min(each->allowed[number], metres * shares[i][number]));
        }
    }
}

/* Finds how loose the joints' shares can be before the measured error nears `limit`. Returns false if none will do. */
static bool search(page_job *job, float limit, page *best) {
    encoder *work = job->work;
    number_shares *shares = shares_of(work->ld, &work->probes);
    float good = 0, bad = INFINITY, looseness = work->looseness, stride = first_stride;
    page tried = {0};
    for (int trial = 0; trial < (good > 0 && !isinf(bad) ? TRIALS : MOST_TRIALS); trial++) {
        tried.constants.count = tried.frames.count = 0;
        tried.reach = work->reach;
        allow_shares(work, shares, looseness * limit);
        pack_lanes(job, work->ld->options.compact ? PACK_COMPACT : PACK_SMALL, false, &tried);
        /* One that is no smaller than the best is of no use, but a looser one may be. */
        const bool is_smaller = good == 0 || size_of_page(&tried) < size_of_page(best);
        const float most =
            limit * (tried.reach.plane_count == PLANES_SHEARED ? measured_share_with_shear : measured_share);
        const bool passes = !is_smaller || (tried.error = measured_error(job, &tried, most)) <= most;
        *(passes ? &good : &bad) = looseness;
        if (passes && is_smaller) {
            const page worse = *best;
            *best = tried;
            tried = worse;
            work->looseness = looseness;
        }
        looseness = isinf(bad) ? good * stride : good == 0 ? bad / stride : sqrtf(good * bad);
        stride *= trial > 0 ? stride : 1;
        if (looseness < least_looseness || looseness > most_looseness) break;
    }
    return good > 0;
}

/* ---- The page ---- */

static sheet_list moving_sheets(encoder *work) {
    spline **moving = NEW_RAW(work->ld, spline *, work->splines.count);
    size_t count = 0;
    FOR_LIST (spline, each, work->splines)
        if (allow_evenly(each)) moving[count++] = each;
    return sheets_of(work->ld, moving, count, work->joints->joint_count);
}

static void append_page(load *ld, const page *from, page *to) {
    FOR_LIST (const constant, each, from->constants) LIST_ADD(ld, to->constants, *each);
    const size_t size = from->frames.count * sizeof *from->frames.items;
    if (size) memcpy(bundles_extend(ld, &to->frames, size), from->frames.items, size);
}

page encode_page(encoder *work, float start, float end) {
    page_job job = {.work = work, .sheets = moving_sheets(work)};
    page tracks = {0}, made = {.reach = work->reach};
    pack_cautiously(&job, true, &tracks);
    const float unmeasured = work->fixed_error + morph_error(&work->set), magnification = work->set.magnification;

    if (work->searches) job.gauge = gauge_of(work->ld, &work->probes, &job.sheets, work->clip->start, start, end, 0);
    const bool has_searched =
        job.gauge.times.count && search(&job, (work->set.tolerance - unmeasured) / magnification, &made);
    if (!has_searched) {
        pack_cautiously(&job, false, &made);
        made.error = chain_error(work->ld, &work->set);
    }
    if (work->measures && (!has_searched || work->lead > 0)) {
        if (!work->searches || work->lead > 0)
            job.gauge = gauge_of(work->ld, &work->probes, &job.sheets, work->clip->start, start, end, work->lead);
        const float measured = job.gauge.times.count ? measured_error(&job, &made, INFINITY) : INFINITY;
        if (isfinite(measured)) made.error = measured;
    }
    made.error = unmeasured + magnification * made.error;
    append_page(work->ld, &tracks, &made);
    return made;
}
