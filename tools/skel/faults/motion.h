/* Finds the places where a clip does not move smoothly. */
#ifndef SKEL_TOOL_MOTION_H
#define SKEL_TOOL_MOTION_H

#include "scene/scene.h"

/* A joint that jumps, by a turn or else by a move. */
typedef struct jump {
    float seconds; /* from the clip's start */
    float degrees, metres;
    float severity; /* 1 for the least that counts, and 0 for no jump at all */
} jump;

typedef struct joint_faults {
    int pop_count;
    jump worst_pop;
    jump seam; /* from the clip's end back to its start */
} joint_faults;

/* Fills in `out` for each joint. Returns whether the clip's ends are so alike that it seems meant to loop. */
bool motion_survey(const scene *subject, int clip_index, joint_faults *out);

#endif
