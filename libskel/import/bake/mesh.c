#include "bake/mesh.h"

/* Moves the vertices into `order`. */
static void reorder(load *ld, doc_mesh *mesh, const uint32_t *order) {
    const size_t count = mesh->vertex_points.count, size = mesh->layout.size;
    uint32_t *numbers = NEW_RAW(ld, uint32_t, count);
    doc_mesh old = *mesh;
    mesh->vertex_points.items = NEW_RAW(ld, uint32_t, mesh->vertex_points.capacity = count);
    mesh->attributes.items = NEW_RAW(ld, float, mesh->attributes.capacity = count * size);
    for (uint32_t i = 0; i < count; i++) {
        numbers[order[i]] = i;
        mesh->vertex_points.items[i] = old.vertex_points.items[order[i]];
        memcpy(mesh_attributes(mesh, i), mesh_attributes(&old, order[i]), size * sizeof(float));
    }
    FOR_LIST (uint32_t, index, mesh->indices) *index = numbers[*index];
    RELEASE(ld, numbers, count);
    LIST_RELEASE(ld, old.vertex_points);
    LIST_RELEASE(ld, old.attributes);
}

/* Copies `sets` attributes of `size` floats into arrays of their own, one after the other. */
static inline void bake_attribute(blob *out, span *field, const doc_mesh *mesh, uint32_t offset, size_t size,
                                  uint32_t sets) {
    const size_t count = mesh->vertex_points.count;
    float *values = NEW_RAW(out->ld, float, count *size *sets), *next = values;
    for (uint32_t set = 0; set < sets; set++)
        for (uint32_t i = 0; i < count; i++, next += size)
            memcpy(next, mesh_attributes(mesh, i) + offset + set * size, size * sizeof(float));
    BLOB_LINK(out, *field, values, count * size * sets);
}

static void bake_vertices(blob *out, const doc_mesh *mesh, skel_mesh *baked) {
    const size_t count = mesh->vertex_points.count;
    float *positions = NEW_RAW(out->ld, float, 3 * count);
    for (uint32_t i = 0; i < count; i++) glm_vec3_copy(mesh_position(mesh, i), positions + 3 * (size_t)i);
    BLOB_LINK(out, baked->positions, positions, 3 * count);
    bake_attribute(out, &baked->normals, mesh, 0, 3, 1);
    bake_attribute(out, &baked->tangents, mesh, mesh->layout.tangent, 4, mesh->layout.tangent != 0);
    bake_attribute(out, &baked->colors, mesh, mesh->layout.color, 4, mesh->layout.color != 0);
    bake_attribute(out, &baked->uvs, mesh, mesh->layout.uvs, 2, mesh->layout.uv_set_count);
}

static void bake_batch_vertices(blob *out, const doc_mesh *mesh, skel_mesh *baked) {
    const size_t count = (size_t)BATCH_PLANES * blocks_for(baked->vertex_count);
    plane *planes = NEW_RAW(out->ld, plane, count);
    memset(planes + count - BATCH_PLANES, 0, BATCH_PLANES * sizeof *planes);
    for (uint32_t i = 0; i < baked->vertex_count; i++) {
        plane *own = planes + (size_t)BATCH_PLANES * (i / LANES);
        for (int axis = 0; axis < 3; axis++) {
            own[axis][i % LANES] = mesh_position(mesh, i)[axis];
            own[3 + axis][i % LANES] = mesh_attributes(mesh, i)[axis];
        }
    }
    BLOB_LINK(out, baked->batch_vertices, planes, count);
}

static void bake_influences(blob *out, const doc_mesh *mesh, const uint32_t *entry_numbers, skel_mesh *baked) {
    const uint32_t *from = mesh->first_influence;
    size_t total = 0;
    FOR_LIST (const uint32_t, point, mesh->vertex_points) total += from[*point + 1] - from[*point];
    skel_influence *influences = NEW_RAW(out->ld, skel_influence, total);
    uint32_t *firsts = NEW(out->ld, uint32_t, baked->vertex_count + 1), count = 0;
    BLOB_LINK(out, baked->first_influence, firsts, baked->vertex_count + 1);
    BLOB_LINK(out, baked->influences, influences, total);
    for (uint32_t vertex = 0; vertex < baked->vertex_count; vertex++) {
        const uint32_t point = mesh->vertex_points.items[vertex];
        for (uint32_t i = from[point]; i < from[point + 1]; i++)
            influences[count++] =
                (skel_influence){entry_numbers[mesh->influences[i].entry], mesh->influences[i].weight};
        firsts[vertex + 1] = count;
        if (count - firsts[vertex] > baked->max_influences) baked->max_influences = count - firsts[vertex];
    }
    bake_batches(out, firsts, influences, baked);
    bake_batch_vertices(out, mesh, baked);
}

static void bake_morphs(blob *out, const doc_mesh *mesh, skel_mesh *baked) {
    delta_list deltas = {0};
    const uint32_t *firsts = mesh_morph_deltas(out->ld, mesh, &deltas);
    BLOB_LINK(out, baked->first_delta, firsts, mesh->morphs.count + 1);
    BLOB_LINK_LIST(out, baked->deltas, deltas);
}

void bake_mesh(blob *out, doc_mesh *mesh, const mesh_palette *palette, skel_mesh *baked) {
    load *ld = out->ld;
    uint32_t *entry_numbers = NEW(ld, uint32_t, mesh->entry_count);
    for (uint32_t i = 0; i < palette->entry_count; i++) entry_numbers[palette->entry_sources[i]] = i;
    *baked = (skel_mesh){
        .vertex_count = (uint32_t)mesh->vertex_points.count, .max_influences = 1, .entry_count = palette->entry_count};
    if (mesh->first_influence) {
        uint32_t *order = order_for_batches(ld, mesh, entry_numbers);
        reorder(ld, mesh, order);
        RELEASE(ld, order, baked->vertex_count);
        bake_influences(out, mesh, entry_numbers, baked);
    }
    bake_vertices(out, mesh, baked);
    if (mesh->morphs.count) bake_morphs(out, mesh, baked);
    BLOB_LINK_LIST(out, baked->indices, mesh->indices);
    BLOB_LINK_LIST(out, baked->parts, mesh->parts);
    _Static_assert(sizeof(box) == sizeof(stored_box), "a box is stored as it is");
    BLOB_LINK(out, baked->entry_boxes, palette->entry_boxes, palette->entry_count);
    blob_link_string(out, &baked->name, mesh->name);
    LIST_RELEASE(ld, mesh->attributes);
    load_tick(ld, 50 * mesh->indices.count);
}
