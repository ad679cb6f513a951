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

/* A rotation has two signs. Each influence takes the one that is nearer to the heaviest. */
INLINE void sum_influences(const skel_mesh *mesh, const skel_dual_quat *palette, uint32_t vertex, float *restrict sum) {
    if (!mesh->influences.count) {
        memcpy(sum, palette, sizeof *palette);
        return;
    }
    const uint32_t *range = ITEMS(uint32_t, mesh->first_influence) + vertex;
    const skel_influence *influences = ITEMS(skel_influence, mesh->influences);
    const float *first = (const float *)&palette[influences[range[0]].entry];
    for (int k = 0; k < DUAL_FLOATS; k++) sum[k] = influences[range[0]].weight * first[k];
    for (uint32_t i = range[0] + 1; i < range[1]; i++) {
        const float *entry = (const float *)&palette[influences[i].entry];
        const float side = (first[0] * entry[0] + first[1] * entry[1]) + (first[2] * entry[2] + first[3] * entry[3]);
        const float weight = copysignf(influences[i].weight, side);
        for (int k = 0; k < DUAL_FLOATS; k++) sum[k] += weight * entry[k];
    }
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
