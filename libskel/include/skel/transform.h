/* Transforms and matrices. Everything is in metres, right-handed, with Y up, and acts on column vectors. */
#ifndef SKEL_TRANSFORM_H
#define SKEL_TRANSFORM_H

#include <skel/base.h>

SKEL_BEGIN_C

/* The top three rows of a 4x4 matrix whose last row is 0 0 0 1, stored row by row: coordinate i of a transformed point
 * is dot(rows[i], (x, y, z, 1)), and the translation is rows[i][3]. A shader reads it as three vec4. */
typedef struct skel_matrix {
    float rows[3][4]; /* for x, y and z */
} skel_matrix;

/* The product T * R * H * S: a point is scaled, sheared, rotated and then translated. */
typedef struct skel_transform {
    float rotation[4];    /* a unit quaternion: x, y, z, w */
    float translation[3]; /* in metres */
    float scale[3];       /* a mirror has an odd number of negative values */
    float shear[3];       /* adds [0] * y + [1] * z to x, and [2] * z to y */
} skel_transform;

/* The matrix and the transform that change nothing. */
SKEL_API skel_matrix skel_matrix_identity(void);
SKEL_API skel_transform skel_transform_identity(void);

/* The matrix that applies `b` and then `a`. */
SKEL_API skel_matrix skel_matrix_multiply(const skel_matrix *a, const skel_matrix *b);

/* Returns false, and writes the identity, if `matrix` flattens space. `out` may be `matrix`. */
SKEL_API bool skel_matrix_invert(const skel_matrix *matrix, skel_matrix *out);

/* Negative for a mirror. */
SKEL_API float skel_matrix_determinant(const skel_matrix *matrix);

/* Transforms a point. `out` may be `point`. */
SKEL_API void skel_matrix_apply(const skel_matrix *matrix, const float point[3], float out[3]);

/* The product of a transform's parts. */
SKEL_API skel_matrix skel_matrix_from_transform(const skel_transform *transform);

/* Splits a matrix into parts. A mirror can go on any axis, and a zero scale leaves the rotation open; both are settled
 * so as to stay close to `close_to`, or to the identity if that is NULL. */
SKEL_API skel_transform skel_transform_from_matrix(const skel_matrix *matrix, const skel_transform *close_to);

SKEL_END_C

#endif
