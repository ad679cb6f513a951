/* The recipe that the viewer edits: its history, its file, and the edits that wait their turn.
 *
 * The viewer shows only what a load has made of a recipe, so `bake` cannot make anything else of it. An edit proposes a
 * recipe, which is loaded from memory, and joins the history only if that succeeds. Others queue up meanwhile. */
#ifndef SKEL_TOOL_EDITOR_H
#define SKEL_TOOL_EDITOR_H

#include "edits.h"
#include "export.h"
#include "viewer/watch.h"

/* The model on the stage, as far as editing needs it. */
typedef struct edited_model {
    const skel_asset *asset;
    const origins *from;
    const char *path;
    stamp read;             /* of that file, from before it was read */
    json_t *options;        /* of the command line, if it was loaded with them */
    const json_t *warnings; /* that the window shows already */
} edited_model;

/* A zeroed one has no recipe yet, and takes that of the model with the first edit. */
typedef struct editor {
    char *path;
    bool has_file; /* or the path is only a suggestion */
    stamp known;   /* of the file, when it was last read or written */

    json_t *history; /* of {"recipe", "title"} */
    size_t step;
    json_t *saved;

    edit *queue;
    size_t queued;
    bool is_trying; /* the first in the queue, by a load */
    export_job *exporting;

    bool finds_conflict; /* a save has been held back, since something else has changed the file */
    bool cannot_save;    /* the last attempt failed */
    char *news, *error;  /* for the user, who takes them; or NULL */
} editor;

void editor_close(editor *self);

/* Takes the edit's values. */
void editor_ask(editor *self, edit wish);

/* Works through the queue until a load is needed, and returns whether one is. `text` then gets the recipe to load as
 * `path`, for the caller to free, or NULL for the file itself. Tell the editor what came of it. */
bool editor_work(editor *self, const edited_model *shown, char **text);

/* After any load of the recipe. `new_clip` is the first name that the model before lacked, or NULL. `was_read` says
 * that the recipe came from the file. */
void editor_accept(editor *self, const edited_model *loaded, const char *new_clip, bool was_read);
void editor_reject(editor *self, const char *error);

/* Not while it is saving. A load that it has asked for must be cancelled. */
void editor_drop_queue(editor *self);

/* What to load when files have changed: as `text` above. Unsaved edits count over the file. */
char *editor_text_to_reload(const editor *self);

bool editor_has_unsaved_work(const editor *self);
bool editor_is_saving(const editor *self); /* or exporting, now or later in the queue */
bool editor_file_has_changed(const editor *self);

/* Of what undo (`direction` -1) or redo (1) would take back or do again. NULL if there is nothing. */
const char *editor_step_title(const editor *self, int direction);

#endif
