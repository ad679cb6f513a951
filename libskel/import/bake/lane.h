/* A lane: one joint or track of a clip that is being baked, with its share of the tolerance. */
#ifndef SKEL_LANE_H
#define SKEL_LANE_H

#include "bake/touched.h"
#include "evaluate/motion.h"

/* The parts of a transform are numbered from STREAM_ROTATION. */
static inline float *part_of(const skel_transform *transform, int part) {
    return (float *)transform + stream_first_plane(part);
}

typedef struct lane {
    uint32_t index; /* of its joint, or the rig's joint count plus that of its track */
    int32_t parent; /* the lane of a joint's parent, or SKEL_NONE */
    motion *motion; /* NULL if it stays at its constant */

    /* How many metres something can move for each unit by which a part is off. Errors are sums over the parts. */
    float levers[STREAM_COUNT];
    float matrix_lever; /* the same for the 3x3 matrix that the parts make */

    /* In metres, or for a track that is no morph weight, in its own unit. */
    float budget, spent;
    float noise; /* the rounding of floats, which no budget is below */
} lane;

static inline bool lane_has_keys(const lane *of) {
    return of->motion && motion_breaks(of->motion)->count;
}

/* A clip's lanes and the transforms that they have where they do not move: joints first, then tracks. */
typedef struct lane_set {
    const rig *joints;
    uint32_t joint_count; /* of those that have lanes */

    /* Both NULL if all have. If not, each lane also answers for its subtree, and the last of those is the model's. */
    const subtree *subtrees;
    const uint32_t *places;

    lane *lanes;
    skel_transform *constants;
    float size, tolerance; /* in metres */
    float magnification;   /* of the joints' errors, by the nodes that place skins */
} lane_set;

static inline size_t lane_count(const lane_set *set) {
    return set->joint_count + set->joints->tracks.count;
}

/* SKEL_NONE if the joint has none, and so stays at rest. */
static inline int32_t lane_of_joint(const lane_set *set, uint32_t joint) {
    const uint32_t at = set->places ? set->places[joint] : joint;
    return at < set->joint_count && set->lanes[at].index == joint ? (int32_t)at : SKEL_NONE;
}

/* Finds what clip `index` of the document moves, and shares the tolerance out so that no chain of joints can add up to
 * more. The result holds until the finder's next use (budget.c). */
lane_set lanes_of_clip(load *ld, joint_finder *finder, size_t index, const doc_clip *clip);

/* The most that the spending of the joints can add up to along a chain, and of the morph weights on a mesh, in metres.
 */
float chain_error(load *ld, const lane_set *set);
float morph_error(const lane_set *set);

/* ---- Errors: how far things move if one thing is `played` in place of the `exact` one (error.c) ---- */

/* Of a joint's 3x3 matrix. */
float matrix_error(const lane *of, const skel_matrix *played, const skel_matrix *exact);

/* Of a transform, judged by its matrix. */
float whole_error(const lane *of, const skel_transform *played, const skel_transform *exact);

/* The same, but part by part unless there is shear. */
float transform_error(const lane *of, const skel_transform *played, const skel_transform *exact);

/* A lerp, with a quick stand-in for slerp. The two rotations have the same sign. */
skel_transform straight_between(const skel_transform *a, const skel_transform *b, float fraction);

/* A bound on what that stand-in adds. */
float slerp_error(const lane *of, const skel_transform *a, const skel_transform *b);

/* The distance between one part of two transforms. */
static inline float part_distance(const skel_transform *a, const skel_transform *b, int part) {
    return part == STREAM_ROTATION ? glm_vec4_distance(part_of(a, part), part_of(b, part))
                                   : glm_vec3_distance(part_of(a, part), part_of(b, part));
}

static inline float squared_shear(const skel_transform *transform) {
    return glm_vec3_norm2(in(transform->shear));
}

/* Negates a rotation if that brings it nearer to `close_to`'s. */
static inline void align_rotation(skel_transform *transform, const skel_transform *close_to) {
    if (glm_vec4_dot(transform->rotation, in(close_to->rotation)) < 0) glm_vec4_negate(transform->rotation);
}

#endif
