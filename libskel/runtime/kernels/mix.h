/* The weighted mean of any number of poses. Each rotation takes the sign that is nearer to the sum of those before. */
#ifndef SKEL_KERNELS_MIX_H
#define SKEL_KERNELS_MIX_H

#include "kernels/blend.h"

#include <float.h>

/* ---- Weights that differ from joint to joint ---- */

/* The rest pose takes part in every mean, with a weight that shows only where there is no other. */
#define REST_WEIGHT 1e-15f
#define HEAVIEST 1e30f

typedef struct mixture {
    const skel_layer *layers, *end;
    const skel_skeleton *skeleton;
    float scale; /* takes the sum of the weights to 1 */
} mixture;

INLINE float mixed_weight(const mixture *of, const skel_layer *layer) {
    return held_up_to(layer->weight, HEAVIEST) * of->scale;
}

INLINE wide reciprocal(wide positive) {
    return wide_rsqrt(wide_mul(positive, positive));
}

INLINE void mix_lanes(const mixture *of, uint32_t plane_count, uint32_t joint, plane *out) {
    const uint32_t block = joint / LANES, lane = joint % LANES, rest_planes = of->skeleton->plane_count;
    const plane *rest = ITEMS(plane, of->skeleton->rest) + block * rest_planes;
    wide total = wide_splat(REST_WEIGHT), sums[PLANES_SHEARED], rotation[4];
    UNROLLED
    for (uint32_t i = 0; i < plane_count; i++)
        sums[i] = wide_mul(load_plane(rest, i < PLANES_RIGID ? PLANES_RIGID : rest_planes, i, lane), total);
    for (const skel_layer *layer = of->layers; layer < of->end; layer++) {
        const plane *planes = (const plane *)layer->pose->blocks[block];
        const uint32_t own_planes = plane_count == PLANES_RIGID ? PLANES_RIGID : layer->pose->plane_count;
        const wide weight = masked_weight(mixed_weight(of, layer), layer->mask ? layer->mask->joints : NULL, joint);
        load_rotation(planes, lane, rotation);
        const wide signed_weight = wide_flip_sign(weight, wide_dot(sums, rotation, 4));
        UNROLLED
        for (uint32_t i = 0; i < plane_count; i++)
            sums[i] = i < 4 ? wide_madd(rotation[i], signed_weight, sums[i])
                            : wide_madd(load_plane(planes, own_planes, i, lane), weight, sums[i]);
        total = wide_add(total, weight);
    }
    const wide share = reciprocal(total);
    UNROLLED
    for (uint32_t i = PLANE_TRANSLATION; i < plane_count; i++) wide_store(out[i] + lane, wide_mul(sums[i], share));
    store_rotation(out, lane, sums);
}

static void mix_tracks(const mixture *of, skel_pose *out) {
    for (uint32_t first = 0; first < out->track_count; first += WIDTH) {
        float rest[WIDTH] = {0};
        for (uint32_t i = 0; i < WIDTH && first + i < out->track_count; i++)
            rest[i] = ITEMS(stored_track, of->skeleton->tracks)[first + i].rest;
        wide total = wide_splat(REST_WEIGHT), sum = wide_mul(wide_load(rest), total);
        for (const skel_layer *layer = of->layers; layer < of->end; layer++) {
            const wide weight = masked_weight(mixed_weight(of, layer), layer->mask ? layer->mask->tracks : NULL, first);
            sum = wide_madd(wide_load((const float *)layer->pose->tracks + first), weight, sum);
            total = wide_add(total, weight);
        }
        wide_store((float *)out->tracks + first, wide_mul(sum, reciprocal(total)));
    }
}

static void mix_masked(const mixture *of, uint32_t plane_count, skel_pose *out) {
    for (uint32_t joint = 0; joint < out->joint_count; joint += WIDTH) {
        if (plane_count == PLANES_RIGID)
            mix_lanes(of, PLANES_RIGID, joint, out->blocks[joint / LANES]);
        else if (plane_count == PLANES_SCALED)
            mix_lanes(of, PLANES_SCALED, joint, out->blocks[joint / LANES]);
        else
            mix_lanes(of, PLANES_SHEARED, joint, out->blocks[joint / LANES]);
    }
}

/* ---- The same weights for every joint ---- */

/* A pose, and its share of the whole. */
typedef struct mix_term {
    wide share;
    pose_block *blocks;
    uint32_t plane_count;
} mix_term;

enum { MOST_MIX_TERMS = 32 };

/* Each sign waits for the sum before it, so this many vectors go side by side. */
enum { SIDE_BY_SIDE = WIDTH < LANES ? 2 : 1 };

