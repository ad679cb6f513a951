/* Plays a machine's stack of states. When it changes is in transitions.c. */
#include "graph/machine.h"

#include "graph/inspection.h"

static const node *node_of(const machine_node *self, const entry *of) {
    return self->states[of->state].node;
}

static void drop_entries(const machine_node *self, entry_stack *stack, int first, int count) {
    stack->count -= count;
    memmove(entry_at(self, stack, first), entry_at(self, stack, first + count),
            (size_t)(stack->count - first) * self->stride);
}

entry *skel_machine_push(const machine_node *self, entry_stack *stack, int state, timer fade) {
    if (timer_is_done(fade)) stack->count = 0;
    entry *added = entry_at(self, stack, stack->count++);
    *added = (entry){fade, state, stack->next_serial++};
    return added;
}

/* The share of the machine's pose that comes from an entry. */
static float entry_weight(const machine_node *self, const entry_stack *stack, int index) {
    float weight = fade_weight(entry_at(self, stack, index)->fade);
    while (++index < stack->count) weight *= 1 - fade_weight(entry_at(self, stack, index)->fade);
    return weight;
}

void skel_machine_drop_faintest(const machine_node *self, entry_stack *stack) {
    int faintest = 0;
    for (int i = 1; i < stack->count; i++)
        if (entry_weight(self, stack, i) < entry_weight(self, stack, faintest)) faintest = i;
    if (faintest == 0 && timer_is_done(entry_at(self, stack, 0)->fade)) entry_at(self, stack, 1)->fade = (timer){0};
    drop_entries(self, stack, faintest, 1);
}

static void start(const node *base, void *state, const float *parameters, const progress *before) {
    const machine_node *self = (const machine_node *)base;
    if (self->start == SKEL_NONE) return;
    entry *first = skel_machine_push(self, state, self->start, (timer){0});
    node_start(node_of(self, first), first + 1, parameters, before);
}

/* ---- Playing ---- */

/* The integral of a fade's weight, from its start until `seconds` from now. That of 3u^2 - 2u^3 is u^3 - u^4 / 2. */
static double faded_seconds(timer fade, float seconds) {
    const double elapsed = (double)fade.elapsed + seconds;
    if (elapsed >= fade.seconds) return elapsed - fade.seconds / 2;
    const double u = elapsed > 0 ? elapsed / fade.seconds : 0;
    return fade.seconds * u * u * u * (1 - u / 2);
}

/* An entry plays from when it starts until a later one has faded in, however long the step is. */
typedef struct life {
    timer fade; /* before the step */
    float from, to;
} life;

static float mean_fade(timer fade, const life *over) {
    return (float)((faded_seconds(fade, over->to) - faded_seconds(fade, over->from)) / (over->to - over->from));
}

static float mean_weight(const life *lives, int index, int count) {
    const life *own = &lives[index];
    if (own->to <= own->from) return 0;
    float weight = timer_is_done(own->fade) ? 1 : mean_fade(own->fade, own);
    while (++index < count) weight *= 1 - mean_fade(lives[index].fade, own);
    return weight;
}

static int play_fading(const machine_node *self, entry_stack *stack, step *now, const share *part) {
    life lives[MOST_ENTRIES];
    int opaque = -1; /* the last entry that has faded in, and so hides those before it */
    float until = part->seconds;
    for (int i = stack->count - 1; i >= 0; i--) {
        timer *fade = &entry_at(self, stack, i)->fade;
        lives[i] = (life){*fade, held_up_to(-fade->elapsed, until), until};
        until = held_up_to(fade->seconds - fade->elapsed, until);
        *fade = timer_after(*fade, part->seconds);
        if (opaque < 0 && timer_is_done(*fade)) opaque = i;
    }
    now->blends_moves = true;
    int pose = opaque < 0 && part->is_posed ? step_below(now) : NO_POSE;
    for (int i = 0; i < stack->count; i++) {
        entry *each = entry_at(self, stack, i);
        const float weight = fade_weight(each->fade);
        share own = share_of_child(part, pose, entry_weight(self, stack, i), mean_weight(lives, i, stack->count));
        own.seconds = lives[i].to - lives[i].from;
        own.key = key_within(part->key, each->serial);
        own.is_posed &= i >= opaque && weight > 0;
        own.is_leaving |= i + 1 < stack->count && lives[i + 1].fade.elapsed >= 0;
        const int next = node_play(node_of(self, each), each + 1, now, &own);
        if (own.is_posed) pose = step_blend(now, part, pose, next, weight, own.key);
    }
    if (opaque > 0) drop_entries(self, stack, 0, opaque);
    return pose;
}

