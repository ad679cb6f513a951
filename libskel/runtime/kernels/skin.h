/* Skins vertices a vector at a time: blends each lane's matrix, then applies it. */
#ifndef SKEL_KERNELS_SKIN_H
#define SKEL_KERNELS_SKIN_H

#include "kernels/kernels.h"
#include "kernels/lanes.h"

/* A mesh's spans, resolved once. */
typedef struct skin_source {
    const skel_matrix *palette;
    const batch *batches; /* NULL for a static mesh */
    const uint32_t *entries;
    const plane *weights;
    const float *vertices; /* NULL if they must be read from the job */
    const uint32_t *first_influence;
    const skel_influence *influences;
    uint32_t vertex_count;
} skin_source;

typedef enum normal_rule { NORMALS_NONE, NORMALS_PLAIN, NORMALS_INVERSE_TRANSPOSE } normal_rule;

/* Narrow vectors go two at a time, so that each broadcast of a matrix serves both. */
enum { PAIR = WIDTH < LANES ? 2 : 1 };

INLINE void weigh_row(const float row[4], const float *weights, bool adds, wide out[PAIR][4]) {
    UNROLLED
    for (int i = 0; i < 4 * PAIR; i++) {
        const wide weight = wide_load(weights + i % PAIR * WIDTH), number = wide_splat(row[i / PAIR]);
        wide *sum = &out[i % PAIR][i / PAIR];
        *sum = adds ? wide_madd(weight, number, *sum) : wide_mul(weight, number);
    }
}

/* The lanes share a few matrices, so each is broadcast and nothing is gathered. */
INLINE void blend_row(const skin_source *from, batch shared, uint32_t lane, int row, wide out[PAIR][4]) {
    const uint32_t *entry = from->entries + shared.first, *end = entry + shared.count;
    const float *weights = from->weights[shared.first] + lane;
    weigh_row(from->palette[*entry].rows[row], weights, false, out);
    while (++entry != end) weigh_row(from->palette[*entry].rows[row], weights += LANES, true, out);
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
    load_matrices(blended, m);
}

/* One row of a matrix times the three planes of a vector of points, or of directions. */
INLINE wide apply_row(const wide row[4], const float *xyz, uint32_t lane, bool are_points) {
    const wide x = wide_load(xyz + lane), sum = are_points ? wide_madd(row[0], x, row[3]) : wide_mul(row[0], x);
    return wide_madd(row[2], wide_load(xyz + 2 * LANES + lane), wide_madd(row[1], wide_load(xyz + LANES + lane), sum));
}

INLINE void store_normals(float *to, wide xyz[3]) {
    wide_normalize(xyz, 3);
    wide_store_xyz(to, xyz);
}

/* Where one batch's vertices are, and where they go. */
typedef struct batch_work {
    const float *vertices; /* six planes */
    float *positions, *normals;
} batch_work;

INLINE void apply_matrices(wide m[3][4], batch_work work, uint32_t lane, normal_rule rule) {
    wide result[3], for_normals[3][4];
    UNROLLED
    for (int row = 0; row < 3; row++) result[row] = apply_row(m[row], work.vertices, lane, true);
    wide_store_xyz(work.positions + 3 * lane, result);
    if (rule == NORMALS_NONE) return;
    UNROLLED
    for (int i = 0; i < MATRIX_FLOATS; i++) for_normals[i / 4][i % 4] = m[i / 4][i % 4];
    if (rule == NORMALS_INVERSE_TRANSPOSE) to_normal_matrix(for_normals);
    UNROLLED
    for (int row = 0; row < 3; row++) result[row] = apply_row(for_normals[row], work.vertices + 3 * LANES, lane, false);
    store_normals(work.normals + 3 * lane, result);
}

