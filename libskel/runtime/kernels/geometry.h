/* A direction or a rotation in each lane, by value. A rotation is a quaternion of any length, unless it is said not to
 * be, which saves a root wherever only the last of many need be a unit. */
#ifndef SKEL_KERNELS_GEOMETRY_H
#define SKEL_KERNELS_GEOMETRY_H

#include "kernels/kernels.h"
#include "kernels/lanes.h"
#include "kernels/quat.h"

#include <float.h>

typedef struct wide3 {
    wide at[3];
} wide3;

typedef struct wide_turn {
    wide at[4]; /* x, y, z, w */
} wide_turn;

#define RETURN_EACH(type, count, expression)                                                                           \
    type result;                                                                                                       \
    UNROLLED                                                                                                           \
    for (int i = 0; i < (count); i++) result.at[i] = (expression);                                                     \
    return result

/* The squared sine below which two directions count as parallel. */
#define NEARLY_PARALLEL 1e-10f

// clang-format off
INLINE wide_mask is_below(wide a, float limit) { return wide_less(a, wide_splat(limit)); }
INLINE wide_mask is_over(wide a, float limit) { return wide_less(wide_splat(limit), a); }
INLINE wide wide_times(wide a, float factor) { return wide_mul(a, wide_splat(factor)); }
INLINE wide wide_size(wide a) { return wide_flip_sign(a, a); }

INLINE wide3 xyz_splat(const float *v) { RETURN_EACH(wide3, 3, wide_splat(v[i])); }
INLINE wide3 xyz_add(wide3 a, wide3 b) { RETURN_EACH(wide3, 3, wide_add(a.at[i], b.at[i])); }
INLINE wide3 xyz_sub(wide3 a, wide3 b) { RETURN_EACH(wide3, 3, wide_sub(a.at[i], b.at[i])); }
INLINE wide3 xyz_scale(wide3 a, wide by) { RETURN_EACH(wide3, 3, wide_mul(a.at[i], by)); }
INLINE wide3 xyz_madd(wide3 a, wide by, wide3 b) { RETURN_EACH(wide3, 3, wide_madd(a.at[i], by, b.at[i])); }
INLINE wide3 xyz_select(wide_mask is_a, wide3 a, wide3 b) { RETURN_EACH(wide3, 3, wide_select(is_a, a.at[i], b.at[i])); }
INLINE wide xyz_dot(wide3 a, wide3 b) { return wide_dot(a.at, b.at, 3); }
INLINE wide xyz_square(wide3 a) { return xyz_dot(a, a); }

INLINE wide_turn turn_of(wide3 axis, wide w) { RETURN_EACH(wide_turn, 4, i < 3 ? axis.at[i % 3] : w); }
INLINE wide_turn no_turn(void) { RETURN_EACH(wide_turn, 4, wide_splat(i == 3 ? 1.0f : 0.0f)); }
INLINE wide3 turn_axis(wide_turn a) { RETURN_EACH(wide3, 3, a.at[i]); }
INLINE wide_turn turn_scale(wide_turn a, wide by) { RETURN_EACH(wide_turn, 4, wide_mul(a.at[i], by)); }
INLINE wide_turn turn_lerp(wide_turn a, wide_turn b, wide part) { RETURN_EACH(wide_turn, 4, wide_lerp(a.at[i], b.at[i], part)); }
INLINE wide_turn turn_select(wide_mask is_a, wide_turn a, wide_turn b) { RETURN_EACH(wide_turn, 4, wide_select(is_a, a.at[i], b.at[i])); }
INLINE wide turn_square(wide_turn a) { return wide_dot(a.at, a.at, 4); }
// clang-format on

/* The root and the reciprocal do not wait for each other. */
INLINE wide inverse_root(wide square) {
    return wide_mul(wide_sqrt(square), wide_div(wide_splat(1), square));
}

/* A bit for each lane in which a square is neither 0, nor too small or too large to divide by, nor NaN. */
INLINE uint32_t sound_lanes(wide square) {
    return wide_mask_bits(is_over(square, FLT_MIN)) & wide_mask_bits(is_below(square, FLT_MAX));
}

INLINE bool any_lane(wide_mask of) {
    return wide_mask_bits(of) != 0;
}

INLINE bool all_lanes(wide_mask of) {
    return wide_mask_bits(of) == (1u << WIDTH) - 1;
}

