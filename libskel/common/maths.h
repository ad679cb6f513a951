/* cglm, in its scalar form and with no demands on alignment.
 *
 * Its SSE and NEON forms add in different orders, and baking must give the same bytes on every processor. */
#ifndef SKEL_MATHS_H
#define SKEL_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#undef __SSE__
#undef __SSE2__
#undef __SSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __ARM_NEON
#undef __ARM_NEON_FP
#define cglm_intrin_h /* the guard of a header that would define __SSE2__ again for MSVC */
#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

/* cglm takes its inputs without const. */
static inline float *in(const float *vector) {
    return (float *)vector;
}

/* For what dies away from frame to frame. Left alone it would become subnormal, stay so, and slow all arithmetic on it.
 */
static inline float snapped_to_zero(float value) {
    return fabsf(value) < 1e-9f ? 0 : value;
}

/* Unlike memcmp, takes -0 for 0. */
static inline bool same_floats(const float *a, const float *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return false;
    return true;
}

#endif
