/* The command's own allocations. Without memory it can do nothing useful, so these say so and exit. */
#ifndef SKEL_TOOL_ALLOCATE_H
#define SKEL_TOOL_ALLOCATE_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Returns `memory`, the result of an allocation, unless it is NULL. */
void *allocated(void *memory);

/* Zeroed, and never NULL even for a count of 0. */
void *allocate(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate((size_t)(count), sizeof(type)))

/* Makes room for one more item in an array that has only ever grown through this function. */
void *with_room(void *items, size_t count, size_t size);

#endif
