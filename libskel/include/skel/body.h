/* The body map of a humanoid: which of its joints is which part. Bake finds it, and retargeting goes by it. */
#ifndef SKEL_BODY_H
#define SKEL_BODY_H

#include <skel/asset.h>

SKEL_BEGIN_C

/* Left and right are the body's own. Each finger has three parts in a row, from the hand outwards. */
typedef enum skel_body_part {
    SKEL_BODY_ROOT, /* a bone on the ground, above the hips in the hierarchy */
    SKEL_BODY_HIPS,
    SKEL_BODY_SPINE, /* the lowest joint between the hips and the chest */
    SKEL_BODY_CHEST, /* which carries the arms */
    SKEL_BODY_NECK,
    SKEL_BODY_HEAD,
    SKEL_BODY_LEFT_SHOULDER, /* the collar bone */
    SKEL_BODY_LEFT_UPPER_ARM,
    SKEL_BODY_LEFT_LOWER_ARM,
    SKEL_BODY_LEFT_HAND,
    SKEL_BODY_LEFT_UPPER_LEG,
    SKEL_BODY_LEFT_LOWER_LEG,
    SKEL_BODY_LEFT_FOOT,
    SKEL_BODY_LEFT_TOES,
    SKEL_BODY_LEFT_THUMB,
    SKEL_BODY_LEFT_INDEX = SKEL_BODY_LEFT_THUMB + 3,
    SKEL_BODY_LEFT_MIDDLE = SKEL_BODY_LEFT_INDEX + 3,
    SKEL_BODY_LEFT_RING = SKEL_BODY_LEFT_MIDDLE + 3,
    SKEL_BODY_LEFT_LITTLE = SKEL_BODY_LEFT_RING + 3,
    SKEL_BODY_RIGHT_SHOULDER = SKEL_BODY_LEFT_LITTLE + 3,
    SKEL_BODY_RIGHT_UPPER_ARM,
    SKEL_BODY_RIGHT_LOWER_ARM,
    SKEL_BODY_RIGHT_HAND,
    SKEL_BODY_RIGHT_UPPER_LEG,
    SKEL_BODY_RIGHT_LOWER_LEG,
    SKEL_BODY_RIGHT_FOOT,
    SKEL_BODY_RIGHT_TOES,
    SKEL_BODY_RIGHT_THUMB,
    SKEL_BODY_RIGHT_INDEX = SKEL_BODY_RIGHT_THUMB + 3,
    SKEL_BODY_RIGHT_MIDDLE = SKEL_BODY_RIGHT_INDEX + 3,
    SKEL_BODY_RIGHT_RING = SKEL_BODY_RIGHT_MIDDLE + 3,
    SKEL_BODY_RIGHT_LITTLE = SKEL_BODY_RIGHT_RING + 3,
    SKEL_BODY_PART_COUNT = SKEL_BODY_RIGHT_LITTLE + 3
} skel_body_part;

/* The joint that is that part, or SKEL_NONE. A humanoid has at least hips, upper arms and upper legs. Any other asset
 * has no part at all, and neither has a file of format version 1 until it is baked again. */
SKEL_API int skel_asset_body_joint(const skel_asset *asset, skel_body_part part);

/* As a recipe and `skel info` have it: "hips", "left_upper_arm", "right_index_2". */
SKEL_API const char *skel_body_part_name(skel_body_part part);

SKEL_END_C

#endif
