/* Turns the index tuples of a primitive's corners into vertices. */
#ifndef SKEL_CORNERS_H
#define SKEL_CORNERS_H

#include "collada/shape.h"

typedef enum role {
    ROLE_NORMAL,
    ROLE_COLOR,
    ROLE_TANGENT,
    ROLE_BINORMAL,
    ROLE_FIRST_UV,
    ROLE_COUNT = ROLE_FIRST_UV + SKEL_MAX_UV_SETS
} role;

typedef struct feed {
    const source *source; /* NULL if the primitive has none */
    size_t offset;
} feed;

/* Where one primitive's corners get their attributes. */
typedef struct feeds {
    const element *primitive;
    size_t stride, point_offset;
    feed by_role[ROLE_COUNT];
    int8_t first_uv_set;
    bool has_gaps; /* some attribute was missing or not finite */
} feeds;

/* Reads a primitive's inputs, and numbers UV sets that the shape has not had yet in its mesh's layout. */
feeds feeds_of(reader *r, shape *of, const element *primitive);

/* Fails if the mesh has no such point. */
uint32_t corner_vertex(indexer *work, feeds *from, const int32_t *corner);

#endif
