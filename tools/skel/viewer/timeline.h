/* Where times lie along the timeline's ruler, and what a pointer on it means. */
#ifndef SKEL_TOOL_TIMELINE_H
#define SKEL_TOOL_TIMELINE_H

#include <skel/import.h>

typedef struct ruler {
    float left, width;
    float duration;
    float rate; /* of the frames that times snap to; 0 for none */
} ruler;

/* Times are seconds from the clip's start. */
float ruler_place(ruler self, float seconds);

/* The time at `x`, held at the ends. It snaps to a key within `reach` of `x`, and else to a frame. `keys` may be NULL.
 */
float ruler_time(ruler self, float x, const skel_keys *keys, float reach);

/* The shortest time of 1, 2 or 5 times a power of ten that takes up at least `room`. */
float ruler_interval(ruler self, float room);

/* The first key after `seconds` (`direction` 1) or the last one before (-1), or `seconds` if there is none. */
float next_key(const skel_keys *keys, float seconds, int direction);

#endif
