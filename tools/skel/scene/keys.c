#include "keys.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

static const float *copy(const float *times, int count) {
    return count ? memcpy(NEW(float, count), times, (size_t)count * sizeof *times) : NULL;
}

void key_list_add(key_list *self, const skel_keys *keys) {
    self->items = with_room(self->items, self->count, sizeof *self->items);
    skel_keys *added = &self->items[self->count++];
    *added = *keys;
    added->times = copy(keys->times, keys->count);
    added->flips = copy(keys->flips, keys->flip_count);
    added->jumps = copy(keys->jumps, keys->jump_count);
}

static int in_order(const void *left, const void *right) {
    const skel_keys *a = left, *b = right;
    return a->clip != b->clip ? a->clip - b->clip : a->joint - b->joint;
}

skel_keys key_list_find(const key_list *self, int clip, int node) {
    const skel_keys none = {.clip = clip, .joint = node};
    const skel_keys *found = self->count ? bsearch(&none, self->items, self->count, sizeof none, in_order) : NULL;
    return found ? *found : none;
}

void key_list_free(key_list *self) {
    for (size_t i = 0; i < self->count; i++) {
        free((void *)self->items[i].times);
        free((void *)self->items[i].flips);
        free((void *)self->items[i].jumps);
    }
    free(self->items);
}
