/* Draws blended surfaces from back to front. Copies of one surface that follow each other still share a draw. */
#ifndef SKEL_GL_BLENDED_H
#define SKEL_GL_BLENDED_H

#include "pass.h"

/* Sorts the blended surfaces of models that have been culled for `camera`. Culling them again does not undo that. */
void skel_gl_blended_sort(const skel_gl_scene *scene, const eye *camera);

void skel_gl_blended_draw(const skel_gl_scene *scene, const eye *camera, bool back_faces, skel_gl_stats *stats);

#endif
