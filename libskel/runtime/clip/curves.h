/* The curves that a bundle's rows are the heights of, and where a time falls on them. */
#ifndef SKEL_CURVES_H
#define SKEL_CURVES_H

#include "clip/bundle.h"

/* ---- Bends: between two frames, a channel is a cubic ---- */

/* At fraction u, with x = 2u - 1, the bends 1 - x^2 and (x^3 - x) * 3 sqrt(3) / 2. Both peak at 1. */
static inline void bends_at(float fraction, float out[BEND_COUNT]) {
    const float x = 2 * fraction - 1;
    out[0] = 1 - x * x;
    out[1] = -2.598076f * x * out[0];
}

/* The bends of the cubic through values at 0, 1/4, 3/4 and 1, where the two curves are 3/4 and +-9 sqrt(3) / 16. */
static inline void bends_through(float start, float early, float late, float end, float out[BEND_COUNT]) {
    const float quarter = (end - start) / 4, first = early - start - quarter, second = late - end + quarter;
    out[0] = (first + second) * (2.0f / 3);
    out[1] = (first - second) * 0.5132002f;
}

/* ---- Waves: within a segment, the frames are a discrete sine transform ---- */

/* One period of sqrt(2 / n) sin(pi m / n), for segments of n = 2 and up. */
static const float sines[LONGEST_SEGMENT - 1][2 * LONGEST_SEGMENT] = {
    {0, 1, 0, -1},
    {0, 0.7071068f, 0.7071068f, 0, -0.7071068f, -0.7071068f},
    {0, 0.5f, 0.7071068f, 0.5f, 0, -0.5f, -0.7071068f, -0.5f},
    {0, 0.371748f, 0.601501f, 0.601501f, 0.371748f, 0, -0.371748f, -0.601501f, -0.601501f, -0.371748f},
    {0, 0.2886751f, 0.5f, 0.5773503f, 0.5f, 0.2886751f, 0, -0.2886751f, -0.5f, -0.5773503f, -0.5f, -0.2886751f},
    {0, 0.2319206f, 0.4179065f, 0.5211209f, 0.5211209f, 0.4179065f, 0.2319206f, 0, -0.2319206f, -0.4179065f,
     -0.5211209f, -0.5211209f, -0.4179065f, -0.2319206f},
    {0, 0.1913417f, 0.3535534f, 0.4619398f, 0.5f, 0.4619398f, 0.3535534f, 0.1913417f, 0, -0.1913417f, -0.3535534f,
     -0.4619398f, -0.5f, -0.4619398f, -0.3535534f, -0.1913417f},
};

/* Waves 1 to `length - 1` at one of a segment's frames. Over its frames they are orthonormal. */
static inline void waves_at(uint32_t length, uint32_t frame, float *out) {
    for (uint32_t wave = 1, m = frame; wave < length; wave++, m += frame) {
        if (m >= 2 * length) m -= 2 * length;
        out[wave - 1] = sines[length - 2][m];
    }
}

/* ---- Time ---- */

/* The last of `count` times, which are `stride` floats apart, that is not after `seconds`; or else the first. */
static inline uint32_t search_times(const float *times, size_t stride, uint32_t count, float seconds) {
    uint32_t low = 0;
    for (uint32_t half; (half = count / 2) != 0; count -= half)
        low = times[(low + half) * stride] <= seconds ? low + half : low;
    return low;
}

/* The whole part of `position`, held between 0 and `count - 1`. */
static inline uint32_t index_below(float position, uint32_t count) {
    const uint32_t whole = (uint32_t)(int32_t)held_up_to(position, 2e9f);
    return whole < count ? whole : count - 1;
}

/* Pages and frames are mostly even, so each of these two tries where that would put the time before it searches. */
static inline uint32_t page_at(const skel_clip *clip, float seconds) {
    const clip_page *pages = ITEMS(clip_page, clip->pages);
    const uint32_t count = clip->pages.count;
    if (count == 1) return 0;
    const uint32_t guess = index_below(seconds / pages[1].start, count);
    if (pages[guess].start <= seconds && (guess + 1 == count || seconds < pages[guess + 1].start)) return guess;
    return search_times(&pages->start, sizeof *pages / sizeof(float), count, seconds);
}

typedef struct interval_point {
    uint32_t interval;
    float fraction;
} interval_point;

static inline interval_point interval_at(const bundle *of, float seconds) {
    const float position = (seconds - of->start) * of->rate;
    uint32_t found = index_below(position, of->interval_count);
    if (of->kind == BUNDLE_EVEN) return (interval_point){found, position - (float)(int32_t)found};
    const float *times = (const float *)(groups_of(of) + of->count);
    if (!(times[found] <= seconds && seconds < times[found + 1])) {
        found = search_times(times, 1, of->interval_count, seconds);
        if (seconds >= times[found + 1]) return (interval_point){found, 1};
    }
    return (interval_point){found, (seconds - times[found]) / (times[found + 1] - times[found])};
}

#endif
