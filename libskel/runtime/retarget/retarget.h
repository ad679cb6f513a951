/* A retarget at run time: its plan, and the same laid out for the kernels. */
#ifndef SKEL_RETARGET_PRIVATE_H
#define SKEL_RETARGET_PRIVATE_H

#include "kernels/kernels.h"
#include "retarget/retarget_plan.h"

#include <skel/retarget.h>

struct skel_retarget {
    const skel_skeleton *source, *target;
    retarget_plan plan;
    int32_t *matches; /* by name, for the target's joints and then for its tracks */

    /* Most joints outside a body only turn as one of the source does. The rest go through the plan, one by one. */
    skel_pose reference; /* without tracks */
    turning_block *turnings;
    int32_t *others;
    int other_count;

    skel_allocator allocator;
    size_t allocated;
};

/* Fills in those, from a complete plan (retarget_pose.c). */
void skel_retarget_lay_out(skel_retarget *self);

static inline skel_transform joint_of_pose(const void *pose, int joint) {
    return skel_pose_joint(pose, joint);
}

static inline plan_input pose_input(const skel_pose *pose) {
    return (plan_input){joint_of_pose, pose};
}

#endif
