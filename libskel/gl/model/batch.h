/* Groups the placements that one draw can show, and finds which of their copies are in view. */
#ifndef SKEL_GL_BATCH_H
#define SKEL_GL_BATCH_H

#include "model.h"

/* It needs the placements. */
bool skel_gl_batches_create(skel_gl_model *model, skel_error *error);

/* Finds each batch's copies that reach into clip space, and uploads their records. `instance` may be SKEL_NONE. */
void skel_gl_cull(skel_gl_model *model, mat4s clip_from_model, int instance);

/* Uploads the records of the first `count` of `visible`. */
void skel_gl_records_upload(skel_gl_model *model, size_t count);

#endif
