/* Picks the variants of the shaders that draw each surface. */
#ifndef SKEL_GL_STYLE_H
#define SKEL_GL_STYLE_H

#include "model.h"

/* Gives each surface its programs. */
bool skel_gl_style_apply(skel_gl_model *model, style look, skel_error *error);

#endif
