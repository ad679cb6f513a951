/* Samples a clip: writes the rest pose, puts each channel in its place over that, and makes the turns rotations. */
#ifndef SKEL_KERNELS_SAMPLE_H
#define SKEL_KERNELS_SAMPLE_H

#include "clip/curves.h"
#include "kernels/quat.h"
#include "kernels/wide_keys.h"

/* ---- Channels ---- */

/* The floats that a bundle's places count from, and how many of them are wanted. */
typedef struct window {
    float *floats;
    int64_t size;
} window;

/* The rows of the next group at the time that is being sampled, and the weight of each. */
typedef struct cursor {
    const uint8_t *widths, *keys, *details;
    size_t key_bytes, interval; /* that within its segment */
    float along, bends[BEND_COUNT], waves[LONGEST_SEGMENT - 1];
} cursor;

/* Here and below, `length` is the bundle's segment_length, as a constant. */
INLINE cursor cursor_at(const bundle *of, uint32_t length, interval_point now) {
    const bundle_parts parts = parts_of_bundle(of);
    const uint32_t interval = now.interval % length;
    const size_t nth = now.interval / length;
    const uint8_t *bytes = (const uint8_t *)of;
    cursor at;
    at.widths = bytes + parts.widths;
    at.keys = bytes + parts.keys + nth * of->key_bytes;
    at.details = bytes + parts.details + nth * of->detail_bytes;
    at.key_bytes = of->key_bytes;
    at.interval = interval;
    at.along = length > 1 ? ((float)(int32_t)interval + now.fraction) * (1.0f / (float)length) : now.fraction;
    bends_at(now.fraction, at.bends);
    UNROLLED
    for (uint32_t i = 0; i + 1 < length; i++) {
        const float start = waves_at(length, interval)[i];
        at.waves[i] = start + now.fraction * (waves_at(length, interval + 1)[i] - start);
    }
    return at;
}

enum { KEY_VECTORS = GROUP_SIZE / KEY_LANES };

INLINE wide load_row(bool of_floats, const uint8_t *row, size_t width, size_t vector) {
    if (!of_floats) return wide_load_row(row, width, vector * KEY_LANES);
    return width ? wide_load_float_row(row, vector * KEY_LANES) : wide_splat(0);
}

INLINE void add_row(bool of_floats, const uint8_t *row, size_t width, float weight, wide sums[KEY_VECTORS]) {
    UNROLLED
    for (size_t i = 0; i < KEY_VECTORS; i++)
        sums[i] = wide_madd(load_row(of_floats, row, width, i), wide_splat(weight), sums[i]);
}

/* Writes a group's values, and moves the cursor on to the next. */
INLINE void sample_group(const group *of, bool of_floats, uint32_t length, cursor *at, float *values) {
    const uint8_t *widths = at->widths;
    const size_t key_width = widths[WIDTH_OF_KEYS], first_bend = widths[WIDTH_OF_BENDS],
                 second_bend = widths[WIDTH_OF_BENDS + 1];
    wide sums[KEY_VECTORS];
    UNROLLED
    for (size_t i = 0; i < KEY_VECTORS; i++)
        sums[i] = wide_lerp(load_row(of_floats, at->keys, key_width, i),
                            load_row(of_floats, at->keys + at->key_bytes, key_width, i), wide_splat(at->along));
    at->keys += key_width;
    at->widths += widths_per_group(length);

    UNROLLED
    for (size_t wave = 0; wave + 1 < length; wave++) {
        const size_t width = widths[WIDTH_OF_WAVES + wave];
        add_row(false, at->details, width, at->waves[wave], sums);
        at->details += width;
    }
    if (first_bend | second_bend) {
        const uint8_t *bends = at->details + at->interval * (first_bend + second_bend);
        add_row(of_floats, bends, first_bend, at->bends[0], sums);
        if (second_bend) add_row(of_floats, bends + first_bend, second_bend, at->bends[1], sums);
        at->details += length * (first_bend + second_bend);
    }
    UNROLLED
    for (size_t i = 0; i < KEY_VECTORS; i++) {
        const uint32_t *scales = of->scales + i * KEY_LANES;
        wide_store(values + i * KEY_LANES,
                   of_floats ? sums[i] : wide_madd(sums[i], wide_load_steps(scales), wide_load_bases(scales)));
    }
}

