/* Bends legs to their goals and turns heads to theirs, with a character in each lane.
 *
 * Turns are found in model space, and all from the matrices as they were before: a joint that is to have turned by B in
 * all, under a parent that has turned by A, turns by inverse(A) * B in its parent's old space. */
#ifndef SKEL_KERNELS_POSTURE_H
#define SKEL_KERNELS_POSTURE_H

#include "kernels/limbs.h"

/* A joint's rotations after a turn in model space. For a parent of even scale s, a mirror or not, its adjugate
 * takes an axis of turning there and makes it s^2 as long. */
INLINE wide_turn turned_in_model(lane_poses of, const skel_skeleton *skeleton, int joint, wide_turn turn,
                                 uint32_t *sound) {
    const wide_frame parent = joint_frames(of, parent_of(skeleton, joint));
    const wide_space space = space_of(&parent);
    turn = turn_of(into_space(&space, turn_axis(turn)), wide_mul(turn.at[3], xyz_square(parent.axes[0])));
    return turned_rotations(of, joint, turn, turn_square(turn), sound);
}

/* The four floats that are `offset` bytes into each lane's state. */
INLINE wide_turn load_state(const posture_job *job, size_t offset, bool is_alone) {
    float copies[WIDTH][4];
    for (int lane = 0; !is_alone && lane < WIDTH; lane++)
        memcpy(copies[lane], (const char *)job->states[lane] + offset, sizeof copies[lane]);
    wide_turn four;
    load_fours(is_alone ? (const float *)job->states[0] + offset / sizeof(float) : copies[0], 4, is_alone, four.at);
    return four;
}

INLINE void plant_leg(const posture_job *job, lane_poses of, const leg *each, size_t goal_offset) {
    const wide_turn shift = load_state(job, goal_offset + offsetof(foot_goal, shift), of.is_alone);
    uint32_t sound = wide_mask_bits(is_over(shift.at[3], 0));
    if (!sound) return;
    const wide_frame knee = joint_frames(of, each->knee);
    const wide3 hip = joint_frames(of, each->hip).origin, ankle = joint_frames(of, each->foot).origin;
    const wide_limb limb = {xyz_sub(knee.origin, hip), xyz_sub(ankle, knee.origin),
                            xyz_add(xyz_sub(ankle, hip), turn_axis(shift)),
                            xyz_unit(axis_out_of(&knee, xyz_splat(each->hinge)))};
    const limb_bend bend = bend_limb(&limb);
    const wide_turn swing = swing_limb(&limb, &bend, NULL);
    const wide_turn fold = turn_by_angle(limb.hinge, bend.cosine, bend.sine, wide_splat(1));
    const wide_turn sole = load_state(job, goal_offset + offsetof(foot_goal, turn), of.is_alone);

    const int joints[3] = {each->hip, each->knee, each->foot};
    wide_turn turns[3] = {swing, fold, turn_after(turn_back(turn_after(swing, fold)), sole)};
    UNROLLED
    for (int i = 0; i < 3; i++) turns[i] = turned_in_model(of, job->skeleton, joints[i], turns[i], &sound);
    UNROLLED
    for (int i = 0; i < 3; i++) store_rotations(of, joints[i], turns[i], sound);
}

/* ---- Looking ---- */

typedef struct head_axes {
    wide3 forward, up, side;
} head_axes;

/* Pitching first and then yawing about the head's own up keeps it from rolling. Both are units. */
INLINE void find_yaw_and_pitch(const head_axes *head, wide3 way, wide_turn *yaw, wide_turn *pitch) {
    const wide x = xyz_dot(way, head->side), y = xyz_dot(way, head->up), z = xyz_dot(way, head->forward);
    const wide level = plane_length(z, x);
    *yaw = turn_unit(turn_by_angle(head->up, z, x, level));
    *pitch = turn_unit(turn_by_angle(head->side, level, wide_times(y, -1), wide_sqrt(xyz_square(way))));
}

/* The joints above the head take their shares of the turn, and the head then aims from where they have carried it. */
INLINE void turn_head(const posture_job *job, lane_poses of, const look_at *look) {
    const wide_turn goal = load_state(job, offsetof(modifier_state, look.goal), of.is_alone);
    const wide weight = goal.at[3], one = wide_splat(1);
    const uint32_t looking = wide_mask_bits(is_over(weight, 0));
    if (!looking) return;
    const wide_frame head = joint_frames(of, look->joints[look->joint_count - 1].joint);
    head_axes axes;
    axes.forward = xyz_unit(out_of_frame(&head, xyz_splat(look->forward)));
    axes.up = xyz_unit(out_of_frame(&head, xyz_splat(look->up)));
    axes.side = xyz_cross(axes.up, axes.forward);

    wide_turn yaw = no_turn(), pitch = yaw, above = yaw;
    wide3 way = turn_axis(goal), from = head.origin;
    for (int i = 0; i < look->joint_count; i++) {
        const int joint = look->joints[i].joint;
        const wide3 origin = joint_frames(of, joint).origin, bone = xyz_sub(origin, from);
        if (i) way = xyz_sub(xyz_add(way, bone), turn_apply(above, bone));
        if (i == 0 || i == look->joint_count - 1) find_yaw_and_pitch(&axes, way, &yaw, &pitch);
        const wide part = wide_times(weight, look->joints[i].share);
        const wide_turn whole = turn_after(turn_part(yaw, one, part), turn_part(pitch, one, part));
        uint32_t sound = looking;
        const wide_turn rotation =
            turned_in_model(of, job->skeleton, joint, turn_after(turn_back(above), whole), &sound);
        store_rotations(of, joint, rotation, sound);
        above = turn_unit(whole);
        from = origin;
    }
}

/* The same instructions serve one character and many, so a rollback is exact whichever way it is played. */
static void take_posture(const posture_job *job) {
    const skel_modifiers *with = job->modifiers;
    const lane_poses of = lanes_of(&job->batch, job->batch.count == 1);
    for (int i = 0; i < with->feet.leg_count; i++)
        plant_leg(job, of, &with->feet.legs[i], foot_offset(i) + offsetof(foot_state, goal));
    if (with->look.joint_count) turn_head(job, of, &with->look);
}

#endif
