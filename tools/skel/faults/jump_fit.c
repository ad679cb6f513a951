#include "jump_fit.h"

enum { MOST = 2 * SIDE_SAMPLES, HIGHEST_DEGREE = 3 };

/* Polynomials up to a degree, as orthonormal vectors over the samples. */
typedef struct basis {
    float vectors[HIGHEST_DEGREE + 1][MOST];
    int count, length;
} basis;

static float dot(const float *a, const float *b, int length) {
    float sum = 0;
    for (int i = 0; i < length; i++) sum += a[i] * b[i];
    return sum;
}

/* Leaves the part of `values` that no polynomial explains. */
static void remove_smooth(const basis *smooth, float *values) {
    for (int k = 0; k < smooth->count; k++) {
        const float along = dot(values, smooth->vectors[k], smooth->length);
        for (int i = 0; i < smooth->length; i++) values[i] -= along * smooth->vectors[k][i];
    }
}

/* By Gram and Schmidt's method. */
static basis polynomials(int degree, int length) {
    basis made = {.length = length};
    for (; made.count <= degree; made.count++) {
        float *next = made.vectors[made.count];
        for (int i = 0; i < length; i++) next[i] = made.count ? (float)i * made.vectors[made.count - 1][i] : 1;
        remove_smooth(&made, next);
        const float norm = sqrtf(dot(next, next, length));
        for (int i = 0; i < length; i++) next[i] /= norm;
    }
    return made;
}

/* With the smooth part gone from both the values v and the jump's shape s, the jump is (v . s) / (s . s). */
static jump_fit fit_shape(const basis *smooth, const series *of, int held) {
    float shape[MOST] = {0}, squared_errors[MOST] = {0};
    for (int i = 0; i < held; i++) shape[of->before + i] = 1;
    remove_smooth(smooth, shape);
    vec3s jump;
    for (int axis = 0; axis < 3; axis++) {
        float values[MOST] = {0};
        for (int i = 0; i < of->count; i++) values[i] = of->values[i].raw[axis];
        remove_smooth(smooth, values);
        jump.raw[axis] = dot(values, shape, of->count) / dot(shape, shape, of->count);
        for (int i = 0; i < of->count; i++) squared_errors[i] += glm_pow2(values[i] - jump.raw[axis] * shape[i]);
    }
    jump_fit fit = {glms_vec3_norm(jump), .held = held};
    for (int i = 0; i < of->count; i++) fit.error = fmaxf(fit.error, sqrtf(squared_errors[i]));
    return fit;
}

jump_fit fit_jump(const series *of) {
    /* Any curve fits few samples, so three are always left over to show an error. */
    const basis smooth = polynomials(of->count - 2 - 3, of->count);
    jump_fit best = {.error = INFINITY};
    for (int held = of->count - of->before; held > 0; held--) {
        const jump_fit fit = fit_shape(&smooth, of, held);
        if (fit.error < best.error) best = fit;
    }
    return best;
}
