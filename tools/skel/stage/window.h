/* A window, with its OpenGL context made current. */
#ifndef SKEL_TOOL_WINDOW_H
#define SKEL_TOOL_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    float scale; /* by which to enlarge text and panels */
} window;

/* Reports its own failures. Close `self` in either case. A size or scale of 0 is chosen to suit the screen. */
bool window_open(window *self, int width, int height, float scale);

/* Only as the program ends. */
void window_close(window *self);

#endif
