/* Packed keys, which are the smallest and slowest: each component of each lane has as many bits as it needs.
 *
 * Their bytes start with those bit counts, lane by lane. The frames follow as one string of bits, the lowest first,
 * also lane by lane. One component of a rotation can be DERIVED from the other three, times its base, which is 1 or -1.
 */
#ifndef SKEL_PACKED_H
#define SKEL_PACKED_H

#include "layout.h"

#include <math.h>
#include <string.h>

enum { MOST_PACKED_BITS = 22, DERIVED = 32 };

/* Where the next lane of one frame is. */
typedef struct packed_reader {
    const uint8_t *bit_counts, *frames;
    const float *ranges;
    size_t bit;
} packed_reader;

/* The first lane at one end, 0 or 1, of the interval that starts at `frame`. */
static inline packed_reader packed_frame(const stream *from, uint32_t size, uint32_t frame, uint32_t end) {
    const size_t run = frame >> from->run_shift, values = (size_t)size * from->lane_count;
    return (packed_reader){ITEMS(uint8_t, from->keys), ITEMS(uint8_t, from->keys) + values,
                           ITEMS(float, from->ranges) + run * (values + from->lane_count),
                           (frame + run + end) * from->frame_bits};
}

/* Writes a lane's components `out_stride` apart, and moves on to the next lane. */
static inline void packed_read(packed_reader *reader, uint32_t size, size_t lane_count, float *out, size_t out_stride) {
    float squares = 0;
    uint32_t derived = size;
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t bits = reader->bit_counts[i] % DERIVED;
        uint32_t word;
        memcpy(&word, reader->frames + reader->bit / 8, sizeof word);
        const float key = (float)(int32_t)(word >> reader->bit % 8 & ((1u << bits) - 1));
        const float value = out[i * out_stride] = reader->ranges[(1 + i) * lane_count] + reader->ranges[0] * key;
        reader->bit += bits;
        if (reader->bit_counts[i] == DERIVED)
            derived = i;
        else
            squares += value * value;
    }
    if (derived < size) out[derived * out_stride] *= sqrtf(squares < 1 ? 1 - squares : 0);
    reader->bit_counts += size;
    reader->ranges++;
}

#endif
