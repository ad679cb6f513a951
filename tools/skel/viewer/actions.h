/* What a key and a widget can both do. All need a model on the stage. */
#ifndef SKEL_TOOL_ACTIONS_H
#define SKEL_TOOL_ACTIONS_H

#include "viewer.h"

extern const char *const repeat_names[3], *const motion_names[3];

void action_play_clip(viewer *self, int clip);
void action_stop_at(viewer *self, float seconds);
void action_set_motion(viewer *self, motion_choice motion);
void action_follow(viewer *self, bool follows);
void action_look_from(viewer *self, side where);

/* Chooses a warning, and if it names an occurrence, goes to its clip, time and joint. */
void action_go_to_finding(viewer *self, finding chosen);

void action_toggle_driving(viewer *self);
void action_select(viewer *self, int node);
void action_choose_marker(viewer *self, const char *key, const json_t *marker); /* copies it; NULL for none */

/* Cameras are numbered as camera_kind, with the file's from CAMERA_FILE on. */
int camera_number(const stage *set);
const char *camera_title(const stage *set, int number);
void action_use_camera(viewer *self, int number);

bool passes_clip_filter(const viewer *self, int clip);

/* The selection's keys in the present clip. */
skel_keys selected_keys(const stage *set);

#endif
