/* All that changes from one frame to the next: palettes, morph weights, visibility and CPU-skinned vertices. */
#include "model.h"

#include <assert.h>
#include <string.h>

enum { TEXELS_PER_ENTRY = 3, FLOATS_PER_SKINNED_VERTEX = 6 };

static void write_palette(placement *placed, const skel_matrix *model_from_joint) {
    const skel_skin *skin = placed->instance.skin;
    skel_matrix *palette = (skel_matrix *)placed->palettes->values + placed->first_entry;
    skel_skin_palette(skin, model_from_joint, palette);
    placed->keeps_angles = skel_palette_keeps_angles(palette, skel_skin_entry_count(skin));
}

static void skin_on_cpu(const skel_gl_model *model, const placement *placed, const skel_matrix *model_from_joint,
                        const float *tracks) {
    const skel_instance *instance = &placed->instance;
    size_t count = (size_t)placed->geometry->data.vertex_count;
    const float *weights = instance->first_morph_track == SKEL_NONE ? NULL : tracks + instance->first_morph_track;
    skel_skin_palette(instance->skin, model_from_joint, model->cpu_palette);
    skel_mesh_skin(skel_asset_mesh(model->asset, instance->mesh), model->cpu_palette, weights, model->cpu_vertices,
                   model->cpu_vertices + 3 * count);
    glBindBuffer(GL_ARRAY_BUFFER, placed->skinned_vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * FLOATS_PER_SKINNED_VERTEX * sizeof(float)), model->cpu_vertices,
                 GL_STREAM_DRAW);
}

static void update_visibility(skel_gl_model *model, const float *tracks) {
    const skel_skeleton *skeleton = skel_asset_skeleton(model->asset);
    int node_count = skel_skeleton_node_count(skeleton);
    for (int node = 0; node < node_count; node++) model->shown[node] = skel_skeleton_node(skeleton, node).visible;
    for (int i = 0; i < skel_skeleton_track_count(skeleton); i++) {
        skel_track track = skel_skeleton_track(skeleton, i);
        if (track.kind != SKEL_TRACK_VISIBILITY) continue;
        model->shown[track.owner] = tracks[i] >= 0.5f;
        model->animates_visibility = true;
    }
    for (int node = 0; node < node_count; node++) {
        int parent = skel_skeleton_node(skeleton, node).parent;
        if (parent != SKEL_NONE && !model->shown[parent]) model->shown[node] = false;
    }
}

void skel_gl_model_pose(skel_gl_model *model, const skel_matrix *model_from_joint, const float *tracks) {
    for (int i = 0; i < skel_asset_instance_count(model->asset); i++) {
        placement *placed = &model->placements[i];
        if (placed->skinned_vertices) skin_on_cpu(model, placed, model_from_joint, tracks);
        if (placed->palettes == &model->moving_palettes) write_palette(placed, model_from_joint);
    }
    skel_gl_table_upload(&model->moving_palettes);
    if (model->tracks.texture) {
        int track_count = skel_skeleton_track_count(skel_asset_skeleton(model->asset));
        memcpy(model->tracks.values, tracks, (size_t)track_count * sizeof *tracks);
        skel_gl_table_upload(&model->tracks);
    }
    if (model->animates_visibility) update_visibility(model, tracks);
}

bool skel_gl_model_shows(const skel_gl_model *model, int node) {
    assert(node >= 0 && node < skel_skeleton_node_count(skel_asset_skeleton(model->asset)));
    return model->shown[node];
}

