/* Takes a local pose to model space, and model space to a skin's palette. */
#ifndef SKEL_KERNELS_MODEL_H
#define SKEL_KERNELS_MODEL_H

#include "kernels/kernels.h"
#include "kernels/rows.h"

/* The matrix of the transform in each lane. `parts` is in the order of a pose's planes. */
INLINE void local_matrices(const wide *parts, uint32_t plane_count, wide m[3][4]) {
    const wide x = parts[0], y = parts[1], z = parts[2], x2 = wide_add(x, x), y2 = wide_add(y, y), z2 = wide_add(z, z);
    const wide wx = wide_mul(parts[3], x2), wy = wide_mul(parts[3], y2), wz = wide_mul(parts[3], z2);
    const wide without_x = wide_nmadd(x, x2, wide_splat(1)), without_y = wide_nmadd(y, y2, wide_splat(1));
    m[0][0] = wide_nmadd(z, z2, without_y);
    m[1][1] = wide_nmadd(z, z2, without_x);
    m[2][2] = wide_nmadd(y, y2, without_x);
    m[0][1] = wide_msub(x, y2, wz);
    m[1][0] = wide_madd(x, y2, wz);
    m[2][0] = wide_msub(x, z2, wy);
    m[0][2] = wide_madd(x, z2, wy);
    m[1][2] = wide_msub(y, z2, wx);
    m[2][1] = wide_madd(y, z2, wx);
    UNROLLED
    for (int row = 0; row < 3; row++) {
        wide *r = m[row];
        if (plane_count > PLANE_SHEAR) {
            r[2] = wide_madd(r[0], parts[PLANE_SHEAR + 1], wide_madd(r[1], parts[PLANE_SHEAR + 2], r[2]));
            r[1] = wide_madd(r[0], parts[PLANE_SHEAR], r[1]);
        }
        UNROLLED
        for (int i = 0; i < 3; i++)
            if (plane_count > PLANE_SCALE) r[i] = wide_mul(r[i], parts[PLANE_SCALE + i]);
        r[3] = parts[PLANE_TRANSLATION + row];
    }
}

/* Local matrices are made this many joints ahead of the walk. They lie as transposing quads leaves them. */
enum { AHEAD = 2 * LANES, ROW_STRIDE = 4 * AHEAD };
#define FIRST_ROW(i) ((i) % 4 * AHEAD + (i) / 4 * 4)
#define FIRST_ROWS_4(i) FIRST_ROW(i), FIRST_ROW((i) + 1), FIRST_ROW((i) + 2), FIRST_ROW((i) + 3)
#define FIRST_ROWS_16(i) FIRST_ROWS_4(i), FIRST_ROWS_4((i) + 4), FIRST_ROWS_4((i) + 8), FIRST_ROWS_4((i) + 12)
static const uint8_t first_rows[AHEAD] = {FIRST_ROWS_16(0), FIRST_ROWS_16(16)};

INLINE void make_local_rows(pose_block *blocks, uint32_t plane_count, uint32_t count, float *out) {
    for (uint32_t joint = 0; joint < count; joint += WIDTH) {
        wide m[3][4];
        wide parts[PLANES_SHEARED];
        UNROLLED
        for (uint32_t i = 0; i < PLANES_SHEARED; i++) parts[i] = wide_load(blocks[joint / LANES][i] + joint % LANES);
        local_matrices(parts, plane_count, m);
        UNROLLED
        for (int row = 0; row < 3; row++) {
            wide_transpose_quads(m[row]);
            UNROLLED
            for (int i = 0; i < 4; i++) wide_store(out + row * ROW_STRIDE + i * AHEAD + joint, m[row][i]);
        }
    }
}

INLINE rows model_from(const skel_matrix *model, int32_t joint) {
    static const skel_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return rows_load(joint < 0 ? &identity : &model[joint]);
}

