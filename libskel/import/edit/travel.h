/* Which nodes carry a character over the ground in a clip that is being reworked, and where to. */
#ifndef SKEL_TRAVEL_H
#define SKEL_TRAVEL_H

#include "edit/rework.h"

typedef struct travel {
    int32_t root;   /* SKEL_NONE if nothing moves the whole character */
    unsigned parts; /* the SKEL_ROOT_ flags that the clip's notes ask for, or 0 */
    bool *carries;  /* for each node: the root, and bones beside it that go along, as the feet of an IK rig do */
    skel_matrix root_at_start;
} travel;

/* A place in model space, and a turn about Y from the clip's start. */
typedef struct root_place {
    float position[3], yaw;
} root_place;

travel travel_of(rework *work);

/* Of the root at `from.now`. The yaw is from -pi to pi. */
root_place travel_place(const rework *work, const travel *way);

/* The move in model space that takes whatever is at one place to another. */
skel_matrix move_between(root_place from, root_place to);

/* The local transform of a node at `from.now`, after such a move. */
skel_transform moved_local(const rework *work, int32_t node, const skel_matrix *move);

#endif
