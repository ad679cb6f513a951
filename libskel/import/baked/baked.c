#include "baked/baked.h"

#include "bake/bake.h"
#include "edit/edit.h"
#include "evaluate/stack.h"
#include "pose/pose_layout.h"

bool is_baked(const input *file) {
    return memcmp(file->head, FORMAT_MAGIC, 4) == 0;
}

static void free_asset(load *ld, void *asset) {
    (void)ld;
    skel_asset_free(asset);
}

skel_asset *baked_open(input *file, void ***holder) {
    load *ld = file->ld;
    size_t size = (size_t)file->size;
    const void *piped = file->size == UINT64_MAX ? input_read_all(file, &size) : NULL;
    *holder = load_defer(ld, free_asset);
    skel_asset *asset = **holder = asset_allocate(ld, size);
    if (piped)
        memcpy((void *)asset->block, piped, size);
    else
        input_read(file, (void *)asset->block, size);
    input_close(file);

    **holder = NULL;
    return **holder = asset_open(ld, asset, size, file->path);
}

/* ---- Nodes and tracks ---- */

/* Writes the numbers that one of those values has in a transform, and returns how many. */
static uint32_t baked_numbers(const skel_transform *transform, int value, float *out) {
    if (value != BAKED_SHEAR) {
        const int part = baked_parts[value];
        memcpy(out, (const float *)transform + stream_first_plane(part), stream_size(part) * sizeof *out);
        return stream_size(part);
    }
    const float *shear = transform->shear;
    const skel_matrix matrix = {{{1, shear[0], shear[1], 0}, {0, 1, shear[2], 0}, {0, 0, 1, 0}}};
    memcpy(out, &matrix, sizeof matrix);
    return 12;
}

static const doc_stack *stack_of(load *ld, const skel_transform *rest) {
    static const value_kind kinds[BAKED_VALUE_COUNT] = {VALUE_TRANSLATE, VALUE_QUATERNION, VALUE_MATRIX, VALUE_SCALE};
    const doc_value **values = NEW(ld, const doc_value *, BAKED_VALUE_COUNT);
    for (int i = 0; i < BAKED_VALUE_COUNT; i++) {
        float numbers[MOST_BAKED_NUMBERS];
        const uint32_t count = baked_numbers(rest, i, numbers);
        values[i] = document_new_value(ld, kinds[i], load_copy(ld, numbers, count, sizeof *numbers), count);
    }
    return load_copy(ld, &(doc_stack){values, BAKED_VALUE_COUNT, NULL}, 1, sizeof(doc_stack));
}

/* Takes a matrix from the joint that a node follows to the node itself. Returns false if that flattens space. */
static bool relative_to_node(const skel_skeleton *skeleton, int32_t node, skel_matrix *matrix) {
    if (node < (int32_t)skeleton->joint_count) return true;
    skel_matrix node_from_joint;
    if (!skel_matrix_invert(&ITEMS(fixed_node, skeleton->fixed)[(uint32_t)node - skeleton->joint_count].joint_from_node,
                            &node_from_joint))
        return false;
    *matrix = skel_matrix_multiply(&node_from_joint, matrix);
    return true;
}

static skel_transform node_at_rest(const skel_skeleton *skeleton, uint32_t node) {
    if (node < skeleton->joint_count) return rest_of(skeleton, (int)node);
    skel_matrix local = ITEMS(fixed_node, skeleton->fixed)[node - skeleton->joint_count].joint_from_node;
    return relative_to_node(skeleton, ITEMS(int32_t, skeleton->parents)[node], &local)
               ? skel_transform_from_matrix(&local, NULL)
               : skel_transform_identity();
}

static void add_skeleton(load *ld, const skel_asset *asset, document *doc) {
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    for (uint32_t i = 0; i < skeleton->nodes.count; i++) {
        const skel_node node = skel_skeleton_node(skeleton, (int)i);
        skel_transform rest = node_at_rest(skeleton, i);
        if (skel_asset_is_left_handed(asset)) transform_mirror(&rest);
        document_add_node(ld, doc,
                          (doc_node){.name = node.name,
                                     .parent = node.parent,
                                     .is_bone = node.is_bone,
                                     .is_hidden = !node.visible,
                                     .is_joint = i < skeleton->joint_count,
                                     .stack = stack_of(ld, &rest),
                                     .place = {doc->path, 0}});
    }
    for (int i = 0; i < skel_skeleton_track_count(skeleton); i++) {
        const skel_track track = skel_skeleton_track(skeleton, i);
        const doc_value *value =
            document_new_value(ld, VALUE_NUMBERS, load_copy(ld, &track.rest, 1, sizeof track.rest), 1);
        LIST_ADD(ld, doc->tracks, (doc_track){track, value, 0, 1, true});
    }
}

/* ---- Meshes ---- */

static void add_morphs(load *ld, const skel_mesh_data *from, doc_mesh *mesh) {
    for (int target = 0; target < from->morph_count; target++) {
        mesh_add_morph(ld, mesh, true);
        for (uint32_t i = from->first_delta[target]; i < from->first_delta[target + 1]; i++)
            mesh_add_shifts(ld, mesh, from->deltas[i].vertex, 1, from->deltas[i].position, from->deltas[i].normal);
    }
}

