/* Exporters write numbers such as 1e-22 where they mean 0. The products of those are subnormal, and a processor takes
 * many times as long over each, in every frame. So a number that a float could not add to its neighbours becomes 0. */
#ifndef SKEL_BAKE_DUST_H
#define SKEL_BAKE_DUST_H

#include "maths.h"

#include <skel/transform.h>

static inline float without_dust(float number, float neighbour) {
    return fabsf(number) < 0x1p-30f * neighbour ? 0 : number;
}

static inline float largest_of(const float *numbers, int count) {
    float largest = 0;
    for (int i = 0; i < count; i++) largest = glm_max(largest, fabsf(numbers[i]));
    return largest;
}

static inline skel_transform transform_without_dust(skel_transform value) {
    const float distance = largest_of(value.translation, 3);
    for (int i = 0; i < 3; i++) {
        value.rotation[i] = without_dust(value.rotation[i], 1);
        value.translation[i] = without_dust(value.translation[i], distance);
    }
    value.rotation[3] = without_dust(value.rotation[3], 1);
    return value;
}

/* A scale may make a whole row or column small, so an entry is judged by both. */
static inline skel_matrix matrix_without_dust(skel_matrix value) {
    skel_matrix clean;
    for (int k = 0; k < 4; k++) {
        const float column = largest_of((float[]){value.rows[0][k], value.rows[1][k], value.rows[2][k]}, 3);
        for (int row = 0; row < 3; row++)
            clean.rows[row][k] = without_dust(value.rows[row][k], glm_min(column, largest_of(value.rows[row], 3)));
    }
    return clean;
}

#endif
