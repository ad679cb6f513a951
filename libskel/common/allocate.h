/* Memory from the caller's allocator, for all three libraries. */
#ifndef SKEL_ALLOCATE_H
#define SKEL_ALLOCATE_H

#include "failure.h"

#include <stdlib.h>

/* Calls `allocator`, or the C library when there is none. */
static inline void *reallocate(const skel_allocator *allocator, void *memory, size_t old_size, size_t new_size) {
    if (allocator && allocator->resize) return allocator->resize(allocator->user, memory, old_size, new_size);
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

/* A block, or NULL with the reason in `error`. */
static inline void *allocate_raw(const skel_allocator *allocator, size_t size, skel_error *error) {
    void *memory = reallocate(allocator, NULL, 0, size);
    if (!memory) skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory: %zu bytes were refused", size);
    return memory;
}

/* The same, zeroed. */
static inline void *allocate(const skel_allocator *allocator, size_t size, skel_error *error) {
    void *memory = allocate_raw(allocator, size, error);
    return memory ? memset(memory, 0, size) : NULL;
}

/* It takes the allocator by value, since that often lives in the block. */
static inline void release(skel_allocator allocator, void *memory, size_t size) {
    if (memory) reallocate(&allocator, memory, size, 0);
}

static inline skel_allocator allocator_or_default(const skel_allocator *allocator) {
    return allocator ? *allocator : (skel_allocator){0};
}

#endif
