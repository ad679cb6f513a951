/* The last seconds of a graph that is played live, as a saved state for each update. Its times count from its oldest
 * moment, and it keeps the run's `seconds` and `duration` to that. */
#ifndef SKEL_TOOL_RECORDING_H
#define SKEL_TOOL_RECORDING_H

#include "scene/graph_run.h"

enum { RECORDED_SECONDS = 20, RECORDED_LAYERS = 3 };

typedef struct moment {
    float seconds;
    const char *states[RECORDED_LAYERS]; /* that the first layers are in or going to; or else their clips, or NULL */
    const char *event;                   /* the first that the update passed or began, or NULL */
} moment;

typedef struct recording recording;

/* Takes over a run at its present time, with what has led there. Cues that are still to come are dropped. */
recording *recording_begin(graph_run *run);

/* Goes on from where a run of another load of the asset is. */
recording *recording_resume(graph_run *run, const graph_run *old);

/* Accepts NULL. */
void recording_free(recording *self);

/* `run` may be any of the same asset. */
void recording_seek(const recording *self, graph_run *run, float seconds);

/* Plays on for that long from the run's present time. What was recorded after that is lost. */
void recording_play(recording *self, graph_run *run, float seconds);

int recording_length(const recording *self);
moment recording_moment(const recording *self, int index);

#endif
