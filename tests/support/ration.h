/* An allocator that runs out. */
#ifndef TEST_RATION_H
#define TEST_RATION_H

#include <skel/base.h>

#include <stdlib.h>

typedef struct ration {
    int blocks_left; /* negative once one has been refused */
    size_t bytes_in_use;
} ration;

static inline void *resize_rationed(void *user, void *memory, size_t old_size, size_t new_size) {
    ration *of = user;
    if (new_size && of->blocks_left-- <= 0) return NULL;
    of->bytes_in_use += new_size - old_size;
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

static inline skel_allocator rationed(ration *of) {
    return (skel_allocator){resize_rationed, of};
}

#endif
