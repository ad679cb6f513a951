/* A model for the viewer: loaded on a thread of its own, and then put on a stage. */
#ifndef SKEL_TOOL_MODEL_H
#define SKEL_TOOL_MODEL_H

#include "curves.h"
#include "stage/stage.h"
#include "tree.h"

typedef struct model {
    path_list files;
    scene subject;
    exit_status status;

    /* Only while it loads. */
    settings asked;
    SDL_Thread *thread;
    SDL_atomic_t permille, is_cancelled, is_loaded;
    SDL_Surface **pictures;

    bool is_staged;
    stage set;
    tree nodes;
    curves plot;
    bool was_listed;   /* or the lists are still scrolled as they were for the model before */
    int revealed_clip; /* the one that its list was last scrolled to */
} model;

/* Starts to load `files`, which it takes. An SDL_USEREVENT follows when model_is_loaded has become true. */
model *model_load(path_list files, const settings *chosen);

bool model_is_loaded(model *self);
float model_progress(model *self);

/* Waits for the load, after which `subject` may be used if this is EXIT_DONE. */
exit_status model_wait(model *self);

/* Needs a current context. `chosen` must outlive it. On failure, the scene has the error. */
bool model_stage(model *self, const settings *chosen);

/* Takes over the camera, clip, time, selection and the like from an earlier load of the same files, by their names. */
void model_carry_on(model *self, const model *old);

/* Whether `other` is the same character, by the names of its joints. */
bool model_has_rig_of(const model *self, const model *other);

/* In no more than its first `most_meshes` meshes. */
int model_vertex_count(const model *self, int most_meshes);

/* Cancels a load that is still going. Accepts NULL. */
void model_free(model *self);

#endif
