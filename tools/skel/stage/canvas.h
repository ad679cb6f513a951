/* What the stage is drawn on: a multisampled sRGB framebuffer, so that edges and blends are averaged as light. */
#ifndef SKEL_TOOL_CANVAS_H
#define SKEL_TOOL_CANVAS_H

#include <SDL.h>
#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is ready for canvas_begin. */
typedef struct canvas {
    int width, height;
    GLuint sampled, resolved; /* framebuffers */
    GLuint renderbuffers[3];
} canvas;

/* Takes on the size, and is then cleared to a linear colour and bound. Reports its own failure. */
bool canvas_begin(canvas *self, int width, int height, const float background[4]);

/* Averages the samples, and binds the result. From then on its bytes are final, and are moved without conversion. */
void canvas_finish(const canvas *self);

/* Copies a finished picture to a place in the window, and binds the window. */
void canvas_present(const canvas *self, int left, int bottom);

/* What is on the framebuffer that is bound, for the caller to free. */
SDL_Surface *canvas_read(int width, int height, bool with_alpha);

float linear_from_srgb(uint8_t byte);

void canvas_free(canvas *self);

#endif
