#include "curves.h"

#include <string.h>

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

void curves_update(curves *self, const scene *subject) {
    if (self->is_sampled && self->clip == subject->clip && self->node == subject->selected) return;
    *self = (curves){.is_sampled = true, .clip = subject->clip, .node = subject->selected};
    scene copy = scene_borrow(subject);
    for (int i = 0; i < CURVE_POINTS; i++) {
        scene_seek(&copy, scene_duration(&copy) * (float)i / (CURVE_POINTS - 1));
        const skel_transform local = local_transform(&copy, self->node);
        self->points[i] = readout_of(&local, i ? self->points[i - 1].parts[PART_ROTATION] : GLMS_VEC3_ZERO);
    }
    scene_return(&copy);
}
