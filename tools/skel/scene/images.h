/* Reads image files. */
#ifndef SKEL_TOOL_IMAGES_H
#define SKEL_TOOL_IMAGES_H

#include "scene.h"

#include <SDL.h>

/* Call it before any other use of SDL, whose decoders would clear as much memory as an image's header asks for. */
void images_start(void);

/* Any image as RGBA32, for the caller to free; or NULL, with the reason in SDL_GetError. */
SDL_Surface *image_load(const skel_image *image);

/* One of the scene's images as RGBA32, for the caller to free; or NULL, after adding to the scene's warnings. */
SDL_Surface *image_read(scene *subject, const skel_image *image);

/* The same for all of its images, in the asset's order, until it is cancelled. It needs no context, so another thread
 * can do it. */
SDL_Surface **images_read_all(scene *subject, SDL_atomic_t *is_cancelled);
void images_free_all(const scene *subject, SDL_Surface **pictures);

/* The `user` of image_decode. */
typedef struct image_decoder {
    scene *subject;
    SDL_Surface *const *read_ahead; /* from images_read_all, or NULL */
    SDL_Surface *latest;            /* to be freed when decoding is over */
} image_decoder;

/* The `decode` of skel_gl_model_options. It warns of an image that it cannot read. */
bool image_decode(void *user, const skel_image *image, int max_size, skel_pixels *out);

#endif
