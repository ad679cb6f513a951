/* An array of floats in a texture, which a shader reads with skel_fetch. OpenGL ES 3.0 has no buffer textures. */
#ifndef SKEL_GL_TABLE_H
#define SKEL_GL_TABLE_H

#include "context.h"

/* A zeroed one can be freed. */
typedef struct table {
    GLuint texture;
    int channels, width, height;
    void *values; /* for the owner to fill before each upload */
} table;

/* Makes room for `texel_count` texels of 1, 2 or 4 floats. `contents` names them in the error if they are too many. */
bool skel_gl_table_create(table *self, const skel_gl_renderer *renderer, size_t texel_count, int channels,
                          const char *contents, skel_error *error);

/* Uploads the rows that hold the first `texel_count` texels. */
void skel_gl_table_upload(const table *self, size_t texel_count);

/* Uploads a table that will not change again, and frees its `values`. */
void skel_gl_table_finish(table *self, const skel_gl_renderer *renderer);

void skel_gl_table_free(table *self, const skel_gl_renderer *renderer);

#endif
