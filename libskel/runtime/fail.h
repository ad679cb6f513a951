#ifndef SKEL_FAIL_H
#define SKEL_FAIL_H

#include <skel/base.h>

/* Fills in `error`, which may be NULL, with control characters replaced. Returns false. */
#if defined(__GNUC__)
__attribute__((format(printf, 3, 4)))
#endif
bool skel_fail(skel_error *error, skel_error_code code, const char *format, ...);

/* A zeroed block, or NULL with the reason in `error`. */
void *skel_allocate(const skel_allocator *allocator, size_t size, skel_error *error);

/* Frees a block of `size` bytes. It takes the allocator by value, since that often lives in the block. */
static inline void release(skel_allocator allocator, void *memory, size_t size) {
    skel_allocator_resize(&allocator, memory, size, 0);
}

static inline skel_allocator allocator_or_default(const skel_allocator *allocator) {
    return allocator ? *allocator : (skel_allocator){0};
}

#endif
