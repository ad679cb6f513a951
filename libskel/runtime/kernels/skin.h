/* Skins vertices a vector at a time: blends each lane's matrix, then applies it. */
#ifndef SKEL_KERNELS_SKIN_H
#define SKEL_KERNELS_SKIN_H

#include "kernels/kernels.h"
#include "kernels/rows.h"

/* A mesh's spans, resolved once. */
typedef struct skin_source {
    const skel_matrix *palette;
    const batch *batches; /* NULL for a static mesh */
    const uint32_t *entries;
    const plane *weights;
    const uint32_t *first_influence;
    const skel_influence *influences;
    uint32_t vertex_count;
} skin_source;

/* The lanes share a few matrices, so each is broadcast and nothing is gathered. */
INLINE void blend_shared(const skin_source *from, batch shared, uint32_t lane, wide m[3][4]) {
    const skel_matrix *matrix = &from->palette[from->entries[shared.first]];
    wide weight = wide_load(from->weights[shared.first] + lane);
    UNROLLED
    for (int i = 0; i < MATRIX_FLOATS; i++) m[i / 4][i % 4] = wide_mul(weight, wide_splat(matrix->rows[i / 4][i % 4]));
    for (uint32_t next = shared.first + 1; next < shared.first + shared.count; next++) {
        matrix = &from->palette[from->entries[next]];
        weight = wide_load(from->weights[next] + lane);
        UNROLLED
        for (int i = 0; i < MATRIX_FLOATS; i++)
            m[i / 4][i % 4] = wide_madd(weight, wide_splat(matrix->rows[i / 4][i % 4]), m[i / 4][i % 4]);
    }
}

/* The lanes have little in common, so each blends its own matrix, row-wise. */
INLINE void blend_scattered(const skin_source *from, uint32_t first_vertex, wide m[3][4]) {
    skel_matrix blended[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        uint32_t vertex = first_vertex + lane < from->vertex_count ? first_vertex + lane : from->vertex_count - 1;
        rows sum = {0};
        for (uint32_t i = from->first_influence[vertex]; i < from->first_influence[vertex + 1]; i++) {
            rows matrix = rows_load(&from->palette[from->influences[i].entry]);
            wide weight = wide_splat(from->influences[i].weight);
            UNROLLED
            for (int v = 0; v < ROW_VECTORS; v++) sum.vectors[v] = wide_madd(weight, matrix.vectors[v], sum.vectors[v]);
        }
        rows_store(&blended[lane], sum);
    }
    UNROLLED
    for (int row = 0; row < 3; row++) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            m[row][i] = wide_load_quads((const float *)blended + i * MATRIX_FLOATS + row * 4, 4 * MATRIX_FLOATS);
        wide_transpose_quads(m[row]);
    }
}

INLINE void blend_matrices(const skin_source *from, uint32_t first_vertex, wide m[3][4]) {
    if (!from->batches) {
        UNROLLED
        for (int i = 0; i < MATRIX_FLOATS; i++) m[i / 4][i % 4] = wide_splat(from->palette->rows[i / 4][i % 4]);
    } else if (from->batches[first_vertex / LANES].count) {
        blend_shared(from, from->batches[first_vertex / LANES], first_vertex % LANES, m);
    } else {
        blend_scattered(from, first_vertex, m);
    }
}

/* Turns the 3x3 part into a positive multiple of its inverse transpose: its cofactors, negated for a mirror. Dividing
 * by the matrix's size keeps their squares within a float's range. */
INLINE void to_normal_matrix(wide m[3][4]) {
    wide cofactors[3][3];
    UNROLLED
    for (int i = 0; i < 9; i++) {
        const wide *a = m[(i / 3 + 1) % 3], *b = m[(i / 3 + 2) % 3];
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        cofactors[i / 3][i % 3] = wide_sub(wide_mul(a[p], b[q]), wide_mul(a[q], b[p]));
    }
    wide squares = wide_splat(1e-36f);
    UNROLLED
    for (int row = 0; row < 3; row++) squares = wide_add(squares, wide_dot(m[row], m[row], 3));
    wide factor = wide_flip_sign(wide_rsqrt(squares), wide_dot(m[0], cofactors[0], 3));
    UNROLLED
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = wide_mul(cofactors[i / 3][i % 3], factor);
}

typedef enum normal_rule { NORMALS_NONE, NORMALS_PLAIN, NORMALS_INVERSE_TRANSPOSE } normal_rule;

/* Skins the vector of vertices that starts at `first_vertex`, whose data is `offset` floats into the job's arrays. */
INLINE void skin_vector(const skin_source *from, uint32_t first_vertex, const skin_job *job, size_t offset,
                        normal_rule normals) {
    wide m[3][4], v[3], result[3];
    blend_matrices(from, first_vertex, m);
    wide_load_xyz(job->positions + offset, v);
    UNROLLED
    for (int row = 0; row < 3; row++)
        result[row] = wide_madd(m[row][2], v[2], wide_madd(m[row][1], v[1], wide_madd(m[row][0], v[0], m[row][3])));
    wide_store_xyz(job->out_positions + offset, result);
    if (normals == NORMALS_NONE) return;

    if (normals == NORMALS_INVERSE_TRANSPOSE) to_normal_matrix(m);
    wide_load_xyz(job->normals + offset, v);
    UNROLLED
    for (int row = 0; row < 3; row++) result[row] = wide_dot(m[row], v, 3);
    wide_normalize(result, 3);
    wide_store_xyz(job->out_normals + offset, result);
}

INLINE void skin_range(skin_source from, skin_job job, uint32_t first, uint32_t end, normal_rule normals) {
    for (uint32_t vertex = first; vertex < end; vertex += WIDTH)
        skin_vector(&from, vertex, &job, 3 * (size_t)(vertex - first), normals);
}

/* Skins whole vectors, from a job whose arrays start at vertex `first`. */
static void skin_vertices(const skin_job *job, uint32_t first, uint32_t end) {
    const skel_mesh *mesh = job->mesh;
    const skin_source from = {job->palette,
                              span_items_or_null(&mesh->batches),
                              ITEMS(uint32_t, mesh->batch_entries),
                              ITEMS(plane, mesh->batch_weights),
                              ITEMS(uint32_t, mesh->first_influence),
                              ITEMS(skel_influence, mesh->influences),
                              mesh->vertex_count};
    if (!job->out_normals)
        skin_range(from, *job, first, end, NORMALS_NONE);
    else if (job->keeps_angles)
        skin_range(from, *job, first, end, NORMALS_PLAIN);
    else
        skin_range(from, *job, first, end, NORMALS_INVERSE_TRANSPOSE);
}

static void skin_mesh(const skin_job *job) {
    const uint32_t count = job->mesh->vertex_count, whole = count / WIDTH * WIDTH;
    skin_vertices(job, 0, whole);
    if (whole == count) return;

    /* The caller's arrays end inside the last vector, so that one is skinned in a copy. */
    float positions[3 * WIDTH] = {0}, normals[3 * WIDTH] = {0};
    const size_t offset = 3 * (size_t)whole, bytes = 3 * sizeof(float) * (count - whole);
    skin_job last = {job->mesh, job->palette, job->keeps_angles, positions, normals, positions, NULL};
    memcpy(positions, job->positions + offset, bytes);
    if (job->out_normals) last.out_normals = memcpy(normals, job->normals + offset, bytes);
    skin_vertices(&last, whole, count);
    memcpy(job->out_positions + offset, positions, bytes);
    if (job->out_normals) memcpy(job->out_normals + offset, normals, bytes);
}

#endif
