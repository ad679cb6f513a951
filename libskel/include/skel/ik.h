/* Inverse kinematics: turns joints of a local pose so that they reach or face a target.
 *
 * Each solver reads `model_from_joint`, the result of skel_pose_to_model for that pose. All but the chain's leave it as
 * it was: compute it again before solving for joints above or below the ones that turned; separate limbs can share it.
 *
 * `weight` runs from 0, which changes nothing, to 1. A target that is not finite, or a joint that is scaled to nothing,
 * changes nothing and gives false. Nothing here allocates. */
#ifndef SKEL_IK_H
#define SKEL_IK_H

#include <skel/pose.h>

SKEL_BEGIN_C

/* A limb, and the point that it is to reach. */
typedef struct skel_two_bone_ik {
    int upper, middle, end; /* such as hip, knee and ankle; each is below the one before, perhaps not directly */
    float target[3];        /* for `end`, in model space */
    float pole[3];          /* the direction in model space that the knee points in; zero: it keeps its side */
    float hinge[3]; /* the axis of `middle` about which a positive turn bends the limb; zero: as it is bent already */
} skel_two_bone_ik;

/* Turns `upper` and `middle`, so bones keep their lengths. Returns whether the target is within reach; if it is not,
 * the limb points at it. Joints above the limb may have any scale, and its own must scale evenly for an exact result.
 */
SKEL_API bool skel_ik_two_bone(skel_pose *local_pose, const skel_skeleton *skeleton,
                               const skel_matrix *model_from_joint, const skel_two_bone_ik *limb, float weight);

/* A joint, and the point that it is to face. */
typedef struct skel_aim_ik {
    int joint;        /* the one that turns */
    float target[3];  /* in model space */
    float forward[3]; /* the axis of the joint that is to point at it */
    float up[3];      /* another axis of the joint, which rolls towards `pole`; zero: the joint turns the least way */
    float pole[3];    /* a direction in model space */
} skel_aim_ik;

/* Returns false if there is no direction to aim in. To share a turn along a spine, aim each joint from the top of the
 * hierarchy down, with a part of the weight, and the last with all of it. */
SKEL_API bool skel_ik_aim(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                          const skel_aim_ik *aim, float weight);

/* ---- The same joints of many characters, several times as fast as one by one ---- */

/* Character i has `local_poses[i]`, `weights[i]`, and the matrices that start `stride` * i into `model_from_joint`. */
typedef struct skel_ik_batch {
    skel_pose *const *local_poses;       /* which change */
    const skel_matrix *model_from_joint; /* each pose's, as from skel_pose_to_model */
    size_t stride;                       /* in matrices */
    const float *weights;                /* NULL: all are 1 */
    int count;                           /* of the characters */
    void *reserved[2];
} skel_ik_batch;

/* There is a goal for each character, and all name the same joints. `results` may be NULL, and gets what the call for
 * one character returns. */
SKEL_API void skel_ik_two_bone_batch(const skel_ik_batch *all, const skel_skeleton *skeleton,
                                     const skel_two_bone_ik *limbs, bool *results);
SKEL_API void skel_ik_aim_batch(const skel_ik_batch *all, const skel_skeleton *skeleton, const skel_aim_ik *aims,
                                bool *results);

/* ---- Chains of any length ---- */

/* How far a joint may turn from its rest rotation, in radians. A zeroed one allows any turn. */
typedef struct skel_joint_limit {
    float hinge[3];    /* the one axis of the joint that it turns about, from `least` to `most`; zero: any */
    float least, most; /* with no hinge, only `most` counts */
} skel_joint_limit;

/* A chain of joints, and the point that it is to reach. */
typedef struct skel_chain_ik {
    int top, end;                   /* `top` turns, and so does each joint between it and `end`, which is below it */
    float target[3];                /* for `end`, in model space */
    const skel_joint_limit *limits; /* NULL, or one for each joint that turns, from `top` down */
    void *reserved[2];
} skel_chain_ik;

/* Shares the turn among the joints, and brings `model_from_joint` up to date. A lower weight takes a target that is
 * part of the way there. Returns whether `end` has come within a 1000th of the chain's length of it; if not, it is as
 * near as the solver got. */
SKEL_API bool skel_ik_chain(skel_pose *local_pose, const skel_skeleton *skeleton, skel_matrix *model_from_joint,
                            const skel_chain_ik *goal, float weight);

SKEL_END_C

#endif
