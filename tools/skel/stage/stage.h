/* All that `view` and `render` show: the model, its floor and its bones, from a camera. */
#ifndef SKEL_TOOL_STAGE_H
#define SKEL_TOOL_STAGE_H

#include "bones.h"
#include "canvas.h"
#include "companion.h"
#include "paints.h"
#include "playback.h"
#include "world.h"

#include <skel/gl.h>

typedef enum camera_kind { CAMERA_ORBIT, CAMERA_SPECTATOR, CAMERA_FILE } camera_kind;

typedef struct stage {
    scene *subject;
    const settings *chosen; /* read again for each picture, so that the viewer can change them */
    playback play;
    bool has_no_mesh;

    camera_kind camera_kind; /* the file's is the scene's `camera` */
    orbit camera;
    spectator flyer;
    box clip_extent, extent; /* the second is on its way to the first */

    canvas target;
    skel_gl_renderer *renderer;
    skel_gl_model *model;
    world place;
    bones rig;
    paints kit;
    companion *other; /* or NULL */
} stage;

/* Needs a current context, and reports its own failure. Close `self` in either case. `pictures` are from
 * images_read_all, or NULL. */
bool stage_open(stage *self, scene *subject, const settings *chosen, SDL_Surface *const *pictures);

void stage_close(stage *self);

/* Gives the stage a companion that plays a clip of `of`, which is its own scene or a source's; or with NULL, none.
 * `pictures` are as for stage_open. Reports its own failure. */
bool stage_accompany(stage *self, scene *of, int clip, SDL_Surface *const *pictures);

/* Goes back to the orbiting camera, framing the present clip. */
void stage_frame(stage *self);

/* Makes the floor and the camera's distance fit another clip or motion, but keeps the user's angle and zoom. They get
 * there through stage_ease, which takes `share` of the way that is left. */
void stage_follow_clip(stage *self);
void stage_ease(stage *self, float share);

viewpoint stage_viewpoint(const stage *self, float aspect);
bool stage_shows_bones(const stage *self);
bool has_something_to_draw(const skel_asset *asset);

/* A length by which to size what is drawn on the model. */
float stage_model_size(const stage *self);

/* Draws the scene's present pose on `target`. Reports its own failure. */
bool stage_draw(stage *self, int width, int height);

#endif
