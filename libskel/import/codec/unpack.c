#include "codec/unpack.h"

#include "bake/lane.h"
#include "evaluate/stack.h"

/* An interval is taken for straight if it is within this share of its size of that. Unless a tolerance is asked for,
 * so is one within its channels' steps. */
static const float straight_enough = 2e-6f;

/* Likewise for a piece of an interval whose rotations are near a cubic. It is halved until they are, down to a share.
 */
static const float cubic_enough = 1e-5f, shortest_piece = 1.0f / 8;

/* A curve that is being written. It has handles from its first Bezier segment on. */
typedef struct growing {
    LIST(float) times, values;
    LIST(uint8_t) segments;
    LIST(handles) handles;
} growing;

typedef struct lane_state {
    growing parts[STREAM_COUNT];
    float steps[STREAM_COUNT]; /* the longest in the bundle that it last moved in */
    int64_t page;              /* of that bundle, plus 1 */
} lane_state;

typedef struct unpacking {
    load *ld;
    pose_reader reader;
    bool is_mirrored;
    place where;
    lane_state **states; /* for each lane; NULL if no page speaks of it */
    LIST(uint32_t) paged;
} unpacking;

static skel_transform lane_now(const unpacking *work, uint32_t index) {
    skel_transform value = read_joint(&work->reader, index);
    if (work->is_mirrored && index < work->reader.rest.joint_count) transform_mirror(&value);
    for (int i = 0; i < NUMBERS; i++)
        if (!(fabsf(((const float *)&value)[i]) < 1e30f))
            load_fail(work->ld, SKEL_ERROR_DATA, work->where, "clip \"%s\" has a number that is not finite",
                      skel_clip_name(work->reader.clip));
    return value;
}

/* ---- Curves ---- */

static void add_key(load *ld, growing *to, uint32_t size, float time, const float *value) {
    LIST_ADD(ld, to->times, time);
    LIST_ADD(ld, to->segments, SEGMENT_LINEAR);
    for (uint32_t i = 0; i < size; i++) LIST_ADD(ld, to->values, value[i]);
}

/* A cubic's slopes at its ends are its rise + 4 b0 + 6 sqrt(3) b1 and its rise - 4 b0 + 6 sqrt(3) b1, and a Bezier
 * curve's inner points lie a third of those from its ends. */
static void bend_last_segment(load *ld, growing *to, uint32_t size, const float *early, const float *late) {
    const size_t key = to->times.count - 2;
    const float *start = to->values.items + key * size, *end = start + size;
    to->segments.items[key] = SEGMENT_BEZIER;
    while (to->handles.count < key * size) LIST_ADD(ld, to->handles, (handles){0});
    for (uint32_t i = 0; i < size; i++) {
        float bends[BEND_COUNT];
        bends_through(start[i], early[i], late[i], end[i], bends);
        const float shared = end[i] - start[i] + 10.392305f * bends[1];
        LIST_ADD(ld, to->handles,
                 (handles){1.0f / 3, start[i] + (shared + 4 * bends[0]) / 3, 2.0f / 3,
                           end[i] - (shared - 4 * bends[0]) / 3});
    }
}

/* Adds an interval, given at 0, 1/4, 3/4 and 1. It starts from the last key, which may be another page's and a step
 * away. */
static void add_interval(load *ld, lane_state *to, float start, float end, skel_transform points[4]) {
    const growing *turns = &to->parts[STREAM_ROTATION];
    skel_transform before = points[0];
    if (turns->values.count) memcpy(before.rotation, turns->values.items + turns->values.count - 4, sizeof(versor));
    for (int i = 0; i < 4; i++) align_rotation(&points[i], i ? &points[i - 1] : &before);
    const skel_transform straight[] = {straight_between(&points[0], &points[3], 0.25f),
                                       straight_between(&points[0], &points[3], 0.75f)};
    for (int part = 0; part < STREAM_COUNT; part++) {
        growing *keys = &to->parts[part];
        const uint32_t size = stream_size(part);
        const float *value = part_of(&points[3], part);
        if (!keys->times.count) add_key(ld, keys, size, start, part_of(&points[0], part));
        const float off =
            glm_max(part_distance(&points[1], &straight[0], part), part_distance(&points[2], &straight[1], part));
        const float least = straight_enough * (part == STREAM_ROTATION ? 2 : glm_vec3_norm(in(value)));
        const bool is_bent = end > start && off > glm_max(to->steps[part], least);
        const size_t last = keys->times.count - 1;
        const float *last_value = keys->values.items + last * size;
        end = glm_max(end, keys->times.items[last]);
        if (!is_bent && same_floats(value, last_value, size) &&
            (end == keys->times.items[last] ||
             (last && keys->segments.items[last - 1] == SEGMENT_LINEAR &&
              keys->times.items[last - 1] < keys->times.items[last] && same_floats(value, last_value - size, size)))) {
            keys->times.items[last] = end;
            continue;
        }
        add_key(ld, keys, size, end, value);
        if (is_bent) bend_last_segment(ld, keys, size, part_of(&points[1], part), part_of(&points[2], part));
    }
}

