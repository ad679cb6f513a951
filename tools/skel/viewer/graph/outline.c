#include "outline.h"

#include "base/allocate.h"
#include "runtime/graph/stored.h"

#include <ctype.h>
#include <skel/body.h>
#include <stdlib.h>
#include <string.h>

/* A person runs at about so many heights of the hips a second. */
static const float RUNNING_SPEED = 4.5f;

static void *allocate_block(void *user, int count, size_t size) {
    graph_outline *self = user;
    self->blocks = with_room((void *)self->blocks, self->block_count, sizeof *self->blocks);
    return self->blocks[self->block_count++] = allocate((size_t)count, size);
}

int graph_outline_next_child(const graph_outline *self, int parent, int after) {
    for (int node = after + 1; node < self->count && self->nodes[node].parent >= parent; node++)
        if (self->nodes[node].parent == parent) return node;
    return SKEL_NONE;
}

/* ---- Parameters ---- */

typedef struct usage {
    const skel_graph *graph;
    parameter_control *controls;
} usage;

static void widen(usage in, int parameter, float low, float high) {
    if (parameter == SKEL_NONE) return;
    parameter_control *control = &in.controls[parameter];
    *control = (parameter_control){control->is_tested, true, fminf(control->low, low), fmaxf(control->high, high)};
}

static void widen_named(usage in, const char *name, float low, float high) {
    if (name) widen(in, skel_graph_find_parameter(in.graph, name), low, high);
}

/* A parameter that is compared with a number gets room on both sides of that. */
static void note_condition(usage in, const char *condition) {
    for (const char *at = condition; at && *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
        char *word = allocated(strndup(at, length));
        const int parameter = skel_graph_find_parameter(in.graph, word);
        free(word);
        at += length ? length : 1;
        if (parameter == SKEL_NONE) continue;
        const char *sign = at + strspn(at, " \t"), *number = sign + strspn(sign, "<>=!");
        const float limit = strtof(number, NULL);
        if (number == sign)
            in.controls[parameter].is_tested = true;
        else if (limit == 0)
            widen(in, parameter, *sign == '<' ? -1.0f : 0, 1);
        else
            widen(in, parameter, 2 * limit, 2 * limit);
    }
}

static float running_speed(const scene *subject) {
    const int hips = skel_asset_body_joint(subject->asset, SKEL_BODY_HIPS);
    return RUNNING_SPEED * (hips == SKEL_NONE ? 1 : fmaxf(scene_node_origin(subject, hips).y, 0.1f));
}

static void note_node(const graph_outline *self, int index, usage in, const scene *subject) {
    const skel_live_node *node = &self->nodes[index];
    const skel_graph_node *plan = self->plans[index];
    for (int k = 0; k < 2; k++) {
        if (node->parent != SKEL_NONE) widen(in, self->nodes[node->parent].axes[k], node->at[k], node->at[k]);
        /* A velocity that no clips are placed by. */
        if (plan && node->kind == SKEL_GRAPH_CLIP)
            widen_named(in, plan->axes[k], -running_speed(subject), running_speed(subject));
    }
    if (!plan) return;
    for (int i = 0; i < plan->child_count; i++) /* the clips of a search are no nodes that play */
        for (int k = 0; k < plan->children[i].tag_count; k++) note_condition(in, plan->children[i].tags[k]);
    widen_named(in, plan->speed.parameter, 0, 2);
    widen_named(in, plan->weight.parameter, 0, 1);
    for (int i = 0; i < plan->transition_count; i++) note_condition(in, plan->transitions[i].when);
}

static void find_controls(graph_outline *self, const scene *subject, const skel_graph_plan *plan) {
    const skel_graph *graph = skel_asset_graph(subject->asset);
    const usage in = {graph, self->controls = NEW(parameter_control, skel_graph_parameter_count(graph))};
    for (int i = 0; i < self->count; i++) note_node(self, i, in, subject);
    for (int i = 0; i < plan->layer_count; i++) widen_named(in, plan->layers[i].weight.parameter, 0, 1);
    for (int i = 0; i < skel_graph_parameter_count(graph); i++) {
        const float first = skel_graph_parameter(graph, i).value;
        if (is_switch(&self->controls[i]) && (first == 0 || first == 1)) continue;
        if (self->controls[i].low == self->controls[i].high) widen(in, i, -1, 1);
        widen(in, i, first, first);
    }
}

/* ---- Nodes ---- */

/* Nodes come in the order of their plans. */
static void find_plans(graph_outline *self, const skel_graph_plan *plan) {
    int *children = NEW(int, self->count), layer = 0;
    self->plans = NEW(const skel_graph_node *, self->count);
    for (int i = 0; i < self->count; i++) {
        const int parent = self->nodes[i].parent;
        const skel_graph_node *above = parent == SKEL_NONE ? NULL : self->plans[parent];
        if (parent == SKEL_NONE && layer < plan->layer_count) self->plans[i] = &plan->layers[layer++].node;
        if (above && children[parent] < above->child_count) self->plans[i] = &above->children[children[parent]++];
    }
    free(children);
}

void graph_outline_open(graph_outline *self, const scene *subject) {
    *self = (graph_outline){0};
    if (!subject->run) return;
    self->count = skel_player_inspect(subject->run->player, NULL, 0);
    self->can_look = skel_player_look_at(subject->run->player, NULL, 0);
    self->nodes = NEW(skel_live_node, self->count);
    graph_outline_update(self, subject);
    size_t size;
    const void *bytes = skel_asset_section(subject->asset, "GRPH", &size);
    skel_graph_plan plan = {0};
    skel_graph_read_plan(bytes, size, NULL, (plan_memory){allocate_block, self}, &plan, NULL);
    find_plans(self, &plan);
    find_controls(self, subject, &plan);
}

void graph_outline_update(graph_outline *self, const scene *subject) {
    if (subject->run) skel_player_inspect(subject->run->player, self->nodes, self->count);
}

void graph_outline_close(graph_outline *self) {
    for (size_t i = 0; i < self->block_count; i++) free(self->blocks[i]);
    free((void *)self->blocks);
    free(self->controls);
    free((void *)self->plans);
    free(self->nodes);
}
