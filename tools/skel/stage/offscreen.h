/* An OpenGL context that needs no display. It has no framebuffer of its own. */
#ifndef SKEL_TOOL_OFFSCREEN_H
#define SKEL_TOOL_OFFSCREEN_H

#include <stdbool.h>

typedef struct offscreen {
    void *display, *context; /* EGL's */
} offscreen;

/* Makes the context current, or reports why it cannot. Close `self` in either case. */
bool offscreen_open(offscreen *self);
void offscreen_close(offscreen *self);

#endif
