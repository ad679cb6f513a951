#include "bake/payload.h"

#include "evaluate/stack.h"

/* ---- Meshes ---- */

typedef struct ranked_entry {
    int32_t joint;
    uint32_t source;
} ranked_entry;

static int by_joint(const void *left, const void *right) {
    const ranked_entry *a = left, *b = right;
    return a->joint != b->joint ? (a->joint < b->joint ? -1 : 1) : (a->source < b->source ? -1 : 1);
}

/* Also keeps the length of each morph target's longest shift. */
static box box_of_point(const doc_mesh *mesh, size_t point, float *longest) {
    box result;
    for (int i = 0; i < 2; i++) glm_vec3_copy(mesh->points[point], result.corners[i]);
    FOR_SHIFTS (shift, mesh, point) {
        for (int axis = 0; axis < 3; axis++) result.corners[shift->position[axis] > 0][axis] += shift->position[axis];
        longest[shift->target] = fmaxf(longest[shift->target], glm_vec3_norm(in(shift->position)));
    }
    return result;
}

/* A box for each of the document's entries. */
static box *entry_boxes(load *ld, const doc_mesh *mesh, float *morph_reach) {
    box *boxes = NEW_RAW(ld, box, mesh->entry_count);
    for (uint32_t i = 0; i < mesh->entry_count; i++) boxes[i] = box_empty();
    float *longest = NEW(ld, float, mesh->morphs.count);
    bool *is_done = NEW(ld, bool, mesh->point_count);
    FOR_LIST (const uint32_t, point, mesh->vertex_points) {
        if (is_done[*point]) continue;
        is_done[*point] = true;
        const box bounds = box_of_point(mesh, *point, longest);
        if (!mesh->first_influence) {
            box_merge(boxes, &bounds);
            continue;
        }
        for (uint32_t i = mesh->first_influence[*point]; i < mesh->first_influence[*point + 1]; i++)
            box_merge(&boxes[mesh->influences[i].entry], &bounds);
    }
    RELEASE(ld, is_done, mesh->point_count);
    for (size_t i = 0; i < mesh->morphs.count; i++) *morph_reach += longest[i];
    load_tick(ld, 20 * (mesh->vertex_points.count + mesh->shifts.count));
    return boxes;
}

static mesh_palette palette_of(load *ld, const rig *joints, const doc_instance *instance) {
    const doc_mesh *mesh = joints->doc->meshes.items[instance->mesh];
    mesh_palette result = {0, NEW_RAW(ld, uint32_t, mesh->entry_count), NEW_RAW(ld, box, mesh->entry_count), 0};
    const box *boxes = entry_boxes(ld, mesh, &result.morph_reach);
    ranked_entry *ranked = NEW_RAW(ld, ranked_entry, mesh->entry_count);
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const int32_t joint = rig_attach(joints, &instance->entries[i]).joint;
        if (joint != SKEL_NONE || !box_is_empty(boxes[i])) ranked[result.entry_count++] = (ranked_entry){joint, i};
    }
    qsort(ranked, result.entry_count, sizeof *ranked, by_joint);
    for (uint32_t i = 0; i < result.entry_count; i++) {
        result.entry_sources[i] = ranked[i].source;
        result.entry_boxes[i] = boxes[ranked[i].source];
    }
    return result;
}

/* ---- Instances ---- */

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
static void add_placement(load *ld, rig *joints, const doc_instance *instance, const mesh_palette *mesh,
                          const box *skinned) {
    const fixed_node attached = rig_attach(joints, instance->placement);
    const skel_matrix placement = rest_matrix(joints->doc, instance->placement);
    rig_add_payload(ld, joints, &attached, skinned);
    joints->placing = fmaxf(joints->placing, stretch_of(&placement));
    if (attached.joint != SKEL_NONE) {
        float *placing = &joints->payloads[attached.joint].placing;
        *placing = fmaxf(*placing, stretch_of(&attached.joint_from_node));
    }
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const doc_entry *entry = &instance->entries[mesh->entry_sources[i]];
        const int32_t joint = rig_attach(joints, entry).joint;
        const skel_matrix at_rest = rest_matrix(joints->doc, entry),
                          placed = skel_matrix_multiply(&placement, &at_rest);
        if (joint != SKEL_NONE) box_add_moved(&joints->payloads[joint].at_rest, &mesh->entry_boxes[i], &placed);
    }
}

/* Tells the rig what moves this instance's vertices: the placement, if any, and the morph weights. */
static void add_placement_and_morphs(load *ld, rig *joints, const doc_instance *instance, const mesh_palette *mesh) {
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

static void add_skin(load *ld, rig *joints, const doc_instance *instance, const mesh_palette *mesh) {
    for (uint32_t i = 0; i < mesh->entry_count; i++) {
        const fixed_node attached = rig_attach(joints, &instance->entries[mesh->entry_sources[i]]);
        rig_add_payload(ld, joints, &attached, &mesh->entry_boxes[i]);
        if (attached.joint == SKEL_NONE) continue;
        joints->payloads[attached.joint].has_vertices = true;
        joints->payloads[attached.joint].morphs |= mesh->morph_reach > 0;
    }
}

const mesh_palette *rig_add_meshes(load *ld, rig *joints) {
    mesh_palette *palettes = NEW(ld, mesh_palette, joints->doc->meshes.count);
    FOR_LIST (const doc_instance, instance, joints->doc->instances) {
        mesh_palette *palette = &palettes[instance->mesh];
        if (!palette->entry_count) *palette = palette_of(ld, joints, instance);
        add_skin(ld, joints, instance, palette);
        add_placement_and_morphs(ld, joints, instance, palette);
        load_tick(ld, 300 * (size_t)palette->entry_count);
    }
    return palettes;
}
