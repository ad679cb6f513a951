/* The lists of a stored plan. Each item is a record, so a later release can add fields at its end. */
#ifndef SKEL_STORED_PLAN_H
#define SKEL_STORED_PLAN_H

#include "graph/build.h"
#include "graph/stored.h"

typedef struct stored_plan {
    transfer bytes;
    plan_memory memory; /* which holds what is read */
    int depth;
    size_t item_end; /* of the record that is being read */
} stored_plan;

typedef void pass_item(stored_plan *self, void *item);

/* No item is larger than a layer. */
const void *skel_pass_array(stored_plan *self, const void *items, int *count, size_t size, pass_item *pass);

#define PASS_ARRAY(self, items, count, pass) ((items) = skel_pass_array(self, items, &(count), sizeof *(items), pass))

static inline void pass_name(stored_plan *self, void *item) {
    const char **each = item;
    *each = pass_text(&self->bytes, *each);
}

/* The memory of a graph's builder. */
plan_memory skel_plan_memory_of(builder *with);

#endif