/* ---- Directions ---- */

INLINE wide3 xyz_cross(wide3 a, wide3 b) {
    wide3 result;
    cross_product(a.at, b.at, result.at);
    return result;
}

INLINE wide3 xyz_unit(wide3 a) {
    return xyz_scale(a, inverse_root(xyz_square(a)));
}

INLINE wide3 xyz_perpendicular(wide3 to) {
    const wide_mask is_x = wide_less(wide_size(to.at[0]), wide_size(to.at[1]));
    return xyz_cross(to, xyz_select(is_x, xyz_splat((const float[]){1, 0, 0}), xyz_splat((const float[]){0, 1, 0})));
}

/* ---- Rotations ---- */

/* `first` and then `second`. */
INLINE wide_turn turn_after(wide_turn second, wide_turn first) {
    wide_turn result;
    quat_product(second.at, first.at, result.at);
    return result;
}

/* Negating w gives minus the conjugate, which is the same rotation. */
INLINE wide_turn turn_back(wide_turn a) {
    return turn_of(turn_axis(a), wide_times(a.at[3], -1));
}

INLINE wide_turn turn_unit(wide_turn a) {
    return turn_scale(a, inverse_root(turn_square(a)));
}

/* Also scales `v` by the square of the turn's length. */
INLINE wide3 turn_apply(wide_turn turn, wide3 v) {
    const wide3 axis = turn_axis(turn), twice = xyz_add(axis, axis);
    const wide kept = wide_sub(wide_mul(turn.at[3], turn.at[3]), xyz_square(axis));
    return xyz_madd(xyz_cross(twice, v), turn.at[3], xyz_madd(axis, xyz_dot(twice, v), xyz_scale(v, kept)));
}

/* The sine and cosine of half of an angle, both times any one factor. */
typedef struct half_angle {
    wide sine, cosine;
} half_angle;

/* Of the point (x, y) at `radius` from the origin. The tangent of half of its angle is y / (radius + x), and also
 * (radius - x) / y; each is exact where the other cancels. */
INLINE half_angle half_angle_of(wide x, wide y, wide radius) {
    const wide_mask is_wide = is_below(x, 0);
    const wide sum = wide_add(radius, wide_size(x));
    return (half_angle){wide_select(is_wide, wide_flip_sign(sum, y), y),
                        wide_select(is_over(radius, 0), wide_select(is_wide, wide_size(y), sum), wide_splat(1))};
}

/* About a unit axis. */
INLINE wide_turn turn_by_angle(wide3 axis, wide x, wide y, wide radius) {
    const half_angle half = half_angle_of(x, y, radius);
    return turn_of(xyz_scale(axis, half.sine), half.cosine);
}

INLINE wide plane_length(wide x, wide y) {
    return wide_sqrt(wide_madd(x, x, wide_mul(y, y)));
}

/* The least turn from one unit direction to another is (from x half, from . half), where `half` is half way. */
typedef struct wide_swing {
    wide_turn turn;
    wide3 half;
    wide square; /* of that */
} wide_swing;

/* Between opposites it goes by way of `side`, or any way if that is NULL. */
INLINE wide_swing swing_onto(wide3 from, wide3 to, const wide3 *side) {
    wide3 half = xyz_add(from, to);
    wide square = xyz_square(half), along = wide_times(square, 0.5f);
    const wide_mask are_opposite = is_below(square, NEARLY_PARALLEL);
    if (!LIKELY(!any_lane(are_opposite))) {
        half = xyz_select(are_opposite, side ? *side : xyz_perpendicular(from), half);
        square = xyz_square(half);
        along = wide_select(are_opposite, wide_splat(0), along);
    }
    return (wide_swing){turn_of(xyz_cross(from, half), along), half, square};
}

/* A part of a turn, the short way: its lerp from no turn of the same length. */
INLINE wide_turn turn_part(wide_turn turn, wide length, wide part) {
    const wide_turn own = turn_scale(turn, wide_flip_sign(part, turn.at[3]));
    return turn_of(turn_axis(own), wide_madd(wide_sub(wide_splat(1), part), length, own.at[3]));
}

/* ---- Matrices ---- */

typedef struct wide_frame {
    wide3 axes[3], origin;
} wide_frame;

