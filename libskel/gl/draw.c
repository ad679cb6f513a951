/* Sends a posed model through the shaders, to the screen or back to the caller. */
#include "model.h"

#include <assert.h>
#include <string.h>

/* The uniforms that stay the same through one draw of a model. */
typedef struct frame {
    const skel_gl_view *view;
    skel_matrix view_from_model, model_from_view;
} frame;

static frame make_frame(const skel_matrix *world_from_model, const skel_gl_view *view) {
    frame made = {.view = view, .view_from_model = view->view_from_world};
    if (world_from_model) made.view_from_model = skel_matrix_multiply(&view->view_from_world, world_from_model);
    skel_matrix_invert(&made.view_from_model, &made.model_from_view);
    return made;
}

static void use_program(const program *variant, const frame *shared) {
    glUseProgram(variant->name);
    glUniformMatrix4fv(variant->clip_from_view, 1, GL_FALSE, shared->view->clip_from_view);
    glUniformMatrix3x4fv(variant->view_from_model, 1, GL_FALSE, shared->view_from_model.rows[0]);
    glUniformMatrix3x4fv(variant->model_from_view, 1, GL_FALSE, shared->model_from_view.rows[0]);
    glUniform1i(variant->linear_output, shared->view->linear_output);
}

static void bind_placement(const skel_gl_model *model, const placement *placed, const program *variant) {
    skel_gl_geometry_bind(placed->geometry);
    if (placed->skinned_vertices) {
        size_t normals = (size_t)placed->geometry->data.vertex_count * sizeof(float[3]);
        skel_gl_point_attribute(ATTRIBUTE_POSITION, 3, placed->skinned_vertices, 0);
        skel_gl_point_attribute(ATTRIBUTE_NORMAL, 3, placed->skinned_vertices, normals);
    }
    if (variant->features & FEATURE_MORPHED) {
        skel_gl_bind_texture(UNIT_TRACKS, model->tracks.texture, 0);
        glUniform1i(variant->first_morph_track, placed->instance.first_morph_track);
    }
    skel_gl_bind_texture(UNIT_PALETTE, placed->palettes->texture, 0);
    glUniform1i(variant->first_entry, placed->first_entry);
    glUniform1i(variant->keeps_angles, placed->keeps_angles);
}

void skel_gl_model_draw(const skel_gl_model *model, const skel_matrix *world_from_model, const skel_gl_view *view) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);

    const frame shared = make_frame(world_from_model, view);
    const surface *previous = NULL;
    for (size_t i = 0; i < model->surface_count; i++) {
        const surface *next = &model->surfaces[i];
        if (!model->shown[next->placement->instance.node]) continue;
        bool new_program = !previous || previous->program != next->program;
        if (new_program) use_program(next->program, &shared);
        if (new_program || previous->placement != next->placement)
            bind_placement(model, next->placement, next->program);
        skel_gl_surface_bind(next, model->renderer);
        glDrawElements(next->part.primitive == SKEL_PRIMITIVE_LINES ? GL_LINES : GL_TRIANGLES,
                       (GLsizei)next->part.index_count, GL_UNSIGNED_INT,
                       buffer_offset(next->part.first_index * sizeof(uint32_t)));
        previous = next;
    }
    glBindVertexArray(0);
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

bool skel_gl_model_read_back(const skel_gl_model *model, int instance, float *positions, float *normals,
                             skel_error *error) {
    assert(instance >= 0 && instance < skel_asset_instance_count(model->asset));
    const placement *placed = &model->placements[instance];
    int count = placed->geometry->data.vertex_count;
    if (count == 0) return true;
    const program *variant = skel_gl_variant(model->renderer, placed->geometry->features | FEATURE_FEEDBACK, error);
    if (!variant) return false;

    const skel_gl_view model_space = {.view_from_world = skel_matrix_identity()};
    const frame shared = make_frame(NULL, &model_space);
    use_program(variant, &shared);
    bind_placement(model, placed, variant);

    GLuint buffers[2];
    size_t size = (size_t)count * sizeof(float[3]);
    glGenBuffers(2, buffers);
    capture_vertices(count, buffers, size);
    bool read = read_buffer(buffers[0], size, positions, error) && read_buffer(buffers[1], size, normals, error);
    glDeleteBuffers(2, buffers);
    glBindVertexArray(0);
    return read;
}
