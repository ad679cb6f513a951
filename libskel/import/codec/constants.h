/* Numbers that keep one value through a page. Those that have it anyway, as at rest, cost nothing. */
#ifndef SKEL_CONSTANTS_H
#define SKEL_CONSTANTS_H

#include "codec/spline.h"

/* Whole bundles. Their sizes are multiples of 4. */
typedef LIST(uint32_t) bundle_list;

/* Appends zeros for a bundle, with room after it for what a row's reader may load. */
char *bundles_extend(load *ld, bundle_list *to, size_t size);

static inline bundle_run run_of(const bundle_list *list) {
    return list->count ? (bundle_run){(const bundle *)list->items, (const bundle *)(list->items + list->count)}
                       : (bundle_run){NULL, NULL};
}

/* How much of a pose some bundles need. */
typedef struct pose_reach {
    uint32_t plane_count, turned_count;
} pose_reach;

static inline void reach_number(pose_reach *reach, uint32_t index, uint32_t number) {
    if (planes_through(number) > reach->plane_count) reach->plane_count = planes_through(number);
    if (number < PLANE_TRANSLATION && index >= reach->turned_count) reach->turned_count = index + 1;
}

/* Whether a number stays within what it is allowed of one value. If so, writes the cheapest such value. */
bool spline_settles(const spline *of, uint32_t number, float *value);

typedef struct constant {
    uint32_t index, number;
    float value;
} constant;

typedef LIST(constant) constant_list;

/* Lists the numbers of a spline that settle and must be stored, and notes their errors. */
void find_constants(load *ld, spline *of, constant_list *found, pose_reach *reach);

/* The same for a lane that has no keys, which is stored exactly. */
void find_fixed_constants(load *ld, const rest_pose *rest, uint32_t index, const skel_transform *value,
                          constant_list *found, pose_reach *reach);

void pack_constants(load *ld, const constant_list *list, uint32_t joint_count, bundle_list *out);

#endif
