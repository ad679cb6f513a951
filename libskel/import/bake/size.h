/* The size of what a clip moves, from which its default tolerance follows.
 *
 * One box around it all would let a bird on the horizon, or a turning sky, loosen the tolerance of the character in
 * front. So it is measured body by body, and characters count before scenery. A body is a skeleton, a mesh that morphs,
 * or any other moving node with the nodes below it. */
#ifndef SKEL_SIZE_H
#define SKEL_SIZE_H

#include "bake/rig.h"

enum { OF_SCENERY, OF_CHARACTERS, BODY_KINDS };

/* Of some moving joints of one body, in model space at rest. */
typedef struct body_size {
    box joints, carried;     /* around them all, and around those that carry vertices */
    float below[BODY_KINDS]; /* the longest side of the other bodies that hang from them */
} body_size;

body_size size_of_joint(const rig *joints, uint32_t joint);

/* Adds that of a joint and all below it to its parent's. */
void size_add_child(const rig *joints, uint32_t child, const body_size *size, body_size *to);

struct lane_set;

/* In metres. */
float size_of_clip(load *ld, const struct lane_set *set);

#endif
