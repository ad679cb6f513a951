/* Samples a clip: for each block, finds two neighbouring frames and interpolates the lanes that move. */
#ifndef SKEL_KERNELS_SAMPLE_H
#define SKEL_KERNELS_SAMPLE_H

#include "interpolation.h"
#include "kernels/kernels.h"
#include "kernels/wide.h"

/* A time, as a fraction of the way from one frame to the next. */
typedef struct cursor {
    uint32_t frame;
    float fraction;
} cursor;

/* The last frame at or before `seconds`, which lies in [low, high). */
static uint32_t search_frames(const float *times, uint32_t low, uint32_t high, float seconds) {
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

INLINE cursor locate(const timeline *line, float seconds, bool at_end) {
    if (at_end) return (cursor){line->times.count - 2, 1};
    const float *times = ITEMS(float, line->times);
    const uint32_t *cell = ITEMS(uint32_t, line->cells) + timeline_cell(line->cells_per_second, seconds);
    /* A cell seldom holds more than one frame, so a random time costs no mispredicted branch. */
    uint32_t frame = cell[0] + (times[cell[0] + 1] <= seconds);
    if (times[frame + 1] <= seconds) frame = search_frames(times, frame, cell[1] + 1, seconds);
    return (cursor){frame, (seconds - times[frame]) / (times[frame + 1] - times[frame])};
}

INLINE wide load_keys(const void *keys, size_t index, key_width width) {
    if (width == KEY_8_BITS) return wide_load_u8((const uint8_t *)keys + index);
    if (width == KEY_16_BITS) return wide_load_u16((const uint16_t *)keys + index);
    return wide_load((const float *)keys + index);
}

/* Where one vector of packed lanes finds its data. Components are `stride` apart, in keys and in ranges. */
typedef struct packed_lanes {
    const void *keys;
    size_t key, stride;
    const float *ranges;
} packed_lanes;

/* Four components are a rotation. */
INLINE void interpolate(packed_lanes from, key_width width, int size, float fraction, wide *values) {
    wide start[4], change[4];
    UNROLLED
    for (int i = 0; i < size; i++) {
        start[i] = load_keys(from.keys, from.key + (size_t)i * from.stride, width);
        change[i] = wide_sub(load_keys(from.keys, from.key + (size_t)(size + i) * from.stride, width), start[i]);
    }
    wide step = wide_load(from.ranges), along = wide_splat(fraction);
    if (size == 4) {
        slerp_terms terms = slerp_terms_at(fraction);
        wide distance = wide_mul(wide_dot(change, change, 4), wide_mul(step, step));
        along = wide_madd(distance, wide_madd(distance, wide_splat(terms.quadratic), wide_splat(terms.linear)), along);
    }
    UNROLLED
    for (int i = 0; i < size; i++) {
        wide base = wide_load(from.ranges + (size_t)(1 + i) * from.stride);
        values[i] = wide_madd(wide_madd(change[i], along, start[i]), step, base);
    }
    if (size == 4) wide_normalize(values, 4);
}

INLINE void copy_lanes(const plane *from, int size, uint32_t lane, plane *to) {
    UNROLLED
    for (int i = 0; i < size; i++) wide_store(to[i] + lane, wide_load(from[i] + lane));
}

INLINE void sample_keys(const stream *part, key_width width, int size, cursor at, const plane *constants, plane *out) {
    size_t stride = part->lane_count, run = at.frame >> part->run_shift;
    packed_lanes from = {span_items(&part->keys), (at.frame + run) * (size_t)size * stride, stride,
                         ITEMS(float, part->ranges) + run * (size_t)(1 + size) * stride};
    uint32_t lanes = part->lanes;
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
        const uint32_t all = (1u << WIDTH) - 1, moving = lanes >> lane & all;
        if (WIDTH < LANES && !moving) {
            copy_lanes(constants, size, lane, out);
            continue;
        }
        wide values[4];
        interpolate(from, width, size, at.fraction, values);
        if (WIDTH == LANES || moving != all) {
            UNROLLED
            for (int i = 0; i < size; i++) values[i] = wide_expand(values[i], moving, wide_load(constants[i] + lane));
        }
        UNROLLED
        for (int i = 0; i < size; i++) wide_store(out[i] + lane, values[i]);
        from.key += wide_count_lanes(moving);
        from.ranges += wide_count_lanes(moving);
    }
}

INLINE void sample_stream(const stream *part, int size, cursor at, const plane *constants, plane *out) {
    if (!part->lanes) {
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) copy_lanes(constants, size, lane, out);
    } else if (part->width == KEY_16_BITS) {
        sample_keys(part, KEY_16_BITS, size, at, constants, out);
    } else if (part->width == KEY_8_BITS) {
        sample_keys(part, KEY_8_BITS, size, at, constants, out);
    } else {
        sample_keys(part, KEY_FLOAT, size, at, constants, out);
    }
}

static void sample_clip(const skel_clip *clip, float seconds, skel_pose *out) {
    if (!(seconds > 0)) seconds = 0;
    const bool at_end = seconds >= clip->duration;
    const uint32_t plane_count = clip->plane_count, joint_blocks = blocks_for(clip->joint_count);
    const clip_block *block = ITEMS(clip_block, clip->blocks);
    const plane *constants = ITEMS(plane, clip->constants);
    pose_block *planes = out->blocks;
    out->plane_count = plane_count;

    for (uint32_t i = 0; i < joint_blocks; i++, block++, constants += plane_count) {
        cursor at = block->timeline.times.count ? locate(&block->timeline, seconds, at_end) : (cursor){0};
        sample_stream(&block->streams[STREAM_ROTATION], 4, at, constants, planes[i]);
        const stream *part = &block->streams[STREAM_TRANSLATION];
        for (uint32_t first = PLANE_TRANSLATION; first < plane_count; first += 3)
            sample_stream(part++, 3, at, constants + first, planes[i] + first);
    }
    for (uint32_t i = 0; i < blocks_for(clip->track_count); i++, block++, constants++) {
        cursor at = block->timeline.times.count ? locate(&block->timeline, seconds, at_end) : (cursor){0};
        sample_stream(block->streams, 1, at, constants, out->tracks + i);
    }
}

#endif
