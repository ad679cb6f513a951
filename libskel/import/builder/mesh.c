/* Builds the meshes, with their skins, morph targets and materials. */
#include "builder/building.h"

#include "maths.h"

typedef struct mesh_building {
    building *b;
    const skel_builder_mesh *source;
    const char *owner;
    doc_mesh *mesh;
} mesh_building;

/* ---- Vertices ---- */

static void add_attribute(mesh_building *work, const float *numbers, const char *member, uint32_t offset, size_t size) {
    if (!numbers) return;
    const size_t count = work->mesh->point_count;
    float *copy = checked_floats(work->b, numbers, count * size, work->owner, member);
    for (uint32_t i = 0; i < count; i++)
        memcpy(mesh_attributes(work->mesh, i) + offset, copy + i * size, size * sizeof *copy);
    RELEASE(work->b->ld, copy, count * size);
}

static void add_vertices(mesh_building *work) {
    load *ld = work->b->ld;
    const skel_builder_mesh *source = work->source;
    doc_mesh *mesh = work->mesh;
    const size_t count = mesh->point_count =
        checked_count(work->b, source->positions, source->vertex_count, work->owner, "positions");
    const vertex_layout layout = mesh->layout = vertex_layout_of(source->uvs != NULL, source->colors, source->tangents);
    mesh->points = (float(*)[3])checked_floats(work->b, source->positions, 3 * count, work->owner, "positions");
    LIST_RESERVE(ld, mesh->vertex_points, count);
    for (uint32_t i = 0; i < count; i++) LIST_ADD(ld, mesh->vertex_points, i);
    mesh->attributes.count = mesh->attributes.capacity = count * layout.size;
    mesh->attributes.items = NEW(ld, float, mesh->attributes.count);
    add_attribute(work, source->normals, "normals", 0, 3);
    add_attribute(work, source->tangents, "tangents", layout.tangent, 4);
    add_attribute(work, source->colors, "colors", layout.color, 4);
    add_attribute(work, source->uvs, "uvs", layout.uvs, 2);
    for (uint32_t i = 0; layout.tangent && i < count; i++) {
        float *handedness = mesh_attributes(mesh, i) + layout.tangent + 3;
        *handedness = *handedness < 0 ? -1.0f : 1.0f;
    }
}

static void add_triangles(mesh_building *work) {
    const skel_builder_mesh *source = work->source;
    const int count = source->indices || source->index_count ? source->index_count : source->vertex_count;
    if (count < 3 || count % 3) REFUSE(work->b, "%s has %d corners, which make no whole triangles", work->owner, count);
    checked_count(work->b, source->indices, source->index_count, work->owner, "indices");
    LIST_RESERVE(work->b->ld, work->mesh->indices, (size_t)count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const size_t vertex = checked_index(work->b, source->indices ? source->indices[i] : i, source->vertex_count,
                                            work->owner, "indices");
        LIST_ADD(work->b->ld, work->mesh->indices, (uint32_t)vertex);
    }
    LIST_ADD(work->b->ld, work->mesh->parts, (skel_part){0, (uint32_t)count, SKEL_PRIMITIVE_TRIANGLES});
}

/* ---- Skins ---- */

static doc_entry entry_for(mesh_building *work, size_t node) {
    doc_entry entry = {.node = (int32_t)node};
    const skel_matrix *given = work->source->node_from_mesh;
    if (given)
        memcpy(&entry.node_from_mesh,
               checked_floats(work->b, (const float *)&given[node], 12, work->owner,
                              load_format(work->b->ld, "node_from_mesh[%zu]", node)),
               sizeof *given);
    else if (!skel_matrix_invert(&work->b->doc->nodes.items[node].model_from_rest, &entry.node_from_mesh))
        REFUSE(work->b, "%s is bound to the rest pose of nodes[%zu], which is squashed flat", work->owner, node);
    return entry;
}

/* The palette has the nodes that carry weight, in the order of their first use, and an entry for vertices with none. */
static const doc_entry *add_influences(mesh_building *work) {
    building *b = work->b;
    const skel_builder_mesh *source = work->source;
    doc_mesh *mesh = work->mesh;
    const size_t each =
        checked_count(b, source->influence_nodes, source->influence_count, work->owner, "influence_nodes");
    if ((uint64_t)each * mesh->point_count > INT32_MAX)
        load_fail(b->ld, SKEL_ERROR_LIMIT, b->whole, "%s has too many influences for the memory limit", work->owner);
    const size_t count = each * mesh->point_count, node_count = b->doc->nodes.count;
    float *weights = checked_floats(b, source->influence_weights, count, work->owner, "influence_weights");
    uint32_t *numbers = NEW(b->ld, uint32_t, node_count); /* each node's entry, plus one */
    LIST(doc_entry) entries = {0};
    mesh->influences = NEW(b->ld, skel_influence, count);
    for (size_t i = 0; i < count; i++) {
        if (weights[i] == 0) continue;
        const size_t node =
            checked_index(b, source->influence_nodes[i], (int)node_count, work->owner, "influence_nodes");
        if (!numbers[node]) {
            LIST_ADD(b->ld, entries, entry_for(work, node));
            numbers[node] = (uint32_t)entries.count;
        }
        mesh->influences[i] = (skel_influence){numbers[node] - 1, weights[i]};
    }
    RELEASE(b->ld, weights, count);
    RELEASE(b->ld, numbers, node_count);
    LIST_ADD(b->ld, entries, (doc_entry){SKEL_NONE, skel_matrix_identity()});
    mesh->entry_count = (uint32_t)entries.count;
    mesh->first_influence = NEW_RAW(b->ld, uint32_t, mesh->point_count + 1);
    for (size_t i = 0; i <= mesh->point_count; i++) mesh->first_influence[i] = (uint32_t)(i * each);
    mesh_complete_influences(b->ld, mesh, mesh->entry_count - 1, b->whole, "the weights");
    return entries.items;
}

