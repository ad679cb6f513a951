/* Reads lists of numbers, with no locale. A decimal comma counts as a point. */
#ifndef SKEL_NUMBERS_H
#define SKEL_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The readers look this many bytes past the NUL that ends their text. */
enum { NUMBERS_PADDING = 8 };

static inline bool is_space(char c) {
    return (unsigned char)(c - 1) < ' ';
}

/* These append to `out` from *count on, and need room for half as many numbers as the text has bytes, plus one. They
 * return NULL, or else the first word that is no number. */
const char *read_floats(const char *text, float *out, size_t *count);
const char *read_doubles(const char *text, double *out, size_t *count);
const char *read_integers(const char *text, int32_t *out, size_t *count);

#endif
