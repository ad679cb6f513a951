/* Swings one character's springs, with a joint in each lane. The joints of one tier do not depend on one another. */
#ifndef SKEL_KERNELS_SPRINGS_H
#define SKEL_KERNELS_SPRINGS_H

#include "kernels/geometry.h"
#include "kernels/model.h"
#include "modifiers/jobs.h"

/* Some neighbours among the joints. Lanes beyond them read the next, or the padding, and write nothing. */
typedef struct spring_lanes {
    const spring_job *job;
    const spring_set *set;
    int first, count;
    wide_mask is_live;
} spring_lanes;

INLINE spring_lanes spring_lanes_at(const spring_job *job, int first, int end) {
    static const plane numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (spring_lanes){job, job->springs, first, end - first < WIDTH ? end - first : WIDTH,
                          is_below(wide_load(numbers), (float)(end - first))};
}

INLINE wide setting(const spring_lanes *of, int index) {
    return wide_load(spring_column(of->set, of->set->settings, index) + of->first);
}

INLINE wide3 setting_xyz(const spring_lanes *of, int index) {
    RETURN_EACH(wide3, 3, setting(of, index + i));
}

INLINE wide remembered(const spring_lanes *of, int index) {
    return wide_load(spring_column(of->set, of->job->memory, index) + of->first);
}

INLINE wide3 remembered_xyz(const spring_lanes *of, int index) {
    RETURN_EACH(wide3, 3, remembered(of, index + i));
}

INLINE wide_turn remembered_turn(const spring_lanes *of, int index) {
    RETURN_EACH(wide_turn, 4, remembered(of, index + i));
}

INLINE void remember(const spring_lanes *of, int index, const wide *values, int count) {
    UNROLLED
    for (int i = 0; i < count; i++)
        wide_store(spring_column(of->set, of->job->memory, index + i) + of->first,
                   wide_select(of->is_live, values[i], remembered(of, index + i)));
}

INLINE wide gather_plane(const spring_lanes *of, uint32_t index) {
    const float *first = (const float *)of->job->pose->blocks + (size_t)index * LANES;
    float lanes[WIDTH];
    UNROLLED
    for (int lane = 0; lane < WIDTH; lane++) lanes[lane] = first[of->set->places[of->first + lane]];
    return wide_load(lanes);
}

INLINE void gather_matrices(const skel_matrix *all, const int32_t *indices, wide m[3][4]) {
    skel_matrix copies[WIDTH];
    UNROLLED
    for (int lane = 0; lane < WIDTH; lane++) copies[lane] = all[indices[lane]];
    load_matrices(copies, m);
}

/* ---- One step ---- */

typedef struct spring_bone {
    wide3 head;
    wide length;
} spring_bone;

INLINE wide3 at_length(spring_bone bone, wide3 tail) {
    const wide3 way = xyz_sub(tail, bone.head);
    return xyz_madd(way, wide_mul(bone.length, inverse_root(xyz_square(way))), bone.head);
}

/* Each collider in turn pushes a tail out to its surface, and the bone then takes it back to its length. */
INLINE wide3 collide(const spring_lanes *of, const spring_tier *tier, spring_bone bone, wide3 tail) {
    const uint32_t live = (1u << of->count) - 1;
    const float *reaches = tier->reaches + (of->first - tier->first);
    for (int i = 0; i < tier->collider_count; i++, reaches += tier->end - tier->first) {
        const placed_collider *each = &of->job->colliders[tier->colliders[i]];
        wide3 away = xyz_sub(tail, xyz_splat(each->start));
        if (each->inverse_square > 0) {
            const wide3 axis = xyz_splat(each->axis);
            const wide along = wide_times(xyz_dot(away, axis), each->inverse_square);
            away = xyz_sub(away, xyz_scale(axis, wide_min(wide_max(along, wide_splat(0)), wide_splat(1))));
        }
        const wide reach = wide_load(reaches), square = xyz_square(away);
        const wide_mask touches = wide_less(square, wide_mul(reach, reach));
        if (!(wide_mask_bits(touches) & live)) continue;
        const wide push = wide_sub(wide_mul(reach, inverse_root(square)), wide_splat(1));
        tail = xyz_select(touches, at_length(bone, xyz_madd(away, push, tail)), tail);
    }
    return tail;
}

/* VRM's rule, with a wind that is to the drag what moving against it would be:
 *
 *     next = tail + (1 - drag) (tail - tail before) + (stiffness * bone's direction + gravity + drag * wind) * step */
