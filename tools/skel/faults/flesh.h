/* What each joint shows on screen, so that a fault can be judged by how far it moves that. */
#ifndef SKEL_TOOL_FLESH_H
#define SKEL_TOOL_FLESH_H

#include "scene/scene.h"

/* Towards the faces and the corners of a cube. */
enum { HULL_POINTS = 14 };

/* The outermost of the vertices that a joint moves, in its own space. Without a skin, they are the ends of its bones.
 */
typedef struct hull {
    vec3s points[HULL_POINTS];
    int count; /* 0 for a joint that shows nothing, as an IK control does; else HULL_POINTS */
} hull;

/* With a pose for looking at any time. */
typedef struct flesh {
    const skel_skeleton *skeleton;
    int joint_count;
    hull *hulls;
    bool *shows; /* for each joint: it or one below it has a hull */
    float size;  /* the longest side of the box around the hulls at rest */
    skel_pose *pose;
} flesh;

flesh flesh_of(const skel_asset *asset);
void flesh_free(flesh *self);

/* Samples `pose`, and returns the joints' matrices for the caller to free. */
skel_matrix *flesh_pose(const flesh *self, const skel_clip *clip, float seconds);

/* For each joint, whether it is `top` or below it. The caller frees it. */
bool *flesh_branch(const flesh *self, int top);

/* How far a joint would move what it carries, if it alone had another local transform. */
float flesh_shift(const flesh *self, const skel_matrix *model_from_joint, int joint, const skel_transform *other);

static inline int parent_of(const flesh *self, int joint) {
    return skel_skeleton_node(self->skeleton, joint).parent;
}

static inline vec3s point_moved(const skel_matrix *by, vec3s point) {
    skel_matrix_apply(by, point.raw, point.raw);
    return point;
}

#endif
