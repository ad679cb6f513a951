/* Checks the caller's arrays. They often come from a file of the game's, so a fault is an error and no assertion. */
#include "builder/building.h"

#include "evaluate/stack.h"

#include <math.h>

size_t checked_count(building *b, const void *items, int count, const char *owner, const char *member) {
    if (count < 0) REFUSE(b, "%s.%s has a count of %d", owner, member, count);
    if (count && !items) REFUSE(b, "%s.%s is NULL, but has a count of %d", owner, member, count);
    return (size_t)count;
}

size_t checked_index(building *b, int64_t index, int count, const char *owner, const char *member) {
    if (index < 0 || index >= count)
        REFUSE(b, "%s.%s names number %lld, but there are %d to choose from", owner, member, (long long)index, count);
    return (size_t)index;
}

float *checked_floats(building *b, const float *numbers, size_t count, const char *owner, const char *member) {
    if (!numbers) REFUSE(b, "%s.%s is NULL", owner, member);
    float *copy = load_copy(b->ld, numbers, count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(copy[i]) < LARGEST_LENGTH)) REFUSE(b, "%s.%s[%zu] is huge or not finite", owner, member, i);
    load_tick(b->ld, count);
    return copy;
}

const char *name_or_index(building *b, const char *name, size_t index) {
    return name ? name : load_format(b->ld, "%zu", index);
}