static curve finished(load *ld, growing *from, uint32_t size) {
    while (from->handles.count && from->handles.count < from->values.count) LIST_ADD(ld, from->handles, (handles){0});
    const bool stays = from->times.count == 2 && !from->handles.count &&
                       same_floats(from->values.items, from->values.items + size, size);
    return (curve){.key_count = stays ? 1 : (uint32_t)from->times.count,
                   .size = size,
                   .times = from->times.items,
                   .values = from->values.items,
                   .segments = from->segments.items,
                   .handles = from->handles.items};
}

/* ---- Bundles ---- */

/* The lane that a place is in, or UINT32_MAX for one that is only padding, and its part. */
static uint32_t lane_at(const unpacking *work, const bundle *of, uint32_t place_in_window, int *part) {
    const rest_pose *rest = &work->reader.rest;
    const uint32_t row = place_in_window / LANES;
    const uint32_t index = of->window * (uint32_t)WINDOW_LANES +
                           (of->of_tracks ? place_in_window : row / NUMBERS * LANES + place_in_window % LANES);
    *part = of->of_tracks ? STREAM_TRANSLATION : stream_of_plane(row % NUMBERS);
    if (index >= (of->of_tracks ? rest->track_count : rest->joint_count)) return UINT32_MAX;
    return of->of_tracks ? rest->joint_count + index : index;
}

static uint32_t channel_count(const bundle *of) {
    return of->kind == BUNDLE_CONSTANTS ? of->count : of->count * (uint32_t)GROUP_SIZE;
}

static uint32_t place_of_channel(const bundle *of, uint32_t channel) {
    return of->kind == BUNDLE_CONSTANTS ? constant_places_of(of)[channel]
                                        : groups_of(of)[channel / GROUP_SIZE].places[channel % GROUP_SIZE];
}

static void find_paged_lanes(unpacking *work) {
    const skel_clip *clip = work->reader.clip;
    const bundle *end = bundles_of_page(clip, clip->pages.count - 1).end;
    for (const bundle *each = bundles_of_page(clip, 0).first; each != end; each = next_bundle(each)) {
        for (uint32_t i = 0; i < channel_count(each); i++) {
            int part;
            const uint32_t index = lane_at(work, each, place_of_channel(each, i), &part);
            if (index == UINT32_MAX || work->states[index]) continue;
            work->states[index] = NEW(work->ld, lane_state, 1);
            LIST_ADD(work->ld, work->paged, index);
        }
    }
}

/* Writes the lanes that move in a bundle and in no earlier one of its page, and returns how many. */
static size_t claim_lanes(unpacking *work, const bundle *of, uint32_t page, uint32_t *lanes) {
    size_t count = 0;
    for (uint32_t i = 0; i < channel_count(of); i++) {
        int part;
        const uint32_t index = lane_at(work, of, place_of_channel(of, i), &part);
        if (index == UINT32_MAX) continue;
        lane_state *state = work->states[index];
        if (state->page != (int64_t)page + 1) {
            state->page = (int64_t)page + 1;
            memset(state->steps, 0, sizeof state->steps);
            lanes[count++] = index;
        }
        if (work->ld->options.tolerance > 0) continue;
        const float step = step_of_scale(groups_of(of)[i / GROUP_SIZE].scales[i % GROUP_SIZE]);
        state->steps[part] = glm_max(state->steps[part], step);
    }
    return count;
}

static float frame_time(const bundle *of, uint32_t frame, float start, float end) {
    if (frame == 0 || frame == of->interval_count) return frame ? end : start;
    if (of->kind == BUNDLE_EVEN) return (float)(start + ((double)end - start) * frame / of->interval_count);
    return glm_clamp(((const float *)(groups_of(of) + of->count))[frame], start, end);
}

/* The lanes of a bundle, each at some fractions of a piece of an interval. */
typedef struct piece {
    const bundle *of;
    uint32_t interval;
    float start, end; /* of the interval, in seconds */
    const uint32_t *lanes;
    size_t count;
    skel_transform (*points)[4];
} piece;

static void read_point(unpacking *work, const piece *within, float fraction) {
    /* The next interval's start is the key itself, with no rounding of a lerp. */
    const bool is_next = fraction == 1 && within->interval + 1 < within->of->interval_count;
    read_bundle(&work->reader, within->of, (interval_point){within->interval + is_next, is_next ? 0 : fraction});
}

/* A cubic of turns is not quite a cubic of rotations, and they differ most in the middle. There, the cubic through the
 * four points is 2/3 of each inner one, less 1/6 of each outer one. */
