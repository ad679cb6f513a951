/* The overlays that are flat on the picture: axes, names, bounds and the selection's trail. */
#ifndef SKEL_TOOL_MARKS_H
#define SKEL_TOOL_MARKS_H

#include "stage.h"
#include "ui/ui.h"

bool marks_are_wanted(const stage *set);

/* Call it between ui_begin and ui_end. `picture` is where the stage is shown. */
void marks_draw(const stage *set, ui_rect picture);

#endif
