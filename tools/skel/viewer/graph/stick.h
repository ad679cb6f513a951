/* How a stick and a few buttons set a graph's parameters, whether they are keys or a gamepad. */
#ifndef SKEL_TOOL_STICK_H
#define SKEL_TOOL_STICK_H

#include "outline.h"
#include "stage/playback.h"

/* The node whose parameters the stick sets: the heaviest with a velocity, or else the heaviest blend. SKEL_NONE if
 * there is neither. */
int stick_node(const graph_outline *graph);

/* `push` is to the right and up, and at most 1 long. For a velocity, up is away from the camera, whose right in world
 * space is `camera_right`, and a full push is the fastest clip's speed. */
void stick_push(const graph_outline *graph, playback *play, vec2s push, vec3s camera_right);

/* Buttons go to the triggers and switches in their order, from 0. SKEL_NONE past the last. */
int stick_button_parameter(const graph_outline *graph, const scene *subject, int button);

/* Fires a trigger, or turns a switch over. */
void stick_press(const graph_outline *graph, playback *play, int button);

#endif
