/* A node's transform in the numbers that artists read, now and over a whole clip. */
#ifndef SKEL_TOOL_CURVES_H
#define SKEL_TOOL_CURVES_H

#include "stage/playback.h"

enum { MOST_CURVE_POINTS = 1200 };

typedef enum curve_part { PART_POSITION, PART_ROTATION, PART_SCALE, PART_COUNT } curve_part;

extern const char *const part_names[PART_COUNT];

/* Rotation is Euler angles in degrees, turning about X, then Y, then Z. */
typedef struct readout {
    vec3s parts[PART_COUNT];
} readout;

/* Of the many angles that give a rotation, it takes those closest to `close_to`. */
readout readout_of(const skel_transform *transform, vec3s close_to);

/* In the scene's present pose: relative to the node's parent, and in the world, where the model is at `placement`. */
skel_transform local_transform(const scene *subject, int node);
skel_transform world_transform(const scene *subject, int node, const skel_matrix *placement);

/* Which curves are wanted of a playback. */
typedef struct curve_request {
    int node;
    bool is_in_world;
    float from, duration; /* in seconds from its clip's start */
    skel_matrix placement;
} curve_request;

/* A zeroed one has not been sampled. */
typedef struct curves {
    curve_request asked;
    const skel_clip *clip;
    playback_controls controls;
    int count;
    readout points[MOST_CURVE_POINTS]; /* evenly over the duration: one for each frame, as far as there is room */
} curves;

/* Samples the curves, unless they are what `self` holds. */
void curves_update(curves *self, const playback *play, const curve_request *asked);

/* The point that is nearest to a share of the duration. */
const readout *curves_at(const curves *self, float share);

#endif
