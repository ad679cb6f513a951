/* The steps of finding a body. They go by the lengths of bones where they can, since those are the same in any pose. */
#ifndef SKEL_ANATOMY_H
#define SKEL_ANATOMY_H

#include "retarget/hints.h"
#include "retarget/reference.h"

/* ---- The tree of the joints that matter (body_tree.c) ---- */

typedef struct body_tree {
    plan_rig *rig;
    limb_joint *joints;
    bool has_skin;
    uint32_t mass;
    float size; /* the diagonal of its bounds */
} body_tree;

#define FOR_CHILDREN(child, tree, joint)                                                                               \
    for (int32_t child = (tree)->joints[joint].first_child; child != SKEL_NONE;                                        \
         child = (tree)->joints[child].next_sibling)

/* With `has_skin`, it leaves out controls, and hangs each loose piece, such as a foot, where its flesh belongs. */
body_tree skel_body_tree(plan_rig *rig, limb_joint *scratch, bool has_skin);

/* The lowest joint from which both hang, which may be one of them; or SKEL_NONE. */
int32_t skel_body_tree_fork(const body_tree *tree, int32_t a, int32_t b);

static inline float length_of_bone(const body_tree *tree, int32_t joint) {
    return glms_vec3_norm(bone_between(tree->rig, tree->joints[joint].above, joint));
}

/* Counted from its parent. */
static inline float reach_through(const body_tree *tree, int32_t joint) {
    return length_of_bone(tree, joint) + tree->joints[joint].reach;
}

/* ---- Pairs of limbs (limbs.c) ---- */

enum { MOST_LINKS = 16, MOST_PAIRS = 16 };

/* How well a pair would do as arms or as legs. Its joints are counted along the chains. */
typedef struct limb_fit {
    int upper, lower, end; /* the last two may be the chains' `count`, for a joint that the limb lacks */
    float length, score;
} limb_fit;

/* Two chains that are built alike, and hang from one joint. */
typedef struct limb_pair {
    int32_t fork, joints[2][MOST_LINKS];
    vec3s points[2][MOST_LINKS + 1]; /* of the joints, and then of the tip */
    int count;
    float length, mismatch; /* the sums of the bones, and of the differences between the sides */
    float merit;            /* by which it is chosen for a closer look */
    limb_fit as_arms, as_legs;
} limb_pair;

/* Writes the longest pairs, up to MOST_PAIRS, and returns how many. */
int skel_find_limbs(const body_tree *tree, limb_pair *pairs);

/* ---- Fingers (fingers.c) ---- */

/* Fills in the fingers of one side, whose arm is known. */
void skel_find_fingers(const body_tree *tree, int32_t *side);

#endif