/* Each row is used as soon as it is blended, unless normals need them all, which keeps the rest in registers. */
INLINE void skin_shared(const skin_source *from, batch shared, batch_work work, uint32_t lane, normal_rule rule) {
    wide m[PAIR][3][4], positions[PAIR][3], normals[PAIR][3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        wide blended[PAIR][4];
        blend_row(from, shared, lane, row, blended);
        UNROLLED
        for (uint32_t p = 0; p < PAIR; p++) {
            memcpy(m[p][row], blended[p], sizeof blended[p]);
            positions[p][row] = apply_row(blended[p], work.vertices, lane + p * WIDTH, true);
            normals[p][row] = apply_row(blended[p], work.vertices + 3 * LANES, lane + p * WIDTH, false);
        }
    }
    UNROLLED
    for (uint32_t p = 0; p < PAIR; p++, lane += WIDTH) {
        if (rule == NORMALS_INVERSE_TRANSPOSE) {
            apply_matrices(m[p], work, lane, rule);
            continue;
        }
        wide_store_xyz(work.positions + 3 * lane, positions[p]);
        if (rule == NORMALS_PLAIN) store_normals(work.normals + 3 * lane, normals[p]);
    }
}

INLINE void skin_batch(const skin_source *from, uint32_t vertex, batch_work work, normal_rule rule) {
    const batch shared = from->batches ? from->batches[vertex / LANES] : (batch){0, 1};
    wide m[3][4];
    if (shared.count == 1) {
        splat_matrix(&from->palette[from->batches ? from->entries[shared.first] : 0], m);
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) apply_matrices(m, work, lane, rule);
    } else if (shared.count) {
        for (uint32_t lane = 0; lane < LANES; lane += PAIR * WIDTH) skin_shared(from, shared, work, lane, rule);
    } else {
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
            blend_scattered(from, vertex + lane, m);
            apply_matrices(m, work, lane, rule);
        }
    }
}

INLINE void split_triples(const float *from, plane *xyz) {
    for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
        wide v[3];
        wide_load_xyz(from + 3 * lane, v);
        UNROLLED
        for (int i = 0; i < 3; i++) wide_store(xyz[i] + lane, v[i]);
    }
}

INLINE void skin_range(skin_source from, skin_job job, uint32_t first, uint32_t end, normal_rule rule) {
    _Alignas(ALIGNMENT) plane split[BATCH_PLANES] = {0};
    size_t offset = 0;
    for (uint32_t vertex = first; vertex < end; vertex += LANES, offset += 3 * (size_t)LANES) {
        if (!from.vertices) split_triples(job.positions + offset, split);
        if (!from.vertices && rule != NORMALS_NONE) split_triples(job.normals + offset, split + 3);
        const float *vertices = from.vertices ? from.vertices + (size_t)vertex * BATCH_PLANES : (float *)split;
        const batch_work work = {vertices, job.out_positions + offset,
                                 rule == NORMALS_NONE ? NULL : job.out_normals + offset};
        skin_batch(&from, vertex, work, rule);
    }
}

/* Skins whole batches, from a job whose arrays start at vertex `first`. */
static void skin_vertices(const skin_job *job, uint32_t first, uint32_t end) {
    const skel_mesh *mesh = job->mesh;
    const skin_source from = {
        job->palette,
        span_items_or_null(&mesh->batches),
        ITEMS(uint32_t, mesh->batch_entries),
        ITEMS(plane, mesh->batch_weights),
        job->positions == ITEMS(float, mesh->positions) ? span_items_or_null(&mesh->batch_vertices) : NULL,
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
    const uint32_t count = job->mesh->vertex_count, whole = count / LANES * LANES;
    skin_vertices(job, 0, whole);
    if (whole == count) return;

    /* The caller's arrays end inside the last batch, so that one is skinned in a copy. */
    float positions[3 * LANES] = {0}, normals[3 * LANES] = {0};
    const size_t offset = 3 * (size_t)whole, bytes = 3 * sizeof(float) * (count - whole);
    skin_job last = {job->mesh, job->palette, job->keeps_angles, positions, normals, positions, NULL};
    memcpy(positions, job->positions + offset, bytes);
    if (job->out_normals) last.out_normals = memcpy(normals, job->normals + offset, bytes);
    skin_vertices(&last, whole, count);
    memcpy(job->out_positions + offset, positions, bytes);
    if (job->out_normals) memcpy(job->out_normals + offset, normals, bytes);
}

#endif
