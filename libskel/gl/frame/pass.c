#include "pass.h"

#include "gpu/state.h"
#include "model/batch.h"

eye skel_gl_camera(const skel_gl_view *view) {
    eye camera = {.reverses_depth = skel_gl_depth_is_reversed(view->clip_from_view)};
    memcpy(camera.clip_from_view.raw, view->clip_from_view, sizeof view->clip_from_view);
    camera.view_from_world = mat4_of(&view->view_from_world);
    return camera;
}

pass skel_gl_pass_begin(const skel_gl_object *object, const eye *from, skel_gl_stats *stats) {
    pass self = {.model = object->model,
                 .view_from_model = glms_mat4_mul(from->view_from_world, mat4_of(object->world_from_model)),
                 .clip_from_view = from->clip_from_view,
                 .stats = stats};
    self.mirrors = glms_mat4_det(self.view_from_model) * self.clip_from_view.m00 * self.clip_from_view.m11 < 0;
    skel_gl_bind_texture(UNIT_PLACES, self.model->places.texture, 0);
    skel_gl_bind_texture(UNIT_TRACKS, self.model->tracks.texture, 0);
    return self;
}

pass skel_gl_pass_begin_culled(const skel_gl_object *object, const eye *from, int instance, skel_gl_stats *stats) {
    pass self = skel_gl_pass_begin(object, from, stats);
    skel_gl_cull(self.model, glms_mat4_mul(self.clip_from_view, self.view_from_model), instance);
    return self;
}

void skel_gl_pass_bind(pass *self, const program *variant, const batch *group) {
    if (self->bound != variant) {
        self->bound = variant;
        glUseProgram(variant->name);
        glUniformMatrix4fv(variant->clip_from_view, 1, GL_FALSE, self->clip_from_view.raw[0]);
        glUniformMatrix4fv(variant->view_from_model, 1, GL_FALSE, self->view_from_model.raw[0]);
    }
    const placement *first = group->placements[0];
    const table *palettes = first->moves ? &self->model->moving_palettes : &self->model->fixed_palettes;
    skel_gl_geometry_bind(first->geometry);
    skel_gl_bind_texture(UNIT_PALETTE, palettes->texture, 0);
}

/* Points the bound geometry at the records from `first` on, and at the first one's vertices if the CPU skinned them. */
static void point_at_copies(const skel_gl_model *model, const placement *placed, size_t first) {
    glBindBuffer(GL_ARRAY_BUFFER, model->record_buffer);
    glVertexAttribIPointer(ATTRIBUTE_RECORD, 4, GL_INT, 0, buffer_offset(first * sizeof(record)));
    if (!placed->skinned_vertices) return;
    const size_t size = skinned_size(placed->geometry), start = size * (size_t)model->records[first].character;
    skel_gl_point_attribute(ATTRIBUTE_POSITION, 3, placed->skinned_vertices, start);
    skel_gl_point_attribute(ATTRIBUTE_NORMAL, 3, placed->skinned_vertices, start + size / 2);
}

static void draw_copies(const pass *self, const batch *group, skel_part part, record_range copies, size_t times) {
    const bool lines = part.primitive == SKEL_PRIMITIVE_LINES;
    const size_t at_once = group->placements[0]->skinned_vertices ? 1 : copies.count;
    for (size_t done = 0; done < copies.count; done += at_once) {
        point_at_copies(self->model, group->placements[0], copies.first + done);
        glDrawElementsInstanced(lines ? GL_LINES : GL_TRIANGLES, (GLsizei)part.index_count, GL_UNSIGNED_INT,
                                buffer_offset(part.first_index * sizeof(uint32_t)), (GLsizei)(times * at_once));
        self->stats->draw_calls++;
    }
    if (!lines) self->stats->triangles += times * copies.count * (part.index_count / 3);
}

void skel_gl_pass_draw(const pass *self, const batch *group, skel_part part, record_range copies) {
    draw_copies(self, group, part, copies, 1);
}

/* Instances are drawn in order, so each record serves two of them, and the shader keeps one side in each. */
void skel_gl_pass_draw_sides(const pass *self, const batch *group, skel_part part, record_range copies) {
    glUniform1i(self->bound->sides_take_turns, true);
    glVertexAttribDivisor(ATTRIBUTE_RECORD, 2);
    draw_copies(self, group, part, copies, 2);
    glVertexAttribDivisor(ATTRIBUTE_RECORD, 1);
    glUniform1i(self->bound->sides_take_turns, false);
}

void skel_gl_pass_face(const pass *self, winding turn, bool back_faces) {
    glFrontFace((turn == WINDING_MIRRORED) != self->mirrors ? GL_CW : GL_CCW);
    glCullFace(GL_BACK);
    if (back_faces || turn == WINDING_MIXED)
        glDisable(GL_CULL_FACE);
    else
        glEnable(GL_CULL_FACE);
}
