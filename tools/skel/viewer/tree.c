#include "tree.h"

#include "base/allocate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void tree_open(tree *self, const skel_skeleton *skeleton) {
    const int count = skel_skeleton_node_count(skeleton);
    *self = (tree){skeleton,
                   count,
                   hierarchy_rows(skeleton),
                   NEW(bool, count),
                   .rows = NEW(const hierarchy_row *, count),
                   .revealed = SKEL_NONE};
    for (int i = 0; i < count; i++)
        if (self->all[i].depth > self->depth) self->depth = self->all[i].depth;
    tree_update(self);
}

void tree_close(tree *self) {
    free(self->all);
    free(self->is_folded);
    free((void *)self->rows);
}

void tree_update(tree *self) {
    int deepest = INT_MAX;
    self->row_count = 0;
    for (const hierarchy_row *row = self->all; row < self->all + self->count; row++) {
        if (*self->search ? !strcasestr(skel_skeleton_node(self->skeleton, row->node).name, self->search)
                          : row->depth > deepest)
            continue;
        self->rows[self->row_count++] = row;
        deepest = self->is_folded[row->node] ? row->depth : INT_MAX;
    }
}

int tree_reveal(tree *self, int node) {
    for (int above = node; (above = skel_skeleton_node(self->skeleton, above).parent) != SKEL_NONE;)
        self->is_folded[above] = false;
    tree_update(self);
    for (int row = 0; row < self->row_count; row++)
        if (self->rows[row]->node == node) return row;
    return SKEL_NONE;
}

void tree_carry_on(tree *self, const tree *old) {
    memcpy(self->search, old->search, sizeof self->search);
    if (self->count == old->count) memcpy(self->is_folded, old->is_folded, (size_t)self->count * sizeof(bool));
    tree_update(self);
}
