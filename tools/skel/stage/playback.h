/* Moves a scene through time with a skel_player, as the controls of a tape deck would. It needs no window. */
#ifndef SKEL_TOOL_PLAYBACK_H
#define SKEL_TOOL_PLAYBACK_H

#include "recording.h"
#include "scene/scene.h"

#include <skel/player.h>

/* What the user has set. After a change, call playback_apply. */
typedef struct playback_controls {
    bool is_paused, is_reversed;
    float speed; /* above 0 */
    skel_repeat repeat;
    motion_choice motion;
    float fade_seconds; /* from one clip to the next */
    int partner;        /* a clip that is blended in, or SKEL_NONE */
    float partner_weight;
} playback_controls;

/* Every call leaves the scene's clip, time, pose and matrices up to date. A zeroed one can be closed. */
typedef struct playback {
    scene *subject;
    playback_controls controls;
    float *held_tracks; /* for each track, a value in place of the clip's, or NaN */

    skel_player *player;
    int root; /* the joint that carries the character along, or SKEL_NONE */
    skel_matrix travelled;
    recording *tape;    /* NULL unless the graph is played live */
    float film_seconds; /* the length of its run before that */
} playback;

/* Starts at the scene's clip and time, playing forwards in a loop. */
void playback_open(playback *self, scene *subject, motion_choice motion);
void playback_close(playback *self);

/* The same playback of a borrowed scene, for looking at other times. Give it to playback_return, not playback_close. */
playback playback_borrow(const playback *self, scene *copy);
void playback_return(playback *copy);

void playback_apply(playback *self);

/* Starts a clip, with a cross-fade unless it is paused; or for SKEL_NONE, the graph. */
void playback_play(playback *self, int clip);

/* A graph is first played as a film of its cues would be. From this call until playback_play, it goes on without end,
 * and the timeline is its recording. */
void playback_go_live(playback *self);

/* Of the graph, which goes live. In the past, this takes the place of what came after. */
void playback_set_parameter(playback *self, int parameter, float value);

/* Pauses, or goes on; from the beginning if a clip that plays once is over. */
void playback_toggle(playback *self);

bool playback_is_moving(const playback *self);

/* Lets real time pass. At the end of a clip that plays once, it pauses. */
void playback_advance(playback *self, float elapsed);

/* Goes to `seconds` from the clip's start, held at its ends. */
void playback_seek(playback *self, float seconds);

/* The frames a second by which time is counted and stepped: the clip's own, or 30 if it has none; or the graph's. */
float playback_frame_rate(const playback *self);

/* Pauses at the frame before (`direction` -1) or after (1), going round at the ends. The clip's end counts as one. */
void playback_step(playback *self, int direction);

/* The point on the ground under the character: the origin, if it stays in place or no clip carries it anywhere. */
vec3s playback_position(const playback *self);

#endif
