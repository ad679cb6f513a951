/* Creates and frees a model. */
#include "batch.h"
#include "materials.h"
#include "pose.h"
#include "style.h"

static bool create_geometries(skel_gl_model *model, bool cpu_skinning, skel_error *error) {
    int count = skel_asset_mesh_count(model->asset);
    if (!MODEL_NEW(model, geometries, count, error)) return false;
    for (int mesh = 0; mesh < count; mesh++)
        if (!skel_gl_geometry_create(&model->geometries[mesh], model->renderer, skel_asset_mesh(model->asset, mesh),
                                     cpu_skinning, error))
            return false;
    return true;
}

static bool create_placements(skel_gl_model *model, skel_error *error) {
    if (!MODEL_NEW(model, placements, model->instance_count, error)) return false;
    for (int i = 0; i < model->instance_count; i++) {
        placement *placed = &model->placements[i];
        placed->index = i;
        placed->instance = skel_asset_instance(model->asset, i);
        placed->geometry = &model->geometries[placed->instance.mesh];
        const skel_mesh_data *mesh = &placed->geometry->data;
        placed->moves = skel_skin_moves(placed->instance.skin) || mesh->influences || mesh->morph_count > 0;
        if (placed->geometry->skinned_on_cpu) glGenBuffers(1, &placed->skinned_vertices);
    }
    return true;
}

static bool copy_materials_and_lights(skel_gl_model *model, skel_error *error) {
    int material_count = skel_asset_material_count(model->asset), light_count = skel_asset_light_count(model->asset);
    if (!MODEL_NEW(model, materials, material_count, error) || !MODEL_NEW(model, fades, material_count, error) ||
        !MODEL_NEW(model, lamps, light_count, error))
        return false;
    for (int i = 0; i < material_count; i++) model->materials[i] = *skel_asset_material(model->asset, i);
    for (int i = 0; i < light_count; i++) model->lamps[i].light = *skel_asset_light(model->asset, i);
    return true;
}

static bool decides_opacity(const skel_material *material, const float *value) {
    const float *color = material->maps[SKEL_MAP_TRANSPARENT].color;
    return value == &material->transparency || (value >= color && value < color + 4) ||
           (material->opacity == SKEL_OPACITY_BLEND && value == &material->maps[SKEL_MAP_DIFFUSE].color[3]);
}

static float *drive(skel_gl_model *model, int track, void *owner, size_t offset) {
    float *value = (float *)((char *)owner + offset);
    model->driven[model->driven_count++] = (driven_value){track, value};
    return value;
}

static void connect_track(skel_gl_model *model, int index, skel_track track) {
    if (track.owner == SKEL_NONE) return;
    if (track.kind == SKEL_TRACK_MATERIAL) {
        skel_material *material = &model->materials[track.owner];
        model->fades[track.owner] |= decides_opacity(material, drive(model, index, material, track.offset));
    } else if (track.kind == SKEL_TRACK_LIGHT) {
        drive(model, index, &model->lamps[track.owner].light, track.offset);
    } else if (track.kind == SKEL_TRACK_VISIBILITY) {
        model->node_rules[track.owner].track = index;
        model->animates_visibility = true;
    }
}

static bool connect_tracks(skel_gl_model *model, skel_error *error) {
    const skel_skeleton *skeleton = skel_asset_skeleton(model->asset);
    int node_count = skel_skeleton_node_count(skeleton);
    if (!MODEL_NEW(model, node_rules, node_count, error) || !MODEL_NEW(model, driven, model->track_count, error))
        return false;
    for (int i = 0; i < node_count; i++)
        model->node_rules[i] = (visibility_rule){.track = SKEL_NONE, .above = SKEL_NONE};
    for (int i = 0; i < model->track_count; i++) connect_track(model, i, skel_skeleton_track(skeleton, i));
    for (int i = 0; i < node_count; i++) {
        skel_node node = skel_skeleton_node(skeleton, i);
        visibility_rule *own = &model->node_rules[i];
        own->hidden = !node.visible && own->track == SKEL_NONE;
        if (node.parent == SKEL_NONE) continue;
        const visibility_rule *parent = &model->node_rules[node.parent];
        own->hidden |= parent->hidden;
        own->above = parent->track == SKEL_NONE ? parent->above : node.parent;
    }
    return true;
}

static bool check_gpu_memory(skel_error *error) {
    bool exhausted = false;
    /* A lost context reports an error for ever. */
    for (GLenum code = glGetError(); code != GL_NO_ERROR && code != GL_CONTEXT_LOST; code = glGetError())
        exhausted |= code == GL_OUT_OF_MEMORY;
    return !exhausted || skel_fail(error, SKEL_ERROR_GRAPHICS, NULL, "the model does not fit in the GPU's memory");
}

skel_gl_model *skel_gl_model_create(skel_gl_renderer *renderer, const skel_asset *asset,
                                    const skel_gl_model_options *options, skel_error *error) {
    const skel_gl_model_options defaults = {0};
    if (!options) options = &defaults;
    skel_gl_model *model = skel_gl_allocate(&renderer->allocator, 1, sizeof *model, error);
    if (!model) return NULL;
    model->renderer = renderer;
    model->asset = asset;
    model->instance_count = skel_asset_instance_count(asset);
    model->track_count = skel_skeleton_track_count(skel_asset_skeleton(asset));
    model->max_characters = options->max_characters > 0 ? options->max_characters : 1;
    model->look = (style){options->shading, options->dual_quaternions};

    bool created = create_geometries(model, options->cpu_skinning, error) && create_placements(model, error) &&
                   copy_materials_and_lights(model, error) && connect_tracks(model, error) &&
                   skel_gl_batches_create(model, error) && skel_gl_posing_create(model, error) &&
                   skel_gl_surfaces_create(model, options, error) && skel_gl_style_apply(model, model->look, error) &&
                   check_gpu_memory(error);
    glBindVertexArray(0); /* or the caller's next index buffer would replace one of ours */
    if (created) return model;
    skel_gl_model_free(model);
    return NULL;
}

void skel_gl_model_free(skel_gl_model *model) {
    if (!model) return;
    const skel_gl_renderer *renderer = model->renderer;
    for (int i = 0; model->geometries && i < skel_asset_mesh_count(model->asset); i++)
        skel_gl_geometry_free(&model->geometries[i], renderer);
    for (int i = 0; model->placements && i < skel_asset_instance_count(model->asset); i++)
        glDeleteBuffers(1, &model->placements[i].skinned_vertices);
    for (int i = 0; model->textures && i < skel_asset_image_count(model->asset); i++)
        for (int use = 0; use < IMAGE_USE_COUNT; use++) glDeleteTextures(1, &model->textures[i][use].name);
    glDeleteBuffers(1, &model->record_buffer);
    skel_gl_table_free(&model->fixed_palettes, renderer);
    skel_gl_table_free(&model->moving_palettes, renderer);
    skel_gl_table_free(&model->places, renderer);
    skel_gl_table_free(&model->tracks, renderer);

    void *blocks[] = {
        model->geometries,   model->placements, model->textures, model->materials, model->lamps,    model->fades,
        model->node_rules,   model->driven,     model->sorted,   model->batches,   model->surfaces, model->copies,
        model->cpu_vertices, model->cpu_duals,  model->visible,  model->records,   model->queue,    model};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) skel_gl_release(&renderer->allocator, blocks[i]);
}
