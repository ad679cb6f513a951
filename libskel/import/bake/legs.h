/* Finds a rig's feet by its shape: the ends of limbs that carry skin and reach down to the ground. */
#ifndef SKEL_LEGS_H
#define SKEL_LEGS_H

#include "bake/rig.h"

/* A foot rolls from one to the other. */
enum { HEEL, TOE, SOLE_POINTS };

typedef struct sole_point {
    int32_t joint;
    vec3 offset;  /* in the joint's space */
    float height; /* above the sole when the body stands, if a skin tells */
} sole_point;

typedef struct foot {
    int32_t joint; /* after which its contacts are named: the ankle */
    sole_point points[SOLE_POINTS];
} foot;

typedef struct legs {
    LIST(foot) feet;
    float length;  /* how high the body stands: the measure of all lengths and speeds of a gait */
    float forward; /* along Z: the way that a model faces */
    bool has_skin;
    bool stands_on_origin; /* so the ground is known to be at a height of 0 */
} legs;

/* It looks at the meshes, so it must come before they are baked. */
legs legs_of(load *ld, const rig *joints);

/* A foot that is no more than the origin of a joint. */
static inline foot foot_at(int32_t joint) {
    return (foot){joint, {{.joint = joint}, {.joint = joint}}};
}

#endif