INLINE wide3 move_tails(const spring_lanes *of, wide3 direction, wide3 *tail) {
    const spring_job *job = of->job;
    wide m[3][4];
    if (of->set->center_count == 1)
        splat_matrix(job->carries, m);
    else
        gather_matrices(job->carries, of->set->centers_of + of->first, m);
    const wide_frame carry = frame_of(m), model_from_world = load_frames(&job->model_from_world, 0, true);
    *tail = xyz_add(out_of_frame(&carry, remembered_xyz(of, SPRING_TAIL)), carry.origin);
    const wide drag = setting(of, SPRING_DRAG);
    const wide3 outer = xyz_madd(xyz_splat(job->wind), drag, setting_xyz(of, SPRING_GRAVITY));
    const wide3 pull = xyz_madd(direction, setting(of, SPRING_STIFFNESS), out_of_frame(&model_from_world, outer));
    const wide3 way = out_of_frame(&carry, remembered_xyz(of, SPRING_WAY));
    return xyz_madd(pull, wide_splat(SPRING_STEP), xyz_madd(way, wide_sub(wide_splat(1), drag), *tail));
}

/* A joint with no length to swing, or whose numbers are no longer finite, is left as its clips have it. */
INLINE void step_lanes(const spring_lanes *of, const spring_tier *tier) {
    const spring_job *job = of->job;
    const uint32_t plane_count = job->pose->plane_count;
    wide parts[PLANES_SHEARED], local[3][4], above[3][4];
    for (uint32_t i = 0; i < plane_count; i++) parts[i] = gather_plane(of, i);
    local_matrices(parts, plane_count, local);
    gather_matrices(job->frames, of->set->parents + of->first, above);
    const wide_frame own = frame_of(local), parent = frame_of(above);
    const wide3 in_parent = out_of_frame(&own, setting_xyz(of, SPRING_BONE)), still = out_of_frame(&parent, in_parent);
    const spring_bone bone = {xyz_add(out_of_frame(&parent, own.origin), parent.origin), wide_sqrt(xyz_square(still))};

    wide3 tail = xyz_add(bone.head, still), way = xyz_splat((const float[]){0, 0, 0});
    wide_turn turn = no_turn();
    if (!job->starts) {
        wide3 before;
        const wide3 moved = move_tails(of, xyz_scale(still, wide_div(wide_splat(1), bone.length)), &before);
        const wide3 next = collide(of, tier, bone, at_length(bone, moved));
        const wide_space space = space_of(&parent);
        const wide3 wanted =
            xyz_scale(into_space(&space, xyz_sub(next, bone.head)), wide_div(wide_splat(1), space.determinant));
        const wide_turn swing = turn_unit(swing_onto(xyz_unit(in_parent), xyz_unit(wanted), NULL).turn);
        const wide_mask is_finite = is_below(turn_square(swing), 2);
        turn = turn_select(is_finite, swing, turn);
        way = xyz_select(is_finite, xyz_sub(next, before), way);
        tail = xyz_select(is_finite, next, tail);
    }
    remember(of, SPRING_TURN_BEFORE, job->starts ? turn.at : remembered_turn(of, SPRING_TURN).at, 4);
    remember(of, SPRING_TURN, turn.at, 4);
    remember(of, SPRING_TAIL, tail.at, 3);
    remember(of, SPRING_WAY, way.at, 3);

    if (tier->is_last) return;
    const wide_turn rotation = turn_after(turn, (wide_turn){{parts[0], parts[1], parts[2], parts[3]}});
    memcpy(parts, rotation.at, sizeof rotation.at);
    local_matrices(parts, plane_count, local);
    multiply_matrices(above, local, above);
    store_matrices(job->frames + of->set->anchor_count + of->first, 1, above);
}

static void step_springs(const spring_job *job) {
    const spring_set *set = job->springs;
    for (const spring_tier *tier = set->tiers; tier < set->tiers + set->tier_count; tier++) {
        for (int first = tier->first; first < tier->end; first += WIDTH) {
            const spring_lanes lanes = spring_lanes_at(job, first, tier->end);
            step_lanes(&lanes, tier);
        }
    }
}

/* ---- Showing ---- */

/* Turns the pose's joints as they are `fraction` of the way from the step before the last to the last. */
static void show_springs(const spring_job *job, float fraction) {
    const spring_set *set = job->springs;
    for (int first = 0; first < set->joint_count; first += WIDTH) {
        const spring_lanes of = spring_lanes_at(job, first, set->joint_count);
        const wide_turn before = remembered_turn(&of, SPRING_TURN_BEFORE), last = remembered_turn(&of, SPRING_TURN);
        const wide same_sign = wide_flip_sign(wide_splat(1), wide_dot(before.at, last.at, 4));
        wide_turn rotation;
        UNROLLED
        for (uint32_t i = 0; i < 4; i++) rotation.at[i] = gather_plane(&of, i);
        rotation = turn_after(turn_lerp(turn_scale(before, same_sign), last, wide_splat(fraction)), rotation);
        const uint32_t sound = sound_lanes(turn_square(rotation));
        rotation = turn_unit(rotation);

        float values[4][WIDTH];
        UNROLLED
        for (int i = 0; i < 4; i++) wide_store(values[i], rotation.at[i]);
        for (int lane = 0; lane < of.count; lane++) {
            if (!(sound >> lane & 1)) continue;
            float *to = (float *)job->pose->blocks + set->places[first + lane];
            UNROLLED
            for (int i = 0; i < 4; i++) to[i * LANES] = values[i][lane];
        }
    }
}

#endif
