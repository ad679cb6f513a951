/* Two-bone and aim IK, with a character in each lane. One character alone waits on the longest chain of roots and
 * products, so the formulas are arranged to keep that short. */
#ifndef SKEL_KERNELS_LIMBS_H
#define SKEL_KERNELS_LIMBS_H

#include "kernels/geometry.h"
#include "modifiers/jobs.h"

/* Follows a swing onto the unit `axis` with the roll about that which takes `side`, as swung, towards `pole`.
 *
 * Across the axis, the swing does what a reflection along `half` does. The roll is (sine axis, cosine), and the product
 * of the quaternions (axis, 0) and (from x half, from . half) is (half, 0). */
INLINE wide_turn roll_towards(wide_swing swing, wide3 axis, wide3 side, wide3 pole) {
    const wide3 across = xyz_cross(pole, axis);
    const wide_mask has_pole = wide_less(wide_times(xyz_square(pole), NEARLY_PARALLEL), xyz_square(across));
    if (!any_lane(has_pole)) return swing.turn;
    const wide3 swung = xyz_madd(swing.half, wide_times(xyz_dot(side, swing.half), -2), xyz_scale(side, swing.square));
    const wide x = xyz_dot(swung, xyz_cross(axis, across)), y = xyz_dot(swung, across);
    const half_angle roll = half_angle_of(x, y, plane_length(x, y));
    const wide_turn kept = turn_scale(swing.turn, roll.cosine);
    const wide_turn rolled = turn_of(xyz_madd(swing.half, roll.sine, turn_axis(kept)), kept.at[3]);
    return LIKELY(all_lanes(has_pole)) ? rolled : turn_select(has_pole, rolled, swing.turn);
}

/* ---- Two bones ---- */

/* In any space without scale or shear. The hinge is a unit. */
typedef struct wide_limb {
    wide3 upper, lower, target, hinge;
} wide_limb;

typedef struct limb_bend {
    wide cosine, sine; /* of the turn about the hinge that puts the end as far away as the target */
    wide3 end;         /* where it then is */
    wide square;       /* of that */
    wide lengths;      /* the sum of the bones' squares */
    wide_mask reaches;
} limb_bend;

/* |upper + lower|^2 = |upper|^2 + |lower|^2 + 2 upper . lower, so the target's distance says what that dot product must
 * be. A turn leaves its part along the hinge as it is, and the rest is radius * cos(angle). */
INLINE limb_bend bend_limb(const wide_limb *limb) {
    const wide zero = wide_splat(0), one = wide_splat(1);
    limb_bend bend;
    bend.lengths = wide_add(xyz_square(limb->upper), xyz_square(limb->lower));
    const wide lower_along = xyz_dot(limb->hinge, limb->lower);
    const wide along = wide_mul(xyz_dot(limb->hinge, limb->upper), lower_along);
    /* (x, y) is the angle between the bones as seen along the hinge, and (wanted, height) what it should be. */
    const wide x = wide_sub(xyz_dot(limb->upper, limb->lower), along);
    const wide y = xyz_dot(xyz_cross(limb->upper, limb->lower), limb->hinge);
    const wide square = wide_madd(x, x, wide_mul(y, y)), radius = wide_sqrt(square);
    const wide needed = wide_msub(wide_sub(xyz_square(limb->target), bend.lengths), wide_splat(0.5f), along);
    const wide wanted = wide_flip_sign(wide_min(wide_size(needed), radius), needed);
    const wide height = wide_sqrt(wide_max(wide_nmadd(needed, needed, square), zero));
    const wide_mask can_bend = is_over(square, 1e-30f);
    const wide inverse = wide_select(can_bend, wide_div(one, square), zero);
    const wide by_x = wide_mul(x, inverse), by_y = wide_mul(y, inverse);
    bend.cosine = wide_madd(height, by_y, wide_madd(wanted, by_x, wide_select(can_bend, zero, one)));
    bend.sine = wide_msub(height, by_x, wide_mul(wanted, by_y));

    const wide3 kept = xyz_scale(limb->hinge, lower_along);
    bend.end = xyz_madd(xyz_cross(limb->hinge, limb->lower), bend.sine,
                        xyz_madd(xyz_sub(limb->lower, kept), bend.cosine, xyz_add(limb->upper, kept)));
    /* The formula above gives the square long before the end is known, but cancels as the limb folds. */
    bend.square = wide_madd(wide_add(wanted, along), wide_splat(2), bend.lengths);
    const wide_mask cancels = wide_less(bend.square, wide_times(bend.lengths, 0.1f));
    if (!LIKELY(!any_lane(cancels))) bend.square = wide_select(cancels, xyz_square(bend.end), bend.square);
    bend.reaches = wide_less(wide_size(needed), wide_madd(bend.lengths, wide_splat(1e-5f), radius));
    return bend;
}