static bool fits_cubics(unpacking *work, const piece *within, float middle) {
    read_point(work, within, middle);
    for (size_t k = 0; k < within->count; k++) {
        const skel_transform exact = lane_now(work, within->lanes[k]);
        skel_transform *points = within->points[k];
        versor cubic = {0};
        for (int i = 0; i < 4; i++) {
            align_rotation(&points[i], &exact);
            glm_vec4_muladds(points[i].rotation, i % 3 ? 2.0f / 3 : -1.0f / 6, cubic);
        }
        glm_vec4_normalize(cubic);
        if (glm_vec4_distance(cubic, in(exact.rotation)) >
            glm_max(work->states[within->lanes[k]]->steps[STREAM_ROTATION], cubic_enough))
            return false;
    }
    return true;
}

static void unpack_piece(unpacking *work, const piece *within, float from, float length) {
    static const float fractions[] = {0, 0.25f, 0.75f, 1};
    for (int i = 0; i < 4; i++) {
        read_point(work, within, from + length * fractions[i]);
        for (size_t k = 0; k < within->count; k++) within->points[k][i] = lane_now(work, within->lanes[k]);
    }
    load_tick(work->ld, 100 * (size_t)channel_count(within->of));
    if (length > shortest_piece && within->end > within->start && !fits_cubics(work, within, from + length / 2)) {
        unpack_piece(work, within, from, length / 2);
        unpack_piece(work, within, from + length / 2, length / 2);
        return;
    }
    const float start = glm_lerp(within->start, within->end, from),
                end = from + length < 1 ? glm_lerp(within->start, within->end, from + length) : within->end;
    for (size_t k = 0; k < within->count; k++)
        add_interval(work->ld, work->states[within->lanes[k]], start, end, within->points[k]);
}

static void unpack_bundle(unpacking *work, const bundle *of, uint32_t page, float start, float end) {
    uint32_t *lanes = NEW_RAW(work->ld, uint32_t, channel_count(of));
    piece each = {.of = of, .lanes = lanes, .count = claim_lanes(work, of, page, lanes)};
    each.points = load_alloc_raw(work->ld, each.count, sizeof *each.points);
    for (; each.count && each.interval < of->interval_count; each.interval++) {
        each.start = frame_time(of, each.interval, start, end);
        each.end = frame_time(of, each.interval + 1, start, end);
        unpack_piece(work, &each, 0, 1);
    }
    RELEASE(work->ld, lanes, channel_count(of));
    RELEASE(work->ld, each.points, each.count);
}

static void unpack_page(unpacking *work, uint32_t page) {
    const skel_clip *clip = work->reader.clip;
    const clip_page *pages = ITEMS(clip_page, clip->pages);
    const float start = pages[page].start, end = page + 1 < clip->pages.count ? pages[page + 1].start : clip->duration;
    const bundle_run run = bundles_of_page(clip, page);
    reader_open(&work->reader, bundles_of_page(clip, -1), run, clip->plane_count);
    for (const bundle *each = run.first; each != run.end; each = next_bundle(each))
        if (each->kind != BUNDLE_CONSTANTS) unpack_bundle(work, each, page, start, end);
    FOR_LIST (const uint32_t, index, work->paged) {
        if (work->states[*index]->page == (int64_t)page + 1) continue;
        const skel_transform value = lane_now(work, *index);
        add_interval(work->ld, work->states[*index], start, end, (skel_transform[]){value, value, value, value});
    }
    load_tick(work->ld, 100 * work->paged.count + clip->joint_count);
}

/* ---- The clip ---- */

static curve curve_of_part(unpacking *work, uint32_t index, int part, const skel_transform *fixed,
                           const skel_transform *rest) {
    const uint32_t size = stream_size(part);
    lane_state *state = work->states[index];
    if (state) {
        const curve made = finished(work->ld, &state->parts[part], size);
        return made.key_count > 1 || !same_floats(made.values, part_of(rest, part), size) ? made : (curve){0};
    }
    if (same_floats(part_of(fixed, part), part_of(rest, part), size)) return (curve){0};
    const curve made = curve_create(work->ld, 1, size, false);
    made.times[0] = 0;
    memcpy(made.values, part_of(fixed, part), size * sizeof(float));
    return made;
}

lane_curves *curves_of_clip(load *ld, const skel_clip *clip, bool is_mirrored, place where) {
    const rest_pose rest = rest_pose_of(skeleton_of_clip(clip));
    const uint32_t count = rest.joint_count + rest.track_count;
    unpacking work = {ld, pose_reader_of(ld, &rest, clip), is_mirrored, where, NEW(ld, lane_state *, count), {0}};
    find_paged_lanes(&work);
    for (uint32_t page = 0; page < clip->pages.count; page++) unpack_page(&work, page);

    lane_curves *curves = NEW_RAW(ld, lane_curves, count);
    for (uint32_t index = 0; index < count; index++) {
        skel_transform at_rest = rest_of_lane(&rest, index);
        if (is_mirrored && index < rest.joint_count) transform_mirror(&at_rest);
        const skel_transform fixed = lane_now(&work, index);
        for (int part = 0; part < STREAM_COUNT; part++)
            curves[index].parts[part] = curve_of_part(&work, index, part, &fixed, &at_rest);
    }
    pose_reader_release(ld, &work.reader);
    load_release(ld, work.states, count, sizeof(lane_state *));
    return curves;
}
