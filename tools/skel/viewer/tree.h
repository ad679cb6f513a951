/* The rows of the node tree: which nodes show, given what is folded and what is searched for. */
#ifndef SKEL_TOOL_TREE_H
#define SKEL_TOOL_TREE_H

#include "scene/hierarchy.h"

/* A zeroed one can be closed. */
typedef struct tree {
    const skel_skeleton *skeleton;
    int count;
    hierarchy_row *all;
    bool *is_folded; /* by node */
    char search[128];

    const hierarchy_row **rows;
    int row_count;
    int depth;    /* of the deepest node */
    int revealed; /* the node that was last scrolled to */
} tree;

void tree_open(tree *self, const skel_skeleton *skeleton);
void tree_close(tree *self);

/* Call it after a change to `is_folded` or `search`. A search lists each node whose name has the text, in any case. */
void tree_update(tree *self);

/* Unfolds what is above a node, and returns its row; or SKEL_NONE if the search leaves it out. */
int tree_reveal(tree *self, int node);

void tree_carry_on(tree *self, const tree *old);

#endif
