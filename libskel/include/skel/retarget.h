/* Plays the poses and clips of one skeleton on another, with other proportions and joint axes.
 *
 * Two humanoids are matched by their body maps (skel/body.h), whatever their names and the poses they were built in.
 * Limbs point as the source's do, spines share the bend, and planted feet stay planted. See docs/retargeting.md.
 *
 * Any other rigs are matched by name. Each matched joint turns away from its reference pose as its match does, seen in
 * model space. Bones keep the target's lengths and scale. Whatever translation a clip has, such as that of the hips, is
 * scaled by the ratio of the legs' heights. A joint with no match stays in the reference pose. A source that faces
 * another way is turned to face as the target does. A reference that is far off the ground, where the asset's first
 * clip stands on it, is put there. If both turn out to be one rig, joints are copied.
 *
 * Baking does the same once, by default: see skel_import_options.retarget. */
#ifndef SKEL_RETARGET_H
#define SKEL_RETARGET_H

#include <skel/asset.h>

SKEL_BEGIN_C

/* How one skeleton's poses become another's. It never changes, so threads may share it. */
typedef struct skel_retarget skel_retarget;

/* Two joints that are to match. */
typedef struct skel_joint_pair {
    const char *source, *target; /* their names */
} skel_joint_pair;

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_retarget_options {
    /* These are matched first, and correct the body maps. Names are found as skel_attachment_create finds them. */
    const skel_joint_pair *pairs;
    int pair_count;

    /* Poses in which the two stand alike, which are copied. NULL: the bind pose of the asset's skins. Only an asset
     * without skins falls back on its rest pose, which is often just the first key of a clip. */
    const skel_pose *source_reference, *target_reference;

    /* First point the target's limbs as the source's do, for when one is bound in a T and the other in an A.
     * Humanoids need no such help. */
    bool align_bones;

    skel_allocator allocator;
    void *reserved[8];
} skel_retarget_options;

/* Both assets must outlive the result. Returns NULL if a pair names no joint, nothing matches, a humanoid target's
 * limbs match nothing, there is no memory, or the hierarchies are so unlike that a bone of the target spans more than
 * 128 of the source's on average. */
SKEL_API skel_retarget *skel_retarget_create(const skel_asset *source, const skel_asset *target,
                                             const skel_retarget_options *options, skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_retarget_free(skel_retarget *retarget);

/* The source joint that a joint of the target follows, or SKEL_NONE. */
SKEL_API int skel_retarget_source_joint(const skel_retarget *retarget, int target_joint);

/* Converts a local pose. Tracks are matched by name. Does not allocate. */
SKEL_API void skel_retarget_pose(const skel_retarget *retarget, const skel_pose *source_pose, skel_pose *out);

/* A clip for the target, to be freed with skel_clip_free. It converts each sample of `clip`, which like `retarget` must
 * outlive it. Returns NULL if the clip is NULL or additive or does not fit the source, or if there is no memory. That
 * comes from the retarget's allocator. Sampling takes 40 KiB of the stack; with a source of more than about 600 joints,
 * threads take turns at one clip. */
SKEL_API skel_clip *skel_clip_create_retargeted(const skel_clip *clip, const char *name, const skel_retarget *retarget,
                                                skel_error *error);

SKEL_END_C

#endif
