#include "hero.h"

#include <skel/ik.h>

#include <cglm/cglm.h>
#include <stdio.h>

enum { LAYER_BODY, LAYER_WAVE };

static const skel_clip *clip(const hero *self, const char *name) {
    return skel_asset_find_clip(self->asset, name);
}

static int joint(const hero *self, const char *name) {
    return skel_skeleton_find_node(self->skeleton, name);
}

/* A joint's axes are whatever the artist's program made them, so directions are taken from the pose at rest. */
static skel_matrix joint_from_model(hero *self, int of) {
    skel_matrix inverse;
    skel_matrix_invert(&skel_player_matrices(self->player)[of], &inverse);
    return inverse;
}

static void find_axes(hero *self) {
    const skel_matrix head_from_model = joint_from_model(self, self->head);
    for (int i = 0; i < 3; i++) self->head_forward[i] = head_from_model.rows[i][2];

    /* The prop's Y lies across the palm, which at rest is the model's Z, and its origin at the fingers' roots. */
    const skel_matrix knuckle = skel_player_matrices(self->player)[joint(self, "middle_1_r")];
    const skel_matrix model_from_prop = {
        {{1, 0, 0, knuckle.rows[0][3] + 0.02f}, {0, 0, -1, knuckle.rows[1][3] - 0.02f}, {0, 1, 0, knuckle.rows[2][3]}}};
    const skel_matrix hand_from_model = joint_from_model(self, self->hand);
    self->hand_from_prop = skel_matrix_multiply(&hand_from_model, &model_from_prop);
}

/* The clips leave the right hand open, so the game sets its fingers, each turned about the palm's width. */
static void make_grip(hero *self) {
    static const char *const fingers[] = {"index", "middle", "ring", "little"};
    for (int i = 0; i < GRIP_JOINTS; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s_%d_r", fingers[i / 3], 1 + i % 3);
        self->grip[i].joint = joint(self, name);
        const skel_matrix axes = joint_from_model(self, self->grip[i].joint);
        skel_transform *local = &self->grip[i].local;
        versor rest, curl, bent;
        *local = skel_pose_joint(skel_player_pose(self->player), self->grip[i].joint);
        glm_vec4_ucopy(local->rotation, rest);
        glm_quat(curl, glm_rad(55), axes.rows[0][2], axes.rows[1][2], axes.rows[2][2]);
        glm_quat_mul(rest, curl, bent);
        glm_vec4_ucopy(bent, local->rotation);
    }
}

bool hero_init(hero *self, const skel_asset *asset) {
    *self = (hero){.asset = asset, .skeleton = skel_asset_skeleton(asset), .world_from_model = skel_matrix_identity()};
    skel_mask *arm = skel_mask_create(self->skeleton, 0, NULL);
    self->player = arm ? skel_player_create(asset, NULL) : NULL;
    if (self->player) {
        skel_mask_set_branch(arm, self->skeleton, joint(self, "shoulder_r"), 1);
        skel_player_set_mask(self->player, LAYER_WAVE, arm);
    }
    skel_mask_free(arm);
    if (!self->player) return false;

    self->head = joint(self, "head");
    self->hand = joint(self, "hand_r");
    find_axes(self);
    make_grip(self);
    for (int i = 0; i < 4; i++) {
        const skel_clip *gait = clip(self, i < 2 ? "walk_forward" : "run_forward");
        self->footsteps[i] = (skel_event){gait, i % 2 ? skel_clip_duration(gait) / 2 : 0, i % 2};
    }
    skel_player_set_events(self->player, self->footsteps, 4);
    skel_player_set_root(self->player, joint(self, "root"), SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(self->player, clip(self, "idle"), NULL);
    return true;
}

void hero_free(hero *self) {
    skel_player_free(self->player);
}

static void choose_clips(hero *self, const hero_input *input, float seconds) {
    const bool moves = input->speed > 0;
    const skel_blend_point gaits[] = {{clip(self, "walk_forward"), WALK_SPEED, 0},
                                      {clip(self, "run_forward"), RUN_SPEED, 0}};
    const skel_play_options change = {.fade_seconds = 0.3f},
                            wave = {.layer = LAYER_WAVE, .fade_seconds = 0.3f, .inertial = true};
    self->speed = glm_lerp(self->speed, input->speed, 1 - expf(-3 * seconds));
    if (moves && !self->is_moving) skel_player_play_blend(self->player, gaits, 2, self->speed, &change);
    if (!moves && self->is_moving) skel_player_play(self->player, clip(self, "idle"), &change);
    skel_player_set_blend_position(self->player, LAYER_BODY, self->speed);

    if (input->waves && !self->is_waving) skel_player_play(self->player, clip(self, "wave"), &wave);
    if (!input->waves && self->is_waving) skel_player_stop(self->player, &wave);
    self->is_moving = moves;
    self->is_waving = input->waves;
}

/* The head gives up on a target as that goes behind it. */
static void look(hero *self, const float in_world[3]) {
    skel_aim_ik aim = {.joint = self->head};
    skel_matrix model_from_world;
    skel_matrix_invert(&self->world_from_model, &model_from_world);
    skel_matrix_apply(&model_from_world, in_world, aim.target);
    glm_vec3_copy(self->head_forward, aim.forward);
    const float ahead = aim.target[2] / fmaxf(hypotf(aim.target[0], aim.target[2]), 0.01f);
    const skel_matrix *matrices = skel_player_matrices(self->player);
    skel_ik_aim(skel_player_pose(self->player), self->skeleton, matrices, &aim, glm_smoothstep(-0.2f, 0.6f, ahead));
}

void hero_update(hero *self, const hero_input *input, float seconds) {
    choose_clips(self, input, seconds);
    skel_player_update(self->player, seconds);

    skel_root_motion motion = skel_player_root_motion(self->player);
    motion.yaw += input->turn * seconds;
    skel_root_motion_apply(&motion, &self->world_from_model);
    for (skel_passed_event passed; skel_player_next_event(self->player, &passed);)
        self->step_count += passed.weight > 0.5f;
    for (int i = 0; i < GRIP_JOINTS; i++)
        skel_pose_set_joint(skel_player_pose(self->player), self->grip[i].joint, &self->grip[i].local);
    look(self, input->look_at);
}

skel_matrix hero_world_from_prop(hero *self) {
    const skel_matrix world_from_hand =
        skel_matrix_multiply(&self->world_from_model, &skel_player_matrices(self->player)[self->hand]);
    return skel_matrix_multiply(&world_from_hand, &self->hand_from_prop);
}
