/* Two-bone and aim IK, with a character in each lane. Both work in the space of the parent of the first joint that they
 * turn, where scale above it does not show. */
#ifndef SKEL_KERNELS_LIMBS_H
#define SKEL_KERNELS_LIMBS_H

#include "kernels/geometry.h"
#include "modifiers/jobs.h"

/* Follows `turn` with the roll about the unit `axis` that takes `side`, as turned, towards `pole`. */
INLINE wide_turn roll_towards(wide_turn turn, wide3 axis, wide3 side, wide3 pole) {
    const wide3 across = xyz_cross(pole, axis), turned = turn_apply(turn, side);
    const wide_mask has_pole = wide_less(wide_times(xyz_square(pole), NEARLY_PARALLEL), xyz_square(across));
    const wide x = xyz_dot(turned, xyz_cross(axis, across)), y = xyz_dot(turned, across);
    return turn_select(has_pole, turn_after(turn_by_angle(axis, x, y, plane_length(x, y)), turn), turn);
}

/* ---- Two bones ---- */

/* In any space without scale or shear, in which the longer bone is about 1 long. The hinge is a unit. */
typedef struct wide_limb {
    wide3 upper, lower, target, hinge;
} wide_limb;

typedef struct limb_bend {
    wide cosine, sine; /* of the turn about the hinge that puts the end as far away as the target */
    wide3 end;         /* where it then is */
    wide_mask reaches;
} limb_bend;

/* |upper + lower|^2 = |upper|^2 + |lower|^2 + 2 upper . lower, so the target's distance says what that dot product must
 * be. A turn leaves its part along the hinge as it is, and the rest is radius * cos(angle). */
INLINE limb_bend bend_limb(const wide_limb *limb) {
    const wide3 across = xyz_cross(limb->lower, limb->hinge);
    const wide lower_along = xyz_dot(limb->hinge, limb->lower);
    const wide along = wide_mul(xyz_dot(limb->hinge, limb->upper), lower_along);
    /* (x, y) is the angle between the bones as seen along the hinge, and (wanted, height) what it should be. */
    const wide x = wide_sub(xyz_dot(limb->upper, limb->lower), along), y = xyz_dot(limb->upper, across);
    const wide square = wide_madd(x, x, wide_mul(y, y)), radius = wide_sqrt(square);
    const wide lengths = wide_add(xyz_square(limb->upper), xyz_square(limb->lower));
    const wide needed = wide_sub(wide_times(wide_sub(xyz_square(limb->target), lengths), 0.5f), along);
    const wide wanted = wide_flip_sign(wide_min(wide_size(needed), radius), needed);
    const wide height = wide_sqrt(wide_max(wide_sub(square, wide_mul(needed, needed)), wide_splat(0)));
    const wide_mask can_bend = is_over(square, 1e-20f);
    const wide inverse = wide_div(wide_splat(1), square), zero = wide_splat(0), one = wide_splat(1);

    limb_bend bend;
    bend.cosine = wide_select(can_bend, wide_mul(wide_madd(wanted, x, wide_mul(height, y)), inverse), one);
    bend.sine = wide_select(can_bend, wide_mul(wide_sub(wide_mul(height, x), wide_mul(wanted, y)), inverse), zero);
    const wide3 kept = xyz_madd(limb->hinge, wide_mul(wide_sub(one, bend.cosine), lower_along), limb->upper);
    bend.end = xyz_sub(xyz_madd(limb->lower, bend.cosine, kept), xyz_scale(across, bend.sine));
    bend.reaches = wide_less(wide_size(needed), wide_madd(lengths, wide_splat(1e-5f), radius));
    return bend;
}

