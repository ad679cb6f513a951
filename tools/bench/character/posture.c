/* What the characters of `character_ik` do besides: they walk across a slope with their feet on it, and each looks at a
 * point that goes along with it. */
#include "cast.h"

#include <skel/body.h>

#include <cglm/cglm.h>

/* It rises by 10 degrees along Z. */
static const skel_ground slope = {0, {0, 0.9848f, -0.1736f}};
static const float looked_at[3] = {0.6f, 1.3f, 2};

static float height_at(float z) {
    return -z * slope.normal[2] / slope.normal[1];
}

static bool find_ground(void *user, const float point[3], float reach, skel_ground *out) {
    (void)user, (void)reach;
    *out = slope;
    out->height = height_at(point[2]);
    return true;
}

static void move(void *player, float seconds, skel_matrix *world_from_model) {
    (void)seconds;
    vec3 target;
    world_from_model->rows[1][3] = height_at(world_from_model->rows[2][3]);
    for (int i = 0; i < 3; i++) target[i] = world_from_model->rows[i][3] + looked_at[i];
    skel_player_look_at(player, target, 1);
}

const skel_surroundings on_slope = {.find_ground = find_ground, .move = move};

static void direction_in_joint(const skel_pose *rest, const skel_skeleton *skeleton, int joint, int axis, vec3 out) {
    skel_matrix joint_from_model = skel_pose_world_from_node(rest, skeleton, joint, NULL);
    skel_matrix_invert(&joint_from_model, &joint_from_model);
    for (int i = 0; i < 3; i++) out[i] = joint_from_model.rows[i][axis];
    glm_vec3_normalize(out);
}

/* For a humanoid that faces +Z. */
bool cast_add_posture(cast *self) {
    static const skel_body_part legs[] = {SKEL_BODY_LEFT_UPPER_LEG, SKEL_BODY_RIGHT_UPPER_LEG};
    const skel_asset *asset = self->source.data.asset;
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    peer_posture *made = &self->posture;
    self->modifiers = skel_modifiers_create(
        asset, &(skel_modifier_plan){.feet = &(skel_feet_plan){0}, .look = &(skel_look_plan){0}}, NULL, NULL);
    bool is_whole = self->modifiers && (made->hips = skel_asset_body_joint(asset, SKEL_BODY_HIPS)) != SKEL_NONE;
    for (int i = 0; i < 6; i++)
        is_whole &= (made->legs[i / 3][i % 3] =
                         skel_asset_body_joint(asset, (skel_body_part)((int)legs[i / 3] + i % 3))) != SKEL_NONE;
    for (int i = 0; i < 4; i++)
        is_whole &= (made->spine[i] = skel_asset_body_joint(asset, (skel_body_part)(SKEL_BODY_SPINE + i))) != SKEL_NONE;
    if (!is_whole) return false;

    skel_pose *rest = checked(skel_pose_create(skeleton, NULL));
    for (int side = 0; side < 2; side++) direction_in_joint(rest, skeleton, made->legs[side][1], 0, made->hinges[side]);
    direction_in_joint(rest, skeleton, made->spine[3], 2, made->forward);
    direction_in_joint(rest, skeleton, made->spine[3], 1, made->up);
    skel_pose_free(rest);
    glm_vec3_copy((float *)slope.normal, made->normal);
    glm_vec3_copy((float *)looked_at, made->target);
    return true;
}
