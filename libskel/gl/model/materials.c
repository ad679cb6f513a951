#include "materials.h"

/* ---- Layers ---- */

/* The map that feeds a layer, or SKEL_NONE. */
static int slot_of(const skel_material *material, int index) {
    bool constant = material->shading == SKEL_SHADING_CONSTANT;
    switch (index) {
    case LAYER_BASE: return constant ? SKEL_MAP_EMISSION : SKEL_MAP_DIFFUSE;
    case LAYER_OPACITY:
        if (is_glass(material)) return SKEL_MAP_TRANSPARENT;
        return material->opacity == SKEL_OPACITY_SOLID || goes_by_base(material) ? SKEL_NONE : SKEL_MAP_TRANSPARENT;
    default: break;
    }
    if (constant || material->shading == SKEL_SHADING_UNLIT) return SKEL_NONE;
    switch (index) {
    case LAYER_GLOW: return SKEL_MAP_EMISSION;
    case LAYER_AMBIENT: return is_metallic(material) ? SKEL_MAP_OCCLUSION : SKEL_MAP_AMBIENT;
    case LAYER_SPECULAR: return is_metallic(material) ? SKEL_MAP_METALLIC_ROUGHNESS : SKEL_MAP_SPECULAR;
    default: return SKEL_MAP_BUMP;
    }
}

static image_use use_of(const skel_material *material, int slot) {
    switch (slot) {
    case SKEL_MAP_BUMP:
        return material->bump == SKEL_BUMP_NORMALS   ? IMAGE_DATA
               : material->bump == SKEL_BUMP_HEIGHTS ? IMAGE_HEIGHTS
                                                     : IMAGE_ANY_BUMP;
    case SKEL_MAP_TRANSPARENT: return goes_by_color(material) || is_glass(material) ? IMAGE_DATA : IMAGE_COLOR;
    case SKEL_MAP_METALLIC_ROUGHNESS:
    case SKEL_MAP_OCCLUSION: return IMAGE_DATA;
    default: return IMAGE_COLOR;
    }
}

static bool load_layer(skel_gl_model *model, surface *self, int index, const skel_binding *binding,
                       const skel_gl_model_options *options, skel_error *error) {
    const int slot = slot_of(self->material, index);
    if (slot == SKEL_NONE) return true;
    layer *made = &self->layers[index];
    *made = (layer){.map = &self->material->maps[slot], .uv_set = (int)binding->uv_sets[slot]};
    if (made->map->image == SKEL_NONE) return true;

    const image_use use = use_of(self->material, slot);
    const skel_image image = skel_asset_image(model->asset, made->map->image);
    texture *loaded = &model->textures[made->map->image][use];
    if (made->uv_set != SKEL_NONE && !skel_gl_texture_load(loaded, model->renderer, &image, use, options, error))
        return false;
    if (made->uv_set != SKEL_NONE && loaded->name) {
        made->image = loaded;
        made->sampler = skel_gl_sampler(model->renderer, made->map);
    } else if (index == LAYER_GLOW || slot == SKEL_MAP_SPECULAR || slot == SKEL_MAP_TRANSPARENT) {
        made->map = NULL; /* without the image that picks the spots, all of it would glow, glare or vanish */
    }
    return true;
}

/* ---- Surfaces ---- */

static bool has_vertex_alpha(const skel_mesh_data *mesh) {
    for (int v = 0; mesh->colors && v < mesh->vertex_count; v++)
        if (mesh->colors[4 * v + 3] < 1) return true;
    return false;
}

static bool add_surface(skel_gl_model *model, const batch *of, int part, const skel_gl_model_options *options,
                        skel_error *error) {
    const placement *placed = of->placements[0];
    const skel_binding *binding = &placed->instance.bindings[part];
    surface *added = &model->surfaces[model->surface_count++];
    *added = (surface){
        .batch = of, .part = placed->geometry->data.parts[part], .material = &model->materials[binding->material]};
    added->has_vertex_alpha = goes_by_base(added->material) && has_vertex_alpha(&placed->geometry->data);
    for (int i = 0; i < LAYER_COUNT; i++)
        if (!load_layer(model, added, i, binding, options, error)) return false;

    bool fades = model->fades[binding->material] && added->material->opacity != SKEL_OPACITY_SOLID &&
                 added->material->opacity != SKEL_OPACITY_MASK;
    added->cover = fades ? COVERAGE_BLENDED : skel_gl_surface_needs(added);
    return true;
}

/* Makes room for the longest list of copies that a pass can have. */
static bool make_lists(skel_gl_model *model, skel_error *error) {
    size_t blended = 0, characters = (size_t)model->max_characters;
    for (size_t i = 0; i < model->surface_count; i++)
        if (model->surfaces[i].cover == COVERAGE_BLENDED) blended += model->surfaces[i].batch->placement_count;
    size_t longest = characters * (blended > (size_t)model->instance_count ? blended : (size_t)model->instance_count);
    model->visible = skel_gl_allocate(&model->renderer->allocator, longest, sizeof(copy *), error);
    return model->visible && MODEL_NEW(model, records, longest, error) &&
           MODEL_NEW(model, queue, characters * blended, error);
}

bool skel_gl_surfaces_create(skel_gl_model *model, const skel_gl_model_options *options, skel_error *error) {
    const batch *const end = model->batches + model->batch_count;
    size_t count = 0;
    for (const batch *each = model->batches; each < end; each++)
        count += (size_t)each->placements[0]->geometry->data.part_count;
    if (!MODEL_NEW(model, surfaces, count, error) ||
        !MODEL_NEW(model, textures, skel_asset_image_count(model->asset), error))
        return false;
    for (const batch *each = model->batches; each < end; each++)
        for (int part = 0; part < each->placements[0]->geometry->data.part_count; part++)
            if (!add_surface(model, each, part, options, error)) return false;
    return make_lists(model, error);
}
