#include "model.h"

static bool create_geometries(skel_gl_model *model, bool cpu_skinning, skel_error *error) {
    int count = skel_asset_mesh_count(model->asset);
    model->geometries = skel_gl_allocate(&model->renderer->allocator, (size_t)count, sizeof(geometry), error);
    if (!model->geometries) return false;
    for (int mesh = 0; mesh < count; mesh++)
        if (!skel_gl_geometry_create(&model->geometries[mesh], model->renderer, skel_asset_mesh(model->asset, mesh),
                                     cpu_skinning, error))
            return false;
    return true;
}

static bool create_placements(skel_gl_model *model, skel_error *error) {
    int count = skel_asset_instance_count(model->asset);
    model->placements = skel_gl_allocate(&model->renderer->allocator, (size_t)count, sizeof(placement), error);
    if (!model->placements) return false;
    for (int i = 0; i < count; i++) {
        placement *placed = &model->placements[i];
        placed->instance = skel_asset_instance(model->asset, i);
        placed->geometry = &model->geometries[placed->instance.mesh];
        if (placed->geometry->skinned_on_cpu) glGenBuffers(1, &placed->skinned_vertices);
    }
    return true;
}

static bool check_gpu_memory(skel_error *error) {
    bool exhausted = false;
    /* A lost context reports an error for ever. */
    for (GLenum code = glGetError(); code != GL_NO_ERROR && code != GL_CONTEXT_LOST; code = glGetError())
        exhausted |= code == GL_OUT_OF_MEMORY;
    return !exhausted || skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "the model does not fit in the GPU's memory");
}

skel_gl_model *skel_gl_model_create(skel_gl_renderer *renderer, const skel_asset *asset,
                                    const skel_gl_model_options *options, skel_error *error) {
    const skel_gl_model_options defaults = {0};
    if (!options) options = &defaults;
    skel_gl_model *model = skel_gl_allocate(&renderer->allocator, 1, sizeof *model, error);
    if (!model) return NULL;
    model->renderer = renderer;
    model->asset = asset;

    bool created = create_geometries(model, options->cpu_skinning, error) && create_placements(model, error) &&
                   skel_gl_surfaces_create(model, options, error) && skel_gl_posing_create(model, error) &&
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
    for (int i = 0; model->images && i < skel_asset_image_count(model->asset); i++)
        glDeleteTextures(1, &model->images[i].texture);
    skel_gl_table_free(&model->fixed_palettes, renderer);
    skel_gl_table_free(&model->moving_palettes, renderer);
    skel_gl_table_free(&model->tracks, renderer);

    void *blocks[] = {model->geometries, model->placements,  model->images,       model->surfaces,
                      model->shown,      model->cpu_palette, model->cpu_vertices, model};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) skel_gl_release(&renderer->allocator, blocks[i]);
}