/* Each vertex is a point of its own. */
static doc_mesh *mesh_of(load *ld, const skel_mesh *baked, const char *path) {
    const skel_mesh_data from = skel_mesh_view(baked);
    const size_t count = baked->vertex_count;
    doc_mesh *mesh = NEW(ld, doc_mesh, 1);
    *mesh = (doc_mesh){.name = from.name,
                       .place = {path, 0},
                       .point_count = count,
                       .points = load_copy(ld, from.positions, count, sizeof(float[3])),
                       .entry_count = baked->entry_count,
                       .layout = vertex_layout_of((uint32_t)from.uv_set_count, from.colors, from.tangents)};
    if (from.influences) {
        mesh->first_influence = load_copy(ld, from.first_influence, count + 1, sizeof(uint32_t));
        mesh->influences = load_copy(ld, from.influences, baked->influences.count, sizeof(skel_influence));
    }
    add_morphs(ld, &from, mesh);
    LIST_RESERVE(ld, mesh->attributes, count * mesh->layout.size);
    mesh->attributes.count = count * mesh->layout.size;
    for (uint32_t i = 0; i < count; i++) {
        float *attributes = memcpy(mesh_attributes(mesh, i), from.normals + 3 * (size_t)i, sizeof(float[3]));
        for (size_t set = 0; set < mesh->layout.uv_set_count; set++)
            memcpy(attributes + mesh->layout.uvs + 2 * set, from.uvs[set] + 2 * (size_t)i, sizeof(float[2]));
        if (from.colors) memcpy(attributes + mesh->layout.color, from.colors + 4 * (size_t)i, sizeof(float[4]));
        if (from.tangents) memcpy(attributes + mesh->layout.tangent, from.tangents + 4 * (size_t)i, sizeof(float[4]));
        LIST_ADD(ld, mesh->vertex_points, i);
    }
    for (int i = 0; i < from.index_count; i++) LIST_ADD(ld, mesh->indices, from.indices[i]);
    for (int i = 0; i < from.part_count; i++) LIST_ADD(ld, mesh->parts, from.parts[i]);
    load_tick(ld, 50 * count);
    return mesh;
}

static void add_instance(load *ld, const skel_asset *asset, int index, document *doc, int32_t *mesh_numbers) {
    const skel_instance from = skel_asset_instance(asset, index);
    const skel_mesh *mesh = skel_asset_mesh(asset, from.mesh);
    if (!mesh_numbers[from.mesh]) {
        doc_mesh *made = mesh_of(ld, mesh, doc->path);
        LIST_ADD(ld, doc->meshes, made);
        mesh_numbers[from.mesh] = (int32_t)doc->meshes.count;
    }
    doc_entry *entries = NEW_RAW(ld, doc_entry, mesh->entry_count + 2), *bind = &entries[mesh->entry_count + 1];
    *bind = (doc_entry){SKEL_NONE, skel_skin_model_from_mesh(from.skin)};
    for (int i = 0; i < (int)mesh->entry_count; i++)
        entries[i] = (doc_entry){skel_skin_joint(from.skin, i), skel_skin_joint_from_mesh(from.skin, i)};
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    if (!mesh->influences.count && entries->node == skel_skeleton_node(skeleton, from.node).joint &&
        relative_to_node(skeleton, from.node, &entries->node_from_mesh))
        entries->node = from.node;

    const fixed_node *placement = span_items_or_null(&from.skin->placement);
    if (placement) entries[mesh->entry_count] = (doc_entry){placement->joint, placement->joint_from_node};
    LIST_ADD(ld, doc->instances,
             (doc_instance){from.node, mesh_numbers[from.mesh] - 1, from.first_morph_track, from.bindings, entries,
                            placement ? &entries[mesh->entry_count] : NULL, bind});
}

document *baked_document(load *ld, const skel_asset *asset, const char *path) {
    document *doc = NEW(ld, document, 1);
    doc->path = path;
    add_skeleton(ld, asset, doc);
    add_baked_clips(ld, asset, doc);
    add_baked_sections(ld, asset, doc);

    /* Meshes come as they are stored, so they join a document of their own hand. */
    if (skel_asset_is_left_handed(asset)) document_mirror(ld, doc);
    int32_t *mesh_numbers = NEW(ld, int32_t, (size_t)skel_asset_mesh_count(asset)); /* each plus one */
    for (int i = 0; i < skel_asset_instance_count(asset); i++) add_instance(ld, asset, i, doc, mesh_numbers);
    if (skel_asset_is_left_handed(asset)) document_mirror(ld, doc);

    for (int i = 0; i < skel_asset_material_count(asset); i++)
        LIST_ADD(ld, doc->materials,
                 (doc_material){skel_asset_material_name(asset, i), *skel_asset_material(asset, i)});
    for (int i = 0; i < skel_asset_image_count(asset); i++) LIST_ADD(ld, doc->images, skel_asset_image(asset, i));
    for (int i = 0; i < skel_asset_light_count(asset); i++) LIST_ADD(ld, doc->lights, *skel_asset_light(asset, i));
    for (int i = 0; i < skel_asset_camera_count(asset); i++) LIST_ADD(ld, doc->cameras, *skel_asset_camera(asset, i));
    return doc;
}
