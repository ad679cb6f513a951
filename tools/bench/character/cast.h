/* The `character` case: what its characters play, and the two ways of playing it.
 *
 * Each blends three gaits in sync, under a clip that is masked to half of its joints, and takes its root motion, its
 * events and a palette. Its weights change with every frame. */
#ifndef BENCH_CAST_H
#define BENCH_CAST_H

#include "rig.h"

#include <skel/player.h>

enum { GAITS = 3, MOST_STATES = 5, MOST_CLIPS = GAITS * MOST_STATES + 1 };

#define TICK_SECONDS (1.0f / 60)

/* A state blends three gaits of its own, and the clip of the layer comes after all those. */
typedef struct cast {
    rig source; /* its clips are those, with their root motion taken out */
    int state_count;
    float (*paths[MOST_CLIPS])[4]; /* x, y, z and yaw at each frame */
    float markers[MOST_CLIPS][2];  /* where in a gait each of the two feet lands, as a fraction; the second is later */
    float events[MOST_CLIPS][2];   /* the times of each clip's first two, or NaN */
    float *mask;
    skel_graph *graph;
    skel_modifiers *modifiers; /* NULL, unless it has a posture */
    peer_posture posture;
} cast;

/* Returns false if the model has no three gaits, each one cycle of two sync markers. */
bool cast_create(const model *subject, int character_count, cast *out);
void cast_destroy(cast *self);

/* Gives it feet and a look-at, or returns false if it is no humanoid (posture.c). A player is the `user` of its slope.
 */
bool cast_add_posture(cast *self);
extern const skel_surroundings on_slope;

/* Of the second and third gait, for a character in a frame. */
static inline void cast_position(int character, int frame, float at[2]) {
    const int wave = (frame + 7 * character) % 128;
    at[0] = 0.1f + 0.004f * (float)(wave < 64 ? wave : 128 - wave);
    at[1] = 0.1f + 0.05f * (float)(character % 8);
}

/* How long a character has been playing when it is first timed. */
static inline float cast_age(int character) {
    return (float)(character * 37 % 101) / 101;
}

/* What the game is left with besides palettes. */
typedef struct outcome {
    double travelled[3];
    long event_count;
} outcome;

/* ---- By hand, for a peer that only samples and blends (by_hand.c) ---- */

typedef struct actor {
    int segment; /* 0 or 1: from which foot's landing to the other's */
    float fraction, layer_seconds;
    float seconds[GAITS];
} actor;

actor actor_create(const cast *of, int character);

/* Moves an actor on, and writes what it then shows. */
void actor_update(const cast *of, int character, const float at[2], float seconds, actor *self, peer_blend *blend,
                  outcome *sum);

#endif
