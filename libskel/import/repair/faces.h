/* Small pieces of triangle geometry that normals, tangents and morphs share. */
#ifndef SKEL_FACES_H
#define SKEL_FACES_H

#include "maths.h"

/* Scales a vector to length 1 whatever its size, or to zero if it has no direction. Returns whether it has one. */
static inline bool make_unit(vec3 vector) {
    const double x = vector[0], y = vector[1], z = vector[2], square = x * x + y * y + z * z;
    const bool has_direction = square > 0 && square < INFINITY;
    const double factor = has_direction ? 1 / sqrt(square) : 0;
    for (int i = 0; i < 3; i++) vector[i] = has_direction ? (float)(vector[i] * factor) : 0;
    return has_direction;
}

/* Writes a file's tangent with the handedness that its normal and binormal give it. Where they give none, it is left
 * to be made anew. */
static inline void take_tangent(vec3 normal, vec3 tangent, vec3 binormal, float *out) {
    vec3 side;
    glm_vec3_cross(normal, tangent, side);
    const float handedness = glm_vec3_dot(side, binormal);
    if (handedness != 0) glm_vec4(tangent, handedness < 0 ? -1.0f : 1.0f, out);
}

/* A triangle's unit normal, or zero, and the angle at each corner. Weighting faces by that angle makes a vertex's
 * normal independent of how its polygons were cut. */
typedef struct face {
    vec3 normal, angles;
} face;

static inline face face_of(float *a, float *b, float *c) {
    vec3 edges[3];
    glm_vec3_sub(b, a, edges[0]);
    glm_vec3_sub(c, b, edges[1]);
    glm_vec3_sub(a, c, edges[2]);
    for (int i = 0; i < 3; i++) make_unit(edges[i]);
    face result;
    glm_vec3_cross(edges[0], edges[1], result.normal);
    make_unit(result.normal);
    for (int i = 0; i < 3; i++) result.angles[i] = acosf(glm_clamp(-glm_vec3_dot(edges[i], edges[(i + 2) % 3]), -1, 1));
    return result;
}

#endif
