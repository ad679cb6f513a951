/* Plays two frames as the sampling kernel does, in scalar arithmetic, to measure the error. */
#include "bake/frames.h"
#include "interpolation.h"

float slerp_error(const lane *of, const skel_transform *a, const skel_transform *b) {
    const float distance = glm_vec4_distance2(in(a->rotation), in(b->rotation));
    return distance <= 2.01f ? of->levers[STREAM_ROTATION] * slerp_residual(distance) : INFINITY;
}

skel_transform played_between(const skel_transform *a, const skel_transform *b, float fraction) {
    const slerp_terms terms = slerp_terms_at(fraction);
    const float distance = glm_vec4_distance2(in(a->rotation), in(b->rotation));
    skel_transform played;
    glm_vec4_lerp(in(a->rotation), in(b->rotation), fraction + distance * (terms.linear + distance * terms.quadratic),
                  played.rotation);
    glm_quat_normalize(played.rotation);
    for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++)
        glm_vec3_lerp(part_of(a, part), part_of(b, part), fraction, part_of(&played, part));
    return played;
}

float playing_error(const lane *of, const skel_transform *a, const skel_transform *b, float fraction,
                    const skel_transform *exact) {
    skel_transform played = played_between(a, b, fraction);
    align_rotation(&played, exact);
    float error = 0;
    for (int part = 0; part < STREAM_COUNT; part++) error += of->levers[part] * part_distance(&played, exact, part);
    return error;
}
