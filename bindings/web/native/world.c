/* Where players are in the world, and the ground and wind that they meet there. */
#include "crowd.h"

#include <skel/vertices.h>

#include <math.h>

/* Asks the crowd's function, which writes the height and the normal. */
IMPORT(find_ground) bool host_find_ground(const web_crowd *crowd, float x, float y, float z, float reach, float out[4]);

static bool find_ground(void *user, const float point[3], float reach, skel_ground *out) {
    const web_crowd *crowd = ((const web_player *)user)->crowd;
    float found[4] = {crowd->ground_height, 0, 1, 0};
    if (crowd->ground == GROUND_ASKED && !host_find_ground(crowd, point[0], point[1], point[2], reach, found))
        return false;
    *out = (skel_ground){.height = found[0], .normal = {found[1], found[2], found[3]}};
    return fabsf(out->height - point[1]) <= reach;
}

static void stay(void *user, float seconds, skel_matrix *world_from_model) {
    (void)seconds;
    *world_from_model = ((const web_player *)user)->place_before;
}

void web_crowd_take_world(web_crowd *self) {
    for (int stays = 0; stays < 2; stays++)
        self->worlds[stays] = (skel_surroundings){.find_ground = self->ground == GROUND_NONE ? NULL : find_ground,
                                                  .move = stays ? stay : NULL,
                                                  .wind = {self->wind[0], self->wind[1], self->wind[2]}};
}

void web_player_take_place(web_player *self) {
    skel_matrix place;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) place.rows[row][column] = self->world_from_model[4 * column + row];
    /* One that flattens space, as a character that grows from nothing has, leaves the place as it was. */
    if (self->placed == PLACE_MOVED) skel_player_set_place(self->player, &place);
    if (self->placed != PLACE_TELEPORTED || skel_player_teleport(self->player, &place)) self->placed = PLACE_KEPT;
    if (self->stays) self->place_before = *skel_player_place(self->player);
    skel_player_set_surroundings(self->player, &self->crowd->worlds[self->stays != 0], self);
}

void web_player_give_place(web_player *self) {
    self->motion = skel_player_root_motion(self->player);
    skel_palette_write(skel_player_place(self->player), 1, SKEL_MATRIX_COLUMNS_4X4, self->world_from_model);
}