/* Writes the palette from `entry` on. */
static void finish_palette(const skel_skin *skin, const skel_matrix *model, uint32_t entry, skel_matrix *palette) {
    const int32_t *joints = ITEMS(int32_t, skin->joints);
    const skel_matrix *joint_from_mesh = ITEMS(skel_matrix, skin->joint_from_mesh);
    const uint32_t count = skin->joints.count;
    for (; entry < count; entry++)
        rows_store(&palette[entry],
                   rows_multiply(model_from(model, joints[entry]), (const float *)&joint_from_mesh[entry], 4));
    if (!skin->placement.count) return;
    const fixed_node *node = ITEMS(fixed_node, skin->placement);
    const rows placement = rows_multiply(model_from(model, node->joint), (const float *)&node->joint_from_node, 4);
    for (uint32_t i = 0; i < count; i++)
        rows_store(&palette[i], rows_multiply(placement, (const float *)&palette[i], 4));
}

static void model_to_palette(const skel_skin *skin, const skel_matrix *model, skel_matrix *palette) {
    finish_palette(skin, model, 0, palette);
}

/* Each joint waits for its parent's matrix to come back from memory. Where a matrix is one vector, a copy of the latest
 * ones comes back sooner than the caller's array, which must be written and read in two pieces. */
enum { RECENT = ROW_VECTORS == 1 ? 64 : 1 };

INLINE rows parent_matrix(const rows recent[RECENT], const skel_matrix *model, int32_t joint, int32_t parent) {
    if (RECENT > 1 && LIKELY(joint - parent < RECENT)) return recent[parent & (RECENT - 1)];
    return LIKELY(parent >= 0) ? rows_load(&model[parent]) : model_from(model, SKEL_NONE);
}

/* A palette entry is written as soon as its joint is known, as long as the entries come in the joints' order. */
INLINE void walk_joints(const skel_pose *pose, const skel_skeleton *skeleton, const skel_skin *skin, skel_matrix *model,
                        skel_matrix *palette) {
    const int32_t *parents = ITEMS(int32_t, skeleton->parents), joint_count = (int32_t)pose->joint_count;
    const int32_t *entry = skin ? ITEMS(int32_t, skin->joints) : NULL,
                  *entry_end = skin ? entry + skin->joints.count : NULL;
    const skel_matrix *joint_from_mesh = skin ? ITEMS(skel_matrix, skin->joint_from_mesh) : NULL;
    skel_matrix *next_joint = model, *next_entry = palette;
    for (; entry != entry_end && *entry == SKEL_NONE; entry++) *next_entry++ = *joint_from_mesh++;

    rows recent[RECENT];
    recent[RECENT - 1] = model_from(model, SKEL_NONE);
    for (int32_t first = 0; first < joint_count; first += AHEAD) {
        const int32_t end = joint_count - first < AHEAD ? joint_count : first + AHEAD;
        _Alignas(ALIGNMENT) float local[3 * ROW_STRIDE];
        if (pose->plane_count == PLANES_RIGID)
            make_local_rows(pose->blocks + first / LANES, PLANES_RIGID, (uint32_t)(end - first), local);
        else
            make_local_rows(pose->blocks + first / LANES, pose->plane_count, (uint32_t)(end - first), local);
        const uint8_t *first_row = first_rows;
        for (int32_t joint = first; joint < end; joint++) {
            const rows matrix =
                rows_multiply(parent_matrix(recent, model, joint, parents[joint]), local + *first_row++, ROW_STRIDE);
            if (RECENT > 1) recent[joint & (RECENT - 1)] = matrix;
            rows_store(next_joint++, matrix);
            if (skin && LIKELY(entry != entry_end && *entry == joint)) {
                rows_store(next_entry++, rows_multiply(matrix, (const float *)joint_from_mesh++, 4));
                entry++;
            }
        }
    }
    if (skin && (entry != entry_end || skin->placement.count))
        finish_palette(skin, model, (uint32_t)(next_entry - palette), palette);
}

static void pose_to_model(const skel_pose *pose, const skel_skeleton *skeleton, const skel_skin *skin,
                          skel_matrix *model, skel_matrix *palette) {
    if (skin)
        walk_joints(pose, skeleton, skin, model, palette);
    else
        walk_joints(pose, skeleton, NULL, model, NULL);
}

#endif
