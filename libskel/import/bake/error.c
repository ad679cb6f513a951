/* Plays two frames as the sampling kernel does, in scalar arithmetic, to measure the error. */
#include "bake/frames.h"
#include "clip/interpolation.h"

float slerp_error(const lane *of, const skel_transform *a, const skel_transform *b) {
    const float distance = glm_vec4_distance2(in(a->rotation), in(b->rotation));
    return distance <= 2.01f ? of->levers[STREAM_ROTATION] * slerp_residual(distance) : INFINITY;
}

static inline void play_rotation(const skel_transform *a, const skel_transform *b, float fraction, versor out) {
    const slerp_terms terms = slerp_terms_at(fraction);
    const float distance = glm_vec4_distance2(in(a->rotation), in(b->rotation));
    glm_vec4_lerp(in(a->rotation), in(b->rotation), fraction + distance * (terms.linear + distance * terms.quadratic),
                  out);
    glm_quat_normalize(out);
}

skel_transform played_between(const skel_transform *a, const skel_transform *b, float fraction) {
    skel_transform played;
    play_rotation(a, b, fraction, played.rotation);
    for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++)
        glm_vec3_lerp(part_of(a, part), part_of(b, part), fraction, part_of(&played, part));
    return played;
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

float playing_error(const column *of, const skel_transform *a, const skel_transform *b, float fraction,
                    const skel_transform *exact) {
    /* As a joint is squashed flat, its shear grows without bound, and errors of shear and scale cancel. */
    if (squared_shear(a) > 0 || squared_shear(b) > 0 || squared_shear(exact) > 0) {
        const skel_transform played = played_between(a, b, fraction);
        return whole_error(of->lane, &played, exact);
    }
    float error = 0;
    if (of->moves[STREAM_ROTATION]) {
        versor played;
        play_rotation(a, b, fraction, played);
        if (glm_vec4_dot(played, in(exact->rotation)) < 0) glm_vec4_negate(played);
        error = of->lane->levers[STREAM_ROTATION] * glm_vec4_distance(played, in(exact->rotation));
    }
    for (int part = STREAM_TRANSLATION; part < STREAM_COUNT; part++) {
        if (!of->moves[part]) continue;
        vec3 played;
        glm_vec3_lerp(part_of(a, part), part_of(b, part), fraction, played);
        const float square = glm_vec3_distance2(played, part_of(exact, part));
        if (square != 0)
            error += (part == STREAM_SCALE ? of->lane->matrix_lever : of->lane->levers[part]) * sqrtf(square);
    }
    return error;
}
