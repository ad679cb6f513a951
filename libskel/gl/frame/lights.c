#include "lights.h"

#include "model/model.h"

typedef struct packed_lamp packed_lamp;

/* ---- The studio. Its lamps are infinitely far away, so they suit a model of any size. ---- */

typedef struct studio_lamp {
    vec3s towards, color;
} studio_lamp;

/* A warm key light, which casts the shadow, and a cool rim from behind. */
static const studio_lamp hard_lamps[] = {{{{-0.52f, 0.44f, 0.73f}}, {{0.74f, 0.69f, 0.61f}}},
                                         {{{0.72f, 0.4f, -0.57f}}, {{0.42f, 0.47f, 0.56f}}}};

/* A soft box to fill the key's shadows, the ceiling, and what the floor gives back. */
static const studio_lamp soft_lamps[] = {{{{0.6f, 0.05f, 0.8f}}, {{0.24f, 0.25f, 0.28f}}},
                                         {{{0, 1, 0}}, {{0.06f, 0.07f, 0.09f}}},
                                         {{{0, -1, 0.2f}}, {{0.07f, 0.05f, 0.03f}}}};
static const vec3s wall_light = {{0.13f, 0.13f, 0.135f}};

/* A bright rectangle, as a mirror shows it. Its half sizes are the sines of angles. */
typedef struct studio_panel {
    vec3s towards, color;
    float half_width, half_height;
} studio_panel;

/* The soft box around the key light, a strip for the rim, the fill, and a skylight. */
static const studio_panel panels[MOST_PANELS] = {{{{-0.52f, 0.44f, 0.73f}}, {{2.6f, 2.45f, 2.2f}}, 0.3f, 0.24f},
                                                 {{{0.8f, 0.25f, -0.55f}}, {{2.2f, 2.45f, 2.9f}}, 0.12f, 0.5f},
                                                 {{{0.72f, 0.12f, 0.68f}}, {{0.9f, 0.95f, 1.05f}}, 0.14f, 0.42f},
                                                 {{{-0.25f, 0.9f, -0.35f}}, {{1.2f, 1.25f, 1.35f}}, 0.6f, 0.16f}};

/* The clamped cosine about a direction is 1/4 + P1 / 2 + 5 P2 / 16 up to band 2, in Legendre polynomials. The addition
 * theorem spreads those over the terms of skel_sky_light. */
static void add_to_sky(vec4s sky[9], vec3s d, vec3s color) {
    const float band1 = 1.0f / 2, band2 = 5.0f / 16;
    const float terms[9] = {1.0f / 4,
                            band1 * d.x,
                            band1 * d.y,
                            band1 * d.z,
                            band2 * 3 * d.x * d.y,
                            band2 * 3 * d.y * d.z,
                            band2 * 3 * d.z * d.x,
                            band2 * 0.75f * (d.x * d.x - d.y * d.y),
                            band2 * 0.25f * (3 * d.z * d.z - 1)};
    for (int i = 0; i < 9; i++) sky[i] = glms_vec4_muladds(glms_vec4(color, 0), terms[i], sky[i]);
}

static vec3s turned(mat4s by, vec3s direction) {
    return glms_vec3_normalize(glms_mat4_mulv3(by, direction, 0));
}

static packed_lamp directional_lamp(vec3s towards, vec3s color) {
    const vec4s no_attenuation = {{1, 0, 0, 0}}, no_cone = {{-2, 1, 0, 0}};
    return (packed_lamp){glms_vec4(towards, 0), glms_vec4(color, 0), no_attenuation,
                         glms_vec4(glms_vec3_negate(towards), 0), no_cone};
}

static struct packed_panel pack_panel(const studio_panel *panel, mat4s view_from_studio) {
    const vec3s across = glms_vec3_cross(GLMS_YUP, panel->towards), along = glms_vec3_cross(panel->towards, across);
    return (struct packed_panel){glms_vec4(turned(view_from_studio, panel->towards), 0),
                                 glms_vec4(turned(view_from_studio, across), panel->half_width),
                                 glms_vec4(turned(view_from_studio, along), panel->half_height),
                                 glms_vec4(panel->color, 0)};
}

static void gather_studio(const skel_gl_view *view, lighting *out) {
    mat4s view_from_studio = mat4_of(view->world_from_studio);
    if (view->world_from_studio) view_from_studio = glms_mat4_mul(mat4_of(&view->view_from_world), view_from_studio);
    for (size_t i = 0; i < sizeof hard_lamps / sizeof *hard_lamps; i++)
        out->lamps[out->lamp_count++] =
            directional_lamp(turned(view_from_studio, hard_lamps[i].towards), hard_lamps[i].color);
    out->sky[0] = glms_vec4(wall_light, 0);
    for (size_t i = 0; i < sizeof soft_lamps / sizeof *soft_lamps; i++)
        add_to_sky(out->sky, turned(view_from_studio, soft_lamps[i].towards), soft_lamps[i].color);
    for (; out->panel_count < MOST_PANELS; out->panel_count++)
        out->panels[out->panel_count] = pack_panel(&panels[out->panel_count], view_from_studio);
    out->up = glms_vec4(turned(view_from_studio, GLMS_YUP), 0);
    out->shadow_count = 1;
    out->in_studio = true;
}

