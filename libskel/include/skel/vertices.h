/* Writes meshes and palettes in the layout of another renderer. Nothing here allocates or locks. */
#ifndef SKEL_VERTICES_H
#define SKEL_VERTICES_H

#include <skel/mesh.h>

SKEL_BEGIN_C

/* What a mesh lacks is written as the value in brackets. */
typedef enum skel_attribute_kind {
    SKEL_ATTRIBUTE_POSITION, /* 3 components */
    SKEL_ATTRIBUTE_NORMAL,   /* 3 */
    SKEL_ATTRIBUTE_TANGENT,  /* 4 (1, 0, 0, 1) */
    SKEL_ATTRIBUTE_COLOR,    /* 4 (1, 1, 1, 1) */
    SKEL_ATTRIBUTE_UV,       /* 2 (0, 0) */
    SKEL_ATTRIBUTE_ENTRIES,  /* 4: the palette entries of the heaviest influences (0, 0, 0, 0) */
    SKEL_ATTRIBUTE_WEIGHTS   /* 4: their weights, which sum to 1, as integers too (1, 0, 0, 0) */
} skel_attribute_kind;

/* Integers hold entries as they are, and colours and weights with their largest value for 1. The rest need floats. */
typedef enum skel_component { SKEL_COMPONENT_FLOAT, SKEL_COMPONENT_UINT8, SKEL_COMPONENT_UINT16 } skel_component;

/* One member of the caller's vertex. */
typedef struct skel_attribute {
    skel_attribute_kind kind; /* what to write */
    size_t offset;            /* bytes into a vertex */
    skel_component component; /* the type of each of its numbers */
    int uv_set;               /* for SKEL_ATTRIBUTE_UV */
} skel_attribute;

/* Writes `count` attributes of every vertex, `stride` bytes apart, and leaves the bytes between them alone. Returns
 * false, and writes nothing, if the palette has more entries than the chosen component can number. */
SKEL_API bool skel_mesh_write_vertices(const skel_mesh *mesh, const skel_attribute *attributes, int count,
                                       size_t stride, void *vertices, skel_error *error);

/* Returns false, and writes nothing, for more than 65,535 vertices: index 65,535 restarts a primitive in most APIs. */
SKEL_API bool skel_mesh_write_indices16(const skel_mesh *mesh, uint16_t *indices, skel_error *error);

/* Each is of a matrix that acts on column vectors. */
typedef enum skel_matrix_layout {
    SKEL_MATRIX_ROWS_3X4,    /* 12 floats, as in skel_matrix */
    SKEL_MATRIX_COLUMNS_3X4, /* 12 floats, the translation last: GLSL's mat4x3 */
    SKEL_MATRIX_ROWS_4X4,    /* 16 floats: raylib's Matrix */
    SKEL_MATRIX_COLUMNS_4X4  /* 16 floats, the translation at 12 to 14: OpenGL, GLM, cglm and DirectXMath */
} skel_matrix_layout;

/* Writes `count` matrices, one after another. `out` must not overlap them. */
SKEL_API void skel_palette_write(const skel_matrix *palette, int count, skel_matrix_layout layout, float *out);

SKEL_END_C

#endif
