/* The changes that the viewer makes to a recipe. */
#ifndef SKEL_TOOL_EDITS_H
#define SKEL_TOOL_EDITS_H

#include "revision.h"

/* With what each takes as its `value`. */
typedef enum edit_kind {
    EDIT_ADD,    /* {"file", "takes"}: a path that may have wildcards, and the names of its takes if they are known */
    EDIT_MODEL,  /* the path of another model for the same clips */
    EDIT_HIDE,   /* {node: whether it is hidden} */
    EDIT_BODY,   /* {part: a joint's name, null for none, or false for the one that is found} */
    EDIT_ANGLES, /* whether they are played as written */

    /* Of its `clips`. */
    EDIT_DELETE,
    EDIT_MIRROR,
    EDIT_DUPLICATE,
    EDIT_RENAME, /* the name */
    EDIT_MOVE,   /* by how many places, towards the end */
    EDIT_TRIM,   /* {"from", "to"} on the file's timeline; one that is left out stays */
    EDIT_KEYS,   /* members for the entry, of which null takes one out */
    EDIT_MARKER, /* from marker_change */

    /* These wait their turn among the edits, and are the editor's own. */
    EDIT_UNDO,
    EDIT_REDO,
    EDIT_REVERT, /* to what the file has */
    EDIT_SAVE,   /* the path to save as; or none, for the recipe's own unless something else has changed that */
    EDIT_EXPORT  /* the path; with no `clips`, all are written */
} edit_kind;

/* `clips` has the names of clips as its keys, since an edit may have to wait for others that renumber them. An edit
 * owns both values, and either may be NULL. */
typedef struct edit {
    edit_kind kind;
    json_t *clips, *value;
} edit;

void edit_free(edit *self);

/* The key of EDIT_ANGLES, as a recipe spells it. */
const char *angles_key(const json_t *recipe);

/* As in "Undo: trim". */
const char *edit_title(edit_kind kind);

/* Returns why it cannot be made, for the caller to free, or NULL. Most mistakes show only when the recipe is loaded. */
char *edit_apply(const edit *self, revision *work);

#endif
