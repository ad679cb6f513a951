/* A graph's plan as bytes, which is how an asset holds it. All is by name, so the bytes outlast a rebake. */
#ifndef SKEL_GRAPH_STORED_H
#define SKEL_GRAPH_STORED_H

#include <skel/graph.h>

/* Returns the size of the bytes, and writes them unless `bytes` is NULL. */
size_t skel_graph_write(const skel_graph_plan *plan, void *bytes);

typedef struct plan_memory {
    void *(*allocate)(void *user, int count, size_t size); /* zeroed, or NULL once it has given its reason */
    void *user;
} plan_memory;

/* Reads bytes that may be unsound. The plan's names point into them, and are not checked. */
bool skel_graph_read_plan(const void *bytes, size_t size, const char *path, plan_memory memory, skel_graph_plan *out,
                          skel_error *error);

/* As skel_graph_create, from bytes that may be unsound. `path` is for messages (read.c). */
skel_graph *skel_graph_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                            skel_error *error);

/* ---- Search data, which bake makes for the graph's motion matching ---- */

/* Bake's way to sample a baked clip, which is alike on every processor. It does not fail. */
typedef struct exact_sampler {
    void (*sample)(struct exact_sampler *self, const skel_clip *clip, float seconds, skel_pose *out);
} exact_sampler;

/* The graph of an asset that has a sound block and nothing unpacked, with its search data made afresh. */
skel_graph *skel_graph_measure(const skel_asset *asset, exact_sampler *sampler, skel_error *error);

/* Returns the size of the section, and writes it unless `bytes` is NULL (matcher.c). */
size_t skel_graph_write_searches(const skel_graph *graph, void *bytes);

#define SECTION_SEARCH "MTCH"

#endif
