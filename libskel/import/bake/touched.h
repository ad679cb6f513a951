/* Finds the joints that a clip touches, so that on a large rig a clip of few costs what those do. */
#ifndef SKEL_TOUCHED_H
#define SKEL_TOUCHED_H

#include "bake/size.h"

/* A joint with all that is below it, at rest. It stands in for the joints there that a clip leaves alone. */
typedef struct subtree {
    float reach; /* of its farthest vertex or joint, in the top joint's units */
    bool morphs;
    body_size size;
} subtree;

typedef LIST(uint32_t) joint_list;

typedef struct driven_joint {
    uintptr_t value; /* the address of a doc_value */
    uint32_t joint;
} driven_joint;

/* What is kept from one clip to the next. All but `joints` is empty for a small rig. */
typedef struct joint_finder {
    const rig *joints;
    subtree *subtrees; /* for each joint, and then one for the whole model */
    uint32_t *places;  /* for each joint: where it is in the last clip's list, if it is there */

    /* Of the last clip's view of the model, which the clips of one file share. */
    const doc_stand_ins *view;
    bool knows_view;
    LIST(driven_joint) driven; /* in the order of the values */
    joint_list always;
} joint_finder;

/* A bound on how much a transform can lengthen anything (budget.c). */
float transform_stretch(const skel_transform *transform);

/* The rig must have its payloads. */
joint_finder joint_finder_of(load *ld, const rig *joints);

/* Lists the joints that clip `index` of the document moves or displaces, with their ancestors, in order. Returns false
 * if so few are left out that every joint may as well be looked at. */
bool find_touched_joints(load *ld, joint_finder *self, size_t index, const doc_clip *clip, joint_list *out);

#endif
