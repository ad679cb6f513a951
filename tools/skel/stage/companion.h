/* A second character that plays in step with the stage's own, beside it or as a ghost: another of its clips, or the
 * take that a clip was made from, on the rig of its own file. */
#ifndef SKEL_TOOL_COMPANION_H
#define SKEL_TOOL_COMPANION_H

#include "bones.h"
#include "playback.h"

#include <skel/gl.h>

typedef struct companion {
    scene subject; /* borrowed */
    playback play;
    skel_gl_model *model;
    bones rig;
    bool is_source; /* it shares the file's timeline with the stage's clip, and not its start */
    bool is_ghost;
    skel_matrix placement; /* onto the stage's character, before it steps aside */
} companion;

/* Takes `model`, which is of the same asset as `of`; that scene must outlive it. NULL after reporting a failure. */
companion *companion_create(const scene *of, int clip, skel_gl_model *model, bool is_source);

/* Accepts NULL. */
void companion_free(companion *self);

/* Its own time at the start of the leader's clip. */
float companion_lead(const companion *self, const playback *leader);

/* Poses it for the leader's time, moved by `aside`. A source is scaled and turned to start as the leader does. */
void companion_pose(companion *self, const playback *leader, vec3s aside);

/* Its node that is the same part of the body as one of the leader's, or else has the same name; or SKEL_NONE. */
int companion_counterpart(const companion *self, const scene *leader, int node);

#endif
