/* Directions and rotations by value, on cglm's structs. Rotations have unit length. */
#ifndef SKEL_RETARGET_GEOMETRY_H
#define SKEL_RETARGET_GEOMETRY_H

#include "turns.h"

#include <cglm/struct.h>
#include <skel/transform.h>

#define NO_TURN ((versors){{0, 0, 0, 1}})
#define ALONG(x, y, z) ((vec3s){{x, y, z}})

static inline vec3s vector_of(const float *v) {
    return ALONG(v[0], v[1], v[2]);
}

static inline versors rotation_of(const float *q) {
    return (versors){{q[0], q[1], q[2], q[3]}};
}

static inline vec3s origin_of(const skel_matrix *of) {
    return ALONG(of->rows[0][3], of->rows[1][3], of->rows[2][3]);
}

/* inverse(a) * b. If `a` flattens space, this is `b`. */
static inline skel_matrix relative(const skel_matrix *a, const skel_matrix *b) {
    skel_matrix inverse;
    skel_matrix_invert(a, &inverse);
    return skel_matrix_multiply(&inverse, b);
}

static inline vec3s way(vec3s from, vec3s to) {
    return glms_vec3_sub(to, from);
}

/* point + step * times */
static inline vec3s moved(vec3s point, vec3s way, float times) {
    return glms_vec3_add(point, glms_vec3_scale(way, times));
}

/* Of unit length, or zero. Unlike cglm's, it works at any size. */
static inline vec3s direction(vec3s of) {
    const float squared = glms_vec3_norm2(of);
    return squared > FLT_MIN && squared < FLT_MAX ? glms_vec3_scale(of, 1 / sqrtf(squared)) : ALONG(0, 0, 0);
}

static inline float cosine_between(vec3s a, vec3s b) {
    return glms_vec3_dot(direction(a), direction(b));
}

/* The part of `v` that is at right angles to a unit axis. */
static inline vec3s across(vec3s v, vec3s axis) {
    return moved(v, axis, -glms_vec3_dot(v, axis));
}

static inline versors inverse_of(versors turn) {
    return (versors){{-turn.x, -turn.y, -turn.z, turn.w}};
}

/* `first` and then `second`. */
static inline versors after(versors second, versors first) {
    return glms_quat_mul(second, first);
}

static inline vec3s turned(versors turn, vec3s v) {
    vec3s out;
    turn_scaled(turn.raw, v.raw, out.raw);
    return out;
}

static inline versors unit_turn(versors turn) {
    const float squared = glms_quat_dot(turn, turn);
    if (!(squared > FLT_MIN)) return NO_TURN;
    glm_vec4_scale(turn.raw, 1 / sqrtf(squared), turn.raw);
    return turn;
}

/* A normalised lerp, the short way. */
static inline versors part_way(versors from, versors to, float fraction) {
    glm_vec4_scale(from.raw, 1 - fraction, from.raw);
    glm_vec4_muladds(to.raw, glms_quat_dot(from, to) < 0 ? -fraction : fraction, from.raw);
    return unit_turn(from);
}

/* The least turn from one direction to another, or none if either is zero. */
static inline versors swing(vec3s from, vec3s to) {
    vec3s axis;
    versors turn;
    from = direction(from);
    to = direction(to);
    if (glms_vec3_norm2(from) == 0 || glms_vec3_norm2(to) == 0) return NO_TURN;
    any_perpendicular(from.raw, axis.raw);
    turn_between(from.raw, to.raw, axis.raw, turn.raw);
    return unit_turn(turn);
}

/* The turn about a unit axis that brings one direction nearest to another. */
static inline versors roll(vec3s axis, vec3s from, vec3s to) {
    versors turn;
    from = direction(across(from, axis));
    turn_about(axis.raw, glms_vec3_dot(from, to), glms_vec3_dot(glms_vec3_cross(from, to), axis), turn.raw);
    return unit_turn(turn);
}

/* The nearest of the six directions along the axes. */
static inline vec3s nearest_axis(vec3s to) {
    const vec3s size = glms_vec3_abs(to);
    const int axis = size.y >= size.x && size.y >= size.z ? 1 : size.x >= size.z ? 0 : 2;
    vec3s found = ALONG(0, 0, 0);
    found.raw[axis] = copysignf(1, to.raw[axis]);
    return found;
}

/* The nearest of the 24 rotations that take axes to axes. */
static inline versors squared_up(versors turn) {
    const vec3s y = turned(turn, GLMS_YUP), up = nearest_axis(y);
    turn = after(swing(y, up), turn);
    const vec3s x = turned(turn, GLMS_XUP);
    return after(roll(up, x, nearest_axis(x)), turn);
}

/* Whether two rotations are less than the angle apart of which this is the cosine of a half. */
static inline bool are_within(versors a, versors b, float half_cosine) {
    return fabsf(glms_quat_dot(a, b)) > half_cosine;
}

#endif
