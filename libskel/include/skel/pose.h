/* A pose: the transform of each joint relative to its parent, and the value of each float track.
 *
 * A pose belongs to one thread at a time. Only skel_pose_create allocates, and nothing here locks. Poses, skeletons and
 * skins that meet in one call must be of the same hierarchy. */
#ifndef SKEL_POSE_H
#define SKEL_POSE_H

#include <skel/mesh.h>
#include <skel/skeleton.h>

SKEL_BEGIN_C

/* From skel_pose_create, or a player's own. */
typedef struct skel_pose skel_pose;

/* A new pose at the skeleton's rest, or NULL if there is no memory. `allocator` may be NULL. */
SKEL_API skel_pose *skel_pose_create(const skel_skeleton *skeleton, const skel_allocator *allocator);

/* Accepts NULL. */
SKEL_API void skel_pose_free(skel_pose *pose);

/* Puts every joint and track where the file has it when nothing plays. That need not be a skin's bind pose. */
SKEL_API void skel_pose_reset(skel_pose *pose, const skel_skeleton *skeleton);

/* Copies every joint and track. */
SKEL_API void skel_pose_copy(const skel_pose *pose, skel_pose *out);

/* A joint's transform relative to its parent. */
SKEL_API skel_transform skel_pose_joint(const skel_pose *pose, int joint);
SKEL_API void skel_pose_set_joint(skel_pose *pose, int joint, const skel_transform *parent_from_joint);

/* Where one node is, for attaching something to it. It visits only the node's ancestors. `world_from_model` may be
 * NULL, for a result in model space. */
SKEL_API skel_matrix skel_pose_world_from_node(const skel_pose *local_pose, const skel_skeleton *skeleton, int node,
                                               const skel_matrix *world_from_model);

/* Where a joint is wanted, in model space. */
typedef struct skel_placed_joint {
    int joint;                    /* of the skeleton */
    skel_matrix model_from_joint; /* its whole matrix, scale included */
} skel_placed_joint;

/* Puts some joints, in any order, where a ragdoll or the like has them; the others keep their local transforms. Also
 * writes `model_from_joint` for the new pose, as skel_pose_to_model would. */
SKEL_API void skel_pose_place_joints(skel_pose *local_pose, const skel_skeleton *skeleton,
                                     const skel_placed_joint *placed, int count, skel_matrix *model_from_joint);

/* One value for each of the skeleton's tracks, to read or to set. */
SKEL_API float *skel_pose_tracks(skel_pose *pose);

/* Writes `a` at weight 0 or less, or NaN, and `b` at weight 1 or more. Rotations take the short arc, as a normalised
 * linear blend. `out` may be `a` or `b`. skel/blend.h has masks and more layers. */
SKEL_API void skel_pose_blend(const skel_pose *a, const skel_pose *b, float weight, skel_pose *out);

/* Writes one matrix for each of the skeleton's joints. */
SKEL_API void skel_pose_to_model(const skel_pose *local_pose, const skel_skeleton *skeleton,
                                 skel_matrix *model_from_joint);

/* Does skel_pose_to_model and skel_skin_palette in one pass, which is faster than the two calls. */
SKEL_API void skel_pose_to_palette(const skel_pose *local_pose, const skel_skeleton *skeleton, const skel_skin *skin,
                                   skel_matrix *model_from_joint, skel_matrix *palette);

SKEL_END_C

#endif
