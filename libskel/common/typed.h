/* Reads numbers as people type them. Each function returns false unless the whole text is such a number. */
#ifndef SKEL_TYPED_H
#define SKEL_TYPED_H

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static inline bool read_float(const char *text, float *out) {
    char *end;
    *out = strtof(text, &end);
    return end != text && !*end && isfinite(*out);
}

static inline bool read_positive(const char *text, float *out) {
    return read_float(text, out) && *out > 0;
}

static inline bool read_count(const char *text, int most, int *out) {
    char *end;
    const long count = strtol(text, &end, 10);
    *out = (int)count;
    return !*end && count > 0 && count <= most;
}

#endif