/* Two values and two places come in one load each, since loads are scarcer than shifts. */
INLINE void scatter_group(const float *values, const uint16_t *places, float *out) {
    UNROLLED
    for (int i = 0; i < GROUP_SIZE; i += 2) {
        uint64_t pair;
        uint32_t both;
        memcpy(&pair, values + i, sizeof pair);
        memcpy(&both, places + i, sizeof both);
        memcpy(&out[both & 0xffff], &(uint32_t){(uint32_t)pair}, sizeof(float));
        memcpy(&out[both >> 16], &(uint32_t){(uint32_t)(pair >> 32)}, sizeof(float));
    }
}

/* Places never decrease, so those that are wanted come first. */
INLINE void scatter(const float *values, const uint16_t *places, size_t count, window out) {
    size_t i = 0;
    for (; i + GROUP_SIZE <= count && LIKELY(places[i + GROUP_SIZE - 1] < out.size); i += GROUP_SIZE)
        scatter_group(values + i, places + i, out.floats);
    for (; i < count && places[i] < out.size; i++) out.floats[places[i]] = values[i];
}

INLINE void sample_groups(const bundle *of, uint32_t length, interval_point now, window out) {
    cursor at = cursor_at(of, length, now);
    for (const group *each = groups_of(of), *end = each + of->count; each != end; each++) {
        _Alignas(ALIGNMENT) float values[2 * GROUP_SIZE];
        if (length > 1 || LIKELY(at.widths[WIDTH_OF_KEYS] != FLOAT_WIDTH))
            sample_group(each, false, length, &at, values);
        else
            sample_group(each, true, length, &at, values);
        scatter(values, each->places, GROUP_SIZE, out);
    }
}

/* Waves would cost every clip registers, so they have loops of their own. */
NOT_INLINE void sample_waves(const bundle *of, interval_point now, window out) {
    _Static_assert(LONGEST_SEGMENT == 4, "each length has a case");
    switch (of->segment_length) {
    case 2: sample_groups(of, 2, now, out); break;
    case 3: sample_groups(of, 3, now, out); break;
    default: sample_groups(of, 4, now, out);
    }
}

INLINE window window_of(const bundle *of, const skel_pose *pose) {
    const size_t first = (size_t)of->window * (WINDOW_LANES / LANES);
    return (window){of->of_tracks ? (float *)(pose->tracks + first) : (float *)(pose->blocks + first),
                    places_within(of, of->of_tracks ? pose->track_count : pose->joint_count)};
}

INLINE void sample_constants(const bundle *of, skel_pose *out) {
    scatter(constants_of(of), constant_places_of(of), of->count, window_of(of, out));
}

INLINE void sample_frames(const bundle *of, interval_point now, skel_pose *out) {
    if (of->segment_length > 1)
        sample_waves(of, now, window_of(of, out));
    else
        sample_groups(of, 1, now, window_of(of, out));
}

/* ---- Blocks ---- */

INLINE void copy_plane(const float *from, float *to) {
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) wide_store(to + lane, wide_load(from + lane));
}

INLINE void fill_plane(float value, float *to) {
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) wide_store(to + lane, wide_splat(value));
}

/* What a block of joints is before its channels: no turn, and otherwise at rest. */
INLINE void begin_block(const plane *rest, uint32_t rest_planes, uint32_t plane_count, plane *out) {
    UNROLLED
    for (uint32_t i = 0; i < PLANE_TRANSLATION; i++) fill_plane(plane_default(i), out[i]);
    UNROLLED
    for (uint32_t i = PLANE_TRANSLATION; i < PLANES_RIGID; i++) copy_plane(rest[i], out[i]);
    for (uint32_t first = PLANES_RIGID; first < plane_count; first += 3) {
        UNROLLED
        for (uint32_t i = 0; i < 3; i++) {
            if (first < rest_planes)
                copy_plane(rest[first + i], out[first + i]);
            else
                fill_plane(plane_default(first), out[first + i]);
        }
    }
}

