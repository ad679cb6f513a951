/* The ground: a level meadow, with the triangles of one mesh standing on it. */
#ifndef GAME_HILL_H
#define GAME_HILL_H

#include <skel/modifiers.h>

/* The highest ground at a place. */
skel_ground hill_ground(const skel_mesh_data *hill, float x, float z);

#endif
