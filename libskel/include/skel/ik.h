/* Inverse kinematics: turns joints of a local pose so that they reach or face a target.
 *
 * Each solver reads `model_from_joint`, the result of skel_pose_to_model for that pose, and leaves it as it was.
 * Compute it again before solving for joints above or below the ones that turned; separate limbs can share it.
 *
 * `weight` runs from 0, which changes nothing, to 1. A target that is not finite, or a joint that is scaled to nothing,
 * changes nothing and gives false. Nothing here allocates. */
#ifndef SKEL_IK_H
#define SKEL_IK_H

#include <skel/pose.h>

SKEL_BEGIN_C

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

typedef struct skel_aim_ik {
    int joint;
    float target[3];  /* in model space */
    float forward[3]; /* the axis of the joint that is to point at it */
    float up[3];      /* another axis of the joint, which rolls towards `pole`; zero: the joint turns the least way */
    float pole[3];    /* a direction in model space */
} skel_aim_ik;

/* Returns false if there is no direction to aim in. To share a turn along a spine, aim each joint from the top of the
 * hierarchy down, with a part of the weight, and the last with all of it. */
SKEL_API bool skel_ik_aim(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                          const skel_aim_ik *aim, float weight);

SKEL_END_C

#endif
