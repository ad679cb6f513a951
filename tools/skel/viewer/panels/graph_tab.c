/* The tab of the graph: its parameters to set, and what each layer is playing. */
#include "base/text.h"
#include "panels.h"
#include "viewer/actions.h"
#include "viewer/graph/stick.h"

enum { NUMBERED_BUTTONS = 9 };

void graph_tab_set(viewer *self, int parameter, float value) {
    driving_start(self, false);
    playback_set_parameter(&viewer_stage(self)->play, parameter, value);
}

static void draw_slider(viewer *self, const scene *subject, int index, parameter_control *range) {
    const float em = ui_em();
    float value = skel_player_parameter_target(subject->run->player, index);
    range->low = fminf(range->low, value);
    range->high = fmaxf(range->high, value);
    ui_scope_begin(index);
    ui_caption(skel_graph_parameter(skel_asset_graph(subject->asset), index).name);
    ui_next_width(-4.2f * em);
    bool changed = ui_slider("##slider", &value, range->low, range->high, "", false);
    const ui_rect slider = ui_last_area().place;
    const float smoothed = skel_player_parameter(subject->run->player, index);
    const float x = slider.x + 0.5f * em + (slider.w - em) * glm_percentc(range->low, range->high, smoothed);
    ui_disc((ui_point){x, slider.y + slider.h / 2}, 0.16f * em, UI_TEXT);
    ui_beside(0);
    ui_next_width(-1);
    changed |= ui_number("##number", &value, "%.2f");
    ui_scope_end();
    if (changed) graph_tab_set(self, index, value);
}

static void draw_parameters(viewer *self, stage *set, graph_outline *graph) {
    const scene *subject = set->subject;
    const skel_graph *baked = skel_asset_graph(subject->asset);
    for (int i = 0; i < skel_graph_parameter_count(baked); i++)
        if (skel_graph_parameter(baked, i).kind == SKEL_PARAMETER_NUMBER && !is_switch(&graph->controls[i]))
            draw_slider(self, subject, i, &graph->controls[i]);
    const float width = ui_width_shared(2);
    for (int button = 0, index; (index = stick_button_parameter(graph, subject, button)) != SKEL_NONE; button++) {
        const skel_parameter about = skel_graph_parameter(baked, index);
        const bool is_on = skel_player_parameter_target(subject->run->player, index) != 0;
        char *label = text_format("%s%s", about.name,
                                  about.kind == SKEL_PARAMETER_TRIGGER ? ""
                                  : is_on                              ? ": on"
                                                                       : ": off");
        if (button < NUMBERED_BUTTONS && self->steering.takes_keys) text_append(&label, " (%d)", button + 1);
        text_append(&label, "###button%d", button);
        if (button % 2) ui_beside(0);
        if (ui_button(label, width, is_on)) graph_tab_set(self, index, is_on ? 0 : 1);
        free(label);
    }
}

/* A bar as long as the node's weight. */
static void draw_weight(const skel_live_node *node) {
    const ui_rect place = ui_reserve("weight", ui_width_left(), ui_row_height()).place;
    ui_fill(place, UI_WELL, 3);
    ui_fill((ui_rect){place.x, place.y, place.w * node->weight, place.h}, UI_CHOSEN, 3);
    ui_label_within((ui_rect){place.x + 0.5f * ui_em(), place.y, place.w - ui_em(), place.h}, UI_TEXT,
                    node->clip ? skel_clip_name(node->clip) : "-");
}

/* All nodes keep their room while they do not play, so that nothing moves under the pointer. */
static void draw_nodes(viewer *self, const graph_outline *graph) {
    for (int i = 0, layer = 0; i < graph->count; i++) {
        const skel_live_node *node = &graph->nodes[i];
        const bool is_layer = node->parent == SKEL_NONE;
        const bool is_mixed = !is_layer && graph->nodes[node->parent].kind == SKEL_GRAPH_MIX;
        if (is_layer && node->name) ui_heading(node->name);
        if (is_layer && !node->name) ui_text(UI_ACCENT, "Layer %d", layer);
        layer += is_layer;
        if (is_layer && node->weight < 1) {
            ui_beside(0);
            ui_text(UI_DIM, "%.0f%%", 100.0 * node->weight);
        }
        if (!is_layer && node->name && node->kind != SKEL_GRAPH_CLIP) ui_text(UI_DIM, "%s", node->name);
        ui_scope_begin(-1 - i);
        if (node->kind == SKEL_GRAPH_MACHINE) machine_view_draw(graph, i);
        if (node->kind == SKEL_GRAPH_BLEND || node->kind == SKEL_GRAPH_VELOCITY) blend_view_draw(self, graph, i);
        const bool is_searched = graph->plans[i] && graph->plans[i]->child_count;
        if (node->kind == SKEL_GRAPH_CLIP && (is_layer || is_mixed || is_searched)) draw_weight(node);
        ui_scope_end();
    }
}

void graph_tab_draw(viewer *self, stage *set) {
    if (!set->subject->run) {
        ui_paragraph(UI_DIM, "This model has no graph. A recipe's \"graph\" gives it one, which shows here as soon as "
                             "the file is saved.");
        return;
    }
    const float width = ui_width_shared(2);
    const bool takes_keys = self->steering.takes_keys;
    if (ui_button("Drive (P)", width, takes_keys)) action_toggle_driving(self);
    ui_tooltip("W A S D are a stick, Shift hurries, and 1 to 9 are the buttons");
    ui_beside(0);
    if (ui_button("Start again", width, false)) action_play_clip(self, SKEL_NONE);
    graph_outline *graph = &self->models->shown->graph;
    graph_outline_update(graph, set->subject);
    if (graph->can_look && ui_checkbox("Look at the camera", &self->steering.looks_at_camera))
        driving_start(self, false);
    draw_parameters(self, set, graph);
    draw_nodes(self, graph);
}
