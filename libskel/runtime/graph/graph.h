/* What a graph holds. */
#ifndef SKEL_GRAPH_LAYOUT_H
#define SKEL_GRAPH_LAYOUT_H

#include "graph/node.h"

typedef struct graph_layer {
    const node *node;
    const char *name;
    factor weight;
    model_mask mask; /* its weights may be NULL */
    bool is_in_model_space, has_inertia;
} graph_layer;

/* A clip that the graph plays. */
typedef struct used_clip {
    const skel_clip *clip;
    bool is_owned;
    const struct used_clip *next;
} used_clip;

struct skel_graph {
    const skel_skeleton *skeleton;
    int parameter_count, layer_count;
    const skel_parameter *parameters;
    const graph_layer *layers;
    const used_clip *clips;
    int root_joint;      /* whose weight in a mask is a layer's in root motion; SKEL_NONE if no clip has any */
    uint32_t leg_joints; /* the legs that it bends lie among the first so many, which are therefore always posed */

    const struct skel_matcher *matchers; /* a list */

    skel_allocator allocator;
    struct graph_memory *memory;
};

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* For nodes that play one after another in the same step. */
static inline void needs_add(needs *all, needs more) {
    *all = (needs){all->state_size + more.state_size, all->tasks + more.tasks, all->passages + more.passages,
                   all->active_passages + more.active_passages, larger(all->spare_slots, more.spare_slots)};
}

/* For nodes of which one plays in the place of another. */
static inline void needs_cover(needs *most, needs other) {
    *most = (needs){larger(most->state_size, other.state_size), larger(most->tasks, other.tasks),
                    larger(most->passages, other.passages), larger(most->active_passages, other.active_passages),
                    larger(most->spare_slots, other.spare_slots)};
}

#endif
