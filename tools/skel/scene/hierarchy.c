#include "hierarchy.h"

#include "base/allocate.h"

#include <stdlib.h>

typedef struct branch {
    int size; /* with all its descendants */
    int depth, next_row;
} branch;

hierarchy_row *hierarchy_rows(const skel_skeleton *skeleton) {
    const int count = skel_skeleton_node_count(skeleton);
    branch *storage = NEW(branch, count + 1), *tree = storage + 1; /* tree[SKEL_NONE] is the parent of the roots */
    for (int node = count - 1; node >= 0; node--)
        tree[skel_skeleton_node(skeleton, node).parent].size += ++tree[node].size;

    hierarchy_row *rows = NEW(hierarchy_row, count);
    for (int node = 0; node < count; node++) {
        branch *parent = &tree[skel_skeleton_node(skeleton, node).parent];
        rows[parent->next_row] = (hierarchy_row){node, parent->depth, tree[node].size > 1};
        tree[node].depth = parent->depth + 1;
        tree[node].next_row = parent->next_row + 1;
        parent->next_row += tree[node].size;
    }
    free(storage);
    return rows;
}
