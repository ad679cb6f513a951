#include "document/document.h"

#include "evaluate/stack.h"
#include "maths.h"
#include "nearest.h"

#include <skel/body.h>

static const float default_crease_degrees = 60;

int32_t document_add_node(load *ld, document *doc, doc_node node) {
    node.rest = stack_at_rest(node.stack);
    node.model_from_rest = skel_matrix_from_transform(&node.rest);
    if (node.parent != SKEL_NONE)
        node.model_from_rest =
            skel_matrix_multiply(&doc->nodes.items[node.parent].model_from_rest, &node.model_from_rest);
    if (!matrix_is_sound(&node.model_from_rest))
        load_fail(ld, SKEL_ERROR_DATA, node.place, "node \"%s\" is too large or too far away for a float", node.name);
    LIST_ADD(ld, doc->nodes, node);
    load_tick(ld, 100 + node.stack->count);
    return (int32_t)doc->nodes.count - 1;
}

doc_value *document_new_value(load *ld, value_kind kind, const float *numbers, uint32_t count) {
    doc_value *value = NEW(ld, doc_value, 1);
    *value = (doc_value){.kind = kind, .count = count, .numbers = numbers};
    return value;
}

doc_value *document_matrix_value(load *ld, skel_matrix matrix) {
    return document_new_value(ld, VALUE_MATRIX, load_copy(ld, &matrix, 1, sizeof matrix), 12);
}

static float distance_between(const skel_matrix *a, const skel_matrix *b) {
    float sum = 0;
    for (int row = 0; row < 3; row++) sum += glm_vec4_distance(in(a->rows[row]), in(b->rows[row]));
    return sum;
}

/* glTF leaves it open, and exporters bind in the space of either the model or the mesh's node. The highest joint is
 * seldom far from its bind pose, so it tells which. */
skel_matrix instance_model_from_mesh(const document *doc, const doc_instance *instance) {
    if (instance->bind) return instance->bind->node_from_mesh;
    const doc_entry *highest = instance->entries;
    for (uint32_t i = 0; i < doc->meshes.items[instance->mesh]->entry_count; i++)
        if ((uint32_t)instance->entries[i].node < (uint32_t)highest->node) highest = &instance->entries[i];
    const skel_matrix in_model = skel_matrix_identity(), in_node = doc->nodes.items[instance->node].model_from_rest;
    if (highest->node == SKEL_NONE) return in_model;
    const skel_matrix at_rest =
        skel_matrix_multiply(&doc->nodes.items[highest->node].model_from_rest, &highest->node_from_mesh);
    return distance_between(&at_rest, &in_node) < distance_between(&at_rest, &in_model) ? in_node : in_model;
}

skel_transform rest_in_clip(const document *doc, const doc_clip *clip, size_t node) {
    if (!clip->stand_ins) return doc->nodes.items[node].rest;
    skel_transform rest = stack_at_rest(clip_stack(doc, clip, node));
    if (doc->is_left_handed) transform_mirror(&rest);
    return rest;
}

bool stack_is_driven(const doc_stack *stack) {
    for (int level = 0; level < 2 && stack; level++, stack = stack->cancel_scale_of)
        for (size_t i = 0; i < stack->count; i++)
            if (stack->values[i]->is_driven) return true;
    return false;
}

void material_set_defaults(skel_material *material) {
    *material = (skel_material){.shading = SKEL_SHADING_LAMBERT,
                                .transparency = 1,
                                .alpha_cutoff = 0.5f,
                                .bump_scale = 1,
                                .occlusion_strength = 1};
    for (int slot = 0; slot < SKEL_MAP_COUNT; slot++) {
        material->maps[slot] =
            (skel_map){.color = {0, 0, 0, 1}, .image = SKEL_NONE, .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    glm_vec3_fill(material->maps[SKEL_MAP_DIFFUSE].color, 0.8f);
    glm_vec4_one(material->maps[SKEL_MAP_TRANSPARENT].color);
    glm_vec4_one(material->maps[SKEL_MAP_OCCLUSION].color);
    material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color[1] = 1;
}

void document_complete_meshes(load *ld, document *doc) {
    int *bump_uv_set = NEW_RAW(ld, int, doc->meshes.count);
    for (size_t i = 0; i < doc->meshes.count; i++)
        bump_uv_set[i] = ld->options.all_tangents && doc->meshes.items[i]->layout.uv_set_count ? 0 : SKEL_NONE;
    FOR_LIST (const doc_instance, instance, doc->instances) {
        for (size_t part = 0; part < doc->meshes.items[instance->mesh]->parts.count; part++) {
            const skel_binding *binding = &instance->bindings[part];
            if (binding->uv_sets[SKEL_MAP_BUMP] == SKEL_NONE) continue;
            if (doc->materials.items[binding->material].material.maps[SKEL_MAP_BUMP].image != SKEL_NONE)
                bump_uv_set[instance->mesh] = (int)binding->uv_sets[SKEL_MAP_BUMP];
        }
    }
    for (size_t i = 0; i < doc->meshes.count; i++) {
        doc_mesh *mesh = doc->meshes.items[i];
        const float usual_crease = mesh->is_faceted ? 0 : default_crease_degrees;
        mesh_complete_normals(ld, mesh, ld->options.crease_degrees > 0 ? ld->options.crease_degrees : usual_crease);
        if (bump_uv_set[i] != SKEL_NONE || mesh->layout.tangent) mesh_complete_tangents(ld, mesh, bump_uv_set[i]);
        if (mesh->is_faceted && !(ld->options.crease_degrees > 0)) mesh_allow_folds(ld, mesh);
    }
}

int32_t document_node_named(load *ld, const document *doc, const char *name, place where, const char *what) {
    load_tick(ld, doc->nodes.count);
    FOR_LIST (const doc_node, node, doc->nodes)
        if (strcmp(node->name, name) == 0) return (int32_t)(node - doc->nodes.items);
    nearest_name nearest = {.wanted = name};
    FOR_LIST (const doc_node, node, doc->nodes) nearest_offer(&nearest, node->name);
    load_fail(ld, SKEL_ERROR_DATA, where, "%s: there is no node \"%s\"; the nearest is \"%s\"", what, name,
              nearest.found ? nearest.found : "");
}

void document_set_part(load *ld, document *doc, int part, int32_t node) {
    if (!doc->body) {
        doc->body = NEW_RAW(ld, int32_t, SKEL_BODY_PART_COUNT);
        for (int i = 0; i < SKEL_BODY_PART_COUNT; i++) doc->body[i] = PART_TO_BE_FOUND;
    }
    /* A joint is one part at most. */
    for (int other = 0; other < SKEL_BODY_PART_COUNT; other++)
        if (doc->body[other] == node) doc->body[other] = SKEL_NONE;
    doc->body[part] = node;
}
