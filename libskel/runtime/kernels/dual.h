/* Skins vertices with dual quaternions.
 *
 * With the origin at a vertex v, influence i is the rotation q(i) and the translation M(i) v, whatever scale M(i) has.
 * Their blend moves the vertex to sum(w(i) M(i) v q(i)) / sum(w(i) q(i)). That is linear in v, so each column of M(i)
 * is multiplied by q(i) in the palette, and dividing the blended columns gives a matrix for the vertex. */
#ifndef SKEL_KERNELS_DUAL_H
#define SKEL_KERNELS_DUAL_H

#include "kernels/quat.h"
#include "kernels/skin.h"

enum { DUAL_FLOATS = sizeof(skel_dual_quat) / sizeof(float) };

/* ---- The palette ---- */

/* Replaces `best` in the lanes where `other` has the larger component number `i`. The products are exact. */
INLINE void keep_larger(const wide other[4], int i, wide best[4], wide *largest) {
    const wide kept = wide_step(wide_sub(*largest, other[i])), taken = wide_sub(wide_splat(1), kept);
    *largest = wide_madd(other[i], taken, wide_mul(*largest, kept));
    UNROLLED
    for (int k = 0; k < 4; k++) best[k] = wide_madd(other[k], taken, wide_mul(best[k], kept));
}

/* The rotation of a matrix's normalised columns; of their opposites, if it mirrors. skinning.glsl does the same. */
INLINE void rotation_of(wide matrix[3][4], wide out[4]) {
    wide m[3][3], across[3];
    UNROLLED
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = matrix[i % 3][i / 3];
    UNROLLED
    for (int i = 0; i < 3; i++) wide_normalize(m[i], 3);
    cross_product(m[1], m[2], across);
    const wide volume = wide_add(wide_dot(m[0], across, 3), wide_splat(0)); /* never -0 */
    UNROLLED
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = wide_flip_sign(m[i / 3][i % 3], volume);

    /* Each row is a multiple of the quaternion, and the one with the largest diagonal is the most exact. */
    wide multiples[3][4], largest = wide_add(wide_add(wide_splat(1), m[0][0]), wide_add(m[1][1], m[2][2]));
    out[3] = largest;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        multiples[i][i] = wide_sub(wide_add(wide_splat(1), m[i][i]), wide_add(m[p][p], m[q][q]));
        multiples[p][q] = multiples[q][p] = wide_add(m[p][q], m[q][p]);
        multiples[i][3] = out[i] = wide_sub(m[p][q], m[q][p]);
    }
    UNROLLED
    for (int i = 0; i < 3; i++) keep_larger(multiples[i], i, out, &largest);
    wide_normalize(out, 4);
}

INLINE void store_dual_part(skel_dual_quat *to, int part, wide values[4]) {
    wide_transpose_quads(values);
    UNROLLED
    for (int i = 0; i < 4; i++) wide_store_quads((float *)&to[i] + 4 * part, 4 * DUAL_FLOATS, values[i]);
}

NOT_INLINE void convert_to_duals(const skel_matrix *matrices, skel_dual_quat *out) {
    wide m[3][4], real[4], product[4];
    load_matrices(matrices, m);
    rotation_of(m, real);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        wide half[4] = {[3] = wide_splat(0)};
        UNROLLED
        for (int row = 0; row < 3; row++) half[row] = wide_mul(m[row][(i + 3) % 4], wide_splat(0.5f));
        quat_product(half, real, product);
        store_dual_part(out, 1 + i, product);
    }
    store_dual_part(out, 0, real);
}

static void palette_to_dual(const skel_matrix *palette, uint32_t count, skel_dual_quat *out) {
    for (; count >= WIDTH; count -= WIDTH, palette += WIDTH, out += WIDTH) convert_to_duals(palette, out);
    if (!count) return;
    skel_matrix matrices[WIDTH];
    skel_dual_quat duals[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++) matrices[i] = palette[i < count ? i : 0];
    convert_to_duals(matrices, duals);
    memcpy(out, duals, count * sizeof *out);
}

/* ---- Skinning ---- */

enum { DUAL_VECTORS = (DUAL_FLOATS + WIDTH - 1) / WIDTH };

/* The last vector of an entry overlaps the one before it. */
INLINE int dual_vector_start(int vector) {
    return vector + 1 < DUAL_VECTORS ? vector * WIDTH : DUAL_FLOATS - WIDTH;
}

