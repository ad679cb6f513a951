#include "kernels/kernels.h"
#include "maths.h"

#include <assert.h>

int skel_skin_entry_count(const skel_skin *skin) {
    return (int)skin->joints.count;
}

int skel_skin_joint(const skel_skin *skin, int entry) {
    assert(entry >= 0 && entry < skel_skin_entry_count(skin));
    return ITEMS(int32_t, skin->joints)[entry];
}

skel_matrix skel_skin_joint_from_mesh(const skel_skin *skin, int entry) {
    assert(entry >= 0 && entry < skel_skin_entry_count(skin));
    return ITEMS(skel_matrix, skin->joint_from_mesh)[entry];
}

bool skel_skin_moves(const skel_skin *skin) {
    return skin->moves;
}

void skel_skin_palette(const skel_skin *skin, const skel_matrix *model_from_joint, skel_matrix *palette) {
    kernels()->palette(skin, model_from_joint, palette);
}

/* Rows x, y and z are perpendicular, equally long and right-handed if cross(x, y) is |z| * z and |x| = |y| = |z|. */
static bool keeps_angles(const skel_matrix *matrix) {
    const float slack = 2e-3f; /* a normal is then off by about a tenth of a degree */
    float *x = in(matrix->rows[0]), *y = in(matrix->rows[1]), *z = in(matrix->rows[2]);
    float square = glm_vec3_norm2(z), allowed = slack * square;
    vec3 difference;
    glm_vec3_cross(x, y, difference);
    glm_vec3_muladds(z, -sqrtf(square), difference);
    return glm_vec3_norm2(difference) <= allowed * allowed && fabsf(glm_vec3_norm2(x) - square) <= allowed &&
           fabsf(glm_vec3_norm2(y) - square) <= allowed && fabsf(glm_vec3_dot(x, y)) <= allowed;
}

bool skel_palette_keeps_angles(const skel_matrix *palette, int count) {
    for (int i = 0; i < count; i++)
        if (!keeps_angles(&palette[i])) return false;
    return true;
}
