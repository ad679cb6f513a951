/* What motion matching searches: rows of features, a byte each, under a tree of the boxes that bound them.
 *
 * Rows are sorted so that each 16 lie close together, and so do each 16 of those. Every level is stored in blocks of 16
 * items, and item i of one level bounds block i of the level below:
 *
 *     block of rows     | feature 0 of 16 rows | feature 1 of 16 rows | ...
 *     block of boxes    | least 0 of 16 boxes | most 0 of 16 boxes | least 1 of 16 boxes | ... */
#ifndef SKEL_SEARCH_TREE_H
#define SKEL_SEARCH_TREE_H

#include <stdint.h>

/* A query is whole numbers, none further than 511 from a byte. So a cost is a whole number below 2^24, which floats add
 * up exactly, in any order, fused or not: every processor finds the same frame. */
enum { MOST_FEATURES = 64, LEAST_IN_QUERY = -256, MOST_IN_QUERY = 511, MOST_LEVELS = 7 };

typedef struct search_tree {
    uint32_t feature_count, level_count;
    uint32_t counts[MOST_LEVELS]; /* of rows, and of each level's boxes; the last is at most 16 */
    const uint8_t *levels[MOST_LEVELS];
    const uint32_t *frames; /* for each row */
} search_tree;

typedef struct search_job {
    float query[MOST_FEATURES];
    uint32_t first_barred, barred_count; /* frames that are not to be found */

    /* The best so far. A frame takes its place with a lower cost, or with the same and a lower number. */
    float cost;
    uint32_t frame;
} search_job;

#endif
