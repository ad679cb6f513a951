/* Drops the nodes that carry nothing. */
#include "document/avatar.h"
#include "edit/edits.h"

static void keep(document *doc, int32_t node) {
    for (; node != SKEL_NONE && doc->nodes.items[node].is_dropped; node = doc->nodes.items[node].parent)
        doc->nodes.items[node].is_dropped = false;
}

/* Which of a mesh's entries influence a vertex. */
static const bool *used_entries(load *ld, const doc_mesh *mesh) {
    bool *is_used = NEW(ld, bool, mesh->entry_count);
    if (!mesh->first_influence) is_used[0] = true;
    FOR_LIST (const uint32_t, point, mesh->vertex_points) {
        for (uint32_t i = mesh->first_influence ? mesh->first_influence[*point] : 0;
             mesh->first_influence && i < mesh->first_influence[*point + 1]; i++)
            is_used[mesh->influences[i].entry] = true;
    }
    return is_used;
}

static void keep_named_nodes(load *ld, document *doc) {
    for (int i = 0; i < ld->options.kept_node_count; i++) {
        bool is_found = false;
        for (size_t node = 0; node < doc->nodes.count; node++) {
            if (strcmp(doc->nodes.items[node].name, ld->options.kept_nodes[i]) != 0) continue;
            keep(doc, (int32_t)node);
            is_found = true;
        }
        if (!is_found)
            load_fail(ld, SKEL_ERROR_DATA, (place){doc->path, 0}, "there is no node \"%s\" to keep",
                      ld->options.kept_nodes[i]);
    }
}

void document_drop_unused_nodes(load *ld, document *doc) {
    FOR_LIST (doc_node, node, doc->nodes) node->is_dropped = true;
    const bool **is_used = NEW(ld, const bool *, doc->meshes.count);
    for (size_t i = 0; i < doc->meshes.count; i++) is_used[i] = used_entries(ld, doc->meshes.items[i]);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        keep(doc, instance->node);
        if (instance->placement) keep(doc, instance->placement->node);
        for (uint32_t i = 0; i < doc->meshes.items[instance->mesh]->entry_count; i++)
            if (is_used[instance->mesh][i]) keep(doc, instance->entries[i].node);
    }
    FOR_LIST (const skel_light, light, doc->lights) keep(doc, light->node);
    FOR_LIST (const skel_camera, camera, doc->cameras) keep(doc, camera->node);
    /* In a file with no mesh, the bones are the point. */
    for (size_t i = 0; !doc->instances.count && i < doc->nodes.count; i++)
        if (doc->nodes.items[i].is_bone) keep(doc, (int32_t)i);
    const map of_avatar = avatar_node_names(ld, doc);
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (map_get(&of_avatar, NULL, doc->nodes.items[i].name)) keep(doc, (int32_t)i);
    keep_named_nodes(ld, doc);
}
