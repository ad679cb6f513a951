/* Checksums. They find damage, and are no defence against a forger: that is validation's job. */
#ifndef SKEL_CHECKSUM_H
#define SKEL_CHECKSUM_H

#include "layout.h"

#include <string.h>

/* FNV-1a, a byte at a time. */
#define HASH_START 0xcbf29ce484222325u
#define HASH_PRIME 0x100000001b3u

static inline uint64_t hash_byte(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * HASH_PRIME;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = hash_byte(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

/* Of a block: Fletcher's two running sums, in 64 bits, for each of the eight words of a 64-byte line, which runs at the
 * speed of memory. The checksum's own field counts as zero. */
static inline uint64_t block_checksum(const asset_block *block) {
    enum { WORDS = ALIGNMENT / sizeof(uint64_t) };
    uint64_t sums[WORDS], weighted[WORDS], result = 0;
    memcpy(sums, block, sizeof sums);
    sums[offsetof(asset_block, checksum) / sizeof(uint64_t)] = 0;
    memcpy(weighted, sums, sizeof sums);
    for (size_t line = ALIGNMENT; line < block->size; line += ALIGNMENT) {
        for (size_t i = 0; i < WORDS; i++) {
            uint64_t word;
            memcpy(&word, (const char *)block + line + i * sizeof word, sizeof word);
            weighted[i] += sums[i] += word;
        }
    }
    for (size_t i = 0; i < 2 * (size_t)WORDS; i++) {
        result = (result ^ (i < WORDS ? sums[i] : weighted[i - WORDS])) * 0x9e3779b97f4a7c15u;
        result ^= result >> 32;
    }
    return result;
}

#endif
