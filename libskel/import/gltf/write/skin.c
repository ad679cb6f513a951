/* Writes skins. What glTF lacks is made of further joints: one that stays with the model, one that a skin lists twice,
 * and a copy of each for a skin that is placed after skinning. */
#include "gltf/write/writer.h"

typedef struct skin_writing {
    gltf_writer *w;
    const doc_instance *instance;
    int32_t base; /* the node that stands for model space, or SKEL_NONE */
    map copies;   /* of the document's nodes, below `base` */
    map taken;    /* the nodes that are joints already */
} skin_writing;

/* Copies a node and those of its ancestors that have no copy yet. */
static int32_t copy_of(skin_writing *work, int32_t source) {
    gltf_writer *w = work->w;
    const doc_node *nodes = w->doc->nodes.items;
    LIST(int32_t) missing = {0};
    for (; source != SKEL_NONE && map_index(&work->copies, &nodes[source], NULL) == SKEL_NONE;
         source = nodes[source].parent)
        LIST_ADD(w->ld, missing, source);
    int32_t copy = source == SKEL_NONE ? work->base : map_index(&work->copies, &nodes[source], NULL);
    while (missing.count) {
        source = missing.items[--missing.count];
        copy = add_follower(w, load_format(w->ld, "%s.%s", nodes[work->instance->node].name, nodes[source].name), copy,
                            source);
        map_add_index(w->ld, &work->copies, &nodes[source], NULL, copy);
    }
    return copy;
}

static int32_t joint_for(skin_writing *work, int32_t source) {
    gltf_writer *w = work->w;
    if (source == SKEL_NONE) return add_fixed_node(w, "unweighted", work->base, NULL);
    const int32_t node = work->base == SKEL_NONE ? w->followers.items[source].node : copy_of(work, source);
    void **is_taken = map_slot(w->ld, &work->taken, &w->doc->nodes.items[source], NULL);
    if (*is_taken)
        return add_fixed_node(w, load_format(w->ld, "%s.again", w->doc->nodes.items[source].name), node, NULL);
    *is_taken = work;
    return node;
}

static int32_t write_skin(skin_writing *work, const doc_entry *entries, size_t count) {
    gltf_writer *w = work->w;
    const doc_entry *placement = work->instance->placement;
    const char *name = w->doc->nodes.items[work->instance->node].name;
    if (placement)
        work->base = add_fixed_node(w, load_format(w->ld, "%s.joints", name),
                                    placement->node == SKEL_NONE ? SKEL_NONE : w->followers.items[placement->node].node,
                                    &placement->node_from_mesh);
    int32_t index, first_root = SKEL_NONE;
    json_t *skin = add_object(w, w->root, "skins", name, &index);
    put_label(w, skin, LABEL_SKIN, (size_t)(work->instance - w->doc->instances.items));
    float *columns = NEW(w->ld, float, 16 * count);
    for (size_t i = 0; i < count; i++) {
        const int32_t joint = joint_for(work, entries[i].node), root = w->nodes.items[joint].root;
        append_value(w, skin, "joints", json_integer(joint));
        map_add_index(w->ld, &w->made, w->nodes.items[root].json, "has a skin", index);
        if (i == 0) first_root = root;
        w->needs_one_root |= root != first_root;
        for (size_t at = 0; at < 12; at++)
            columns[16 * i + at % 4 * 4 + at / 4] = entries[i].node_from_mesh.rows[at / 4][at % 4];
        columns[16 * i + 15] = 1;
    }
    put_index(w, skin, "inverseBindMatrices", (size_t)add_floats(w, columns, count, 16, FOR_OTHER));
    RELEASE(w->ld, columns, 16 * count);
    return index;
}

int32_t skin_for_instance(gltf_writer *w, const doc_instance *instance) {
    const written_mesh *mesh = &w->meshes[instance->mesh];
    const size_t count = mesh->entries.count;
    doc_entry *entries = NEW_RAW(w->ld, doc_entry, count);
    for (size_t i = 0; i < count; i++) entries[i] = instance->entries[mesh->entries.items[i]];
    const void *scope = instance->placement ? (const void *)instance->placement : &w->followers;
    const char *content = hash_name(w->ld, entries, count * sizeof *entries);
    int32_t index = map_index(&w->made, scope, content);
    if (index == SKEL_NONE)
        index =
            map_add_index(w->ld, &w->made, scope, content,
                          write_skin(&(skin_writing){.w = w, .instance = instance, .base = SKEL_NONE}, entries, count));
    RELEASE(w->ld, entries, count);
    return index;
}

void write_bare_skins(gltf_writer *w) {
    for (size_t i = 0; i < w->doc->nodes.count; i++) {
        const int32_t node = w->followers.items[i].node;
        const json_t *root = w->nodes.items[w->nodes.items[node].root].json;
        if (!w->doc->nodes.items[i].is_bone || map_index(&w->made, root, "has a skin") != SKEL_NONE) continue;
        int32_t index = map_index(&w->made, root, "has a bare skin");
        if (index == SKEL_NONE) add_object(w, w->root, "skins", w->doc->nodes.items[i].name, &index);
        map_add_index(w->ld, &w->made, root, "has a bare skin", index);
        append_value(w, json_array_get(json_object_get(w->root, "skins"), (size_t)index), "joints", json_integer(node));
    }
}
