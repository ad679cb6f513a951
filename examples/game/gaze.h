/* Turns a character's head towards a point, by aim IK on the pose that its graph has made. */
#ifndef GAME_GAZE_H
#define GAME_GAZE_H

#include <skel/player.h>

typedef struct gaze {
    const skel_skeleton *skeleton;
    int head;
    float forward[3]; /* in the head's own axes */
} gaze;

/* The player must be new, and so at rest. */
gaze gaze_make(const skel_skeleton *skeleton, skel_player *player);

void gaze_at(const gaze *self, skel_player *player, const skel_matrix *world_from_model, const float in_world[3]);

#endif
