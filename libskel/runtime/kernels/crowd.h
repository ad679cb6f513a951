/* Takes as many poses to their palettes at once as a vector has lanes, one character in each, so no joint waits. */
#ifndef SKEL_KERNELS_CROWD_H
#define SKEL_KERNELS_CROWD_H

#include "kernels/lanes.h"
#include "kernels/model.h"

typedef wide lane_matrix[3][4];

/* `model` has the identity before its first joint, for the roots. */
INLINE void walk_group(const crowd_group *group, uint32_t plane_count, lane_matrix *model) {
    const int32_t *parents = ITEMS(int32_t, group->skeleton->parents);
    const uint32_t joint_count = group->skeleton->joint_count;
    const size_t pose_floats = blocks_for(joint_count) * (sizeof(pose_block) / sizeof(float));
    for (uint32_t first = 0; first < joint_count; first += 4) {
        wide parts[4][PLANES_SHEARED];
        for (uint32_t i = 0; i < plane_count; i++) {
            const float *from = (const float *)&group->poses[first / LANES][i] + first % LANES;
            wide quads[4];
            UNROLLED
            for (size_t k = 0; k < 4; k++) quads[k] = wide_load_quads(from + k * pose_floats, 4 * pose_floats);
            wide_transpose_quads(quads);
            UNROLLED
            for (int k = 0; k < 4; k++) parts[k][i] = quads[k];
        }
        for (uint32_t joint = first; joint < first + 4 && joint < joint_count; joint++) {
            lane_matrix local;
            local_matrices(parts[joint - first], plane_count, local);
            multiply_matrices(model[parents[joint]], local, model[joint]);
        }
    }
}

static void write_group(lane_matrix *model, uint32_t joint_count, const skel_skin *skin, skel_matrix *out,
                        size_t stride) {
    if (!skin) {
        for (uint32_t joint = 0; joint < joint_count; joint++) store_matrices(out + joint, stride, model[joint]);
        return;
    }
    lane_matrix placement, fixed, result, placed;
    const fixed_node *node = span_items_or_null(&skin->placement);
    if (node) {
        splat_matrix(&node->joint_from_node, fixed);
        multiply_matrices(model[node->joint], fixed, placement);
    }
    for (uint32_t entry = 0; entry < skin->joints.count; entry++) {
        lane_matrix *joint = &model[ITEMS(int32_t, skin->joints)[entry]];
        if (node) {
            multiply_matrices(placement, *joint, placed);
            joint = &placed;
        }
        splat_matrix(ITEMS(skel_matrix, skin->joint_from_mesh) + entry, fixed);
        multiply_matrices(*joint, fixed, result);
        store_matrices(out + entry, stride, result);
    }
}

static void pose_group(const crowd_group *group) {
    wide *numbers = (wide *)group->scratch;
    for (int i = 0; i < MATRIX_FLOATS; i++) numbers[i] = wide_splat(i % 5 ? 0.0f : 1.0f);
    lane_matrix *model = (lane_matrix *)(numbers + MATRIX_FLOATS);
    if (group->plane_count == PLANES_RIGID)
        walk_group(group, PLANES_RIGID, model);
    else if (group->plane_count == PLANES_SCALED)
        walk_group(group, PLANES_SCALED, model);
    else
        walk_group(group, PLANES_SHEARED, model);
    for (const skel_crowd_output *each = group->outputs; each < group->outputs + group->output_count; each++)
        write_group(model, group->skeleton->joint_count, each->skin, each->matrices + group->first * each->stride,
                    each->stride);
}

#endif
