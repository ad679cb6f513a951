/* Plays several clips in sync.
 *
 * Their common markers, such as "left foot down, right foot down", cut each clip into segments. One clock counts
 * segments, a LAP for each, and every clip is as far through its own segment as the clock says:
 *
 *     clock   0           1           2           3           4
 *     walk    |L----------|R----------|L----------|R----------|      twice round its loop
 *     run     |L---|R-----|L----|R----|                              once, since it holds two cycles
 *
 * A segment lasts for the weighted mean of its lengths. Without markers, a whole clip is one segment. */
#ifndef SKEL_SYNC_H
#define SKEL_SYNC_H

#include "graph/playhead.h"

typedef struct sync_group {
    const graph_clip *clips;
    int clip_count;
    skel_repeat repeat;
    int32_t cycle_segments;  /* in one cycle */
    int32_t period_segments; /* after which every clip is where it was */
    const leg_list *legs;    /* whose feet are kept from sliding; may be NULL */
    bool evens_travel;       /* its clips have steady paths, and its own travel is to be steady too */
} sync_group;

/* The clips that show, in the order of their indices. The weights are positive, and sum to 1. */
typedef struct weighting {
    int count;
    int indices[MOST_BLENDED];
    float weights[MOST_BLENDED];
} weighting;

static inline ticks sync_period(const sync_group *group) {
    return period_of(group->repeat) * group->period_segments;
}

static inline float cycle_seconds(const sync_group *group, const graph_clip *of) {
    return of->clip->duration * (float)group->cycle_segments / (float)of->segment_count;
}

/* Gives the clips their segments, and the group its counts (sync_build.c). */
bool skel_sync_build(builder *with, sync_group *group, graph_clip *clips);

/* `free_clocks` has one for each clip, and may be NULL if none is free. Returns the slot of the pose. */
int skel_sync_play(const sync_group *group, const weighting *blend, float speed, playhead *head, ticks *free_clocks,
                   step *now, const share *part);

progress skel_sync_progress(const sync_group *group, const weighting *blend, float speed, const playhead *head,
                            const ticks *free_clocks);

/* The clock at which one of the clips is at a place. */
ticks skel_sync_clock_at(const graph_clip *of, ticks place);

#endif