/* The turn that takes the bent limb's end to the target. `pole` may be NULL. */
INLINE wide_turn swing_limb(const wide_limb *limb, wide3 end, const wide3 *pole) {
    const wide3 knee_side = xyz_cross(end, limb->hinge), from = xyz_unit(end), to = xyz_unit(limb->target);
    const wide3 axis = xyz_cross(knee_side, from);
    wide_turn turn = turn_onto(from, to, &axis);
    if (pole) turn = roll_towards(turn, to, knee_side, *pole);
    const wide_mask is_folded = is_below(wide_min(xyz_square(end), xyz_square(limb->target)), NEARLY_PARALLEL);
    return LIKELY(!any_lane(is_folded)) ? turn : turn_select(is_folded, no_turn(), turn);
}

/* A straight limb has no plane of its own, so it bends towards the pole, or else any way. */
INLINE wide3 hinge_as_bent(const wide_limb *limb, wide3 pole) {
    const wide least = wide_times(xyz_square(limb->upper), 1e-8f);
    const wide3 own = xyz_cross(limb->upper, limb->lower), by_pole = xyz_cross(pole, limb->upper);
    const wide3 hinge = xyz_select(wide_less(wide_mul(least, xyz_square(limb->lower)), xyz_square(own)), own,
                                   xyz_select(wide_less(wide_mul(least, xyz_square(pole)), xyz_square(by_pole)),
                                              by_pole, xyz_perpendicular(limb->upper)));
    return xyz_select(is_over(xyz_square(hinge), 0), hinge, xyz_splat((const float[]){1, 0, 0}));
}

/* An axis of turning, from a joint's space to the model's. A mirror between the two reverses the sense of a turn. */
INLINE wide3 axis_out_of(const wide_frame *frame, wide3 axis) {
    const wide determinant = space_of(frame).determinant;
    const wide3 result = out_of_frame(frame, axis);
    return xyz_scale(result, wide_flip_sign(wide_splat(1), determinant));
}

/* A member of each lane's struct, which is not its first: four floats are read at once. */
INLINE wide3 load_member(const float *member, size_t struct_size, bool is_alone) {
    wide four[4];
    load_fours(member - 1, struct_size / sizeof(float), is_alone, four);
    return (wide3){{four[1], four[2], four[3]}};
}

INLINE wide load_weights(const float *weights, bool is_alone) {
    return !weights ? wide_splat(1) : is_alone ? wide_splat(*weights) : wide_load(weights);
}

INLINE wide_turn weighted_turn(wide_turn turn, wide weight) {
    const wide_mask is_partial = is_below(weight, 1);
    if (LIKELY(!any_lane(is_partial))) return turn;
    return turn_select(is_partial, turn_part(turn, wide_sqrt(turn_square(turn)), weight), turn);
}

INLINE uint32_t solve_two_bones(lane_poses of, const skel_skeleton *skeleton, const skel_two_bone_ik *goal,
                                wide weight) {
    const wide_frame model_from_above = joint_frames(of, parent_of(skeleton, goal->upper));
    const wide_frame middle = joint_frames(of, goal->middle);
    const wide_space above = space_of(&model_from_above);
    const wide inverse = wide_div(wide_splat(1), above.determinant);
    const wide3 top = joint_frames(of, goal->upper).origin;
    const wide3 upper = xyz_scale(into_space(&above, xyz_sub(middle.origin, top)), inverse);
    const wide3 lower =
        xyz_scale(into_space(&above, xyz_sub(joint_frames(of, goal->end).origin, middle.origin)), inverse);
    const wide size = inverse_root(wide_max(xyz_square(upper), xyz_square(lower)));
    const wide3 target = into_space(&above, xyz_sub(load_member(goal->target, sizeof *goal, of.is_alone), top));
    const wide3 pole = xyz_scale(into_space(&above, load_member(goal->pole, sizeof *goal, of.is_alone)), inverse);
    const wide3 given = axis_out_of(&middle, load_member(goal->hinge, sizeof *goal, of.is_alone));
    wide_limb limb = {xyz_scale(upper, size), xyz_scale(lower, size), xyz_scale(target, wide_mul(inverse, size)),
                      xyz_scale(into_space(&above, given), wide_size(inverse))};
    const wide_mask lacks_hinge = is_below(xyz_square(limb.hinge), FLT_MIN);
    if (any_lane(lacks_hinge)) limb.hinge = xyz_select(lacks_hinge, hinge_as_bent(&limb, pole), limb.hinge);
    limb.hinge = xyz_unit(limb.hinge);

    const wide_frame model_from_thigh = joint_frames(of, parent_of(skeleton, goal->middle));
    const wide_space thigh = space_of(&model_from_thigh);
    const wide3 hinge = xyz_scale(into_space(&thigh, out_of_frame(&model_from_above, limb.hinge)),
                                  wide_flip_sign(wide_div(wide_splat(1), wide_size(thigh.determinant)), inverse));
    const limb_bend bend = bend_limb(&limb);
    const wide_turn swing = swing_limb(&limb, bend.end, &pole);
    const wide_turn knee = turn_by_angle(xyz_unit(hinge), bend.cosine, bend.sine, wide_splat(1));

    uint32_t sound = wide_mask_bits(is_below(xyz_square(limb.target), FLT_MAX));
    const wide_turn rotations[2] = {turned_rotations(of, goal->upper, weighted_turn(swing, weight), &sound),
                                    turned_rotations(of, goal->middle, weighted_turn(knee, weight), &sound)};
    store_rotations(of, goal->upper, rotations[0], sound & wide_mask_bits(is_over(weight, 0)));
    store_rotations(of, goal->middle, rotations[1], sound & wide_mask_bits(is_over(weight, 0)));
    return sound & wide_mask_bits(bend.reaches);
}

