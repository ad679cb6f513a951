#include <skel/crowd.h>

#include "allocate.h"
#include "kernels/kernels.h"

#include <assert.h>
#include <skel/blend.h>
#include <string.h>

struct skel_crowd {
    const skel_skeleton *skeleton;
    skel_pose *second;  /* for each character's second clip */
    pose_block *firsts; /* the blocks of one pose for each lane */
    plane *tracks;      /* where their tracks go, unused */
    plane *scratch;
    skel_allocator allocator;
    size_t allocated;
};

skel_crowd *skel_crowd_create(const skel_skeleton *skeleton, const skel_allocator *allocator) {
    const size_t blocks = (size_t)LANES * blocks_for(skeleton->joint_count),
                 tracks = blocks_for(skeleton->tracks.count);
    const size_t bytes =
        blocks * sizeof(pose_block) + (tracks + 12 * ((size_t)skeleton->joint_count + 1)) * sizeof(plane);
    const size_t size = sizeof(skel_crowd) + ALIGNMENT + bytes;
    skel_crowd *crowd = allocate(allocator, size, NULL);
    if (!crowd) return NULL;
    pose_block *firsts = align_up(crowd + 1);
    plane *planes = (plane *)(firsts + blocks);
    *crowd = (skel_crowd){skeleton,        skel_pose_create(skeleton, allocator), firsts, planes,
                          planes + tracks, allocator_or_default(allocator),       size};
    if (crowd->second) return crowd;
    skel_crowd_free(crowd);
    return NULL;
}

void skel_crowd_free(skel_crowd *crowd) {
    if (!crowd) return;
    skel_pose_free(crowd->second);
    release(crowd->allocator, crowd, crowd->allocated);
}

static skel_pose play(skel_crowd *crowd, const skel_character *character, int lane) {
    skel_pose pose = *crowd->second;
    pose.blocks = crowd->firsts + (size_t)lane * blocks_for(pose.joint_count);
    pose.tracks = crowd->tracks;
    skel_clip_sample(character->clips[0], character->seconds[0], &pose);
    if (character->clips[1]) {
        skel_clip_sample(character->clips[1], character->seconds[1], crowd->second);
        const skel_layer second = {crowd->second, character->weight, NULL};
        (skel_clip_is_additive(character->clips[1]) ? skel_pose_add : skel_pose_override)(&pose, &second, &pose);
    }
    return pose;
}

static void update_group(skel_crowd *crowd, const kernel_table *table, const skel_character *characters,
                         crowd_group group) {
    skel_pose poses[LANES];
    for (int lane = 0; lane < table->width; lane++) {
        poses[lane] = play(crowd, &characters[group.first + (size_t)lane], lane);
        if (poses[lane].plane_count > group.plane_count) group.plane_count = poses[lane].plane_count;
    }
    for (int lane = 0; lane < table->width; lane++) extend_planes(&poses[lane], group.plane_count);
    table->pose_group(&group);
}

static void update_one(skel_crowd *crowd, const skel_character *characters, crowd_group group) {
    const skel_pose pose = play(crowd, &characters[group.first], 0);
    for (const skel_crowd_output *each = group.outputs; each < group.outputs + group.output_count; each++) {
        skel_matrix *out = each->matrices + group.first * each->stride;
        if (each->skin)
            skel_pose_to_palette(&pose, crowd->skeleton, each->skin, (skel_matrix *)crowd->scratch, out);
        else
            skel_pose_to_model(&pose, crowd->skeleton, out);
    }
}

void skel_crowd_update(skel_crowd *crowd, const skel_character *characters, int first, int count,
                       const skel_crowd_output *outputs, int output_count) {
    assert(first >= 0 && count >= 0);
    const kernel_table *table = kernels();
    crowd_group group = {crowd->skeleton, crowd->firsts, PLANES_RIGID, crowd->scratch,
                         outputs,         output_count,  (size_t)first};
    for (; count >= table->width; count -= table->width, group.first += (size_t)table->width)
        update_group(crowd, table, characters, group);
    for (; count > 0; count--, group.first++) update_one(crowd, characters, group);
}
