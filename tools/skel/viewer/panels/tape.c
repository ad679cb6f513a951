/* The rows above the timeline's ruler while a graph plays: the states and events that it has been through. */
#include "panels.h"

/* A machine's first state is usually the one that it comes back to, so the others stand out. */
static void draw_state(ui_rect row, float left, float right, const char *name, bool is_first) {
    const float em = ui_em();
    if (!name) return;
    ui_fill((ui_rect){left, row.y + 1, fmaxf(right - left - 1, 1), row.h - 2}, is_first ? UI_BUTTON : UI_CHOSEN,
            0.2f * em);
    ui_label_within((ui_rect){left + 0.3f * em, row.y, right - left - 0.5f * em, row.h}, UI_TEXT, name);
}

static void draw_states(const recording *tape, const skel_graph *graph, int layer, ui_rect row, ruler along) {
    moment begun = recording_moment(tape, 0);
    for (int i = 1; i <= recording_length(tape); i++) {
        const moment next =
            i < recording_length(tape) ? recording_moment(tape, i) : (moment){.seconds = along.duration};
        if (next.states[layer] == begun.states[layer]) continue;
        draw_state(row, ruler_place(along, begun.seconds), ruler_place(along, next.seconds), begun.states[layer],
                   begun.states[layer] == skel_graph_state_name(graph, layer, 0));
        begun = next;
    }
}

static void draw_events(const recording *tape, ui_rect row, ruler along) {
    float room_ends = row.x + row.w;
    for (int i = recording_length(tape); i-- > 0;) {
        const moment seen = recording_moment(tape, i);
        if (!seen.event) continue;
        const float x = ruler_place(along, seen.seconds), em = ui_em();
        ui_diamond((ui_point){x + 0.5f, row.y + row.h / 2}, 0.35f * em, UI_TEXT);
        ui_label_within((ui_rect){x + 0.5f * em, row.y, room_ends - x - em, row.h}, UI_DIM, seen.event);
        room_ends = x;
    }
}

void tape_draw(const playback *play, ui_rect place, ruler along) {
    ui_fill(place, UI_WELL, 0.25f * ui_em());
    if (!play->tape) {
        ui_label_within(
            (ui_rect){along.left, place.y, along.width, place.h}, UI_DIM,
            "Set a parameter in the Graph tab, or press P, to play live. The last seconds are then kept here.");
        return;
    }
    const skel_graph *graph = skel_asset_graph(play->subject->asset);
    ui_rect row = {place.x, place.y, place.w, floorf(place.h / (RECORDED_LAYERS + 1))};
    draw_events(play->tape, row, along);
    for (int layer = 0; layer < RECORDED_LAYERS && layer < skel_graph_layer_count(graph); layer++) {
        row.y += row.h;
        draw_states(play->tape, graph, layer, row, along);
    }
}
