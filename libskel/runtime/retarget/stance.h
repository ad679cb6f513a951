/* Stands a humanoid in the one pose that all share: upright in a T, facing +Z, with its palms down and its soles flat.
 * Whatever pose each of two rigs was built in, they can then be compared. */
#ifndef SKEL_STANCE_H
#define SKEL_STANCE_H

#include "retarget/reference.h"

/* A leg in that pose. Its lengths are in metres. */
typedef struct leg_shape {
    vec3s hip;         /* from the point between the legs */
    float thigh, shin; /* a leg with no knee is all thigh */
    vec3s toes;        /* from the ankle; zero if it has none */
} leg_shape;

typedef struct stance {
    versors facing; /* the turn about Y from +Z to the way that the rig faces */
    vec3s spot;     /* on the ground, between its legs */
    vec3s pelvis;   /* the point between its legs, from its hips joint */
    leg_shape legs[2];
    float leg;          /* the mean of thigh and shin together */
    float ankle_height; /* above the soles */
    float ground;
} stance;

/* Gives each joint the `alignment` that takes it there. */
stance skel_rig_stand(plan_rig *rig);

/* The joints after `top` on the way down to `last`, with that. If the hierarchy does not lead from the one to the
 * other, they start after where the two branches meet. Returns how many, of at most MOST_IN_CHAIN. */
enum { MOST_IN_CHAIN = 16 };
int skel_rig_chain(const plan_rig *rig, int32_t top, int32_t last, int32_t *chain);

/* A part, or else the nearest one towards the hips that the body has. */
int skel_rig_part_or_carrier(const plan_rig *rig, int part);

/* The part that carries another. */
static inline int carrier_of(int part) {
    const int first = part >= SHOULDER + SIDE_PARTS ? SIDE_PARTS : 0, own = part - first;
    if (own == SHOULDER) return SKEL_BODY_CHEST;
    if (own == UPPER_LEG) return SKEL_BODY_HIPS;
    return own >= THUMB && (own - THUMB) % FINGER_PARTS == 0 ? first + HAND : part - 1;
}

#endif
