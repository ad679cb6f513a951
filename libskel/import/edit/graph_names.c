/* Keeps a graph, which knows its clips by their names, in step with the edits of those clips. */
#include "edit/edits.h"

#include "asset/layout.h"
#include "document/sections.h"

typedef struct renaming {
    const map *new_names;
    const char *missing; /* a clip that the graph needs and that has gone, or NULL */
    bool has_changed;
} renaming;

static void follow(renaming *work, const char **name) {
    const char *now = *name ? map_get(work->new_names, NULL, *name) : NULL;
    if (!now || strcmp(now, *name) == 0) return;
    if (!*now) work->missing = *name;
    *name = now;
    work->has_changed = true;
}

static void follow_node(renaming *work, skel_graph_node *node) {
    follow(work, &node->clip);
    for (int i = 0; i < node->child_count; i++) follow_node(work, (skel_graph_node *)&node->children[i]);
}

void document_rename_in_graph(load *ld, document *doc, const map *new_names) {
    doc_section *stored = document_find_section(doc, SECTION_GRAPH);
    if (!stored) return;
    skel_graph_plan plan;
    skel_error error;
    if (!skel_graph_read_plan(stored->bytes, stored->size, NULL, plan_memory_in(ld), &plan, &error))
        load_fail_with(ld, ld->path, &error);
    renaming work = {.new_names = new_names};
    for (int i = 0; i < plan.layer_count; i++) {
        skel_graph_layer *layer = (skel_graph_layer *)&plan.layers[i];
        follow(&work, &layer->reference);
        follow_node(&work, &layer->node);
    }
    if (work.missing) {
        load_warn(ld, SKEL_WARNING_SKIPPED, (place){ld->path, 0},
                  "the graph is left out, since it needs the clip \"%s\"", work.missing);
        document_drop_section(doc, SECTION_GRAPH);
    } else if (work.has_changed) {
        *stored = graph_section(ld, &plan);
    }
}
