#include "feet.h"

feet feet_find(const skel_asset *asset, const heights *land) {
    feet self = {asset, .land = land};
    if (!skel_modifiers_leg_count(skel_asset_modifiers(asset)))
        self.found = skel_modifiers_create(asset, &(skel_modifier_plan){.feet = &(skel_feet_plan){0}}, NULL, NULL);
    return self;
}

void feet_free(feet *self) {
    skel_modifiers_free(self->found);
}

float feet_ground_rise(const feet *self, vec3s place) {
    return heights_at(self->land, place.x, place.z) - self->floor;
}

static bool find_ground(void *land, const float point[3], float reach, skel_ground *out) {
    (void)reach;
    const vec3s normal = heights_normal_at(land, point[0], point[2]);
    *out = (skel_ground){heights_at(land, point[0], point[2]), {normal.x, normal.y, normal.z}};
    return true;
}

/* A clip may carry the body far from the model's origin, so it is first lifted to the ground under its middle. */
void feet_plant(const feet *self, skel_crowd *work, vec3s position, skel_pose *pose, skel_matrix *model_from_joint) {
    const skel_modifiers *legs = self->found ? self->found : skel_asset_modifiers(self->asset);
    if (!skel_modifiers_leg_count(legs)) return;
    const skel_skeleton *skeleton = skel_asset_skeleton(self->asset);
    const int count = skel_skeleton_joint_count(skeleton);
    vec3s middle = position;
    for (int i = 0; i < count; i++)
        middle = glms_vec3_muladds(matrix_column(&model_from_joint[i], 3), 1 / (float)count, middle);
    const float rise = feet_ground_rise(self, middle);
    const skel_matrix place = {{{1, 0, 0, position.x}, {0, 1, 0, rise}, {0, 0, 1, position.z}}};
    skel_modifiers_plant(legs, work, &place, &(skel_surroundings){.find_ground = find_ground}, (void *)self->land,
                         pose);
    skel_pose_to_model(pose, skeleton, model_from_joint);
    for (int i = 0; i < count; i++) model_from_joint[i].rows[1][3] += rise - position.y;
}
