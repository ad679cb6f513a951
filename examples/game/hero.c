#include "hero.h"

#include <string.h>

static const float steering = 2.5f; /* in radians a second, while it moves; on the spot, the clips turn it */

bool hero_init(hero *self, const skel_asset *asset, skel_error *error) {
    const skel_player_options options = {.graph = skel_asset_graph(asset), .error = error};
    *self = (hero){skel_player_create(asset, &options), skel_graph_find_parameter(options.graph, "x"),
                   skel_graph_find_parameter(options.graph, "z"), .is_grounded = true};
    return self->player;
}

static bool is_moving(const hero *self) {
    return self->input.x != 0 || self->input.z != 0;
}

void hero_update(hero *self, const hero_input *input, float seconds) {
    skel_player *player = self->player;
    self->input = *input;
    skel_player_set_parameter(player, self->x, input->x);
    skel_player_set_parameter(player, self->z, input->z);
    skel_player_set(player, "moving", is_moving(self));
    skel_player_set(player, "turn", input->turn);
    skel_player_set(player, "grounded", self->is_grounded);
    if (input->jumps) skel_player_set(player, "jump", 1);
    if (input->attacks) skel_player_set(player, "attack", 1);
    skel_player_update(player, seconds);
}

void hero_move(hero *self, float seconds, skel_matrix *world_from_model) {
    skel_player *player = self->player;
    /* The clips of a jump do not travel. Their curve says how much of the velocity is left to the game. */
    skel_root_motion motion = {0};
    motion.translation[0] = skel_player_curve(player, "coast") * skel_player_parameter(player, self->x) * seconds;
    motion.translation[2] = skel_player_curve(player, "coast") * skel_player_parameter(player, self->z) * seconds;
    if (is_moving(self)) motion.yaw = self->input.turn * steering * seconds;
    skel_root_motion_apply(&motion, world_from_model);

    self->takes_off = false;
    for (skel_passed_event passed; skel_player_next_event(player, &passed);) {
        if (strcmp(passed.name, "take_off") == 0) self->takes_off = true;
        if (strcmp(passed.name, "hit") == 0) self->strikes = passed.edge == SKEL_EDGE_BEGIN;
    }
}
