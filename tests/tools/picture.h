/* Reads the pictures that the command writes. */
#ifndef SKEL_TEST_PICTURE_H
#define SKEL_TEST_PICTURE_H

#include <SDL.h>

/* The last one that was looked at, which the next replaces. */
extern SDL_Surface *picture;

void look_at(const char *path);

/* 0xAARRGGBB, from the top left. */
uint32_t argb_at(int x, int y);

#endif
