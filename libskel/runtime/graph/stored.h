/* A graph's plan as bytes, which is how an asset holds it. All is by name, so the bytes outlast a rebake. */
#ifndef SKEL_GRAPH_STORED_H
#define SKEL_GRAPH_STORED_H

#include <skel/graph.h>

/* Returns the size of the bytes, and writes them unless `bytes` is NULL. */
SKEL_API size_t skel_graph_write(const skel_graph_plan *plan, void *bytes);

typedef struct plan_memory {
    void *(*allocate)(void *user, int count, size_t size); /* zeroed, or NULL once it has given its reason */
    void *user;
} plan_memory;

/* Reads bytes that may be unsound. The plan's names point into them, and are not checked. */
SKEL_API bool skel_graph_read_plan(const void *bytes, size_t size, const char *path, plan_memory memory,
                                   skel_graph_plan *out, skel_error *error);

/* As skel_graph_create, from bytes that may be unsound. `path` is for messages. */
skel_graph *skel_graph_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                            skel_error *error);

#endif
