/* The clock of a node that plays a clip, or several in sync. */
#ifndef SKEL_PLAYHEAD_H
#define SKEL_PLAYHEAD_H

#include "graph/marks.h"
#include "graph/node.h"

#include <stdlib.h>

typedef struct playhead {
    ticks clock;  /* from 0 to its period */
    ticks played; /* in either direction, since it started; it stops counting at MOST_LAPS */
    bool is_fresh;
    bool is_backward; /* when it last moved */

    /* Of a blend. */
    int32_t leader; /* the clip whose events are reported */
    ticks overdue;  /* how long another has been the heaviest */
} playhead;

/* Notes a step to `to`, and returns it. */
static inline stretch playhead_move(playhead *self, ticks to, unsigned repeat, ticks period) {
    const ticks distance = llabs(to - self->clock), most = MOST_LAPS * LAP;
    if (distance) self->is_backward = to < self->clock;
    if (repeat == SKEL_REPEAT_ONCE) to = held_in_lap(to);
    const stretch played = {self->clock, to, (uint8_t)repeat, self->is_fresh, self->is_backward};
    self->clock = wrapped(to, period);
    self->played = self->played + distance < most ? self->played + distance : most;
    self->is_fresh = false;
    return played;
}

/* What plays backwards starts from its end. */
static inline playhead playhead_at_start(bool is_backward) {
    return (playhead){.clock = is_backward ? LAP : 0, .is_fresh = true, .is_backward = is_backward};
}

static inline bool playhead_is_finished(const playhead *self, unsigned repeat, float duration) {
    return repeat == SKEL_REPEAT_ONCE && (duration == 0 || self->clock == (self->is_backward ? 0 : LAP));
}

static inline void pass_playhead(transfer *bytes, playhead *self, ticks period, int clip_count) {
    self->clock = wrapped(pass_ticks(bytes, self->clock, MOST_LAPS * LAP), period);
    self->played = pass_ticks(bytes, self->played, MOST_LAPS * LAP);
    self->is_fresh = pass_bool(bytes, self->is_fresh);
    self->is_backward = pass_bool(bytes, self->is_backward);
    self->leader = pass_count(bytes, self->leader, INT32_MAX);
    if (self->leader >= clip_count) self->leader = 0;
    self->overdue = pass_ticks(bytes, self->overdue, 2 * MOST_LAPS * LAP);
}

/* Returns the stretch of the clip's own clock. */
static inline stretch playhead_move_clip(playhead *self, const graph_clip *of, unsigned repeat, float speed,
                                         float seconds) {
    const ticks to = self->clock + rounded_ticks(of->ticks_per_second * speed * seconds);
    stretch played = playhead_move(self, to, repeat, period_of(repeat));
    played.from += of->phase;
    played.to += of->phase;
    return played;
}

/* Plays one clip. */
static inline int playhead_play(playhead *self, const graph_clip *of, unsigned repeat, float speed, step *now,
                                const share *part) {
    const stretch played = playhead_move_clip(self, of, repeat, speed, part->seconds);
    step_report(now, of, &played, part);
    return step_clip(now, of, &played, part);
}

/* Of a node that does only that. */
static inline needs playhead_needs(void) {
    return (needs){sizeof(playhead), .tasks = 2, .passages = 1, .active_passages = 1, .spare_slots = 1};
}

static inline progress playhead_progress(const playhead *self, const graph_clip *of, unsigned repeat, float speed) {
    const skel_clip *clip = of->clip;
    return (progress){.laps = clip->duration > 0 ? laps_in(self->played) : 1,
                      .laps_per_second = laps_in(1) * of->ticks_per_second * fabsf(speed),
                      .last_window = skel_marks_last_window(clip, self->is_backward),
                      .clip = clip,
                      .place = place_in_clip(repeat, self->clock),
                      .duration = clip->duration,
                      .loops = repeat == SKEL_REPEAT_LOOP,
                      .is_backward = self->is_backward,
                      .is_finished = playhead_is_finished(self, repeat, clip->duration)};
}

#endif
