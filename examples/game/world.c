#include "world.h"

#include "hill.h"

#include <cglm/cglm.h>
#include <string.h>

/* In metres and seconds. */
static const float gravity = 12, jump_speed = 4, highest_step = 0.2f;
static const float target_reach = 0.55f, knock_speed = 6, target_drag = 2;
static const float longest_step = 1.0f / 60, longest_frame = 0.25f;

static const vec3 staff_middle = {-0.26f, 0.27f, -0.08f}; /* in the hand's axes, as staff.dae is */

/* ---- What the hero's player asks of the game ---- */

static bool find_ground(void *user, const float point[3], float reach, skel_ground *out) {
    *out = hill_ground(&((const world *)user)->hill, point[0], point[2]);
    return fabsf(out->height - point[1]) <= reach;
}

/* What is higher than a step is a wall. On the ground, the hero also keeps to it on the way down a step. */
static void move(void *user, float seconds, skel_matrix *place) {
    world *self = user;
    hero_move(&self->hero, seconds, place);
    float *x = &place->rows[0][3], *height = &place->rows[1][3], *z = &place->rows[2][3];
    if (hill_ground(&self->hill, *x, *z).height > *height + highest_step) {
        *x = skel_player_place(self->hero.player)->rows[0][3];
        *z = skel_player_place(self->hero.player)->rows[2][3];
    }
    const float ground = hill_ground(&self->hill, *x, *z).height;
    if (self->hero.takes_off) self->rise = jump_speed;
    *height += (self->rise - gravity * seconds / 2) * seconds;
    self->hero.is_grounded = self->rise <= 0 && *height <= ground + (self->hero.is_grounded ? highest_step : 0);
    if (self->hero.is_grounded || *height < ground) *height = ground;
    self->rise = self->hero.is_grounded ? 0 : self->rise - gravity * seconds;
    skel_player_plant_feet(self->hero.player, self->hero.is_grounded);
}

static const skel_surroundings surroundings = {find_ground, move, .wind = {0.9f, 0.3f, -1.2f}};

/* ---- The rest of the game ---- */

bool world_init(world *self, const skel_asset *hero_asset, const skel_asset *hill_asset, skel_error *error) {
    *self = (world){.hill = skel_mesh_view(skel_asset_mesh(hill_asset, 0)),
                    .hand = skel_skeleton_find_node(skel_asset_skeleton(hero_asset), "hand_r"),
                    .firefly = {0, 1.4f, 1.8f},
                    .focus = {0, 0.68f, 0.6f},
                    .camera_from_hero = {-1.3f, 1.9f, -3.8f},
                    .target = {0, 0.65f, 2.5f}};
    if (!hero_init(&self->hero, hero_asset, error)) return false;
    skel_player_set_surroundings(self->hero.player, &surroundings, self);
    memcpy(self->camera, self->camera_from_hero, sizeof self->camera);
    return true;
}

void world_free(world *self) {
    skel_player_free(self->hero.player);
}

/* Eases a point towards a place that the hero carries along. */
static void trail(world *self, vec3 point, const vec3 from_hero, float seconds) {
    vec3 place;
    skel_matrix_apply(skel_player_place(self->hero.player), from_hero, place);
    glm_vec3_lerp(point, place, 1 - expf(-3 * seconds), point);
}

/* The staff harms only while the window is open, and then once. It sends the gem the way that the hero faces. */
static void strike(world *self) {
    vec3 staff;
    skel_matrix_apply(&self->world_from_staff, staff_middle, staff);
    self->has_hit &= self->hero.strikes;
    if (!self->hero.strikes || self->has_hit || glm_vec3_distance(staff, self->target) > target_reach) return;
    for (int i = 0; i < 3; i++)
        self->target_velocity[i] = knock_speed * skel_player_place(self->hero.player)->rows[i][2];
    self->has_hit = true;
    self->hit_count++;
}

static void step(world *self, const hero_input *input, float seconds) {
    const skel_matrix *at = skel_player_place(self->hero.player);
    const float now = self->seconds += seconds;
    skel_player_look_at(self->hero.player, self->firefly, 1);
    hero_update(&self->hero, input, seconds);
    trail(self, self->camera, self->camera_from_hero, seconds);
    trail(self, self->focus, (vec3){0, 0.68f, 0.6f}, seconds);
    trail(self, self->firefly, (vec3){1.1f * cosf(1.5f * now), 1.35f + 0.25f * sinf(2.3f * now), 1.4f}, seconds);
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
