#include "curves.h"

#include <string.h>

enum { LEAST_POINTS = 200 };

const char *const part_names[PART_COUNT] = {"Position", "Rotation", "Scale"};

static vec3s nearest_turns(vec3s degrees, vec3s close_to) {
    for (int i = 0; i < 3; i++) degrees.raw[i] = close_to.raw[i] + remainderf(degrees.raw[i] - close_to.raw[i], 360);
    return degrees;
}

readout readout_of(const skel_transform *transform, vec3s close_to) {
    versors rotation;
    readout out;
    memcpy(rotation.raw, transform->rotation, sizeof transform->rotation);
    memcpy(out.parts[PART_POSITION].raw, transform->translation, sizeof transform->translation);
    memcpy(out.parts[PART_SCALE].raw, transform->scale, sizeof transform->scale);

    /* cglm's angles turn about Z first. Those of the inverse, negated, turn about X first. */
    const mat4s inverse = glms_quat_mat4(glms_quat_conjugate(rotation));
    const vec3s angles = glms_vec3_scale(glms_euler_angles(inverse), -glm_deg(1));
    const vec3s one = nearest_turns(angles, close_to);
    const vec3s other = nearest_turns((vec3s){{angles.x + 180, 180 - angles.y, angles.z + 180}}, close_to);
    out.parts[PART_ROTATION] = glms_vec3_distance(one, close_to) <= glms_vec3_distance(other, close_to) ? one : other;
    return out;
}

skel_transform local_transform(const scene *subject, int node) {
    const skel_node about = skel_skeleton_node(subject->skeleton, node);
    if (about.joint == node) return skel_pose_joint(subject->pose, node);
    skel_matrix matrix = scene_model_from_node(subject, node);
    if (about.parent != SKEL_NONE) {
        skel_matrix parent = scene_model_from_node(subject, about.parent);
        skel_matrix_invert(&parent, &parent);
        matrix = skel_matrix_multiply(&parent, &matrix);
    }
    return skel_transform_from_matrix(&matrix, NULL);
}

skel_transform world_transform(const scene *subject, int node, const skel_matrix *placement) {
    skel_matrix matrix = scene_model_from_node(subject, node);
    matrix = skel_matrix_multiply(placement, &matrix);
    return skel_transform_from_matrix(&matrix, NULL);
}

/* A recording changes as it is played. */
static bool holds(const curves *self, const playback *play, const curve_request *asked) {
    const curve_request *own = &self->asked;
    const playback_controls *was = &self->controls, *now = &play->controls;
    bool is_placed_alike = true;
    for (int column = 0; column < 4; column++)
        is_placed_alike &=
            glms_vec3_eqv(matrix_column(&own->placement, column), matrix_column(&asked->placement, column));
    return self->count && !play->tape && self->clip == scene_clip(play->subject) && own->node == asked->node &&
           own->is_in_world == asked->is_in_world && own->from == asked->from && own->duration == asked->duration &&
           is_placed_alike && was->motion == now->motion && was->partner == now->partner &&
           was->partner_weight == now->partner_weight;
}

void curves_update(curves *self, const playback *play, const curve_request *asked) {
    if (holds(self, play, asked)) return;
    self->asked = *asked;
    self->clip = scene_clip(play->subject);
    self->controls = play->controls;
    /* A whole number of points to each frame puts one on every key. */
    const float frames = fmaxf(roundf(asked->duration * playback_frame_rate(play)), 1);
    self->count =
        1 + (int)fminf(frames * ceilf(LEAST_POINTS / frames), play->tape ? LEAST_POINTS : MOST_CURVE_POINTS - 1);
    scene copy = scene_borrow(play->subject);
    playback look = playback_borrow(play, &copy);
    if (look.controls.motion == MOTION_TRAVEL) look.controls.motion = MOTION_KEYED;
    playback_apply(&look);
    for (int i = 0; i < self->count; i++) {
        playback_seek(&look, asked->from + asked->duration * (float)i / (float)(self->count - 1));
        const skel_transform now = asked->is_in_world ? world_transform(&copy, asked->node, &asked->placement)
                                                      : local_transform(&copy, asked->node);
        self->points[i] = readout_of(&now, i ? self->points[i - 1].parts[PART_ROTATION] : GLMS_VEC3_ZERO);
    }
    playback_return(&look);
    scene_return(&copy);
}

const readout *curves_at(const curves *self, float share) {
    return &self->points[(int)roundf((float)(self->count - 1) * glm_clamp_zo(share))];
}
