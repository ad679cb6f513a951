/* A voice: one thing that a layer plays or is fading out of, with its clock. A clip is a blend space of one point, and
 * a stopped layer plays a voice of none. */
#ifndef SKEL_VOICE_H
#define SKEL_VOICE_H

#include "player/ground.h"
#include "pose_layout.h"

#include <skel/player.h>

/* Clocks count fractions of a lap in integers, so that no rounding can pass an event twice or not at all. */
typedef int64_t ticks;
#define LAP ((ticks)1 << 40)
#define MOST_LAPS (1 << 20) /* in one step */

/* Where the root is in one of a voice's clips. Samples leave these behind, so that root motion takes none itself. */
typedef struct root_note {
    ticks at;
    int point; /* counted from 1; 0 in an empty note */
    ground_frame frame;
} root_note;

typedef struct timer {
    float elapsed, seconds;
} timer;

typedef struct voice {
    ticks clock; /* from 0 to a lap, or to two in a ping-pong */
    float speed, position;
    timer fade;
    skel_repeat repeat;
    bool is_fresh; /* it has not been updated since it was started or sought */
    int point_count;

    /* What follows from the rest, by skel_voice_tune. */
    int first;   /* the points that play are this one, and the next if it has a share */
    float share; /* of the second */
    float duration;
    double ticks_per_second;
    bool replaces_all; /* its pose owes nothing to what is below it */

    /* The clock and the fade before the last update. */
    ticks clock_before;
    float elapsed_before;

    skel_blend_point points[SKEL_MAX_BLEND_POINTS];
    root_note notes[2][2]; /* for even and odd points, the newer first */
} voice;

/* To be called when the points, the position or the speed have changed. */
void skel_voice_tune(voice *self, const skel_skeleton *skeleton);

static inline bool timer_is_done(timer of) {
    return of.elapsed >= of.seconds;
}

static inline float timer_fraction(timer of) {
    return timer_is_done(of) ? 1 : of.elapsed / of.seconds;
}

static inline timer timer_after(timer of, float seconds) {
    return (timer){held_up_to(of.elapsed + seconds, of.seconds), of.seconds};
}

/* A fade starts and ends at rest. */
static inline float fade_weight(timer fade) {
    const float u = timer_fraction(fade);
    return u * u * (3 - 2 * u);
}

static inline ticks held_in_lap(ticks clock) {
    return clock < 0 ? 0 : clock > LAP ? LAP : clock;
}

/* From 0 to `period`, a power of two. Both ends stay as they are. */
static inline ticks wrapped(ticks clock, ticks period) {
    return clock == period ? clock : clock & (period - 1);
}

static inline ticks ticks_into(float seconds, float duration) {
    return duration > 0 ? (ticks)((double)held_up_to(seconds, duration) / duration * (double)LAP) : 0;
}

static inline float seconds_into(ticks at, float duration) {
    return (float)((double)at * (1.0 / (double)LAP) * duration);
}

static inline ticks voice_period(const voice *self) {
    return self->repeat == SKEL_REPEAT_PING_PONG ? 2 * LAP : LAP;
}

/* What `clock` shows `seconds` later, without wrapping. */
static inline ticks voice_clock_after(const voice *self, ticks clock, float seconds) {
    const double most = (double)MOST_LAPS * (double)LAP, step = self->ticks_per_second * seconds;
    clock += (ticks)(step > most ? most : step < -most ? -most : step + (step < 0 ? -0.5 : 0.5));
    return self->repeat == SKEL_REPEAT_ONCE ? held_in_lap(clock) : clock;
}

/* The clock of one of its clips. */
static inline ticks voice_point_clock(const voice *self, int point, ticks clock) {
    return self->repeat == SKEL_REPEAT_LOOP ? clock + (ticks)(self->points[point].phase * (float)LAP) : clock;
}

/* Where in a clip a clock is, from 0 to a lap. */
static inline ticks place_in_clip(skel_repeat repeat, ticks clock) {
    if (repeat != SKEL_REPEAT_PING_PONG) return wrapped(clock, LAP);
    clock = wrapped(clock, 2 * LAP);
    return clock > LAP ? 2 * LAP - clock : clock;
}

static inline int voice_heaviest_point(const voice *self) {
    return self->first + (self->share > 0.5f);
}

static inline bool voice_is_additive(const voice *self) {
    return !self->replaces_all && self->point_count && skel_clip_is_additive(self->points[0].clip);
}

/* Whether a blend space can play on a skeleton. */
bool skel_points_are_sound(const skel_blend_point *points, int count, const skel_skeleton *skeleton);

#endif
