/* Which joint of a symmetric rig is the mirror image of which, for the runtime and the importer alike. */
#ifndef SKEL_TWINS_H
#define SKEL_TWINS_H

#include "retarget/reference.h"

/* All children of a joint are compared with all of its twin's. */
enum { MOST_TWIN_SIBLINGS = 1000 };

/* Working space. */
typedef struct twin_branch {
    vec3 top, sum; /* where its first joint is, and the sum of where all are */
    float count;
    int32_t first_child, next_sibling, child_count;
} twin_branch;

typedef struct twins {
    int axis;       /* that the mirror reverses: 0 for X, or 2 for Z */
    int32_t *nodes; /* for each joint: the other side's, itself in the middle, or SKEL_NONE */
} twins;

/* Pairs the joints that are in a complete rig, or above those. `out->nodes` has room for each joint, and `scratch` is
 * zeroed and has one more. Unless most have a twin, it fails with a message that says so. */
enum { TWINS_MESSAGE_SIZE = 300 };
skel_error_code skel_rig_find_twins(const plan_rig *of, twin_branch *scratch, twins *out,
                                    char message[TWINS_MESSAGE_SIZE]);

/* A joint's local transform in the mirror image is before * L * after, where L is its twin's. Their scales are 1 or -1,
 * and only `before` translates. */
typedef struct reflection {
    skel_transform before, after;
} reflection;

reflection skel_twin_reflection(const twins *pairs, const plan_joint *bound, int32_t joint);

#endif
