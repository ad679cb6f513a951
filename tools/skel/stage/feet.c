#include "feet.h"

#include <skel/ik.h>

#include <string.h>

static bool is_called(const skel_skeleton *skeleton, int joint, const char *word) {
    return strcasestr(skel_skeleton_node(skeleton, joint).name, word) != NULL;
}

static bool is_foot(const skel_skeleton *skeleton, int joint) {
    return is_called(skeleton, joint, "foot") || is_called(skeleton, joint, "ankle");
}

/* The joint above, not counting those that only spread a twist along a bone. */
static int bend_above(const skel_skeleton *skeleton, int joint) {
    do joint = joint == SKEL_NONE ? SKEL_NONE : skel_skeleton_node(skeleton, joint).parent;
    while (joint != SKEL_NONE && (is_called(skeleton, joint, "twist") || is_called(skeleton, joint, "roll")));
    return joint;
}

feet feet_find(const skel_skeleton *skeleton, const heights *land) {
    feet self = {.skeleton = skeleton, .land = land};
    for (int joint = 0; joint < skel_skeleton_joint_count(skeleton) && self.leg_count < MAX_LEGS; joint++) {
        int knee = bend_above(skeleton, joint), hip = bend_above(skeleton, knee);
        /* An exported IK handle is also called a foot, but hangs from the root. */
        if (is_foot(skeleton, joint) && bend_above(skeleton, hip) != SKEL_NONE && !is_foot(skeleton, knee) &&
            !is_foot(skeleton, hip))
            self.legs[self.leg_count++] = (struct leg){hip, knee, joint};
    }
    return self;
}

float feet_ground_rise(const feet *self, vec3s place) {
    return heights_at(self->land, place.x, place.z) - self->floor;
}

static float rise_under(const feet *self, vec3s position, const skel_matrix *joint) {
    return feet_ground_rise(self, glms_vec3_add(position, matrix_column(joint, 3))) - position.y;
}

/* Turns the foot so that what pointed up on the level floor, as in `level`, points along the terrain's normal. */
static void tilt_foot(const feet *self, vec3s position, int ankle, skel_matrix level, skel_pose *pose,
                      const skel_matrix *model_from_joint) {
    vec3s at = matrix_column(&model_from_joint[ankle], 3), place = glms_vec3_add(position, at);
    float leg_length = glms_vec3_distance(at, matrix_column(&model_from_joint[bend_above(self->skeleton, ankle)], 3));
    vec3s target = glms_vec3_muladds(heights_normal_at(self->land, place.x, place.z), leg_length, at);
    if (!skel_matrix_invert(&level, &level)) return;
    skel_aim_ik aim = {.joint = ankle, .target = {target.x, target.y, target.z}};
    memcpy(aim.forward, matrix_column(&level, 1).raw, sizeof aim.forward);
    skel_ik_aim(pose, self->skeleton, model_from_joint, &aim, 1);
}

void feet_plant(const feet *self, vec3s position, skel_pose *pose, skel_matrix *model_from_joint) {
    /* The body goes with its lowest foot, since a leg can bend but not stretch. */
    float body = self->leg_count ? INFINITY : 0;
    skel_matrix level[MAX_LEGS];
    for (int i = 0; i < self->leg_count; i++) {
        level[i] = model_from_joint[self->legs[i].ankle];
        body = fminf(body, rise_under(self, position, &level[i]));
    }
    for (int i = 0; i < self->leg_count; i++) {
        const struct leg *each = &self->legs[i];
        vec3s at = matrix_column(&level[i], 3);
        const skel_two_bone_ik limb = {each->hip, each->knee, each->ankle,
                                       .target = {at.x, at.y + rise_under(self, position, &level[i]) - body, at.z}};
        skel_ik_two_bone(pose, self->skeleton, model_from_joint, &limb, 1);
    }
    skel_pose_to_model(pose, self->skeleton, model_from_joint);
    for (int i = 0; i < self->leg_count; i++)
        tilt_foot(self, position, self->legs[i].ankle, level[i], pose, model_from_joint);
    skel_pose_to_model(pose, self->skeleton, model_from_joint);
    for (int i = 0; i < skel_skeleton_joint_count(self->skeleton); i++) model_from_joint[i].rows[1][3] += body;
}
