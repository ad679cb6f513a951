/* The interactive side of `skel view`. */
#ifndef SKEL_TOOL_VIEWER_H
#define SKEL_TOOL_VIEWER_H

#include "../stage/stage.h"

#include <SDL.h>

/* Plays until the user quits. Reports its own failure. */
bool viewer_run(SDL_Window *handle, stage *set);

#endif