/* Makes a unit quaternion of a turn. The divisions and the root are exact ones, so that a joint that does not turn is
 * at rest to the bit. With s = |v|^2, the length of the projection (v, 1 - s / 4) is 1 + s / 4, and needs no root. */
INLINE void normalize_turn(bool may_be_whole, wide turn[4]) {
    wide factor;
    if (may_be_whole) {
        const wide square = wide_dot(turn, turn, 3);
        turn[3] = wide_min(turn[3], wide_nmadd(square, wide_splat(0.25f), wide_splat(1)));
        factor = wide_div(wide_splat(1), wide_sqrt(wide_madd(turn[3], turn[3], square)));
        turn[3] = wide_mul(turn[3], factor);
    } else {
        wide sum = wide_splat(4);
        UNROLLED
        for (int i = 0; i < 3; i++) sum = wide_madd(turn[i], turn[i], sum);
        factor = wide_div(wide_splat(4), sum);
        turn[3] = wide_sub(wide_add(factor, factor), wide_splat(1));
    }
    UNROLLED
    for (int i = 0; i < 3; i++) turn[i] = wide_mul(turn[i], factor);
}

/* Makes rotations of a block's turns. The counts are the clip's, less the joints before the block. */
INLINE void end_block(const plane *rest, int64_t turned_count, int64_t whole_count, plane *out) {
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
        wide at_rest[4], turn[4], rotation[4];
        UNROLLED
        for (int i = 0; i < 4; i++) rotation[i] = at_rest[i] = wide_load(rest[i] + lane);
        if (lane < turned_count) {
            UNROLLED
            for (int i = 0; i < 4; i++) turn[i] = wide_load(out[i] + lane);
            normalize_turn(lane < whole_count, turn);
            quat_product(at_rest, turn, rotation);
        }
        UNROLLED
        for (int i = 0; i < 4; i++) wide_store(out[i] + lane, rotation[i]);
    }
}

INLINE void begin_tracks(const stored_track *tracks, uint32_t count, skel_pose *out) {
    if (!count) return;
    fill_plane(0, out->tracks[(count - 1) / LANES]);
    for (uint32_t i = 0; i < count; i++) ((float *)out->tracks)[i] = tracks[i].rest;
}

static inline void sample_clip(const skel_clip *clip, float seconds, skel_pose *out) {
    seconds = held_up_to(seconds, clip->duration);
    const skel_skeleton *skeleton = skeleton_of_clip(clip);
    const plane *rest = ITEMS(plane, skeleton->rest);
    const size_t block_count = blocks_for(out->joint_count);
    const uint32_t rest_planes = skeleton->plane_count, plane_count = out->plane_count = clip->plane_count;
    const int64_t turned_count = clip->turned_count < out->joint_count ? clip->turned_count : out->joint_count;
    pose_block *blocks = out->blocks;
    const bundle_run shared = bundles_of_page(clip, -1), page = bundles_of_page(clip, page_at(clip, seconds));

    for (size_t i = 0; i < block_count; i++) begin_block(rest + i * rest_planes, rest_planes, plane_count, blocks[i]);
    begin_tracks(ITEMS(stored_track, skeleton->tracks), clip->track_count, out);
    for (const bundle *each = shared.first; each != shared.end; each = next_bundle(each)) sample_constants(each, out);
    for (const bundle *each = page.first; each != page.end; each = next_bundle(each)) {
        if (each->kind == BUNDLE_CONSTANTS)
            sample_constants(each, out);
        else
            sample_frames(each, interval_at(each, seconds), out);
    }
    for (size_t i = 0; i < block_count; i++)
        end_block(rest + i * rest_planes, turned_count - (int64_t)(i * LANES),
                  (int64_t)clip->whole_count - (int64_t)(i * LANES), blocks[i]);
}

#endif
