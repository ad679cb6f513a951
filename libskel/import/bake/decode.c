#include "bake/decode.h"

#include "clip/packed.h"

#include <math.h>

const clip_block *moving_block(const skel_clip *clip, uint32_t lane_index) {
    const clip_block *block = &ITEMS(clip_block, clip->blocks)[lane_index / LANES];
    for (int part = 0; part < STREAM_COUNT; part++)
        if (block->streams[part].lanes >> lane_index % LANES & 1) return block;
    return NULL;
}

/* One of the `values` of a stored frame. */
static float key_at(const stream *from, size_t values, size_t stored_frame, size_t value) {
    const void *frame = ITEMS(uint8_t, from->keys) + frame_offset(from->width, values, from->frame_bytes, stored_frame);
    if (from->width == KEY_8_BITS) return ((const uint8_t *)frame)[value];
    if (from->width == KEY_16_BITS) return ((const uint16_t *)frame)[value];
    if (from->width == KEY_FLOAT) return ((const float *)frame)[value];
    return field_value(frame, ITEMS(uint16_t, from->keys) + value, 0);
}

static void decode_stream(const stream *from, uint32_t size, uint32_t position, uint32_t frame, uint32_t end,
                          float *out) {
    if (!(from->lanes >> position & 1)) return;
    const size_t stride = from->lane_count, run = frame >> from->run_shift;
    const size_t lane = count_bits(from->lanes & ((1u << position) - 1));
    const float *ranges = ITEMS(float, from->ranges) + run * (1 + size) * stride + lane;
    float squares = 0;
    for (uint32_t i = 0; i < size; i++) {
        out[i] =
            ranges[(1 + i) * stride] + ranges[0] * key_at(from, size * stride, frame + run + end, i * stride + lane);
        squares += out[i] * out[i];
    }
    for (uint32_t i = 0; from->width == KEY_PACKED && size == 4 && i < size; i++)
        if (ITEMS(uint16_t, from->keys)[i * stride + lane] & DERIVED) out[i] += sqrtf(fabsf(1 - squares));
}

skel_transform decode_lane(const skel_clip *clip, uint32_t lane_index, uint32_t frame, uint32_t end) {
    const uint32_t block = lane_index / LANES, position = lane_index % LANES,
                   joint_blocks = blocks_for(clip->joint_count);
    const stream *streams = ITEMS(clip_block, clip->blocks)[block].streams;
    const plane *constants = ITEMS(plane, clip->constants);
    skel_transform result = skel_transform_identity();
    if (block >= joint_blocks) {
        result.translation[0] = constants[joint_blocks * (clip->plane_count - 1) + block][position];
        decode_stream(streams, 1, position, frame, end, result.translation);
        return result;
    }
    float *numbers = (float *)&result;
    for (uint32_t i = 0; i < clip->plane_count; i++) numbers[i] = constants[block * clip->plane_count + i][position];
    for (int part = 0; part < STREAM_COUNT; part++)
        decode_stream(&streams[part], stream_size(part), position, frame, end, numbers + stream_first_plane(part));
    return result;
}
