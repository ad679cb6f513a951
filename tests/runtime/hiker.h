/* The bundled character with every kind of modifier, and land for it to walk on.
 *
 * Its graph has the parameters "z", its speed, and "turn", a trigger. Its chain, "arm", ends at "hand_r". */
#ifndef TEST_HIKER_H
#define TEST_HIKER_H

#include "support/joints.h"

#include <skel/player.h>

/* Level up to z = 0.5, and then rising. */
typedef struct land {
    double slope;       /* rise over run */
    double tread;       /* of its stairs; 0 for a smooth slope */
    float spin, lift;   /* what the game adds: radians a second about Y, and a height above the ground */
    float false_height; /* given to the feet in place of the true one, unless it is 0 */
} land;

/* Keeps a character on the land that is its `user`. */
extern const skel_surroundings on_land;

double land_height(const land *of, double z);

/* `more` is further members of its recipe, with ' for ". Returns NULL if it is refused. */
skel_asset *import_hiker(const char *more, skel_error *error);

#define ALL_MODIFIERS                                                                                                  \
    "'feet': true, 'look': true, 'chains': {'name': 'arm', 'from': 'shoulder_r', 'to': 'hand_r'}, "                    \
    "'springs': {'from': ['scarf_back_1', 'hat_1'], 'gravity': 0.3, 'drag': 0.2}, "                                    \
    "'colliders': {'node': 'spine_2', 'radius': 0.15}"

/* With the asset's graph. */
skel_player *hiker_create(const skel_asset *asset, skel_player_options options, land *under);

/* A point of a joint's space, in the world. */
point in_world(skel_player *player, const skel_asset *asset, const char *joint, point own);

#endif
