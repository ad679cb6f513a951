#include "allocate.h"

#include <stdio.h>
#include <stdlib.h>

void *allocated(void *memory) {
    if (memory) return memory;
    fputs("skel: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    return allocated(calloc(count ? count : 1, size));
}

void *with_room(void *items, size_t count, size_t size) {
    /* The array doubles whenever its count reaches a power of two. */
    return count & (count - 1) ? items : allocated(reallocarray(items, 2 * count + 1, size));
}
