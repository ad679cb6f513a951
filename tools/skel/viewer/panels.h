/* All that the viewer shows around and over the picture. */
#ifndef SKEL_TOOL_PANELS_H
#define SKEL_TOOL_PANELS_H

#include "viewer.h"

/* Also decides where the picture goes. */
void panels_draw(viewer *self, float width, float height);

/* Each of these is in the file of its name, and needs a model on the stage. */
void contents_draw(viewer *self, stage *set);
void transport_draw(viewer *self, stage *set);
void inspector_draw(viewer *self, stage *set);
void display_draw(viewer *self, stage *set);

void overlay_checkbox(viewer *self, const char *label, unsigned bit);

#endif
