/* Turns the bytes of an image file into pixels. */
#ifndef SKEL_TOOL_DECODE_H
#define SKEL_TOOL_DECODE_H

#include <SDL.h>

/* Returns RGBA32, for the caller to free; or NULL, with the reason in SDL_GetError. Names lie and embedded images have
 * none, so the bytes decide the format. */
SDL_Surface *decode_image(const uint8_t *bytes, size_t size);

#endif
