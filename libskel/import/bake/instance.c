#include "bake/mesh.h"
#include "evaluate/stack.h"

/* An upper bound on how much a matrix stretches, which is exact where it has no shear. */
static float stretch_of(const skel_matrix *matrix) {
    vec3 columns[3], sums = {0};
    for (int i = 0; i < 9; i++) columns[i / 3][i % 3] = matrix->rows[i % 3][i / 3];
    for (int i = 0; i < 9; i++) sums[i / 3] += fabsf(glm_vec3_dot(columns[i / 3], columns[i % 3]));
    return sqrtf(glm_vec3_max(sums));
}

/* Where an entry's vertices are at rest, in model space. */
static skel_matrix rest_matrix(const document *doc, const doc_entry *entry) {
    if (entry->node == SKEL_NONE) return entry->node_from_mesh;
    return skel_matrix_multiply(&doc->nodes.items[entry->node].model_from_rest, &entry->node_from_mesh);
}

/* Tells the rig of a skin that a node moves after skinning. `skinned` is the box that it has before that, at rest. */
static void add_placement(load *ld, rig *joints, const doc_instance *instance, const baked_mesh *mesh,
                          const box *skinned) {
    const fixed_node attached = rig_attach(joints, instance->placement);
    const skel_matrix placement = rest_matrix(joints->doc, instance->placement);
    rig_add_burden(ld, joints, &attached, skinned);
    joints->placing = fmaxf(joints->placing, stretch_of(&placement));
    if (attached.joint != SKEL_NONE) {
        float *placing = &joints->burdens[attached.joint].placing;
        *placing = fmaxf(*placing, stretch_of(&attached.joint_from_node));
    }
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const doc_entry *entry = &instance->entries[mesh->entry_sources[i]];
        const int32_t joint = rig_attach(joints, entry).joint;
        const skel_matrix at_rest = rest_matrix(joints->doc, entry),
                          placed = skel_matrix_multiply(&placement, &at_rest);
        if (joint != SKEL_NONE) box_add_moved(&joints->burdens[joint].at_rest, &mesh->entry_boxes[i], &placed);
    }
}

/* Tells the rig what moves this instance's vertices: the placement, if any, and the morph weights. */
static void add_outer_burdens(load *ld, rig *joints, const doc_instance *instance, const baked_mesh *mesh) {
    const document *doc = joints->doc;
    box bounds = box_empty();
    float stretch = 0, farthest = 0;
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const skel_matrix matrix = rest_matrix(doc, &instance->entries[mesh->entry_sources[i]]);
        farthest = fmaxf(farthest, box_add_moved(&bounds, &mesh->entry_boxes[i], &matrix));
        stretch = matrix_is_sound(&matrix) ? fmaxf(stretch, stretch_of(&matrix)) : INFINITY;
    }
    if (instance->placement) {
        const skel_matrix matrix = rest_matrix(doc, instance->placement);
        add_placement(ld, joints, instance, mesh, &bounds);
        stretch *= stretch_of(&matrix);
        farthest *= stretch_of(&matrix);
    }
    const doc_mesh *source = doc->meshes.items[instance->mesh];
    if (!(farthest < LARGEST_LENGTH && stretch < LARGEST_LENGTH))
        load_fail(ld, SKEL_ERROR_DATA, source->place, "mesh \"%s\" is too large or too far away for a float",
                  source->name);
    for (size_t i = 0; i < source->morphs.count; i++) {
        rig_track *track = &joints->tracks.items[joints->track_numbers[(size_t)instance->first_morph_track + i]];
        track->gain = fmaxf(track->gain, stretch * mesh->morph_reach);
        box_merge(&track->at_rest, &bounds);
    }
}

static void bake_skin(blob *out, rig *joints, const doc_instance *instance, const baked_mesh *mesh, skel_skin *skin) {
    int32_t *followed = NEW_RAW(out->ld, int32_t, mesh->entry_count);
    skel_matrix *joint_from_mesh = NEW_RAW(out->ld, skel_matrix, mesh->entry_count);
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const fixed_node attached = rig_attach(joints, &instance->entries[mesh->entry_sources[i]]);
        followed[i] = attached.joint;
        joint_from_mesh[i] = attached.joint_from_node;
        skin->moves |= attached.joint != SKEL_NONE;
        rig_add_burden(out->ld, joints, &attached, &mesh->entry_boxes[i]);
        if (attached.joint == SKEL_NONE) continue;
        joints->burdens[attached.joint].has_vertices = true;
        joints->burdens[attached.joint].morphs |= mesh->morph_reach > 0;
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
    add_outer_burdens(out->ld, joints, instance, mesh);
    load_tick(out->ld, 300 * (size_t)mesh->entry_count);
}

void bake_instances(blob *out, rig *joints, asset_block *block) {
    const document *doc = joints->doc;
    baked_mesh *baked = NEW(out->ld, baked_mesh, doc->meshes.count);
    skel_mesh *meshes = BLOB_OPEN(out, block->meshes, skel_mesh, doc->meshes.count);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const int32_t mesh = instance->mesh;
        if (!baked[mesh].entry_count)
            baked[mesh] = bake_mesh(out, joints, doc->meshes.items[mesh], instance, &meshes[mesh]);
    }
    stored_instance *stored = BLOB_OPEN(out, block->instances, stored_instance, doc->instances.count);
    FOR_LIST (const doc_instance, instance, doc->instances) {
        const int32_t track = instance->first_morph_track;
        stored->node = joints->numbers[instance->node];
        stored->mesh = instance->mesh;
        stored->first_morph_track = track == SKEL_NONE ? SKEL_NONE : joints->track_numbers[track];
        BLOB_LINK(out, stored->bindings, instance->bindings, doc->meshes.items[instance->mesh]->parts.count);
        bake_skin(out, joints, instance, &baked[instance->mesh], &stored->skin);
        stored++;
    }
}
