/* The game, played by a script. */
#ifndef GAME_DEMO_H
#define GAME_DEMO_H

#include "world.h"

/* Makes each move in turn, and prints a line of what came of it. */
void demo_play(world *scene);

#endif
