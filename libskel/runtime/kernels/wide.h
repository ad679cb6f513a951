/* `wide`: as many floats as one register holds. The kernels are written against these functions alone.
 *
 * It has three forms: WIDE_X86 on Intel's intrinsics, WIDE_VECTOR on the vector extensions of GCC and Clang, and
 * WIDE_PLAIN in plain C11. A "quad" is an aligned group of four lanes. Loads and stores need no alignment. */
#ifndef SKEL_WIDE_H
#define SKEL_WIDE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Inlined and unrolled, the kernels take minutes to compile with sanitizers. */
#if defined(_MSC_VER)
#define INLINE static __forceinline
#define NOT_INLINE static __declspec(noinline)
#elif defined(__GNUC__) && !defined(SKEL_SANITIZED)
#define INLINE static inline __attribute__((always_inline))
#define NOT_INLINE static __attribute__((noinline))
#else
#define INLINE static inline
#define NOT_INLINE static
#endif

/* Loops are unrolled only where inlining is forced, since it gives them their bounds. */
#if (defined(__GNUC__) || (defined(__clang__) && defined(_MSC_VER))) && !defined(SKEL_SANITIZED)
#define LIKELY(condition) __builtin_expect_with_probability(condition, 1, 0.999)
/* Given a count, Clang unrolls before inlining has made the bounds known, and arrays of vectors then stay in memory. */
#if defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#else
#define UNROLLED
#define LIKELY(condition) (condition)
#endif

/* MSVC has no macro for SSE4.1, and compiles its intrinsics whatever the flags. */
#if defined(SKEL_PLAIN_WIDE)
#include "kernels/wide_plain.h"
#elif defined(__SSE4_1__) || (defined(_MSC_VER) && defined(SKEL_X86_KERNELS))
#include "kernels/wide_x86.h"
#elif defined(__GNUC__) || defined(__clang__)
#include "kernels/wide_vector.h"
#else
#include "kernels/wide_plain.h"
#endif

// clang-format off
#if WIDTH == 4
/* Wider forms give each quad the same four floats, or its own from `stride` further on, or move only `count` lanes. */
INLINE wide wide_repeat_quad(const float *from) { return wide_load(from); }
INLINE wide wide_load_quads(const float *from, size_t stride) { (void)stride; return wide_load(from); }
INLINE void wide_store_quads(float *to, size_t stride, wide value) { (void)stride; wide_store(to, value); }
INLINE wide wide_load_first(const float *from, int count) { (void)count; return wide_load(from); }
INLINE void wide_store_first(float *to, wide value, int count) { (void)count; wide_store(to, value); }
#endif

#if !defined(WIDE_FUSES)
INLINE wide wide_madd(wide a, wide b, wide c) { return wide_add(wide_mul(a, b), c); }
INLINE wide wide_msub(wide a, wide b, wide c) { return wide_sub(wide_mul(a, b), c); }
INLINE wide wide_nmadd(wide a, wide b, wide c) { return wide_sub(c, wide_mul(a, b)); }
#endif
// clang-format on

#include "kernels/wide_triples.h"

INLINE wide wide_lerp(wide a, wide b, wide fraction) {
    return wide_madd(wide_sub(b, a), fraction, a);
}

/* 0 where the sign bit is set, and 1 elsewhere. */
INLINE wide wide_step(wide a) {
    return wide_add(wide_splat(0.5f), wide_flip_sign(wide_splat(0.5f), a));
}

/* One Newton step takes the processor's estimate, which is good to 1 part in 2,700, to nearly a float's precision. */
INLINE wide wide_rsqrt(wide a) {
    const wide estimate = wide_rough_rsqrt(a);
#if defined(WIDE_WASM)
    return estimate; /* WebAssembly has no estimate, so that was a division */
#else
    return wide_mul(estimate,
                    wide_madd(wide_mul(wide_mul(a, wide_splat(-0.5f)), estimate), estimate, wide_splat(1.5f)));
#endif
}

/* The dot product of two vectors of 2 or more components in each lane. From 4 on, two sums run side by side. */
INLINE wide wide_dot(const wide *a, const wide *b, int size) {
    const int sum_count = size < 4 ? 1 : 2;
    wide sums[2] = {wide_mul(a[0], b[0]), wide_mul(a[1], b[1])};
    UNROLLED
    for (int i = sum_count; i < size; i++) sums[i % sum_count] = wide_madd(a[i], b[i], sums[i % sum_count]);
    return sum_count == 1 ? sums[0] : wide_add(sums[0], sums[1]);
}

/* Scales a vector of 3 or 4 components in each lane to length 1. Zero stays zero. */
INLINE void wide_normalize(wide *vector, int size) {
    const wide first = wide_madd(vector[1], vector[1], wide_madd(vector[0], vector[0], wide_splat(1e-36f)));
    const wide factor = wide_rsqrt(size == 4 ? wide_add(first, wide_dot(vector + 2, vector + 2, 2))
                                             : wide_madd(vector[2], vector[2], first));
    UNROLLED
    for (int i = 0; i < size; i++) vector[i] = wide_mul(vector[i], factor);
}

/* Transposes the 4x4 matrix that each quad forms across four values. */
INLINE void wide_transpose_quads(wide values[4]) {
    wide ab_low = wide_zip_low(values[0], values[1]), ab_high = wide_zip_high(values[0], values[1]);
    wide cd_low = wide_zip_low(values[2], values[3]), cd_high = wide_zip_high(values[2], values[3]);
    values[0] = WIDE_PICK(ab_low, cd_low, 0, 1, 0, 1);
    values[1] = WIDE_PICK(ab_low, cd_low, 2, 3, 2, 3);
    values[2] = WIDE_PICK(ab_high, cd_high, 0, 1, 0, 1);
    values[3] = WIDE_PICK(ab_high, cd_high, 2, 3, 2, 3);
}

#endif