/* How much room posing takes. */
typedef struct needs {
    size_t fixed_entries, moving_entries, cpu_entries, cpu_vertices;
    bool morphs;
} needs;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static needs lay_out_palettes(skel_gl_model *model) {
    needs need = {.fixed_entries = FIRST_FIXED_ENTRY};
    for (int i = 0; i < skel_asset_instance_count(model->asset); i++) {
        placement *placed = &model->placements[i];
        size_t entry_count = (size_t)skel_skin_entry_count(placed->instance.skin);
        if (placed->skinned_vertices) {
            placed->palettes = &model->fixed_palettes;
            placed->first_entry = IDENTITY_ENTRY;
            placed->keeps_angles = true;
            need.cpu_entries = larger(need.cpu_entries, entry_count);
            need.cpu_vertices = larger(need.cpu_vertices, (size_t)placed->geometry->data.vertex_count);
        } else {
            bool moves = skel_skin_moves(placed->instance.skin);
            size_t *used = moves ? &need.moving_entries : &need.fixed_entries;
            placed->palettes = moves ? &model->moving_palettes : &model->fixed_palettes;
            placed->first_entry = (int)*used;
            *used += entry_count;
            need.morphs |= placed->geometry->data.morph_count > 0;
        }
    }
    return need;
}

static bool make_room(skel_gl_model *model, needs need, skel_error *error) {
    const skel_gl_renderer *renderer = model->renderer;
    const skel_allocator *allocator = &renderer->allocator;
    const skel_skeleton *skeleton = skel_asset_skeleton(model->asset);
    size_t track_count = (size_t)skel_skeleton_track_count(skeleton);
    model->shown = skel_gl_allocate(allocator, (size_t)skel_skeleton_node_count(skeleton), sizeof(bool), error);
    model->cpu_palette = skel_gl_allocate(allocator, need.cpu_entries, sizeof(skel_matrix), error);
    model->cpu_vertices =
        skel_gl_allocate(allocator, need.cpu_vertices, FLOATS_PER_SKINNED_VERTEX * sizeof(float), error);
    return model->shown && model->cpu_palette && model->cpu_vertices &&
           skel_gl_table_create(&model->fixed_palettes, renderer, TEXELS_PER_ENTRY * need.fixed_entries, 4,
                                "the scenery's palettes", error) &&
           skel_gl_table_create(&model->moving_palettes, renderer, TEXELS_PER_ENTRY * need.moving_entries, 4,
                                "the palettes", error) &&
           (!need.morphs || skel_gl_table_create(&model->tracks, renderer, track_count, 1, "the tracks", error));
}

static void place_scenery(skel_gl_model *model, const skel_matrix *model_from_joint) {
    ((skel_matrix *)model->fixed_palettes.values)[IDENTITY_ENTRY] = skel_matrix_identity();
    for (int i = 0; i < skel_asset_instance_count(model->asset); i++) {
        placement *placed = &model->placements[i];
        if (placed->palettes == &model->fixed_palettes && !placed->skinned_vertices)
            write_palette(placed, model_from_joint);
    }
    skel_gl_table_finish(&model->fixed_palettes, model->renderer);
}

static bool pose_at_rest(skel_gl_model *model, skel_error *error) {
    const skel_allocator *allocator = &model->renderer->allocator;
    const skel_skeleton *skeleton = skel_asset_skeleton(model->asset);
    skel_pose *rest = skel_pose_create(skeleton, allocator);
    if (!rest) return skel_gl_fail(error, SKEL_ERROR_MEMORY, "out of memory");
    skel_matrix *model_from_joint =
        skel_gl_allocate(allocator, (size_t)skel_skeleton_joint_count(skeleton), sizeof(skel_matrix), error);
    bool posed = model_from_joint != NULL;
    if (posed) {
        skel_pose_to_model(rest, skeleton, model_from_joint);
        place_scenery(model, model_from_joint);
        skel_gl_model_pose(model, model_from_joint, skel_pose_tracks(rest));
        update_visibility(model, skel_pose_tracks(rest));
    }
    skel_gl_release(allocator, model_from_joint);
    skel_pose_free(rest);
    return posed;
}

bool skel_gl_posing_create(skel_gl_model *model, skel_error *error) {
    return make_room(model, lay_out_palettes(model), error) && pose_at_rest(model, error);
}
