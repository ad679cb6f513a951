#include "shadows.h"

#include "gpu/state.h"
#include "pass.h"

enum {
    DEFAULT_SIZE = 1024,
    MARGIN_TEXELS = 8 /* around the scene, for the filter's reach */
};

/* The tangent of the widest half angle that a spot's map covers. Beyond it, its texels would be too coarse. */
static const float WIDEST_SLOPE = 5;

static box scene_bounds(const skel_gl_scene *scene) {
    box all = box_empty();
    for (const skel_gl_object *object = scene->objects; object < scene->objects + scene->object_count; object++) {
        const skel_gl_model *model = object->model;
        box own = box_empty();
        for (int i = 0; i < model->instance_count; i++) {
            const copy *copies = copies_of(model, &model->placements[i]);
            for (int character = 0; character < model->character_count; character++)
                if (copy_shows(&copies[character])) box_merge(&own, &copies[character].bounds);
        }
        own = box_transformed(own, mat4_of(object->world_from_model));
        box_merge(&all, &own);
    }
    return all;
}

/* A square of a light's view: in metres, or in slopes for a spot. */
typedef struct window {
    vec2s low;
    float width;
} window;

/* Its width goes in steps and its corner lies on a texel, so that edges do not crawl as the scene's bounds change. */
static window window_around(vec2s low, vec2s high, int size) {
    float needed = fmaxf(fmaxf(high.x - low.x, high.y - low.y), 1e-12f) * (1 + 2.0f * MARGIN_TEXELS / (float)size);
    window fitted = {.width = exp2f(ceilf(4 * log2f(needed)) / 4)};
    float texel = fitted.width / (float)size;
    for (int i = 0; i < 2; i++)
        fitted.low.raw[i] = texel * roundf((low.raw[i] + high.raw[i] - fitted.width) / 2 / texel);
    return fitted;
}

/* `bounds` is in the light's space. These two return the width of the window. */
static float fit_directional(box bounds, int size, mat4s *clip_from_light) {
    const vec3s low = bounds.min, high = bounds.max;
    window fitted = window_around(glms_vec2(low), glms_vec2(high), size);
    float margin = 0.02f * fmaxf(fitted.width, high.z - low.z);
    *clip_from_light = glms_ortho(fitted.low.x, fitted.low.x + fitted.width, fitted.low.y, fitted.low.y + fitted.width,
                                  -high.z - margin, -low.z + margin);
    return fitted.width;
}

static float fit_spot(box bounds, float edge_cosine, int size, mat4s *clip_from_light) {
    const float slope = edge_cosine > 0 ? fminf(tanf(acosf(edge_cosine)), WIDEST_SLOPE) : WIDEST_SLOPE;
    const float z_far = fmaxf(-1.02f * bounds.min.z, 1e-9f), z_near = fmaxf(-0.98f * bounds.max.z, z_far / 500);
    vec2s low, high;
    for (int i = 0; i < 2; i++) {
        float least = bounds.min.raw[i], most = bounds.max.raw[i];
        low.raw[i] = glm_clamp(fminf(least / z_near, least / z_far), -slope, slope);
        high.raw[i] = glm_clamp(fmaxf(most / z_near, most / z_far), -slope, slope);
    }
    window fitted = window_around(low, high, size);
    *clip_from_light = glms_frustum(z_near * fitted.low.x, z_near * (fitted.low.x + fitted.width),
                                    z_near * fitted.low.y, z_near * (fitted.low.y + fitted.width), z_near, z_far);
    return fitted.width;
}

