/* Plans a bundle: which channels go together, how wide their rows are, and the base and step of each. */
#ifndef SKEL_GROUPS_H
#define SKEL_GROUPS_H

#include "codec/pack.h"

/* A segment's rows are its first key, and then its waves. */
typedef struct channel {
    spline *spline;
    uint32_t number;
    uint16_t place;
    bool needs_bend[BEND_COUNT];
    float wanted_step;
    float low[LONGEST_SEGMENT], high[LONGEST_SEGMENT]; /* of each row, over all segments */
    double levels;                                     /* how many it needs for all of a segment's rows together */
    uint32_t scale;
} channel;

typedef struct planned_group {
    channel channels[GROUP_SIZE];
    uint8_t widths[WIDTH_OF_WAVES + LONGEST_SEGMENT - 1];
} planned_group;

typedef struct bundle_plan {
    bundle header; /* with no times yet */
    planned_group *groups;
    float waves[LONGEST_SEGMENT][LONGEST_SEGMENT - 1]; /* at each frame of a segment */
} bundle_plan;

/* The count in its header is 0 if nothing moves, or if waves were asked for and some group needs floats. */
bundle_plan plan_bundle(load *ld, const pack_job *job, const sheet *from, uint32_t segment_length);

/* The last segment may reach past the last frame. A point reflection there carries the slope on. */
static inline float channel_key(const channel *of, size_t frame) {
    const spline_frame *frames = of->spline->frames.items;
    const size_t last = of->spline->frames.count - 1;
    return frame <= last ? frames[frame].keys[of->number]
                         : 2 * frames[last].keys[of->number] - frames[2 * last - frame].keys[of->number];
}

/* The waves of what a segment's frames have beyond the straight line from `start` to `end`. */
void segment_waves(const bundle_plan *plan, const channel *of, size_t nth, float start, float end, float *out);

#endif
