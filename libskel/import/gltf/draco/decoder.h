/* Draco's decoder, for C. Nothing here throws, or calls what could jump out of a load. */
#ifndef SKEL_DRACO_DECODER_H
#define SKEL_DRACO_DECODER_H

#include <skel/base.h>

SKEL_BEGIN_C

typedef struct draco_mesh draco_mesh;

typedef struct draco_counts {
    size_t faces, points;
} draco_counts;

/* What the start of a stream claims, by which the decoder will allocate. False unless it is a mesh of version 2.2. */
bool draco_peek(const void *bytes, size_t size, draco_counts *claimed);

/* NULL on failure, with the reason in `cause`. */
draco_mesh *draco_decode(const void *bytes, size_t size, draco_counts *found, char *cause, size_t cause_size);
void draco_free(draco_mesh *mesh);

/* Writes three for each face. */
void draco_indices(const draco_mesh *mesh, uint32_t *out);

/* Writes `size` numbers of a glTF component type for each point. False if the mesh has no such attribute, or if its
 * numbers do not fit the type. */
bool draco_attribute(const draco_mesh *mesh, uint32_t id, int type, uint32_t size, void *out);

SKEL_END_C

#endif
