/* Copies of the scene's character in rows behind it, each at its own time, updated on every core. */
#ifndef SKEL_TOOL_CROWD_H
#define SKEL_TOOL_CROWD_H

#include "feet.h"
#include "scene/scene.h"

#include <skel/gl.h>

typedef struct crowd crowd;

/* `count` includes the scene's own character, which is number 0. */
crowd *crowd_create(const skel_skeleton *skeleton, int count);

/* Accepts NULL. */
void crowd_free(crowd *self);

/* Spaces the rows for characters that each take `extent`, and returns the room that all of them take. Here and below,
 * `planter` is NULL on level ground. */
box crowd_arrange(crowd *self, box extent, const feet *planter);

/* Sets every character of `model` but number 0. Unless it is SKEL_NONE, the joint `held_root` stays above its place. */
void crowd_update(crowd *self, const scene *subject, int held_root, const feet *planter, skel_gl_model *model);

#endif
