#include "surface.h"

/* ---- Opacity ---- */

/* The opacity of red, green, blue and alpha is `bias` + dot(`weights`, the value of the layer that decides it). */
typedef struct opacity_rule {
    vec4s bias, weights;
} opacity_rule;

static opacity_rule opacity_of(const surface *self) {
    const skel_material *material = self->material;
    const layer *source = &self->layers[LAYER_OPACITY];
    if (!goes_by_base(material) && !source->map) return (opacity_rule){.bias = GLMS_VEC4_ONE_INIT};
    opacity_line line = opacity_line_of(material);
    opacity_rule rule = {.bias = glms_vec4_broadcast(line.bias)};
    glm_vec4_ucopy(line.weights, rule.weights.raw);
    if (goes_by_base(material) || source->image) return rule;

    /* A plain colour can tint what lies behind, through the blend colour. */
    const float factor = line.bias == 0 ? material->transparency : -material->transparency;
    float whole = glm_vec4_dot(rule.weights.raw, (float *)source->map->color);
    for (int i = 0; i < 4; i++)
        rule.bias.raw[i] += i < 3 && goes_by_color(material) ? factor * source->map->color[i] : whole;
    return (opacity_rule){.bias = glms_vec4_clamp(rule.bias, 0, 1)};
}

coverage skel_gl_surface_needs(const surface *self) {
    const float full = 0.998f; /* as near as eight bits tell */
    const skel_material *material = self->material;
    const layer *source = &self->layers[goes_by_base(material) ? LAYER_BASE : LAYER_OPACITY];
    const opacity_rule rule = opacity_of(self);
    if (material->opacity == SKEL_OPACITY_MASK) return COVERAGE_CUT_OUT;
    if (is_glass(material)) return COVERAGE_BLENDED;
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
    return self->cover == COVERAGE_BLENDED && skel_gl_surface_needs(self) == COVERAGE_OPAQUE ? COVERAGE_OPAQUE
                                                                                             : self->cover;
}

void skel_gl_surface_blend(const surface *self) {
    const opacity_rule rule = opacity_of(self);
    bool tints = glms_vec4_eq(rule.weights, 0);
    if (tints) glBlendColor(rule.bias.x, rule.bias.y, rule.bias.z, rule.bias.w);
    glBlendFuncSeparate(GL_ONE, tints ? GL_ONE_MINUS_CONSTANT_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
}

/* ---- Layers ---- */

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
    vec4s rows[4 * LAYER_COUNT + 4] = {
        [4 * LAYER_COUNT] = rule.bias,
        rule.weights,
        {{material->shininess, cutoff, material->bump_scale, material->occlusion_strength}},
        {{material->transparency}}};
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
