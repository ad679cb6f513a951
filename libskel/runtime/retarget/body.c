#include "asset/layout.h"
#include "retarget/reference.h"

#include <assert.h>
#include <string.h>

#define FINGER(name) name "_1", name "_2", name "_3"
#define SIDE(side)                                                                                                     \
    side "shoulder", side "upper_arm", side "lower_arm", side "hand", side "upper_leg", side "lower_leg", side "foot", \
        side "toes", FINGER(side "thumb"), FINGER(side "index"), FINGER(side "middle"), FINGER(side "ring"),           \
        FINGER(side "little")

const char *skel_body_part_name(skel_body_part part) {
    /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): the macros join their words. */
    static const char *const names[] = {"root", "hips", "spine",       "chest",
                                        "neck", "head", SIDE("left_"), SIDE("right_")};
    _Static_assert(sizeof names / sizeof *names == SKEL_BODY_PART_COUNT, "each part has a name");
    assert((unsigned)part < SKEL_BODY_PART_COUNT);
    return names[part];
}

int skel_asset_body_joint(const skel_asset *asset, skel_body_part part) {
    size_t size;
    const char *stored = skel_asset_section(asset, SECTION_BODY, &size);
    int32_t joint = SKEL_NONE;
    if ((size_t)part < size / sizeof joint) memcpy(&joint, stored + (size_t)part * sizeof joint, sizeof joint);
    return (uint32_t)joint < asset->block->skeleton.joint_count ? joint : SKEL_NONE;
}
