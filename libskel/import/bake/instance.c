/* Writes meshes and their instances. */
#include "bake/dust.h"
#include "bake/mesh.h"

static void bake_skin(blob *out, const rig *joints, const doc_instance *instance, const mesh_palette *mesh,
                      skel_skin *skin) {
    int32_t *followed = NEW_RAW(out->ld, int32_t, mesh->entry_count);
    skel_matrix *joint_from_mesh = NEW_RAW(out->ld, skel_matrix, mesh->entry_count);
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const fixed_node attached = rig_attach(joints, &instance->entries[mesh->entry_sources[i]]);
        followed[i] = attached.joint;
        joint_from_mesh[i] = matrix_without_dust(attached.joint_from_node);
        skin->moves |= attached.joint != SKEL_NONE;
    }
    skin->model_from_mesh = instance_model_from_mesh(joints->doc, instance);
    BLOB_LINK(out, skin->joints, followed, mesh->entry_count);
    BLOB_LINK(out, skin->joint_from_mesh, joint_from_mesh, mesh->entry_count);
    if (instance->placement) {
        fixed_node *placement = NEW_RAW(out->ld, fixed_node, 1);
        *placement = rig_attach(joints, instance->placement);
        skin->moves |= placement->joint != SKEL_NONE;
        BLOB_LINK(out, skin->placement, placement, 1);
    }
    load_tick(out->ld, 50 * (size_t)mesh->entry_count);
}

void bake_instances(blob *out, const rig *joints, const mesh_palette *palettes, asset_block *block) {
    const document *doc = joints->doc;
    skel_mesh *meshes = BLOB_OPEN(out, block->meshes, skel_mesh, doc->meshes.count);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const int32_t mesh = instance->mesh;
        if (!meshes[mesh].entry_count) bake_mesh(out, doc->meshes.items[mesh], &palettes[mesh], &meshes[mesh]);
    }
    stored_instance *stored = BLOB_OPEN(out, block->instances, stored_instance, doc->instances.count);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const int32_t track = instance->first_morph_track;
        stored->node = joints->numbers[instance->node];
        stored->mesh = instance->mesh;
        stored->first_morph_track = track == SKEL_NONE ? SKEL_NONE : joints->track_numbers[track];
        BLOB_LINK(out, stored->bindings, instance->bindings, doc->meshes.items[instance->mesh]->parts.count);
        bake_skin(out, joints, instance, &palettes[instance->mesh], &stored->skin);
        stored++;
    }
}
