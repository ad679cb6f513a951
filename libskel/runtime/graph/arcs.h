/* Blends that do not flip.
 *
 * A blend of two rotations takes the short arc between them. As they drift through 180 degrees apart, the other arc
 * becomes the short one, and the result jumps. No rule without memory avoids that. So a character remembers, for each
 * joint that is far apart in one of its blends, which arc it took, and keeps to it. Such joints are few, and the kernel
 * only points them out. */
#ifndef SKEL_ARCS_H
#define SKEL_ARCS_H

#include "kernels/kernels.h"

typedef struct arc {
    uint32_t key, joint;
    int8_t turn[4]; /* roughly, and with the sign that chooses the arc: the quaternion from one rotation to the other */
    float detour[3]; /* a rotation vector that dies away: what is left of a change of arcs */
} arc;

/* Those of one blend lie together, in the order of their joints. */
typedef struct arc_list {
    arc *items;
    uint32_t count;
} arc_list;

/* Past this, a joint is not remembered. */
static inline uint32_t most_arcs(const skel_skeleton *skeleton) {
    return 32 + skeleton->joint_count;
}

typedef struct arc_work {
    arc_list before, after;
    uint32_t capacity;
    float seconds;  /* between the two */
    far_joint *far; /* room for each joint twice */
} arc_work;

/* The two halves of a blend in which there are such joints. The first reads those that are remembered, since the kernel
 * may write over its inputs, and the second blends them and those from there to `end` again. */
arc_list skel_arcs_recall(arc_work *work, uint32_t key, const skel_pose *base, const skel_layer *layer,
                          uint32_t joint_count);
void skel_arcs_follow(arc_work *work, uint32_t key, arc_list known, const far_joint *end, skel_pose *out);

/* As skel_pose_override, for a weight from 0 to 1. */
static inline void arcs_blend(arc_work *work, const kernel_table *table, uint32_t key, const skel_pose *base,
                              const skel_layer *layer, skel_pose *out) {
    const arc_list known =
        work->before.count ? skel_arcs_recall(work, key, base, layer, out->joint_count) : (arc_list){0};
    const far_joint *end = table->blend_near(base, layer, out, work->far + known.count);
    if (end != work->far) skel_arcs_follow(work, key, known, end, out);
}

/* The same for one joint's rotation. */
void skel_arcs_blend_joint(arc_work *work, uint32_t key, const far_joint *pair, skel_pose *out);

#endif
