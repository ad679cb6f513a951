/* What the stage is drawn on: a multisampled sRGB framebuffer, so that edges and blends are averaged as light. */
#ifndef SKEL_TOOL_CANVAS_H
#define SKEL_TOOL_CANVAS_H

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
bool canvas_begin(canvas *self, int width, int height, const float background[3]);

/* Copies the picture to the window. */
void canvas_present(const canvas *self);

/* Returns the picture as sRGB, three bytes a pixel, from the top row down. The caller frees it. */
uint8_t *canvas_read(const canvas *self);

void canvas_free(canvas *self);

#endif
