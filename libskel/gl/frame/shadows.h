/* Draws the depth of the scene from each light that casts a shadow. */
#ifndef SKEL_GL_SHADOWS_H
#define SKEL_GL_SHADOWS_H

#include "lights.h"

/* Draws the shadow maps and fills in the rest of `lights`. */
void skel_gl_shadows_draw(const skel_gl_scene *scene, const skel_gl_view *view, lighting *lights, skel_gl_stats *stats);

void skel_gl_shadows_bind(const skel_gl_renderer *renderer);

#endif
