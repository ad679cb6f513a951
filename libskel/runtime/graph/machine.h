/* A state machine. It keeps a stack of the states that it is in or is fading out of, each with its own memory, so that
 * a state can fade into itself. The calls of skel/player.h drive one that has a single state and no transitions. */
#ifndef SKEL_MACHINE_H
#define SKEL_MACHINE_H

#include "graph/node.h"

enum { MOST_ENTRIES = 4 };

typedef struct machine_state {
    const node *node;
    const char *name;
    int32_t first_transition; /* of its own; SKEL_NONE if it has none */
    int32_t then;             /* a transition, or SKEL_NONE */
} machine_state;

typedef struct machine_node {
    node base;
    size_t stride; /* of its entries */
    int32_t state_count, start;
    const machine_state *states;
    int32_t transition_count, first_from_any;
    const struct transition *transitions;
    uint64_t tested; /* parameter_bit of each that its conditions test */
} machine_node;

/* Each fades in over the blend of those before it, and the first over what is below the layer. Its node's memory
 * follows it. */
typedef struct entry {
    timer fade;
    int32_t state;
    uint32_t serial;
} entry;

/* A machine's memory. Its entries follow, the oldest first. */
typedef struct entry_stack {
    int32_t count;
    uint32_t next_serial;
    int32_t waiting;      /* a transition that has found no room yet, counted from 1 */
    float locked_seconds; /* what is left of an uninterruptible one */
    uint64_t is_settled;  /* nothing can happen until a parameter that is tested changes */
} entry_stack;

static inline entry *entry_at(const machine_node *self, const entry_stack *stack, int index) {
    return (entry *)((const char *)(stack + 1) + (size_t)index * self->stride);
}

/* NULL if there is none. */
static inline entry *newest_entry(const machine_node *self, const entry_stack *stack) {
    return stack->count ? entry_at(self, stack, stack->count - 1) : NULL;
}

/* A machine whose states need at most `each`. */
#define MACHINE_NEEDS(state_size, tasks, passages, active_passages, spare_slots)                                       \
    {                                                                                                                  \
        sizeof(entry_stack) + MOST_ENTRIES *(sizeof(entry) + (state_size)), MOST_ENTRIES *((tasks) + 1),               \
            MOST_ENTRIES *(passages), active_passages, (spare_slots) + 1                                               \
    }

/* Adds an entry, whose node the caller then starts. A cut takes the place of all others; a fade needs room. */
entry *skel_machine_push(const machine_node *self, entry_stack *stack, int state, timer fade);

/* Makes room, by dropping the entry that shows least. */
void skel_machine_drop_faintest(const machine_node *self, entry_stack *stack);

/* As skel_player_state. */
const char *skel_machine_state_name(const node *root, const void *state, int depth);

/* For transitions.c. */
node *skel_machine_build(builder *with, const skel_graph_node *plan);
void skel_machine_decide(const node *base, void *state, decision *choice);

#endif
