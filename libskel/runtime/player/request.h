/* A request: the node that plays what skel_player_play and its kin have asked for. Unlike a graph's nodes, it has its
 * clips in its own memory. A clip is a blend space of one point, and a stop is one of none. */
#ifndef SKEL_REQUEST_H
#define SKEL_REQUEST_H

#include "graph/machine.h"
#include "graph/sync.h"
#include "player/player.h"

typedef struct request {
    playhead head;
    float speed, position;
    skel_repeat repeat;
    int count;
    root_choice root;
    graph_clip clips[SKEL_MAX_BLEND_POINTS];
    float positions[SKEL_MAX_BLEND_POINTS];
} request;

/* A layer of requests is a machine of that one state. */
extern const machine_node skel_request_machine;
extern const graph_layer skel_request_layer;

static inline entry_stack *requests_of(const layer *of, void *state) {
    return (entry_stack *)(state_of(of, state) + 1);
}

/* Returns why a blend space cannot play on a skeleton, or NULL. */
const char *skel_request_find_fault(const skel_blend_point *points, int count, const skel_skeleton *skeleton);

void skel_request_set_points(request *self, const skel_blend_point *points, int count);

/* Its duration, and which of its clips is the heaviest. */
progress skel_request_progress(const request *self);

#endif
