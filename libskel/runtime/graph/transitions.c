/* Builds a state machine, and decides when it changes its state. */
#include "graph/build.h"
#include "graph/condition.h"
#include "graph/machine.h"

typedef struct transition {
    int32_t to;
    int32_t next; /* from the same state, or SKEL_NONE */
    condition when;
    float exit;
    skel_fade fade;
    bool is_uninterruptible, is_unsynced;
} transition;

/* ---- Deciding ---- */

/* When in the coming step a state has played so many laps, or a negative number if not within it. A little is added, so
 * that rounding does not leave its last event unplayed. */
static float moment_of(const progress *of, double laps, float seconds) {
    if (of->laps >= laps) return 0;
    if (laps - of->laps > of->laps_per_second * seconds) return -1;
    return fminf((float)((laps - of->laps) / of->laps_per_second * (1 + 1e-6)) + 1e-7f, seconds);
}

/* A state that plays once starts to fade so as to be gone at its end, but not before half way, and never within a
 * window or before one. */
static double fade_out_laps(const progress *of, skel_fade fade) {
    return fmax(fmax(1 - (fade.inertial ? 0 : fade.seconds) * of->laps_per_second, 0.5), of->last_window);
}

/* Returns the first transition that can start, or SKEL_NONE, and writes when in the step it does. `waits` says
 * whether time alone may start one. */
static int choose(const machine_node *self, const entry *current, const decision *choice, float *delay, bool *waits) {
    const machine_state *from = &self->states[current->state];
    *delay = 0;
    *waits = from->then != SKEL_NONE;
    /* Two lists are walked as one. SKEL_NONE, as an unsigned number, comes last. */
    for (int own = from->first_transition, any = self->first_from_any; own != SKEL_NONE || any != SKEL_NONE;) {
        int *cursor = (unsigned)own < (unsigned)any ? &own : &any;
        const int index = *cursor;
        const transition *each = &self->transitions[index];
        *cursor = each->next;
        if ((cursor == &any && each->to == current->state) || !condition_holds(each->when, choice->parameters))
            continue;
        if (each->exit > 0) {
            *waits = true;
            const progress now = node_progress(from->node, current + 1, choice->parameters);
            if ((*delay = moment_of(&now, each->exit, choice->seconds)) < 0) continue;
        } else {
            *delay = 0;
        }
        return index;
    }
    if (from->then == SKEL_NONE) return SKEL_NONE;
    const progress now = node_progress(from->node, current + 1, choice->parameters);
    if (now.goes_on) return SKEL_NONE;
    *delay = moment_of(&now, fade_out_laps(&now, self->transitions[from->then].fade), choice->seconds);
    return *delay < 0 ? SKEL_NONE : from->then;
}

/* Returns false if it must wait for an earlier fade to end. */
static bool take(const machine_node *self, entry_stack *stack, const transition *chosen, float delay,
                 decision *choice) {
    const bool is_inertial = chosen->fade.inertial && chosen->fade.seconds > 0;
    const timer fade = {-fminf(delay, LONGEST_FADE), is_inertial ? 0 : chosen->fade.seconds};
    if (stack->count == MOST_ENTRIES && !timer_is_done(fade) && !is_inertial) return false;
    if (stack->count == MOST_ENTRIES && delay > 0) return false;

    const entry *current = newest_entry(self, stack);
    progress before = node_progress(self->states[current->state].node, current + 1, choice->parameters);
    if (before.clip && before.clip->duration > 0) {
        const double laps = delay * before.laps_per_second * before.duration / before.clip->duration;
        before.place = wrapped(before.place + rounded_ticks((before.is_backward ? -laps : laps) * (double)LAP), LAP);
    }
    if (is_inertial) choice->keep_pose(choice);
    entry *added = skel_machine_push(self, stack, chosen->to, fade);
    node_start(self->states[chosen->to].node, added + 1, choice->parameters, chosen->is_unsynced ? NULL : &before);
    if (is_inertial) {
        /* The difference is measured now, with the new state alone, though the old one plays out its part of the step.
         */
        added->fade.elapsed = 0;
        choice->start_inertia(choice, chosen->fade.seconds);
        added->fade = fade;
    }
    stack->locked_seconds = chosen->is_uninterruptible ? chosen->fade.seconds - fade.elapsed : 0;
    return true;
}

void skel_machine_decide(const node *base, void *state, decision *choice) {
    const machine_node *self = (const machine_node *)base;
    entry_stack *stack = state;
    entry *current = newest_entry(self, stack);
    if (choice->changes & self->tested) stack->is_settled = false;
    if (!stack->is_settled && stack->locked_seconds == 0) {
        float delay;
        bool waits;
        int chosen = choose(self, current, choice, &delay, &waits);
        if ((unsigned)(stack->waiting - 1) < (unsigned)chosen) chosen = stack->waiting - 1, delay = 0;
        stack->is_settled = chosen == SKEL_NONE && !waits;
        if (chosen != SKEL_NONE) {
            stack->waiting = take(self, stack, &self->transitions[chosen], delay, choice) ? 0 : chosen + 1;
            if (!stack->waiting) return;
        }
    }
    const node *inner = self->states[current->state].node;
    if (inner->decides) inner->kind->decide(inner, current + 1, choice);
}

