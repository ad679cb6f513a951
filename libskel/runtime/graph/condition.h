/* Conditions on parameters, such as "speed > 0.1 and grounded or not alive". */
#ifndef SKEL_CONDITION_H
#define SKEL_CONDITION_H

#include "graph/node.h"

enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4 };

/* Compares a parameter with a number, and says which test comes next. Past the last, the condition is true; below 0, it
 * is false. So `and`, `or`, `not` and brackets are all in the jumps. */
typedef struct test {
    int32_t parameter;
    float number;
    uint32_t passes; /* the outcomes that do */
    int16_t next[2]; /* if it fails, and if it passes */
} test;

typedef struct condition {
    const test *tests;
    int count;
} condition;

/* `text` may be NULL, which is always true. */
bool skel_condition_build(builder *with, const char *text, condition *out);

static inline bool condition_holds(condition of, const float *parameters) {
    int at = 0;
    while (at >= 0 && at < of.count) {
        const test *each = &of.tests[at];
        const float value = parameters[each->parameter];
        const uint32_t outcome = value < each->number ? IS_LESS : value > each->number ? IS_GREATER : IS_EQUAL;
        at = each->next[(each->passes & outcome) != 0];
    }
    return at >= 0;
}

#endif
