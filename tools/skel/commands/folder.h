/* Runs a command on every model in a folder. */
#ifndef SKEL_TOOL_FOLDER_H
#define SKEL_TOOL_FOLDER_H

#include "command.h"

/* Does a command's work on `chosen->model`. */
typedef exit_status model_task(const settings *chosen);

/* Calls `run` for each model, in processes of their own, as many at a time as there are cores. Outputs go to the same
 * places under the output folder. It goes on past failures, and ends with a line for each file. */
exit_status folder_run(const settings *chosen, model_task *run);

/* The same for a list of models, where `run` prints one JSON value. Returns an array of those values, with
 * null for a process that printed none. */
json_t *folder_collect(const path_list *models, const settings *chosen, model_task *run);

#endif
