/* Which model the viewer shows: the command line's, a dropped one or one of a folder, kept up with its files. */
#ifndef SKEL_TOOL_SHELF_H
#define SKEL_TOOL_SHELF_H

#include "model.h"
#include "watch.h"

typedef enum load_purpose {
    LOAD_FIRST, /* of the command line's files, where failure ends the command */
    LOAD_OPEN,  /* of a folder's next model */
    LOAD_DROP,  /* of a dropped file by itself, to see what it is */
    LOAD_ADD,   /* of the model with a further file of clips */
    LOAD_RELOAD
} load_purpose;

typedef struct shelf {
    settings *chosen;
    model *shown, *loading; /* either may be NULL */
    load_purpose purpose;
    char *error; /* of the last load, or NULL */
    exit_status status;

    path_list files;   /* that are meant to show, whether or not they load */
    path_list dropped; /* and not yet looked at */
    path_list folder;
    size_t place_in_folder;
    watch changes;
} shelf;

/* Starts to load what the command line names, which needs no window yet. Close `self` even if this fails. */
bool shelf_open(shelf *self, settings *chosen);
void shelf_close(shelf *self);

void shelf_drop(shelf *self, const char *path);
void shelf_step(shelf *self, int offset);
void shelf_reload(shelf *self);
void shelf_dismiss_error(shelf *self);

/* Reloads if files have changed. Call it a few times a second. */
void shelf_look(shelf *self);

/* Takes in a load that has ended, and starts the next. Returns a word for the user, to be freed, or NULL. */
char *shelf_update(shelf *self);

#endif
