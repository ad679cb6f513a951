/* The animation of the game's character: all that the game asks of libskel's runtime. */
#ifndef GAME_HERO_H
#define GAME_HERO_H

#include <skel/player.h>

/* In metres a second: the speeds at which the clips were made. */
#define WALK_SPEED 0.8f
#define RUN_SPEED 2.4f

enum { GRIP_JOINTS = 12 };

typedef struct hero_input {
    float speed; /* that is wanted */
    float turn;  /* in radians a second, to the left */
    bool waves;
    float look_at[3]; /* in the world */
} hero_input;

typedef struct hero {
    const skel_asset *asset;
    const skel_skeleton *skeleton;
    skel_player *player;
    skel_event footsteps[4];
    int head, hand;
    float head_forward[3]; /* in the head's own axes */
    skel_matrix hand_from_prop;
    struct {
        int joint;
        skel_transform local;
    } grip[GRIP_JOINTS];

    skel_matrix world_from_model;
    float speed;
    bool is_moving, is_waving;
    int step_count;
} hero;

/* `self` must then stay where it is. Returns false if there is no memory. */
bool hero_init(hero *self, const skel_asset *asset);
void hero_free(hero *self);

void hero_update(hero *self, const hero_input *input, float seconds);

/* Where the prop in its hand is. */
skel_matrix hero_world_from_prop(hero *self);

#endif
