/* What a file that is dropped on the window is to the model that shows. */
#ifndef SKEL_TOOL_DROPPING_H
#define SKEL_TOOL_DROPPING_H

#include "edit/edits.h"
#include "model.h"

/* Writes an edit if the file has clips for that character, or is the body for those clips. Else it is another model. */
bool edit_for_drop(const model *shown, const model *dropped, bool retargets, edit *out);

edit edit_adding_clips(const model *file);

#endif
