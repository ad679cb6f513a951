/* Skins vertices a vector at a time: blends each lane's matrix, then applies it.
 *
 * Neighbouring batches mostly have the same few palette entries. Such a run prepares their matrices once. */
#ifndef SKEL_KERNELS_SKIN_H
#define SKEL_KERNELS_SKIN_H

#include "kernels/kernels.h"
#include "kernels/lanes.h"

typedef enum normal_rule { NORMALS_NONE, NORMALS_PLAIN, NORMALS_INVERSE_TRANSPOSE } normal_rule;

/* Where the positions or the normals of some batches are, and where they go. */
typedef struct attribute {
    const float *from; /* in planes, BATCH_PLANES to a batch, or else in triples */
    float *to;
} attribute;

/* Batches that have the same palette entries. */
typedef struct batch_run {
    uint32_t batch_count, entry_count;
    const uint32_t *entries;
    const plane *weights; /* one for each entry of each batch */
    attribute positions, normals;
} batch_run;

INLINE attribute next_batch(attribute of, bool in_planes) {
    return (attribute){of.from + (in_planes ? BATCH_PLANES : 3) * LANES, of.to + 3 * LANES};
}

INLINE void load_lanes(attribute of, bool in_planes, uint32_t lane, wide xyz[3]) {
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        if (in_planes) xyz[i] = wide_load(of.from + i * LANES + lane);
    if (!in_planes) wide_load_xyz(of.from + 3 * lane, xyz);
}

INLINE wide apply_row(const wide row[4], const wide xyz[3], bool are_points) {
    const wide sum = are_points ? wide_madd(row[0], xyz[0], row[3]) : wide_mul(row[0], xyz[0]);
    return wide_madd(row[2], xyz[2], wide_madd(row[1], xyz[1], sum));
}

INLINE void transform_lanes(wide m[3][4], attribute of, bool in_planes, uint32_t lane, bool are_points, wide out[3]) {
    wide xyz[3];
    load_lanes(of, in_planes, lane, xyz);
    UNROLLED
    for (int row = 0; row < 3; row++) out[row] = apply_row(m[row], xyz, are_points);
}

/* ---- One entry ---- */

INLINE void transform_run(wide m[3][4], attribute of, bool in_planes, uint32_t batch_count, bool are_points,
                          bool normalizes) {
    for (; batch_count; batch_count--, of = next_batch(of, in_planes)) {
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
            wide result[3];
            transform_lanes(m, of, in_planes, lane, are_points, result);
            if (normalizes) wide_normalize(result, 3);
            wide_store_xyz(of.to + 3 * lane, result);
        }
    }
}

INLINE void skin_rigid_run(const skin_job *job, const batch_run *run, bool in_planes) {
    wide m[3][4];
    splat_matrix(&job->palette[run->entries[0]], m);
    transform_run(m, run->positions, in_planes, run->batch_count, true, false);
    if (!job->out_normals) return;
    if (job->distortion == DISTORTS) to_normal_matrix(m);
    if (job->distortion != KEEPS_SHAPES || !in_planes) {
        transform_run(m, run->normals, in_planes, run->batch_count, false, true);
        return;
    }
    /* The mesh's own normals have length 1, and keep it once the matrix is rid of its scale. */
    const wide factor = wide_rsqrt(wide_dot(m[0], m[0], 3));
    UNROLLED
    for (int i = 0; i < 9; i++) m[i / 3][i % 3] = wide_mul(m[i / 3][i % 3], factor);
    transform_run(m, run->normals, true, run->batch_count, false, false);
}

/* ---- A few entries ---- */

/* A matrix whose numbers are quick to give to every lane. SSE cannot load one into all, so narrow forms keep copies. */
#if WIDTH == 4

typedef struct spread_matrix {
    wide numbers[3][4];
} spread_matrix;

INLINE void spread_rows(rows matrix, spread_matrix *out) {
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const wide row = matrix.vectors[i];
        out->numbers[i][0] = wide_quad_x(row);
        out->numbers[i][1] = wide_quad_y(row);
        out->numbers[i][2] = wide_quad_z(row);
        out->numbers[i][3] = WIDE_PICK(row, row, 3, 3, 3, 3);
    }
}

INLINE wide spread_number(const spread_matrix *of, int row, int column) {
    return of->numbers[row][column];
}

#else

typedef skel_matrix spread_matrix;

INLINE void spread_rows(rows matrix, spread_matrix *out) {
    rows_store(out, matrix);
}

INLINE wide spread_number(const spread_matrix *of, int row, int column) {
    return wide_splat(of->rows[row][column]);
}

#endif

/* Weights sum to 1, so sum(w(i) M(i)) = M(0) + sum(w(i) (M(i) - M(0))), in which M(0) takes no multiplication. These
 * are M(0) and those differences. */
