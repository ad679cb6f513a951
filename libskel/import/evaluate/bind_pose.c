#include "evaluate/bind_pose.h"

/* A rig is its bones, what moves, and all above those. Where nothing is either, as in a figure of stiff pieces that has
 * no clip yet, any node may be part of one. */
static void mark_rig(const document *doc, plan_rig *rig) {
    bool has_rig = false;
    for (int32_t i = rig->count; i-- > 0;) {
        const doc_node *node = &doc->nodes.items[i];
        has_rig |= rig->joints[i].is_in_rig |= node->is_bone || node->is_joint || stack_is_driven(node->stack);
        if (node->parent != SKEL_NONE) rig->joints[node->parent].is_in_rig |= rig->joints[i].is_in_rig;
    }
    /* A clip file with no skin marks no bones, and need not move them all. */
    for (int32_t i = 0; i < rig->count; i++) {
        const int32_t parent = rig->joints[i].parent;
        const bool is_below_rig = !doc->instances.count && parent != SKEL_NONE && rig->joints[parent].is_in_rig &&
                                  !rig->joints[parent].is_bone;
        rig->joints[i].is_in_rig |= !has_rig || is_below_rig;
    }
}

plan_rig document_plan_rig(load *ld, const document *doc) {
    plan_rig rig = {.joints = NEW(ld, plan_joint, doc->nodes.count), .count = (int32_t)doc->nodes.count};
    for (int32_t i = 0; i < rig.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        rig.joints[i].name = node->name;
        rig.joints[i].parent = node->parent;
        rig.joints[i].is_bone = node->is_bone;
        rig.joints[i].local = node->rest;
    }
    mark_rig(doc, &rig);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const doc_mesh *mesh = doc->meshes.items[instance->mesh];
        const doc_entry *end = instance->entries + (mesh->first_influence ? mesh->entry_count : 0);
        skel_matrix model_from_mesh = instance_model_from_mesh(doc, instance);
        for (const doc_entry *entry = instance->entries; entry < end; entry++)
            if (skel_rig_share_joint(&rig, entry->node, &entry->node_from_mesh, &model_from_mesh)) break;
        for (const doc_entry *entry = instance->entries; entry < end; entry++)
            skel_rig_bind(&rig, entry->node, &model_from_mesh, &entry->node_from_mesh);
        load_tick(ld, 100 * (size_t)mesh->entry_count);
    }
    return rig;
}

plan_joint *document_bind_pose(load *ld, const document *doc) {
    plan_rig rig = document_plan_rig(ld, doc);
    skel_rig_complete(&rig);
    load_tick(ld, 200 * doc->nodes.count);
    return rig.joints;
}

static void visit_flesh(load *ld, const document *doc, bool skips_hidden, flesh_visitor *visit, void *context) {
    size_t vertices = 0;
    FOR_LIST (const doc_instance, instance, doc->instances)
        vertices += doc->meshes.items[instance->mesh]->vertex_points.count;
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const doc_mesh *mesh = doc->meshes.items[instance->mesh];
        if (skips_hidden && doc->nodes.items[instance->node].is_hidden) continue;
        for (size_t vertex = 0; vertex < mesh->vertex_points.count; vertex += flesh_stride(vertices)) {
            const uint32_t point = mesh->vertex_points.items[vertex];
            const doc_entry *heaviest =
                &instance->entries[mesh->first_influence ? mesh->influences[mesh->first_influence[point]].entry : 0];
            visit(context, heaviest, mesh->points[point]);
        }
    }
    load_tick(ld, 100 * (FLESH_POINTS + doc->instances.count));
}

void document_visit_flesh(load *ld, const document *doc, flesh_visitor *visit, void *context) {
    visit_flesh(ld, doc, true, visit, context);
}

static void add_to_rig(void *rig, const doc_entry *heaviest, const float *point) {
    skel_rig_add_flesh(rig, heaviest->node, &heaviest->node_from_mesh, point);
}

void document_add_flesh(load *ld, const document *doc, plan_rig *rig) {
    visit_flesh(ld, doc, false, add_to_rig, rig);
}
