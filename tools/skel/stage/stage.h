/* All that `view` and `render` show: the model, its floor and its bones, from a camera. */
#ifndef SKEL_TOOL_STAGE_H
#define SKEL_TOOL_STAGE_H

#include "bones.h"
#include "canvas.h"
#include "world.h"

#include <skel/gl.h>

typedef struct stage {
    scene *subject;
    vec3s background; /* linear */
    bool show_grid, show_bones;
    bool use_file_camera; /* the scene's, in place of `camera` */
    orbit camera;

    canvas target;
    skel_gl_renderer *renderer;
    skel_gl_model *model;
    world place;
    bones rig;
} stage;

/* Needs a current context, and reports its own failure. Close `self` in either case. */
bool stage_open(stage *self, scene *subject, const settings *chosen);

void stage_close(stage *self);

/* Goes back to the first camera, framing the present clip. */
void stage_frame(stage *self);

/* Makes the floor and the camera's distance fit another clip, but keeps the user's angle and zoom. */
void stage_follow_clip(stage *self);

/* Draws the scene's present pose on `target`. Reports its own failure. */
bool stage_draw(stage *self, int width, int height);

#endif
