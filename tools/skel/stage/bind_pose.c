#include "bind_pose.h"

#include "base/allocate.h"

#include <stdlib.h>

/* Where skins disagree about a joint, the first one counts. */
static int place_joints_of(const skel_skin *skin, bool *is_placed, skel_placed_joint *out) {
    const skel_matrix model_from_mesh = skel_skin_model_from_mesh(skin);
    int count = 0;
    for (int entry = 0; entry < skel_skin_entry_count(skin); entry++) {
        const int joint = skel_skin_joint(skin, entry);
        skel_matrix mesh_from_joint = skel_skin_joint_from_mesh(skin, entry);
        if (joint == SKEL_NONE || is_placed[joint] || !skel_matrix_invert(&mesh_from_joint, &mesh_from_joint)) continue;
        is_placed[joint] = true;
        out[count++] = (skel_placed_joint){joint, skel_matrix_multiply(&model_from_mesh, &mesh_from_joint)};
    }
    return count;
}

scene scene_in_bind_pose(const scene *subject) {
    const int joint_count = skel_skeleton_joint_count(subject->skeleton);
    skel_placed_joint *placed = NEW(skel_placed_joint, joint_count);
    bool *is_placed = NEW(bool, joint_count);
    int count = 0;
    for (int i = 0; i < skel_asset_instance_count(subject->asset); i++) {
        const skel_instance instance = skel_asset_instance(subject->asset, i);
        if (skel_mesh_view(skel_asset_mesh(subject->asset, instance.mesh)).influences)
            count += place_joints_of(instance.skin, is_placed, placed + count);
    }
    scene bound = scene_borrow(subject);
    skel_pose_reset(bound.pose, bound.skeleton);
    skel_pose_place_joints(bound.pose, bound.skeleton, placed, count, bound.model_from_joint);
    free(is_placed);
    free(placed);
    return bound;
}
