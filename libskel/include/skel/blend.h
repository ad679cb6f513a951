/* Combines poses: weighted blends, masks and additive layers.
 *
 * A weight that is negative or NaN counts as 0. Only skel_mask_create allocates. */
#ifndef SKEL_BLEND_H
#define SKEL_BLEND_H

#include <skel/pose.h>

SKEL_BEGIN_C

/* A weight from 0 to 1 for each joint and track of a skeleton. Threads may share one while nothing sets it. */
typedef struct skel_mask skel_mask;

/* A new mask with `weight` everywhere, or NULL if there is no memory. `allocator` may be NULL. */
SKEL_API skel_mask *skel_mask_create(const skel_skeleton *skeleton, float weight, const skel_allocator *allocator);

/* Accepts NULL. */
SKEL_API void skel_mask_free(skel_mask *mask);

/* These read or set one weight. What is set is held from 0 to 1. */
SKEL_API float skel_mask_joint(const skel_mask *mask, int joint);
SKEL_API void skel_mask_set_joint(skel_mask *mask, int joint, float weight);
SKEL_API void skel_mask_set_track(skel_mask *mask, int track, float weight);

/* Sets a joint and all its descendants. */
SKEL_API void skel_mask_set_branch(skel_mask *mask, const skel_skeleton *skeleton, int joint, float weight);

/* A pose, and how much it counts. */
typedef struct skel_layer {
    const skel_pose *pose; /* in local space */
    float weight;          /* of all its joints and tracks */
    const skel_mask *mask; /* multiplies the weight; may be NULL */
} skel_layer;

/* Writes the weighted mean of any number of layers; the weights need not sum to 1. A joint or track to which no layer
 * gives weight is at rest. `out` may be one of the layers. */
SKEL_API void skel_pose_mix(const skel_layer *layers, int count, const skel_skeleton *skeleton, skel_pose *out);

/* Writes `base` where the layer has weight 0, and the layer where it has 1 or more. `out` may be either input. */
SKEL_API void skel_pose_override(const skel_pose *base, const skel_layer *layer, skel_pose *out);

/* Writes the additive pose that takes `reference` to `pose`. Its rotation acts in each joint's own space, and its other
 * parts are differences, counted from the identity. `out` may be either input. */
SKEL_API void skel_pose_subtract(const skel_pose *pose, const skel_pose *reference, skel_pose *out);

/* Applies an additive layer to `base`. A weight above 1 exaggerates it, up to 1,000. `out` may be either input. */
SKEL_API void skel_pose_add(const skel_pose *base, const skel_layer *additive, skel_pose *out);

SKEL_END_C

#endif
