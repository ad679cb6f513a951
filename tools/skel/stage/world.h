/* What surrounds the model and how it is lit: the ground, the crowd, the lights, and what a frame of it costs. */
#ifndef SKEL_TOOL_WORLD_H
#define SKEL_TOOL_WORLD_H

#include "crowd.h"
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
    /* These may change between frames. */
    skel_gl_lights lights;
    skel_gl_shading shading;
    bool back_faces;
    int held_root; /* as for crowd_update */

    int character_count;
    frame_cost cost;

    skel_gl_shading applied_shading;
    box extent; /* of all the characters */
    overlay grid;
    terrain hills;
    feet planter;
    skel_pose *planted;
    crowd *others;
    GLuint timer;
    bool timing;
} world;

/* Reports its own failure. The model must have been created with the settings' crowd and shading. */
bool world_open(world *self, const scene *subject, const settings *chosen);

void world_close(world *self);

/* Lays out the crowd and the ground for a character that takes `extent`, and returns the room that all of them take. */
box world_fit(world *self, box extent);

/* What skel::gl is told of a camera, for drawing on a canvas. */
skel_gl_view world_view(const viewpoint *eye);

typedef struct shot {
    viewpoint eye;
    vec3s background; /* linear */
    bool show_ground;
} shot;

/* Poses and draws the first of `objects` as the scene's model and its crowd; the others are drawn as they are. On a
 * terrain, the scene's `model_from_joint` becomes that of its pose with the feet planted. Reports its own failure. */
bool world_draw(world *self, scene *subject, const skel_gl_object *objects, int object_count, const shot *taken);

#endif
