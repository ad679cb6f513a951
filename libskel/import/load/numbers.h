/* Reads numbers from text, with no locale. */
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

/* These read the number that starts the text, and return its end, or NULL if there is none. A comma ends it. */
const char *read_number(const char *text, float *out);
const char *read_whole_number(const char *text, int64_t *out);

/* Whether the text starts with XML's INF or NaN, C's inf or nan, or Microsoft's 1.#INF or 1.#QNAN. */
bool is_non_finite(const char *text);

/* Lists with spaces between their numbers, where a decimal comma counts as a point, and what is not finite is NaN.
 * These append to `out` from *count on, and need room for half as many numbers as the text has bytes, plus one. They
 * return NULL, or else the first word that is no number. */
const char *read_floats(const char *text, float *out, size_t *count);
const char *read_doubles(const char *text, double *out, size_t *count);
const char *read_integers(const char *text, int32_t *out, size_t *count);

#endif
