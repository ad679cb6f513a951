#include "graph_run.h"

#include "base/text.h"
#include "common/typed.h"
#include "options/options.h"

#include <skel/modifiers.h>
#include <string.h>

/* After the last cue, in seconds. */
static const float USUAL_TAIL = 2, WINDOW_TAIL = 10;

/* In steps. A time this close to a step's is that one, and only rounding says otherwise. */
static const double SLACK = 0.01;

/* ---- Cues ---- */

/* Returns false if the parameter cannot take the cue's value. */
static bool value_of(const skel_graph *graph, const cue *each, float *out) {
    const skel_parameter_kind kind = skel_graph_parameter(graph, skel_graph_find_parameter(graph, each->name)).kind;
    if (kind == SKEL_PARAMETER_TRIGGER || strcmp(each->value, "true") == 0)
        *out = 1;
    else if (strcmp(each->value, "false") == 0)
        *out = 0;
    else if (!read_float(each->value, out))
        return false;
    return kind != SKEL_PARAMETER_POSE;
}

static bool cue_fits(const skel_graph *graph, const char *path, const cue *each) {
    const int index = skel_graph_find_parameter(graph, each->name), count = skel_graph_parameter_count(graph);
    if (index == SKEL_NONE) {
        report_error(path, "there is no parameter \"%s\". %s", each->name,
                     count ? "The choices are:" : "The graph has none.");
        for (int i = 0; i < count; i++) print_line(stderr, "  %s", skel_graph_parameter(graph, i).name);
        return false;
    }
    if (skel_graph_parameter(graph, index).kind == SKEL_PARAMETER_POSE)
        return report_error(path, "parameter \"%s\" is a pose, which only a program can give", each->name);
    return value_of(graph, each, &(float){0}) ||
           report_error(path, "parameter \"%s\" takes a number such as 1.5, true or false, not \"%s\"", each->name,
                        each->value);
}

bool graph_run_fits(const skel_asset *asset, const settings *chosen) {
    const skel_graph *graph = skel_asset_graph(asset);
    const char *asked = chosen->cue_count ? "--set" : chosen->seconds >= 0 ? "--seconds" : NULL;
    if (asked && chosen->clip) return report_error(NULL, "%s is for the graph, so it does not go with --clip", asked);
    if (asked && !graph)
        return report_error(chosen->model, "%s is for a graph, and there is none; a recipe gives a model one", asked);
    if (graph && !chosen->clip && chosen->time > LONGEST_GRAPH_SECONDS)
        return report_error(NULL, "a graph is played for at most %d seconds", LONGEST_GRAPH_SECONDS);
    for (int i = 0; i < chosen->cue_count; i++)
        if (!cue_fits(graph, chosen->model, &chosen->cues[i])) return false;
    return true;
}

/* Cues of one time stay in the order in which they were given. */
static cue *in_order(const cue *cues, int count) {
    cue *sorted = NEW(cue, count);
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && sorted[at - 1].seconds > cues[i].seconds; at--) sorted[at] = sorted[at - 1];
        sorted[at] = cues[i];
    }
    return sorted;
}

/* ---- Playing ---- */

static bool find_level_ground(void *user, const float point[3], float reach, skel_ground *out) {
    (void)user;
    *out = (skel_ground){.normal = {0, 1, 0}};
    return fabsf(point[1]) <= reach;
}

static void restart(graph_run *self) {
    static const skel_surroundings level = {.find_ground = find_level_ground}; /* on which a recipe's feet lock */
    skel_player_free(self->player);
    self->player =
        allocated(skel_player_create(self->asset, &(skel_player_options){.graph = skel_asset_graph(self->asset)}));
    skel_player_set_surroundings(self->player, &level, NULL);
    self->world_from_model = skel_matrix_identity();
    self->seconds = self->next_cue = 0;
}

graph_run *graph_run_copy(const graph_run *self) {
    graph_run *copy = NEW(graph_run, 1);
    *copy = *self;
    copy->cues = in_order(self->cues, self->cue_count);
    copy->player = NULL;
    restart(copy);
    return copy;
}

graph_run *graph_run_create(const skel_asset *asset, const settings *chosen) {
    graph_run plan = {asset, chosen->cues, chosen->cue_count, chosen->steps_per_second, .duration = chosen->seconds};
    if (chosen->seconds < 0) {
        float last = 0;
        for (int i = 0; i < chosen->cue_count; i++) last = fmaxf(last, chosen->cues[i].seconds);
        const float tail = chosen->subcommand->option_groups & OPTIONS_WINDOW ? WINDOW_TAIL : USUAL_TAIL;
        plan.duration = fmaxf(last, fminf(chosen->time, LONGEST_GRAPH_SECONDS)) + tail;
    }
    return graph_run_copy(&plan);
}

void graph_run_free(graph_run *self) {
    if (!self) return;
    skel_player_free(self->player);
    free(self->cues);
    free(self);
}

void graph_run_step_to(graph_run *self, double seconds) {
    for (; self->next_cue < self->cue_count; self->next_cue++) {
        const cue *next = &self->cues[self->next_cue];
        float value = 0;
        if (next->seconds > self->seconds + SLACK / self->steps_per_second) break;
        value_of(skel_asset_graph(self->asset), next, &value);
        skel_player_set(self->player, next->name, value);
    }
    /* Blends follow their rotations from pose to pose, so even a frame that is not shown gets one. */
    skel_player_update(self->player, (float)(seconds - self->seconds));
    const skel_root_motion motion = skel_player_root_motion(self->player);
    skel_root_motion_apply(&motion, &self->world_from_model);
    self->seconds = seconds;
}

void graph_run_seek(graph_run *self, double seconds) {
    const double rate = self->steps_per_second;
    if (seconds < self->seconds - SLACK / rate) restart(self);
    while (self->seconds < seconds - SLACK / rate) {
        const double next = (floor(self->seconds * rate + SLACK) + 1) / rate;
        graph_run_step_to(self, next < seconds + SLACK / rate ? next : seconds);
    }
    /* The start is shown with the parameters that it has. */
    if (self->seconds == 0 && seconds == 0 && !self->next_cue) graph_run_step_to(self, 0);
}
