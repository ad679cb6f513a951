/* One mesh on the GPU. */
#ifndef SKEL_GL_GEOMETRY_H
#define SKEL_GL_GEOMETRY_H

#include "table.h"

enum {
    BUFFER_INDICES,
    BUFFER_POSITIONS,
    BUFFER_NORMALS,
    BUFFER_COLORS,
    BUFFER_TANGENTS,
    BUFFER_INFLUENCES,
    BUFFER_DELTA_RANGES,
    BUFFER_FIRST_UV,
    BUFFER_COUNT = BUFFER_FIRST_UV + SKEL_MAX_UV_SETS
};

/* A zeroed one can be freed. */
typedef struct geometry {
    skel_mesh_data data;
    unsigned features;   /* of its influences and morphs */
    bool skinned_on_cpu; /* each instance then brings its own positions and normals */
    GLuint vertex_array;
    GLuint buffers[BUFFER_COUNT];
    table further_influences, deltas;
} geometry;

/* Free `self` even if this fails. */
bool skel_gl_geometry_create(geometry *self, const skel_gl_renderer *renderer, const skel_mesh *mesh, bool cpu_skinning,
                             skel_error *error);

void skel_gl_geometry_free(geometry *self, const skel_gl_renderer *renderer);

void skel_gl_geometry_bind(const geometry *self);

/* Points an attribute of the bound geometry at tightly packed floats, from byte `offset` of `buffer` on. */
void skel_gl_point_attribute(int attribute, int size, GLuint buffer, size_t offset);

/* An offset into a buffer, in the form that OpenGL takes it. */
static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
