/* Between libskel's matrices and cglm's. */
#ifndef SKEL_GL_SPACE_H
#define SKEL_GL_SPACE_H

#include <skel/transform.h>

#define CGLM_ALL_UNALIGNED /* an allocator promises no more than max_align_t */
#include <cglm/struct.h>

#include <string.h>

/* The identity for NULL. */
static inline mat4s mat4_of(const skel_matrix *matrix) {
    mat4s rows = GLMS_MAT4_IDENTITY_INIT;
    if (matrix) memcpy(rows.raw, matrix->rows, sizeof matrix->rows);
    return glms_mat4_transpose(rows);
}

/* The least and the greatest corner, as cglm has them. */
typedef struct bounds {
    vec3s corners[2];
} bounds;

static inline bounds bounds_empty(void) {
    bounds none;
    glms_aabb_invalidate(none.corners);
    return none;
}

static inline bool bounds_are_empty(const bounds *box) {
    return !(box->corners[0].x <= box->corners[1].x);
}

static inline void bounds_add(bounds *box, bounds more) {
    box->corners[0] = glms_vec3_minv(box->corners[0], more.corners[0]);
    box->corners[1] = glms_vec3_maxv(box->corners[1], more.corners[1]);
}

static inline bounds bounds_moved(bounds box, mat4s by) {
    if (!bounds_are_empty(&box)) glms_aabb_transform(box.corners, by, box.corners);
    return box;
}

#endif
