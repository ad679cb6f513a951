/* Clocks, which say where in a clip a node is, and timers, which say how far a transition has come. */
#ifndef SKEL_CLOCK_H
#define SKEL_CLOCK_H

#include "pose/pose_layout.h"

#include <skel/graph.h>

#include <math.h>

/* Clocks count fractions of a lap in integers, so that no rounding can pass an event twice or not at all. */
typedef int64_t ticks;
enum { LAP_BITS = 40, MOST_LAPS = 1 << 20 /* in one step */ };
#define LAP ((ticks)1 << LAP_BITS)

/* What a clock showed before and after a step. It has not been wrapped in between, so it may span many laps. */
typedef struct stretch {
    ticks from, to;
    uint8_t repeat;
    bool is_fresh; /* it has just been started or sought, so the moment `from` has not been played before */
    bool is_backward;
} stretch;

static inline ticks held_in_lap(ticks clock) {
    return clock < 0 ? 0 : clock > LAP ? LAP : clock;
}

/* From 0 to `period`. Both ends stay as they are. */
static inline ticks wrapped(ticks clock, ticks period) {
    if ((uint64_t)clock <= (uint64_t)period) return clock;
    clock %= period;
    return clock < 0 ? clock + period : clock;
}

static inline ticks period_of(unsigned repeat) {
    return repeat == SKEL_REPEAT_PING_PONG ? 2 * LAP : LAP;
}

/* Where in a clip a clock is, from 0 to a lap. */
static inline ticks place_in_clip(unsigned repeat, ticks clock) {
    if ((uint64_t)clock <= (uint64_t)LAP) return clock;
    clock &= period_of(repeat) - 1;
    return clock > LAP ? 2 * LAP - clock : clock;
}

static inline ticks ticks_into(float seconds, float duration) {
    return duration > 0 ? (ticks)((double)held_up_to(seconds, duration) / duration * (double)LAP) : 0;
}

static inline float seconds_into(ticks at, float duration) {
    return (float)((double)at * (1.0 / (double)LAP) * duration);
}

static inline double laps_in(ticks count) {
    return (double)count * (1.0 / (double)LAP);
}

static inline ticks rounded_ticks(double count) {
    const double most = (double)MOST_LAPS * (double)LAP;
    return (ticks)(count > most ? most : count < -most ? -most : count + (count < 0 ? -0.5 : 0.5));
}

/* ---- Timers ---- */

/* Longer transitions are cut to this many seconds, which keeps their arithmetic finite. */
#define LONGEST_FADE 1e6f

/* `elapsed` is negative for one that starts part of the way through the coming step. */
typedef struct timer {
    float elapsed, seconds;
} timer;

static inline bool timer_is_done(timer of) {
    return of.elapsed >= of.seconds;
}

static inline float timer_fraction(timer of) {
    return timer_is_done(of) ? 1 : of.elapsed > 0 ? of.elapsed / of.seconds : 0;
}

static inline timer timer_after(timer of, float seconds) {
    const float elapsed = of.elapsed + seconds;
    return (timer){elapsed < of.seconds ? elapsed : of.seconds, of.seconds};
}

/* A fade starts and ends at rest. */
static inline float fade_weight(timer fade) {
    const float u = timer_fraction(fade);
    return u * u * (3 - 2 * u);
}

#endif
