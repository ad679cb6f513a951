/* The part of a dialog in which a file is chosen: a folder's list, and a field for the name. */
#ifndef SKEL_TOOL_BROWSER_H
#define SKEL_TOOL_BROWSER_H

#include "base/paths.h"

#include <limits.h>

/* A zeroed one can be closed. */
typedef struct browser {
    char *folder; /* ends in '/' */
    char name[PATH_MAX];
    path_list entries; /* folders first, which end in '/' */
    bool (*lists)(const char *name);
    bool keeps_name; /* from one folder to the next, as for a new file */
    bool was_picked;
} browser;

/* Starts in the folder of `path`. With `keeps_name`, its name is the suggestion. */
void browser_open(browser *self, const char *path, bool keeps_name, bool (*lists)(const char *name));
void browser_close(browser *self);

/* Returns whether a file was double-clicked. The field's label is "##name". */
bool browser_draw(browser *self, float list_height);

/* What the name means, for the caller to free. If it names a folder, it goes there instead and returns NULL. */
char *browser_take(browser *self);

#endif
