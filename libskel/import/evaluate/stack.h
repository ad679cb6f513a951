/* The arithmetic of transform stacks. */
#ifndef SKEL_STACK_H
#define SKEL_STACK_H

#include "document/document.h"

#include <math.h>

enum { MOST_TRANSFORM_NUMBERS = 16 };

/* The parts of a transform, as bits, in the order in which they are multiplied. */
enum { PART_TRANSLATION = 1, PART_ROTATION = 2, PART_SHEAR = 4, PART_SCALE = 8, ALL_PARTS = 15 };

/* Sizes and distances beyond this would overflow a float when squared. */
#define LARGEST_LENGTH 1e18f

/* The transform that a value of this kind has with these numbers. `close_to` is as for skel_transform_from_matrix. */
skel_transform value_transform(value_kind kind, const double *numbers, const skel_transform *close_to);

/* The same for a VALUE_MATRIX. */
skel_transform matrix_transform(const float numbers[12], const skel_transform *close_to);

/* The rotation of a VALUE_QUATERNION. Zeros stand for none. */
static inline void unit_quaternion(const double numbers[4], float out[4]) {
    double square = 0;
    for (int i = 0; i < 4; i++) square += numbers[i] * numbers[i];
    float unit[4] = {0, 0, 0, 1};
    for (int i = 0; i < 4 && square > 0; i++) unit[i] = (float)(numbers[i] / sqrt(square));
    memcpy(out, unit, sizeof unit);
}

/* Makes a quaternion apply the numbers of a VALUE_ROTATE before itself. */
void rotate_by(float rotation[4], const double numbers[4]);

/* The same in two steps, for an axis that stays. The first is false if the axis has no length, and so nothing turns. */
bool unit_axis(const double numbers[3], float axis[4]);
void rotate_about(float rotation[4], const float axis[4], double degrees);

skel_transform stack_at_rest(const doc_stack *stack);

/* Makes `a` the transform that applies `b` and then `a`. */
void transform_append(skel_transform *a, const skel_transform *b);

/* Whether it has no shear and the same scale on every axis, so that it commutes with any rotation. */
bool transform_is_even(const skel_transform *transform);

bool transform_is_identity(const skel_transform *transform);
bool matrix_is_identity(const skel_matrix *matrix);

/* Undoes a parent's scale in all but the translation, as Maya's segment scale compensation does. */
void transform_cancel_scale(skel_transform *transform, const skel_transform *parent);

/* The same transform in a world whose Z is negated. */
void transform_mirror(skel_transform *transform);

/* Slerps along the short arc. */
void rotation_between(const float a[4], const float b[4], float fraction, float out[4]);

/* That for the rotation, and a lerp for the rest. */
skel_transform transform_between(const skel_transform *a, const skel_transform *b, float fraction);

/* Whether every number is below LARGEST_LENGTH. */
bool matrix_is_sound(const skel_matrix *matrix);

#endif
