#include "demo.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <string.h>

enum { FRAME_RATE = 60 };

#define DIAGONAL(speed) ((speed)*GLM_SQRT1_2f)

/* Keys are held for some frames, and then let go. */
typedef struct move {
    const char *name;
    hero_input input;
    int held_frames, frames;
} move;

static const move moves[] = {
    {"attack from afar", {.attacks = true}, 1, 60},
    {"walk", {.z = WALK_SPEED}, 120, 180},
    {"turn left", {.turn = 1}, 1, 60},
    {"turn right", {.turn = -1}, 1, 60},
    {"attack", {.attacks = true}, 1, 180},
    {"run", {.z = RUN_SPEED}, 60, 60},
    {"run and attack", {.z = RUN_SPEED, .attacks = true}, 60, 120},
    {"walk left", {.x = WALK_SPEED}, 60, 120},
    {"run back and right", {.x = -DIAGONAL(RUN_SPEED), .z = -DIAGONAL(RUN_SPEED)}, 60, 120},
    {"turn right twice", {.turn = -1}, 60, 120},
    {"jump", {.jumps = true}, 1, 90},
    {"run and jump", {.z = RUN_SPEED, .jumps = true}, 90, 150},
    {"steer", {.z = WALK_SPEED, .turn = 1}, 30, 30},
};

/* These start at the foot of the hill. */
static const move climbs[] = {
    {"climb the steps", {.z = WALK_SPEED}, 150, 210},
    {"climb the slope", {.z = WALK_SPEED}, 135, 195},
    {"run down", {.z = RUN_SPEED}, 90, 150},
};
static const skel_matrix foot_of_hill = {{{1, 0, 0, 4}, {0, 1, 0, 0}, {0, 0, 1, 0.6f}}};

static void make_move(world *scene, const move *made) {
    const skel_matrix *now = skel_player_place(scene->hero.player);
    skel_matrix start_from_world;
    skel_matrix_invert(now, &start_from_world);
    const int hits_before = scene->hit_count;
    vec3 target_before;
    glm_vec3_copy(scene->target, target_before);

    float height = 0;
    const char *state = "";
    hero_input input = made->input;
    printf("%s:", made->name);
    for (int frame = 0; frame < made->frames; frame++) {
        world_update(scene, frame < made->held_frames ? input : (hero_input){0}, 1.0f / FRAME_RATE);
        input.jumps = input.attacks = false;
        height = fmaxf(height, now->rows[1][3]);
        const char *before = state;
        state = skel_player_state(scene->hero.player, 0, 0);
        if (strcmp(state, before) != 0) printf(" %s", state);
    }
    const skel_matrix went = skel_matrix_multiply(&start_from_world, now);
    printf("; left %.3f, ahead %.3f, up %.3f, turned %.1f, hits %d, knocked %.3f\n", went.rows[0][3], went.rows[2][3],
           height, glm_deg(atan2f(went.rows[0][2], went.rows[2][2])), scene->hit_count - hits_before,
           glm_vec3_distance(target_before, scene->target));
}

void demo_play(world *scene) {
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) make_move(scene, &moves[i]);
    skel_player_teleport(scene->hero.player, &foot_of_hill);
    world_update(scene, (hero_input){0}, 0);
    for (size_t i = 0; i < sizeof climbs / sizeof *climbs; i++) make_move(scene, &climbs[i]);
}

void demo_climb(world *scene, void (*show)(void *user, int frame), void *user) {
    enum { FILM_RATE = 25, SETTLING = 2 * FILM_RATE, WALKING = 9 * FILM_RATE / 2, RUNNING = 13 * FILM_RATE / 10 };
    skel_player_teleport(scene->hero.player, &foot_of_hill);
    glm_vec3_copy((vec3){3.05f, 1.15f, 1.1f}, scene->camera_from_hero);
    glm_vec3_copy((vec3){0, 0.65f, -20}, scene->target); /* out of the picture */
    for (int frame = -SETTLING; frame < WALKING + RUNNING + FILM_RATE; frame++) {
        const float speed = frame < 0 ? 0 : frame < WALKING ? WALK_SPEED : frame < WALKING + RUNNING ? RUN_SPEED : 0;
        world_update(scene, (hero_input){.z = speed}, 1.0f / FILM_RATE);
        if (frame >= 0) show(user, frame);
    }
}
