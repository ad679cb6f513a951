/* What the keys and the mouse do. */
#ifndef SKEL_TOOL_CONTROLS_H
#define SKEL_TOOL_CONTROLS_H

#include "viewer.h"

/* For the window's help and for --help. A line with no keys is a heading, and the last has no text. */
typedef struct help_line {
    const char *keys, *text;
} help_line;
extern const help_line controls_help[];

void controls_handle(viewer *self, const SDL_Event *event);

/* The spectator moves for as long as its keys are held. */
bool controls_are_flying(const viewer *self);
void controls_fly(viewer *self, float elapsed);

#endif
