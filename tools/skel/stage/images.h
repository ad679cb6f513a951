/* Reads and writes image files. */
#ifndef SKEL_TOOL_IMAGES_H
#define SKEL_TOOL_IMAGES_H

#include "../scene.h"

#include <skel/gl.h>

#include <SDL.h>

/* Any image as RGBA32, for the caller to free; or NULL, with the reason in SDL_GetError. */
SDL_Surface *image_load(const skel_image *image);

/* One of the scene's images as RGBA32, for the caller to free; or NULL, after adding to the scene's warnings. */
SDL_Surface *image_read(scene *subject, const skel_image *image);

/* The `user` of image_decode. */
typedef struct image_decoder {
    scene *subject;
    SDL_Surface *latest; /* to be freed when decoding is over */
} image_decoder;

/* The `decode` of skel_gl_model_options. It warns of an image that it cannot read. */
bool image_decode(void *user, const skel_image *image, int max_size, skel_pixels *out);

/* A failure of the stream is the caller's to find. */
bool image_write_png(FILE *stream, const skel_pixels *pixels);

/* `rgb` has three bytes a pixel, from the top row down. Reports its own failure. */
bool image_save_png(const char *path, int width, int height, uint8_t *rgb);

#endif
