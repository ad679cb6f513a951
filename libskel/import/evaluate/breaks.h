/* Breaks: the times at which a motion stops being smooth. */
#ifndef SKEL_BREAKS_H
#define SKEL_BREAKS_H

#include "document/curve.h"

typedef struct break_point {
    float time;
    bool jumps;
} break_point;

/* In order, with no time twice. */
typedef LIST(break_point) break_list;

/* Appends a break that is not before the last one. */
static inline void breaks_append(load *ld, break_list *list, break_point next) {
    if (list->count && list->items[list->count - 1].time == next.time)
        list->items[list->count - 1].jumps |= next.jumps;
    else
        LIST_ADD(ld, *list, next);
}

/* Makes `list` the union of the two. */
void breaks_merge(load *ld, break_list *list, const break_list *other);

/* The same, and uses up `other`. */
void breaks_take(load *ld, break_list *list, break_list *other);

/* Adds the curve's keys from `start` to `end`, and the nearest one outside each. */
void breaks_add_keys(load *ld, break_list *list, const curve *from, float start, float end);

#endif
