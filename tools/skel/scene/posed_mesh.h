/* One instance of a scene, skinned on the CPU. */
#ifndef SKEL_TOOL_POSED_MESH_H
#define SKEL_TOOL_POSED_MESH_H

#include "box.h"
#include "scene.h"

typedef struct posed_mesh {
    skel_instance instance;
    skel_mesh_data data;
    skel_matrix *palette;
    vec3s *positions; /* in model space */
} posed_mesh;

/* Skins an instance in the scene's present pose. */
posed_mesh posed_mesh_create(const scene *subject, int instance);

void posed_mesh_free(posed_mesh *self);

/* Grows `bounds` over the vertices that the parts of one primitive use. */
void posed_mesh_bound(const posed_mesh *self, skel_primitive primitive, box *bounds);

/* Grows `bounds` over all that an instance draws in the scene's present pose. */
void posed_mesh_bound_all(const scene *subject, int instance, box *bounds);

/* Whether skinning has mirrored a triangle, so that its corners now run clockwise from the front. */
bool posed_mesh_mirrors(const posed_mesh *self, const uint32_t corners[3]);

#endif
