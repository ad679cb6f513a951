/* The order of a frame: shadow maps, opaque surfaces, cut-outs, the caller's own things, and blended surfaces. */
#include "draw.h"

#include <assert.h>

/* The state that each stage starts from, and that the caller is left with. */
static void reset_state(void) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (epoxy_is_desktop_gl()) glDisable(GL_SAMPLE_ALPHA_TO_ONE);
    glFrontFace(GL_CCW);
    glBindVertexArray(0);
}

static void bind_lighting(const skel_gl_renderer *renderer) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->lighting);
    skel_gl_shadows_bind(renderer);
}

static void light_scene(const skel_gl_scene *scene, const skel_gl_view *view, skel_gl_stats *stats) {
    const skel_gl_renderer *renderer = scene->objects[0].model->renderer;
    lighting lights = {0};
    skel_gl_lights_gather(scene, view, &lights);
    /* The shadow programs declare the block too, so it must be there before them. */
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->lighting);
    glBufferData(GL_UNIFORM_BUFFER, sizeof lights, NULL, GL_STREAM_DRAW);
    skel_gl_shadows_draw(scene, view, &lights, stats);
    bind_lighting(renderer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof lights, &lights, GL_STREAM_DRAW);
}

static void draw_solids(pass *self, coverage wanted, bool back_faces, bool alpha_to_coverage) {
    const skel_gl_model *model = self->model;
    for (const surface *each = model->surfaces; each < model->surfaces + model->surface_count; each++) {
        if (!batch_is_seen(each->batch) || skel_gl_surface_coverage(each) != wanted) continue;
        skel_gl_pass_bind(self, each->color, each->batch);
        skel_gl_surface_bind(each, each->color);
        if (wanted == COVERAGE_CUT_OUT) glUniform1i(each->color->alpha_to_coverage, alpha_to_coverage);
        for (winding turn = 0; turn < WINDING_COUNT; turn++) {
            if (!each->batch->runs[turn].count) continue;
            skel_gl_pass_face(self, turn, back_faces || each->material->double_sided);
            skel_gl_pass_draw(self, each->batch, each->part, each->batch->runs[turn]);
        }
    }
}

static bool is_multisampled(void) {
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    return samples > 1 && (!epoxy_is_desktop_gl() || glIsEnabled(GL_MULTISAMPLE));
}

/* The samples that a cut-out covers are solid, so its coverage must stay out of their alpha. */
static void begin_alpha_to_coverage(void) {
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (epoxy_is_desktop_gl()) {
        glEnable(GL_SAMPLE_ALPHA_TO_ONE);
        return;
    }
    /* OpenGL ES has no such switch. This does the same wherever the picture was solid already. */
    glEnable(GL_BLEND);
    glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
    glBlendFunc(GL_ONE, GL_ZERO);
}

static void draw_cut_outs(const skel_gl_scene *scene, const eye *camera, bool back_faces, skel_gl_stats *stats) {
    const bool smooth = is_multisampled();
    if (smooth) begin_alpha_to_coverage();
    for (int i = 0; i < scene->object_count; i++) {
        pass seen = skel_gl_pass_begin(&scene->objects[i], camera, stats);
        draw_solids(&seen, COVERAGE_CUT_OUT, back_faces, smooth);
    }
}

skel_gl_stats skel_gl_scene_draw(const skel_gl_scene *scene, const skel_gl_view *view) {
    assert(scene->object_count > 0);
    const eye camera = skel_gl_camera(view);
    skel_gl_stats stats = {0};
    reset_state();
    light_scene(scene, view, &stats);
    for (int i = 0; i < scene->object_count; i++) {
        pass seen = skel_gl_pass_begin_culled(&scene->objects[i], &camera, SKEL_NONE, &stats);
        draw_solids(&seen, COVERAGE_OPAQUE, view->back_faces, false);
    }
    draw_cut_outs(scene, &camera, view->back_faces, &stats);
    skel_gl_blended_sort(scene, &camera); /* before the caller can paint, which culls anew */
    reset_state();
    if (scene->draw_own) {
        scene->draw_own(scene->user);
        reset_state();
        bind_lighting(scene->objects[0].model->renderer);
    }
    skel_gl_blended_draw(scene, &camera, view->back_faces, &stats);
    reset_state();
    return stats;
}

skel_gl_stats skel_gl_model_draw(skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view) {
    return skel_gl_scene_draw(
        &(skel_gl_scene){.objects = &(skel_gl_object){model, world_from_model}, .object_count = 1}, view);
}
