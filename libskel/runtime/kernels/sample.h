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
    size_t key_bytes, wave_count, interval; /* that within its segment */
    float along, bends[BEND_COUNT], waves[LONGEST_SEGMENT - 1];
} cursor;

INLINE cursor cursor_at(const bundle *of, bool has_waves, interval_point now) {
    const bundle_parts parts = parts_of_bundle(of);
    const uint32_t length = has_waves ? of->segment_length : 1, interval = now.interval % length;
    const size_t nth = now.interval / length;
    const uint8_t *bytes = (const uint8_t *)of;
    cursor at;
    at.widths = bytes + parts.widths;
    at.keys = bytes + parts.keys + nth * of->key_bytes;
    at.details = bytes + parts.details + nth * of->detail_bytes;
    at.key_bytes = of->key_bytes;
    at.wave_count = length - 1;
    at.interval = interval;
    at.along = has_waves ? ((float)interval + now.fraction) / (float)length : now.fraction;
    bends_at(now.fraction, at.bends);
    if (has_waves) {
        float next[LONGEST_SEGMENT - 1];
        waves_at(length, interval, at.waves);
        waves_at(length, interval + 1, next);
        for (uint32_t i = 0; i + 1 < length; i++) at.waves[i] += now.fraction * (next[i] - at.waves[i]);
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
INLINE void sample_group(const group *of, bool of_floats, bool has_waves, cursor *at, float *values) {
    const uint8_t *widths = at->widths;
    const size_t key_width = widths[WIDTH_OF_KEYS], first_bend = widths[WIDTH_OF_BENDS],
                 second_bend = widths[WIDTH_OF_BENDS + 1];
    wide sums[KEY_VECTORS];
    UNROLLED
    for (size_t i = 0; i < KEY_VECTORS; i++)
        sums[i] = wide_lerp(load_row(of_floats, at->keys, key_width, i),
                            load_row(of_floats, at->keys + at->key_bytes, key_width, i), wide_splat(at->along));
    at->keys += key_width;
    at->widths += WIDTH_OF_WAVES + at->wave_count;

    for (size_t wave = 0; has_waves && wave < at->wave_count; wave++) {
        const size_t width = widths[WIDTH_OF_WAVES + wave];
        add_row(false, at->details, width, at->waves[wave], sums);
        at->details += width;
    }
    if (first_bend | second_bend) {
        const uint8_t *bends = at->details + at->interval * (first_bend + second_bend);
        add_row(of_floats, bends, first_bend, at->bends[0], sums);
        if (second_bend) add_row(of_floats, bends + first_bend, second_bend, at->bends[1], sums);
        at->details += (at->wave_count + 1) * (first_bend + second_bend);
    }
    UNROLLED
    for (size_t i = 0; i < KEY_VECTORS; i++) {
        const uint32_t *scales = of->scales + i * KEY_LANES;
        wide_store(values + i * KEY_LANES,
                   of_floats ? sums[i] : wide_madd(sums[i], wide_load_steps(scales), wide_load_bases(scales)));
    }
}

/* Places never decrease, so those that are wanted come first. */
INLINE void scatter_wanted(const float *values, const uint16_t *places, size_t count, window out) {
    for (size_t i = 0; i < count && places[i] < out.size; i++) out.floats[places[i]] = values[i];
}

/* A batch of groups is decoded before any is scattered, so that no value is read back just as it is stored. */
enum { BATCH_GROUPS = 32 };

INLINE void sample_groups(const bundle *of, bool has_waves, interval_point now, window out) {
    cursor at = cursor_at(of, has_waves, now);
    const group *groups = groups_of(of);
    for (size_t left = of->count, count; left; left -= count, groups += count) {
        _Alignas(ALIGNMENT) float values[BATCH_GROUPS + 1][GROUP_SIZE];
        count = left < BATCH_GROUPS ? left : BATCH_GROUPS;
        for (size_t i = 0; i < count; i++) {
            if (LIKELY(at.widths[WIDTH_OF_KEYS] != FLOAT_WIDTH))
                sample_group(&groups[i], false, has_waves, &at, values[i]);
            else
                sample_group(&groups[i], true, has_waves, &at, values[i]);
        }
        for (size_t i = 0; i < count; i++) {
            const uint16_t *places = groups[i].places;
            if (LIKELY(places[GROUP_SIZE - 1] < out.size)) {
                UNROLLED
                for (int k = 0; k < GROUP_SIZE; k++) memcpy(&out.floats[places[k]], &values[i][k], sizeof(float));
            } else {
                scatter_wanted(values[i], places, GROUP_SIZE, out);
            }
        }
    }
}

/* Waves would cost every clip registers, so they have a loop of their own. */
NOT_INLINE void sample_waves(const bundle *of, interval_point now, window out) {
    sample_groups(of, true, now, out);
}

INLINE window window_of(const bundle *of, const skel_pose *pose) {
    const size_t first = (size_t)of->window * (WINDOW_LANES / LANES);
    return (window){of->of_tracks ? (float *)(pose->tracks + first) : (float *)(pose->blocks + first),
                    places_within(of, of->of_tracks ? pose->track_count : pose->joint_count)};
}

INLINE void sample_constants(const bundle *of, skel_pose *out) {
    scatter_wanted(constants_of(of), constant_places_of(of), of->count, window_of(of, out));
}

INLINE void sample_frames(const bundle *of, interval_point now, skel_pose *out) {
    if (of->segment_length > 1)
        sample_waves(of, now, window_of(of, out));
    else
        sample_groups(of, false, now, window_of(of, out));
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

/* Makes rotations of a block's turns, of which the first `turned_count` may be any. The root and the division are
 * exact ones, so that a joint that does not turn is at rest to the bit. */
INLINE void end_block(const plane *rest, int64_t turned_count, plane *out) {
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
        wide at_rest[4], turn[4], rotation[4];
        UNROLLED
        for (int i = 0; i < 4; i++) rotation[i] = at_rest[i] = wide_load(rest[i] + lane);
        if (lane < turned_count) {
            UNROLLED
            for (int i = 0; i < 4; i++) turn[i] = wide_load(out[i] + lane);
            const wide square = wide_dot(turn, turn, 3);
            turn[3] = wide_min(turn[3], wide_nmadd(square, wide_splat(0.25f), wide_splat(1)));
            const wide factor = wide_div(wide_splat(1), wide_sqrt(wide_madd(turn[3], turn[3], square)));
            quat_product(at_rest, turn, rotation);
            UNROLLED
            for (int i = 0; i < 4; i++) rotation[i] = wide_mul(rotation[i], factor);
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

    for (size_t i = 0; i < block_count; i++) begin_block(rest + i * rest_planes, rest_planes, plane_count, blocks[i]);
    begin_tracks(ITEMS(stored_track, skeleton->tracks), clip->track_count, out);
    const bundle_run runs[] = {bundles_of_page(clip, -1), bundles_of_page(clip, page_at(clip, seconds))};
    for (int i = 0; i < 2; i++) {
        for (const bundle *each = runs[i].first; each != runs[i].end; each = next_bundle(each)) {
            if (each->kind == BUNDLE_CONSTANTS)
                sample_constants(each, out);
            else
                sample_frames(each, interval_at(each, seconds), out);
        }
    }
    for (size_t i = 0; i < block_count; i++)
        end_block(rest + i * rest_planes, turned_count - (int64_t)(i * LANES), blocks[i]);
}

#endif
