/* The per-frame calls that no peer has, and what they work on. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "bench.h"

#include <skel/attachment.h>
#include <skel/dual.h>
#include <skel/player.h>
#include <skel/retarget.h>

enum { FRAMES_PER_PASS = 240, FEW_EVENTS = 8, MANY_EVENTS = 1000, PLACED_EVERY = 4 };

#define TICK_SECONDS (1.0f / 60)

typedef struct bench {
    const peer_rig *data;
    const skel_skeleton *skeleton;
    int instance; /* of the skin, or SKEL_NONE */
    const skel_mesh *mesh;
    const skel_clip *clips[2];
    skel_clip *additive, *range;
    skel_clip *retargeted; /* NULL if the rig is too large for one */
    skel_mask *mask;
    skel_retarget *retarget;
    skel_attachment *attachment;
    skel_event events[MANY_EVENTS];
    skel_placed_joint *placed;

    skel_player *player;
    float seconds[2], elapsed; /* the clocks of the calls by hand */
    skel_pose *poses[2];
    skel_matrix *model_from_joint, *palette;
    skel_dual_quat *duals;
    float *floats; /* room for any output */
    size_t float_count;

    const struct feature *current;
} bench;

enum { NEEDS_SKIN = 1, NEEDS_MORPHS = 2, IS_PER_VERTEX = 4 };

typedef struct feature {
    const char *name;
    void (*sides[2])(bench *self); /* the second is the same by hand, or NULL */
    void (*start)(bench *self);    /* may be NULL */
    unsigned flags;
} feature;

/* Each ends with one that has no name. */
extern const feature player_features[], pose_features[], mesh_features[];

/* Plays a frame of the first clip into the first pose, its matrices and its palette (player.c). */
void one_by_hand(bench *self);

#endif
