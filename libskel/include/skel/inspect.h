/* What the nodes of a player's graph are doing, for a debug display. */
#ifndef SKEL_INSPECT_H
#define SKEL_INSPECT_H

#include <skel/player.h>

SKEL_BEGIN_C

/* One node of the graph, as the last update left it. */
typedef struct skel_live_node {
    skel_graph_kind kind; /* SKEL_GRAPH_CLIP for any that has no children */
    int parent;           /* an earlier one of the list, or SKEL_NONE for a layer */
    const char *name;     /* of a state or a layer, or NULL */
    bool is_current;      /* it is the state that its machine is in or going to */
    float weight;         /* its share of the pose, masks and higher layers aside */

    /* While it plays: its heaviest clip, and how far through that it is, from 0 to 1. A blend's children always have
     * their clip, and no phase. */
    const skel_clip *clip;
    float phase;

    int axes[2]; /* of a blend: parameters, or SKEL_NONE */
    float at[2]; /* of a blend's child: the values of those at which it plays alone */
} skel_live_node;

/* Returns how many nodes the graph's layers have, which is always the same, and writes as many as there is room for,
 * each before its children. It changes nothing, and does not allocate. */
SKEL_API int skel_player_inspect(const skel_player *player, skel_live_node *nodes, int capacity);

/* What a number was last set to, which skel_player_parameter follows. */
SKEL_API float skel_player_parameter_target(const skel_player *player, int parameter);

SKEL_END_C

#endif
