/* Between libskel's matrices and cglm's. */
#ifndef SKEL_GL_SPACE_H
#define SKEL_GL_SPACE_H

#include <skel/transform.h>

#define CGLM_ALL_UNALIGNED /* an allocator promises no more than max_align_t */
#include <cglm/struct.h>

#include "box.h"

#include <string.h>

/* The identity for NULL. */
static inline mat4s mat4_of(const skel_matrix *matrix) {
    mat4s rows = GLMS_MAT4_IDENTITY_INIT;
    if (matrix) memcpy(rows.raw, matrix->rows, sizeof matrix->rows);
    return glms_mat4_transpose(rows);
}

static inline box box_transformed(box self, mat4s by) {
    if (!box_is_empty(self)) glm_aabb_transform(self.corners, by.raw, self.corners);
    return self;
}

#endif
