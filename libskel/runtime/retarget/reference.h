/* A rig in its reference pose, on plain arrays. The runtime makes one from an asset and the importer from a document.
 * These functions are called in the order in which they stand here. */
#ifndef SKEL_REFERENCE_H
#define SKEL_REFERENCE_H

#include "retarget/geometry.h"

#include <skel/body.h>

/* The parts of one side are those of the left, plus SIDE_PARTS for the right. */
enum {
    SHOULDER = SKEL_BODY_LEFT_SHOULDER,
    UPPER_ARM,
    LOWER_ARM,
    HAND,
    UPPER_LEG,
    LOWER_LEG,
    FOOT,
    TOES,
    THUMB,
    SIDE_PARTS = SKEL_BODY_RIGHT_SHOULDER - SKEL_BODY_LEFT_SHOULDER,
    FINGERS = 5,
    FINGER_PARTS = 3
};

/* A parent comes before its children. */
typedef struct plan_joint {
    /* Given. Completing replaces `local` and fills in `model` and `rotation`, so that all are of the reference pose. */
    const char *name;
    int32_t parent;
    bool is_bone, is_in_rig; /* meshes, lights and the like are in no rig */
    bool is_bound;           /* `model` is given, from a skin */
    skel_transform local;
    skel_matrix model;
    versors rotation; /* in model space */

    uint32_t flesh;    /* how many of the vertices that were looked at it moves most */
    vec3 flesh_box[2]; /* their bounds */

    /* The turn, in model space, from its reference pose to one in which the two rigs of a plan stand alike. */
    versors alignment;
    bool is_aligned; /* by itself, and not with its parent */

    /* Of a target joint: one of the source, or SKEL_NONE. Its rotation is then before * r * after, where r is the
     * rotation of its match relative to `base`; its translation comes from theirs by `carry`. */
    int32_t match;
    bool is_paired, is_finger; /* the caller has named its match; it is a finger of a body */
    int32_t above, base;       /* its nearest ancestor with a match, and that match; or SKEL_NONE */
    versors before, after;
    skel_matrix carry;
    int32_t slot; /* its place in a body_plan, which then poses it; or SKEL_NONE */

    /* Working space. */
    float lowest, lowest_played; /* the height of the lowest matched joint of its branch, and in a clip */
    skel_matrix played;
    int32_t weight, branches, heaviest; /* of the matched joints below it */
    bool is_stem;                       /* nothing branches above it */
    int32_t top;                        /* else the highest joint that does */
} plan_joint;

/* A foot at the moment of a clip at which it is lowest, and so most likely flat on the ground. */
typedef struct footfall {
    float depth; /* the heights of ankle and toes, summed */
    versors rotation;
} footfall;

typedef struct plan_rig {
    plan_joint *joints;
    int32_t count;
    bool is_trusted;                    /* its reference pose is a bind pose, or was given */
    int32_t body[SKEL_BODY_PART_COUNT]; /* joints, or SKEL_NONE */

    /* What its first clip shows. */
    int moments_played;
    footfall footfalls[2];
    bool leaves_root; /* its hips travel, and its root bone does not go with them */

    /* Planned: the whole rig is seen turned about Y, to face as the other does. */
    bool is_turned;
    plan_joint turned_model;
} plan_rig;

/* ---- The reference pose (reference.c) ---- */

/* A skin's inverse bind matrices may hide a transform of its mesh, which a joint that it shares with an earlier skin
 * reveals. If this is one, corrects `model_from_mesh` and returns true. */
bool skel_rig_share_joint(const plan_rig *rig, int32_t joint, const skel_matrix *joint_from_mesh,
                          skel_matrix *model_from_mesh);

/* Notes where a skin has a joint, unless another has already. */
void skel_rig_bind(plan_rig *rig, int32_t joint, const skel_matrix *model_from_mesh,
                   const skel_matrix *joint_from_mesh);

/* Works out the reference pose, and leaves the rig with no body and no matches. */
void skel_rig_complete(plan_rig *rig);

/* About this many vertices show a model's shape. */
enum { FLESH_POINTS = 8192 };

/* It is odd, so as not to fall in step with a mesh's rows. */
static inline size_t flesh_stride(size_t vertex_count) {
    return vertex_count / FLESH_POINTS | 1;
}

/* Notes a vertex and the joint that moves it most. */
void skel_rig_add_flesh(plan_rig *rig, int32_t joint, const skel_matrix *joint_from_mesh, const float *point);

/* ---- Its body (find_body.c) ---- */

/* Working space, of which finding a body needs one for each joint. */
typedef struct limb_joint {
    int32_t above, first_child, next_sibling; /* in the tree of the body, which is not always the file's */
    int32_t island;                           /* the highest joint with flesh from it up, or SKEL_NONE */
    uint32_t mass;                            /* the flesh of its whole branch */
    uint32_t hints;
    float reach; /* the longest way from it to the end of a branch */
    bool is_kept;
} limb_joint;

/* Fills in the rig's body, taking its space to be right-handed. Leaves it empty unless the rig is a humanoid. */
void skel_rig_find_body(plan_rig *rig, limb_joint *scratch);

/* ---- Its first clip (reference.c) ---- */

/* The local transforms of a rig at one moment. */
typedef struct plan_input {
    skel_transform (*local)(const void *context, int joint);
    const void *context;
} plan_input;

/* Notes one of PLAN_MOMENTS poses spread over the rig's first clip, or else its rest pose. They show where it stands.
 */
enum { PLAN_MOMENTS = 25 };
void skel_rig_play(plan_rig *rig, plan_input input);

/* ---- Questions ---- */

static inline vec3s place_of(const plan_rig *of, int32_t joint) {
    return origin_of(&of->joints[joint].model);
}

static inline vec3s bone_between(const plan_rig *of, int32_t from, int32_t to) {
    return way(place_of(of, from), place_of(of, to));
}

static inline versors aligned_rotation(const plan_joint *joint) {
    return after(joint->alignment, joint->rotation);
}

/* Where a bone with no child ends: as far beyond the middle of its flesh as its joint is before it. */
static inline vec3s tip_of(const plan_rig *of, int32_t joint) {
    const plan_joint *own = &of->joints[joint];
    if (!own->flesh) return place_of(of, joint);
    return way(place_of(of, joint), glms_vec3_add(vector_of(own->flesh_box[0]), vector_of(own->flesh_box[1])));
}

/* Whether `joint` is `top` or hangs from it. */
static inline bool is_in_branch(const plan_rig *of, int32_t top, int32_t joint) {
    while (joint > top) joint = of->joints[joint].parent;
    return joint == top;
}

/* The joints of one side, to be indexed by SHOULDER and those after it. */
static inline const int32_t *side_of(const plan_rig *of, int is_right) {
    return of->body + is_right * SIDE_PARTS;
}

static inline bool is_whole_body(const int32_t *body) {
    return body[SKEL_BODY_HIPS] != SKEL_NONE && body[UPPER_ARM] != SKEL_NONE && body[UPPER_LEG] != SKEL_NONE &&
           body[UPPER_ARM + SIDE_PARTS] != SKEL_NONE && body[UPPER_LEG + SIDE_PARTS] != SKEL_NONE;
}

/* Left-handed space is a mirror image, in which a body's left looks like a right. */
static inline void swap_sides(int32_t *body) {
    for (int part = SHOULDER; part < SHOULDER + SIDE_PARTS; part++) {
        const int32_t left = body[part];
        body[part] = body[part + SIDE_PARTS];
        body[part + SIDE_PARTS] = left;
    }
}

#endif
