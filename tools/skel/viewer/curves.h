/* A node's transform in the numbers that artists read, now and over a whole clip. */
#ifndef SKEL_TOOL_CURVES_H
#define SKEL_TOOL_CURVES_H

#include "scene/scene.h"

enum { CURVE_POINTS = 200 };

typedef enum curve_part { PART_POSITION, PART_ROTATION, PART_SCALE, PART_COUNT } curve_part;

/* Rotation is Euler angles in degrees, turning about X, then Y, then Z. */
typedef struct readout {
    vec3s parts[PART_COUNT];
} readout;

/* Of the many angles that give a rotation, it takes those closest to `close_to`. */
readout readout_of(const skel_transform *transform, vec3s close_to);

/* Relative to the node's parent, in the scene's present pose. */
skel_transform local_transform(const scene *subject, int node);

/* A zeroed one has not been sampled. */
typedef struct curves {
    bool is_sampled;
    int clip, node;
    readout points[CURVE_POINTS]; /* from the clip's start to its end */
} curves;

/* Samples the scene's selection in its clip, unless that is what `self` holds. */
void curves_update(curves *self, const scene *subject);

#endif
