/* Runs a command on every model in a folder. */
#ifndef SKEL_TOOL_FOLDER_H
#define SKEL_TOOL_FOLDER_H

#include "command.h"

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

bool is_folder(const char *path);

/* The models at any depth under a folder, in order, except hidden ones and those that end in `left_out`, which may be
 * NULL. Reports it and returns none if there are none or a folder cannot be read. */
path_list folder_models(const char *folder, const char *left_out);

/* Appends a copy. A zeroed list is empty. */
void path_list_add(path_list *list, const char *path);
void path_list_free(path_list *list);

/* Calls `run` for each model, in processes of their own, as many at a time as there are cores. Outputs go to the same
 * places under the output folder. It goes on past failures, and ends with a line for each file. */
exit_status folder_run(const command *subcommand, const settings *chosen,
                       exit_status (*run)(const command *, const settings *));

/* The same for a list of models, where `run` gets no command and prints one JSON value. Returns an array of those
 * values, with null for a process that printed none. */
json_t *folder_collect(const path_list *models, const settings *chosen,
                       exit_status (*run)(const command *, const settings *));

#endif
