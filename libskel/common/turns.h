/* Rotations made from directions, without trigonometry. Directions may have any length. */
#ifndef SKEL_TURNS_H
#define SKEL_TURNS_H

#include "maths.h"

/* The squared sine below which two directions count as parallel. */
#define PARALLEL 1e-10f

static inline void any_perpendicular(vec3 to, vec3 out) {
    glm_vec3_cross(to, fabsf(to[0]) < fabsf(to[1]) ? GLM_XUP : GLM_YUP, out);
}

/* A multiple of the turn about a unit axis by the angle of the point (x, y), with w not negative. */
static inline void turn_about(vec3 axis, float x, float y, versor out) {
    const float radius = sqrtf(x * x + y * y);
    /* Both are the tangent of half the angle. Each is exact where the other cancels. */
    const float sine = x >= 0 ? y : copysignf(radius - x, y), cosine = x >= 0 ? radius + x : fabsf(y);
    glm_vec3_scale(axis, sine, out);
    out[3] = radius > 0 ? cosine : 1;
}

/* A multiple of the least turn from one unit direction to another. Between opposites it is about `axis`. */
static inline void turn_between(vec3 from, vec3 to, vec3 axis, versor out) {
    vec3 half;
    glm_vec3_add(from, to, half);
    if (glm_vec3_norm2(half) > PARALLEL) {
        glm_vec3_cross(from, half, out);
        out[3] = glm_vec3_norm2(half) / 2;
    } else {
        glm_vec4(axis, 0, out);
    }
}

/* Turns `v` by a quaternion of any length, and scales it by the square of that length. */
static inline void turn_scaled(versor turn, vec3 v, vec3 out) {
    vec3 across;
    const float along = 2 * glm_vec3_dot(turn, v), kept = turn[3] * turn[3] - glm_vec3_norm2(turn);
    glm_vec3_cross(turn, v, across);
    for (int i = 0; i < 3; i++) out[i] = kept * v[i] + along * turn[i] + 2 * turn[3] * across[i];
}

#endif
