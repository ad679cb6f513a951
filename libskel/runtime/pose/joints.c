/* Reads and sets single joints of a pose. */
#include "pose/pose_layout.h"

#include <assert.h>
#include <math.h>

skel_transform skel_pose_joint(const skel_pose *pose, int joint) {
    assert(joint >= 0 && (uint32_t)joint < pose->joint_count);
    return transform_in_planes((const plane *)pose->blocks, PLANES_SHEARED, pose->plane_count, joint);
}

void skel_pose_set_joint(skel_pose *pose, int joint, const skel_transform *parent_from_joint) {
    assert(joint >= 0 && (uint32_t)joint < pose->joint_count);
    const float *values = (const float *)parent_from_joint;
    for (uint32_t i = pose->plane_count; i < PLANES_SHEARED; i++)
        if (i >= pose->plane_count && values[i] != plane_default(i))
            extend_planes(pose, i < PLANE_SHEAR ? PLANES_SCALED : PLANES_SHEARED);
    for (uint32_t i = 0; i < pose->plane_count; i++) *pose_float(pose, joint, i) = values[i];
}

static skel_matrix local_matrix(const skel_pose *pose, int joint) {
    const skel_transform local = skel_pose_joint(pose, joint);
    return skel_matrix_from_transform(&local);
}

skel_matrix skel_pose_world_from_node(const skel_pose *local_pose, const skel_skeleton *skeleton, int node,
                                      const skel_matrix *world_from_model) {
    int joint = skel_skeleton_node(skeleton, node).joint;
    skel_matrix result = skel_matrix_identity();
    if (joint != node) result = ITEMS(fixed_node, skeleton->fixed)[node - (int)skeleton->joint_count].joint_from_node;
    for (; joint != SKEL_NONE; joint = parent_of(skeleton, joint)) {
        const skel_matrix local = local_matrix(local_pose, joint);
        result = skel_matrix_multiply(&local, &result);
    }
    return world_from_model ? skel_matrix_multiply(world_from_model, &result) : result;
}

/* Under a parent that is scaled to nothing, or given numbers that are not finite, a joint stays as it is. */
static void place_joint(skel_pose *pose, int joint, const skel_matrix *model_from_parent, const skel_matrix *wanted) {
    skel_matrix local;
    if (!skel_matrix_invert(model_from_parent, &local)) return;
    local = skel_matrix_multiply(&local, wanted);
    const skel_transform before = skel_pose_joint(pose, joint);
    skel_transform after = skel_transform_from_matrix(&local, &before);
    float *values = (float *)&after;
    for (uint32_t i = 0; i < PLANES_SHEARED; i++) {
        if (!isfinite(values[i])) return;
        /* Rounding must not give a rigid pose scale and shear, which cost time from then on. */
        if (i >= PLANE_SCALE && fabsf(values[i] - plane_default(i)) < 1e-5f) values[i] = plane_default(i);
    }
    skel_pose_set_joint(pose, joint, &after);
}

void skel_pose_place_joints(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_placed_joint *placed,
                            int count, skel_matrix *model_from_joint) {
    const int joint_count = skel_skeleton_joint_count(skeleton);
    const skel_matrix identity = skel_matrix_identity();
    /* The output first serves to sort the placed joints, with NaN for the others. */
    for (int joint = 0; joint < joint_count; joint++) model_from_joint[joint].rows[0][0] = NAN;
    for (int i = 0; i < count; i++) {
        assert(placed[i].joint >= 0 && placed[i].joint < joint_count);
        model_from_joint[placed[i].joint] = placed[i].model_from_joint;
    }
    for (int joint = 0; joint < joint_count; joint++) {
        const int parent = parent_of(skeleton, joint);
        const skel_matrix *above = parent == SKEL_NONE ? &identity : &model_from_joint[parent];
        if (!isnan(model_from_joint[joint].rows[0][0])) place_joint(local_pose, joint, above, &model_from_joint[joint]);
        const skel_matrix local = local_matrix(local_pose, joint);
        model_from_joint[joint] = skel_matrix_multiply(above, &local);
    }
}