static int play(const node *base, void *state, step *now, const share *part) {
    const machine_node *self = (const machine_node *)base;
    entry_stack *stack = state;
    entry *first = entry_at(self, stack, 0);
    if (stack->locked_seconds > 0) stack->locked_seconds = held_up_to(stack->locked_seconds - part->seconds, FLT_MAX);
    if (!stack->count) return part->is_posed ? step_below(now) : now->below;
    if (stack->count > 1 || !timer_is_done(first->fade)) return play_fading(self, stack, now, part);
    share own = *part;
    own.key = key_within(part->key, first->serial);
    return node_play(node_of(self, first), first + 1, now, &own);
}

/* A machine has come as far as the state that it is in. Its last is one with no transition of its own. */
static progress find_progress(const node *base, const void *state, const float *parameters) {
    const machine_node *self = (const machine_node *)base;
    const entry *newest = newest_entry(self, state);
    if (!newest) return (progress){0};
    const machine_state *current = &self->states[newest->state];
    progress found = node_progress(current->node, newest + 1, parameters);
    found.goes_on |= current->then != SKEL_NONE || current->first_transition != SKEL_NONE;
    return found;
}

const char *skel_machine_state_name(const node *root, const void *state, int depth) {
    if (root->kind != &skel_machine_node) return NULL;
    const machine_node *self = (const machine_node *)root;
    const entry *newest = newest_entry(self, state);
    if (!newest) return NULL;
    return depth ? skel_machine_state_name(node_of(self, newest), newest + 1, depth - 1)
                 : self->states[newest->state].name;
}

/* A state that fades into itself has two entries, and the newer is the one to look into. */
void skel_machine_inspect(const node *base, const void *state, inspection *with, int index, float weight) {
    const machine_node *self = (const machine_node *)base;
    const entry_stack *stack = state;
    inspected(with, index)->kind = SKEL_GRAPH_MACHINE;
    for (int i = 0; i < self->state_count; i++) {
        const entry *newest = NULL;
        float sum = 0;
        for (int k = 0; stack && k < stack->count; k++) {
            if (entry_at(self, stack, k)->state != i) continue;
            newest = entry_at(self, stack, k);
            sum += entry_weight(self, stack, k);
        }
        const int child = skel_node_inspect(self->states[i].node, newest ? newest + 1 : NULL, with, index,
                                            self->states[i].name, weight * sum);
        inspected(with, child)->is_current = newest && newest == newest_entry(self, stack);
    }
}

/* ---- Saving ---- */

static int pass_state_name(const machine_node *self, int state, transfer *bytes) {
    const char *name = pass_text(bytes, self->states[state].name);
    if (!bytes->from || self->start == SKEL_NONE) return state;
    for (int i = 0; name && i < self->state_count; i++)
        if (strcmp(self->states[i].name, name) == 0) return i;
    return SKEL_NONE;
}

/* An entry whose state the graph no longer has is left out, and a machine whose newest is starts afresh. */
static void pass(const node *base, void *state, saved_state *saved) {
    const machine_node *self = (const machine_node *)base;
    entry_stack *stack = state;
    transfer *bytes = &saved->bytes;
    const bool has_same_transitions = pass_count(bytes, self->transition_count, INT32_MAX) == self->transition_count;
    stack->waiting = pass_count(bytes, stack->waiting, INT32_MAX);
    if (!has_same_transitions || stack->waiting > self->transition_count) stack->waiting = 0;
    stack->locked_seconds = pass_float(bytes, stack->locked_seconds, 0, 2 * LONGEST_FADE);
    stack->next_serial = pass_word(bytes, stack->next_serial);

    const int count = pass_count(bytes, stack->count, MOST_ENTRIES);
    int index = SKEL_NONE;
    stack->count = 0;
    for (int i = 0; i < count; i++) {
        entry *each = entry_at(self, stack, stack->count);
        index = pass_state_name(self, bytes->from ? 0 : each->state, bytes);
        *each = (entry){pass_timer(bytes, each->fade), index, each->serial};
        each->serial = pass_word(bytes, each->serial);
        pass_node(index == SKEL_NONE ? NULL : node_of(self, each), each + 1, saved);
        stack->count += index != SKEL_NONE;
    }
    if (self->start == SKEL_NONE) return;
    if (index == SKEL_NONE) node_start(base, state, saved->parameters, NULL);
    timer *first = &entry_at(self, stack, 0)->fade;
    first->elapsed = first->seconds;
}

const node_kind skel_machine_node = {4, skel_machine_build, start, skel_machine_decide, play, find_progress, pass};
