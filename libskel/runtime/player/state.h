/* A player's state on its way to bytes or back. Restoring goes over the bytes twice: first only to check them, on a
 * copy of the nodes' memory, so that a state that is refused changes nothing. */
#ifndef SKEL_STATE_H
#define SKEL_STATE_H

#include "player/request.h"

typedef struct player_state {
    saved_state base;
    skel_player *player;
    void *state; /* the player's, or the copy */
    bool is_restoring;
    const skel_clip *const *clips;
    int clip_count;

    /* Of the saved skeleton. If that is another, what the state has for each joint is passed over. */
    uint32_t joint_count, track_count;
    bool is_same_skeleton;
} player_state;

/* What tells clips of one name apart. */
typedef struct clip_name {
    const char *text; /* it need not end in NUL */
    size_t length;
    int number;        /* in the asset, counted from 1, or 0 for a clip from elsewhere */
    uint32_t making;   /* a hash of what such a clip was made from, which outlasts a reload */
    uint32_t contents; /* a hash of a sample of its keys, which does not */
} clip_name;

clip_name skel_state_name_clip(const player_state *self, const skel_clip *clip);

/* NULL if there is none. */
const skel_clip *skel_state_find_clip(const player_state *self, const clip_name *name);

/* The same, which fails the restore. */
const skel_clip *skel_state_need_clip(player_state *self, const clip_name *name);

void skel_state_pass_request(player_state *self, request *each);

/* Gives a request that has been read its points, if they can play. */
void skel_state_accept_points(player_state *self, request *each, const skel_blend_point *points, int count);

/* A layer's weight, mask and inertia. `of` is NULL for one that the player no longer has. */
void skel_state_pass_layer_settings(player_state *self, layer *of);

/* Reads the layers of a state of version 1 (state_version1.c). */
void skel_state_read_version_1(player_state *self);

#endif
