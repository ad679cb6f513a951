/* What one foot (foot.c) tells the body (feet.c). */
#ifndef SKEL_MODIFIERS_FOOTPRINT_H
#define SKEL_MODIFIERS_FOOTPRINT_H

#include "modifiers/ground.h"

/* A foot is planted when clips of this much weight say so. */
static const float planted_share = 0.95f;

/* How long the step takes that relieves a foot. */
static const float relief_seconds = 0.25f;

/* A foot as the clips have it, and then as it is to be shown. */
typedef struct footprint {
    vec3s hip, ankle;
    vec3s pivot, old_pivot;  /* the mark of its sole that is lowest, and the one that was */
    int mark;                /* the first of those */
    vec3s middle;            /* on the floor */
    vec3s side;              /* level */
    float shortest, longest; /* from the hip to the ankle */
    float slack, room;       /* as the clips have them */
    float lift, rise;        /* of its sole above the floor, and of its ground */
    float leeway, dip; /* how far up and down it may go with the hips, and not the ground; 0 while it is planted */
    versors turn;
} footprint;

/* How far a hip can rise before its leg is at its longest. The hips cannot help a leg that is nearly level, as in a
 * kick. */
static inline float slack_of(vec3s hip, vec3s ankle, float longest) {
    const vec3s reach = way(hip, ankle);
    return reach.y + sqrtf(glm_max(longest * longest - reach.x * reach.x - reach.z * reach.z, longest * longest / 4));
}

/* How far a hip can sink before its leg is at its shortest, or the ankle is above it. */
static inline float room_of(vec3s hip, vec3s ankle, float shortest) {
    const vec3s reach = way(hip, ankle);
    return -reach.y - sqrtf(glm_max(shortest * shortest - reach.x * reach.x - reach.z * reach.z, 0));
}

static inline void shift_foot(footprint *print, vec3s by) {
    print->ankle = glms_vec3_add(print->ankle, by), print->middle = glms_vec3_add(print->middle, by);
    print->pivot = glms_vec3_add(print->pivot, by), print->old_pivot = glms_vec3_add(print->old_pivot, by);
}

static inline vec3s carried(const subject *of, const float *point) {
    return point_by(&of->model_from_old, vector_of(point));
}

void skel_foot_find_print(const feet *self, const leg *each, const skel_matrix *model_from_joint,
                          const foot_state *state, footprint *out);

/* `is_spare` is whether enough other feet are down. Puts the ankle of `print` where it is to be. */
void skel_foot_place(const feet *self, const leg *each, const subject *of, bool is_fresh, bool is_spare,
                     footprint *print, foot_state *state);

#endif
