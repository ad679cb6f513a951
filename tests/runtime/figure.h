/* Stick figures that all do the same dance, whatever their proportions, axes and names. */
#ifndef TEST_FIGURE_H
#define TEST_FIGURE_H

#include "support/joints.h"

enum { HIPS, SPINE, CHEST, UPPER_ARM, HAND, THIGH, FOOT, FIGURE_JOINTS };

typedef struct figure {
    const char *prefix;  /* of every joint's name */
    float legs, arms;    /* lengths; the hips are `legs` high, and travel twice that in the dance's second */
    uint64_t axes;       /* a seed for each joint's own axes; 0: those of the model */
    float arm_droop;     /* in the bind pose, in radians */
    int quarter_turns;   /* of the whole figure and its dance, about Y */
    bool in_centimetres; /* its joints are scaled by 0.01 */
    bool is_sunk;        /* it is bound with its hips at the origin */
    bool z_up, no_skin, no_chest;
    bool jumps;  /* its keys are steps */
    bool dances; /* its file has the clip, and its nodes are at the first key, which is not the bind pose */
} figure;

const char *figure_joint_name(int joint);

/* Where the dance has a joint at a time from 0 to 1; a negative time gives the bind pose. */
skel_matrix figure_joint(figure of, int joint, double time);

/* Its skin has one vertex at each joint, and two more. */
dae figure_file(figure of);
skel_asset *figure_import(figure of);

/* Imports `model` with the options' further files, which are named by an index into `others`: "0", "1". */
skel_asset *figure_import_with(figure model, const figure *others, skel_import_options options, text *warnings,
                               skel_error *error);

#endif
