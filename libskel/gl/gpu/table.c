#include "table.h"

/* As skel_fetch in skinning.glsl has it. */
enum { ROW_TEXELS = 1024 };

static const struct {
    GLint stored;
    GLenum given;
} formats[] = {[1] = {GL_R32F, GL_RED}, [2] = {GL_RG32F, GL_RG}, [4] = {GL_RGBA32F, GL_RGBA}};

bool skel_gl_table_create(table *self, const skel_gl_renderer *renderer, size_t texel_count, int channels,
                          const char *contents, skel_error *error) {
    size_t capacity = (size_t)renderer->max_texture_size * ROW_TEXELS;
    if (texel_count > capacity)
        return skel_fail(error, SKEL_ERROR_GRAPHICS, NULL, "%s take %zu texels, but this GPU has room for %zu",
                         contents, texel_count, capacity);
    if (texel_count == 0) texel_count = 1;
    *self = (table){.channels = channels,
                    .width = texel_count < ROW_TEXELS ? (int)texel_count : ROW_TEXELS,
                    .height = (int)((texel_count + ROW_TEXELS - 1) / ROW_TEXELS)};
    self->values = skel_gl_allocate(&renderer->allocator, (size_t)self->width * (size_t)self->height,
                                    (size_t)channels * sizeof(float), error);
    if (!self->values) return false;

    glGenTextures(1, &self->texture);
    skel_gl_begin_upload(self->texture);
    /* Under the default filters a float texture counts as incomplete, even when it is only fetched from. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return true;
}

void skel_gl_table_upload(const table *self, size_t texel_count) {
    GLsizei rows = (GLsizei)((texel_count + ROW_TEXELS - 1) / ROW_TEXELS);
    skel_gl_begin_upload(self->texture);
    /* Replacing the whole image lets the driver go on without waiting for draws that still read the old one. */
    glTexImage2D(GL_TEXTURE_2D, 0, formats[self->channels].stored, self->width, rows, 0, formats[self->channels].given,
                 GL_FLOAT, self->values);
}

void skel_gl_table_finish(table *self, const skel_gl_renderer *renderer) {
    skel_gl_table_upload(self, (size_t)self->width * (size_t)self->height);
    skel_gl_release(&renderer->allocator, self->values);
    self->values = NULL;
}

void skel_gl_table_free(table *self, const skel_gl_renderer *renderer) {
    glDeleteTextures(1, &self->texture);
    skel_gl_release(&renderer->allocator, self->values);
}
