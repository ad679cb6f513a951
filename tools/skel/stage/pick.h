/* What a click on the stage's picture selects. */
#ifndef SKEL_TOOL_PICK_H
#define SKEL_TOOL_PICK_H

#include "stage.h"
#include "ui/ui.h"

/* The node whose bone, or else whose mesh, is at a point of the picture, or SKEL_NONE. */
int pick_node(stage *set, ui_rect picture, ui_point point);

#endif
