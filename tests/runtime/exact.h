/* Where a COLLADA file puts its nodes, by the document's exact evaluation. It needs the importer. */
#ifndef TEST_EXACT_H
#define TEST_EXACT_H

#include "support/dae.h"

enum { MOST_POSED = 71, TIMES = 40 };

typedef struct exact_poses {
    int32_t node_count;
    char names[MOST_POSED][8];
    float times[TIMES]; /* both ends, keys and jumps, and times between them */
    skel_matrix world[TIMES][MOST_POSED];
} exact_poses;

/* The file is one of random_rig's. */
void find_exact_poses(const text *file, uint64_t seed, exact_poses *out);

#endif
