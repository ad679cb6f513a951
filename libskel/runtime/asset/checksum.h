/* Checksums. They find damage, and are no defence against a forger: that is validation's job. */
#ifndef SKEL_CHECKSUM_H
#define SKEL_CHECKSUM_H

#include "asset/layout.h"

#include <string.h>

/* FNV-1a, a byte at a time. */
#define HASH_START 0xcbf29ce484222325u
#define HASH_PRIME 0x100000001b3u

static inline uint64_t hash_byte(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * HASH_PRIME;
}

static inline uint64_t hash_memory(uint64_t hash, const void *bytes, size_t size) {
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it takes a float's later bytes to be uninitialised. */
    for (size_t i = 0; i < size; i++) hash = hash_byte(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

/* Fletcher's two running sums, in 64 bits, for each of the eight words of a 64-byte line. They run at the speed of
 * memory. */
enum { LINE_WORDS = ALIGNMENT / sizeof(uint64_t) };

typedef struct line_sums {
    uint64_t plain[LINE_WORDS], weighted[LINE_WORDS];
} line_sums;

static inline void add_lines(line_sums *sums, const void *lines, size_t count) {
    line_sums own = *sums;
    for (size_t line = 0; line < count; line++) {
        for (size_t i = 0; i < LINE_WORDS; i++) {
            uint64_t word;
            memcpy(&word, (const char *)lines + line * ALIGNMENT + i * sizeof word, sizeof word);
            own.weighted[i] += own.plain[i] += word;
        }
    }
    *sums = own;
}

static inline uint64_t hash_of_sums(const line_sums *sums) {
    uint64_t result = 0;
    for (size_t i = 0; i < 2 * (size_t)LINE_WORDS; i++) {
        result = (result ^ (i < LINE_WORDS ? sums->plain[i] : sums->weighted[i - LINE_WORDS])) * 0x9e3779b97f4a7c15u;
        result ^= result >> 32;
    }
    return result;
}

/* The checksum's own field counts as zero. */
static inline uint64_t block_checksum(const asset_block *block) {
    line_sums sums;
    memcpy(sums.plain, block, sizeof sums.plain);
    sums.plain[offsetof(asset_block, checksum) / sizeof(uint64_t)] = 0;
    memcpy(sums.weighted, sums.plain, sizeof sums.plain);
    add_lines(&sums, (const char *)block + ALIGNMENT, block->size / ALIGNMENT - 1);
    return hash_of_sums(&sums);
}

#endif
