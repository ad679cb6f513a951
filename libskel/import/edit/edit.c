/* The load options that change a whole document once it has been read. */
#include "edit/edit.h"

#include "edit/edits.h"
#include "edit/images.h"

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

static void hide_named_nodes(load *ld, document *doc) {
    for (int i = 0; i < ld->options.hidden_node_count; i++) {
        const char *name = ld->options.hidden_nodes[i];
        document_node_named(ld, doc, name, (place){ld->path, 0}, load_format(ld, "hide[%d]", i));
        FOR_LIST (doc_node, node, doc->nodes) node->is_hidden |= strcmp(node->name, name) == 0;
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
    if (options->drop_unused_nodes) document_drop_unused_nodes(ld, doc);
    if (options->hand != SKEL_HAND_DEFAULT && doc->is_left_handed != (options->hand == SKEL_HAND_LEFT))
        document_mirror(ld, doc);
}
