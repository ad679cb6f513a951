/* Samples a clip: for each block, finds two neighbouring frames and interpolates the lanes that move. */
#ifndef SKEL_KERNELS_SAMPLE_H
#define SKEL_KERNELS_SAMPLE_H

#include "interpolation.h"
#include "kernels/kernels.h"
#include "kernels/wide.h"
#include "packed.h"

/* The time that is being sampled. Floats that are not negative order as their bits do, and comparing those keeps the
 * search for a frame out of the queue of vector work. */
typedef struct instant {
    float seconds;
    int32_t bits;
    uint32_t ticks;
    bool is_at_end;
} instant;

/* That time, as a fraction of the way from one frame of a timeline to the next. */
typedef struct cursor {
    const float *times;
    uint32_t frame;
    float fraction;
    slerp_terms terms;
} cursor;

INLINE int32_t bits_of(const float *value) {
    int32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* The last frame at or before `bits`, which lies in [low, high). */
INLINE uint32_t search_frames(const float *times, uint32_t low, uint32_t high, int32_t bits) {
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (bits_of(&times[middle]) <= bits)
            low = middle;
        else
            high = middle;
    }
    return low;
}

INLINE void locate(const timeline *line, instant now, cursor *at) {
    const float *times = ITEMS(float, line->times);
    if (!line->times.count || times == at->times) return;
    if (now.is_at_end) {
        *at = (cursor){times, line->times.count - 2, 1, {0, 0}};
        return;
    }
    const uint32_t *cell = ITEMS(uint32_t, line->cells) + timeline_cell(line, now.ticks);
    /* A cell seldom holds more than one frame, so a random time costs no mispredicted branch. */
    uint32_t frame = cell[0] + (bits_of(&times[cell[0] + 1]) <= now.bits);
    if (bits_of(&times[frame + 1]) <= now.bits) frame = search_frames(times, frame, cell[1] + 1, now.bits);
    const float fraction = (now.seconds - times[frame]) / (times[frame + 1] - times[frame]);
    *at = (cursor){times, frame, fraction, slerp_terms_at(fraction)};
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
INLINE void interpolate(packed_lanes from, key_width width, int size, cursor at, wide *values) {
    wide start[4], change[4];
    UNROLLED
    for (int i = 0; i < size; i++) {
        start[i] = load_keys(from.keys, from.key + (size_t)i * from.stride, width);
        change[i] = wide_sub(load_keys(from.keys, from.key + (size_t)(size + i) * from.stride, width), start[i]);
    }
    const wide step = wide_load(from.ranges);
    wide along = wide_splat(at.fraction);
    if (size == 4) {
        const wide distance = wide_dot(change, change, 4), square = wide_mul(step, step);
        const wide linear = wide_mul(square, wide_splat(at.terms.linear)),
                   quadratic = wide_mul(wide_mul(square, square), wide_splat(at.terms.quadratic));
        along = wide_madd(distance, wide_madd(distance, quadratic, linear), along);
    }
    along = wide_mul(along, step);
    UNROLLED
    for (int i = 0; i < size; i++) {
        const wide base = wide_load(from.ranges + (size_t)(1 + i) * from.stride);
        values[i] = wide_madd(change[i], along, wide_madd(start[i], step, base));
    }
    if (size == 4) wide_normalize(values, 4);
}

INLINE void copy_lanes(const plane *from, int size, uint32_t lane, plane *to) {
    UNROLLED
    for (int i = 0; i < size; i++) wide_store(to[i] + lane, wide_load(from[i] + lane));
}

INLINE packed_lanes lanes_at(const stream *part, int size, uint32_t frame) {
    const size_t stride = part->lane_count, run = frame >> part->run_shift;
    return (packed_lanes){span_items(&part->keys), (frame + run) * (size_t)size * stride, stride,
                          ITEMS(float, part->ranges) + run * (size_t)(1 + size) * stride};
}

INLINE void sample_keys(packed_lanes from, uint32_t lanes, key_width width, int size, cursor at, const plane *constants,
                        plane *out) {

    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
        const uint32_t all = (1u << WIDTH) - 1, moving = lanes >> lane & all;
        if (WIDTH < LANES && !moving) {
            copy_lanes(constants, size, lane, out);
            continue;
        }
        wide values[4];
        interpolate(from, width, size, at, values);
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

/* Unpacks the two frames, which are then sampled as floats. */
INLINE void unpack_and_sample(const stream *part, int size, cursor at, const plane *constants, plane *out) {
    plane ranges[6] = {{0}}, keys[9] = {{0}};
    for (int lane = 0; lane < LANES; lane++) ranges[0][lane] = 1;
    for (uint32_t end = 0; end < 2; end++) {
        packed_reader reader = packed_frame(part, (uint32_t)size, at.frame, end);
        for (uint32_t lane = 0; lane < part->lane_count; lane++)
            packed_read(&reader, (uint32_t)size, part->lane_count, (float *)keys + end * (uint32_t)size * LANES + lane,
                        LANES);
    }
    sample_keys((packed_lanes){keys, 0, LANES, (const float *)ranges}, part->lanes, KEY_FLOAT, size, at, constants,
                out);
}

NOT_INLINE void sample_packed(const stream *part, int size, uint32_t frame, float fraction, const plane *constants,
                              plane *out) {
    const cursor at = {NULL, frame, fraction, slerp_terms_at(fraction)};
    if (size == 4)
        unpack_and_sample(part, 4, at, constants, out);
    else if (size == 3)
        unpack_and_sample(part, 3, at, constants, out);
    else
        unpack_and_sample(part, 1, at, constants, out);
}

INLINE void sample_stream(const stream *part, bool may_be_packed, int size, cursor at, const plane *constants,
                          plane *out) {
    if (!part->lanes) {
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) copy_lanes(constants, size, lane, out);
    } else if (part->width == KEY_16_BITS) {
        sample_keys(lanes_at(part, size, at.frame), part->lanes, KEY_16_BITS, size, at, constants, out);
    } else if (part->width == KEY_8_BITS) {
        sample_keys(lanes_at(part, size, at.frame), part->lanes, KEY_8_BITS, size, at, constants, out);
    } else if (!may_be_packed || part->width == KEY_FLOAT) {
        sample_keys(lanes_at(part, size, at.frame), part->lanes, KEY_FLOAT, size, at, constants, out);
    } else {
        sample_packed(part, size, at.frame, at.fraction, constants, out);
    }
}

INLINE void sample_blocks(const skel_clip *clip, bool may_be_packed, float seconds, skel_pose *out) {
    if (!(seconds > 0)) seconds = 0;
    const bool is_at_end = seconds >= clip->duration;
    const instant now = {seconds, bits_of(&seconds), is_at_end ? 0 : clip_ticks(clip, seconds), is_at_end};
    cursor at = {0};
    const uint32_t plane_count = clip->plane_count, joint_blocks = blocks_for(clip->joint_count);
    const clip_block *block = ITEMS(clip_block, clip->blocks);
    const plane *constants = ITEMS(plane, clip->constants);
    pose_block *planes = out->blocks;
    out->plane_count = plane_count;

    for (uint32_t i = 0; i < joint_blocks; i++, block++, constants += plane_count) {
        locate(&block->timeline, now, &at);
        sample_stream(&block->streams[STREAM_ROTATION], may_be_packed, 4, at, constants, planes[i]);
        UNROLLED
        for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++) {
            const uint32_t first = stream_first_plane(part);
            if (part > STREAM_TRANSLATION && first == plane_count) break;
            sample_stream(&block->streams[part], may_be_packed, 3, at, constants + first, planes[i] + first);
        }
    }
    for (uint32_t i = 0; i < blocks_for(clip->track_count); i++, block++, constants++) {
        locate(&block->timeline, now, &at);
        sample_stream(block->streams, may_be_packed, 1, at, constants, out->tracks + i);
    }
}

/* A call in the loop would cost every clip its vector registers, so clips with packed keys have a loop of their own. */
NOT_INLINE void sample_packed_clip(const skel_clip *clip, float seconds, skel_pose *out) {
    sample_blocks(clip, true, seconds, out);
}

static void sample_clip(const skel_clip *clip, float seconds, skel_pose *out) {
    if (clip->has_packed_keys)
        sample_packed_clip(clip, seconds, out);
    else
        sample_blocks(clip, false, seconds, out);
}

#endif
