/* A 3x4 matrix in registers: a row in each quad, in as few vectors as will hold three. */
#ifndef SKEL_KERNELS_ROWS_H
#define SKEL_KERNELS_ROWS_H

#include "kernels/wide.h"

#include <skel/transform.h>

enum { MATRIX_FLOATS = 12, ROW_VECTORS = (MATRIX_FLOATS + WIDTH - 1) / WIDTH };

typedef struct rows {
    wide vectors[ROW_VECTORS];
} rows;

INLINE int floats_in_vector(int vector) {
    return MATRIX_FLOATS - vector * WIDTH < WIDTH ? MATRIX_FLOATS - vector * WIDTH : WIDTH;
}

INLINE rows rows_load(const skel_matrix *from) {
    rows result;
    UNROLLED
    for (int i = 0; i < ROW_VECTORS; i++)
        result.vectors[i] = wide_load_first((const float *)from + i * WIDTH, floats_in_vector(i));
    return result;
}

INLINE void rows_store(skel_matrix *to, rows matrix) {
    UNROLLED
    for (int i = 0; i < ROW_VECTORS; i++)
        wide_store_first((float *)to + i * WIDTH, matrix.vectors[i], floats_in_vector(i));
}

/* a * b, where the rows of b are `stride` floats apart. */
INLINE rows rows_multiply(rows a, const float *b, int stride) {
    wide first = wide_repeat_quad(b), second = wide_repeat_quad(b + stride), third = wide_repeat_quad(b + 2 * stride);
    UNROLLED
    for (int i = 0; i < ROW_VECTORS; i++) {
        wide row = a.vectors[i];
        wide sum = wide_madd(wide_quad_x(row), first, wide_keep_w(row));
        /* One vector waits on latency, so its sum is a tree. Several wait on throughput. */
        if (ROW_VECTORS == 1)
            a.vectors[i] = wide_add(sum, wide_madd(wide_quad_z(row), third, wide_mul(wide_quad_y(row), second)));
        else
            a.vectors[i] = wide_madd(wide_quad_z(row), third, wide_madd(wide_quad_y(row), second, sum));
    }
    return a;
}

#endif
