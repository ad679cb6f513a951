/* A rig for graphs, whose pose tells how much of each clip is in it, and how far each has come.
 *
 * "hips" is the root, a metre up in an armature, with "chest" and then "arm" above it. It also carries a gauge for each
 * clip, a joint of that clip's name. The clip alone moves its gauge: to y = 1, and along x from 0 to 1.
 *
 *     clip    seconds  hips, in m/s            sync markers        events
 *     idle    2        sway by a centimetre
 *     walk    1        0, 1                    L at 0, R at 0.5    "step" at 0.5
 *     run     0.6      0, 3                    R at 0, L at 0.3    "step" at 0.57, or 0.45 of its cycle
 *     back    2.4      0, -0.8                 two cycles from L at 0.3
 *     left    0.8      1.2, 0, turned by 60 degrees all the while  L at 0.1, R at 0.4
 *     right   0.8      -1.2, 0                 L at 0, R at 0.5
 *     veer    1        0.07, 1                                     the window "hit" from 0.45 to 0.8
 *     turn    1        from 30 to 120 degrees, with root yaw
 *     slash   1        from 0 to 90 degrees, with the chest at 20  "swoosh" at 0.4, the window "hit" from 0.5 to 0.9,
 *                                                                  and the curve "grip" from 0 to 2
 */
#ifndef TEST_DANCER_H
#define TEST_DANCER_H

#include "support/folder.h"
#include "support/joints.h"

#include <skel/player.h>

extern skel_asset *dancer;
extern skel_player *player;
extern skel_matrix world_from_model;

/* `graph` is a recipe's, with ' for ", or NULL. Returns NULL if it is refused. */
skel_asset *import_dancer(const char *graph, skel_error *error);

/* Replace `dancer` and `player`. The options may be NULL, and get the graph. */
void dance(const char *graph);
void dance_with(const char *graph, skel_player_options options);

/* For cmocka. */
int dancer_tear_down(void **state);

void set(const char *parameter, double value);

/* Updates the player at 100 Hz, and applies its root motion. Returns the events that it passed: "step", "hit[", "hit]".
 * The text lasts until the next call. */
const char *play_for(double seconds);

double weight_of(const char *clip);
double fraction_of(const char *clip);

/* The turn about Y of a joint in model space, in degrees. */
double heading_of(const char *joint);

#endif
