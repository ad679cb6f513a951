/* The calls of two-bone and aim IK. kernels/limbs.h has their arithmetic. */
#include <skel/ik.h>

#include "kernels/kernels.h"

#include <assert.h>

static bool is_limb(const skel_two_bone_ik *limb, const skel_skeleton *skeleton) {
    return limb->upper >= 0 && limb->upper < limb->middle && limb->middle < limb->end &&
           (uint32_t)limb->end < skeleton->joint_count;
}

bool skel_ik_two_bone(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                      const skel_two_bone_ik *limb, float weight) {
    assert(local_pose->joint_count == skeleton->joint_count && is_limb(limb, skeleton));
    return kernels()->two_bone.one(local_pose, skeleton, model_from_joint, limb, weight);
}

bool skel_ik_aim(skel_pose *local_pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                 const skel_aim_ik *aim, float weight) {
    assert(local_pose->joint_count == skeleton->joint_count && (uint32_t)aim->joint < skeleton->joint_count);
    return kernels()->aim.one(local_pose, skeleton, model_from_joint, aim, weight);
}

/* Those that do not fill a vector go one by one. */
static void solve_batch(const skel_ik_batch *all, const skel_skeleton *skeleton, const char *goals, size_t goal_size,
                        ik_kernels solve, int width, bool *results) {
    for (size_t first = 0, count = (size_t)all->count; first < count;) {
        const skel_ik_batch part = {.local_poses = all->local_poses + first,
                                    .model_from_joint = all->model_from_joint + first * all->stride,
                                    .stride = all->stride,
                                    .weights = all->weights ? all->weights + first : NULL,
                                    .count = count - first < (size_t)width ? 1 : width};
        const char *own = goals + first * goal_size;
        const uint32_t lanes = part.count > 1 ? solve.many(&part, skeleton, own)
                                              : solve.one(*part.local_poses, skeleton, part.model_from_joint, own,
                                                          part.weights ? *part.weights : 1);
        for (int lane = 0; results && lane < part.count; lane++) results[first + (size_t)lane] = lanes >> lane & 1;
        first += (size_t)part.count;
    }
}

void skel_ik_two_bone_batch(const skel_ik_batch *all, const skel_skeleton *skeleton, const skel_two_bone_ik *limbs,
                            bool *results) {
    assert(all->count == 0 || (all->count > 0 && is_limb(limbs, skeleton)));
    for (int i = 0; i < all->count; i++)
        assert(all->local_poses[i]->joint_count == skeleton->joint_count && limbs[i].upper == limbs->upper &&
               limbs[i].middle == limbs->middle && limbs[i].end == limbs->end);
    const kernel_table *table = kernels();
    solve_batch(all, skeleton, (const char *)limbs, sizeof *limbs, table->two_bone, table->width, results);
}

void skel_ik_aim_batch(const skel_ik_batch *all, const skel_skeleton *skeleton, const skel_aim_ik *aims,
                       bool *results) {
    assert(all->count == 0 || (all->count > 0 && (uint32_t)aims->joint < skeleton->joint_count));
    for (int i = 0; i < all->count; i++)
        assert(all->local_poses[i]->joint_count == skeleton->joint_count && aims[i].joint == aims->joint);
    const kernel_table *table = kernels();
    solve_batch(all, skeleton, (const char *)aims, sizeof *aims, table->aim, table->width, results);
}
