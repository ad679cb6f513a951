/* Turns each block of a version 1 clip into bundles of floats, which play what it played to a few parts in a million.
 */
#include "asset/version1/old_clip.h"
#include "clip/curves.h"
#include "maths.h"

/* Squared distances between the quaternions at an interval's ends. Below the first, a straight line follows their
 * slerp; below the second a cubic does, and beyond that, a cubic for each quarter. */
static const float straight_turn = 1e-3f, cubic_turn = 0.1f;

enum { MOST_CHANNELS = PLANES_SHEARED * LANES };

typedef struct converting {
    const old_block *old;
    bool of_tracks;
    uint32_t first_lane, plane_count;
    const plane *constants;
    plane rest[PLANES_SHEARED];
    char *out; /* the next bundle, or NULL */
} converting;

static uint32_t part_size(const converting *block, int part) {
    return block->of_tracks ? 1 : stream_size(part);
}

static bool is_moving(const converting *block, uint32_t number, uint32_t lane) {
    return block->old->streams[stream_of_plane(number)].lanes >> lane & 1;
}

static void make_turn(const converting *block, uint32_t lane, plane *planes) {
    versor from_rest, rotation, turn;
    for (int i = 0; i < 4; i++) {
        from_rest[i] = i < 3 ? -block->rest[i][lane] : block->rest[i][lane];
        rotation[i] = planes[i][lane];
    }
    glm_quat_mul(from_rest, rotation, turn);
    if (!is_moving(block, 0, lane) && glm_vec3_eq(turn, 0)) turn[3] = 1;
    for (int i = 0; i < 4; i++) planes[i][lane] = turn[i];
}

/* The block's moving floats at a fraction of an interval. */
static void play_block(const converting *block, uint32_t interval, float fraction, plane *out) {
    for (int part = 0; part < STREAM_COUNT; part++) {
        for (uint32_t lane = 0; lane < LANES; lane++) {
            if (!(block->old->streams[part].lanes >> lane & 1)) continue;
            float value[4];
            skel_old_value(&block->old->streams[part], part_size(block, part), lane, interval, fraction, value);
            for (uint32_t i = 0; i < part_size(block, part); i++) out[stream_first_plane(part) + i][lane] = value[i];
            if (part == STREAM_ROTATION && !block->of_tracks) make_turn(block, lane, out);
        }
    }
}

static float widest_turn(const converting *block, uint32_t interval) {
    float widest = 0;
    for (uint32_t lane = 0; !block->of_tracks && lane < LANES; lane++) {
        if (!is_moving(block, 0, lane)) continue;
        versor ends[2];
        for (int end = 0; end < 2; end++) skel_old_value(block->old->streams, 4, lane, interval, (float)end, ends[end]);
        widest = fmaxf(widest, glm_vec4_distance2(ends[0], ends[1]));
    }
    return widest;
}

/* Each run had its own copy of the frame that it shares with the next, so a jump goes between them. */
static bool ends_run(const old_block *old, uint32_t interval) {
    for (const old_stream *part = old->streams; part < old->streams + STREAM_COUNT; part++)
        if (part->lanes && (interval + 1) >> part->run_shift != interval >> part->run_shift) return true;
    return false;
}

static uint32_t convert_constants(const converting *block) {
    plane values[PLANES_SHEARED];
    memcpy(values, block->constants, block->plane_count * sizeof(plane));
    for (uint32_t lane = 0; !block->of_tracks && lane < LANES; lane++) make_turn(block, lane, values);
    float found[MOST_CHANNELS];
    uint16_t places[MOST_CHANNELS], count = 0;
    for (uint32_t i = 0; i < block->plane_count * LANES; i++) {
        const uint32_t number = i / LANES, lane = i % LANES;
        const bool is_turn = !block->of_tracks && number < PLANE_TRANSLATION;
        if (is_moving(block, number, lane) ||
            values[number][lane] == (is_turn ? plane_default(number) : block->rest[number][lane]))
            continue;
        found[count] = values[number][lane];
        places[count++] = place_of(block->of_tracks, block->first_lane + lane, number);
    }
    if (!count) return 0;
    const bundle header = constants_header(block->of_tracks, block->first_lane, count);
    if (block->out) memcpy(block->out, &header, CONSTANTS_HEADER);
    for (size_t i = 0; block->out && i < count; i++) set_constant(block->out, count, i, places[i], found[i]);
    return header.size;
}