/* ---- The scene's own ---- */

static vec4s cone_of(const skel_light *light) {
    const float edge = light->cone_angle < GLM_PIf ? cosf(light->cone_angle) : -2;
    const float fade = light->inner_cone_angle < light->cone_angle ? cosf(light->inner_cone_angle) - edge : 0;
    return (vec4s){{edge, 1 / fmaxf(fade, 1e-6f), fmaxf(light->cone_exponent, 0), 0}};
}

static packed_lamp pack_lamp(const skel_light *light, vec3s color, mat4s view_from_light) {
    packed_lamp packed = directional_lamp(turned(view_from_light, GLMS_ZUP), color);
    if (light->kind == SKEL_LIGHT_DIRECTIONAL) return packed;
    packed.place = view_from_light.col[3];
    packed.color.w = light->range > 0 ? 1 / light->range : 0;
    /* Some exporters write three zeros for a light that does not fade. */
    if (!glm_vec3_eq((float *)light->attenuation, 0)) glm_vec4((float *)light->attenuation, 0, packed.attenuation.raw);
    if (light->kind == SKEL_LIGHT_SPOT) packed.cone = cone_of(light);
    packed.cone.w = light->kind == SKEL_LIGHT_POINT ? 1 : 0;
    return packed;
}

static bool can_cast(const packed_lamp *each) {
    return each->cone.w == 0;
}

/* At a distance of 1 m. */
static float brightness(const packed_lamp *each) {
    return fabsf(glm_luminance((float *)each->color.raw)) / glms_vec4_hadd(each->attenuation);
}

/* Keeps the brightest lamps, in order. */
static void insert_lamp(lighting *out, packed_lamp added) {
    int at = out->lamp_count < SKEL_GL_MAX_LIGHTS ? out->lamp_count++ : SKEL_GL_MAX_LIGHTS;
    for (; at > 0 && brightness(&out->lamps[at - 1]) < brightness(&added); at--)
        if (at < SKEL_GL_MAX_LIGHTS) out->lamps[at] = out->lamps[at - 1];
    if (at < SKEL_GL_MAX_LIGHTS) out->lamps[at] = added;
}

static void gather_model(const skel_gl_object *object, const skel_gl_view *view, lighting *out) {
    const skel_gl_model *model = object->model;
    const mat4s view_from_model = glms_mat4_mul(mat4_of(&view->view_from_world), mat4_of(object->world_from_model));
    for (const lamp *each = model->lamps; each < model->lamps + skel_asset_light_count(model->asset); each++) {
        const skel_light *light = &each->light;
        vec3s color = glms_vec3_scale((vec3s){{light->color[0], light->color[1], light->color[2]}}, light->intensity);
        if (!skel_gl_model_shows(model, light->node) || glms_vec3_eq(color, 0)) continue;
        if (light->kind == SKEL_LIGHT_AMBIENT)
            out->ambient = glms_vec4_add(out->ambient, glms_vec4(color, 0));
        else
            insert_lamp(out, pack_lamp(light, color, glms_mat4_mul(view_from_model, mat4_of(&each->model_from_light))));
    }
}

static void put_casters_first(lighting *out) {
    for (int i = 0; i < out->lamp_count && out->shadow_count < SKEL_GL_MAX_SHADOWS; i++) {
        const packed_lamp caster = out->lamps[i];
        if (!can_cast(&caster)) continue;
        out->lamps[i] = out->lamps[out->shadow_count];
        out->lamps[out->shadow_count++] = caster;
    }
}

void skel_gl_lights_gather(const skel_gl_scene *scene, const skel_gl_view *view, lighting *out) {
    if (view->lights == SKEL_GL_LIGHTS_STUDIO) {
        gather_studio(view, out);
    } else {
        for (int i = 0; i < scene->object_count; i++) gather_model(&scene->objects[i], view, out);
        put_casters_first(out);
    }
    if (view->no_shadows) out->shadow_count = 0;
    glm_vec4((float *)view->fog_color, view->fog_density, out->fog.raw);
    out->fog_start = view->fog_start;
    out->shadow_taps = 9;
    out->linear_output = view->linear_output;
    out->orthographic = view->clip_from_view[11] == 0;
}
