#include "style.h"

#include <assert.h>

static reflection_model model_of(const surface *self, skel_gl_shading shading) {
    static const reflection_model of_material[] = {[SKEL_SHADING_LAMBERT] = MODEL_LAMBERT,
                                                   [SKEL_SHADING_PHONG] = MODEL_PHONG,
                                                   [SKEL_SHADING_BLINN] = MODEL_BLINN,
                                                   [SKEL_SHADING_METALLIC_ROUGHNESS] = MODEL_COOK_TORRANCE,
                                                   [SKEL_SHADING_UNLIT] = MODEL_UNLIT};
    if (self->part.primitive == SKEL_PRIMITIVE_LINES || self->material->shading == SKEL_SHADING_CONSTANT)
        return MODEL_UNLIT;
    bool overrides = shading >= SKEL_GL_SHADING_CONSTANT && shading <= SKEL_GL_SHADING_OREN_NAYAR;
    if (overrides) return (reflection_model)(shading - SKEL_GL_SHADING_CONSTANT);
    /* Cook-Torrance colours its highlights by textures, which a vertex does not have. */
    bool per_vertex = shading == SKEL_GL_SHADING_GOURAUD && is_metallic(self->material);
    return per_vertex ? MODEL_BLINN : of_material[self->material->shading];
}

static unsigned image_features(const surface *self, unsigned wanted) {
    unsigned features = 0;
    for (int i = 0; i < LAYER_COUNT; i++) features |= self->layers[i].image ? image_feature(i) : 0;
    return features & wanted;
}

static unsigned base_features(const surface *self) {
    return image_features(self, image_feature(LAYER_BASE)) | (geometry_of(self)->data.colors ? FEATURE_COLORED : 0U);
}

static unsigned opacity_features(const surface *self) {
    const unsigned of_glass = image_feature(LAYER_OPACITY) | image_feature(LAYER_SPECULAR);
    if (is_glass(self->material))
        return FEATURE_GLASS | FEATURE_BASE_ALPHA | base_features(self) | image_features(self, of_glass);
    return goes_by_base(self->material) ? FEATURE_BASE_ALPHA | base_features(self)
                                        : image_features(self, image_feature(LAYER_OPACITY));
}

/* A mesh's tangents follow its UVs, and so do not fit a map that is turned or mirrored on them. */
static bool keeps_axes(const skel_map *map) {
    const float(*rows)[3] = map->uv_transform;
    return rows[0][0] > 0 && rows[1][1] > 0 && rows[0][1] == 0 && rows[1][0] == 0;
}

static unsigned lighting_features(const surface *self, skel_gl_shading shading) {
    unsigned features = image_features(self, image_feature(LAYER_AMBIENT) | image_feature(LAYER_SPECULAR));
    if (is_metallic(self->material)) features |= FEATURE_METALLIC;
    if (shading == SKEL_GL_SHADING_GOURAUD) return features | FEATURE_GOURAUD;
    if (shading == SKEL_GL_SHADING_FLAT) return features | FEATURE_FLAT;
    if (!self->layers[LAYER_BUMP].image) return features;
    bool has_tangents = geometry_of(self)->data.tangents && !geometry_of(self)->skinned_on_cpu &&
                        keeps_axes(self->layers[LAYER_BUMP].map);
    return features | image_feature(LAYER_BUMP) | (has_tangents ? FEATURE_TANGENTS : 0U);
}

static unsigned color_features(const surface *self, style look) {
    const reflection_model model = model_of(self, look.shading);
    unsigned features = (unsigned)model << FEATURE_BITS | posing_features(look, geometry_of(self)) |
                        base_features(self) | image_features(self, image_feature(LAYER_GLOW));
    if (self->part.primitive == SKEL_PRIMITIVE_LINES) features |= FEATURE_LINES;
    if (model != MODEL_UNLIT) features |= lighting_features(self, look.shading);
    if (self->cover == COVERAGE_OPAQUE) return features;
    return features | opacity_features(self) | (self->cover == COVERAGE_BLENDED ? FEATURE_BLENDED : FEATURE_CUT_OUT);
}

static unsigned depth_features(const surface *self, style look) {
    unsigned features = posing_features(look, geometry_of(self)) | FEATURE_SHADOW;
    return self->cover == COVERAGE_OPAQUE ? features : features | opacity_features(self) | FEATURE_CUT_OUT;
}

static bool find_programs(skel_gl_renderer *renderer, style look, surface *self, skel_error *error) {
    self->color = skel_gl_variant(renderer, color_features(self, look), error);
    if (!self->color || self->part.primitive == SKEL_PRIMITIVE_LINES) return self->color != NULL;
    self->depth = skel_gl_variant(renderer, depth_features(self, look), error);
    return self->depth != NULL;
}

bool skel_gl_style_apply(skel_gl_model *model, style look, skel_error *error) {
    assert((unsigned)look.shading < SKEL_GL_SHADING_COUNT);
    /* Nothing changes until every program has compiled. */
    for (size_t i = 0; i < model->surface_count; i++) {
        surface trial = model->surfaces[i];
        if (!find_programs(model->renderer, look, &trial, error)) return false;
    }
    for (size_t i = 0; i < model->surface_count; i++) find_programs(model->renderer, look, &model->surfaces[i], NULL);
    model->look = look;
    return true;
}

bool skel_gl_model_set_shading(skel_gl_model *model, skel_gl_shading shading, skel_error *error) {
    return shading == model->look.shading ||
           skel_gl_style_apply(model, (style){shading, model->look.dual_quaternions}, error);
}

bool skel_gl_model_set_dual_quaternions(skel_gl_model *model, bool dual_quaternions, skel_error *error) {
    return dual_quaternions == model->look.dual_quaternions ||
           skel_gl_style_apply(model, (style){model->look.shading, dual_quaternions}, error);
}
