/* The arithmetic of retargeting, on plain arrays. The runtime applies it to poses and the importer to documents. */
#ifndef SKEL_RETARGET_PLAN_H
#define SKEL_RETARGET_PLAN_H

#include "retarget/body_plan.h"

/* Both rigs are complete and have their bodies, and the target's joints are matched by name or paired. */
typedef struct retarget_plan {
    plan_rig source, target;
    bool align_bones;

    /* Planned. */
    bool is_same_rig;
    bool shares_bones; /* some bone has a length, and a match at both ends */
    float unit;        /* of one rig: the scale of the target's joints over the source's */
    bool has_bodies;   /* two humanoids: `body` poses the joints that have slots */
    body_plan body;
} retarget_plan;

/* Corrects the two bodies by the pairs. A source that has the names of a humanoid target's limbs is one too. This comes
 * before the rigs are played. */
void skel_plan_compare_bodies(retarget_plan *plan);

/* Whether the clips of the source can be copied to the target. Completing asks this too. */
bool skel_plan_is_same_rig(retarget_plan *plan);

/* Returns false, which PLAN_IS_TOO_UNLIKE explains, if applying the plan would take more than linear time. */
bool skel_plan_complete(retarget_plan *plan);

#define PLAN_MOST_SPANNED 128
#define PLAN_IS_TOO_UNLIKE                                                                                             \
    "the rigs are too unlike to retarget: on average, a bone spans more than the limit of %d of the source's, or a "   \
    "body has as many between its parts",                                                                              \
        PLAN_MOST_SPANNED

/* Returns whether a complete plan leaves limbs of a humanoid target frozen, and writes a message that names them. */
enum { PLAN_MESSAGE_SIZE = 400 };
bool skel_plan_lacks_limbs(const retarget_plan *plan, char message[PLAN_MESSAGE_SIZE]);

/* The local transform of a target joint that has no slot, at one moment of the source. */
skel_transform skel_plan_apply(const retarget_plan *plan, int32_t joint, plan_input input);

/* Walks the source joints on the way from `*from` to `*to`, without the one where they meet. Returns the next, and
 * which side it is on; or SKEL_NONE at the end. */
static inline int32_t plan_next_between(const plan_rig *source, int32_t *from, int32_t *to, bool *is_on_to_side) {
    if (*from == *to) return SKEL_NONE;
    *is_on_to_side = *to > *from;
    int32_t *deeper = *is_on_to_side ? to : from, joint = *deeper;
    *deeper = source->joints[joint].parent;
    return joint;
}

#endif
