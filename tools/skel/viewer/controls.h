/* What the keys and the mouse do. */
#ifndef SKEL_TOOL_CONTROLS_H
#define SKEL_TOOL_CONTROLS_H

#include "viewer.h"

typedef struct viewer {
    SDL_Window *handle;
    stage *set;
    bool paused, quitting;
} viewer;

/* Returns whether the picture has to be drawn again. */
bool controls_handle(viewer *self, const SDL_Event *event);

#endif