INLINE void prepare_terms(const skel_matrix *palette, const batch_run *run, spread_matrix *terms) {
    const rows first = rows_load(&palette[run->entries[0]]);
    spread_rows(first, &terms[0]);
    for (uint32_t i = 1; i < run->entry_count; i++) {
        rows other = rows_load(&palette[run->entries[i]]);
        UNROLLED
        for (int k = 0; k < ROW_VECTORS; k++) other.vectors[k] = wide_sub(other.vectors[k], first.vectors[k]);
        spread_rows(other, &terms[i]);
    }
}

/* Blends `count` rows, from `first` on, of the matrices of one vector or two. Row r of vector v is out[r * vectors +
 * v]. */
INLINE void blend_rows(const spread_matrix *terms, const batch_run *run, uint32_t lane, int first, int count,
                       int vectors, wide out[][4]) {
    const spread_matrix *term = terms + 1;
    const float *weights = run->weights[1] + lane;
    UNROLLED
    for (int i = 0; i < 4 * count * vectors; i++) {
        const int row = first + i / 4 / vectors;
        out[i / 4][i % 4] = wide_madd(spread_number(term, row, i % 4), wide_load(weights + i / 4 % vectors * WIDTH),
                                      spread_number(terms, row, i % 4));
    }
    while (++term != terms + run->entry_count) {
        weights += LANES;
        UNROLLED
        for (int i = 0; i < 4 * count * vectors; i++)
            out[i / 4][i % 4] = wide_madd(spread_number(term, first + i / 4 / vectors, i % 4),
                                          wide_load(weights + i / 4 % vectors * WIDTH), out[i / 4][i % 4]);
    }
}

/* Normalising takes so long that nothing overlaps it at the end of a long loop body. So normals first wait where they
 * will go, a vector of each component, for a short loop of their own. */
INLINE void park_normal(const batch_run *run, uint32_t lane, int component, wide value) {
    wide_store(run->normals.to + 3 * lane + component * WIDTH, value);
}

INLINE void finish_normals(float *parked, uint32_t batch_count) {
    for (const float *end = parked + (size_t)batch_count * 3 * LANES; parked != end; parked += 3 * WIDTH) {
        wide xyz[3] = {wide_load(parked), wide_load(parked + WIDTH), wide_load(parked + 2 * WIDTH)};
        wide_normalize(xyz, 3);
        wide_store_xyz(parked, xyz);
    }
}

INLINE void apply_matrices(wide m[3][4], const batch_run *run, bool in_planes, uint32_t lane, normal_rule rule) {
    wide result[3];
    transform_lanes(m, run->positions, in_planes, lane, true, result);
    wide_store_xyz(run->positions.to + 3 * lane, result);
    if (rule == NORMALS_NONE) return;
    if (rule == NORMALS_INVERSE_TRANSPOSE) to_normal_matrix(m);
    transform_lanes(m, run->normals, in_planes, lane, false, result);
    UNROLLED
    for (int i = 0; i < 3; i++) park_normal(run, lane, i, result[i]);
}

/* A batch of two vectors, for which each number is broadcast once. Registers then hold only a row at a time. */
INLINE void skin_pair(const spread_matrix *terms, const batch_run *run) {
    wide positions[2][3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        wide blended[2][4], xyz[3];
        blend_rows(terms, run, 0, row, 1, 2, blended);
        UNROLLED
        for (uint32_t i = 0; i < 2; i++) {
            load_lanes(run->positions, true, i * WIDTH, xyz);
            positions[i][row] = apply_row(blended[i], xyz, true);
            load_lanes(run->normals, true, i * WIDTH, xyz);
            park_normal(run, i * WIDTH, row, apply_row(blended[i], xyz, false));
        }
    }
    wide_store_xyz(run->positions.to, positions[0]);
    wide_store_xyz(run->positions.to + 3 * WIDTH, positions[1]);
}

INLINE void skin_blended_run(const spread_matrix *terms, batch_run run, bool in_planes, normal_rule rule) {
    for (; run.batch_count; run.batch_count--, run.weights += run.entry_count) {
        if (2 * WIDTH == LANES && in_planes && rule == NORMALS_PLAIN) {
            skin_pair(terms, &run);
        } else {
            for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
                wide m[3][4];
                blend_rows(terms, &run, lane, 0, 3, 1, m);
                apply_matrices(m, &run, in_planes, lane, rule);
            }
        }
        run.positions = next_batch(run.positions, in_planes);
        if (rule != NORMALS_NONE) run.normals = next_batch(run.normals, in_planes);
    }
}

/* Inlined, it would copy the terms to the stack for every run, in the hope of holding them in registers. */
NOT_INLINE void skin_usual_run(const spread_matrix *terms, const batch_run *run) {
    skin_blended_run(terms, *run, true, NORMALS_PLAIN);
}

/* ---- Many entries ---- */

