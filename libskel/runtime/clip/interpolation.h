/* The scalar rules of playing a clip. The kernels follow them, and bake measures its error by them. */
#ifndef SKEL_INTERPOLATION_H
#define SKEL_INTERPOLATION_H

#include "asset/layout.h"

#include <math.h>

/* A normalised lerp runs slow at its ends and fast in its middle. To follow slerp at fraction u, it needs the fraction
 *
 *     1/2 + tan((2u - 1) a/2) / (2 tan(a/2)),
 *
 * where a is the angle between the two quaternions. In powers of d, their squared distance 2 - 2 cos a, that is
 * u + d * (linear + d * quadratic) + ... What is left is about d^3 / 2000 radians; bake adds frames where it matters.
 */
typedef struct slerp_terms {
    float linear, quadratic;
} slerp_terms;

static inline slerp_terms slerp_terms_at(float fraction) {
    float x = 2 * fraction - 1, odd = x * x * x - x;
    return (slerp_terms){odd * (1.0f / 24), odd * (1 + x * x) * (1.0f / 240)};
}

/* A bound on how far those two terms leave a quaternion from slerp's, for d up to 2. Bake adds frames where it matters.
 */
static inline float slerp_residual(float d) {
    return d * d * d * sqrtf(d) * (1.0f / 1500);
}

enum { TICK_BITS = 24 };

/* Cells are found from whole ticks, so that the vector units need not wait for them. */
static inline uint32_t clip_ticks(const skel_clip *clip, float seconds) {
    return (uint32_t)(int32_t)(seconds * clip->ticks_per_second);
}

static inline uint32_t timeline_cell(const timeline *line, uint32_t ticks) {
    return (uint32_t)((uint64_t)ticks * (line->cells.count - 1) >> TICK_BITS);
}

#endif
