#include "codec/encode.h"

#include "bake/refine.h"
#include "codec/page.h"

/* Each page has its own groups, ranges and steps, which fit its motion better the shorter it is, and cost as much as
 * about six frames. The busiest lane has so many intervals in a page, unless the others would then have too few. */
enum { PAGE_INTERVALS = 64, QUICK_PAGE_INTERVALS = 128, FEWEST_MEAN_INTERVALS = 8 };

/* A clip of no more keys than this, such as a door's, has few bytes to save, and is better exact. */
enum { FEW_KEYS = 8 };

/* Shares of the tolerance that drop_noise may take: for one part of a joint, and along a chain. */
static const float part_noise = 0.02f, chain_noise = 0.08f;

/* Where the search for the first page's looseness starts. */
static const float usual_looseness = 0.7f;

typedef LIST(float) time_list;

static size_t break_count(const encoder *work) {
    size_t count = 0;
    for (size_t i = 0; i < lane_count(&work->set); i++)
        if (work->set.lanes[i].motion) count += motion_breaks(work->set.lanes[i].motion)->count;
    return count;
}

/* The times at which pages start, and the clip's end. */
static time_list page_times(const encoder *work) {
    const doc_clip *clip = work->clip;
    const break_point *busiest = NULL;
    size_t most = 0, total = 0;
    FOR_LIST (const spline, each, work->splines) {
        const break_list *breaks = motion_breaks(each->lane->motion);
        const break_point *first = first_break_after(breaks, clip->start);
        const size_t count = (size_t)(first_break_after(breaks, clip->end) - first);
        total += count;
        if (count > most) most = count, busiest = first;
    }
    const size_t wanted = work->searches ? PAGE_INTERVALS : QUICK_PAGE_INTERVALS;
    size_t page_count = (most + wanted / 2) / wanted;
    if (page_count * FEWEST_MEAN_INTERVALS * work->splines.count > total)
        page_count = total / FEWEST_MEAN_INTERVALS / work->splines.count;

    time_list times = {0};
    LIST_ADD(work->ld, times, clip->start);
    /* Pages are of whole segments, and all but the last alike. */
    const size_t length =
        page_count > 1 ? (most / page_count + LONGEST_SEGMENT / 2) / LONGEST_SEGMENT * LONGEST_SEGMENT : most;
    for (size_t passed = length; passed + length / 2 < most; passed += length) {
        const float time = busiest[passed - 1].time;
        if (time - clip->start > times.items[times.count - 1] - clip->start &&
            time - clip->start < clip->end - clip->start)
            LIST_ADD(work->ld, times, time);
    }
    LIST_ADD(work->ld, times, clip->end);
    return times;
}

/* Exporters leave a joint that has no keys a little off its rest pose, and its scale a little off 1. Those would be
 * constants to store, and planes to go through at every stage of a frame. This takes such parts back to rest while
 * `spent`, along the joint's chain, stays small. Returns how many planes the joint then needs. */
static uint32_t drop_noise(encoder *work, size_t at, float *spent) {
    const float tolerance = work->set.tolerance / work->set.magnification;
    const skel_transform rest = rest_of_lane(&work->joints->rest, work->set.lanes[at].index),
                         none = skel_transform_identity();
    skel_transform *value = &work->set.constants[at];
    uint32_t plane_count = PLANES_RIGID;
    align_rotation(value, &rest);
    for (int part = 0; part < STREAM_COUNT; part++) {
        const float lever = work->set.lanes[at].levers[part];
        const float allowed = lever > 0 ? glm_min(part_noise * tolerance, chain_noise * tolerance - *spent) : -1;
        const float to_rest = lever * part_distance(value, &rest, part),
                    to_none = lever * part_distance(value, &none, part);
        float error = 0;
        if (to_rest <= allowed) {
            memcpy(part_of(value, part), part_of(&rest, part), stream_size(part) * sizeof(float));
            error = to_rest;
        }
        if (part >= STREAM_SCALE && to_none <= allowed)
            error = glm_max(error, to_none);
        else if (part >= STREAM_SCALE)
            plane_count = PLANES_SHEARED;
        *spent += error;
    }
    work->fixed_error = glm_max(work->fixed_error, *spent * work->set.magnification);
    return plane_count;
}

/* Makes a spline for each lane that has keys, and constants of the others. */
static void sort_lanes(encoder *work, constant_list *constants) {
    const rest_pose *rest = &work->joints->rest;
    pose_reach of_tracks = {0};
    float *spent = NEW(work->ld, float, work->set.joint_count);
    if (work->set.subtrees) work->reach.plane_count = rest->plane_count; /* for the joints that have no lanes */
    for (size_t at = 0; at < lane_count(&work->set); at++) {
        lane *each = &work->set.lanes[at];
        const uint32_t index = each->index;
        const bool is_joint = index < rest->joint_count;
        if (each->parent != SKEL_NONE) spent[at] = spent[each->parent];
        if (!lane_has_keys(each) || work->clip->start == work->clip->end) {
            const uint32_t planes = is_joint && work->searches ? drop_noise(work, at, &spent[at]) : PLANES_SHEARED;
            find_fixed_constants(work->ld, rest, index, &work->set.constants[at], planes, constants,
                                 is_joint ? &work->reach : &of_tracks);
            continue;
        }
        spline added = {.lane = each, .index = index, .rest = rest_of_lane(rest, index)};
        memcpy(added.unstored, &added.rest, sizeof added.unstored);
        glm_quat_identity(added.unstored);
        LIST_ADD(work->ld, work->splines, added);
    }
}

