/* The arithmetic of retargeting, on plain arrays. The runtime applies it to poses and the importer to documents, which
 * is why these functions are exported. */
#ifndef SKEL_RETARGET_PLAN_H
#define SKEL_RETARGET_PLAN_H

#include <skel/transform.h>

/* One joint of either side. A parent comes before its children. */
typedef struct plan_joint {
    /* Given. Planning replaces `local` and fills in `model`, so that both are of the reference pose. */
    int32_t parent;
    int32_t match; /* of a target joint: one of the source, or SKEL_NONE */
    skel_transform local;
    bool is_bound; /* `model` is given, from a skin */
    skel_matrix model;

    /* Planned, for a target joint with a match. Its rotation is before * r * after, where r is the rotation of its
     * match relative to `base`; its translation comes from theirs by `carry`. */
    int32_t above, base; /* its nearest ancestor with a match, and that match; or SKEL_NONE */
    float before[4], after[4];
    skel_matrix carry;

    /* Working space. */
    float rotation[4], alignment[4];
    float lowest, lowest_played; /* the height of the lowest matched joint of its branch, and in a clip */
    skel_matrix played;
    int32_t weight, branches, heaviest; /* of the matched joints below it */
    bool is_stem;                       /* nothing branches above it */
    int32_t top;                        /* else the highest joint that does */
} plan_joint;

typedef struct plan_rig {
    plan_joint *joints;
    int32_t count;
    bool is_trusted; /* its reference pose is a bind pose, or was given */
    bool has_played;

    /* Planned: the whole rig is seen turned about Y, to face as the other does. */
    bool is_turned;
    plan_joint turned_model;
} plan_rig;

typedef struct retarget_plan {
    plan_rig source, target;
    bool align_bones;

    /* Planned. */
    bool is_same_rig;
    float unit; /* of one rig: the scale of the target's joints over the source's */
} retarget_plan;

/* Notes where a skin has a joint, unless another has already. */
SKEL_API void skel_plan_bind(plan_rig *rig, int32_t joint, const skel_matrix *model_from_mesh,
                             const skel_matrix *joint_from_mesh);

/* The local transforms of a rig at one moment. */
typedef struct plan_input {
    skel_transform (*local)(const void *context, int joint);
    const void *context;
} plan_input;

/* Notes one of PLAN_MOMENTS poses spread over the rig's first clip, or else its rest pose. They show where it stands.
 */
enum { PLAN_MOMENTS = 9 };
SKEL_API void skel_plan_play(plan_rig *rig, plan_input input);

/* Returns false, which PLAN_IS_TOO_UNLIKE explains, if applying the plan would take more than linear time. */
SKEL_API bool skel_plan_complete(retarget_plan *plan);

#define PLAN_MOST_SPANNED 128
#define PLAN_IS_TOO_UNLIKE                                                                                             \
    "the rigs are too unlike to retarget: on average, a bone spans more than the limit of %d of the source's",         \
        PLAN_MOST_SPANNED

/* The local transform of a target joint, at one moment of the source. */
SKEL_API skel_transform skel_plan_apply(const retarget_plan *plan, int32_t joint, plan_input input);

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
