/* Reads numbers from a string of bits, the lowest first.
 *
 * A table says at which bit each field starts, and so where the one before ends. Only an entry's low bits count. */
#ifndef SKEL_BITS_H
#define SKEL_BITS_H

#include <stdint.h>
#include <string.h>

enum { MOST_FIELD_BITS = 22, FIELD_STARTS = 0x8000 };

/* The byte in which the first of some fields starts. */
static inline const uint8_t *fields_bytes(const uint8_t *bits, const uint16_t *starts) {
    return bits + starts[0] % FIELD_STARTS / 8;
}

/* The bytes in which field `i`, of the first four, lies. Whatever the table holds, they are among the first 19. */
static inline uint32_t field_word(const uint8_t *bits, const uint16_t *starts, int i) {
    uint32_t word;
    memcpy(&word, fields_bytes(bits, starts) + (uint32_t)(starts[i] / 8 - starts[0] / 8) % 16, sizeof word);
    return word;
}

static inline float field_value(const uint8_t *bits, const uint16_t *starts, int i) {
    const uint32_t count = (uint32_t)(starts[i + 1] - starts[i]) % 32;
    return (float)(int32_t)(field_word(bits, starts, i) >> starts[i] % 8 & ((1u << count) - 1));
}

#endif
