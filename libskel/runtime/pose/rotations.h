/* The rotations of single joints in model space, scale aside. */
#ifndef SKEL_ROTATIONS_H
#define SKEL_ROTATIONS_H

#include "maths.h"
#include "pose/pose_layout.h"

static inline void model_rotation(const skel_pose *pose, const skel_skeleton *skeleton, int joint, versor out) {
    versor sum = GLM_QUAT_IDENTITY_INIT;
    for (; joint != SKEL_NONE; joint = parent_of(skeleton, joint)) {
        versor local, below = {sum[0], sum[1], sum[2], sum[3]};
        pose_rotation(pose, joint, local);
        glm_quat_mul(local, below, sum);
    }
    glm_quat_copy(sum, out);
}

/* The local rotation that would give a joint this one in model space. */
static inline void local_rotation_for(const skel_pose *pose, const skel_skeleton *skeleton, int joint, versor in_model,
                                      versor out) {
    versor parent;
    model_rotation(pose, skeleton, parent_of(skeleton, joint), parent);
    glm_quat_conjugate(parent, parent);
    glm_quat_mul(parent, in_model, out);
}

#endif
