/* What surrounds the model and how it is lit: the ground, the crowd, the lights, and what a frame of it costs. */
#ifndef SKEL_TOOL_WORLD_H
#define SKEL_TOOL_WORLD_H

#include "crowd.h"
#include "playback.h"
#include "terrain.h"

/* Of the latest frame. The GPU's figure is of the latest that it has finished. */
typedef struct frame_cost {
    float update_ms; /* posing every character and uploading the palettes */
    float cpu_ms;    /* that, and issuing the draws */
    float gpu_ms;
    skel_gl_stats drawn;
} frame_cost;

/* A zeroed one can be closed. */
typedef struct world {
    const settings *chosen;
    int character_count;
    bool is_humanoid;
    frame_cost cost;

    vec3s background; /* linear */
    box extent;       /* of all the characters */
    shader grid;
    terrain hills;
    feet planter;
    skel_pose *planted;
    skel_crowd *planting; /* working memory */
    crowd *others;
    GLuint timer;
    bool timing;
} world;

/* Reports its own failure. `chosen` must outlive it, and is read again for each picture. */
bool world_open(world *self, const scene *subject, const settings *chosen);

void world_close(world *self);

/* Lays out the crowd and the ground for a character that takes `extent`, and returns the room that all of them take. */
box world_fit(world *self, box extent);

/* What skel::gl is told of a camera, for drawing on a canvas. */
skel_gl_view world_view(const viewpoint *eye);

/* Poses and draws `model`, which needs room for the crowd, as the scene that is playing. On a terrain, the scene's
 * `model_from_joint` becomes that of its pose with the feet planted. `beside` is posed already, and may be NULL. */
void world_draw(world *self, const playback *play, skel_gl_model *model, skel_gl_model *beside, const viewpoint *eye);

#endif
