#include "document/bind_pose.h"

plan_rig document_plan_rig(load *ld, const document *doc) {
    plan_rig rig = {.joints = NEW(ld, plan_joint, doc->nodes.count), .count = (int32_t)doc->nodes.count};
    for (int32_t i = 0; i < rig.count; i++) {
        rig.joints[i].parent = doc->nodes.items[i].parent;
        rig.joints[i].local = doc->nodes.items[i].rest;
    }
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const doc_mesh *mesh = doc->meshes.items[instance->mesh];
        const skel_matrix model_from_mesh = instance_model_from_mesh(doc, instance);
        for (uint32_t i = 0; mesh->first_influence && i < mesh->entry_count; i++)
            skel_plan_bind(&rig, instance->entries[i].node, &model_from_mesh, &instance->entries[i].node_from_mesh);
        load_tick(ld, 100 * (size_t)mesh->entry_count);
    }
    return rig;
}

const plan_joint *document_bind_pose(load *ld, const document *doc) {
    retarget_plan plan = {.source = document_plan_rig(ld, doc)};
    skel_plan_complete(&plan);
    load_tick(ld, 200 * doc->nodes.count);
    return plan.source.joints;
}
