#include "timeline.h"

#include <math.h>

static const float FRAMES_PER_SECOND = 30;

/* In frames. A time this close to a frame is on it, and only rounding says otherwise. */
static const float SLACK = 0.02f;

float timeline_advance(float seconds, float duration, float elapsed) {
    return duration > 0 ? fmodf(seconds + elapsed, duration) : 0;
}

float timeline_step(float seconds, float duration, int direction) {
    float frame = seconds * FRAMES_PER_SECOND, last = duration * FRAMES_PER_SECOND;
    if (direction < 0) return frame < SLACK ? duration : (ceilf(frame - SLACK) - 1) / FRAMES_PER_SECOND;
    return frame > last - SLACK ? 0 : fminf((floorf(frame + SLACK) + 1) / FRAMES_PER_SECOND, duration);
}
