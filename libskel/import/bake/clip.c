#include "bake/clip.h"

#include "bake/frames.h"
#include "interpolation.h"

/* A compact clip's measured error stays within this share of the tolerance. The rest is for peaks between samples,
 * which are sharper with shear. */
static const float measured_share = 0.9f, measured_share_with_shear = 0.8f, most_looseness = 64;
enum { LOOSENESS_TRIALS = 6 };

/* A clip that is being written. */
typedef struct clip_writer {
    blob out;
    const doc_clip *source;
    const lane_set *set;
    skel_clip *clip;
    const timeline *last; /* the last timeline that was written, and its times */
    const float *last_times;
    range_list ranges;
} clip_writer;

/* A sample takes a slower path where two frames share a cell. Evenly spaced frames never do with the fewest cells, and
 * others get more until few of them do. */
static uint32_t cell_count_for(const load *ld, const float *times, uint32_t count) {
    uint32_t cells = count + count / 4;
    for (int doublings = 0; doublings < 2 && !ld->options.compact; doublings++, cells *= 2) {
        uint32_t crowded = 0;
        for (uint32_t i = 1; i < count; i++) crowded += (times[i] - times[i - 1]) * (float)cells < times[count - 1];
        if (crowded <= cells / 16) break;
    }
    return cells + 1;
}

static void bake_timeline(clip_writer *work, const frames *block, timeline *baked) {
    load *ld = work->out.ld;
    const uint32_t count = (uint32_t)block->times.count;
    float *times = NEW_RAW(ld, float, count);
    for (uint32_t i = 0; i < count; i++) times[i] = block->times.items[i] - work->source->start + 0.0f; /* never -0 */
    if (work->last && work->last->times.count == count && memcmp(times, work->last_times, count * sizeof *times) == 0) {
        span_share(&baked->times, &work->last->times);
        span_share(&baked->cells, &work->last->cells);
        return;
    }
    const uint32_t cell_count = cell_count_for(ld, times, count);
    uint32_t *cells = NEW_RAW(ld, uint32_t, cell_count), frame = 0;
    BLOB_LINK(&work->out, baked->times, times, count);
    BLOB_LINK(&work->out, baked->cells, cells, cell_count);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        while (frame + 2 < count && timeline_cell(baked, clip_ticks(work->clip, times[frame + 1])) < cell) frame++;
        cells[cell] = frame;
    }
    work->last = baked;
    work->last_times = times;
}

/* Bakes `count` lanes from `first` on, and returns how many planes their streams reach into. */
static uint32_t bake_block(clip_writer *work, size_t first, uint32_t count, bool of_tracks, clip_block *baked) {
    blob *out = &work->out;
    const doc_clip *clip = work->source;
    const lane_set *set = work->set;
    frames block = {.ld = out->ld, .may_hold = true};
    for (uint32_t i = 0; i < count; i++)
        if (set->lanes[first + i].motion && motion_breaks(set->lanes[first + i].motion)->count)
            block.columns[block.column_count++] = column_of(&set->lanes[first + i], &set->constants[first + i], i);
    if (!block.column_count || clip->end == clip->start) return 0;
    const size_t break_count = frames_refine(&block, clip->start, clip->end);
    /* Where most frames have just been added for the error's sake, few can be dropped. */
    frames_thin(&block, out->ld->options.compact || block.times.count < 3 * break_count);

    uint32_t planes = 0;
    for (int part = 0; part < STREAM_COUNT; part++)
        for (uint32_t i = 0; i < block.column_count; i++)
            if (block.columns[i].moves[part]) planes = stream_first_plane(part) + stream_size(part);
    if (planes) bake_timeline(work, &block, &baked->timeline);
    if (of_tracks) bake_stream(out, &block, STREAM_TRANSLATION, 1, baked->streams, &work->ranges);
    /* Rotations go last, since they have most use for what the other parts leave of the budgets. */
    for (int part = STREAM_COUNT; !of_tracks && part-- > 0;)
        bake_stream(out, &block, part, stream_size(part), &baked->streams[part], &work->ranges);
    for (int part = 0; part < STREAM_COUNT; part++)
        work->clip->has_packed_keys |= baked->streams[part].width == KEY_PACKED;
    LIST_RELEASE(out->ld, block.times);
    LIST_RELEASE(out->ld, block.values);
    return planes;
}

