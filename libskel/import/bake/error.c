/* How far things move when one transform is played in place of another. */
#include "bake/lane.h"

/* A normalised lerp runs slow at its ends and fast in its middle. To follow slerp at fraction u, it needs the fraction
 *
 *     1/2 + tan(x a/2) / (2 tan(a/2)),
 *
 * where x = 2u - 1 and a is the angle between the two quaternions. These are its first terms in powers of d, their
 * squared distance 2 - 2 cos a. */
skel_transform straight_between(const skel_transform *a, const skel_transform *b, float fraction) {
    const float d = glm_vec4_distance2(in(a->rotation), in(b->rotation)), x = 2 * fraction - 1;
    const float along = fraction + d * (x * x * x - x) * (1.0f / 24 + d * (1 + x * x) * (1.0f / 240));
    skel_transform played;
    glm_vec4_lerp(in(a->rotation), in(b->rotation), along, played.rotation);
    glm_quat_normalize(played.rotation);
    for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++)
        glm_vec3_lerp(part_of(a, part), part_of(b, part), fraction, part_of(&played, part));
    return played;
}

float slerp_error(const lane *of, const skel_transform *a, const skel_transform *b) {
    const float d = glm_vec4_distance2(in(a->rotation), in(b->rotation));
    return d <= 2.01f ? of->levers[STREAM_ROTATION] * d * d * d * sqrtf(d) * (1.0f / 1500) : INFINITY;
}

float matrix_error(const lane *of, const skel_matrix *played, const skel_matrix *exact) {
    float square = 0;
    for (int row = 0; row < 3; row++) square += glm_vec3_distance2(in(played->rows[row]), in(exact->rows[row]));
    return of->matrix_lever * sqrtf(square);
}

float whole_error(const lane *of, const skel_transform *played, const skel_transform *exact) {
    const skel_matrix found = skel_matrix_from_transform(played), wanted = skel_matrix_from_transform(exact);
    return matrix_error(of, &found, &wanted) +
           of->levers[STREAM_TRANSLATION] * part_distance(played, exact, STREAM_TRANSLATION);
}

float transform_error(const lane *of, const skel_transform *played, const skel_transform *exact) {
    /* As a joint is squashed flat, its shear grows without bound, and errors of shear and scale cancel. */
    if (squared_shear(played) > 0 || squared_shear(exact) > 0) return whole_error(of, played, exact);
    skel_transform aligned = *played;
    align_rotation(&aligned, exact);
    return of->levers[STREAM_ROTATION] * part_distance(&aligned, exact, STREAM_ROTATION) +
           of->levers[STREAM_TRANSLATION] * part_distance(played, exact, STREAM_TRANSLATION) +
           of->matrix_lever * part_distance(played, exact, STREAM_SCALE);
}
