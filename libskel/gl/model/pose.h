/* All that changes from one frame to the next: palettes, tracks, bounds and CPU-skinned vertices. */
#ifndef SKEL_GL_POSE_H
#define SKEL_GL_POSE_H

#include "model.h"

/* It needs the batches, and leaves the model at rest. */
bool skel_gl_posing_create(skel_gl_model *model, skel_error *error);

#endif
