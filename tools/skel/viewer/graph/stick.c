#include "stick.h"

/* Such as motion matching, which turns the character and so takes its velocity in world space. */
static bool steers_in_world(const graph_outline *graph, int node) {
    return graph->nodes[node].kind == SKEL_GRAPH_CLIP && graph->plans[node] && graph->plans[node]->axes[1];
}

int stick_node(const graph_outline *graph) {
    int found = SKEL_NONE;
    float best = -1;
    for (int i = 0; i < graph->count; i++) {
        const bool has_velocity = graph->nodes[i].kind == SKEL_GRAPH_VELOCITY || steers_in_world(graph, i);
        const float merit = graph->nodes[i].weight + (has_velocity ? 2.0f : 0);
        if (merit <= best || (!has_velocity && graph->nodes[i].kind != SKEL_GRAPH_BLEND)) continue;
        best = merit;
        found = i;
    }
    return found;
}

static float fastest_in(const graph_outline *graph, int blend) {
    float fastest = 0;
    for (int child = blend; (child = graph_outline_next_child(graph, blend, child)) != SKEL_NONE;)
        fastest = fmaxf(fastest, hypotf(graph->nodes[child].at[0], graph->nodes[child].at[1]));
    return fastest;
}

/* From the value at first, to either end of its range. */
static float pushed_value(const graph_outline *graph, const skel_graph *baked, int parameter, float push) {
    const parameter_control *range = &graph->controls[parameter];
    return glm_lerp(skel_graph_parameter(baked, parameter).value, push < 0 ? range->low : range->high, fabsf(push));
}

void stick_push(const graph_outline *graph, playback *play, vec2s push, vec3s camera_right) {
    const int node = stick_node(graph);
    if (node == SKEL_NONE) return;
    const skel_graph *baked = skel_asset_graph(play->subject->asset);
    const bool is_in_world = steers_in_world(graph, node);
    int axes[2] = {graph->nodes[node].axes[0], graph->nodes[node].axes[1]};
    for (int k = 0; is_in_world && k < 2; k++)
        if (graph->plans[node]->axes[k]) axes[k] = skel_graph_find_parameter(baked, graph->plans[node]->axes[k]);

    const vec3s right = glms_vec3_normalize((vec3s){{camera_right.x, 0, camera_right.z}});
    const vec3s way =
        glms_vec3_add(glms_vec3_scale(right, push.x), glms_vec3_scale(glms_vec3_cross(GLMS_YUP, right), push.y));
    const bool has_one_axis = axes[0] == SKEL_NONE || axes[1] == SKEL_NONE;
    for (int k = 0; k < 2; k++) {
        if (axes[k] == SKEL_NONE) continue;
        const vec3s own_axis = matrix_column(&play->subject->run->world_from_model, 2 * k);
        const float value =
            is_in_world    ? way.raw[2 * k] * graph->controls[axes[k]].high
            : has_one_axis ? pushed_value(graph, baked, axes[k], fabsf(push.x) > fabsf(push.y) ? push.x : push.y)
            : graph->nodes[node].kind == SKEL_GRAPH_BLEND ? pushed_value(graph, baked, axes[k], push.raw[k])
                                                          : glms_vec3_dot(way, own_axis) * fastest_in(graph, node);
        playback_set_parameter(play, axes[k], value + 0.0f); /* never -0 */
    }
}

int stick_button_parameter(const graph_outline *graph, const scene *subject, int button) {
    const skel_graph *baked = skel_asset_graph(subject->asset);
    for (int i = 0; i < skel_graph_parameter_count(baked); i++) {
        const skel_parameter_kind kind = skel_graph_parameter(baked, i).kind;
        const bool has_button =
            kind == SKEL_PARAMETER_TRIGGER || (kind == SKEL_PARAMETER_NUMBER && is_switch(&graph->controls[i]));
        if (has_button && !button--) return i;
    }
    return SKEL_NONE;
}

void stick_press(const graph_outline *graph, playback *play, int button) {
    const int parameter = stick_button_parameter(graph, play->subject, button);
    if (parameter == SKEL_NONE) return;
    const bool is_on = skel_player_parameter_target(play->subject->run->player, parameter) != 0;
    playback_set_parameter(play, parameter, is_on ? 0 : 1);
}
