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
void breaks_append(load *ld, break_list *list, break_point next);

/* Makes `list` the union of the two. */
void breaks_merge(load *ld, break_list *list, const break_list *other);

/* Adds the curve's keys from `start` to `end`, and the nearest one outside each. */
void breaks_add_keys(load *ld, break_list *list, const curve *from, float start, float end);

#endif
