/* Paths, and lists of them. */
#ifndef SKEL_TOOL_PATHS_H
#define SKEL_TOOL_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* In any case. `extension` starts with its dot, and may be NULL. */
bool has_extension(const char *path, const char *extension);

bool is_folder(const char *path);

/* Whether both lead to one file or folder that exists. Either may be NULL. */
bool is_same_file(const char *path, const char *other);

/* The same, or whether both name one entry of a folder, which need not exist yet. */
bool is_same_place(const char *path, const char *other);

/* Whether a file lies at any depth under a folder, once symbolic links are followed. */
bool is_under(const char *path, const char *folder);

/* The folder that holds `path`, for the caller to free. */
char *folder_of(const char *path);

/* Reads the first bytes of a regular file. Returns how many, which is 0 for anything else. */
size_t read_head(const char *path, char *head, size_t size);

/* A zeroed one is empty. */
typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/* Appends a copy. */
void path_list_add(path_list *list, const char *path);
void path_list_free(path_list *list);

#endif
