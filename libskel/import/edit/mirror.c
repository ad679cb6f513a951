/* Changes a document's hand by negating Z. Doing it twice gives the document back. */
#include "document/document.h"

#include "edit/edit.h"
#include "evaluate/stack.h"

static void mirror_matrix(skel_matrix *matrix) {
    for (int i = 0; i < 12; i++)
        if ((i / 4 == 2) != (i % 4 == 2)) matrix->rows[i / 4][i % 4] *= -1;
}

static const doc_entry *mirrored_entries(load *ld, const doc_entry *entries, size_t count) {
    doc_entry *copies = load_copy(ld, entries, count, sizeof *entries);
    for (size_t i = 0; i < count; i++) mirror_matrix(&copies[i].node_from_mesh);
    return copies;
}

static void mirror_mesh(doc_mesh *mesh) {
    for (size_t i = 0; i < mesh->point_count; i++) mesh->points[i][2] *= -1;
    FOR_LIST (doc_shift, shift, mesh->shifts) {
        shift->position[2] *= -1;
        shift->normal[2] *= -1;
    }
    for (uint32_t i = 0; i < mesh->vertex_points.count; i++) {
        float *attributes = mesh_attributes(mesh, i);
        attributes[2] *= -1;
        for (uint32_t k = 2; mesh->layout.tangent && k < 4; k++) attributes[mesh->layout.tangent + k] *= -1;
    }
    FOR_LIST (const skel_part, part, mesh->parts) {
        for (uint32_t i = 0; part->primitive == SKEL_PRIMITIVE_TRIANGLES && i < part->index_count; i += 3) {
            uint32_t *corners = &mesh->indices.items[part->first_index + i], second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
}

void document_mirror(load *ld, document *doc) {
    doc->is_left_handed = !doc->is_left_handed;
    FOR_LIST (doc_node, node, doc->nodes) {
        transform_mirror(&node->rest);
        mirror_matrix(&node->model_from_rest);
    }
    for (size_t i = 0; i < doc->meshes.count; i++) mirror_mesh(doc->meshes.items[i]);
    FOR_LIST (doc_instance, instance, doc->instances) {
        instance->entries = mirrored_entries(ld, instance->entries, doc->meshes.items[instance->mesh]->entry_count);
        if (instance->bind) instance->bind = mirrored_entries(ld, instance->bind, 1);
        if (instance->placement) instance->placement = mirrored_entries(ld, instance->placement, 1);
    }
}
