#include <skel/dual.h>

#include "maths.h"

/* The rotation of a matrix's normalised columns; of their opposites, if it mirrors. skinning.glsl does the same. */
static void rotation_of(mat3 columns, versor out) {
    mat3 m;
    for (int i = 0; i < 3; i++) glm_vec3_scale(columns[i], 1 / sqrtf(glm_vec3_norm2(columns[i]) + 1e-36f), m[i]);
    if (glm_mat3_det(m) < 0) glm_mat3_scale(m, -1);
    /* Each row is a multiple of the quaternion, and the one with the largest diagonal is the most exact. cglm's
     * conversion takes it for granted that the columns are perpendicular. */
    mat4 rows = {{1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[1][2] - m[2][1]},
                 {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[2][0] - m[0][2]},
                 {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[0][1] - m[1][0]},
                 {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    glm_quat_normalize_to(rows[best], out);
}

void skel_palette_to_dual(const skel_matrix *palette, int count, skel_dual_quat *out) {
    for (const skel_matrix *matrix = palette; matrix < palette + count; matrix++, out++) {
        vec3 columns[4];
        for (int i = 0; i < 12; i++) columns[i / 3][i % 3] = matrix->rows[i % 3][i / 3];
        rotation_of(columns, out->real);
        for (int i = 0; i < 4; i++) {
            versor half = {columns[i][0] / 2, columns[i][1] / 2, columns[i][2] / 2, 0};
            glm_quat_mul(half, out->real, i < 3 ? out->axes[i] : out->dual);
        }
    }
}
