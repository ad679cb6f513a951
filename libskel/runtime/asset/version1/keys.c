/* Checks and reads the keys of a version 1 clip. */
#include "asset/version1/old_clip.h"
#include "maths.h"

#include <string.h>

enum { WIDTH_8, WIDTH_16, WIDTH_FLOAT, WIDTH_PACKED };

/* Packed keys start with a uint16_t for each value of a frame, and one for its end: the bit at which it starts. DERIVED
 * is added for a rotation's component that is the root of 1 less the squares of the others. */
enum { MOST_PACKED_BITS = 22, DERIVED = 0x8000 };

static size_t table_bytes(const old_stream *of, size_t values) {
    return of->width == WIDTH_PACKED ? (values + 1) * sizeof(uint16_t) : 0;
}

static bool table_is_sound(const old_stream *part, uint32_t values) {
    const uint16_t *starts = ITEMS(uint16_t, part->keys);
    for (uint32_t i = 0; i < values; i++)
        if ((uint32_t)(starts[i + 1] % DERIVED - starts[i] % DERIVED) > MOST_PACKED_BITS) return false;
    return (starts[values] + 7) / 8 == part->frame_bytes;
}

static bool stream_is_sound(span_limits *within, const old_stream *part, uint32_t size, uint32_t frame_count) {
    if (frame_count < 2 || part->lane_count != count_bits(part->lanes) || part->run_shift > 31) return false;
    const uint32_t values = size * part->lane_count;
    const uint64_t runs = ((frame_count - 2) >> part->run_shift) + 1, frames = frame_count + runs - 1;
    if (part->ranges.count < runs * (values + part->lane_count) || !CLAIM(within, float, part->ranges)) return false;
    const bool is_packed = part->width == WIDTH_PACKED;
    if (part->width > WIDTH_PACKED || (!is_packed && part->frame_bytes != values << part->width)) return false;
    return part->keys.count >= table_bytes(part, values) + frames * part->frame_bytes &&
           claim(within, &part->keys, 1, is_packed ? sizeof(uint16_t) : (size_t)1 << part->width) &&
           (!is_packed || table_is_sound(part, values));
}

static bool is_same_array(const span *a, const span *b) {
    return a->count == b->count && (int64_t)a->offset - b->offset == (const char *)b - (const char *)a;
}

bool skel_old_clip_is_sound(span_limits *within, const span *holder, const skel_skeleton *skeleton) {
    if (holder->count < sizeof(old_clip) || !claim(within, holder, 1, _Alignof(uint64_t))) return false;
    const old_clip *clip = span_items(holder);
    span_limits own = {(const char *)clip + holder->count, holder->count};
    const uint32_t joint_blocks = blocks_for(clip->joint_count), track_blocks = blocks_for(clip->track_count);
    if (clip->joint_count != skeleton->joint_count || clip->track_count != skeleton->tracks.count ||
        !is_plane_count(clip->plane_count) || !claim_string(&own, &clip->name) ||
        !CLAIM_EXACTLY(&own, old_block, clip->blocks, joint_blocks + track_blocks) ||
        !CLAIM_EXACTLY(&own, plane, clip->constants, (uint64_t)joint_blocks * clip->plane_count + track_blocks))
        return false;
    const span *last = NULL;
    for (uint32_t i = 0; i < clip->blocks.count; i++) {
        const old_block *block = &ITEMS(old_block, clip->blocks)[i];
        if (!(last && is_same_array(&block->times, last)) && !CLAIM(&own, float, block->times)) return false;
        if (block->times.count) last = &block->times;
        for (int part = 0; part < STREAM_COUNT; part++) {
            const old_stream *each = &block->streams[part];
            const bool of_tracks = i >= joint_blocks;
            if (each->lanes && (!(of_tracks ? part == 0 : stream_first_plane(part) < clip->plane_count) ||
                                !stream_is_sound(&own, each, of_tracks ? 1 : stream_size(part), block->times.count)))
                return false;
        }
    }
    return true;
}

static float key_at(const old_stream *from, size_t values, size_t stored_frame, size_t value) {
    const void *frame = ITEMS(uint8_t, from->keys) + table_bytes(from, values) + stored_frame * from->frame_bytes;
    if (from->width == WIDTH_8) return ((const uint8_t *)frame)[value];
    if (from->width == WIDTH_16) return ((const uint16_t *)frame)[value];
    if (from->width == WIDTH_FLOAT) return ((const float *)frame)[value];
    const uint16_t *starts = ITEMS(uint16_t, from->keys) + value;
    const uint32_t start = starts[0] % DERIVED, bits = starts[1] % DERIVED - start;
    uint32_t word;
    memcpy(&word, (const uint8_t *)frame + start / 8, sizeof word);
    return (float)(word >> start % 8 & ((1u << bits) - 1));
}

static void read_end(const old_stream *from, uint32_t size, size_t index, uint32_t interval, uint32_t end, float *out) {
    const size_t stride = from->lane_count, run = interval >> from->run_shift;
    const float *ranges = ITEMS(float, from->ranges) + run * (1 + size) * stride + index;
    float squares = 0;
    for (uint32_t i = 0; i < size; i++) {
        const float key = key_at(from, size * stride, interval + run + end, i * stride + index);
        out[i] = ranges[(1 + i) * stride] + ranges[0] * key;
        squares += out[i] * out[i];
    }
    for (uint32_t i = 0; from->width == WIDTH_PACKED && size == 4 && i < size; i++)
        if (ITEMS(uint16_t, from->keys)[i * stride + index] & DERIVED) out[i] += sqrtf(fabsf(1 - squares));
}

void skel_old_value(const old_stream *from, uint32_t size, uint32_t lane, uint32_t interval, float fraction,
                    float *out) {
    vec4 ends[2] = {{0}};
    const size_t index = count_bits(from->lanes & ((1u << lane) - 1));
    for (uint32_t end = 0; end < 2; end++) read_end(from, size, index, interval, end, ends[end]);
    if (size == 4) {
        /* Two terms of the series, in the squared distance d, that makes a normalised lerp follow slerp. */
        const float d = glm_vec4_distance2(ends[0], ends[1]), x = 2 * fraction - 1;
        fraction += d * (x * x * x - x) * (1.0f / 24 + d * (1 + x * x) / 240);
    }
    for (uint32_t i = 0; i < size; i++)
        out[i] = fraction == 1 ? ends[1][i] : ends[0][i] + fraction * (ends[1][i] - ends[0][i]);
    if (size == 4) glm_quat_normalize(out);
}
