#include "graph/stored_plan.h"

#include <assert.h>

/* An item is passed as a copy, so that a plan that is being written stays untouched. */
const void *skel_pass_array(stored_plan *self, const void *items, int *count, size_t size, pass_item *pass) {
    assert(size <= sizeof(skel_graph_layer));
    transfer *bytes = &self->bytes;
    *count = pass_count(bytes, *count, INT32_MAX);
    char *read = NULL;
    if (bytes->from && *count && has_bytes(bytes, sizeof(uint32_t) * (uint64_t)*count))
        bytes->failed = !(items = read = self->memory.allocate(self->memory.user, *count, size));
    for (size_t i = 0; items && i < (size_t)*count && !bytes->failed; i++) {
        skel_graph_layer copy;
        const record own = begin_record(bytes);
        self->item_end = own.end;
        pass(self, memcpy(&copy, (const char *)items + i * size, size));
        end_record(bytes, own);
        if (read) memcpy(read + i * size, &copy, size);
    }
    return items;
}

static void pass_factor(transfer *bytes, skel_factor *each) {
    each->value = pass_finite(bytes, each->value);
    each->parameter = pass_text(bytes, each->parameter);
}

static void pass_fade(transfer *bytes, skel_fade *each) {
    each->seconds = pass_finite(bytes, each->seconds);
    each->inertial = pass_bool(bytes, each->inertial);
}

static void pass_parameter(stored_plan *self, void *item) {
    skel_parameter *each = item;
    each->name = pass_text(&self->bytes, each->name);
    each->kind = (skel_parameter_kind)pass_count(&self->bytes, (int)each->kind, SKEL_PARAMETER_POSE);
    each->value = pass_finite(&self->bytes, each->value);
    each->smooth_seconds = pass_finite(&self->bytes, each->smooth_seconds);
}

static void pass_transition(stored_plan *self, void *item) {
    skel_transition *each = item;
    transfer *bytes = &self->bytes;
    each->from = pass_text(bytes, each->from);
    each->to = pass_text(bytes, each->to);
    each->when = pass_text(bytes, each->when);
    each->exit = pass_finite(bytes, each->exit);
    pass_fade(bytes, &each->fade);
    each->is_uninterruptible = pass_bool(bytes, each->is_uninterruptible);
    each->is_unsynced = pass_bool(bytes, each->is_unsynced);
}

static void pass_warp(stored_plan *self, void *item) {
    skel_warp *each = item;
    pass_name(self, &each->window);
    for (int i = 0; i < 3; i++) pass_name(self, &each->to[i]);
    for (int i = 0; i < 2; i++) pass_name(self, &each->facing[i]);
}

static void pass_matching(stored_plan *self, skel_matching *each) {
    for (int i = 0; i < 2; i++) pass_name(self, &each->facing[i]);
    each->has_mirrored_copies = pass_bool(&self->bytes, each->has_mirrored_copies);
    float *const numbers[] = {&each->lag_seconds, &each->slack,       &each->inertia_seconds,
                              &each->pose_weight, &each->path_weight, &each->facing_weight};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) *numbers[i] = pass_finite(&self->bytes, *numbers[i]);
    PASS_ARRAY(self, each->joints, each->joint_count, pass_name);
}

/* A record ends before these unless it needs them. */
static void pass_node_tail(stored_plan *self, skel_graph_node *each, size_t end) {
    if (self->bytes.from ? self->bytes.position >= end
                         : each->kind < SKEL_GRAPH_WARP && !each->tag_count && each->stride == 0)
        return;
    each->stride = pass_finite(&self->bytes, each->stride);
    PASS_ARRAY(self, each->tags, each->tag_count, pass_name);
    PASS_ARRAY(self, each->warps, each->warp_count, pass_warp);
    if (each->kind == SKEL_GRAPH_MATCH) pass_matching(self, &each->matching);
}

static void pass_plan_node(stored_plan *self, void *item) {
    skel_graph_node *each = item;
    const size_t end = self->item_end;
    transfer *bytes = &self->bytes;
    require(bytes, ++self->depth <= 2 * DEEPEST_NODE, "is nested too deeply");
    each->kind = (skel_graph_kind)pass_count(bytes, (int)each->kind, SKEL_GRAPH_KIND_COUNT - 1);
    each->repeat = (skel_repeat)pass_count(bytes, (int)each->repeat, SKEL_REPEAT_PING_PONG);
    each->root = (unsigned)pass_count(bytes, (int)each->root, UINT8_MAX);
    const char **const names[] = {&each->name,    &each->clip,  &each->pose, &each->axes[0],
                                  &each->axes[1], &each->start, &each->then};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) *names[i] = pass_text(bytes, *names[i]);
    for (int i = 0; i < 2; i++) each->at[i] = pass_finite(bytes, each->at[i]);
    const int switches = pass_count(bytes, each->lets_feet_slide | each->is_mirrored << 1, 3);
    each->lets_feet_slide = switches & 1;
    each->is_mirrored = switches & 2;
    pass_factor(bytes, &each->speed);
    pass_factor(bytes, &each->weight);
    pass_fade(bytes, &each->fade);
    PASS_ARRAY(self, each->transitions, each->transition_count, pass_transition);
    PASS_ARRAY(self, each->children, each->child_count, pass_plan_node);
    pass_node_tail(self, each, end);
    self->depth--;
}

static void pass_branch(stored_plan *self, void *item) {
    skel_branch *each = item;
    each->name = pass_text(&self->bytes, each->name);
    each->weight = pass_finite(&self->bytes, each->weight);
}

static void pass_layer(stored_plan *self, void *item) {
    skel_graph_layer *each = item;
    transfer *bytes = &self->bytes;
    each->name = pass_text(bytes, each->name);
    pass_factor(bytes, &each->weight);
    PASS_ARRAY(self, each->mask, each->branch_count, pass_branch);
    each->is_in_model_space = pass_bool(bytes, each->is_in_model_space);
    each->is_additive = pass_bool(bytes, each->is_additive);
    each->reference = pass_text(bytes, each->reference);
    const record own = begin_record(bytes);
    self->item_end = own.end;
    pass_plan_node(self, &each->node);
    end_record(bytes, own);
}

static bool pass_plan(stored_plan *self, skel_graph_plan *plan) {
    PASS_ARRAY(self, plan->parameters, plan->parameter_count, pass_parameter);
    PASS_ARRAY(self, plan->layers, plan->layer_count, pass_layer);
    return !self->bytes.failed;
}

size_t skel_graph_write(const skel_graph_plan *plan, void *bytes) {
    stored_plan writing = {.bytes.to = bytes};
    skel_graph_plan copy = *plan;
    pass_plan(&writing, &copy);
    return writing.bytes.position;
}

bool skel_graph_read_plan(const void *bytes, size_t size, const char *path, plan_memory memory, skel_graph_plan *out,
                          skel_error *error) {
    stored_plan reading = {
        {.from = bytes, .size = size, .path = path, .subject = "the graph", .error = error}, memory, 0, 0};
    *out = (skel_graph_plan){0};
    return pass_plan(&reading, out);
}
