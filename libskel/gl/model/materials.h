/* Makes a model's surfaces from its materials, and loads their images. */
#ifndef SKEL_GL_MATERIALS_H
#define SKEL_GL_MATERIALS_H

#include "model.h"

/* It needs the batches. */
bool skel_gl_surfaces_create(skel_gl_model *model, const skel_gl_model_options *options, skel_error *error);

#endif
