/* Seeded random rigs. Joint i is called "j<i>", and one clip runs from 0 to 2 seconds. */
#ifndef TEST_RIGS_H
#define TEST_RIGS_H

#include "support/dae.h"

typedef struct rig_recipe {
    uint64_t seed;
    int joint_count;
    bool scales;        /* unevenly, with mirrors and skews, and so with shear */
    bool is_one_chain;  /* rather than a random tree */
    int triangle_count; /* of a mesh that is skinned to the joints; 0 for none */
    int influences;     /* of each vertex */
    bool scatters;      /* neighbouring vertices follow unrelated joints */
} rig_recipe;

/* Each joint gets one of: no animation, matrix keys, or channels with linear, step and Bezier keys at its own times. */
dae random_rig(rig_recipe recipe);

#endif