/* ---- Building ---- */

static bool find_state(builder *with, const skel_graph_node *plan, const char *name, int32_t *out) {
    nearest_name nearest = {.wanted = name ? name : ""};
    for (*out = 0; *out < plan->child_count; ++*out)
        if (strcmp(plan->children[*out].name, nearest.wanted) == 0) return true;
    for (int i = 0; i < plan->child_count; i++) nearest_offer(&nearest, plan->children[i].name);
    return skel_build_fail_to_find(with, "state", &nearest);
}

static bool check_names(builder *with, const skel_graph_node *plan) {
    for (int i = 0; i < plan->child_count; i++) {
        const char *name = plan->children[i].name;
        if (!name) return skel_build_fail(with, "state %d has no name", i);
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(plan->children[earlier].name, name) == 0)
                return skel_build_fail(with, "two states are named \"%s\"", name);
    }
    return true;
}

static bool build_transition(builder *with, const skel_graph_node *machine, const skel_transition *plan,
                             transition *out) {
    *out = (transition){.exit = plan->exit,
                        .fade = plan->fade,
                        .is_uninterruptible = plan->is_uninterruptible,
                        .is_unsynced = plan->is_unsynced};
    if (!(plan->fade.seconds >= 0 && plan->fade.seconds <= LONGEST_FADE))
        return skel_build_fail(with, "a fade cannot take %g seconds", plan->fade.seconds);
    if (!(plan->exit >= 0 && plan->exit < MOST_LAPS))
        return skel_build_fail(with, "an exit cannot be at %g laps", plan->exit);
    with->layer->has_inertia |= plan->fade.inertial;
    return find_state(with, machine, plan->to, &out->to) && skel_condition_build(with, plan->when, &out->when);
}

/* The transitions that stand for `then` follow the plan's. Backwards, each goes to the front of its state's list. */
static bool build_transitions(builder *with, const skel_graph_node *plan, machine_node *self, machine_state *states) {
    transition *all = BUILD_NEW(with, transition, plan->transition_count + (int64_t)plan->child_count);
    if (!(self->transitions = all)) return false;
    self->transition_count = plan->transition_count;
    for (int i = plan->transition_count - 1; i >= 0; i--) {
        const skel_transition *each = &plan->transitions[i];
        const size_t outer = skel_build_enter(with, ".transitions[%d]", i);
        int32_t from = SKEL_NONE;
        if (!build_transition(with, plan, each, &all[i]) || (each->from && !find_state(with, plan, each->from, &from)))
            return false;
        build_leave(with, outer);
        for (int k = 0; k < all[i].when.count; k++) self->tested |= parameter_bit(all[i].when.tests[k].parameter);
        int32_t *first = each->from ? &states[from].first_transition : &self->first_from_any;
        all[i].next = *first;
        *first = i;
    }
    for (int i = 0; i < plan->child_count; i++) {
        const skel_graph_node *each = &plan->children[i];
        if (!each->then) continue;
        const size_t outer = skel_build_enter(with, ".states.%s.then", each->name);
        states[i].then = self->transition_count++;
        if (!build_transition(with, plan, &(skel_transition){.to = each->then, .fade = each->fade},
                              &all[states[i].then]))
            return false;
        build_leave(with, outer);
    }
    return true;
}

static bool has_way_out(const skel_graph_node *plan, const char *state) {
    for (int i = 0; i < plan->transition_count; i++)
        if (plan->transitions[i].from && strcmp(plan->transitions[i].from, state) == 0) return true;
    return false;
}

node *skel_machine_build(builder *with, const skel_graph_node *plan) {
    machine_node *self = BUILD_NEW(with, machine_node, 1);
    if (!self || !skel_build_has_children(with, plan, "machine") || !check_names(with, plan)) return NULL;
    machine_state *states = BUILD_NEW(with, machine_state, plan->child_count);
    needs most = {0};
    for (int i = 0; states && i < plan->child_count; i++) {
        const skel_graph_node *each = &plan->children[i];
        const size_t outer = skel_build_enter(with, ".states.%s", each->name);
        states[i] = (machine_state){
            skel_build_node(with, each, each->then || (with->plays_once && !has_way_out(plan, each->name))),
            skel_build_text(with, each->name), SKEL_NONE, SKEL_NONE};
        if (!states[i].node || !states[i].name) return NULL;
        build_leave(with, outer);
        needs_cover(&most, states[i].node->needs);
    }
    /* A state that is left in mid-step is active in that step, beside the next. */
    *self = (machine_node){
        {&skel_machine_node,
         MACHINE_NEEDS(most.state_size, most.tasks, most.passages, 2 * most.active_passages, most.spare_slots), true},
        .stride = sizeof(entry) + (size_t)most.state_size,
        .state_count = plan->child_count,
        .states = states,
        .first_from_any = SKEL_NONE};
    if (!states || (plan->start && !find_state(with, plan, plan->start, &self->start))) return NULL;
    return build_transitions(with, plan, self, states) ? &self->base : NULL;
}
