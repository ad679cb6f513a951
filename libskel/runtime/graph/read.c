/* Prepares the graph that an asset has stored. */
#include "graph/stored_plan.h"

static void *allocate_in_graph(void *with, int count, size_t size) {
    return skel_build_allocate(with, count, size);
}

plan_memory skel_plan_memory_of(builder *with) {
    return (plan_memory){allocate_in_graph, with};
}

static skel_graph *read_graph(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                              exact_sampler *sampler, skel_error *error) {
    const skel_graph_options options = {.allocator = asset->allocator};
    builder with;
    skel_graph_plan plan;
    const bool is_read = skel_build_begin(&with, asset, &options, path, error) &&
                         skel_graph_read_plan(bytes, size, path, skel_plan_memory_of(&with), &plan, error);
    with.sampler = sampler;
    return skel_build_end(&with, is_read ? &plan : NULL);
}

skel_graph *skel_graph_read(const skel_asset *asset, const void *bytes, size_t size, const char *path,
                            skel_error *error) {
    return read_graph(asset, bytes, size, path, NULL, error);
}

skel_graph *skel_graph_measure(const skel_asset *asset, exact_sampler *sampler, skel_error *error) {
    size_t size;
    const void *bytes = skel_asset_section(asset, SECTION_GRAPH, &size);
    return read_graph(asset, bytes, size, NULL, sampler, error);
}
