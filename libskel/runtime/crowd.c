#include <skel/crowd.h>

#include "kernels/kernels.h"

#include <assert.h>

struct skel_crowd {
    const skel_skeleton *skeleton;
    skel_pose *poses[2];
    skel_matrix *model_from_joint;
    skel_allocator allocator;
    size_t allocated;
};

skel_crowd *skel_crowd_create(const skel_skeleton *skeleton, const skel_allocator *allocator) {
    const size_t size = sizeof(skel_crowd) + ALIGNMENT + skeleton->joint_count * sizeof(skel_matrix);
    skel_crowd *crowd = skel_allocator_resize(allocator, NULL, 0, size);
    if (!crowd) return NULL;
    *crowd = (skel_crowd){skeleton, {NULL}, align_up(crowd + 1), allocator ? *allocator : (skel_allocator){0}, size};
    for (int i = 0; i < 2; i++) crowd->poses[i] = skel_pose_create(skeleton, allocator);
    if (crowd->poses[0] && crowd->poses[1]) return crowd;
    skel_crowd_free(crowd);
    return NULL;
}

void skel_crowd_free(skel_crowd *crowd) {
    if (!crowd) return;
    for (int i = 0; i < 2; i++) skel_pose_free(crowd->poses[i]);
    skel_allocator allocator = crowd->allocator;
    skel_allocator_resize(&allocator, crowd, crowd->allocated, 0);
}

void skel_crowd_update(skel_crowd *crowd, const skel_character *characters, int first, int count,
                       const skel_crowd_output *outputs, int output_count) {
    skel_pose *pose = crowd->poses[0];
    for (int i = first; i < first + count; i++) {
        const skel_character *each = &characters[i];
        skel_clip_sample(each->clips[0], each->seconds[0], pose);
        if (each->clips[1]) {
            skel_clip_sample(each->clips[1], each->seconds[1], crowd->poses[1]);
            skel_pose_blend(pose, crowd->poses[1], each->weight, pose);
        }
        for (int o = 0; o < output_count; o++) {
            skel_matrix *out = outputs[o].matrices + outputs[o].stride * (size_t)i;
            if (!outputs[o].skin)
                skel_pose_to_model(pose, crowd->skeleton, out);
            else
                skel_pose_to_palette(pose, crowd->skeleton, outputs[o].skin, crowd->model_from_joint, out);
        }
    }
}