/* Returns the first of their tracks. */
static int32_t add_morphs(mesh_building *work) {
    building *b = work->b;
    const size_t count = checked_count(b, work->source->morphs, work->source->morph_count, work->owner, "morphs");
    const size_t floats = 3 * work->mesh->point_count;
    for (size_t i = 0; i < count; i++) {
        const skel_builder_morph *morph = &work->source->morphs[i];
        const char *owner = load_format(b->ld, "%s.morphs[%zu]", work->owner, i);
        build_track(b, checked_index(b, morph->track, b->model->track_count, owner, "track"),
                    (int)b->doc->instances.count);
        float *moves = checked_floats(b, morph->positions, floats, owner, "positions");
        float *turns = morph->normals ? checked_floats(b, morph->normals, floats, owner, "normals") : NULL;
        mesh_add_morph(b->ld, work->mesh, turns != NULL);
        mesh_add_shifts(b->ld, work->mesh, 0, work->mesh->point_count, moves, turns);
        RELEASE(b->ld, moves, floats);
        RELEASE(b->ld, turns, floats);
    }
    return count ? (int32_t)(b->doc->tracks.count - count) : SKEL_NONE;
}

/* ---- Materials ---- */

static void check_material(mesh_building *work, const skel_material *material) {
    building *b = work->b;
    const char *owner = load_format(b->ld, "%s.material", work->owner);
    checked_index(b, material->shading, SKEL_SHADING_UNLIT + 1, owner, "shading");
    checked_index(b, material->opacity, SKEL_OPACITY_BLENDED_GLASS + 1, owner, "opacity");
    checked_index(b, material->bump, SKEL_BUMP_HEIGHTS + 1, owner, "bump");
    for (const skel_map *each = material->maps; each < material->maps + SKEL_MAP_COUNT; each++) {
        owner = load_format(b->ld, "%s.material.maps[%d]", work->owner, (int)(each - material->maps));
        if (each->image != SKEL_NONE) checked_index(b, each->image, b->model->image_count, owner, "image");
        for (int axis = 0; axis < 2; axis++) checked_index(b, each->wrap[axis], SKEL_WRAP_BORDER + 1, owner, "wrap");
        checked_index(b, each->min_filter, SKEL_FILTER_ANISOTROPIC + 1, owner, "min_filter");
        checked_index(b, each->mag_filter, SKEL_FILTER_ANISOTROPIC + 1, owner, "mag_filter");
        checked_index(b, each->mip_filter, SKEL_FILTER_ANISOTROPIC + 1, owner, "mip_filter");
        checked_floats(b, each->color, 4, owner, "color");
    }
}

/* Meshes that point to one material share it, under the name of the first. */
static const skel_binding *add_binding(mesh_building *work, map *materials) {
    document *doc = work->b->doc;
    const skel_material *given = work->source->material;
    skel_binding *binding = NEW(work->b->ld, skel_binding, 1);
    binding->material = map_add_index(work->b->ld, materials, given, NULL, (int32_t)doc->materials.count);
    if (binding->material == (int32_t)doc->materials.count) {
        if (given) check_material(work, given);
        LIST_ADD(work->b->ld, doc->materials,
                 (doc_material){work->mesh->name, given ? *given : skel_material_default()});
    }
    memset(binding->uv_sets, work->source->uvs ? 0 : SKEL_NONE, sizeof binding->uv_sets);
    return binding;
}

void build_meshes(building *b) {
    load *ld = b->ld;
    const skel_builder_model *model = b->model;
    for (size_t i = 0; i < checked_count(b, model->images, model->image_count, "model", "images"); i++) {
        skel_image image = model->images[i];
        image.name = name_or_index(b, image.name, i);
        LIST_ADD(ld, b->doc->images, image);
    }
    map materials = {0};
    for (size_t i = 0; i < checked_count(b, model->meshes, model->mesh_count, "model", "meshes"); i++) {
        const skel_builder_mesh *source = &model->meshes[i];
        mesh_building work = {b, source, load_format(ld, "meshes[%zu]", i), NEW(ld, doc_mesh, 1)};
        *work.mesh = (doc_mesh){.name = name_or_index(b, source->name, i), .place = b->whole, .entry_count = 1};
        doc_instance instance = {.node = (int32_t)checked_index(b, source->node, model->node_count, work.owner, "node"),
                                 .mesh = (int32_t)i};
        add_vertices(&work);
        add_triangles(&work);
        const doc_entry own = {instance.node, skel_matrix_identity()}, in_model = {SKEL_NONE, skel_matrix_identity()};
        instance.entries = source->influence_count ? add_influences(&work) : load_copy(ld, &own, 1, sizeof own);
        if (source->influence_count && !source->node_from_mesh)
            instance.bind = load_copy(ld, &in_model, 1, sizeof in_model);
        instance.first_morph_track = add_morphs(&work);
        instance.bindings = add_binding(&work, &materials);
        LIST_ADD(ld, b->doc->meshes, work.mesh);
        LIST_ADD(ld, b->doc->instances, instance);
    }
}
