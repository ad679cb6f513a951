/* A graph's memory, its builder's messages, and what it tells of itself. */
#include "allocate.h"
#include "graph/build.h"
#include "graph/machine.h"

#include <assert.h>

/* Each holds what follows it. */
typedef struct graph_memory {
    struct graph_memory *next;
    uint64_t size, used;
} graph_memory;

enum { LEAST_MEMORY = 4096, MOST_WORK = 1 << 28 };

void *skel_build_allocate(builder *with, int64_t count, size_t size) {
    if (count < 0) {
        skel_build_fail(with, "a count is negative");
        return NULL;
    }
    const uint64_t bytes = ((uint64_t)count * size + 7) / 8 * 8;
    if (!skel_build_spend(with, (int64_t)bytes)) return NULL;
    graph_memory *memory = with->graph->memory;
    if (!memory || bytes > memory->size - memory->used) {
        const uint64_t whole = sizeof *memory + larger(bytes, LEAST_MEMORY);
        if (!(memory = allocate(&with->graph->allocator, (size_t)whole, with->error))) return NULL;
        *memory = (graph_memory){with->graph->memory, whole, sizeof *memory};
        with->graph->memory = memory;
    }
    memory->used += bytes;
    return (char *)memory + memory->used - bytes;
}

const char *skel_build_text(builder *with, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = BUILD_NEW(with, char, (int64_t)size);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool skel_build_begin(builder *with, const skel_asset *asset, const skel_graph_options *options, const char *path,
                      skel_error *error) {
    *with = (builder){
        .asset = asset, .options = options, .path = path, .error = error, .place = "graph", .work_left = MOST_WORK};
    if (!(with->graph = allocate(&options->allocator, sizeof *with->graph, error))) return false;
    *with->graph =
        (skel_graph){.skeleton = skel_asset_skeleton(asset), .root_joint = SKEL_NONE, .allocator = options->allocator};
    for (int i = 0; i < 2; i++)
        if (!(with->poses[i] = skel_pose_create(with->graph->skeleton, &options->allocator)))
            return skel_fail(error, SKEL_ERROR_MEMORY, NULL, "out of memory");
    return true;
}

void skel_graph_free(skel_graph *graph) {
    if (!graph) return;
    for (const used_clip *each = graph->clips; each; each = each->next)
        if (each->is_owned) skel_clip_free((skel_clip *)each->clip);
    for (int i = 0; i < graph->layer_count; i++) skel_mask_free((skel_mask *)graph->layers[i].mask.weights);
    for (graph_memory *each = graph->memory, *next; each; each = next) {
        next = each->next;
        release(graph->allocator, each, (size_t)each->size);
    }
    release(graph->allocator, graph, sizeof *graph);
}

/* ---- Messages ---- */

bool skel_build_fail(builder *with, const char *format, ...) {
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    format_into(message, sizeof message, format, arguments);
    va_end(arguments);
    return skel_fail(with->error, SKEL_ERROR_DATA, with->path, "%s: %s", with->place, message);
}

bool skel_build_fail_to_find(builder *with, const char *what, const nearest_name *nearest) {
    if (!nearest->found) return skel_build_fail(with, "there is no %s \"%s\"", what, nearest->wanted);
    return skel_build_fail(with, "there is no %s \"%s\"; the nearest is \"%s\"", what, nearest->wanted, nearest->found);
}

bool skel_build_spend(builder *with, int64_t work) {
    return (with->work_left -= work) >= 0 ||
           skel_fail(with->error, SKEL_ERROR_LIMIT, with->path, "%s: the graph is too large to prepare", with->place);
}

size_t skel_build_enter(builder *with, const char *format, ...) {
    const size_t outer = strlen(with->place), room = sizeof with->place - outer;
    va_list arguments;
    va_start(arguments, format);
    if (room > sizeof "...") format_into(with->place + outer, room, format, arguments);
    va_end(arguments);
    return outer;
}

/* ---- For the game ---- */

int skel_graph_parameter_count(const skel_graph *graph) {
    return graph->parameter_count;
}

skel_parameter skel_graph_parameter(const skel_graph *graph, int parameter) {
    assert(parameter >= 0 && parameter < graph->parameter_count);
    return graph->parameters[parameter];
}

int skel_graph_find_parameter(const skel_graph *graph, const char *name) {
    for (int i = 0; i < graph->parameter_count; i++)
        if (graph->parameters[i].name[0] == name[0] && strcmp(graph->parameters[i].name, name) == 0) return i;
    return SKEL_NONE;
}

int skel_graph_layer_count(const skel_graph *graph) {
    return graph->layer_count;
}

const char *skel_graph_layer_name(const skel_graph *graph, int layer) {
    assert(layer >= 0 && layer < graph->layer_count);
    return graph->layers[layer].name;
}

const char *skel_graph_state_name(const skel_graph *graph, int layer, int state) {
    assert(layer >= 0 && layer < graph->layer_count && state >= 0);
    const machine_node *machine = (const machine_node *)graph->layers[layer].node;
    return graph->layers[layer].node->kind == &skel_machine_node && state < machine->state_count
               ? machine->states[state].name
               : NULL;
}
