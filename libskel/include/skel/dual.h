/* Dual quaternion skinning, under which a twisted or bent limb keeps its volume. Nothing here allocates or locks.
 *
 * Scale, shear and mirrors are kept: a vertex with one influence lands where linear blending puts it, and so does one
 * whose influences turn alike. */
#ifndef SKEL_DUAL_H
#define SKEL_DUAL_H

#include <skel/mesh.h>

SKEL_BEGIN_C

/* One entry of a palette. Quaternions are x, y, z, w. A shader for rigid joints needs only `real` and `dual`. */
typedef struct skel_dual_quat {
    float real[4];    /* the rotation */
    float dual[4];    /* half the translation, times `real` */
    float axes[3][4]; /* half of each of the matrix's first three columns, times `real`; they carry its scale */
} skel_dual_quat;

/* Converts `count` entries of a palette from skel_skin_palette. */
SKEL_API void skel_palette_to_dual(const skel_matrix *palette, int count, skel_dual_quat *out);

/* Does what skel_mesh_skin does, with such a palette. */
SKEL_API void skel_mesh_skin_dual(const skel_mesh *mesh, const skel_dual_quat *palette, const float *morph_weights,
                                  float *positions, float *normals);

SKEL_END_C

#endif
