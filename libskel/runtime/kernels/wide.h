/* `wide`: as many floats as one register holds. The kernels are written against these functions alone.
 *
 * GCC and Clang get vector extensions and a few intrinsics. Other compilers, or SKEL_PLAIN_WIDE, get plain C11. A
 * "quad" is an aligned group of four lanes. Loads and stores need no alignment. */
#ifndef SKEL_WIDE_H
#define SKEL_WIDE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define INLINE static inline
#define UNROLLED
#endif

#if defined(__GNUC__) && !defined(SKEL_PLAIN_WIDE)
#include "kernels/wide_vector.h"
#else
#include "kernels/wide_plain.h"
#endif

INLINE wide wide_load(const float *from) {
    wide result;
    memcpy(&result, from, sizeof result);
    return result;
}

INLINE void wide_store(float *to, wide value) {
    memcpy(to, &value, sizeof value);
}

/* a * b + c */
INLINE wide wide_madd(wide a, wide b, wide c) {
    return wide_add(wide_mul(a, b), c);
}

INLINE wide wide_lerp(wide a, wide b, wide fraction) {
    return wide_madd(wide_sub(b, a), fraction, a);
}

/* The dot product of two vectors of `size` components in each lane. */
INLINE wide wide_dot(const wide *a, const wide *b, int size) {
    wide sum = wide_mul(a[0], b[0]);
    UNROLLED
    for (int i = 1; i < size; i++) sum = wide_madd(a[i], b[i], sum);
    return sum;
}

/* Scales a vector of `size` components in each lane to length 1. Zero stays zero. */
INLINE void wide_normalize(wide *vector, int size) {
    wide squares = wide_splat(1e-36f);
    UNROLLED
    for (int i = 0; i < size; i++) squares = wide_madd(vector[i], vector[i], squares);
    wide factor = wide_rsqrt(squares);
    UNROLLED
    for (int i = 0; i < size; i++) vector[i] = wide_mul(vector[i], factor);
}

/* Transposes the 4x4 matrix that each quad forms across four values. */
INLINE void wide_transpose_quads(wide values[4]) {
    wide ab_low = wide_zip_low(values[0], values[1]), ab_high = wide_zip_high(values[0], values[1]);
    wide cd_low = wide_zip_low(values[2], values[3]), cd_high = wide_zip_high(values[2], values[3]);
    values[0] = wide_join_low(ab_low, cd_low);
    values[1] = wide_join_high(ab_low, cd_low);
    values[2] = wide_join_low(ab_high, cd_high);
    values[3] = wide_join_high(ab_high, cd_high);
}

#endif
