/* Places a mesh on a node, with its skin and its morph weights. */
#include "gltf/read/reader.h"

#include "maths.h"

/* One entry for each joint, and a last one for vertices without weight. */
static const doc_entry *entries_of(gltf_reader *r, item skin) {
    doc_entry *entries = map_get(&r->made, skin.json, NULL);
    if (entries) return entries;
    const item joints = member(skin, "joints");
    const size_t count = length_of(joints);
    const accessor *matrices = accessor_of(r, skin, "inverseBindMatrices", 16, 16);
    if (matrices && matrices->count < count)
        FAIL(r, skin, "has %zu inverse bind matrices, but %zu joints", matrices->count, count);

    entries = map_add(r->ld, &r->made, skin.json, NULL, NEW_RAW(r->ld, doc_entry, count + 1));
    for (uint32_t i = 0; i <= count; i++) {
        const item joint = referent(r, element_at(joints, i), "nodes");
        entries[i] = joint.json ? (doc_entry){r->node_numbers[joint.index], skel_matrix_identity()}
                                : (doc_entry){SKEL_NONE, r->axes};
        if (!joint.json || !matrices) continue;
        float columns[16];
        if (!accessor_floats(r, matrices, (selection){&i, 1}, 1, columns, 16))
            FAIL(r, skin, "has an inverse bind matrix that is huge or not finite, for joint %u", i);
        for (int at = 0; at < 12; at++)
            entries[i].node_from_mesh.rows[at % 3][at / 3] =
                columns[at / 3 * 4 + at % 3] * (at / 3 == 3 ? r->meter : 1);
    }
    return entries;
}

/* Tracks are named after the mesh, unless it has no name or an earlier node has taken that. */
static const char *track_prefix(gltf_reader *r, item node, item mesh) {
    const char *name = string_or(mesh, "name", NULL);
    return name && map_add(r->ld, &r->made, &r->doc->tracks, name, node.json) == node.json ? name : item_name(r, node);
}

/* Returns the first of the tracks. */
static int32_t add_morph_tracks(gltf_reader *r, item node, item mesh) {
    const uint32_t count = (uint32_t)morph_count_of(mesh);
    if (!count) return SKEL_NONE;
    float *weights = NEW(r->ld, float, count);
    if (!read_numbers(r, node, "weights", weights, count)) read_numbers(r, mesh, "weights", weights, count);
    const doc_value *value = r->targets[node.index][PROPERTY_WEIGHTS] =
        document_new_value(r->ld, VALUE_NUMBERS, weights, count);

    const char *prefix = track_prefix(r, node, mesh);
    item names = member(member(mesh, "extras"), "targetNames");
    /* Where UniVRM puts them. */
    if (!names.json) names = member(member(element_at(member(mesh, "primitives"), 0), "extras"), "targetNames");
    for (uint32_t i = 0; i < count; i++) {
        const char *own = as_string(element_at(names, i));
        const char *name = own ? load_format(r->ld, "%s.%s", prefix, own) : load_format(r->ld, "%s.%u", prefix, i);
        const skel_track track = {name, SKEL_TRACK_MORPH, (int)r->doc->instances.count, 0, weights[i]};
        LIST_ADD(r->ld, r->doc->tracks, (doc_track){track, value, i, 1, false});
    }
    load_tick(r->ld, 100 * (size_t)count);
    return (int32_t)(r->doc->tracks.count - count);
}

/* Adds a copy of an instance for each transform that EXT_mesh_gpu_instancing lists. Returns false if it lists none. */
static bool add_copies(gltf_reader *r, item node, doc_instance copy) {
    const item attributes = member(extension(node, INSTANCING_EXTENSION), "attributes");
    const accessor *parts[] = {accessor_of(r, attributes, "TRANSLATION", 3, 3),
                               accessor_of(r, attributes, "ROTATION", 4, 4), accessor_of(r, attributes, "SCALE", 3, 3)};
    size_t count = SIZE_MAX;
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        if (parts[part] && parts[part]->count < count) count = parts[part]->count;
    if (count == SIZE_MAX || !count) return false;
    if (count + (uint64_t)r->doc->instances.count > MOST_NODES)
        load_fail(r->ld, SKEL_ERROR_LIMIT, r->file, "nodes[%zu] has %zu instances, past the limit of a million in all",
                  node.index, count);

    doc_entry *entries = NEW_RAW(r->ld, doc_entry, count);
    for (uint32_t i = 0; i < count; i++) {
        skel_transform local = skel_transform_identity();
        float *numbers[] = {local.translation, local.rotation, local.scale};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            if (parts[part] &&
                !accessor_floats(r, parts[part], (selection){&i, 1}, part ? 1 : r->meter, numbers[part], 0))
                FAIL(r, node, "has a transform that is huge or not finite, for instance %u", i);
        glm_quat_normalize(local.rotation);
        entries[i] = (doc_entry){copy.node, skel_matrix_from_transform(&local)};
        copy.entries = &entries[i];
        LIST_ADD(r->ld, r->doc->instances, copy);
    }
    return true;
}

void attach_mesh(gltf_reader *r, item node, int32_t number) {
    const item mesh = referent(r, member(node, "mesh"), "meshes"), skin = referent(r, member(node, "skin"), "skins");
    if (!mesh.json) return;
    if (r->clips_only) {
        add_morph_tracks(r, node, mesh);
        return;
    }
    const read_mesh *read = mesh_for_joints(r, mesh, length_of(member(skin, "joints")));
    if (read->index == SKEL_NONE) return;
    const doc_entry own = {number, skel_matrix_identity()};
    const bool is_skinned = r->doc->meshes.items[read->index]->first_influence != NULL;
    const doc_instance added = {.node = number,
                                .mesh = read->index,
                                .first_morph_track = add_morph_tracks(r, node, mesh),
                                .bindings = read->bindings.items,
                                .entries = is_skinned ? entries_of(r, skin) : load_copy(r->ld, &own, 1, sizeof own)};
    if (is_skinned) keep_label(r, skin, LABEL_SKIN, r->doc->instances.count);
    if (is_skinned && extension(node, INSTANCING_EXTENSION).json)
        WARN(r, SKEL_WARNING_SKIPPED, node, "has a skin, so it shows once, in spite of %s", INSTANCING_EXTENSION);
    if (is_skinned || !add_copies(r, node, added)) LIST_ADD(r->ld, r->doc->instances, added);
}
