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