/* What is constant in the first page mostly stays so, and later pages then need not say it again. */
static void share_constants(encoder *work, constant_list *fixed, constant_list *of_page) {
    spline *owner = work->splines.items;
    FOR_LIST (const constant, each, *of_page) {
        while (owner->index != each->index) owner++;
        owner->unstored[each->number] = each->value;
        LIST_ADD(work->ld, *fixed, *each);
    }
    of_page->count = 0;
    work->shared.count = 0;
    pack_constants(work->ld, fixed, work->joints->joint_count, &work->shared);
}

typedef struct written_pages {
    LIST(clip_page) pages; /* with offsets from the first */
    bundle_list bundles;
    constant_list fixed;
    float error;
} written_pages;

static void add_page(encoder *work, float start, float end, written_pages *out) {
    load *ld = work->ld;
    const scratch_mark begun = load_begin_scratch(ld);
    FOR_LIST (spline, each, work->splines) {
        memset(&each->frames, 0, sizeof each->frames);
        const break_list *breaks = motion_breaks(each->lane->motion);
        LIST_RESERVE(ld, each->frames, (size_t)(first_break_after(breaks, end) - first_break_after(breaks, start)) + 2);
        spline_fit(ld, each, start, end, work->searches);
    }
    page made = encode_page(work, start, end);
    load_suspend_scratch(ld, begun);

    work->reach = made.reach;
    out->error = glm_max(out->error, made.error);
    if (!out->pages.count) share_constants(work, &out->fixed, &made.constants);
    LIST_ADD(ld, out->pages, (clip_page){start - work->clip->start, (uint32_t)(out->bundles.count * sizeof(uint32_t))});
    pack_constants(ld, &made.constants, work->joints->joint_count, &out->bundles);
    const size_t size = made.frames.count * sizeof(uint32_t);
    if (size) memcpy(bundles_extend(ld, &out->bundles, size), made.frames.items, size);
    load_end_scratch(ld, begun, NULL, 0);
}

/* Makes the pages' own memory the clip, since a long one is too large to hold twice. */
static skel_clip *assemble(const encoder *work, written_pages *from) {
    const doc_clip *clip = work->clip;
    const size_t page_bytes = from->pages.count * sizeof(clip_page),
                 shared_bytes = work->shared.count * sizeof(uint32_t);
    const size_t bundle_bytes = shared_bytes + from->bundles.count * sizeof(uint32_t);
    const size_t size = sizeof(skel_clip) + page_bytes + bundle_bytes + ROW_OVERREAD;
    if (size > INT32_MAX)
        load_fail(work->ld, SKEL_ERROR_LIMIT, clip->place, "clip \"%s\" is larger than the limit of 2 GiB", clip->name);
    skel_clip *made = load_resize(work->ld, from->bundles.items, from->bundles.capacity * sizeof(uint32_t), size, 1);
    char *pages = (char *)(made + 1), *bundles = pages + page_bytes;
    memmove(bundles + shared_bytes, made, bundle_bytes - shared_bytes);
    memset(bundles + bundle_bytes, 0, ROW_OVERREAD);
    *made = (skel_clip){.signature = work->joints->signature,
                        .start = (float)(clip->origin + clip->start),
                        .duration = clip->end - clip->start,
                        .error = from->error,
                        .size = (uint32_t)size,
                        .joint_count = work->joints->rest.joint_count,
                        .track_count = work->joints->rest.track_count,
                        .plane_count = work->reach.plane_count,
                        .turned_count = work->reach.turned_count,
                        .whole_count = work->reach.whole_count};
    FOR_LIST (clip_page, each, from->pages) each->offset += (uint32_t)shared_bytes;
    memcpy(pages, from->pages.items, page_bytes);
    if (shared_bytes) memcpy(bundles, work->shared.items, shared_bytes);
    made->pages = span_to(&made->pages, pages, from->pages.count);
    made->bundles = span_to(&made->bundles, bundles, bundle_bytes);
    return made;
}

const skel_clip *encode_clip(load *ld, joint_finder *finder, size_t index, const doc_clip *clip, bool is_draft) {
    const rig *joints = finder->joints;
    written_pages out = {0};
    LIST_RESERVE(ld, out.bundles, 1024); /* which then grows outside the scratch arena */
    const scratch_mark begun = load_begin_scratch(ld);
    const bool is_small = !is_draft && wants_small_clips(ld);
    encoder work = {.ld = ld,
                    .joints = joints,
                    .clip = clip,
                    .set = lanes_of_clip(ld, finder, index, clip),
                    .measures = is_small || (!is_draft && ld->options.measure),
                    .reach = {.plane_count = PLANES_RIGID},
                    .looseness = usual_looseness};
    work.searches = is_small && break_count(&work) > FEW_KEYS;
    sort_lanes(&work, &out.fixed);
    if (work.measures) {
        work.lead = clip_time_rounding(ld, clip);
        work.probes = probes_of(ld, &work.set, work.splines.items, work.splines.count);
        work.reader = pose_reader_of(ld, &joints->rest, NULL);
    }
    const time_list times = page_times(&work);
    for (size_t i = 0; i + 1 < times.count; i++) add_page(&work, times.items[i], times.items[i + 1], &out);

    if (!is_draft) clip_check_times(ld, clip);
    if (!is_draft && out.error > 1.001f * work.set.tolerance)
        load_warn(ld, SKEL_WARNING_PRECISION, clip->place,
                  "clip \"%s\" may be off by %.0f times the tolerance, since floats are too coarse for it", clip->name,
                  ceil((double)out.error / work.set.tolerance));
    load_suspend_scratch(ld, begun);
    const skel_clip *made = assemble(&work, &out);
    load_end_scratch(ld, begun, NULL, 0);
    return made;
}
