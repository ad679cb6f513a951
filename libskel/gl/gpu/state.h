/* The state that a host may have set and that would spoil a frame: it is put aside while drawing, and then put back. */
#ifndef SKEL_GL_STATE_H
#define SKEL_GL_STATE_H

#include "context.h"

/* Turns off what would drop, cut or garble triangles. Returns a bit for each switch that was on. */
unsigned skel_gl_switches_suspend(void);
void skel_gl_switches_resume(unsigned were_on);

/* The same for primitive restart alone, which would take one of a mesh's vertices for the end of a strip. */
unsigned skel_gl_restart_suspend(void);

/* How clip space comes to the framebuffer. */
typedef struct raster_state {
    GLint framebuffer, viewport[4];
    bool scissors;
    GLfloat depth_range[2];
    GLint clip_origin, clip_depth;
    GLint polygon_mode[2]; /* some drivers give that of the front and of the back */
} raster_state;

raster_state skel_gl_raster_get(const skel_gl_renderer *renderer);
void skel_gl_raster_set(const skel_gl_renderer *renderer, const raster_state *state);

/* OpenGL's defaults, for a square framebuffer. */
raster_state skel_gl_raster_default(GLuint framebuffer, int size);

/* Whether nearer things get greater depths, by the projection and the depth range together. */
bool skel_gl_depth_is_reversed(const float clip_from_view[16]);

#endif
