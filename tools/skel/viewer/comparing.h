/* What the present clip is compared with, and the stage's companion that follows from that. */
#ifndef SKEL_TOOL_COMPARING_H
#define SKEL_TOOL_COMPARING_H

#include "model.h"

/* A zeroed one compares nothing. */
typedef struct comparison {
    bool with_source;
    char *clip; /* the name of the other, or NULL */
    bool as_ghost;
    model *source; /* the file of the present clip's take, loaded by itself; or NULL */
} comparison;

/* The other clip's index, or SKEL_NONE. */
int comparison_clip(const comparison *self, const scene *subject);

/* Call it each frame. It loads the source in the background, and an SDL_USEREVENT says when that is there. Returns
 * whether the stage has changed. */
bool comparison_update(comparison *self, model *shown, const settings *chosen);

/* `shown` may be NULL. */
void comparison_close(comparison *self, model *shown);

#endif
