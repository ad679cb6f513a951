/* Combines two poses under a mask: overrides and additive layers. */
#ifndef SKEL_KERNELS_LAYERS_H
#define SKEL_KERNELS_LAYERS_H

#include "kernels/blend.h"
#include "kernels/quat.h"

typedef enum combination { COMBINE_OVERRIDE, COMBINE_NEAR, COMBINE_ADD, COMBINE_SUBTRACT } combination;

/* Lists the joints of one vector whose rotations are far apart, and whose weights are neither 0 nor 1. */
INLINE far_joint *list_far_joints(wide a[4], wide b[4], wide weight, uint32_t first, uint32_t end, far_joint *far) {
    const wide cosine = wide_dot(a, b, 4);
    uint32_t lanes = wide_signs(wide_madd(cosine, cosine, wide_splat(-FAR_APART * FAR_APART)));
    if (LIKELY(!lanes)) return far;
    lanes &= wide_signs(wide_madd(weight, wide_sub(weight, wide_splat(1)), wide_splat(1e-12f)));
    float numbers[9][WIDTH];
    UNROLLED
    for (int i = 0; i < 9; i++) wide_store(numbers[i], i < 4 ? a[i] : i < 8 ? b[i - 4] : weight);
    for (uint32_t lane = 0; lanes >> lane && first + lane < end; lane++) {
        if (!(lanes >> lane & 1)) continue;
        far->joint = first + lane;
        far->weight = numbers[8][lane];
        for (int i = 0; i < 4; i++) far->a[i] = numbers[i][lane], far->b[i] = numbers[4 + i][lane];
        far++;
    }
    return far;
}

INLINE void combine_rotations(combination how, wide first[4], wide second[4], wide weight, uint32_t lane, plane *out) {
    wide product[4];
    if (how <= COMBINE_NEAR) {
        blend_rotations(first, second, weight, lane, out);
        return;
    }
    if (how == COMBINE_ADD) {
        const wide signed_weight = wide_flip_sign(weight, second[3]);
        UNROLLED
        for (int i = 0; i < 4; i++) second[i] = wide_mul(second[i], signed_weight);
        second[3] = wide_add(second[3], wide_sub(wide_splat(1), weight));
        quat_product(first, second, product);
    } else {
        second[3] = wide_sub(wide_splat(0), second[3]);
        quat_product(second, first, product);
    }
    store_rotation(out, lane, product);
}

/* `identity` is the value that an additive pose has where it changes nothing. */
INLINE wide combine_values(combination how, wide a, wide b, wide weight, float identity) {
    if (how <= COMBINE_NEAR) return wide_lerp(a, b, weight);
    if (identity != 0) b = wide_sub(b, wide_splat(identity));
    return how == COMBINE_ADD ? wide_madd(b, weight, a) : wide_sub(a, b);
}

INLINE far_joint *combine_joints(combination how, const skel_pose *a, uint32_t a_planes, const skel_layer *layer,
                                 uint32_t b_planes, skel_pose *out, far_joint *far) {
    const skel_layer b = *layer;
    const uint32_t plane_count = a_planes > b_planes ? a_planes : b_planes, joint_count = out->joint_count;
    pose_block *a_blocks = a->blocks, *b_blocks = b.pose->blocks, *result = out->blocks;
    const float *mask = b.mask ? b.mask->joints : NULL;
    out->plane_count = plane_count;
    for (uint32_t joint = 0; joint < joint_count; joint += WIDTH) {
        const uint32_t block = joint / LANES, lane = joint % LANES;
        const plane *first = (const plane *)a_blocks[block], *second = (const plane *)b_blocks[block];
        const wide weight = masked_weight(b.weight, mask, joint);
        wide rotations[2][4];
        load_rotation(first, lane, rotations[0]);
        load_rotation(second, lane, rotations[1]);
        if (how == COMBINE_NEAR) far = list_far_joints(rotations[0], rotations[1], weight, joint, joint_count, far);
        combine_rotations(how, rotations[0], rotations[1], weight, lane, result[block]);
        UNROLLED
        for (uint32_t i = PLANE_TRANSLATION; i < PLANES_SHEARED; i++) {
            if (i >= plane_count) continue;
            const wide x = load_plane(first, a_planes, i, lane), y = load_plane(second, b_planes, i, lane);
            wide_store(result[block][i] + lane, combine_values(how, x, y, weight, plane_default(i)));
        }
    }
    return far;
}

/* `far` is for COMBINE_NEAR. */
INLINE far_joint *combine(combination how, const skel_pose *a, skel_layer b, skel_pose *out, far_joint *far) {
    if (a->plane_count == PLANES_RIGID && b.pose->plane_count == PLANES_RIGID)
        far = combine_joints(how, a, PLANES_RIGID, &b, PLANES_RIGID, out, far);
    else if (a->plane_count == PLANES_SCALED && b.pose->plane_count == PLANES_SCALED)
        far = combine_joints(how, a, PLANES_SCALED, &b, PLANES_SCALED, out, far);
    else
        far = combine_joints(how, a, a->plane_count, &b, b.pose->plane_count, out, far);

    for (uint32_t i = 0; i < out->track_count; i += WIDTH) {
        const wide x = wide_load((const float *)a->tracks + i), y = wide_load((const float *)b.pose->tracks + i);
        const wide weight = masked_weight(b.weight, b.mask ? b.mask->tracks : NULL, i);
        wide_store((float *)out->tracks + i, combine_values(how, x, y, weight, 0));
    }
    return far;
}

static far_joint *blend_near(const skel_pose *base, const skel_layer *layer, skel_pose *out, far_joint *far) {
    return combine(COMBINE_NEAR, base, *layer, out, far);
}

static void override_pose(const skel_pose *base, const skel_layer *layer, skel_pose *out) {
    combine(COMBINE_OVERRIDE, base, (skel_layer){layer->pose, held_up_to(layer->weight, 1), layer->mask}, out, NULL);
}

static void add_pose(const skel_pose *base, const skel_layer *additive, skel_pose *out) {
    combine(COMBINE_ADD, base, (skel_layer){additive->pose, held_up_to(additive->weight, 1000), additive->mask}, out,
            NULL);
}

static void subtract_pose(const skel_pose *pose, const skel_pose *reference, skel_pose *out) {
    combine(COMBINE_SUBTRACT, pose, (skel_layer){reference, 1, NULL}, out, NULL);
}

#endif
