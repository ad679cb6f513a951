/* Where a player is in the world. */
#include "player/player.h"

static bool is_place(const skel_matrix *matrix) {
    return isnormal(skel_matrix_determinant(matrix)) &&
           isfinite(matrix->rows[0][3] + matrix->rows[1][3] + matrix->rows[2][3]);
}

bool skel_player_set_place(skel_player *player, const skel_matrix *world_from_model) {
    if (!is_place(world_from_model)) return player_fail(player, "the place is not finite, or flattens space");
    player->world_from_model = *world_from_model;
    return true;
}

const skel_matrix *skel_player_place(const skel_player *player) {
    return &player->world_from_model;
}

void skel_player_follow_motion(skel_player *player) {
    skel_matrix moved = player->world_from_model;
    skel_root_motion_apply(&player->motion, &moved);
    if (is_place(&moved)) player->world_from_model = moved;
}
