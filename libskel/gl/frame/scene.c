/* The order of a frame: shadow maps, opaque surfaces, cut-outs, the caller's own things, and blended surfaces. */
#include "blended.h"
#include "gpu/state.h"
#include "shadows.h"

#include <assert.h>

/* The state that each stage starts from, and that the caller is left with. */
static void reset_state(const eye *camera) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(camera->reverses_depth ? GL_GREATER : GL_LESS);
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

/* How the edge of a cut-out is drawn, as mesh.frag has it. */
typedef enum edge { EDGE_HARD, EDGE_COVERAGE, EDGE_MADE_SOLID } edge;

static void draw_solids(pass *self, coverage wanted, bool back_faces, edge rim) {
    const skel_gl_model *model = self->model;
    for (const surface *each = model->surfaces; each < model->surfaces + model->surface_count; each++) {
        if (!batch_is_seen(each->batch) || skel_gl_surface_coverage(each) != wanted) continue;
        skel_gl_pass_bind(self, each->color, each->batch);
        skel_gl_surface_bind(each, each->color);
        if (wanted == COVERAGE_CUT_OUT) glUniform1i(each->color->edge, (GLint)rim);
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

static void draw_cut_outs_with(edge rim, const skel_gl_scene *scene, const eye *camera, bool back_faces,
                               skel_gl_stats *stats) {
    for (int i = 0; i < scene->object_count; i++) {
        pass seen = skel_gl_pass_begin(&scene->objects[i], camera, stats);
        draw_solids(&seen, COVERAGE_CUT_OUT, back_faces, rim);
    }
}

static bool framebuffer_has(GLenum bits) {
    GLint count = 0;
    glGetIntegerv(bits, &count);
    return count > 0;
}

/* The samples that a cut-out covers are solid, so its coverage must stay out of their alpha. */
static void draw_cut_outs(const skel_gl_scene *scene, const eye *camera, bool back_faces, skel_gl_stats *stats) {
    if (!is_multisampled()) {
        draw_cut_outs_with(EDGE_HARD, scene, camera, back_faces, stats);
        return;
    }
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (epoxy_is_desktop_gl()) {
        glEnable(GL_SAMPLE_ALPHA_TO_ONE);
        draw_cut_outs_with(EDGE_COVERAGE, scene, camera, back_faces, stats);
        return;
    }
    /* OpenGL ES has no such switch. This does the same wherever the picture was solid already. */
    glEnable(GL_BLEND);
    glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
    glBlendFunc(GL_ONE, GL_ZERO);
    draw_cut_outs_with(EDGE_COVERAGE, scene, camera, back_faces, stats);
    /* Over a clear background, the edge is drawn again on the samples that it covered, which have its very depth. */
    if (!framebuffer_has(GL_ALPHA_BITS) || !framebuffer_has(GL_DEPTH_BITS)) return;
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glDepthFunc(GL_EQUAL);
    draw_cut_outs_with(EDGE_MADE_SOLID, scene, camera, back_faces, stats);
}

skel_gl_stats skel_gl_scene_draw(const skel_gl_scene *scene, const skel_gl_view *view) {
    assert(scene->object_count > 0);
    const eye camera = skel_gl_camera(view);
    skel_gl_stats stats = {0};
    unsigned switches = skel_gl_switches_suspend();
    reset_state(&camera);
    light_scene(scene, view, &stats);
    reset_state(&camera);
    for (int i = 0; i < scene->object_count; i++) {
        pass seen = skel_gl_pass_begin_culled(&scene->objects[i], &camera, SKEL_NONE, &stats);
        draw_solids(&seen, COVERAGE_OPAQUE, view->back_faces, EDGE_HARD);
    }
    draw_cut_outs(scene, &camera, view->back_faces, &stats);
    skel_gl_blended_sort(scene, &camera); /* before the caller can paint, which culls anew */
    reset_state(&camera);
    if (scene->draw_own) {
        skel_gl_switches_resume(switches);
        scene->draw_own(scene->user);
        switches = skel_gl_switches_suspend();
        reset_state(&camera);
        bind_lighting(scene->objects[0].model->renderer);
    }
    skel_gl_blended_draw(scene, &camera, view->back_faces, &stats);
    reset_state(&camera);
    skel_gl_switches_resume(switches);
    return stats;
}

skel_gl_stats skel_gl_model_draw(skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view) {
    return skel_gl_scene_draw(
        &(skel_gl_scene){.objects = &(skel_gl_object){model, world_from_model}, .object_count = 1}, view);
}