static skel_clip *encode(load *ld, const rig *joints, const doc_clip *clip, const lane_set *set) {
    const uint32_t joint_count = joints->joint_count, track_count = (uint32_t)joints->tracks.count;
    const uint32_t joint_blocks = blocks_for(joint_count), track_blocks = blocks_for(track_count);
    clip_writer work = {.source = clip, .set = set};
    blob *out = &work.out;
    skel_clip *baked = work.clip = blob_begin(ld, out, sizeof *baked);
    *baked = (skel_clip){.signature = joints->signature,
                         .start = (float)(clip->origin + clip->start),
                         .duration = clip->end - clip->start,
                         .joint_count = joint_count,
                         .track_count = track_count};
    if (baked->duration > 1e-20f) baked->ticks_per_second = (float)((1 << TICK_BITS) - 16) / baked->duration;

    clip_block *blocks = BLOB_OPEN(out, baked->blocks, clip_block, joint_blocks + track_blocks);
    uint32_t least_planes = PLANES_RIGID, plane_count;
    for (uint32_t i = 0; i < joint_blocks; i++) {
        const uint32_t planes = bake_block(&work, i * LANES, lanes_in_block(joint_count, i), false, blocks++);
        if (planes > least_planes) least_planes = planes;
    }
    for (uint32_t i = 0; i < track_blocks; i++)
        bake_block(&work, joint_count + i * LANES, lanes_in_block(track_count, i), true, blocks++);

    plane *constants = planes_of(ld, set->constants, joint_count, least_planes, track_blocks, &plane_count);
    baked->plane_count = (uint16_t)plane_count;
    const size_t joint_planes = (size_t)joint_blocks * baked->plane_count;
    for (uint32_t i = 0; i < track_count; i++)
        constants[joint_planes + i / LANES][i % LANES] = set->constants[joint_count + i].translation[0];
    /* Ranges are read a vector at a time. Only floats follow them, since keys would pass for slow denormals. */
    FOR_LIST (const stream_ranges, each, work.ranges) BLOB_LINK(out, each->of->ranges, each->items, each->count);
    BLOB_LINK(out, baked->constants, constants, joint_planes + track_blocks);
    baked->size = (uint32_t)out->size;
    return blob_finish(out, NEW_RAW(ld, char, out->size), out->size);
}

static float compact_error_limit(const lane_set *set, const skel_clip *baked) {
    return (baked->plane_count == PLANES_SHEARED ? measured_share_with_shear : measured_share) * set->tolerance;
}

/* Encodes with the joints' budgets multiplied by `looseness`, and leaves the lanes as they were. */
static skel_clip *attempt(load *ld, const rig *joints, const doc_clip *clip, const lane_set *planned, float looseness) {
    const size_t count = joints->joint_count + joints->tracks.count;
    const scratch_mark begun = load_begin_scratch(ld);
    lane_set set = *planned;
    set.lanes = load_copy(ld, set.lanes, count, sizeof *set.lanes);
    set.constants = load_copy(ld, set.constants, count, sizeof *set.constants);
    for (uint32_t i = 0; i < joints->joint_count; i++) set.lanes[i].budget *= looseness;

    skel_clip *baked = encode(ld, joints, clip, &set);
    const bool measures = ld->options.measure || ld->options.compact;
    /* A looser attempt that misses the tolerance is thrown away, however far off it is. */
    const float enough = looseness > 1 ? compact_error_limit(&set, baked) : INFINITY;
    const float measured = measures ? measure_error(ld, joints, clip, planned, baked, enough) : INFINITY;
    baked->error =
        morph_error(joints, &set) + set.magnification * (isfinite(measured) ? measured : chain_error(ld, joints, &set));
    return load_end_scratch(ld, begun, baked, baked->size);
}

/* The budgets assume that every joint of a chain errs the same way at once, which hardly happens. This bisects for how
 * far they can be loosened before the measured error nears the tolerance. */
static skel_clip *smallest(load *ld, const rig *joints, const doc_clip *clip, const lane_set *set, skel_clip *best) {
    float good = 1, bad = most_looseness;
    for (int i = 0; i < LOOSENESS_TRIALS; i++) {
        const float looseness = sqrtf(good * bad);
        skel_clip *tried = attempt(ld, joints, clip, set, looseness), *worse = tried;
        const bool is_close_enough = tried->error <= compact_error_limit(set, tried);
        *(is_close_enough ? &good : &bad) = looseness;
        if (is_close_enough && tried->size < best->size) {
            worse = best;
            best = tried;
        }
        load_release(ld, worse, worse->size, 1);
    }
    return best;
}

const skel_clip *bake_clip(load *ld, const rig *joints, const doc_clip *clip) {
    const scratch_mark begun = load_begin_scratch(ld);
    const lane_set set = lanes_of_clip(ld, joints, clip);
    skel_clip *baked = attempt(ld, joints, clip, &set, 1);
    if (ld->options.compact) baked = smallest(ld, joints, clip, &set, baked);
    clip_check_times(ld, clip);
    if (baked->error > 1.001f * set.tolerance)
        load_warn(ld, SKEL_WARNING_PRECISION, clip->place,
                  "clip \"%s\" may be off by %.0f times the tolerance, since floats are too coarse for it", clip->name,
                  ceil((double)baked->error / set.tolerance));
    return load_end_scratch(ld, begun, baked, baked->size);
}
