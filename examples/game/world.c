#include "world.h"

#include <cglm/cglm.h>
#include <string.h>

/* In metres and seconds. */
static const float gravity = 12, jump_speed = 4;
static const float target_reach = 0.55f, knock_speed = 6, target_drag = 2;
static const float longest_step = 1.0f / 60, longest_frame = 0.25f;

static const vec3 camera_from_hero = {-1.3f, 1.9f, -3.8f};
static const vec3 staff_middle = {-0.26f, 0.27f, -0.08f}; /* in the hand's axes, as staff.dae is */

bool world_init(world *self, const skel_asset *hero_asset, skel_error *error) {
    const skel_skeleton *skeleton = skel_asset_skeleton(hero_asset);
    *self = (world){
        .hand = skel_skeleton_find_node(skeleton, "hand_r"), .firefly = {0, 1.4f, 1.8f}, .target = {0, 0.65f, 2.5f}};
    if (!hero_init(&self->hero, hero_asset, error)) return false;
    self->gaze = gaze_make(skeleton, self->hero.player);
    memcpy(self->camera, camera_from_hero, sizeof self->camera);
    return true;
}

void world_free(world *self) {
    skel_player_free(self->hero.player);
}

static void fall(world *self, float seconds) {
    float *height = &self->hero.world_from_model.rows[1][3];
    if (self->hero.takes_off) self->rise = jump_speed;
    *height = fmaxf(*height + (self->rise - gravity * seconds / 2) * seconds, 0);
    self->hero.is_grounded = *height == 0 && self->rise <= 0;
    self->rise = self->hero.is_grounded ? 0 : self->rise - gravity * seconds;
}

/* Eases a point towards a place that the hero carries along. */
static void trail(world *self, vec3 point, const vec3 from_hero, float seconds) {
    vec3 place;
    skel_matrix_apply(&self->hero.world_from_model, from_hero, place);
    glm_vec3_lerp(point, place, 1 - expf(-3 * seconds), point);
}

/* The staff harms only while the window is open, and then once. It sends the gem the way that the hero faces. */
static void strike(world *self) {
    vec3 staff;
    skel_matrix_apply(&self->world_from_staff, staff_middle, staff);
    self->has_hit &= self->hero.strikes;
    if (!self->hero.strikes || self->has_hit || glm_vec3_distance(staff, self->target) > target_reach) return;
    for (int i = 0; i < 3; i++) self->target_velocity[i] = knock_speed * self->hero.world_from_model.rows[i][2];
    self->has_hit = true;
    self->hit_count++;
}

static void step(world *self, const hero_input *input, float seconds) {
    const skel_matrix *at = &self->hero.world_from_model;
    const float now = self->seconds += seconds;
    hero_update(&self->hero, input, seconds);
    fall(self, seconds);
    trail(self, self->camera, camera_from_hero, seconds);
    trail(self, self->firefly, (vec3){1.1f * cosf(1.5f * now), 1.35f + 0.2f * sinf(2.3f * now), 1.8f}, seconds);
    gaze_at(&self->gaze, self->hero.player, at, self->firefly);
    self->world_from_staff = skel_matrix_multiply(at, &skel_player_matrices(self->hero.player)[self->hand]);
    strike(self);
    glm_vec3_muladds(self->target_velocity, seconds, self->target);
    glm_vec3_scale(self->target_velocity, expf(-target_drag * seconds), self->target_velocity);
}

/* A slow frame is taken in short steps, so that the staff cannot pass through the gem between two of them. */
void world_update(world *self, hero_input input, float seconds) {
    seconds = fminf(seconds, longest_frame);
    const int count = (int)fmaxf(ceilf(seconds / longest_step), 1);
    for (int i = 0; i < count; i++) {
        step(self, &input, seconds / (float)count);
        input.jumps = input.attacks = false;
    }
}
