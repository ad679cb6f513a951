#include <skel/transform.h>

#include "maths.h"

#include <string.h>

/* A column shorter than this, next to the longest, has been scaled to nothing. */
static const float negligible = 1e-6f;

/* The square of a length below this loses its digits in a float. */
static const float shortest = 1e-18f;

skel_matrix skel_matrix_identity(void) {
    return (skel_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

skel_transform skel_transform_identity(void) {
    return (skel_transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
}

static void columns_of(const skel_matrix *matrix, mat3 columns) {
    for (int i = 0; i < 9; i++) columns[i / 3][i % 3] = matrix->rows[i % 3][i / 3];
}

static skel_matrix matrix_of(mat3 columns, const float translation[3]) {
    skel_matrix result;
    for (int i = 0; i < 3; i++)
        glm_vec4((vec3){columns[0][i], columns[1][i], columns[2][i]}, translation[i], result.rows[i]);
    return result;
}

/* This and skel_matrix_from_transform go a whole row at a time. One that is stored in pieces stalls its reader. */
skel_matrix skel_matrix_multiply(const skel_matrix *a, const skel_matrix *b) {
    skel_matrix result;
    for (int row = 0; row < 3; row++) {
        const float *by = a->rows[row];
        vec4 sum = {0, 0, 0, by[3]};
        for (int i = 0; i < 4; i++)
            sum[i] = sum[i] + by[0] * b->rows[0][i] + by[1] * b->rows[1][i] + by[2] * b->rows[2][i];
        memcpy(result.rows[row], sum, sizeof sum);
    }
    return result;
}

float skel_matrix_determinant(const skel_matrix *matrix) {
    mat3 columns;
    columns_of(matrix, columns);
    return glm_mat3_det(columns);
}

bool skel_matrix_invert(const skel_matrix *matrix, skel_matrix *out) {
    if (!isnormal(skel_matrix_determinant(matrix))) {
        *out = skel_matrix_identity();
        return false;
    }
    mat3 columns;
    vec3 translation = {-matrix->rows[0][3], -matrix->rows[1][3], -matrix->rows[2][3]};
    columns_of(matrix, columns);
    glm_mat3_inv(columns, columns);
    glm_mat3_mulv(columns, translation, translation);
    *out = matrix_of(columns, translation);
    return true;
}

void skel_matrix_apply(const skel_matrix *matrix, const float point[3], float out[3]) {
    vec4 whole = {point[0], point[1], point[2], 1};
    for (int row = 0; row < 3; row++) out[row] = glm_vec4_dot(in(matrix->rows[row]), whole);
}

skel_matrix skel_matrix_from_transform(const skel_transform *transform) {
    const float *scale = transform->scale, *shear = transform->shear;
    mat4 rows;
    glm_quat_mat4t(in(transform->rotation), rows);
    skel_matrix result;
    for (int row = 0; row < 3; row++) {
        const float x = rows[row][0], y = rows[row][1], z = rows[row][2];
        const vec4 whole = {x * scale[0], (y + x * shear[0]) * scale[1], (z + x * shear[1] + y * shear[2]) * scale[2],
                            transform->translation[row]};
        memcpy(result.rows[row], whole, sizeof whole);
    }
    return result;
}

/* Sets axis i from what `direction` has apart from the axes that are settled. Returns false if that is too little. */
static bool settle_axis(mat3 axes, bool settled[3], int i, vec3 direction, float least) {
    glm_vec3_copy(direction, axes[i]);
    /* Where most of it has cancelled, rounding has left it askew, and a second pass sets that right. */
    for (int pass = 0; pass < 2; pass++) {
        const float before = glm_vec3_norm2(axes[i]);
        for (int other = 0; other < 3; other++)
            if (settled[other]) glm_vec3_muladds(axes[other], -glm_vec3_dot(axes[other], axes[i]), axes[i]);
        const float length = glm_vec3_norm(axes[i]);
        if (!(length > shortest && (pass || length > least))) return false;
        glm_vec3_divs(axes[i], length, axes[i]);
        if (length * length >= 0.1f * before) break;
    }
    return settled[i] = true;
}

/* Finds perpendicular unit axes by Gram-Schmidt. Where a column gives none, one of `wanted` stands in. Returns such an
 * axis, whose sign is free, or -1. */
static int find_axes(mat3 columns, mat3 wanted, mat3 axes) {
    bool settled[3] = {false, false, false};
    int free_axis = -1;
    for (int i = 0; i < 3; i++) settle_axis(axes, settled, i, columns[i], negligible * glm_vec3_norm(columns[i]));
    for (int i = 0; i < 3; i++) {
        if (!settled[i]) free_axis = i;
        for (int choice = 0; choice < 3 && !settled[i]; choice++)
            settle_axis(axes, settled, i, wanted[(i + choice) % 3], 0.5f);
    }
    return free_axis;
}

/* The axis that takes a mirror: the one that has it in `close_to`, or else the one that points most against its own. */
static int axis_to_mirror(mat3 axes, mat3 wanted, const skel_transform *close_to) {
    int best = 0;
    for (int i = 0; i < 3; i++) {
        if (close_to->scale[i] < 0) return i;
        if (glm_vec3_dot(axes[i], wanted[i]) < glm_vec3_dot(axes[best], wanted[best])) best = i;
    }
    return best;
}

/* Most matrices are a rotation times a positive scale, with no more shear than rounding leaves. */
static bool split_plain_matrix(mat3 columns, skel_transform *out) {
    const float most_shear = 3e-6f;
    mat3 axes;
    for (int i = 0; i < 3; i++) {
        out->scale[i] = glm_vec3_norm(columns[i]);
        if (!(out->scale[i] > 1e-15f)) return false;
        glm_vec3_scale(columns[i], 1 / out->scale[i], axes[i]);
    }
    for (int i = 0; i < 3; i++)
        if (!(fabsf(glm_vec3_dot(axes[i], axes[(i + 1) % 3])) <= most_shear)) return false;
    if (glm_mat3_det(axes) < 0) return false;
    glm_mat3_quat(axes, out->rotation);
    glm_quat_normalize(out->rotation);
    return true;
}

skel_transform skel_transform_from_matrix(const skel_matrix *matrix, const skel_transform *close_to) {
    skel_transform result = skel_transform_identity();
    mat3 columns;
    columns_of(matrix, columns);
    for (int i = 0; i < 3; i++) result.translation[i] = matrix->rows[i][3];
    if (split_plain_matrix(columns, &result)) return result;

    const skel_transform identity = skel_transform_identity();
    if (!close_to) close_to = &identity;
    mat3 wanted, axes = GLM_MAT3_IDENTITY_INIT;
    glm_quat_mat3(in(close_to->rotation), wanted);

    int free_axis = find_axes(columns, wanted, axes);
    if (glm_mat3_det(axes) < 0)
        glm_vec3_negate(axes[free_axis >= 0 ? free_axis : axis_to_mirror(axes, wanted, close_to)]);
    glm_mat3_quat(axes, result.rotation);
    glm_quat_normalize(result.rotation);

    for (int i = 0; i < 3; i++) {
        result.scale[i] = glm_vec3_dot(axes[i], columns[i]);
        /* A column that lies along the earlier ones is all shear, which needs a sliver of scale to multiply. */
        float least = free_axis >= 0 ? negligible * glm_vec3_norm(columns[i]) : 0;
        if (fabsf(result.scale[i]) < least) result.scale[i] = least;
        for (int earlier = 0; earlier < i && result.scale[i] != 0; earlier++)
            result.shear[earlier + i - 1] = glm_vec3_dot(axes[earlier], columns[i]) / result.scale[i];
    }
    return result;
}
