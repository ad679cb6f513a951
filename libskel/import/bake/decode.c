#include "bake/decode.h"

#include "packed.h"

const clip_block *moving_block(const skel_clip *clip, uint32_t lane_index) {
    const clip_block *block = &ITEMS(clip_block, clip->blocks)[lane_index / LANES];
    for (int part = 0; part < STREAM_COUNT; part++)
        if (block->streams[part].lanes >> lane_index % LANES & 1) return block;
    return NULL;
}

static float key_at(const stream *from, size_t index) {
    if (from->width == KEY_8_BITS) return ITEMS(uint8_t, from->keys)[index];
    if (from->width == KEY_16_BITS) return ITEMS(uint16_t, from->keys)[index];
    return ITEMS(float, from->keys)[index];
}

static void decode_stream(const stream *from, uint32_t size, uint32_t position, uint32_t frame, uint32_t end,
                          float *out) {
    if (!(from->lanes >> position & 1)) return;
    const size_t stride = from->lane_count, run = frame >> from->run_shift;
    const size_t packed = count_bits(from->lanes & ((1u << position) - 1));
    if (from->width == KEY_PACKED) {
        packed_reader reader = packed_frame(from, size, frame, end);
        for (size_t i = 0; i <= packed; i++) packed_read(&reader, size, stride, out, 1);
        return;
    }
    const float *ranges = ITEMS(float, from->ranges) + run * (1 + size) * stride + packed;
    for (uint32_t i = 0; i < size; i++)
        out[i] =
            ranges[(1 + i) * stride] + ranges[0] * key_at(from, ((frame + run + end) * size + i) * stride + packed);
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
