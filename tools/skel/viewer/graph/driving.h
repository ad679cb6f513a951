/* Playing the graph as a game would, from the keyboard or a gamepad. */
#ifndef SKEL_TOOL_DRIVING_H
#define SKEL_TOOL_DRIVING_H

#include <SDL.h>
#include <cglm/struct.h>

/* A zeroed one is at rest. */
typedef struct driver {
    bool takes_keys;
    bool holds[5]; /* left, right, back, forwards, and Shift */
    vec2s pad;     /* its left stick, to the right and up */
    bool is_pushed;
    bool looks_at_camera;
} driver;

struct viewer;

/* Goes to the graph and plays it live, with the camera following; with `takes_keys`, from the keyboard. */
void driving_start(struct viewer *self, bool takes_keys);

/* Returns whether the event was for the graph, and so is for nothing else. */
bool driving_handle(struct viewer *self, const SDL_Event *event);

/* Call it each frame once a picture shows, since looking for gamepads takes a while. */
void driving_update(struct viewer *self);

#endif
