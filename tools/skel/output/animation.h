/* Writes frames as one file that plays. Each format is in the file of its name. */
#ifndef SKEL_TOOL_ANIMATION_H
#define SKEL_TOOL_ANIMATION_H

#include "output.h"

#include <SDL.h>

typedef struct animation {
    int width, height, frame_count;
    double frame_gap; /* in seconds */
    /* Draws each frame in turn, as RGB24 or RGBA32, for the writer to free. Reports its own failure and returns NULL.
     */
    SDL_Surface *(*take)(void *user, int frame);
    void *user;
} animation;

/* Their contents are an animation. The last runs ffmpeg, and needs a stream that can seek. */
output_writer write_webp, write_gif, write_mp4;

#endif
