/* A graph's plan as bytes, which is how an asset holds it. All is by name, so the bytes outlast a rebake. */
#ifndef SKEL_GRAPH_STORED_H
#define SKEL_GRAPH_STORED_H

#include <skel/graph.h>

/* Returns the size of the bytes, and writes them unless `bytes` is NULL. */
SKEL_API size_t skel_graph_write(const skel_graph_plan *plan, void *bytes);

/* As skel_graph_create, from bytes that may be unsound. `path` is for messages. */
skel_graph *skel_graph_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                            skel_error *error);

#endif
