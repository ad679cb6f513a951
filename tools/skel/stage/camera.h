/* Where the stage is seen from: a camera that orbits the model, one that flies freely, or one of the file's own. */
#ifndef SKEL_TOOL_CAMERA_H
#define SKEL_TOOL_CAMERA_H

#include "scene/box.h"

#include <skel/scene.h>

typedef struct viewpoint {
    mat4s view_from_model, clip_from_view;
} viewpoint;

typedef struct orbit {
    box extent;
    vec3s target;
    float yaw, pitch; /* in radians; at 0 the camera is on +Z */
    float zoom;       /* the distance, as a multiple of the one at which `extent` fills the picture */
    bool is_orthographic;
} orbit;

/* Shows all of `extent`, which must have a size, from the front, to one side and a little above. */
orbit orbit_framing(box extent);

/* Moves on to another extent, and keeps the angle, zoom and pan. */
void orbit_follow(orbit *self, box extent);

/* `drag` is the pointer's movement to the right and down, in heights of the picture. `aspect` is width / height. */
void orbit_turn(orbit *self, vec2s drag);
void orbit_pan(orbit *self, vec2s drag, float aspect);

typedef enum side { SIDE_FRONT, SIDE_LEFT, SIDE_BACK, SIDE_RIGHT, SIDE_TOP, SIDE_BOTTOM } side;

/* Looks straight at the model from there, without perspective. The front is +Z, and the model's own left is +X. */
void orbit_look_from(orbit *self, side where);

/* The camera's own right. */
vec3s orbit_right(const orbit *self);

/* Positive steps come closer. */
void orbit_zoom(orbit *self, float steps);

viewpoint orbit_viewpoint(const orbit *self, float aspect);

/* Moves to where the extent fills the picture from its present direction, or stays in it all the way round. */
void orbit_fit(orbit *self, float aspect, bool all_round);

/* A camera that flies freely. */
typedef struct spectator {
    vec3s position;
    versors model_from_view;
} spectator;

spectator spectator_at(const viewpoint *eye);

/* `way` is to its own right, top and back. */
void spectator_move(spectator *self, vec3s way);

/* In radians: to the left about the world's up axis, upwards about its own right, and anticlockwise about its view. */
void spectator_turn(spectator *self, float yaw, float pitch, float roll);

viewpoint spectator_viewpoint(const spectator *self, box extent, float aspect);

/* Shows at least what the camera does in its file, and more to the sides or above if the picture's shape differs. */
viewpoint camera_viewpoint(const skel_camera *camera, const skel_matrix *model_from_node, float aspect);

#endif