/* ---- Aiming ---- */

INLINE uint32_t solve_aims(lane_poses of, const skel_skeleton *skeleton, const skel_aim_ik *goal, wide weight) {
    const wide_frame model_from_above = joint_frames(of, parent_of(skeleton, goal->joint));
    const wide_frame own = joint_frames(of, goal->joint);
    wide_space above = space_of(&model_from_above);
    const wide inverse = wide_div(wide_splat(1), above.determinant);
    UNROLLED
    for (int i = 0; i < 3; i++) above.rows[i] = xyz_scale(above.rows[i], inverse);
    const wide3 forward = into_space(&above, out_of_frame(&own, load_member(goal->forward, sizeof *goal, of.is_alone)));
    const wide3 target = into_space(&above, xyz_sub(load_member(goal->target, sizeof *goal, of.is_alone), own.origin));
    const wide3 up = into_space(&above, out_of_frame(&own, load_member(goal->up, sizeof *goal, of.is_alone)));
    const wide3 pole = into_space(&above, load_member(goal->pole, sizeof *goal, of.is_alone)), to = xyz_unit(target);
    const wide_turn turn = roll_towards(turn_onto(xyz_unit(forward), to, NULL), to, up, pole);

    uint32_t sound = sound_lanes(xyz_square(forward)) & sound_lanes(xyz_square(target));
    const wide_turn rotation = turned_rotations(of, goal->joint, weighted_turn(turn, weight), &sound);
    store_rotations(of, goal->joint, rotation, sound & wide_mask_bits(is_over(weight, 0)));
    return sound;
}

/* ---- For the table ---- */

INLINE lane_poses lanes_of(const skel_ik_batch *all, bool is_alone) {
    return (lane_poses){all->local_poses, all->model_from_joint, all->stride, is_alone};
}

static uint32_t reach_with_limbs(const skel_ik_batch *all, const skel_skeleton *skeleton, const void *goals) {
    return all->count == 1 ? solve_two_bones(lanes_of(all, true), skeleton, goals, load_weights(all->weights, true))
                           : solve_two_bones(lanes_of(all, false), skeleton, goals, load_weights(all->weights, false));
}

static uint32_t aim_joints(const skel_ik_batch *all, const skel_skeleton *skeleton, const void *goals) {
    return all->count == 1 ? solve_aims(lanes_of(all, true), skeleton, goals, load_weights(all->weights, true))
                           : solve_aims(lanes_of(all, false), skeleton, goals, load_weights(all->weights, false));
}

#endif
