/* Where a rig's feet go in a baked clip, in even steps of time. */
#ifndef SKEL_FOOTPATH_H
#define SKEL_FOOTPATH_H

#include "bake/legs.h"

/* One point of a sole over one step, in model space, and lowered by its height. */
typedef struct sole_step {
    vec3 middle, velocity;
} sole_step;

typedef struct footpaths {
    size_t foot_count, step_count;
    float duration;
    sole_step (*steps)[SOLE_POINTS]; /* foot by foot */
} footpaths;

footpaths footpaths_of(load *ld, const rig *joints, const skel_clip *clip, const foot *feet, size_t foot_count);

static inline const sole_step *footpath_at(const footpaths *paths, size_t foot_index, size_t step) {
    return paths->steps[foot_index * paths->step_count + step];
}

/* When a step begins, or for the one after the last, the clip's end. */
static inline float footpath_time(const footpaths *paths, size_t step) {
    return (float)((double)paths->duration * (double)step / (double)paths->step_count);
}

#endif
