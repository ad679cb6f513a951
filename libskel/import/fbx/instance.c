/* Reads each geometry once, and places it on every node that has it, with that node's materials. */
#include "fbx/geometry.h"

#include "evaluate/stack.h"

#include <math.h>

static void read_points(fbx_reader *r, const fbx_geometry *of) {
    const record *stored = find_record(of->object->record, "Vertices");
    const float_array numbers = floats_in(r->file, stored);
    if (numbers.count % 3)
        fail_at(r->file, SKEL_ERROR_DATA, stored, "of \"%s\" has %zu numbers, which is no multiple of 3",
                of->mesh->name, numbers.count);
    for (size_t i = 0; i < numbers.count; i++)
        if (!(fabsf(numbers.items[i] *= r->meter) < LARGEST_LENGTH))
            fail_at(r->file, SKEL_ERROR_DATA, stored, "of \"%s\" has vertex %zu huge or not finite", of->mesh->name,
                    i / 3);
    of->mesh->points = (float(*)[3])numbers.items;
    of->mesh->point_count = numbers.count / 3;
}

/* A mesh and its tracks are named after the first node that has it, since most geometries have no name. */
static const fbx_geometry *geometry_of(fbx_reader *r, object *from, const fbx_node *node) {
    if (from->made) return from->made;
    fbx_geometry *made = from->made = NEW_RAW(r->ld, fbx_geometry, 1);
    *made = (fbx_geometry){.object = from, .index = SKEL_NONE};
    const size_t track_count = r->doc->tracks.count;
    list_shapes(r, made, node->name);
    if (r->clips_only) return made;

    made->mesh = NEW_RAW(r->ld, doc_mesh, 1);
    *made->mesh = (doc_mesh){.name = node->name, .place = object_place(r->graph, from), .entry_count = 1};
    read_points(r, made);
    read_clusters(r, made);
    read_shapes(r, made);
    read_polygons(r, made);
    if (!made->mesh->parts.count) {
        r->doc->tracks.count = track_count;
        return made;
    }
    made->is_open = !mesh_is_closed(r->ld, made->mesh);
    made->index = (int32_t)r->doc->meshes.count;
    LIST_ADD(r->ld, r->doc->meshes, made->mesh);
    return made;
}

/* ---- Materials ---- */

typedef LIST(object *) material_list;

static int8_t uv_set_named(const fbx_geometry *of, byte_range name) {
    const uint32_t count = of->mesh->layout.uv_set_count;
    for (uint32_t set = 0; set < count; set++)
        if (same_bytes(of->uv_sets[set], name)) return (int8_t)set;
    return count ? 0 : SKEL_NONE;
}

static const skel_binding *bindings_of(fbx_reader *r, const fbx_geometry *of, const material_list *materials) {
    skel_binding *bindings = NEW(r->ld, skel_binding, of->part_materials.count);
    for (size_t part = 0; part < of->part_materials.count; part++) {
        const size_t slot = of->part_materials.items[part];
        const fbx_material *material =
            material_from(r, materials->count ? materials->items[slot < materials->count ? slot : 0] : &r->unbound);
        /* Modelling programs show both sides of a cape or a leaf, and FBX does not say otherwise. */
        r->doc->materials.items[material->index].material.double_sided |= of->is_open;
        bindings[part].material = material->index;
        for (int i = 0; i < SKEL_MAP_COUNT; i++) bindings[part].uv_sets[i] = uv_set_named(of, material->uv_sets[i]);
    }
    return bindings;
}

/* ---- Instances ---- */

/* The last entry follows the node. It is a static mesh's only one, and takes the points that a skin leaves out. */
static void add_instance(fbx_reader *r, const fbx_node *node, const fbx_geometry *of, const material_list *materials) {
    const doc_entry own = {node->index, geometric_transform(r, node->model)};
    doc_entry *entries = NEW_RAW(r->ld, doc_entry, of->clusters.count + 1), *entry = entries;
    FOR_LIST (const doc_entry, cluster, of->clusters)
        *entry++ =
            cluster->node == SKEL_NONE
                ? own
                : (doc_entry){cluster->node, skel_matrix_multiply(&cluster->node_from_mesh, &own.node_from_mesh)};
    *entry = own;
    doc_instance added = {node->index, of->index, of->first_morph_track, bindings_of(r, of, materials), entries,
                          NULL,        NULL};
    if (of->scene_from_mesh) {
        const skel_matrix bound = skel_matrix_multiply(of->scene_from_mesh, &own.node_from_mesh);
        added.bind = load_copy(r->ld, &(doc_entry){SKEL_NONE, skel_matrix_multiply(&r->axes, &bound)}, 1, sizeof own);
    }
    LIST_ADD(r->ld, r->doc->instances, added);
    load_tick(r->ld, 200 + 20 * of->clusters.count);
}

void attach_geometry(fbx_reader *r, const fbx_node *node) {
    material_list materials = {0};
    FOR_SOURCES (link, node->model, OBJECT_MATERIAL) {
        LIST_ADD(r->ld, materials, link->source);
        if (r->clips_only) material_from(r, link->source); /* for its tracks */
    }
    FOR_SOURCES (link, node->model, OBJECT_MESH) {
        const fbx_geometry *geometry = geometry_of(r, link->source, node);
        if (geometry->index != SKEL_NONE) add_instance(r, node, geometry, &materials);
    }
    const object *other = r->clips_only ? NULL : source_of(node->model, OBJECT_OTHER_GEOMETRY);
    if (other)
        load_warn(r->ld, SKEL_WARNING_SKIPPED, object_place(r->graph, other),
                  "\"%s\" is a %s, and only meshes are read", node->name, string_of(r->file, other->subclass));
    LIST_RELEASE(r->ld, materials);
}
