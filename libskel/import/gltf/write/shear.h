/* glTF has no shear, but any matrix is a rotation, a scale and another rotation, which two nodes can hold. */
#ifndef SKEL_GLTF_SHEAR_H
#define SKEL_GLTF_SHEAR_H

#include "gltf/write/writer.h"

typedef struct split {
    skel_transform outer, inner; /* `inner` only turns */
} split;

/* Of the many solutions, finds one near `close_to`, which may be NULL. */
split split_transform(const skel_transform *whole, const split *close_to);

/* Whether a transform that does not move has more shear than the rounding of a file's numbers leaves. */
bool needs_split(const load *ld, const skel_transform *local);

/* Fills in `is_split`, from the nodes at rest and in every clip. */
void choose_splits(gltf_writer *w);

/* The channels of a split node. Its translation is that of the whole. */
typedef struct split_curves {
    curve rotation, scale, inner_rotation;
} split_curves;

/* Has keys at `frames` and wherever else the error needs them, or one key for `constant` if the lane does not move. */
split_curves split_motion(load *ld, const lane *of, const break_list *frames, const skel_transform *constant,
                          const split *rest);

#endif
