/* Which model the viewer shows: the command line's, a dropped one or one of a folder, kept up with its files. */
#ifndef SKEL_TOOL_SHELF_H
#define SKEL_TOOL_SHELF_H

#include "edit/editor.h"
#include "model.h"

typedef enum load_purpose {
    LOAD_FIRST, /* of the command line's files, where failure ends the command */
    LOAD_NEXT,  /* of a folder's next model */
    LOAD_OTHER, /* of another model, by itself */
    LOAD_DROP,  /* of a dropped file by itself, to see what it is */
    LOAD_CLIPS, /* the same, for one whose clips are to be added */
    LOAD_EDIT,
    LOAD_RELOAD
} load_purpose;

/* Going away from the model, which waits until its edits are saved or given up. */
typedef struct departure {
    enum { STAY, QUIT, OPEN, STEP } kind;
    char *path; /* to open */
    int offset; /* in the folder */
    bool discards;
} departure;

typedef struct shelf {
    settings *chosen;
    model *shown, *loading; /* either may be NULL */
    load_purpose purpose;
    char *error;   /* of the last load, edit or export; or NULL */
    bool is_stale; /* the error is why the model is not as its files are */
    exit_status status;
    editor edits;
    departure leaving;
    bool has_quit;

    path_list files;          /* that are meant to show, whether or not they load */
    path_list dropped, added; /* and not yet looked at */
    path_list folder;
    size_t place_in_folder;
    watch changes;
} shelf;

/* Starts to load what the command line names, which needs no window yet. Close `self` even if this fails. */
bool shelf_open(shelf *self, settings *chosen);
void shelf_close(shelf *self);

void shelf_drop(shelf *self, const char *path);
void shelf_add_clips(shelf *self, const char *path); /* which may have wildcards */
void shelf_step(shelf *self, int offset);
void shelf_reload(shelf *self);
void shelf_dismiss_error(shelf *self);

/* Takes the path. With STAY, it calls a departure off. */
void shelf_leave(shelf *self, departure where);

/* Whether a departure waits for the user to save, or to set its `discards`. */
bool shelf_asks(const shelf *self);

/* Whether a load or an export runs, or anything waits for one. */
static inline bool shelf_is_busy(const shelf *self) {
    return self->loading || self->edits.queued ||
           (self->leaving.kind == STAY && self->dropped.count + self->added.count);
}

/* Reloads if files have changed. Call it a few times a second. */
void shelf_look(shelf *self);

/* Takes in a load that has ended, and goes on with what waited for it. Returns a word for the user, to be freed, or
 * NULL. */
char *shelf_update(shelf *self);

#endif
