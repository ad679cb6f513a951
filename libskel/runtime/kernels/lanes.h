/* A 3x4 matrix in each lane: twelve vectors, one for each of its numbers. */
#ifndef SKEL_KERNELS_LANES_H
#define SKEL_KERNELS_LANES_H

#include "kernels/rows.h"

INLINE void splat_matrix(const skel_matrix *matrix, wide m[3][4]) {
    UNROLLED
    for (int i = 0; i < MATRIX_FLOATS; i++) m[i / 4][i % 4] = wide_splat(matrix->rows[i / 4][i % 4]);
}

INLINE void load_matrices(const skel_matrix *from, wide m[3][4]) {
    UNROLLED
    for (int row = 0; row < 3; row++) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            m[row][i] = wide_load_quads((const float *)from + i * MATRIX_FLOATS + row * 4, 4 * MATRIX_FLOATS);
        wide_transpose_quads(m[row]);
    }
}

/* Lane i goes to to[i * stride]. */
INLINE void store_matrices(skel_matrix *to, size_t stride, wide m[3][4]) {
    UNROLLED
    for (int row = 0; row < 3; row++) {
        wide quads[4] = {m[row][0], m[row][1], m[row][2], m[row][3]};
        wide_transpose_quads(quads);
        UNROLLED
        for (size_t i = 0; i < 4; i++) wide_store_quads(to[i * stride].rows[row], 4 * stride * MATRIX_FLOATS, quads[i]);
    }
}

/* out = a * b. `out` may be `a`. */
INLINE void multiply_matrices(wide a[3][4], wide b[3][4], wide out[3][4]) {
    UNROLLED
    for (int row = 0; row < 3; row++) {
        const wide x = a[row][0], y = a[row][1], z = a[row][2], w = a[row][3];
        UNROLLED
        for (int i = 0; i < 4; i++)
            out[row][i] =
                wide_madd(z, b[2][i], wide_madd(y, b[1][i], i == 3 ? wide_madd(x, b[0][i], w) : wide_mul(x, b[0][i])));
    }
}

INLINE void cross_product(const wide a[3], const wide b[3], wide out[3]) {
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        out[i] = wide_msub(a[p], b[q], wide_mul(a[q], b[p]));
    }
}

/* Turns the 3x3 part into a positive multiple of its inverse transpose: its cofactors, negated for a mirror. Dividing
 * by the matrix's size keeps their squares within a float's range. */
INLINE void to_normal_matrix(wide m[3][4]) {
    wide cofactors[3][3];
    UNROLLED
    for (int row = 0; row < 3; row++) cross_product(m[(row + 1) % 3], m[(row + 2) % 3], cofactors[row]);
    wide squares = wide_splat(1e-36f);
    UNROLLED
    for (int row = 0; row < 3; row++) squares = wide_add(squares, wide_dot(m[row], m[row], 3));
    wide factor = wide_flip_sign(wide_rsqrt(squares), wide_dot(m[0], cofactors[0], 3));
    UNROLLED
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = wide_mul(cofactors[i / 3][i % 3], factor);
}

/* Rows x, y and z are perpendicular, equally long and right-handed if |x| = |y| = |z|, x . y = 0 and x cross y = |z| z.
 * The result is negative in the lanes that are further from that than would turn a normal by a tenth of a degree. */
INLINE wide angle_slack(wide m[3][4]) {
    const wide square = wide_add(wide_dot(m[2], m[2], 3), wide_splat(1e-30f)), inverse = wide_rsqrt(square);
    wide misses[6] = {wide_sub(wide_dot(m[0], m[0], 3), square), wide_sub(wide_dot(m[1], m[1], 3), square),
                      wide_dot(m[0], m[1], 3)};
    cross_product(m[0], m[1], misses + 3);
    UNROLLED
    for (int i = 0; i < 3; i++) misses[3 + i] = wide_nmadd(wide_mul(square, inverse), m[2][i], misses[3 + i]);
    UNROLLED
    for (int i = 0; i < 6; i++) misses[i] = wide_mul(wide_mul(misses[i], inverse), inverse);

    return wide_sub(wide_splat(4e-6f), wide_dot(misses, misses, 6));
}

static bool palette_keeps_angles(const skel_matrix *palette, uint32_t count) {
    for (uint32_t first = 0; first < count; first += WIDTH) {
        /* The last vector overlaps the one before it, or else repeats a matrix. */
        skel_matrix few[WIDTH];
        for (uint32_t i = 0; count < WIDTH && i < WIDTH; i++) few[i] = palette[i < count ? i : 0];
        wide m[3][4];
        load_matrices(count < WIDTH ? few : palette + (first + WIDTH < count ? first : count - WIDTH), m);
        float slack[WIDTH];
        wide_store(slack, angle_slack(m));
        int failures = 0;
        for (int i = 0; i < WIDTH; i++) failures += !(slack[i] >= 0);
        if (failures) return false;
    }
    return true;
}

#endif
