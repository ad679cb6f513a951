/* Samples a clip: for each block, finds two neighbouring frames and interpolates the lanes that move. */
#ifndef SKEL_KERNELS_SAMPLE_H
#define SKEL_KERNELS_SAMPLE_H

#include "clip/interpolation.h"
#include "clip/packed.h"
#include "kernels/kernels.h"
#include "kernels/wide.h"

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

/* Where the next vector of a stream's moving lanes finds its data. Components are `stride` apart. */
typedef struct lane_source {
    const uint16_t *starts;   /* of packed keys */
    const uint8_t *frames[2]; /* at either end of the interval */
    const float *ranges;
    size_t stride, lane;
} lane_source;

INLINE const uint16_t *starts_of(lane_source from, int component) {
    return from.starts + (size_t)component * from.stride + from.lane;
}

INLINE wide load_keys(lane_source from, key_width width, int end, int component) {
    const void *frame = from.frames[end];
    const size_t index = (size_t)component * from.stride + from.lane;
    if (width == KEY_8_BITS) return wide_load_u8((const uint8_t *)frame + index);
    if (width == KEY_16_BITS) return wide_load_u16((const uint16_t *)frame + index);
    if (width == KEY_FLOAT) return wide_load((const float *)frame + index);
    return wide_load_fields(frame, starts_of(from, component));
}

INLINE wide load_base(lane_source from, int component) {
    return wide_load(from.ranges + (size_t)(1 + component) * from.stride + from.lane);
}

/* Turns the packed keys at both ends of an interval into rotations. */
INLINE void decode_rotations(lane_source from, wide step, wide ends[2][4]) {
    wide roots[2];
    UNROLLED
    for (int end = 0; end < 2; end++) {
        UNROLLED
        for (int i = 0; i < 4; i++) ends[end][i] = wide_madd(ends[end][i], step, load_base(from, i));
        const wide rest = wide_sub(wide_splat(1), wide_dot(ends[end], ends[end], 4));
        const wide square = wide_add(wide_flip_sign(rest, rest), wide_splat(1e-12f));
        roots[end] = wide_mul(square, wide_rsqrt(square));
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const wide is_derived = wide_step(wide_sub(wide_load_u16(starts_of(from, i)), wide_splat(DERIVED - 0.5f)));
        UNROLLED
        for (int end = 0; end < 2; end++) ends[end][i] = wide_madd(is_derived, roots[end], ends[end][i]);
    }
}

/* Four components are a rotation. */
INLINE void interpolate(lane_source from, key_width width, int size, cursor at, wide *values) {
    const bool is_decoded = width == KEY_PACKED && size == 4;
    wide ends[2][4], *start = ends[0], *change = ends[1], step = wide_load(from.ranges + from.lane);
    UNROLLED
    for (int i = 0; i < 2 * size; i++) ends[i % 2][i / 2] = load_keys(from, width, i % 2, i / 2);
    if (is_decoded) {
        decode_rotations(from, step, ends);
        step = wide_splat(1);
    }
    UNROLLED
    for (int i = 0; i < size; i++) change[i] = wide_sub(change[i], start[i]);
    wide along = wide_splat(at.fraction);
    if (size == 4) {
        const wide distance = wide_dot(change, change, 4), square = wide_mul(step, step);
        const wide linear = wide_mul(square, wide_splat(at.terms.linear)),
                   quadratic = wide_mul(wide_mul(square, square), wide_splat(at.terms.quadratic));
        along = wide_madd(distance, wide_madd(distance, quadratic, linear), along);
    }
    along = wide_mul(along, step);
    UNROLLED
    for (int i = 0; i < size; i++)
        values[i] = wide_madd(change[i], along, is_decoded ? start[i] : wide_madd(start[i], step, load_base(from, i)));
    if (size == 4) wide_normalize(values, 4);
}

INLINE void copy_lanes(const plane *from, int size, uint32_t lane, plane *to) {
    UNROLLED
    for (int i = 0; i < size; i++) wide_store(to[i] + lane, wide_load(from[i] + lane));
}

INLINE lane_source lanes_at(const stream *part, key_width width, int size, uint32_t frame) {
    const size_t stride = part->lane_count, run = frame >> part->run_shift, values = (size_t)size * stride;
    const size_t frame_bytes = width == KEY_PACKED ? part->frame_bytes : values << width;
    const uint8_t *first = ITEMS(uint8_t, part->keys) + frame_offset(width, values, frame_bytes, frame + run);
    return (lane_source){span_items(&part->keys),
                         {first, first + frame_bytes},
                         ITEMS(float, part->ranges) + run * (values + stride),
                         stride,
                         0};
}

INLINE void sample_keys(const stream *part, key_width width, int size, cursor at, const plane *constants, plane *out) {
    const uint32_t lanes = part->lanes;
    lane_source from = lanes_at(part, width, size, at.frame);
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
        from.lane += wide_count_lanes(moving);
    }
}

INLINE void sample_stream(const stream *part, bool may_be_packed, int size, cursor at, const plane *constants,
                          plane *out) {
    if (!part->lanes) {
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) copy_lanes(constants, size, lane, out);
    } else if (part->width == KEY_16_BITS) {
        sample_keys(part, KEY_16_BITS, size, at, constants, out);
    } else if (part->width == KEY_8_BITS) {
        sample_keys(part, KEY_8_BITS, size, at, constants, out);
    } else if (!may_be_packed || part->width == KEY_FLOAT) {
        sample_keys(part, KEY_FLOAT, size, at, constants, out);
    } else {
        sample_keys(part, KEY_PACKED, size, at, constants, out);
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

    for (uint32_t i = 0, count = blocks_for(out->joint_count); i < count; i++, block++, constants += plane_count) {
        locate(&block->timeline, now, &at);
        sample_stream(&block->streams[STREAM_ROTATION], may_be_packed, 4, at, constants, planes[i]);
        UNROLLED
        for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++) {
            const uint32_t first = stream_first_plane(part);
            if (part > STREAM_TRANSLATION && first == plane_count) break;
            sample_stream(&block->streams[part], may_be_packed, 3, at, constants + first, planes[i] + first);
        }
    }
    block = ITEMS(clip_block, clip->blocks) + joint_blocks;
    constants = ITEMS(plane, clip->constants) + joint_blocks * plane_count;
    for (uint32_t i = 0; i < blocks_for(clip->track_count); i++, block++, constants++) {
        locate(&block->timeline, now, &at);
        sample_stream(block->streams, may_be_packed, 1, at, constants, out->tracks + i);
    }
}

/* Unpacking would cost every clip registers, so clips with packed keys have a loop of their own. */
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
