/* A lane: one joint or track of a clip that is being baked, with its share of the tolerance. */
#ifndef SKEL_LANE_H
#define SKEL_LANE_H

#include "bake/rig.h"
#include "evaluate/motion.h"

/* The parts of a transform are numbered as a block's streams are. */
static inline float *part_of(const skel_transform *transform, int part) {
    return (float *)transform + stream_first_plane(part);
}

typedef struct lane {
    motion *motion; /* NULL if it stays at its constant */

    /* How many metres something can move for each unit by which a part is off. Errors are sums over the parts. */
    float levers[STREAM_COUNT];
    float matrix_lever; /* the same for the 3x3 matrix that the parts make */

    float budget, spent; /* in metres, or for a track that is no morph weight, in its own unit */
} lane;

/* A clip's lanes and the transforms that they have where they do not move: joints first, then tracks. */
typedef struct lane_set {
    lane *lanes;
    skel_transform *constants;
    float size, tolerance; /* in metres */
    float magnification;   /* of the joints' errors, by the nodes that place skins */
} lane_set;

/* The size, in metres, from which a clip's default tolerance follows (size.c). */
float size_of_clip(load *ld, const rig *joints, const lane *lanes);

/* Finds what a clip moves, and shares the tolerance out so that no chain of joints can add up to more (budget.c). */
lane_set lanes_of_clip(load *ld, const rig *joints, const doc_clip *clip);

/* How far things move if a joint's 3x3 matrix is `played` in place of `exact` (error.c). */
float matrix_error(const lane *of, const skel_matrix *played, const skel_matrix *exact);

/* The most that the spending of the joints can add up to along a chain, and of the morph weights on a mesh, in metres.
 */
float chain_error(load *ld, const rig *joints, const lane_set *set);
float morph_error(const rig *joints, const lane_set *set);

/* Plays a baked clip against the exact motion, and returns the farthest that a joint's burden is off, or
 * INFINITY if finding that out would take more than linear time. It stops once that is above `enough` (measure.c). */
float measure_error(load *ld, const rig *joints, const doc_clip *clip, const lane_set *set, const skel_clip *baked,
                    float enough);

#endif
