/* A node that mixes any others, each on its own clock, in proportion to their weights. */
#include "graph/build.h"
#include "graph/inspection.h"

/* As the weights' sum falls from this to 0, the mix gives way to what is below, so that it does not jump there. */
static const float least_total = 0.05f;

typedef struct ingredient {
    const node *node;
    factor weight;
    size_t offset; /* of its state */
} ingredient;

typedef struct mix_node {
    node base;
    int count;
    ingredient *ingredients;
} mix_node;

#define FOR_INGREDIENTS(each, self)                                                                                    \
    for (const ingredient *each = (self)->ingredients; each < (self)->ingredients + (self)->count; each++)

static node *build(builder *with, const skel_graph_node *plan) {
    mix_node *self = BUILD_NEW(with, mix_node, 1);
    if (!self || !skel_build_has_children(with, plan, "mix")) return NULL;
    *self = (mix_node){{.kind = &skel_mix_node}, plan->child_count, BUILD_NEW(with, ingredient, plan->child_count)};
    needs *all = &self->base.needs;
    for (int i = 0; self->ingredients && i < self->count; i++) {
        ingredient *each = &self->ingredients[i];
        const size_t outer = skel_build_enter(with, ".mix[%d]", i);
        if (!skel_build_factor(with, plan->children[i].weight, &each->weight) ||
            !(each->node = skel_build_node(with, &plan->children[i], with->plays_once)))
            return NULL;
        build_leave(with, outer);
        each->offset = (size_t)all->state_size;
        needs_add(all, each->node->needs);
        self->base.decides |= each->node->decides;
    }
    all->spare_slots++;
    all->tasks += (uint64_t)self->count;
    return self->ingredients ? &self->base : NULL;
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    FOR_INGREDIENTS(each, (const mix_node *)base)
    node_start(each->node, (char *)state + each->offset, parameters, before);
}

static void decide(const node *base, void *state, decision *choice) {
    FOR_INGREDIENTS(each, (const mix_node *)base)
    if (each->node->decides) each->node->kind->decide(each->node, (char *)state + each->offset, choice);
}

static float weight_of(const ingredient *each, const float *parameters) {
    const float weight = held_up_to(factor_value(each->weight, parameters), 1e30f);
    return weight > NO_WEIGHT ? weight : 0;
}

static int play(const node *base, void *state, step *now, const share *part) {
    const mix_node *self = (const mix_node *)base;
    float total = 0;
    FOR_INGREDIENTS(each, self) total += weight_of(each, now->parameters);
    float sum = held_up_to(least_total - total, least_total);
    total += sum;
    int pose = sum > 0 && part->is_posed ? step_below(now) : NO_POSE;

    passage *reported = now->passages;
    FOR_INGREDIENTS(each, self) {
        const float weight = weight_of(each, now->parameters);
        share own = share_of_child(part, pose, weight / total, weight / total);
        own.key = key_within(part->key, (uint32_t)(each - self->ingredients));
        own.is_posed &= weight > 0;
        now->passages = weight > 0 ? reported : NULL;
        const int next = node_play(each->node, (char *)state + each->offset, now, &own);
        if (weight > 0) reported = now->passages;
        sum += weight;
        if (own.is_posed) pose = step_blend(now, part, pose, next, weight / sum, own.key);
    }
    now->passages = reported;
    return pose;
}

static progress find_progress(const node *base, const void *state, const float *parameters) {
    const mix_node *self = (const mix_node *)base;
    const ingredient *heaviest = self->ingredients;
    FOR_INGREDIENTS(each, self)
    if (weight_of(each, parameters) > weight_of(heaviest, parameters)) heaviest = each;
    return node_progress(heaviest->node, (const char *)state + heaviest->offset, parameters);
}

void skel_mix_inspect(const node *base, const void *state, inspection *with, int index, float weight) {
    const mix_node *self = (const mix_node *)base;
    float total = 0;
    FOR_INGREDIENTS(each, self) total += weight_of(each, with->parameters);
    inspected(with, index)->kind = SKEL_GRAPH_MIX;
    FOR_INGREDIENTS(each, self)
    skel_node_inspect(each->node, state ? (const char *)state + each->offset : NULL, with, index, NULL,
                      weight * weight_of(each, with->parameters) / fmaxf(total, least_total));
}

static void pass(const node *base, void *state, saved_state *saved) {
    const mix_node *self = (const mix_node *)base;
    if (pass_count(&saved->bytes, self->count, INT32_MAX) != self->count) return;
    FOR_INGREDIENTS(each, self) pass_node(each->node, (char *)state + each->offset, saved);
}

const node_kind skel_mix_node = {3, build, start, decide, play, find_progress, pass};
