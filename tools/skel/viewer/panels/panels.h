/* All that the viewer shows around and over the picture. */
#ifndef SKEL_TOOL_PANELS_H
#define SKEL_TOOL_PANELS_H

#include "viewer/timeline.h"
#include "viewer/viewer.h"

/* Also decides where the picture goes. */
void panels_draw(viewer *self, float width, float height);

/* Each of these is in the file of its name, and needs a model on the stage. */
void contents_draw(viewer *self, stage *set);
void clip_list_draw(viewer *self, stage *set, float height);
void clip_tab_draw(viewer *self, stage *set);
void graph_tab_draw(viewer *self, stage *set);
void model_tab_draw(viewer *self, stage *set);
void warnings_draw(viewer *self, stage *set);
void transport_draw(viewer *self, stage *set);
void inspector_draw(viewer *self, stage *set);
void display_draw(viewer *self, stage *set);

/* The rows above the timeline's ruler, with the clip's trim, events and contacts. */
void lanes_draw(viewer *self, stage *set, ruler along);
float lanes_height(void);

void tape_draw(const playback *play, ui_rect place, ruler along);

/* `start` is the time at the ruler's left end. */
void time_scale_draw(ruler along, float start, ui_rect place);

/* The selection's curves, which must be brought up to date before they are drawn. */
void plot_update(viewer *self);
void plot_draw(viewer *self, ui_area area, ruler along);
void plot_choices_draw(plot_choices *chosen);

/* Parts of the graph's tab, for one of its nodes. */
void machine_view_draw(const graph_outline *graph, int machine);
void blend_view_draw(viewer *self, const graph_outline *graph, int blend);
void graph_tab_set(viewer *self, int parameter, float value);

/* A list that is scrolled back to its top for a new model. */
void begin_list(const viewer *self, const char *label, float height);

void overlay_checkbox(viewer *self, const char *label, unsigned bit);

#endif
