#include "shader.h"

#include "base/text.h"

#include <skel/gl.h>

static bool adopt(shader *self, GLuint program, const skel_error *error) {
    self->program = program;
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);
    return program || report_failure(NULL, error);
}

bool shader_create(shader *self, const char *vertex_source, const char *fragment_source) {
    skel_error error;
    return adopt(self, skel_gl_program_create(vertex_source, fragment_source, &error), &error);
}

bool shader_create_lit(shader *self, const char *vertex_source, const char *fragment_source) {
    skel_error error;
    return adopt(self, skel_gl_lit_program_create(vertex_source, fragment_source, &error), &error);
}

void shader_bind(const shader *self, const viewpoint *eye) {
    glUseProgram(self->program);
    glBindVertexArray(self->vertex_array);
    glUniformMatrix4fv(shader_uniform(self, "view_from_model"), 1, GL_FALSE, eye->view_from_model.raw[0]);
    glUniformMatrix4fv(shader_uniform(self, "clip_from_view"), 1, GL_FALSE, eye->clip_from_view.raw[0]);
}

GLint shader_uniform(const shader *self, const char *name) {
    return glGetUniformLocation(self->program, name);
}

void shader_free(shader *self) {
    glDeleteProgram(self->program);
    glDeleteVertexArrays(1, &self->vertex_array);
}
