/* A lane's numbers, as a clip stores them: the floats of its transform, with a turn from rest for the rotation. */
#ifndef SKEL_CODEC_TURN_H
#define SKEL_CODEC_TURN_H

#include "bake/rig.h"
#include "clip/bundle.h"

enum { NUMBERS = PLANES_SHEARED };

/* Lanes count joints, and then tracks. A track is a translation along X. */
static inline skel_transform rest_of_lane(const rest_pose *rest, uint32_t index) {
    if (index < rest->joint_count)
        return transform_in_planes(rest->planes, rest->plane_count, rest->plane_count, (int)index);
    return (skel_transform){{0, 0, 0, 1}, {rest->tracks[index - rest->joint_count].rest}, {1, 1, 1}, {0}};
}

/* The unit quaternion that takes `rest` to `rotation`. */
static inline void whole_turn(const float rest[4], const float rotation[4], versor out) {
    glm_quat_mul((versor){-rest[0], -rest[1], -rest[2], rest[3]}, in(rotation), out);
}

/* Makes three numbers of those four: (v, 1 - |v|^2 / 4) is along (xyz, w) where v = 2 xyz / (1 + w). */
static inline void project_turn(versor turn) {
    glm_vec3_scale(turn, 2 / (1 + turn[3]), turn);
    turn[3] = 1;
}

/* The rotation that either kind of turn stands for, as the sampling kernel finds it. */
static inline void rotation_of_turn(const float rest[4], const float turn[4], versor out) {
    const float square = glm_vec3_norm2(in(turn)), w = turn_w(turn[3], square);
    glm_quat_mul(in(rest), (versor){turn[0], turn[1], turn[2], w}, out);
    glm_vec4_scale(out, 1 / sqrtf(square + w * w), out);
}

static inline skel_transform transform_of_numbers(const float rest[4], const float numbers[NUMBERS]) {
    skel_transform result;
    memcpy(&result, numbers, sizeof result);
    rotation_of_turn(rest, numbers, result.rotation);
    return result;
}

#endif
