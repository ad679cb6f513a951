/* Sends posed meshes through the caller's shaders. */
#include "gpu/state.h"
#include "pass.h"

#include <assert.h>

skel_gl_paint *skel_gl_paint_create(skel_gl_renderer *renderer, const skel_gl_paint_sources *sources,
                                    skel_error *error) {
    assert(sources->fragment);
    if (sources->geometry && !epoxy_is_desktop_gl()) {
        skel_fail(error, SKEL_ERROR_GRAPHICS, NULL, "a geometry shader needs OpenGL 3.3, but this is OpenGL ES");
        return NULL;
    }
    skel_gl_paint *paint = skel_gl_allocate(&renderer->allocator, 1, sizeof *paint, error);
    if (paint) *paint = (skel_gl_paint){.renderer = renderer, .sources = *sources};
    return paint;
}

void skel_gl_paint_free(skel_gl_paint *paint) {
    if (!paint) return;
    skel_gl_variants_free(paint->renderer, paint->programs);
    skel_gl_release(&paint->renderer->allocator, paint);
}

static bool paint_surface(pass *seen, const surface *shown, const skel_gl_stroke *stroke, skel_error *error) {
    const bool lines = shown->part.primitive == SKEL_PRIMITIVE_LINES;
    if (!batch_is_seen(shown->batch) || (lines && stroke->paint->sources.geometry)) return true;
    const geometry *mesh = shown->batch->placements[0]->geometry;
    const unsigned weights = mesh->features & (FEATURE_SKINNED | FEATURE_FURTHER_INFLUENCES); /* for skel_weight */
    const unsigned features = posing_features(seen->model->look, mesh) | weights | (lines ? FEATURE_LINES : 0U);
    const program *variant = skel_gl_painted_variant(stroke->paint, features, error), *before = seen->bound;
    if (!variant) return false;
    skel_gl_pass_bind(seen, variant, shown->batch);
    if (variant != before && stroke->prepare) stroke->prepare(stroke->user, variant->name);
    skel_gl_pass_draw(seen, shown->batch, shown->part, batch_copies(shown->batch));
    return true;
}

bool skel_gl_model_paint(skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view,
                         const skel_gl_stroke *stroke, skel_error *error) {
    const eye camera = skel_gl_camera(view);
    skel_gl_stats unused = {0};
    pass seen =
        skel_gl_pass_begin_culled(&(skel_gl_object){model, world_from_model}, &camera, stroke->instance, &unused);
    const unsigned switches = skel_gl_restart_suspend();
    bool painted = true;
    for (size_t i = 0; painted && i < model->surface_count; i++)
        painted = paint_surface(&seen, &model->surfaces[i], stroke, error);
    skel_gl_switches_resume(switches);
    glBindVertexArray(0);
    return painted;
}
