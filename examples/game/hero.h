/* The animation of the game's character. Its graph, feet, look-at and springs are in the recipe, hero.json. */
#ifndef GAME_HERO_H
#define GAME_HERO_H

#include <skel/player.h>

typedef struct hero_input {
    float x, z; /* the velocity that is wanted, in m/s to its left and ahead */
    float turn; /* from -1, to the right, to 1 */
    bool jumps, attacks;
} hero_input;

typedef struct hero {
    skel_player *player;
    int x, z; /* parameters of the graph */
    hero_input input;
    bool is_grounded; /* as the game finds it */
    bool takes_off;   /* its feet left the ground in the last update */
    bool strikes;     /* the attack's hit window is open */
} hero;

/* Returns false, and says why, if there is no player. Free that with skel_player_free. */
bool hero_init(hero *self, const skel_asset *asset, skel_error *error);

/* Plays its graph, which calls the `move` of its surroundings, and then meets the world with feet, head and scarf. */
void hero_update(hero *self, const hero_input *input, float seconds);

/* For that `move`: adds steering and coasting to the root motion, and reads the events. */
void hero_move(hero *self, float seconds, skel_matrix *world_from_model);

#endif
