/* Motion matching: its search against a look at every frame, which must find the same, and a character's update. */
#include "race.h"
#include "rig.h"

#include <skel/matching.h>
#include <skel/player.h>

#include <math.h>
#include <stdlib.h>

enum { QUERY_COUNT = 64, TRAJECTORY_FEATURES = 12, UPDATES_PER_PASS = 1200 };
enum { SIDE_SEARCH, SIDE_BRUTE_FORCE };

typedef struct trial {
    const skel_matcher *matcher;
    int frame_count, feature_count;
    float *features; /* frame by frame */
    bool *is_searched;
    float queries[QUERY_COUNT][SKEL_MAX_MATCH_FEATURES];
    int found[2][QUERY_COUNT];
    skel_player *player;
} trial;

static int look_at_every_frame(const trial *of, const float *query) {
    int best = SKEL_NONE;
    float least = INFINITY;
    for (int frame = 0; frame < of->frame_count; frame++) {
        const float *row = of->features + (size_t)frame * (size_t)of->feature_count;
        float cost = of->is_searched[frame] ? 0 : INFINITY;
        for (int i = 0; i < of->feature_count && cost < least; i++) cost += (row[i] - query[i]) * (row[i] - query[i]);
        if (cost < least) least = cost, best = frame;
    }
    return best;
}

/* Each query has one frame's pose, and a trajectory half way to another's, as when the stick has just moved. */
static void prepare(trial *of) {
    of->frame_count = skel_matcher_frame_count(of->matcher);
    of->feature_count = skel_matcher_feature_count(of->matcher);
    of->features = NEW(float, of->frame_count * of->feature_count);
    of->is_searched = NEW(bool, of->frame_count);
    for (int i = 0; i < of->frame_count; i++)
        of->is_searched[i] = skel_matcher_frame(of->matcher, i, of->features + i * of->feature_count).is_searched;
    unsigned short seed[3] = {0};
    for (int k = 0; k < QUERY_COUNT; k++) {
        float *query = of->queries[k], other[SKEL_MAX_MATCH_FEATURES];
        skel_matcher_frame(of->matcher, (int)(nrand48(seed) % of->frame_count), query);
        skel_matcher_frame(of->matcher, (int)(nrand48(seed) % of->frame_count), other);
        for (int i = 0; i < TRAJECTORY_FEATURES; i++) query[i] = floorf((query[i] + other[i]) / 2);
    }
}

static double time_searches(void *context, int side, int pass) {
    (void)pass;
    trial *of = context;
    const double start = now_ns();
    for (int k = 0; k < QUERY_COUNT; k++)
        of->found[side][k] = side == SIDE_SEARCH ? skel_matcher_search(of->matcher, of->queries[k], 0)
                                                 : look_at_every_frame(of, of->queries[k]);
    return (now_ns() - start) / QUERY_COUNT;
}

/* The stick moves every two seconds. */
static double time_updates(void *context, int side, int pass) {
    (void)side, (void)pass;
    const trial *of = context;
    unsigned short seed[3] = {0};
    const double start = now_ns();
    for (int frame = 0; frame < UPDATES_PER_PASS; frame++) {
        for (int axis = 0; frame % 120 == 0 && axis < 2; axis++)
            skel_player_set_parameter(of->player, axis, (float)(4 * erand48(seed) - 2));
        skel_player_update(of->player, 1.0f / 60);
    }
    return (now_ns() - start) / UPDATES_PER_PASS;
}

static skel_graph *match_all_clips(const skel_asset *asset, const model *subject) {
    const int count = skel_asset_clip_count(asset);
    skel_graph_node *clips = NEW(skel_graph_node, count);
    for (int i = 0; i < count; i++) clips[i].clip = skel_clip_name(skel_asset_clip(asset, i));
    const skel_graph_layer body = {
        .node = {SKEL_GRAPH_MATCH, .children = clips, .child_count = count, .axes = {"x", "z"}}};
    const skel_parameter stick[] = {{.name = "x"}, {.name = "z"}};
    skel_error error;
    skel_graph *graph =
        skel_graph_create(asset, &(skel_graph_plan){.parameters = stick, 2, .layers = &body, 1}, NULL, &error);
    if (!graph) note("%s: %s", subject->name, error.message);
    free(clips);
    return graph;
}

static json_t *run_trial(const settings *options, const model *subject, const skel_asset *asset, trial *of) {
    double searches[MAX_SIDES], updates[MAX_SIDES], clip_bytes = 0;
    race_run(&(race){{true, true}, 2, time_searches, of}, options->seconds, searches);
    for (int k = 0; k < QUERY_COUNT; k++)
        if (of->found[SIDE_SEARCH][k] != of->found[SIDE_BRUTE_FORCE][k])
            FAIL("%s: matching: the search has missed the best frame", subject->name);
    race_run(&(race){{true}, 2, time_updates, of}, options->seconds, updates);
    for (int i = 0; i < skel_asset_clip_count(asset); i++)
        clip_bytes += (double)skel_clip_size(skel_asset_clip(asset, i));
    return json_pack("{si sf sf sf sf sf}", "frames", of->frame_count, "search_ns", searches[SIDE_SEARCH],
                     "brute_force_ns", searches[SIDE_BRUTE_FORCE], "update_ns", updates[0], "search_bytes_a_frame",
                     (double)skel_matcher_size(of->matcher) / of->frame_count, "clip_bytes_a_frame",
                     clip_bytes / of->frame_count);
}

void study_matching(const settings *options, const model *subject, json_t *findings) {
    skel_asset *asset = import_model(subject, (skel_import_options){.optimize = true, .compact = subject->is_compact});
    skel_graph *graph = match_all_clips(asset, subject);
    if (graph) {
        trial of = {skel_graph_matcher(graph, 0),
                    .player = checked(skel_player_create(asset, &(skel_player_options){.graph = graph}))};
        prepare(&of);
        add_finding(findings, "matching", subject, run_trial(options, subject, asset, &of));
        skel_player_free(of.player);
        free(of.features);
        free(of.is_searched);
    }
    skel_graph_free(graph);
    skel_asset_free(asset);
}
