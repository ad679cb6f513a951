/* The viewer's questions: for a name, for a file, and what is to become of work that could be lost. */
#ifndef SKEL_TOOL_DIALOG_H
#define SKEL_TOOL_DIALOG_H

#include "browser.h"

#include <SDL.h>

typedef enum dialog_kind {
    DIALOG_NONE,
    DIALOG_RENAME_CLIP,
    DIALOG_RENAME_MARKER,
    DIALOG_EVENT,
    DIALOG_WINDOW,
    DIALOG_CONTACT,
    DIALOG_OPEN,
    DIALOG_ADD,
    DIALOG_SAVE,
    DIALOG_EXPORT,
    /* These two come up by themselves. */
    DIALOG_CONFLICT,
    DIALOG_UNSAVED
} dialog_kind;

typedef struct dialog {
    dialog_kind kind;
    char name[256];
    browser files;
    bool exports_all;
    bool is_entered;       /* by the key, since the last frame */
    char *existing;        /* the file that a second yes will replace, or NULL */
    const char *complaint; /* about the answer, or NULL */
} dialog;

struct viewer;

/* Does nothing where there is nothing to ask about, such as a name with no clip. */
void dialog_open(struct viewer *self, dialog_kind kind);
void dialog_close(struct viewer *self);

/* NULL while nothing is asked. */
const char *dialog_title(const struct viewer *self);

void dialog_draw(struct viewer *self);
void dialog_press(struct viewer *self, SDL_Keysym key);

#endif
