/* A blend space: its clips as discs that grow with their weights, and its position, which can be dragged. */
#include "panels.h"

typedef struct map {
    ui_rect place;
    int axes[2];        /* the node's axes that go across and up; the second is SKEL_NONE along one parameter */
    vec2s center, zoom; /* the values in the middle, and window units for each */
} map;

/* A velocity is seen from above with +Z up, where +X is to the left. */
static map map_of(const graph_outline *graph, int blend, ui_rect place) {
    const skel_live_node *node = &graph->nodes[blend];
    const bool is_flat = node->axes[0] != SKEL_NONE && node->axes[1] != SKEL_NONE;
    map self = {place, .axes = {node->axes[0] == SKEL_NONE, is_flat ? 1 : SKEL_NONE}};
    for (int k = 0; k < 1 + is_flat; k++) {
        float low = INFINITY, high = -INFINITY;
        for (int child = blend; (child = graph_outline_next_child(graph, blend, child)) != SKEL_NONE;) {
            low = fminf(low, graph->nodes[child].at[self.axes[k]]);
            high = fmaxf(high, graph->nodes[child].at[self.axes[k]]);
        }
        self.center.raw[k] = (low + high) / 2;
        self.zoom.raw[k] = ((k ? place.h : place.w) - 3 * ui_em()) / fmaxf(high - low, 1e-6f);
    }
    if (is_flat && node->kind == SKEL_GRAPH_VELOCITY) self.zoom.x = -(self.zoom.y = fminf(self.zoom.x, self.zoom.y));
    return self;
}

static ui_point place_of(const map *self, const float at[2]) {
    const ui_rect in = self->place;
    const float up = self->axes[1] == SKEL_NONE ? 0 : (at[1] - self->center.y) * self->zoom.y;
    const float across = ((self->axes[0] ? at[1] : at[0]) - self->center.x) * self->zoom.x;
    return (ui_point){glm_clamp(in.x + in.w / 2 + across, in.x, in.x + in.w),
                      glm_clamp(in.y + in.h / 2 - up, in.y, in.y + in.h)};
}

static void follow_pointer(viewer *view, const map *self, const skel_live_node *node, ui_point pointer) {
    const ui_rect in = self->place;
    const vec2s away = {{pointer.x - in.x - in.w / 2, in.y + in.h / 2 - pointer.y}};
    for (int k = 0; k < 2; k++)
        if (self->axes[k] != SKEL_NONE && node->axes[self->axes[k]] != SKEL_NONE)
            graph_tab_set(view, node->axes[self->axes[k]], self->center.raw[k] + away.raw[k] / self->zoom.raw[k]);
}

/* The clips that play are named in a list below, where their names cannot cover one another. */
static void draw_weights(const graph_outline *graph, int blend) {
    enum { MOST_PLAYING = 3 };
    const float em = ui_em(), row = roundf(1.15f * em);
    const bool is_flat = graph->nodes[blend].axes[0] != SKEL_NONE && graph->nodes[blend].axes[1] != SKEL_NONE;
    ui_rect line = ui_reserve("weights", ui_width_left(), row * (float)(MOST_PLAYING - !is_flat)).place;
    line.h = row;
    for (int child = blend; (child = graph_outline_next_child(graph, blend, child)) != SKEL_NONE;) {
        const skel_live_node *clip = &graph->nodes[child];
        if (clip->weight < 0.005f) continue;
        char share[16];
        snprintf(share, sizeof share, "%.0f%%", 100.0 * clip->weight);
        ui_label_within((ui_rect){line.x + 3 * em - ui_text_width(share), line.y, 3 * em, row}, UI_ACCENT, share);
        ui_label_within((ui_rect){line.x + 3.6f * em, line.y, line.w - 3.6f * em, row}, UI_TEXT,
                        skel_clip_name(clip->clip));
        line.y += row;
    }
}

void blend_view_draw(viewer *self, const graph_outline *graph, int blend) {
    const skel_live_node *node = &graph->nodes[blend];
    const float em = ui_em();
    const bool is_flat = node->axes[0] != SKEL_NONE && node->axes[1] != SKEL_NONE;
    const ui_area area = ui_reserve("blend", ui_width_left(), (is_flat ? 10.0f : 2.2f) * em);
    const map space = map_of(graph, blend, area.place);
    if (area.is_held) follow_pointer(self, &space, node, area.pointer);

    const ui_rect in = area.place;
    const ui_point origin = place_of(&space, (const float[]){0, 0});
    ui_fill(in, UI_WELL, 0.25f * em);
    ui_line((ui_point){in.x, origin.y}, (ui_point){in.x + in.w, origin.y}, UI_BUTTON, 1);
    ui_line((ui_point){origin.x, in.y}, (ui_point){origin.x, in.y + in.h}, UI_BUTTON, 1);
    float now[2] = {0, 0};
    for (int k = 0; k < 2; k++)
        if (node->axes[k] != SKEL_NONE)
            now[k] = skel_player_parameter(viewer_stage(self)->subject->run->player, node->axes[k]);
    const ui_point position = place_of(&space, now);
    const char *hovered = NULL;
    for (int child = blend; (child = graph_outline_next_child(graph, blend, child)) != SKEL_NONE;) {
        const skel_live_node *clip = &graph->nodes[child];
        const ui_point at = place_of(&space, clip->at);
        if (clip->weight > 0) ui_line(position, at, UI_CHOSEN, 1);
        ui_disc(at, (0.18f + 0.5f * sqrtf(clip->weight)) * em, clip->weight > 0 ? UI_ACCENT : UI_DIM);
        if (hypotf(at.x - area.pointer.x, at.y - area.pointer.y) < 0.6f * em) hovered = skel_clip_name(clip->clip);
    }
    ui_diamond(position, 0.35f * em, UI_SELECTED);
    if (hovered) ui_tooltip(hovered);
    draw_weights(graph, blend);
}
