/* The edits that a key and a widget can both ask for. All need a model on the stage, and take their values. */
#ifndef SKEL_TOOL_EDITING_H
#define SKEL_TOOL_EDITING_H

#include "viewer.h"

void editing_ask(viewer *self, edit_kind kind, json_t *value);

/* Of the present clip; or of all that are chosen in the list. These and those below do nothing without a clip. */
void editing_ask_of_clip(viewer *self, edit_kind kind, json_t *value);
void editing_ask_of_chosen(viewer *self, edit_kind kind, json_t *value);

/* As an edit's `clips`. NULL if none plays. */
json_t *editing_chosen_clips(const viewer *self);

/* `seconds` is on the file's timeline, and is moved to the nearest frame. */
void editing_trim(viewer *self, grip end, double seconds);

/* A new array of the present clip's "events" or "contacts", as they will be once the editor has caught up. */
json_t *editing_markers(const viewer *self, const char *key);

/* At the present frame, and then it is the chosen one. */
void editing_add_marker(viewer *self, const char *key, const char *name, bool is_moment);

/* The chosen one. NULL removes it. */
void editing_replace_marker(viewer *self, json_t *replacement);

/* Whether a node is hidden by itself, or will be. */
bool editing_is_hidden(const viewer *self, int node);
void editing_toggle_hidden(viewer *self, int node);

/* Has the stage hide and show meshes at once, ahead of the load. */
void editing_show_hidden(const viewer *self);

/* Whether Euler angles are played as written, or will be. */
bool editing_angles_are_as_written(const viewer *self);

/* Asks for a name if the recipe has none yet, or is to get another. */
void editing_save(viewer *self, bool renames);

#endif
