#include "codec/groups.h"

/* Waves are slower to sample, so a bundle has them only if that takes it to this share of its size. */
static const double most_with_waves = 0.95;

/* ---- Rows ---- */

/* The nearest integer of that width. */
static inline int32_t rounded(float steps, uint32_t width) {
    const float half = (float)(1 << width >> 1), held = glm_clamp(steps, -half, half - (float)(width > 0));
    return (int32_t)(held + copysignf(0.5f, held) * (float)(fabsf(held) < (float)(1 << 23)));
}

/* Writes the integers nearest to `values` less `bases`, and leaves in `values` what they stand for. */
static inline void write_row(const float *bases, const float *steps, uint32_t width, float values[GROUP_SIZE],
                             uint8_t *row) {
    if (width == FLOAT_WIDTH) {
        memcpy(row, values, FLOAT_WIDTH);
        return;
    }
    int32_t integers[GROUP_SIZE];
    for (int i = 0; i < GROUP_SIZE; i++) {
        integers[i] = rounded((values[i] - bases[i]) / steps[i], width);
        values[i] = bases[i] + steps[i] * (float)integers[i];
    }
    uint64_t waiting = 0;
    for (uint32_t i = 0, count = 0; i < GROUP_SIZE; i++) {
        waiting |= (uint64_t)((uint32_t)integers[i] & ((1u << width) - 1)) << count;
        for (count += width; count >= 8; count -= 8, waiting >>= 8) *row++ = (uint8_t)waiting;
    }
}

/* A group that is being written, and where its rows of the first segment go. */
typedef struct group_writer {
    const bundle_plan *plan;
    const planned_group *planned;
    float bases[GROUP_SIZE], steps[GROUP_SIZE];
    uint8_t *keys, *details;
} group_writer;

static const float no_bases[GROUP_SIZE];

static void write_key(const group_writer *to, size_t nth, float played[GROUP_SIZE]) {
    const bundle *header = &to->plan->header;
    for (int i = 0; i < GROUP_SIZE; i++)
        played[i] = channel_key(&to->planned->channels[i], nth * header->segment_length);
    write_row(to->bases, to->steps, to->planned->widths[WIDTH_OF_KEYS], played, to->keys + nth * header->key_bytes);
}

/* Waves are found from the keys as they are played, and so make up for their rounding. */
static uint8_t *write_waves(const group_writer *to, size_t nth, const float *start, const float *end, uint8_t *row) {
    float waves[GROUP_SIZE][LONGEST_SEGMENT - 1];
    for (int i = 0; i < GROUP_SIZE; i++)
        segment_waves(to->plan, &to->planned->channels[i], nth, start[i], end[i], waves[i]);
    for (uint32_t wave = 0; wave + 1 < to->plan->header.segment_length; wave++) {
        float values[GROUP_SIZE];
        for (int i = 0; i < GROUP_SIZE; i++) values[i] = waves[i][wave];
        write_row(no_bases, to->steps, to->planned->widths[WIDTH_OF_WAVES + wave], values, row);
        row += to->planned->widths[WIDTH_OF_WAVES + wave];
    }
    return row;
}

static uint8_t *write_bends(const group_writer *to, size_t interval, uint8_t *row) {
    for (int bend = 0; bend < BEND_COUNT; bend++) {
        const uint32_t width = to->planned->widths[WIDTH_OF_BENDS + bend];
        if (width && interval < to->plan->header.interval_count) {
            float values[GROUP_SIZE];
            for (int i = 0; i < GROUP_SIZE; i++) {
                const channel *each = &to->planned->channels[i];
                values[i] = each->spline->frames.items[interval].bends[bend][each->number];
            }
            write_row(no_bases, to->steps, width, values, row);
        }
        row += width;
    }
    return row;
}

/* Moves the writer's places on to those of the next group. */
static void write_group(group_writer *to) {
    const bundle *header = &to->plan->header;
    float ends[2][GROUP_SIZE];
    size_t detail_bytes = 0;
    write_key(to, 0, ends[0]);
    for (size_t nth = 0; nth < header->segment_count; nth++) {
        write_key(to, nth + 1, ends[(nth + 1) % 2]);
        uint8_t *first = to->details + nth * header->detail_bytes, *row = first;
        if (header->segment_length > 1) row = write_waves(to, nth, ends[nth % 2], ends[(nth + 1) % 2], row);
        for (size_t i = 0; i < header->segment_length; i++)
            row = write_bends(to, nth * header->segment_length + i, row);
        detail_bytes = (size_t)(row - first);
    }
    to->keys += to->planned->widths[WIDTH_OF_KEYS];
    to->details += detail_bytes;
}

/* A bend is off by its rounding, but never by more than its height. */
static float error_of(const channel *of, const uint8_t *widths) {
    const float rounding = step_of_scale(of->scale) / 2;
    float error = rounding;
    for (int i = 0; i < BEND_COUNT; i++)
        error += glm_min(of->spline->bent[i][of->number], widths[WIDTH_OF_BENDS + i] ? rounding : INFINITY);
    return error;
}

