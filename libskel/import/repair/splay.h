/* A sequence kept in a splay tree: any m operations on n items take O(m log n) time, with no recursion or allocation.
 *
 * There are no keys. The caller walks down from the root as it likes, and then lifts the last node that it visited. */
#ifndef SKEL_SPLAY_H
#define SKEL_SPLAY_H

typedef enum splay_side { SPLAY_BEFORE, SPLAY_AFTER } splay_side;

/* To be embedded in an item. */
typedef struct splay_node {
    struct splay_node *parent, *child[2]; /* by splay_side */
} splay_node;

/* Each of these returns the new root. */

splay_node *splay_lift(splay_node *node);

/* Puts `node` right beside `neighbour`, which is NULL only if the tree is empty. */
splay_node *splay_insert(splay_node *node, splay_side side, splay_node *neighbour);

splay_node *splay_remove(splay_node *node);

#endif
