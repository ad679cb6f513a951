/* A rig whose clips have answers in arithmetic, and a player of it.
 *
 * The joints are "base", which is turned and scaled as an armature often is, "root" under it, and "leg" and "arm" under
 * that. One track rests at 1. Over its duration, each clip does this at an even pace:
 *
 *     clip     seconds  root in the model                        leg's x   arm about Z   track
 *     walk     1        z from 0 to 1                            0 to 1    0             0 to 1
 *     run      0.5      z from 0 to 2                            0 to 3    1 radian      1
 *     turn     2        a quarter circle of radius 1, to its left  5       0 to 1        1
 *     still    0        at the origin                            7         0             1
 */
#ifndef TEST_WALKER_H
#define TEST_WALKER_H

#include "support/joints.h"

#include <skel/player.h>

enum { BASE, ROOT, LEG, ARM };

extern skel_asset *asset;
extern const skel_skeleton *skeleton;
extern const skel_clip *walk, *run, *turn, *still;
extern skel_player *player;

/* `stretch` multiplies every duration. */
skel_asset *import_walker(double stretch);

/* For cmocka: they make and free the globals above. */
int walker_set_up(void **state);
int walker_tear_down(void **state);

/* Replaces `player` with a new one. */
void renew_player(void);

/* Of the player's pose. */
float leg_x(void);
double arm_angle(void);

/* Does one random thing to a player: a transition of any kind, with a fade, on layer 0 or 1. */
void random_transition(skel_player *to, uint64_t *random, const skel_clip *const *clips, int count, skel_repeat repeat);

#endif