/* The channels of a bundle that is being written, as indices into a block's planes. */
typedef struct channels {
    uint16_t floats[MOST_CHANNELS];
    uint32_t count, bent_count; /* those of rotations come first */
} channels;

static void write_piece(const converting *block, const channels *of, uint32_t piece, uint32_t interval, float from,
                        float to) {
    const bundle *made = (const bundle *)block->out;
    const bundle_parts parts = parts_of_bundle(made);
    const float fractions[] = {from, from + (to - from) / 4, to - (to - from) / 4, to};
    float points[4][MOST_CHANNELS];
    for (int i = 0; i < 4; i++) play_block(block, interval, fractions[i], (plane *)points[i]);
    char *key = block->out + parts.keys + (size_t)piece * made->key_bytes;
    char *bends = block->out + parts.details + (size_t)piece * made->detail_bytes;
    for (size_t i = 0; i < of->count; i++) {
        const uint32_t at = of->floats[i];
        memcpy(key + i * sizeof(float), &points[0][at], sizeof(float));
        memcpy(key + made->key_bytes + i * sizeof(float), &points[3][at], sizeof(float));
        if (i >= of->bent_count || at >= PLANE_TRANSLATION * LANES) continue;
        float bend[BEND_COUNT];
        bends_through(points[0][at], points[1][at], points[2][at], points[3][at], bend);
        for (size_t row = 0; row < BEND_COUNT; row++)
            memcpy(bends + (i / GROUP_SIZE * BEND_COUNT + row) * FLOAT_WIDTH + i % GROUP_SIZE * sizeof(float),
                   &bend[row], sizeof(float));
    }
}

/* Returns the number of new intervals, and writes them if there is a bundle `of` those channels. */
static uint64_t convert_intervals(const converting *block, const channels *of, float *widest) {
    const float *times = ITEMS(float, block->old->times);
    float *new_times = of ? (float *)(block->out + parts_of_bundle((const bundle *)block->out).times) : NULL;
    uint64_t count = 0;
    for (uint32_t i = 0; i + 1 < block->old->times.count; i++) {
        const float turn = widest_turn(block, i), length = times[i + 1] - times[i];
        const uint32_t pieces = turn > cubic_turn && length > 0 ? 4 : 1;
        *widest = fmaxf(*widest, turn);
        float from = 0;
        for (uint32_t piece = 1; piece <= pieces + ends_run(block->old, i); piece++, count++) {
            if (!of) continue;
            const float end = piece < pieces ? times[i] + length * (float)piece / (float)pieces : times[i + 1];
            const float to = piece < pieces ? (end - times[i]) / length : 1;
            new_times[count + 1] = end;
            write_piece(block, of, (uint32_t)count, i, from, to);
            from = to;
        }
    }
    return count;
}

