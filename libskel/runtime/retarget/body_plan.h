/* How one humanoid's trunk and limbs follow another's. This part of a retarget works in model space, on a few dozen
 * joints: the body's parts, and all that is above and between them.
 *
 * A joint's *turn* is its rotation away from the stance of stance.h. Turns mean the same on every rig. */
#ifndef SKEL_BODY_PLAN_H
#define SKEL_BODY_PLAN_H

#include "retarget/stance.h"

/* Slot 0 is the model itself, and a parent's slot comes before its children's. */
enum { MOST_BODY_SLOTS = 128 };

/* The turns of a pose are those of the source's slots, and then those of the target's thighs and shins. */
enum { LEG_TURNS = MOST_BODY_SLOTS, MOST_TURNS = LEG_TURNS + 4 };

typedef struct source_slot {
    int32_t joint;
    uint8_t parent;
    bool is_placed;      /* its position is needed */
    float parent_scale;  /* in model space */
    versors from_stance; /* the inverse of its rotation there */
} source_slot;

typedef enum slot_rule {
    RULE_FIXED,   /* it stays as it is in its parent */
    RULE_FOLLOW,  /* it takes turn `a` */
    RULE_BLEND,   /* it goes `share` of the way from turn `a` to turn `b` */
    RULE_TWIST_X, /* the same, but only about that axis of the stance */
    RULE_TWIST_Y
} slot_rule;

typedef enum slot_place {
    PLACE_UNNEEDED,
    PLACE_IN_PARENT,
    PLACE_CARRIED, /* it is at `offset` from `carrier`, whatever its parent does */
    PLACE_HIPS,
    PLACE_ROOT
} slot_place;

typedef struct target_slot {
    int32_t joint;
    uint8_t parent, rule, a, b, place, carrier;
    float share, parent_scale;
    versors rotation; /* in the stance; of a fixed one, in its parent */
    vec3s translation, offset;
} target_slot;

/* Slots of the source. A leg that lacks a joint has the one before it. */
typedef struct source_leg {
    uint8_t thigh, shin, foot;
    bool has_foot;
} source_leg;

typedef struct body_plan {
    stance theirs, ours;
    float ratio;        /* of our legs to theirs */
    vec3s shift;        /* from a point of the source, once scaled, to the target's */
    uint8_t hips, root; /* slots of the source; 0 for no root that travels */
    vec3s root_shift;
    source_leg legs[2];
    int source_count, target_count;
    source_slot sources[MOST_BODY_SLOTS];
    target_slot targets[MOST_BODY_SLOTS];
} body_plan;

/* Gives the target's joints their slots and, by body part, their matches. Returns false if there are more
 * than MOST_BODY_SLOTS joints in the way. */
bool skel_body_plan(plan_rig *source, plan_rig *target, body_plan *out);

/* A joint in its parent, or in model space. */
typedef struct rigid {
    versors rotation;
    vec3s translation;
} rigid;

/* Converts local transforms, one for each slot but the first (body_pose.c). */
void skel_body_pose(const body_plan *plan, const rigid *source, rigid *target);

#endif
