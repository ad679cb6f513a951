/* Plays an asset's graph from its start, with the parameters that --set gives it at their times. */
#ifndef SKEL_TOOL_GRAPH_RUN_H
#define SKEL_TOOL_GRAPH_RUN_H

#include "options/settings.h"

#include <skel/player.h>

typedef struct graph_run {
    const skel_asset *asset;
    cue *cues; /* in order of time; their texts are the command line's */
    int cue_count;
    double steps_per_second;
    float duration;

    skel_player *player;
    skel_matrix world_from_model; /* by the root motion so far */
    double seconds;
    int next_cue;
} graph_run;

/* Whether the asset has what --set and the like ask for. Reports why not. */
bool graph_run_fits(const skel_asset *asset, const settings *chosen);

/* The asset must have a graph that fits. */
graph_run *graph_run_create(const skel_asset *asset, const settings *chosen);

/* Another of the same, at its start. */
graph_run *graph_run_copy(const graph_run *self);

/* Accepts NULL. */
void graph_run_free(graph_run *self);

/* Goes to a later time in one update. A cue counts from the first update that starts at or after its time. */
void graph_run_step_to(graph_run *self, double seconds);

/* Goes to any time in the steps that lead there. An earlier one is reached by starting again. */
void graph_run_seek(graph_run *self, double seconds);

#endif
