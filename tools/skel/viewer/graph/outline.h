/* What the viewer knows of a graph: its nodes with their live weights, and how each parameter is best set. */
#ifndef SKEL_TOOL_GRAPH_OUTLINE_H
#define SKEL_TOOL_GRAPH_OUTLINE_H

#include "scene/scene.h"

#include <skel/inspect.h>

/* By how the graph uses it. */
typedef struct parameter_control {
    bool is_tested; /* by itself in a condition, as true or false */
    bool has_range; /* its amount matters */
    float low, high;
} parameter_control;

/* A zeroed one is of no graph, and can be closed. */
typedef struct graph_outline {
    int count;
    bool can_look; /* the asset has a look-at */
    skel_live_node *nodes;
    const skel_graph_node **plans; /* for each node; NULL if it has none */
    parameter_control *controls;

    void **blocks; /* of the plans */
    size_t block_count;
} graph_outline;

void graph_outline_open(graph_outline *self, const scene *subject);
void graph_outline_close(graph_outline *self);

/* Brings the weights up to date with the scene's player. */
void graph_outline_update(graph_outline *self, const scene *subject);

/* A parent's children: start with `after` as the parent, and go on until SKEL_NONE. */
int graph_outline_next_child(const graph_outline *self, int parent, int after);

/* Whether it is on or off, and nothing between. */
static inline bool is_switch(const parameter_control *control) {
    return control->is_tested && !control->has_range;
}

#endif
