/* skel trace: what a graph does, update by update. */
#include "base/text.h"
#include "options/options.h"
#include "output/json.h"
#include "output/table.h"

#include <stdlib.h>

enum { MOST_UPDATES = 1000000 };

static json_t *describe_states(const graph_run *run) {
    json_t *states = json_array();
    for (int layer = 0; layer < skel_graph_layer_count(skel_asset_graph(run->asset)); layer++)
        json_array_append_new(states, json_text(skel_player_state(run->player, layer, 0)));
    return states;
}

/* In a table, an event is one word. */
static json_t *describe_events(const graph_run *run, bool as_words) {
    static const char *const edges[] = {[SKEL_EDGE_AT] = "at", [SKEL_EDGE_BEGIN] = "begin", [SKEL_EDGE_END] = "end"};
    json_t *events = json_array();
    for (skel_passed_event passed; skel_player_next_event(run->player, &passed);) {
        char *word = text_format("%s:%s", passed.name, edges[passed.edge]);
        json_array_append_new(
            events, as_words ? json_text(passed.edge == SKEL_EDGE_AT ? passed.name : word)
                             : json_pack("{so ss}", "name", json_text(passed.name), "edge", edges[passed.edge]));
        free(word);
    }
    return events;
}

static json_t *describe_frame(const settings *chosen, const scene *subject, const graph_run *run, const int *nodes) {
    const skel_matrix *world = &run->world_from_model;
    json_t *frame = json_pack("{so so so so so}", "time", json_float((float)run->seconds), "states",
                              describe_states(run), "position", json_floats(matrix_column(world, 3).raw, 3), "yaw",
                              json_float(glm_deg(atan2f(world->rows[0][2], world->rows[0][0]))), "events",
                              describe_events(run, !chosen->json));
    json_t *places = json_object();
    for (int i = 0; i < chosen->node_count; i++) {
        const skel_matrix in_model =
            skel_skeleton_model_from_node(subject->skeleton, nodes[i], skel_player_matrices(run->player));
        const skel_matrix placed = skel_matrix_multiply(world, &in_model);
        char *name = text_format(chosen->json ? "%s" : "[%s]", scene_node_name(subject, nodes[i]));
        (chosen->json ? text_make_valid : text_make_printable)(name);
        json_object_set_new(chosen->json ? places : frame, name, json_floats(matrix_column(&placed, 3).raw, 3));
        free(name);
    }
    if (chosen->json) json_object_set(frame, "nodes", places);
    json_decref(places);
    return frame;
}

static void trace(const settings *chosen, const scene *subject, const int *nodes) {
    graph_run *run = graph_run_copy(subject->run);
    json_t *frames = json_array();
    const int count = (int)round(run->duration * run->steps_per_second);
    for (int frame = 1; frame <= count; frame++) {
        graph_run_step_to(run, frame / run->steps_per_second);
        json_array_append_new(frames, describe_frame(chosen, subject, run, nodes));
    }
    json_t *description = json_pack("{so}", "frames", frames);
    if (chosen->json)
        json_print(description);
    else
        table_print("frames", frames);
    json_decref(description);
    graph_run_free(run);
}

static exit_status check_and_trace(const settings *chosen, const scene *subject) {
    if (!subject->run) {
        report_error(subject->path, "there is no graph to trace; a recipe gives a model one");
        return EXIT_BAD_INPUT;
    }
    bool is_usable = subject->run->duration * subject->run->steps_per_second <= MOST_UPDATES ||
                     report_error(NULL, "that would be more than %d frames; give a lower --fps", MOST_UPDATES);
    int *nodes = NEW(int, chosen->node_count);
    for (int i = 0; is_usable && i < chosen->node_count; i++)
        is_usable = (nodes[i] = scene_choose_node(subject, chosen->nodes[i])) != SKEL_NONE;
    if (is_usable) trace(chosen, subject, nodes);
    free(nodes);
    return is_usable ? EXIT_DONE : EXIT_USAGE;
}

static exit_status start(const settings *chosen) {
    scene subject;
    exit_status status = scene_open(&subject, chosen);
    if (status == EXIT_DONE) status = check_and_trace(chosen, &subject);
    scene_close(&subject);
    return status;
}

const command trace_command = {
    .name = "trace",
    .summary = "play a graph, and print its states, motion and events",
    .arguments = "FILE...",
    .help = "A frame is the result of one update, in world space with root motion applied. Yaw is in degrees.\n"
            "Any value fires a trigger.\n\n"
            "Examples:\n"
            "  skel trace hero.json --set z=1.5 --seconds 1\n"
            "  skel trace hero.json --set z=3 --set jump=1@0.5 --node foot_l --json\n",
    .option_groups = OPTIONS_TRACE | OPTIONS_JSON,
    .start = start,
};