/* The turn that takes the bent limb's end to the target. `pole` may be NULL. */
INLINE wide_turn swing_limb(const wide_limb *limb, const limb_bend *bend, const wide3 *pole) {
    const wide3 knee_side = xyz_cross(bend->end, limb->hinge), to = xyz_unit(limb->target);
    const wide_swing swing = swing_onto(xyz_scale(bend->end, inverse_root(bend->square)), to, &knee_side);
    const wide_turn turn = pole ? roll_towards(swing, to, knee_side, *pole) : swing.turn;
    const wide_mask is_folded =
        wide_less(wide_min(bend->square, xyz_square(limb->target)), wide_times(bend->lengths, NEARLY_PARALLEL));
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

INLINE wide_turn weighted_turn(wide_turn turn, wide weight) {
    const wide_mask is_partial = is_below(weight, 1);
    if (LIKELY(!any_lane(is_partial))) return turn;
    return turn_select(is_partial, turn_part(turn, wide_sqrt(turn_square(turn)), weight), turn);
}

/* ---- Goals ---- */

/* The space that a joint's turn is found in. That is its parent's, where scale above it does not show. A pose with no
 * scale at all has the same lengths and angles in the model's, so only its results need change their space. */
typedef struct solving_space {
    bool is_rigid;
    wide_frame parent;
    wide_space inverse;
} solving_space;

INLINE solving_space space_above(lane_poses of, const skel_skeleton *skeleton, int joint, bool is_rigid) {
    solving_space self = {is_rigid, .parent = joint_frames(of, parent_of(skeleton, joint))};
    if (is_rigid) return self;
    self.inverse = space_of(&self.parent);
    const wide factor = wide_div(wide_splat(1), self.inverse.determinant);
    UNROLLED
    for (int i = 0; i < 3; i++) self.inverse.rows[i] = xyz_scale(self.inverse.rows[i], factor);
    return self;
}

INLINE wide3 from_model(const solving_space *self, wide3 v) {
    return self->is_rigid ? v : into_space(&self->inverse, v);
}

INLINE wide3 back_to_model(const solving_space *self, wide3 v) {
    return self->is_rigid ? v : out_of_frame(&self->parent, v);
}

/* A joint's rotations after a part of a turn in that space. */
INLINE wide_turn rotations_after(lane_poses of, const solving_space *self, int joint, wide_turn turn, wide weight,
                                 uint32_t *sound) {
    turn = weighted_turn(turn, weight);
    const wide square = turn_square(turn);
    const wide_space transposed = {{self->parent.axes[0], self->parent.axes[1], self->parent.axes[2]}, square};
    if (self->is_rigid) turn = turn_of(into_space(&transposed, turn_axis(turn)), turn.at[3]);
    return turned_rotations(of, joint, turn, square, sound);
}

/* An axis of turning as a unit, in a space that is a mirror's if `determinant` is negative. */
INLINE wide3 unit_axis(wide3 axis, wide square, wide determinant) {
    return xyz_scale(axis, wide_flip_sign(inverse_root(square), determinant));
}

INLINE wide_limb load_limb(lane_poses of, const solving_space *space, const skel_two_bone_ik *goal, wide3 pole) {
    const wide_frame middle = joint_frames(of, goal->middle);
    const wide3 own = load_member(goal->hinge, sizeof *goal, of.is_alone), top = joint_frames(of, goal->upper).origin;
    const wide3 hinge = from_model(space, space->is_rigid ? out_of_frame(&middle, own) : axis_out_of(&middle, own));
    const wide square = xyz_square(space->is_rigid ? own : hinge);
    wide_limb limb = {from_model(space, xyz_sub(middle.origin, top)),
                      from_model(space, xyz_sub(joint_frames(of, goal->end).origin, middle.origin)),
                      from_model(space, xyz_sub(load_member(goal->target, sizeof *goal, of.is_alone), top)),
                      space->is_rigid ? xyz_scale(hinge, inverse_root(square))
                                      : unit_axis(hinge, square, space->inverse.determinant)};
    const wide_mask lacks_hinge = is_below(square, FLT_MIN);
    if (any_lane(lacks_hinge)) limb.hinge = xyz_select(lacks_hinge, xyz_unit(hinge_as_bent(&limb, pole)), limb.hinge);
    return limb;
}

INLINE uint32_t solve_two_bones(lane_poses of, const skel_skeleton *skeleton, const skel_two_bone_ik *goal, wide weight,
                                bool is_rigid) {
    const solving_space space = space_above(of, skeleton, goal->upper, is_rigid);
    const wide3 pole = from_model(&space, load_member(goal->pole, sizeof *goal, of.is_alone));
    const wide_limb limb = load_limb(of, &space, goal, pole);
    const limb_bend bend = bend_limb(&limb);
    uint32_t sound = wide_mask_bits(is_below(xyz_square(limb.target), FLT_MAX));
    const wide_turn swung = rotations_after(of, &space, goal->upper, swing_limb(&limb, &bend, &pole), weight, &sound);

    const solving_space thigh = space_above(of, skeleton, goal->middle, is_rigid);
    wide3 hinge = from_model(&thigh, back_to_model(&space, limb.hinge));
    if (!is_rigid)
        hinge =
            unit_axis(hinge, xyz_square(hinge), wide_flip_sign(space.inverse.determinant, thigh.inverse.determinant));
    const wide_turn knee = turn_by_angle(hinge, bend.cosine, bend.sine, wide_splat(1));
    const wide_turn bent = rotations_after(of, &thigh, goal->middle, knee, weight, &sound);
    store_rotations(of, goal->upper, swung, sound & wide_mask_bits(is_over(weight, 0)));
    store_rotations(of, goal->middle, bent, sound & wide_mask_bits(is_over(weight, 0)));
    return sound & wide_mask_bits(bend.reaches);
}

/* ---- Aiming ---- */

INLINE uint32_t solve_aims(lane_poses of, const skel_skeleton *skeleton, const skel_aim_ik *goal, wide weight,
                           bool is_rigid) {
    const wide_frame own = joint_frames(of, goal->joint);
    const solving_space space = space_above(of, skeleton, goal->joint, is_rigid);
    const wide3 own_forward = load_member(goal->forward, sizeof *goal, of.is_alone);
    const wide3 forward = from_model(&space, out_of_frame(&own, own_forward));
    const wide3 target = from_model(&space, xyz_sub(load_member(goal->target, sizeof *goal, of.is_alone), own.origin));
    const wide3 to = xyz_unit(target);
    const wide square = xyz_square(is_rigid ? own_forward : forward);
    const wide_swing swing = swing_onto(xyz_scale(forward, inverse_root(square)), to, NULL);
    const wide3 up = from_model(&space, out_of_frame(&own, load_member(goal->up, sizeof *goal, of.is_alone)));
    const wide3 pole = from_model(&space, load_member(goal->pole, sizeof *goal, of.is_alone));
    const wide_turn turn = roll_towards(swing, to, up, pole);

    uint32_t sound = sound_lanes(square) & sound_lanes(xyz_square(target));
    const wide_turn rotation = rotations_after(of, &space, goal->joint, turn, weight, &sound);
    store_rotations(of, goal->joint, rotation, sound & wide_mask_bits(is_over(weight, 0)));
    return sound;
}

/* ---- For the table ---- */

INLINE lane_poses lanes_of(const skel_ik_batch *all, bool is_alone) {
    return (lane_poses){all->local_poses, all->model_from_joint, all->stride, is_alone};
}

INLINE wide load_weights(const skel_ik_batch *all) {
    return all->weights ? wide_load(all->weights) : wide_splat(1);
}

static uint32_t reach_with_limbs(const skel_ik_batch *all, const skel_skeleton *skeleton, const void *goals) {
    return solve_two_bones(lanes_of(all, false), skeleton, goals, load_weights(all), false);
}

static uint32_t aim_joints(const skel_ik_batch *all, const skel_skeleton *skeleton, const void *goals) {
    return solve_aims(lanes_of(all, false), skeleton, goals, load_weights(all), false);
}

static bool reach_with_limb(skel_pose *pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                            const void *goal, float weight) {
    const lane_poses of = {&pose, model_from_joint, 0, true};
    return 1 & (pose->plane_count == PLANES_RIGID ? solve_two_bones(of, skeleton, goal, wide_splat(weight), true)
                                                  : solve_two_bones(of, skeleton, goal, wide_splat(weight), false));
}

static bool aim_joint(skel_pose *pose, const skel_skeleton *skeleton, const skel_matrix *model_from_joint,
                      const void *goal, float weight) {
    const lane_poses of = {&pose, model_from_joint, 0, true};
    return 1 & (pose->plane_count == PLANES_RIGID ? solve_aims(of, skeleton, goal, wide_splat(weight), true)
                                                  : solve_aims(of, skeleton, goal, wide_splat(weight), false));
}

#endif
