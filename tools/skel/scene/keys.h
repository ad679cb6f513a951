/* Where the source files have their keys, as a load reports them. */
#ifndef SKEL_TOOL_KEYS_H
#define SKEL_TOOL_KEYS_H

#include <skel/import.h>

/* In order of clip, and then of joint. A zeroed one is empty. */
typedef struct key_list {
    skel_keys *items;
    size_t count;
} key_list;

/* Copies the times. */
void key_list_add(key_list *self, const skel_keys *keys);

/* One with no times if the clip has no keys for that node. */
skel_keys key_list_find(const key_list *self, int clip, int node);

void key_list_free(key_list *self);

#endif
