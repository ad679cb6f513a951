/* Turns materials into what the shaders take. */
#include "model.h"

/* ---- Opacity ---- */

static bool goes_by_color(const skel_material *material) {
    return material->opacity == SKEL_OPACITY_COLOR || material->opacity == SKEL_OPACITY_INVERSE_COLOR;
}

/* The opacity of red, green, blue and alpha is `bias` + dot(`weights`, the value of the layer that decides it). */
typedef struct opacity_rule {
    vec4s bias, weights;
} opacity_rule;

static opacity_rule opacity_of(const surface *self) {
    const skel_material *material = self->material;
    const layer *source = &self->layers[LAYER_OPACITY];
    const vec4s luminance = {{0.212671f, 0.715160f, 0.072169f, 0}}, alpha = {{0, 0, 0, 1}};
    if (goes_by_base(material)) return (opacity_rule){.weights = alpha};
    if (!source->map) return (opacity_rule){.bias = GLMS_VEC4_ONE_INIT};

    bool inverse = material->opacity == SKEL_OPACITY_INVERSE_ALPHA || material->opacity == SKEL_OPACITY_INVERSE_COLOR;
    float factor = inverse ? -material->transparency : material->transparency;
    opacity_rule rule = {glms_vec4_broadcast(inverse ? 1 : 0),
                         glms_vec4_scale(goes_by_color(material) ? luminance : alpha, factor)};
    if (source->image) return rule;

    /* A plain colour can tint what lies behind, through the blend colour. */
    float whole = glm_vec4_dot(rule.weights.raw, (float *)source->map->color);
    for (int i = 0; i < 4; i++)
        rule.bias.raw[i] += i < 3 && goes_by_color(material) ? factor * source->map->color[i] : whole;
    return (opacity_rule){.bias = glms_vec4_clamp(rule.bias, 0, 1)};
}

static bool has_vertex_alpha(const skel_mesh_data *mesh) {
    for (int v = 0; mesh->colors && v < mesh->vertex_count; v++)
        if (mesh->colors[4 * v + 3] < 1) return true;
    return false;
}

/* Goes by the material's present values, and by what its images hold. */
static coverage coverage_of(const surface *self) {
    const float full = 0.998f; /* as near as eight bits tell */
    const skel_material *material = self->material;
    const layer *source = &self->layers[goes_by_base(material) ? LAYER_BASE : LAYER_OPACITY];
    const opacity_rule rule = opacity_of(self);
    if (material->opacity == SKEL_OPACITY_MASK) return COVERAGE_CUT_OUT;
    if (!source->map) return COVERAGE_OPAQUE;

    spread values = !source->image            ? SPREAD_FULL
                    : goes_by_color(material) ? source->image->green
                                              : source->image->alpha;
    float at_0 = glms_vec4_min(rule.bias),
          at_1 = at_0 + glm_vec4_dot((float *)rule.weights.raw, (float *)source->map->color);
    if (source->image && (source->map->wrap[0] == SKEL_WRAP_BORDER || source->map->wrap[1] == SKEL_WRAP_BORDER) &&
        values == SPREAD_FULL)
        values = SPREAD_BINARY;
    if (values == SPREAD_FULL) return at_1 >= full && !self->has_vertex_alpha ? COVERAGE_OPAQUE : COVERAGE_BLENDED;
    bool cuts = values == SPREAD_BINARY && !goes_by_base(material) && fabsf(at_1 - at_0) >= full;
    return cuts ? COVERAGE_CUT_OUT : COVERAGE_BLENDED;
}

coverage skel_gl_surface_coverage(const surface *self) {
    /* What can fade is still drawn as a solid while it is one. */
    return self->cover == COVERAGE_BLENDED && coverage_of(self) == COVERAGE_OPAQUE ? COVERAGE_OPAQUE : self->cover;
}

void skel_gl_surface_blend(const surface *self) {
    const opacity_rule rule = opacity_of(self);
    bool tints = glms_vec4_eq(rule.weights, 0);
    if (tints) glBlendColor(rule.bias.x, rule.bias.y, rule.bias.z, rule.bias.w);
    glBlendFuncSeparate(GL_ONE, tints ? GL_ONE_MINUS_CONSTANT_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
}

/* ---- Layers ---- */

/* The map that feeds a layer, or SKEL_NONE. */
static int slot_of(const skel_material *material, int index) {
    bool constant = material->shading == SKEL_SHADING_CONSTANT;
    switch (index) {
    case LAYER_BASE: return constant ? SKEL_MAP_EMISSION : SKEL_MAP_DIFFUSE;
    case LAYER_OPACITY:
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
    case SKEL_MAP_TRANSPARENT: return goes_by_color(material) ? IMAGE_DATA : IMAGE_COLOR;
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

static void pack_layer(const layer *from, vec4s *rows) {
    const skel_map *map = from->map;
    if (!map) return;
    glm_vec4_ucopy((float *)map->color, rows[0].raw);
    for (int axis = 0; axis < 2; axis++)
        glm_vec4((float *)map->uv_transform[axis], map->wrap[axis] == SKEL_WRAP_BORDER ? 1 : 0, rows[1 + axis].raw);
    glm_vec4_ucopy((float *)map->border, rows[3].raw);
}

void skel_gl_surface_bind(const surface *self, const program *variant) {
    const skel_material *material = self->material;
    const opacity_rule rule = opacity_of(self);
    float cutoff = material->opacity == SKEL_OPACITY_MASK ? material->alpha_cutoff : 0.5f;
    vec4s rows[4 * LAYER_COUNT + 3] = {
        [4 * LAYER_COUNT] = rule.bias,
        rule.weights,
        {{material->shininess, cutoff, material->bump_scale, material->occlusion_strength}}};
    for (int i = 0; i < LAYER_COUNT; i++) {
        const layer *bound = &self->layers[i];
        pack_layer(bound, &rows[4 * i]);
        if (!(variant->features & image_feature(i))) continue;
        skel_gl_bind_texture(UNIT_FIRST_IMAGE + i, bound->image->name, bound->sampler);
        skel_gl_point_attribute(ATTRIBUTE_FIRST_UV + i, 2, geometry_of(self)->buffers[BUFFER_FIRST_UV + bound->uv_set],
                                0);
    }
    glUniform4fv(variant->material, sizeof rows / sizeof *rows, rows[0].raw);
}

/* ---- Creation ---- */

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
    added->cover = fades ? COVERAGE_BLENDED : coverage_of(added);
    return true;
}

/* Makes room for the longest list of copies that a pass can have. */
static bool make_lists(skel_gl_model *model, skel_error *error) {
    size_t panes = 0, characters = (size_t)model->max_characters;
    for (size_t i = 0; i < model->surface_count; i++)
        if (model->surfaces[i].cover == COVERAGE_BLENDED) panes += model->surfaces[i].batch->placement_count;
    size_t longest = characters * (panes > (size_t)model->instance_count ? panes : (size_t)model->instance_count);
    model->visible = skel_gl_allocate(&model->renderer->allocator, longest, sizeof(copy *), error);
    return model->visible && MODEL_NEW(model, records, longest, error) &&
           MODEL_NEW(model, panes, characters * panes, error);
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