/* The lanes have little in common, so each blends its own matrix, row-wise. */
INLINE void blend_scattered(const skin_job *job, uint32_t first_vertex, wide m[3][4]) {
    const uint32_t *first_influence = ITEMS(uint32_t, job->mesh->first_influence), count = job->mesh->vertex_count;
    const skel_influence *influences = ITEMS(skel_influence, job->mesh->influences);
    skel_matrix blended[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        const uint32_t vertex = first_vertex + lane < count ? first_vertex + lane : count - 1;
        rows sum = {0};
        for (uint32_t i = first_influence[vertex]; i < first_influence[vertex + 1]; i++) {
            rows matrix = rows_load(&job->palette[influences[i].entry]);
            wide weight = wide_splat(influences[i].weight);
            UNROLLED
            for (int v = 0; v < ROW_VECTORS; v++) sum.vectors[v] = wide_madd(weight, matrix.vectors[v], sum.vectors[v]);
        }
        rows_store(&blended[lane], sum);
    }
    load_matrices(blended, m);
}

/* ---- A mesh ---- */

INLINE void skin_run(const skin_job *job, const batch_run *run, uint32_t first_batch, bool in_planes,
                     normal_rule rule) {
    if (run->entry_count == 1) {
        skin_rigid_run(job, run, in_planes);
        return;
    }
    if (run->entry_count) {
        _Alignas(ALIGNMENT) spread_matrix terms[MOST_SHARED];
        prepare_terms(job->palette, run, terms);
        if (in_planes && rule == NORMALS_PLAIN)
            skin_usual_run(terms, run);
        else
            skin_blended_run(terms, *run, in_planes, rule);
    } else {
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH) {
            wide m[3][4];
            blend_scattered(job, first_batch * LANES + lane, m);
            apply_matrices(m, run, in_planes, lane, rule);
        }
    }
    if (rule != NORMALS_NONE) finish_normals(run->normals.to, run->batch_count);
}

/* So that what a run has parked is still in the nearest cache when it ends. */
enum { LONGEST_RUN = 24 };

/* The longest run from batch `first` that stops by `end`. A batch that shares no entries is a run by itself. */
INLINE batch_run find_run(const skel_mesh *mesh, uint32_t first, uint32_t end) {
    static const uint32_t only_entry = 0;
    if (!mesh->batches.count) return (batch_run){.batch_count = end - first, .entry_count = 1, .entries = &only_entry};
    const batch *batches = ITEMS(batch, mesh->batches), head = batches[first];
    if (!head.count || head.count > MOST_SHARED) return (batch_run){.batch_count = 1};
    const uint32_t *entries = ITEMS(uint32_t, mesh->batch_entries) + head.first, *others = entries + head.count;
    uint32_t next = first + 1;
    for (; next < end && next - first < LONGEST_RUN && batches[next].count == head.count; next++) {
        uint32_t same = 0;
        while (same < head.count && *others++ == entries[same]) same++;
        if (same < head.count) break;
    }
    return (batch_run){.batch_count = next - first,
                       .entry_count = head.count,
                       .entries = entries,
                       .weights = ITEMS(plane, mesh->batch_weights) + head.first};
}

/* Skins whole batches, from a job whose arrays start at batch `first`. */
INLINE void skin_batches(const skin_job *job, uint32_t first, uint32_t end, bool in_planes) {
    const normal_rule rule = !job->out_normals             ? NORMALS_NONE
                             : job->distortion == DISTORTS ? NORMALS_INVERSE_TRANSPOSE
                                                           : NORMALS_PLAIN;
    for (uint32_t at = first; at < end;) {
        batch_run run = find_run(job->mesh, at, end);
        const size_t offset = (size_t)(at - first) * 3 * LANES;
        const plane *planes = in_planes ? ITEMS(plane, job->mesh->batch_vertices) + (size_t)at * BATCH_PLANES : NULL;
        run.positions = (attribute){in_planes ? planes[0] : job->positions + offset, job->out_positions + offset};
        if (rule != NORMALS_NONE)
            run.normals = (attribute){in_planes ? planes[3] : job->normals + offset, job->out_normals + offset};
        skin_run(job, &run, at, in_planes, rule);
        at += run.batch_count;
    }
}

NOT_INLINE void skin_triples(const skin_job *job, uint32_t first, uint32_t end) {
    skin_batches(job, first, end, false);
}

static void skin_mesh(const skin_job *job) {
    const uint32_t count = job->mesh->vertex_count, whole = count / LANES;
    if (job->mesh->batch_vertices.count && job->positions == ITEMS(float, job->mesh->positions))
        skin_batches(job, 0, whole, true);
    else
        skin_triples(job, 0, whole);
    if (count % LANES == 0) return;

    /* The caller's arrays end inside the last batch, so that one is skinned in a copy. */
    float positions[3 * LANES] = {0}, normals[3 * LANES] = {0};
    const size_t offset = (size_t)whole * 3 * LANES, bytes = count % LANES * sizeof(float[3]);
    skin_job last = {job->mesh, job->palette, job->distortion, positions, normals, positions, NULL};
    memcpy(positions, job->positions + offset, bytes);
    if (job->out_normals) last.out_normals = memcpy(normals, job->normals + offset, bytes);
    skin_triples(&last, whole, whole + 1);
    memcpy(job->out_positions + offset, positions, bytes);
    if (job->out_normals) memcpy(job->out_normals + offset, normals, bytes);
}

#endif
