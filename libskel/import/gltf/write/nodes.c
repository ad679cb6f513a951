/* Writes the hierarchy, and puts the meshes on it. */
#include "gltf/write/shear.h"

#include "document/avatar.h"
#include "evaluate/stack.h"
#include "load/path.h"

static int32_t add_node(gltf_writer *w, const char *name, int32_t parent, const skel_transform *local) {
    const skel_transform identity = skel_transform_identity();
    int32_t index;
    json_t *node = add_object(w, w->root, "nodes", name, &index);
    put_numbers(w, node, "translation", local->translation, 3, identity.translation);
    put_numbers(w, node, "rotation", local->rotation, 4, identity.rotation);
    put_numbers(w, node, "scale", local->scale, 3, identity.scale);
    if (parent != SKEL_NONE) append_value(w, w->nodes.items[parent].json, "children", json_integer(index));
    const written_node added = {parent, parent == SKEL_NONE ? index : w->nodes.items[parent].root, node};
    LIST_ADD(w->ld, w->nodes, added);
    return index;
}

/* The inner node has the name, since it is where the whole would be. */
static follower add_nodes(gltf_writer *w, const char *name, int32_t parent, const skel_transform *local,
                          bool is_split) {
    follower added = {.source = SKEL_NONE};
    const split parts = is_split ? split_transform(local, NULL) : (split){.outer = *local};
    added.outer = add_node(w, is_split ? load_format(w->ld, "%s.shear", name) : name, parent, &parts.outer);
    added.node = is_split ? add_node(w, name, added.outer, &parts.inner) : added.outer;
    return added;
}

int32_t add_fixed_node(gltf_writer *w, const char *name, int32_t parent, const skel_matrix *local) {
    const skel_transform parts = local ? skel_transform_from_matrix(local, NULL) : skel_transform_identity();
    return add_nodes(w, name, parent, &parts, needs_split(w->ld, &parts)).node;
}

int32_t add_follower(gltf_writer *w, const char *name, int32_t parent, int32_t source) {
    follower added = add_nodes(w, name, parent, &w->doc->nodes.items[source].rest, w->is_split[source]);
    added.source = source;
    LIST_ADD(w->ld, w->followers, added);
    return added.node;
}

/* Few programs know how glTF hides a node, so what the user has hidden for good is written without its meshes. An
 * avatar's data may name any of them. */
static const bool *find_bare_nodes(const gltf_writer *w) {
    const document *doc = w->doc;
    const skel_import_options *options = &w->ld->options;
    bool *is_bare = NEW(w->ld, bool, doc->nodes.count);
    if (!options->hidden_node_count || avatar_node_names(w->ld, doc).entries.count) return is_bare;
    for (size_t i = 0; i < doc->nodes.count; i++)
        for (int k = 0; doc->nodes.items[i].is_hidden && k < options->hidden_node_count; k++)
            is_bare[i] |= strcmp(doc->nodes.items[i].name, options->hidden_nodes[k]) == 0;
    for (size_t i = 0; i < doc->tracks.count; i++)
        if (doc->tracks.items[i].track.kind == SKEL_TRACK_VISIBILITY && w->joints.track_numbers[i] != SKEL_NONE)
            is_bare[doc->tracks.items[i].track.owner] = false;
    for (size_t i = 0; i < doc->nodes.count; i++)
        if (doc->nodes.items[i].parent != SKEL_NONE) is_bare[i] |= is_bare[doc->nodes.items[i].parent];
    return is_bare;
}

void write_nodes(gltf_writer *w) {
    w->is_bare = find_bare_nodes(w);
    for (size_t i = 0; i < w->doc->nodes.count; i++) {
        const doc_node *node = &w->doc->nodes.items[i];
        const int32_t parent = node->parent == SKEL_NONE ? SKEL_NONE : w->followers.items[node->parent].node;
        const int32_t added = add_follower(w, node->name, parent, (int32_t)i);
        put_label(w, w->nodes.items[added].json, LABEL_NODE, i);
        LIST_ADD(w->ld, w->owners, (written_owner){SKEL_TRACK_VISIBILITY, i, added, w->nodes.items[added].json, 1});
        if (!node->is_hidden) continue;
        json_t *visibility = extension_in(w, w->nodes.items[added].json, VISIBILITY_EXTENSION);
        put_value(w, visibility, "visible", json_false());
        if (!w->is_bare[i])
            LOSE(w, "node \"%s\" is hidden, but will show in programs that lack " VISIBILITY_EXTENSION, node->name);
    }
}

/* A node has one mesh, and no matrix for it alone, so any other mesh gets a child. */
static int32_t node_for_instance(gltf_writer *w, const doc_instance *instance, const doc_mesh *mesh) {
    const int32_t own = w->followers.items[instance->node].node;
    const skel_matrix *local = mesh->first_influence || matrix_is_identity(&instance->entries->node_from_mesh)
                                   ? NULL
                                   : &instance->entries->node_from_mesh;
    return local || json_object_get(w->nodes.items[own].json, "mesh") ? add_fixed_node(w, mesh->name, own, local) : own;
}

void write_instances(gltf_writer *w) {
    w->instance_nodes = NEW_RAW(w->ld, int32_t, w->doc->instances.count);
    for (size_t i = 0; i < w->doc->instances.count; i++) {
        const doc_instance *instance = &w->doc->instances.items[i];
        const doc_mesh *mesh = w->doc->meshes.items[instance->mesh];
        w->instance_nodes[i] = SKEL_NONE;
        if (w->is_bare[instance->node]) continue;
        w->instance_count++;
        const int32_t index = w->instance_nodes[i] = node_for_instance(w, instance, mesh),
                      shown = mesh_for_instance(w, instance);
        json_t *node = w->nodes.items[index].json;
        put_index(w, node, "mesh", (size_t)shown);
        if (mesh->first_influence) put_index(w, node, "skin", (size_t)skin_for_instance(w, instance));

        const json_t *usual = json_object_get(listed_object(w, "meshes", (size_t)shown), "weights");
        for (size_t target = 0; target < mesh->morphs.count; target++)
            append_value(w, node, "weights",
                         json_real(w->doc->tracks.items[(size_t)instance->first_morph_track + target].track.rest));
        if (json_equal(json_object_get(node, "weights"), usual)) json_object_del(node, "weights");
    }
}

/* The joints of a skin must have an ancestor in common. If some have none, one node goes above all the roots. */
void write_scene(gltf_writer *w) {
    const char *name = path_stem(w->ld, w->doc->path);
    json_t *scene = add_object(w, w->root, "scenes", name, &(int32_t){0});
    put_label(w, scene, LABEL_SCENE, 0);
    put_index(w, w->root, "scene", 0);
    const size_t count = w->nodes.count;
    json_t *top = NULL;
    if (w->needs_one_root) {
        const int32_t added = add_fixed_node(w, name, SKEL_NONE, NULL);
        append_value(w, scene, "nodes", json_integer(added));
        top = w->nodes.items[added].json;
    }
    for (size_t i = 0; i < count; i++)
        if (w->nodes.items[i].parent == SKEL_NONE)
            append_value(w, top ? top : scene, top ? "children" : "nodes", json_integer((json_int_t)i));
}
