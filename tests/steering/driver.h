/* Plays one character at a time by its asset's graph, and reads where it is in the world. */
#ifndef TEST_DRIVER_H
#define TEST_DRIVER_H

#include "import/strider.h"

#include <skel/player.h>

#define CHARACTER FIXTURES "/character/"
#define STEP (1.0f / 60)

/* The bundled character, with a graph of these layers. Its parameters are x, y, z, fx, fz, far, hurt, armed and the
 * trigger go. The walk covers 0.8 m in 1 s, and the run 1.6 m in two thirds of one. */
const skel_asset *load_layers(const char *layers);
const skel_asset *load_layers_and(const char *layers, const char *more); /* keys of its recipe, after a comma */
void assert_layers_refused(const char *layers, const char *message);

/* It lasts until the next is made, or until stop_driving. */
skel_player *start_driving(const skel_asset *asset);

/* For cmocka: it also leaves the test's folder. */
int stop_driving(void **state);
#define driving_test(name) cmocka_unit_test_setup_teardown(name, enter_folder, stop_driving)

void play_for(skel_player *player, double seconds, float step);

point place_of(const skel_player *player);
double yaw_of(const skel_player *player);
point world_place_of(skel_player *player, const skel_asset *asset, const char *joint);
double distance_on_ground(point a, point b);

/* Plays on, and returns the median of the slower toe's speed over the ground. */
double toe_speed(skel_player *player, const skel_asset *asset, double seconds);

/* Sets every parameter to seeded values, some of them extreme, and takes steps of all lengths. The pose and the root
 * motion must stay finite, and a second player that is restored now and then must do the same to the bit. If the
 * asset has modifiers, they get ground, wind and targets; their chain is "hand_r". */
void assert_stays_finite_and_rolls_back(const skel_asset *asset);

#endif