static uint64_t convert_frames(const converting *block, float duration) {
    channels moving = {0};
    for (uint32_t i = 0; i < block->plane_count * LANES; i++) {
        if (is_moving(block, i / LANES, i % LANES)) moving.floats[moving.count++] = (uint16_t)i;
        if (i < PLANE_TRANSLATION * LANES) moving.bent_count = moving.count;
    }
    if (!moving.count) return 0;
    for (; moving.count % GROUP_SIZE; moving.count++) moving.floats[moving.count] = moving.floats[moving.count - 1];
    float widest = 0;
    const uint64_t interval_count = convert_intervals(block, NULL, &widest);
    if (interval_count > INT32_MAX) return interval_count;
    const uint32_t bent_groups = widest > straight_turn ? (moving.bent_count + GROUP_SIZE - 1) / GROUP_SIZE : 0;
    moving.bent_count = bent_groups * GROUP_SIZE;

    bundle made = {.kind = BUNDLE_UNEVEN,
                   .of_tracks = block->of_tracks,
                   .segment_length = 1,
                   .count = (uint16_t)(moving.count / GROUP_SIZE),
                   .window = (uint16_t)(block->first_lane / WINDOW_LANES),
                   .interval_count = (uint32_t)interval_count,
                   .segment_count = (uint32_t)interval_count,
                   .key_bytes = moving.count / GROUP_SIZE * FLOAT_WIDTH,
                   .detail_bytes = bent_groups * BEND_COUNT * FLOAT_WIDTH,
                   .rate = intervals_per_second((uint32_t)interval_count, duration)};
    const bundle_parts parts = parts_of_bundle(&made);
    const uint64_t size = (parts.end + 3) / 4 * 4;
    if (!block->out) return size;
    made.size = (uint32_t)size;
    memcpy(block->out, &made, sizeof made);
    group *groups = (group *)(block->out + sizeof made);
    for (uint32_t i = 0; i < moving.count; i++)
        groups[i / GROUP_SIZE].places[i % GROUP_SIZE] =
            place_of(block->of_tracks, block->first_lane + moving.floats[i] % LANES, moving.floats[i] / LANES);
    for (size_t i = 0; i < made.count; i++)
        memset(block->out + parts.widths + i * WIDTH_OF_WAVES, FLOAT_WIDTH, i < bent_groups ? WIDTH_OF_WAVES : 1);
    convert_intervals(block, &moving, &widest);
    return size;
}

static converting block_of(const old_clip *old, const skel_skeleton *skeleton, uint32_t index) {
    const uint32_t joint_blocks = blocks_for(old->joint_count), of_tracks = index >= joint_blocks;
    const uint32_t own_index = of_tracks ? index - joint_blocks : index;
    converting block = {.old = &ITEMS(old_block, old->blocks)[index],
                        .of_tracks = of_tracks,
                        .first_lane = own_index * LANES,
                        .plane_count = of_tracks ? 1 : old->plane_count,
                        .constants =
                            ITEMS(plane, old->constants) +
                            (of_tracks ? joint_blocks * old->plane_count + own_index : index * old->plane_count)};
    for (uint32_t lane = 0; of_tracks && lane < lanes_in_block(old->track_count, own_index); lane++)
        block.rest[0][lane] = ITEMS(stored_track, skeleton->tracks)[block.first_lane + lane].rest;
    for (uint32_t lane = 0; !of_tracks && lane < LANES; lane++) {
        const skel_transform rest = rest_of(skeleton, (int)(block.first_lane + lane));
        for (uint32_t i = 0; i < PLANES_SHEARED; i++) block.rest[i][lane] = ((const float *)&rest)[i];
    }
    return block;
}

uint64_t skel_convert_old_clip(const old_clip *old, const skel_skeleton *skeleton, skel_clip *out) {
    const size_t first = sizeof *out + sizeof(clip_page);
    uint64_t size = first;
    for (uint32_t i = 0; i < old->blocks.count && size <= INT32_MAX; i++) {
        converting block = block_of(old, skeleton, i);
        block.out = out ? (char *)out + size : NULL;
        size += convert_constants(&block);
        block.out = out ? (char *)out + size : NULL;
        size += convert_frames(&block, old->duration);
    }
    if (out) {
        *out = (skel_clip){.signature = old->signature,
                           .start = old->start,
                           .duration = old->duration,
                           .error = old->error,
                           .size = (uint32_t)size + old->name.count,
                           .joint_count = old->joint_count,
                           .track_count = old->track_count,
                           .plane_count = old->plane_count,
                           .turned_count = old->joint_count,
                           .whole_count = old->joint_count};
        out->pages = span_to(&out->pages, out + 1, 1);
        out->bundles = span_to(&out->bundles, (char *)out + first, (size_t)size - first);
        out->name =
            span_to(&out->name, memcpy((char *)out + size, span_items(&old->name), old->name.count), old->name.count);
    }
    return size + old->name.count;
}
