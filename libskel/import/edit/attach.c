/* Adds the meshes of a piece, such as armour, to a model, with its skins on the model's joints of the same names. */
#include "edit/edit.h"
#include "edit/match.h"

/* Returns the model's node for each of the piece's. Those with no namesake are added, and follow their parents. */
static const int32_t *merge_nodes(load *ld, document *model, const document *piece) {
    const int32_t *matches = match_by_names(ld, piece, model);
    int32_t *nodes = NEW_RAW(ld, int32_t, piece->nodes.count);
    bool *holds_bones = NEW(ld, bool, piece->nodes.count), is_bound = false;
    for (size_t i = piece->nodes.count; i-- > 0;) {
        holds_bones[i] |= piece->nodes.items[i].is_bone;
        if (piece->nodes.items[i].parent != SKEL_NONE) holds_bones[piece->nodes.items[i].parent] |= holds_bones[i];
    }
    for (size_t i = 0; i < piece->nodes.count; i++) {
        doc_node node = piece->nodes.items[i];
        if (holds_bones[i] && matches[i] != SKEL_NONE) {
            nodes[i] = matches[i];
            model->nodes.items[nodes[i]].is_bone |= node.is_bone;
            is_bound |= node.is_bone;
            continue;
        }
        if (node.is_bone)
            load_warn(ld, SKEL_WARNING_JOINT, node.place,
                      "joint \"%s\" found no match in the model, and follows its parent", node.name);
        if (node.parent != SKEL_NONE) node.parent = nodes[node.parent];
        nodes[i] = document_add_node(ld, model, node);
    }
    if (!is_bound)
        load_fail(ld, SKEL_ERROR_DATA, (place){piece->path, 0}, "none of its joints has a namesake in %s", model->path);
    return nodes;
}

static void add_materials(load *ld, document *model, const document *piece) {
    for (size_t i = 0; i < piece->material_origins.count; i++) {
        while (model->material_origins.count < model->materials.count) LIST_ADD(ld, model->material_origins, NULL);
        LIST_ADD(ld, model->material_origins, piece->material_origins.items[i]);
    }
    FOR_LIST (const doc_material, source, piece->materials) {
        doc_material material = *source;
        for (skel_map *each = material.material.maps; each < material.material.maps + SKEL_MAP_COUNT; each++)
            if (each->image != SKEL_NONE) each->image += (int32_t)model->images.count;
        LIST_ADD(ld, model->materials, material);
    }
    FOR_LIST (const skel_image, image, piece->images) LIST_ADD(ld, model->images, *image);
}

static const doc_entry *moved_entries(load *ld, const doc_entry *entries, size_t count, const int32_t *nodes) {
    doc_entry *copies = load_copy(ld, entries, count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        if (copies[i].node != SKEL_NONE) copies[i].node = nodes[copies[i].node];
    return copies;
}

/* A morph weight with a namesake in the model follows that one's channels. */
static int32_t add_morph_tracks(load *ld, document *model, const document *piece, const doc_instance *of,
                                const doc_track **namesakes) {
    const int32_t first = (int32_t)model->tracks.count;
    for (size_t i = (size_t)of->first_morph_track, end = i + piece->meshes.items[of->mesh]->morphs.count; i < end;
         i++) {
        doc_track track = namesakes[i] ? *namesakes[i] : piece->tracks.items[i];
        track.track.kind = SKEL_TRACK_MORPH;
        track.track.owner = (int)model->instances.count;
        LIST_ADD(ld, model->tracks, track);
    }
    return first;
}

/* Those of the parts that are about to be added. Where a node is the model's too, the model's label comes first. */
static void add_labels(load *ld, document *model, const document *piece, const int32_t *nodes) {
    FOR_LIST (const doc_label, source, piece->labels) {
        doc_label label = *source;
        switch (label.kind) {
        case LABEL_NODE: label.index = (size_t)nodes[label.index]; break;
        case LABEL_MESH: label.index += model->meshes.count; break;
        case LABEL_SKIN: label.index += model->instances.count; break;
        case LABEL_MATERIAL: label.index += model->materials.count; break;
        case LABEL_IMAGE: label.index += model->images.count; break;
        default: continue;
        }
        LIST_ADD(ld, model->labels, label);
    }
}

static void report_what_stays_behind(load *ld, const document *piece) {
    const place file = {piece->path, 0};
    FOR_LIST (const doc_clip, clip, piece->clips) load_lose(ld, file, "the clips of attached files", clip->name);
    FOR_LIST (const skel_light, light, piece->lights)
        load_lose(ld, file, "the lights of attached files", piece->nodes.items[light->node].name);
    FOR_LIST (const skel_camera, camera, piece->cameras)
        load_lose(ld, file, "the cameras of attached files", piece->nodes.items[camera->node].name);
}

void document_attach(load *ld, document *model, const document *piece) {
    const int32_t *nodes = merge_nodes(ld, model, piece);
    add_labels(ld, model, piece, nodes);
    document_add_credits(ld, model, piece);
    report_what_stays_behind(ld, piece);
    document before = *model; /* its tracks must stay where they are while the model's grow */
    before.tracks.items = load_copy(ld, model->tracks.items, model->tracks.count, sizeof(doc_track));
    const doc_track **namesakes = match_tracks(ld, piece, &before);
    FOR_LIST (const doc_instance, source, piece->instances) {
        const doc_mesh *mesh = piece->meshes.items[source->mesh];
        doc_instance instance = *source;
        skel_binding *bindings = load_copy(ld, source->bindings, mesh->parts.count, sizeof *bindings);
        for (size_t i = 0; i < mesh->parts.count; i++) bindings[i].material += (int32_t)model->materials.count;
        instance.node = nodes[source->node];
        instance.mesh += (int32_t)model->meshes.count;
        instance.bindings = bindings;
        instance.entries = moved_entries(ld, source->entries, mesh->entry_count, nodes);
        if (source->placement) instance.placement = moved_entries(ld, source->placement, 1, nodes);
        if (mesh->morphs.count) instance.first_morph_track = add_morph_tracks(ld, model, piece, source, namesakes);
        LIST_ADD(ld, model->instances, instance);
    }
    for (size_t i = 0; i < piece->meshes.count; i++) LIST_ADD(ld, model->meshes, piece->meshes.items[i]);
    add_materials(ld, model, piece);
}
