/* The game, played by a script. */
#ifndef GAME_DEMO_H
#define GAME_DEMO_H

#include "world.h"

/* Makes each move in turn, and prints a line of what came of it. */
void demo_play(world *scene);

/* Walks over the hill, seen from the side, and has every frame of a film shown. */
void demo_climb(world *scene, void (*show)(void *user, int frame), void *user);

#endif
