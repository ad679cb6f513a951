/* A state machine, as two columns of states with the transitions in the gap between them. */
#include "base/text.h"
#include "panels.h"

#include <stdlib.h>

enum { ARROW_POINTS = 12 };

typedef struct diagram {
    ui_rect place;
    const skel_graph_node *plan;
    int current; /* a state's number, or SKEL_NONE */
} diagram;

static ui_rect box_of(const diagram *self, int state) {
    const float em = ui_em(), width = roundf(0.39f * self->place.w), row = floorf((float)state / 2);
    return (ui_rect){self->place.x + (state % 2 ? self->place.w - width : 0), self->place.y + row * roundf(2 * em),
                     width, roundf(1.65f * em)};
}

/* On its inner side. Arrows leave above the middle and arrive below it, so a way and the way back stay apart. */
static ui_point port_of(const diagram *self, int state, float level) {
    const ui_rect own = box_of(self, state);
    return (ui_point){own.x + (state % 2 ? 0 : own.w), own.y + level * own.h};
}

static int state_named(const diagram *self, const char *name) {
    for (int state = 0; name && state < self->plan->child_count; state++)
        if (strcmp(self->plan->children[state].name, name) == 0) return state;
    return SKEL_NONE;
}

/* A cubic Bézier curve, which is level at both ends. */
static void draw_arrow(const diagram *self, int from, int to) {
    if (from == SKEL_NONE || to == SKEL_NONE) return;
    const ui_point a = port_of(self, from, 0.3f), b = port_of(self, to, 0.7f);
    const float middle = self->place.x + self->place.w / 2, head = (to % 2 ? -0.45f : 0.45f) * ui_em();
    const ui_color color = from == self->current ? UI_SELECTED : UI_FAINT;
    ui_point points[ARROW_POINTS];
    for (int i = 0; i < ARROW_POINTS; i++) {
        const float u = (float)i / (ARROW_POINTS - 1);
        points[i] = (ui_point){glm_bezier(u, a.x, middle, middle, b.x + head), glm_bezier(u, a.y, a.y, b.y, b.y)};
    }
    ui_path(points, ARROW_POINTS, color, 1.2f);
    ui_triangle(b, (ui_point){b.x + head, b.y - head / 2}, (ui_point){b.x + head, b.y + head / 2}, color);
}

/* Those of the present state come last, and so on top. A transition from any state is drawn from that one. */
static void draw_arrows(const diagram *self) {
    const skel_graph_node *plan = self->plan;
    for (int pass = 0; pass < 2; pass++) {
        for (const skel_transition *way = plan->transitions; way < plan->transitions + plan->transition_count; way++) {
            const int from = way->from ? state_named(self, way->from) : self->current, to = state_named(self, way->to);
            if ((from == self->current) == pass && (way->from || from != to)) draw_arrow(self, from, to);
        }
        for (int state = 0; state < plan->child_count; state++)
            if ((state == self->current) == pass)
                draw_arrow(self, state, state_named(self, plan->children[state].then));
    }
}

static void explain(const diagram *self, int state) {
    const skel_graph_node *own = &self->plan->children[state];
    char *text = text_format("%s", own->name);
    for (int i = 0; i < self->plan->transition_count; i++) {
        const skel_transition *way = &self->plan->transitions[i];
        if (way->from ? strcmp(way->from, own->name) != 0 : strcmp(way->to, own->name) == 0) continue;
        text_append(&text, "\nto %s%s%s", way->to, way->when ? " when " : "", way->when ? way->when : "");
        if (way->exit > 0) text_append(&text, ", after %g laps", (double)way->exit);
    }
    if (own->then) text_append(&text, "\nthen %s", own->then);
    ui_tooltip(text);
    free(text);
}

static void draw_state(ui_rect place, const skel_live_node *state) {
    const float em = ui_em();
    if (state->is_current) ui_fill((ui_rect){place.x, place.y, place.w, place.h}, UI_SELECTED, 0.3f * em);
    place = (ui_rect){place.x + 1, place.y + 1, place.w - 2, place.h - 2};
    ui_fill(place, UI_BUTTON, 0.25f * em);
    if (state->weight > 0)
        ui_fill((ui_rect){place.x, place.y, place.w * state->weight, place.h}, UI_CHOSEN, 0.25f * em);
    if (state->clip)
        ui_fill((ui_rect){place.x + 2, place.y + place.h - 3, (place.w - 4) * state->phase, 2}, UI_TEXT, 0);
    ui_label_within((ui_rect){place.x + 0.4f * em, place.y, place.w - 0.6f * em, place.h}, UI_TEXT, state->name);
}

void machine_view_draw(const graph_outline *graph, int machine) {
    const skel_graph_node *plan = graph->plans[machine];
    if (!plan) return;
    const float rows = ceilf((float)plan->child_count / 2);
    const ui_area area = ui_reserve("machine", ui_width_left(), rows * roundf(2 * ui_em()));
    diagram self = {area.place, plan, SKEL_NONE};
    for (int node = machine, state = 0; (node = graph_outline_next_child(graph, machine, node)) != SKEL_NONE; state++) {
        const ui_rect own = box_of(&self, state);
        draw_state(own, &graph->nodes[node]);
        if (graph->nodes[node].is_current) self.current = state;
        if (area.is_hovered && ui_rect_has(own, area.pointer)) explain(&self, state);
    }
    draw_arrows(&self);
}
