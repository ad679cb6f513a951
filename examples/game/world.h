/* The game's rules: gravity, a hill to climb, a gem to hit with the staff, a firefly to watch, and the camera. */
#ifndef GAME_WORLD_H
#define GAME_WORLD_H

#include "hero.h"

/* In m/s. Any others would do: the graph delivers the velocity that it is asked for. */
#define WALK_SPEED 0.8f
#define RUN_SPEED 2.4f

typedef struct world {
    hero hero;
    skel_mesh_data hill;
    int hand;
    float seconds;
    float rise; /* the hero's upward speed */
    skel_matrix world_from_staff;
    float firefly[3], camera[3], focus[3];
    float camera_from_hero[3];
    float target[3], target_velocity[3];
    bool has_hit; /* in the window that is open */
    int hit_count;
} world;

/* Returns false, and says why, if it fails. The assets must outlive the world, which must stay where it is. */
bool world_init(world *self, const skel_asset *hero_asset, const skel_asset *hill_asset, skel_error *error);
void world_free(world *self);

void world_update(world *self, hero_input input, float seconds);

#endif
