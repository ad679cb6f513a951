/* A quaternion in each lane: x, y, z, w. */
#ifndef SKEL_KERNELS_QUAT_H
#define SKEL_KERNELS_QUAT_H

#include "kernels/wide.h"

/* The vector part of a * b. */
INLINE void quat_product_vector(const wide a[4], const wide b[4], wide out[3]) {
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        out[i] = wide_nmadd(a[q], b[p], wide_madd(a[p], b[q], wide_madd(a[i], b[3], wide_mul(a[3], b[i]))));
    }
}

INLINE void quat_product(const wide a[4], const wide b[4], wide out[4]) {
    quat_product_vector(a, b, out);
    out[3] = wide_msub(a[3], b[3], wide_dot(a, b, 3));
}

#endif
