/* Sends posed meshes through the caller's shaders, or back to the caller. */
#include "draw.h"

#include <assert.h>

skel_gl_paint *skel_gl_paint_create(skel_gl_renderer *renderer, const skel_gl_paint_sources *sources,
                                    skel_error *error) {
    assert(sources->fragment);
    if (sources->geometry && !epoxy_is_desktop_gl()) {
        skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "a geometry shader needs OpenGL 3.3, but this is OpenGL ES");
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
    if (!skel_gl_batch_is_seen(shown->batch) || (lines && stroke->paint->sources.geometry)) return true;
    const unsigned features = shown->batch->placements[0]->geometry->features | (lines ? FEATURE_LINES : 0U);
    const program *variant = skel_gl_painted_variant(stroke->paint, features, error), *before = seen->bound;
    if (!variant) return false;
    skel_gl_pass_bind(seen, variant, shown->batch);
    if (variant != before && stroke->prepare) stroke->prepare(stroke->user, variant->name);
    skel_gl_pass_draw(seen, shown->batch, shown->part, skel_gl_batch_copies(shown->batch));
    return true;
}

bool skel_gl_model_paint(skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view,
                         const skel_gl_stroke *stroke, skel_error *error) {
    const eye camera = skel_gl_camera(view);
    skel_gl_stats unused = {0};
    pass seen =
        skel_gl_pass_begin_culled(&(skel_gl_object){model, world_from_model}, &camera, stroke->instance, &unused);
    bool painted = true;
    for (size_t i = 0; painted && i < model->surface_count; i++)
        painted = paint_surface(&seen, &model->surfaces[i], stroke, error);
    glBindVertexArray(0);
    return painted;
}

/* Draws each vertex of the bound geometry as a point, and keeps the shader's two outputs in `buffers`. */
static void capture_vertices(int count, const GLuint buffers[2], size_t size) {
    for (GLuint i = 0; i < 2; i++) {
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, i, buffers[i]);
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    }
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, count);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
}

static bool read_buffer(GLuint buffer, size_t size, float *out, skel_error *error) {
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, buffer);
    const void *mapped = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped) return skel_gl_fail(error, SKEL_ERROR_GRAPHICS, "the skinned vertices cannot be read back");
    memcpy(out, mapped, size);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return true;
}

bool skel_gl_model_read_back(skel_gl_model *model, int instance, float *positions, float *normals, skel_error *error) {
    assert(instance >= 0 && instance < model->instance_count);
    const placement *placed = &model->placements[instance];
    const geometry *mesh = placed->geometry;
    if (mesh->data.vertex_count == 0) return true;
    skel_gl_paint *reader = &model->renderer->reader;
    const program *variant =
        skel_gl_painted_variant(reader, mesh->skinned_on_cpu ? FEATURE_SKINNED_ON_CPU : mesh->features, error);
    if (!variant) return false;

    const batch alone = {.placements = &placed, .placement_count = 1};
    const eye model_space = {GLMS_MAT4_IDENTITY_INIT, GLMS_MAT4_IDENTITY_INIT};
    pass seen = skel_gl_pass_begin(&(skel_gl_object){.model = model}, &model_space, NULL);
    model->visible[0] = copies_of(model, placed);
    skel_gl_records_upload(model, 1);
    skel_gl_pass_bind(&seen, variant, &alone);
    skel_gl_pass_point(&seen, &alone, 0);

    GLuint buffers[2];
    size_t size = (size_t)mesh->data.vertex_count * sizeof(float[3]);
    glGenBuffers(2, buffers);
    capture_vertices(mesh->data.vertex_count, buffers, size);
    bool read = read_buffer(buffers[0], size, positions, error) && read_buffer(buffers[1], size, normals, error);
    glDeleteBuffers(2, buffers);
    glBindVertexArray(0);
    return read;
}
