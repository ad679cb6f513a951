/* Paths, lists of them, and the models in a folder. */
#ifndef SKEL_TOOL_PATHS_H
#define SKEL_TOOL_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* In any case. `extension` starts with its dot, and may be NULL. */
bool has_extension(const char *path, const char *extension);

bool is_folder(const char *path);

/* Whether both lead to one file or folder that exists. Either may be NULL. */
bool is_same_file(const char *path, const char *other);

/* A zeroed one is empty. */
typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/* Appends a copy. */
void path_list_add(path_list *list, const char *path);
void path_list_free(path_list *list);

/* The models at any depth under a folder, in order, except hidden ones and those that end in `left_out`, which may be
 * NULL. Reports it and returns none if there are none or a folder cannot be read. */
path_list folder_models(const char *folder, const char *left_out);

#endif
