#include <skel/base.h>

#include <stdlib.h>

void *skel_allocator_resize(const skel_allocator *allocator, void *memory, size_t old_size, size_t new_size) {
    if (allocator && allocator->resize) return allocator->resize(allocator->user, memory, old_size, new_size);
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}
