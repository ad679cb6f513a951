/* A model for the viewer: loaded on a thread of its own, and then put on a stage. */
#ifndef SKEL_TOOL_MODEL_H
#define SKEL_TOOL_MODEL_H

#include "curves.h"
#include "edit/origins.h"
#include "graph/outline.h"
#include "stage/stage.h"
#include "tree.h"
#include "watch.h"

typedef struct model {
    path_list files;
    scene subject;
    origins from;
    stamp read;        /* of the first file, from before it was read */
    char *recipe_text; /* that was loaded in place of that file, or NULL */
    exit_status status;
    bool is_editors; /* it was loaded from the editor's recipe alone, without the command line's options */

    /* Only while it loads, or is checked. */
    settings asked;
    SDL_Thread *thread;
    SDL_atomic_t permille, is_cancelled, is_loaded;
    SDL_Surface **pictures;

    /* Looking for faults takes longer than loading, so it starts once the model shows. */
    bool is_checked;
    scene checked; /* borrowed while that thread runs, with warnings of its own */
    SDL_atomic_t has_findings;

    bool is_staged;
    stage set;
    tree nodes;
    graph_outline graph;
    curves plot, other_plot; /* of the selection, and of its counterpart in the companion */
    bool was_listed;         /* or the lists are still scrolled as they were for the model before */
    int revealed_clip;       /* the one that its list was last scrolled to */
} model;

/* Starts to load `files`. It takes them, and `recipe_text`, which may be NULL. An SDL_USEREVENT follows when
 * model_is_loaded has become true. */
model *model_load(path_list files, char *recipe_text, const settings *chosen);

bool model_is_loaded(model *self);
float model_progress(model *self);

/* Waits for the load, after which `subject` may be used if this is EXIT_DONE. */
exit_status model_wait(model *self);

/* Needs a current context. `chosen` must outlive it. On failure, the scene has the error. */
bool model_stage(model *self, const settings *chosen);

/* Starts to look for faults, or takes in those that were found, and then returns true. An SDL_USEREVENT says when. */
bool model_check(model *self);

/* Takes over the camera, clip, time, selection and the like from an earlier load of the same files, by their names. */
void model_carry_on(model *self, const model *old);

/* Cancels a load that is still going. Accepts NULL. */
/* The first of its clips whose name `old` lacks, or NULL. */
const char *model_new_clip(const model *self, const model *old);

void model_free(model *self);

#endif
