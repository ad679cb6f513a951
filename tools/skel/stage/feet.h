/* Fits a pose that was made on a level floor to a terrain. */
#ifndef SKEL_TOOL_FEET_H
#define SKEL_TOOL_FEET_H

#include "heights.h"
#include "scene/box.h"

#include <skel/pose.h>

enum { MAX_LEGS = 8 };

typedef struct feet {
    const skel_skeleton *skeleton;
    const heights *land;
    float floor; /* the height that the clips were made to stand on */
    int leg_count;
    struct leg {
        int hip, knee, ankle;
    } legs[MAX_LEGS];
} feet;

/* A leg ends at the topmost joint of a chain whose name has "foot" or "ankle" in it. */
feet feet_find(const skel_skeleton *skeleton, const heights *land);

/* How far the terrain is above the floor at a place. */
float feet_ground_rise(const feet *self, vec3s place);

/* Lowers or lifts the body, bends the legs and tilts the feet of a character whose model space starts at `position`.
 * `model_from_joint` goes with `pose`, and both change. Threads may share `self`. */
void feet_plant(const feet *self, vec3s position, skel_pose *pose, skel_matrix *model_from_joint);

#endif
