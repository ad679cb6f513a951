/* Turns materials into what the shaders take. */
#include "model.h"

#include <assert.h>

static GLuint upload_image(const skel_pixels *pixels) {
    GLuint texture;
    glGenTextures(1, &texture);
    skel_gl_begin_upload(texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, pixels->width, pixels->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels->rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

/* Returns 0 for an image that cannot be had. */
static GLuint texture_of(skel_gl_model *model, int image, const skel_gl_model_options *options) {
    image_slot *slot = &model->images[image];
    if (slot->tried || !options->decode) return slot->texture;
    slot->tried = true;

    skel_image encoded = skel_asset_image(model->asset, image);
    skel_pixels pixels = {0};
    int max_size = model->renderer->max_texture_size;
    if (options->decode(options->user, &encoded, max_size, &pixels)) {
        assert(pixels.width <= max_size && pixels.height <= max_size);
        slot->texture = upload_image(&pixels);
    }
    return slot->texture;
}

static layer make_layer(skel_gl_model *model, const skel_binding *binding, skel_map_slot slot,
                        const skel_gl_model_options *options) {
    const skel_map *map = &skel_asset_material(model->asset, binding->material)->maps[slot];
    layer made = {.map = map, .uv_set = binding->uv_sets[slot]};
    if (map->image != SKEL_NONE && made.uv_set != SKEL_NONE) made.texture = texture_of(model, map->image, options);
    return made;
}

/* Returns the features that the material asks of a program. */
static unsigned choose_layers(skel_gl_model *model, surface *self, const skel_binding *binding,
                              const skel_gl_model_options *options) {
    layer *base = &self->layers[LAYER_BASE], *glow = &self->layers[LAYER_GLOW];
    bool constant = skel_asset_material(model->asset, binding->material)->shading == SKEL_SHADING_CONSTANT;
    *base = make_layer(model, binding, constant ? SKEL_MAP_EMISSION : SKEL_MAP_DIFFUSE, options);
    if (!constant) *glow = make_layer(model, binding, SKEL_MAP_EMISSION, options);
    /* Without the image that picks the glowing spots, the whole surface would be blinding white. */
    if (glow->map && glow->map->image != SKEL_NONE && !glow->texture) glow->map = NULL;

    unsigned features = (base->texture ? FEATURE_BASE_IMAGE : 0U) | (glow->texture ? FEATURE_GLOW_IMAGE : 0U);
    if (self->part.primitive == SKEL_PRIMITIVE_LINES) return features | FEATURE_LINES;
    return constant ? features : features | FEATURE_LIT;
}

static bool add_surfaces(skel_gl_model *model, const placement *placed, const skel_gl_model_options *options,
                         skel_error *error) {
    const geometry *mesh = placed->geometry;
    for (int part = 0; part < mesh->data.part_count; part++) {
        surface *added = &model->surfaces[model->surface_count++];
        *added = (surface){.placement = placed, .part = mesh->data.parts[part]};
        unsigned features = choose_layers(model, added, &placed->instance.bindings[part], options);
        added->program = skel_gl_variant(model->renderer, mesh->features | features, error);
        if (!added->program) return false;
    }
    return true;
}

bool skel_gl_surfaces_create(skel_gl_model *model, const skel_gl_model_options *options, skel_error *error) {
    const skel_allocator *allocator = &model->renderer->allocator;
    int instance_count = skel_asset_instance_count(model->asset);
    size_t count = 0;
    for (int i = 0; i < instance_count; i++) count += (size_t)model->placements[i].geometry->data.part_count;

    model->surfaces = skel_gl_allocate(allocator, count, sizeof(surface), error);
    model->images =
        skel_gl_allocate(allocator, (size_t)skel_asset_image_count(model->asset), sizeof(image_slot), error);
    if (!model->surfaces || !model->images) return false;
    for (int i = 0; i < instance_count; i++)
        if (!add_surfaces(model, &model->placements[i], options, error)) return false;
    return true;
}

void skel_gl_surface_bind(const surface *self, const skel_gl_renderer *renderer) {
    static const float black[4];
    for (int i = 0; i < LAYER_COUNT; i++) {
        const layer *bound = &self->layers[i];
        const skel_map *map = bound->map;
        const map_uniforms *uniforms = &self->program->maps[i];
        glUniform4fv(uniforms->color, 1, map ? map->color : black);
        if (!map || !bound->texture) continue;

        glUniformMatrix2x3fv(uniforms->uv_transform, 1, GL_FALSE, map->uv_transform[0]);
        glUniform2i(uniforms->has_border, map->wrap[0] == SKEL_WRAP_BORDER, map->wrap[1] == SKEL_WRAP_BORDER);
        glUniform4fv(uniforms->border, 1, map->border);
        skel_gl_bind_texture(UNIT_FIRST_IMAGE + i, bound->texture, renderer->samplers[map->wrap[0]][map->wrap[1]]);
        skel_gl_point_attribute(ATTRIBUTE_FIRST_UV + i, 2,
                                self->placement->geometry->buffers[BUFFER_FIRST_UV + bound->uv_set], 0);
    }
}
