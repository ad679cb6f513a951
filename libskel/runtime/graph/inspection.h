/* The walk over a player's nodes that skel_player_inspect makes. */
#ifndef SKEL_INSPECTION_H
#define SKEL_INSPECTION_H

#include "graph/node.h"

#include <skel/inspect.h>

typedef struct inspection {
    const float *parameters;
    skel_live_node *nodes;
    int count, capacity;
    skel_live_node overflow; /* stands in for all that have no room */
} inspection;

static inline skel_live_node *inspected(inspection *with, int index) {
    return index < with->capacity ? &with->nodes[index] : &with->overflow;
}

/* Both return the index of what they add. The second adds its children too; `state` is NULL if it does not play. */
int skel_inspection_add(inspection *with, int parent, const char *name, float weight);
int skel_node_inspect(const node *self, const void *state, inspection *with, int parent, const char *name,
                      float weight);

/* The kinds with children, each in its own file. The node has been added at `index`. */
void skel_blend_inspect(const node *base, inspection *with, int index, float weight);
void skel_mix_inspect(const node *base, const void *state, inspection *with, int index, float weight);
void skel_machine_inspect(const node *base, const void *state, inspection *with, int index, float weight);

#endif
