/* Takes a local pose to model space, and model space to a skin's palette. */
#ifndef SKEL_KERNELS_MODEL_H
#define SKEL_KERNELS_MODEL_H

#include "kernels/kernels.h"
#include "kernels/rows.h"

/* The local matrices of a block, as transposing quads leaves them: row r of lane i starts at [r][i % 4][i / 4 * 4]. */
typedef struct local_matrices {
    _Alignas(ALIGNMENT) plane rows[3][4];
} local_matrices;

INLINE void rotation_matrix(const plane *planes, uint32_t lane, wide m[3][4]) {
    wide x = wide_load(planes[0] + lane), y = wide_load(planes[1] + lane), z = wide_load(planes[2] + lane);
    wide w = wide_load(planes[3] + lane), x2 = wide_add(x, x), y2 = wide_add(y, y), z2 = wide_add(z, z);
    wide wx = wide_mul(w, x2), wy = wide_mul(w, y2), wz = wide_mul(w, z2);
    wide without_x = wide_sub(wide_splat(1), wide_mul(x, x2)), without_y = wide_sub(wide_splat(1), wide_mul(y, y2));
    m[0][0] = wide_sub(without_y, wide_mul(z, z2));
    m[1][1] = wide_sub(without_x, wide_mul(z, z2));
    m[2][2] = wide_sub(without_x, wide_mul(y, y2));
    m[0][1] = wide_sub(wide_mul(x, y2), wz);
    m[1][0] = wide_madd(x, y2, wz);
    m[2][0] = wide_sub(wide_mul(x, z2), wy);
    m[0][2] = wide_madd(x, z2, wy);
    m[1][2] = wide_sub(wide_mul(y, z2), wx);
    m[2][1] = wide_madd(y, z2, wx);
}

INLINE void make_local_matrices(const plane *planes, uint32_t plane_count, uint32_t lane, local_matrices *out) {
    wide m[3][4];
    rotation_matrix(planes, lane, m);
    UNROLLED
    for (int row = 0; row < 3; row++) {
        wide *r = m[row];
        if (plane_count > PLANE_SHEAR) {
            const plane *shear = planes + PLANE_SHEAR;
            r[2] = wide_madd(r[0], wide_load(shear[1] + lane), wide_madd(r[1], wide_load(shear[2] + lane), r[2]));
            r[1] = wide_madd(r[0], wide_load(shear[0] + lane), r[1]);
        }
        if (plane_count > PLANE_SCALE) {
            UNROLLED
            for (int i = 0; i < 3; i++) r[i] = wide_mul(r[i], wide_load(planes[PLANE_SCALE + i] + lane));
        }
        r[3] = wide_load(planes[PLANE_TRANSLATION + row] + lane);
        wide_transpose_quads(r);
        UNROLLED
        for (int i = 0; i < 4; i++) wide_store(out->rows[row][i] + lane, r[i]);
    }
}

INLINE rows model_from(const skel_matrix *model, int32_t joint) {
    static const skel_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return rows_load(joint < 0 ? &identity : &model[joint]);
}

/* Writes palette entries from `entry` on, as long as their joints are below `joint_end`. Returns where it stopped. */
INLINE uint32_t extend_palette(const skel_skin *skin, const skel_matrix *model, uint32_t entry, int32_t joint_end,
                               skel_matrix *palette) {
    const int32_t *joints = ITEMS(int32_t, skin->joints);
    const skel_matrix *joint_from_mesh = ITEMS(skel_matrix, skin->joint_from_mesh);
    for (const uint32_t count = skin->joints.count; entry < count && joints[entry] < joint_end; entry++)
        rows_store(&palette[entry],
                   rows_multiply(model_from(model, joints[entry]), (const float *)&joint_from_mesh[entry], 4));
    return entry;
}

static void finish_palette(const skel_skin *skin, const skel_matrix *model, uint32_t entry, skel_matrix *palette) {
    extend_palette(skin, model, entry, INT32_MAX, palette);
    if (!skin->placement.count) return;
    const fixed_node *node = ITEMS(fixed_node, skin->placement);
    rows placement = rows_multiply(model_from(model, node->joint), (const float *)&node->joint_from_node, 4);
    for (uint32_t i = 0; i < skin->joints.count; i++)
        rows_store(&palette[i], rows_multiply(placement, (const float *)&palette[i], 4));
}

static void model_to_palette(const skel_skin *skin, const skel_matrix *model, skel_matrix *palette) {
    finish_palette(skin, model, 0, palette);
}

/* Each joint waits for its parent, so the palette's independent products are done block by block, in those waits. */
static void pose_to_model(const skel_pose *pose, const skel_skeleton *skeleton, const skel_skin *skin,
                          skel_matrix *model, skel_matrix *palette) {
    const int32_t *parents = ITEMS(int32_t, skeleton->parents);
    const uint32_t joint_count = pose->joint_count, plane_count = pose->plane_count;
    uint32_t entry = 0;
    for (uint32_t block = 0; block < blocks_for(joint_count); block++) {
        const uint32_t first = block * LANES, count = lanes_in_block(joint_count, block);
        local_matrices local;
        for (uint32_t lane = 0; lane < count; lane += WIDTH)
            make_local_matrices((const plane *)pose->blocks[block], plane_count, lane, &local);
        UNROLLED
        for (uint32_t i = 0; i < LANES; i++) {
            if (i == count) break;
            const float *first_row = (const float *)&local + i % 4 * LANES + i / 4 * 4;
            rows_store(&model[first + i], rows_multiply(model_from(model, parents[first + i]), first_row, 4 * LANES));
        }
        if (skin) entry = extend_palette(skin, model, entry, (int32_t)(first + count), palette);
    }
    if (skin) finish_palette(skin, model, entry, palette);
}

#endif