INLINE void sum_rotations(const mix_term *term, const mix_term *end, uint32_t block, uint32_t lane, plane *out) {
    wide sums[SIDE_BY_SIDE][4];
    const float *from = term->blocks[block][0] + lane;
    UNROLLED
    for (int i = 0; i < 4 * SIDE_BY_SIDE; i++)
        sums[i / 4][i % 4] = wide_mul(wide_load(from + i % 4 * LANES + i / 4 * WIDTH), term->share);
    while (++term != end) {
        from = term->blocks[block][0] + lane;
        UNROLLED
        for (int v = 0; v < SIDE_BY_SIDE; v++) {
            const float *x = from + v * WIDTH;
            const wide rotation[4] = {wide_load(x), wide_load(x + LANES), wide_load(x + 2 * LANES),
                                      wide_load(x + 3 * LANES)};
            const wide share = wide_flip_sign(term->share, wide_dot(sums[v], rotation, 4));
            UNROLLED
            for (int i = 0; i < 4; i++) sums[v][i] = wide_madd(rotation[i], share, sums[v][i]);
        }
    }
    UNROLLED
    for (int i = 0; i < 4 * SIDE_BY_SIDE; i++) wide_store(out[i % 4] + lane + i / 4 * WIDTH, sums[i / 4][i % 4]);
}

/* The translations, scales or shears of a block. */
INLINE const float *three_planes(const mix_term *of, uint32_t block, uint32_t first_plane) {
#define ONES 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1
    static const plane defaults[PLANES_SHEARED - PLANE_SCALE] = {{ONES}, {ONES}, {ONES}};
#undef ONES
    const bool has_them = first_plane == PLANE_TRANSLATION || first_plane < of->plane_count;
    return has_them ? of->blocks[block][first_plane] : defaults[first_plane - PLANE_SCALE];
}

INLINE void sum_three_planes(const mix_term *term, const mix_term *end, uint32_t block, uint32_t first_plane,
                             plane *out) {
    wide sums[3 * LANES / WIDTH];
    const float *from = three_planes(term, block, first_plane);
    UNROLLED
    for (int i = 0; i < 3 * LANES / WIDTH; i++) sums[i] = wide_mul(wide_load(from + i * WIDTH), term->share);
    while (++term != end) {
        from = three_planes(term, block, first_plane);
        UNROLLED
        for (int i = 0; i < 3 * LANES / WIDTH; i++)
            sums[i] = wide_madd(wide_load(from + i * WIDTH), term->share, sums[i]);
    }
    UNROLLED
    for (int i = 0; i < 3 * LANES / WIDTH; i++) wide_store((float *)out + first_plane * LANES + i * WIDTH, sums[i]);
}

INLINE void normalize_rotations(plane *planes, uint32_t lane) {
    wide rotation[4];
    load_rotation((const plane *)planes, lane, rotation);
    store_rotation(planes, lane, rotation);
}

/* The shares sum to 1, so there is nothing to divide by, and no need of the rest pose. */
static void mix_terms(const mix_term *terms, const mix_term *end, uint32_t plane_count, skel_pose *out) {
    const uint32_t joint_count = out->joint_count;
    pose_block *blocks = out->blocks;
    for (uint32_t joint = 0; joint < joint_count; joint += SIDE_BY_SIDE * WIDTH)
        sum_rotations(terms, end, joint / LANES, joint % LANES, blocks[joint / LANES]);
    /* Normalising is mostly waiting, which the other planes fill. */
    for (uint32_t block = 0; block < blocks_for(joint_count); block++) {
        UNROLLED
        for (uint32_t lane = 0; lane < LANES; lane += WIDTH)
            if (block * LANES + lane < joint_count) normalize_rotations(blocks[block], lane);
        sum_three_planes(terms, end, block, PLANE_TRANSLATION, blocks[block]);
        for (uint32_t first = PLANE_SCALE; first < plane_count; first += 3)
            sum_three_planes(terms, end, block, first, blocks[block]);
    }
}

/* Returns the end of the terms, of which there are none unless every joint has the same. */
INLINE mix_term *list_terms(const mixture *of, mix_term *terms) {
    mix_term *end = terms;
    for (const skel_layer *layer = of->layers; layer < of->end; layer++) {
        const float share = mixed_weight(of, layer);
        if (share < REST_WEIGHT) continue;
        if (layer->mask || end == terms + MOST_MIX_TERMS) return terms;
        *end++ = (mix_term){wide_splat(share), layer->pose->blocks, layer->pose->plane_count};
    }
    return end;
}

static void mix_poses(const skel_layer *layers, int count, const skel_skeleton *skeleton, skel_pose *out) {
    uint32_t plane_count = skeleton->plane_count;
    float total = 0;
    for (int i = 0; i < count; i++) {
        if (layers[i].pose->plane_count > plane_count) plane_count = layers[i].pose->plane_count;
        total += held_up_to(layers[i].weight, HEAVIEST);
    }
    const mixture of = {layers, count ? layers + count : layers, skeleton, 1 / (total > FLT_MIN ? total : FLT_MIN)};
    mix_term terms[MOST_MIX_TERMS];
    const mix_term *end = total > FLT_MIN ? list_terms(&of, terms) : terms;
    if (end != terms)
        mix_terms(terms, end, plane_count, out);
    else
        mix_masked(&of, plane_count, out);
    out->plane_count = plane_count;
    if (out->track_count) mix_tracks(&of, out);
}

#endif
