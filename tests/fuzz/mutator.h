/* What the mutators of text share. */
#ifndef FUZZ_MUTATOR_H
#define FUZZ_MUTATOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t capacity, unsigned seed);

#define PICK(seed, words) (words)[below(seed, sizeof(words) / sizeof *(words))]

static const char *const numbers[] = {"0",     "1",     "-1",  "2",    "3",     "4",    "16",    "90",    "180",
                                      "720",   "0.5",   "1e6", "1e9",  "1e14",  "1e17", "-1e17", "1e30",  "3e38",
                                      "-3e38", "1e-40", "NaN", "1e-6", "1e-14", "",     "0 0 0", "1e-20", "2147483647"};

typedef struct span {
    const uint8_t *start;
    size_t size;
} span;

static inline size_t below(unsigned *seed, size_t limit) {
    return limit ? (size_t)rand_r(seed) % limit : 0;
}

static inline span span_of(const char *text) {
    return (span){(const uint8_t *)text, strlen(text)};
}

static inline bool is_among(uint8_t c, const char *set) {
    return c && strchr(set, c);
}

/* Replaces `old`, which lies in `data`, if there is room. Returns the new size. */
static inline size_t replace(uint8_t *data, size_t size, size_t capacity, span old, span with) {
    uint8_t *copy = size - old.size + with.size <= capacity ? malloc(with.size + 1) : NULL;
    if (!copy) return size;
    memcpy(copy, with.start, with.size);
    const size_t at = (size_t)(old.start - data);
    memmove(data + at + with.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy, with.size);
    free(copy);
    return size - old.size + with.size;
}

#endif
