#include "repair/splay.h"

#include <stddef.h>

static splay_side opposite(splay_side side) {
    return side == SPLAY_BEFORE ? SPLAY_AFTER : SPLAY_BEFORE;
}

static splay_side side_of(const splay_node *node) {
    return node->parent->child[SPLAY_BEFORE] == node ? SPLAY_BEFORE : SPLAY_AFTER;
}

static void attach(splay_node *parent, splay_side side, splay_node *child) {
    if (parent) parent->child[side] = child;
    if (child) child->parent = parent;
}

static void rotate_up(splay_node *node) {
    splay_node *parent = node->parent;
    splay_side side = side_of(node);
    attach(parent->parent, parent->parent ? side_of(parent) : side, node);
    attach(parent, side, node->child[opposite(side)]);
    attach(node, opposite(side), parent);
}

splay_node *splay_lift(splay_node *node) {
    while (node->parent) {
        if (node->parent->parent) rotate_up(side_of(node) == side_of(node->parent) ? node->parent : node);
        rotate_up(node);
    }
    return node;
}

splay_node *splay_insert(splay_node *node, splay_side side, splay_node *neighbour) {
    *node = (splay_node){0};
    if (neighbour) {
        splay_lift(neighbour);
        attach(node, side, neighbour->child[side]);
        attach(node, opposite(side), neighbour);
        neighbour->child[side] = NULL;
    }
    return node;
}

splay_node *splay_remove(splay_node *node) {
    splay_lift(node);
    splay_node *before = node->child[SPLAY_BEFORE], *after = node->child[SPLAY_AFTER];
    if (after) after->parent = NULL;
    if (!before) return after;

    before->parent = NULL;
    while (before->child[SPLAY_AFTER]) before = before->child[SPLAY_AFTER];
    attach(splay_lift(before), SPLAY_AFTER, after);
    return before;
}
