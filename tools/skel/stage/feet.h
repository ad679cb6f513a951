/* Stands a pose that was made on a level floor on a terrain, by the library's feet. */
#ifndef SKEL_TOOL_FEET_H
#define SKEL_TOOL_FEET_H

#include "heights.h"
#include "scene/box.h"

#include <skel/modifiers.h>

/* A zeroed one can be freed. */
typedef struct feet {
    const skel_asset *asset;
    const heights *land;
    float floor;           /* the height that the clips were made to stand on */
    skel_modifiers *found; /* for an asset that has no feet of its own; NULL if it has no legs either */
} feet;

feet feet_find(const skel_asset *asset, const heights *land);
void feet_free(feet *self);

/* How far the terrain is above the floor at a place. */
float feet_ground_rise(const feet *self, vec3s place);

/* For a character whose model space starts at `position`. `model_from_joint` goes with `pose`, and both change. Threads
 * may share `self`, but not `work`. */
void feet_plant(const feet *self, skel_crowd *work, vec3s position, skel_pose *pose, skel_matrix *model_from_joint);

#endif