/* Aims lamp `index` at `bounds`, which is in world space, and tells the shaders how to read its map. */
static eye aim(lighting *lights, int index, box bounds, mat4s world_from_view) {
    const struct packed_lamp *caster = &lights->lamps[index];
    const bool is_spot = caster->place.w != 0;
    const int size = (int)lights->shadow_size;
    vec3s axis = glms_vec3_normalize(glms_mat4_mulv3(world_from_view, glms_vec3(caster->axis), 0));
    vec3s place = is_spot ? glms_vec3(glms_mat4_mulv(world_from_view, caster->place)) : GLMS_VEC3_ZERO;
    mat4s turn = glms_look(GLMS_VEC3_ZERO, axis, fabsf(axis.y) < 0.99f ? GLMS_YUP : GLMS_ZUP);
    eye light = {.view_from_world = glms_translate(turn, glms_vec3_negate(place))};

    bounds = box_transformed(bounds, light.view_from_world);
    float width = is_spot ? fit_spot(bounds, caster->cone.x, size, &light.clip_from_view)
                          : fit_directional(bounds, size, &light.clip_from_view);
    lights->shadow_texel[index] = width / lights->shadow_size;
    lights->shadow_from_view[index] =
        glms_mat4_mul(light.clip_from_view, glms_mat4_mul(light.view_from_world, world_from_view));
    return light;
}

static void draw_casters(const skel_gl_object *object, const eye *light, skel_gl_stats *stats) {
    pass seen = skel_gl_pass_begin_culled(object, light, SKEL_NONE, stats);
    const skel_gl_model *model = object->model;
    for (const surface *each = model->surfaces; each < model->surfaces + model->surface_count; each++) {
        if (!each->depth || !batch_is_seen(each->batch)) continue;
        skel_gl_pass_bind(&seen, each->depth, each->batch);
        if (each->cover != COVERAGE_OPAQUE) skel_gl_surface_bind(each, each->depth);
        skel_gl_pass_draw(&seen, each->batch, each->part, batch_copies(each->batch));
    }
}

void skel_gl_shadows_bind(const skel_gl_renderer *renderer) {
    skel_gl_bind_texture(UNIT_SHADOWS, 0, 0);
    glBindTexture(GL_TEXTURE_2D_ARRAY, renderer->shadows.texture);
}

static void make_room(skel_gl_renderer *renderer, int size, int count) {
    shadow_maps *maps = &renderer->shadows;
    if (maps->size == size && maps->count >= count) return;
    maps->size = size;
    maps->count = count;
    skel_gl_begin_upload(0);
    skel_gl_shadows_bind(renderer);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size, size, count, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    static const GLint settings[][2] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                        {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                        {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                        {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        glTexParameteri(GL_TEXTURE_2D_ARRAY, (GLenum)settings[i][0], settings[i][1]);
}

/* lighting.glsl reads the maps by OpenGL's default conventions, whatever the caller's are. Returns the caller's. */
static raster_state begin_maps(const skel_gl_renderer *renderer) {
    const raster_state callers = skel_gl_raster_get(renderer);
    const raster_state own = skel_gl_raster_default(renderer->shadows.framebuffer, renderer->shadows.size);
    skel_gl_raster_set(renderer, &own);
    glDepthFunc(GL_LESS);
    /* A slope is pushed back by about as much as it rises across the filter. */
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 8);
    return callers;
}

void skel_gl_shadows_draw(const skel_gl_scene *scene, const skel_gl_view *view, lighting *lights,
                          skel_gl_stats *stats) {
    skel_gl_renderer *renderer = scene->objects[0].model->renderer;
    const box bounds = lights->shadow_count ? scene_bounds(scene) : box_empty();
    if (box_is_empty(bounds)) {
        lights->shadow_count = 0;
        if (!renderer->shadows.count) make_room(renderer, 1, 1); /* a shadow sampler needs a depth texture */
        return;
    }
    int size = view->shadow_size > 0 ? view->shadow_size : DEFAULT_SIZE;
    make_room(renderer, size < renderer->max_texture_size ? size : renderer->max_texture_size, lights->shadow_count);
    lights->shadow_size = (float)renderer->shadows.size;

    const mat4s world_from_view = glms_mat4_inv(mat4_of(&view->view_from_world));
    const raster_state callers = begin_maps(renderer);
    for (int i = 0; i < lights->shadow_count; i++) {
        const eye light = aim(lights, i, bounds, world_from_view);
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadows.texture, 0, i);
        glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){1});
        for (int object = 0; object < scene->object_count; object++)
            draw_casters(&scene->objects[object], &light, stats);
    }
    skel_gl_raster_set(renderer, &callers);
}
