/* The load options that change a whole document once it has been read. */
#include "document/document.h"

#include "document/avatar.h"
#include "edit/edits.h"
#include "edit/images.h"
#include "nearest.h"

#include <string.h>

/* Influences are heaviest first. */
static void cap_influences(doc_mesh *mesh, uint32_t most) {
    uint32_t *first = mesh->first_influence, kept = 0;
    for (size_t point = 0; first && point < mesh->point_count; point++) {
        const skel_influence *own = &mesh->influences[first[point]];
        const uint32_t count = first[point + 1] - first[point];
        float sum = count > most ? 0 : 1;
        for (uint32_t i = 0; count > most && i < most; i++) sum += own[i].weight;
        first[point] = kept;
        for (uint32_t i = 0; i < count && i < most; i++)
            mesh->influences[kept++] = (skel_influence){own[i].entry, own[i].weight / sum};
    }
    if (first) first[mesh->point_count] = kept;
}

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

int32_t document_node_named(load *ld, const document *doc, const char *name, place where, const char *what) {
    load_tick(ld, doc->nodes.count);
    FOR_LIST (const doc_node, node, doc->nodes)
        if (strcmp(node->name, name) == 0) return (int32_t)(node - doc->nodes.items);
    nearest_name nearest = {.wanted = name};
    FOR_LIST (const doc_node, node, doc->nodes) nearest_offer(&nearest, node->name);
    load_fail(ld, SKEL_ERROR_DATA, where, "%s: there is no node \"%s\"; the nearest is \"%s\"", what, name,
              nearest.found ? nearest.found : "");
}

static void hide_named_nodes(load *ld, document *doc) {
    for (int i = 0; i < ld->options.hidden_node_count; i++) {
        const char *name = ld->options.hidden_nodes[i];
        document_node_named(ld, doc, name, (place){ld->path, 0}, load_format(ld, "hide[%d]", i));
        FOR_LIST (doc_node, node, doc->nodes) node->is_hidden |= strcmp(node->name, name) == 0;
    }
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

static void drop_unused_nodes(load *ld, document *doc) {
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

void document_drop_section(document *doc, const char *tag) {
    size_t kept = 0;
    FOR_LIST (const doc_section, each, doc->sections)
        if (memcmp(each->tag, tag, sizeof each->tag) != 0) doc->sections.items[kept++] = *each;
    doc->sections.count = kept;
}

void document_fix_skeleton(document *model) {
    for (size_t i = model->nodes.count; i-- > 0;) {
        doc_node *node = &model->nodes.items[i];
        node->is_joint |= node->is_bone || stack_is_driven(node->stack);
        if (node->parent != SKEL_NONE) model->nodes.items[node->parent].is_joint |= node->is_joint;
    }
    FOR_LIST (doc_track, each, model->tracks)
        each->is_kept |= each->value->is_driven || each->track.kind == SKEL_TRACK_MORPH;
}

static void warn_of_fixed(load *ld, const document *model, const char *what, const char *name) {
    load_warn(ld, SKEL_WARNING_JOINT, (place){model->path, 0},
              "%s \"%s\" is fixed in the baked model, so its animation is left out", what, name);
}

void document_keep_skeleton(load *ld, const document *model, const doc_stand_ins *stand_ins) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (model->nodes.items[i].is_joint || !stand_ins->stacks[i]) continue;
        if (stack_is_driven(stand_ins->stacks[i])) warn_of_fixed(ld, model, "node", model->nodes.items[i].name);
        stand_ins->stacks[i] = NULL;
    }
    for (size_t i = 0; i < model->tracks.count; i++) {
        if (model->tracks.items[i].is_kept || !stand_ins->tracks[i]) continue;
        if (stand_ins->tracks[i]->value->is_driven)
            warn_of_fixed(ld, model, "track", model->tracks.items[i].track.name);
        stand_ins->tracks[i] = NULL;
    }
}

void document_edit(load *ld, document *doc) {
    const skel_import_options *options = &ld->options;
    if (options->cut_count > 0) document_cut_clips(ld, doc);
    document_edit_clips(ld, doc);
    document_edit_body(ld, doc);
    for (size_t i = 0; options->max_influences > 0 && i < doc->meshes.count; i++)
        cap_influences(doc->meshes.items[i], (uint32_t)options->max_influences);
    for (size_t i = 0; options->embed_images && !options->clips_only && i < doc->images.count; i++)
        embed_image(ld, &doc->images.items[i]);
    hide_named_nodes(ld, doc);
    if (options->drop_unused_nodes) drop_unused_nodes(ld, doc);
    if (options->hand != SKEL_HAND_DEFAULT && doc->is_left_handed != (options->hand == SKEL_HAND_LEFT))
        document_mirror(ld, doc);
}