/* ---- Times ---- */

/* Whether making the frames even moves nothing by more than is allowed for that. */
static bool is_even(const pack_job *job, const sheet *from) {
    const size_t count = sheet_frame_count(from) - 1;
    const double start = sheet_time(from, 0), interval = (sheet_time(from, count) - start) / (double)count;
    if (job->how <= PACK_BOUNDED || !(interval > 1e-6)) return false;
    for (size_t frame = 1; frame < count; frame++) {
        const float shift = (float)fabs((sheet_time(from, frame) - start) / interval - (double)frame);
        if (shift > 0.01f) return false;
        for (size_t i = 0; shift > 1e-5f && i < from->count; i++) {
            const spline_frame *at = &from->splines[i]->frames.items[frame];
            for (uint32_t number = 0; number < PLANES_RIGID; number++)
                if (shift * fabsf(at->keys[number] - at[-1].keys[number]) *
                        from->splines[i]->lane->levers[stream_of_plane(number)] >
                    job->timing_error)
                    return false;
        }
    }
    return true;
}

/* ---- The bundle ---- */

/* Each wave is one more row to read, so only a compact clip has more than one. Of the lengths that it may have, a
 * segment takes the least that needs no more segments, so that little of the last is wasted. */
static bundle_plan best_plan(load *ld, const pack_job *job, const sheet *from) {
    const bundle_plan plain = plan_bundle(ld, job, from, 1);
    const uint32_t longest = job->how == PACK_COMPACT ? LONGEST_SEGMENT : job->how == PACK_SMALL ? 2 : 1;
    const uint32_t count = plain.header.interval_count, length = (count - 1) / ((count - 1) / longest + 1) + 1;
    if (length == 1 || !plain.header.count) return plain;
    const bundle_plan with_waves = plan_bundle(ld, job, from, length);
    const double share = (double)parts_of_bundle(&with_waves.header).end / (double)parts_of_bundle(&plain.header).end;
    return with_waves.header.count && share <= most_with_waves ? with_waves : plain;
}

static void write_bundle(const pack_job *job, const sheet *from, const bundle_plan *plan, char *bytes) {
    const bundle *header = memcpy(bytes, &plan->header, sizeof *header);
    const bundle_parts parts = parts_of_bundle(header);
    for (size_t i = 0; header->kind == BUNDLE_UNEVEN && i <= header->interval_count; i++)
        ((float *)(bytes + parts.times))[i] = sheet_time(from, i) - job->clip_start + 0.0f; /* never -0 */
    group_writer to = {
        .plan = plan, .keys = (uint8_t *)bytes + parts.keys, .details = (uint8_t *)bytes + parts.details};
    const size_t width_count = widths_per_group(header->segment_length);
    for (size_t i = 0; i < header->count; i++) {
        group *stored = (group *)groups_of(header) + i;
        to.planned = &plan->groups[i];
        memcpy(bytes + parts.widths + i * width_count, to.planned->widths, width_count);
        for (int k = 0; k < GROUP_SIZE; k++) {
            const channel *each = &to.planned->channels[k];
            stored->places[k] = each->place;
            stored->scales[k] = each->scale;
            to.bases[k] = base_of_scale(each->scale);
            to.steps[k] = step_of_scale(each->scale);
            each->spline->errors[each->number] = error_of(each, to.planned->widths);
        }
        write_group(&to);
    }
}

void pack_sheet(load *ld, const pack_job *job, const sheet *from, bundle_list *out, pose_reach *reach) {
    const scratch_mark begun = load_begin_scratch(ld);
    bundle_plan plan = best_plan(ld, job, from);
    bundle *header = &plan.header;
    if (header->count) {
        header->kind = is_even(job, from) ? BUNDLE_EVEN : BUNDLE_UNEVEN;
        header->start = sheet_time(from, 0) - job->clip_start + 0.0f;
        header->rate = intervals_per_second(header->interval_count,
                                            sheet_time(from, header->interval_count) - job->clip_start - header->start);
        const uint64_t size = (parts_of_bundle(header).end + 3) / 4 * 4;
        if (size + out->count * sizeof *out->items > INT32_MAX)
            load_fail(ld, SKEL_ERROR_LIMIT, (place){ld->path, 0}, "a clip is larger than the limit of 2 GiB");
        header->size = (uint32_t)size;
        load_suspend_scratch(ld, begun);
        write_bundle(job, from, &plan, bundles_extend(ld, out, header->size));
        load_resume_scratch(ld, begun);
        load_tick(ld, 10 * (size_t)header->size);
    }
    for (size_t i = 0; i < (size_t)header->count * GROUP_SIZE; i++) {
        const channel *each = &plan.groups[i / GROUP_SIZE].channels[i % GROUP_SIZE];
        reach_number(reach, each->spline->index, each->number);
    }
    load_end_scratch(ld, begun, NULL, 0);
}