/* A rotation has two signs. Each influence takes the one that is nearer to the heaviest. */
INLINE void sum_influences(const skel_mesh *mesh, const skel_dual_quat *palette, uint32_t vertex, float *restrict sum) {
    if (!mesh->influences.count) {
        memcpy(sum, palette, sizeof *palette);
        return;
    }
    const uint32_t *range = ITEMS(uint32_t, mesh->first_influence) + vertex;
    const skel_influence *influences = ITEMS(skel_influence, mesh->influences);
    const float *first = (const float *)&palette[influences[range[0]].entry];
    wide sums[DUAL_VECTORS];
    UNROLLED
    for (int k = 0; k < DUAL_VECTORS; k++)
        sums[k] = wide_mul(wide_splat(influences[range[0]].weight), wide_load(first + dual_vector_start(k)));
    for (uint32_t i = range[0] + 1; i < range[1]; i++) {
        const float *entry = (const float *)&palette[influences[i].entry];
        const float side = (first[0] * entry[0] + first[1] * entry[1]) + (first[2] * entry[2] + first[3] * entry[3]);
        const wide weight = wide_splat(copysignf(influences[i].weight, side));
        UNROLLED
        for (int k = 0; k < DUAL_VECTORS; k++)
            sums[k] = wide_madd(weight, wide_load(entry + dual_vector_start(k)), sums[k]);
    }
    UNROLLED
    for (int k = 0; k < DUAL_VECTORS; k++) wide_store(sum + dual_vector_start(k), sums[k]);
}

INLINE void load_dual_part(const float *sums, int part, wide out[4]) {
    UNROLLED
    for (int i = 0; i < 4; i++) out[i] = wide_load_quads(sums + i * DUAL_FLOATS + 4 * part, 4 * DUAL_FLOATS);
    wide_transpose_quads(out);
}

INLINE void blend_duals(const skel_mesh *mesh, const skel_dual_quat *palette, uint32_t first, wide m[3][4]) {
    float sums[WIDTH * DUAL_FLOATS];
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        sum_influences(mesh, palette, first + lane < mesh->vertex_count ? first + lane : first,
                       sums + lane * DUAL_FLOATS);
    wide inverse[4], part[4], column[3];
    load_dual_part(sums, 0, inverse);
    const wide root = wide_rsqrt(wide_madd(wide_dot(inverse, inverse, 4), wide_splat(0.5f), wide_splat(1e-36f)));
    UNROLLED
    for (int i = 0; i < 4; i++)
        inverse[i] = wide_mul(wide_mul(inverse[i], root), i < 3 ? wide_sub(wide_splat(0), root) : root);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        load_dual_part(sums, 1 + i, part);
        quat_product_vector(part, inverse, column);
        UNROLLED
        for (int row = 0; row < 3; row++) m[row][(i + 3) % 4] = column[row];
    }
}

/* The caller's arrays may end inside a vector, which then goes through a copy. */
INLINE void transform_triples(wide m[3][4], bool are_points, const float *from, uint32_t count, float *to) {
    float copy[3 * WIDTH];
    wide v[3], result[3];
    if (count < WIDTH) from = memcpy(memset(copy, 0, sizeof copy), from, count * sizeof(float[3]));
    wide_load_xyz(from, v);
    UNROLLED
    for (int row = 0; row < 3; row++)
        result[row] = are_points ? wide_add(wide_dot(m[row], v, 3), m[row][3]) : wide_dot(m[row], v, 3);
    if (!are_points) wide_normalize(result, 3);
    wide_store_xyz(count < WIDTH ? copy : to, result);
    if (count < WIDTH) memcpy(to, copy, count * sizeof(float[3]));
}

static void skin_mesh_dual(const skin_job *job, const skel_dual_quat *palette) {
    const uint32_t count = job->mesh->vertex_count;
    for (uint32_t first = 0; first < count; first += WIDTH) {
        const size_t offset = 3 * (size_t)first;
        wide m[3][4];
        blend_duals(job->mesh, palette, first, m);
        transform_triples(m, true, job->positions + offset, count - first, job->out_positions + offset);
        if (!job->out_normals) continue;
        to_normal_matrix(m);
        transform_triples(m, false, job->normals + offset, count - first, job->out_normals + offset);
    }
}

#endif