INLINE wide_frame frame_of(wide m[3][4]) {
    return (wide_frame){{{{m[0][0], m[1][0], m[2][0]}}, {{m[0][1], m[1][1], m[2][1]}}, {{m[0][2], m[1][2], m[2][2]}}},
                        {{m[0][3], m[1][3], m[2][3]}}};
}

INLINE wide3 out_of_frame(const wide_frame *frame, wide3 v) {
    return xyz_madd(frame->axes[2], v.at[2], xyz_madd(frame->axes[1], v.at[1], xyz_scale(frame->axes[0], v.at[0])));
}

/* The inverse of a frame's axes, times their determinant. */
typedef struct wide_space {
    wide3 rows[3];
    wide determinant;
} wide_space;

INLINE wide_space space_of(const wide_frame *frame) {
    wide_space result;
    UNROLLED
    for (int i = 0; i < 3; i++) result.rows[i] = xyz_cross(frame->axes[(i + 1) % 3], frame->axes[(i + 2) % 3]);
    result.determinant = xyz_dot(frame->axes[0], result.rows[0]);
    return result;
}

INLINE wide3 into_space(const wide_space *space, wide3 v) {
    RETURN_EACH(wide3, 3, xyz_dot(space->rows[i], v));
}

/* ---- Characters, one in each lane ---- */

/* Their local poses, and their joints' matrices. One character that is alone fills all lanes, and only the first is
 * written. */
typedef struct lane_poses {
    skel_pose *const *poses;
    const skel_matrix *model_from_joint;
    size_t stride; /* from one character's matrices to the next one's */
    bool is_alone;
} lane_poses;

/* Four floats of each lane, which are `stride` floats from those of the next. */
INLINE void load_fours(const float *from, size_t stride, bool is_alone, wide out[4]) {
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        out[i] = is_alone ? wide_splat(from[i]) : wide_load_quads(from + i * stride, 4 * stride);
    if (!is_alone) wide_transpose_quads(out);
}

INLINE wide_frame load_frames(const skel_matrix *from, size_t stride, bool is_alone) {
    wide m[3][4];
    UNROLLED
    for (int row = 0; row < 3; row++) load_fours(from->rows[row], stride * MATRIX_FLOATS, is_alone, m[row]);
    return frame_of(m);
}

/* SKEL_NONE is the model itself. */
INLINE wide_frame joint_frames(lane_poses of, int joint) {
    static const skel_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return load_frames(joint < 0 ? &identity : of.model_from_joint + joint, joint < 0 ? 0 : of.stride, of.is_alone);
}

INLINE wide_turn load_rotations(lane_poses of, int joint) {
    if (of.is_alone) {
        RETURN_EACH(wide_turn, 4, wide_splat(*pose_float(of.poses[0], joint, (uint32_t)i)));
    }
    float values[4][WIDTH];
    UNROLLED
    for (int lane = 0; lane < WIDTH; lane++) {
        const float *first = pose_float(of.poses[lane], joint, PLANE_ROTATION);
        UNROLLED
        for (int i = 0; i < 4; i++) values[i][lane] = first[i * LANES];
    }
    RETURN_EACH(wide_turn, 4, wide_load(values[i]));
}

/* A joint's rotations after a turn in its parent's space, whose square is given so that its root need not wait for the
 * product. Also leaves in `sound` only the lanes that are finite. */
INLINE wide_turn turned_rotations(lane_poses of, int joint, wide_turn turn, wide square, uint32_t *sound) {
    const wide_turn rotation = load_rotations(of, joint);
    square = wide_mul(square, turn_square(rotation));
    *sound &= sound_lanes(square);
    return turn_scale(turn_after(turn, rotation), inverse_root(square));
}

INLINE void store_rotations(lane_poses of, int joint, wide_turn rotation, uint32_t lanes) {
    float values[4][WIDTH];
    UNROLLED
    for (int i = 0; i < 4; i++) wide_store(values[i], rotation.at[i]);
    for (int lane = 0; lane < (of.is_alone ? 1 : WIDTH); lane++) {
        if (!(lanes >> lane & 1)) continue;
        float *first = pose_float(of.poses[lane], joint, PLANE_ROTATION);
        UNROLLED
        for (int i = 0; i < 4; i++) first[i * LANES] = values[i][lane];
    }
}

#endif
