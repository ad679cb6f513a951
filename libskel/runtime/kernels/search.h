/* Finds the row that is nearest to a query. No row is nearer than its box, so a box that is further than the best row
 * so far is passed over, and the result is that of looking at every row. */
#ifndef SKEL_KERNEL_SEARCH_H
#define SKEL_KERNEL_SEARCH_H

#include "kernels/kernels.h"
#include "kernels/wide.h"

enum { WIDES_IN_BLOCK = LANES / WIDTH };

/* Adds the square of how far one feature of 16 rows or boxes is from the query's. */
INLINE void add_gaps(const uint8_t *feature, bool has_boxes, float query, wide sums[WIDES_IN_BLOCK]) {
    const wide wanted = wide_splat(query);
    UNROLLED
    for (int i = 0; i < WIDES_IN_BLOCK; i++) {
        wide nearest = wide_load_u8(feature + i * WIDTH);
        if (has_boxes) nearest = wide_min(wide_max(nearest, wanted), wide_load_u8(feature + LANES + i * WIDTH));
        const wide gap = wide_sub(nearest, wanted);
        sums[i] = wide_madd(gap, gap, sums[i]);
    }
}

/* Writes the costs of a block's items, and returns a bit for each that is no worse than the best. Features come in
 * threes, whose sums run side by side. */
INLINE uint32_t measure_block(const search_tree *tree, uint32_t level, uint32_t block, bool has_boxes,
                              const search_job *job, plane costs) {
    const size_t stride = has_boxes ? 2 * LANES : LANES;
    const uint8_t *features = tree->levels[level] + block * stride * tree->feature_count;
    wide sums[3][WIDES_IN_BLOCK];
    UNROLLED
    for (int i = 0; i < 3 * WIDES_IN_BLOCK; i++) sums[i % 3][i / 3] = wide_splat(0);
    for (uint32_t first = 0; first < tree->feature_count; first += 3) {
        UNROLLED
        for (uint32_t i = 0; i < 3; i++)
            add_gaps(features + (first + i) * stride, has_boxes, job->query[first + i], sums[i]);
    }
    uint32_t worse = 0;
    UNROLLED
    for (int i = 0; i < WIDES_IN_BLOCK; i++) {
        const wide sum = wide_add(wide_add(sums[0][i], sums[1][i]), sums[2][i]);
        wide_store(costs + i * WIDTH, sum);
        worse |= wide_signs(wide_sub(wide_splat(job->cost), sum)) << i * WIDTH;
    }
    return ~worse & ((1u << lanes_in_block(tree->counts[level], block)) - 1);
}

static void search_rows(const search_tree *tree, uint32_t block, search_job *job) {
    plane costs;
    uint32_t hopeful = measure_block(tree, 0, block, false, job, costs);
    for (uint32_t lane = 0; hopeful; lane++, hopeful >>= 1) {
        if (!(hopeful & 1)) continue;
        const uint32_t frame = tree->frames[block * LANES + lane];
        const bool is_better = costs[lane] < job->cost || (costs[lane] == job->cost && frame < job->frame);
        if (!is_better || frame - job->first_barred < job->barred_count) continue;
        job->cost = costs[lane];
        job->frame = frame;
    }
}

static void search_block(const search_tree *tree, uint32_t level, uint32_t block, search_job *job) {
    if (!level) {
        search_rows(tree, block, job);
        return;
    }
    plane costs;
    const uint32_t hopeful = measure_block(tree, level, block, true, job, costs);

    /* The nearest box comes first, which soonest rules out the others. Each key is a cost and a lane. */
    uint32_t keys[LANES], count = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        keys[count] = (uint32_t)(int32_t)costs[lane] * LANES + lane;
        count += hopeful >> lane & 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = i + 1; k < count; k++) {
            const uint32_t a = keys[i], b = keys[k];
            keys[i] = a < b ? a : b;
            keys[k] = a < b ? b : a;
        }
        if (costs[keys[i] % LANES] > job->cost) return;
        search_block(tree, level - 1, block * LANES + keys[i] % LANES, job);
    }
}

static void search_nearest(const search_tree *tree, search_job *job) {
    search_block(tree, tree->level_count - 1, 0, job);
}

#endif
