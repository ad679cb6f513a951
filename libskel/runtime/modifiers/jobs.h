/* What the kernels of the modifiers are given. A batch has one character, or as many as their width. */
#ifndef SKEL_MODIFIERS_JOBS_H
#define SKEL_MODIFIERS_JOBS_H

#include "modifiers/layout.h"

typedef struct posture_job {
    const skel_modifiers *modifiers;
    const skel_skeleton *skeleton;
    skel_ik_batch batch;
    modifier_state *const *states;
} posture_job;

/* In model space. */
typedef struct placed_collider {
    float start[3], axis[3];
    float inverse_square; /* of the axis; 0 for a sphere */
} placed_collider;

typedef struct spring_job {
    const spring_set *springs;
    skel_pose *pose;
    float *memory;
    bool starts;          /* tails are put at rest */
    skel_matrix *frames;  /* of the anchors, and then room for the joints' */
    skel_matrix *carries; /* for each center: from the model's space at the last step, as if it had not moved */
    placed_collider *colliders;
    skel_matrix model_from_world; /* without scale */
    float wind[3];
} spring_job;

#endif
