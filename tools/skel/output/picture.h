/* Makes pictures, and writes them as PNG. */
#ifndef SKEL_TOOL_PICTURE_H
#define SKEL_TOOL_PICTURE_H

#include <skel/material.h>

#include <SDL.h>

/* A failure of the stream is the caller's to find. */
bool picture_write_png(FILE *stream, const skel_pixels *pixels);

/* A black or clear picture, as RGB24 or RGBA32. */
SDL_Surface *picture_create(int width, int height, bool with_alpha);

/* Reports its own failure. */
bool picture_save_png(const char *path, const SDL_Surface *picture);

#endif
