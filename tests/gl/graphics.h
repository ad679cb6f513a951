/* An OpenGL context with no display, and a model to draw in it. */
#ifndef SKEL_TEST_GRAPHICS_H
#define SKEL_TEST_GRAPHICS_H

#include "support/dae.h"
#include "support/posed.h"

#include <skel/gl.h>

#include <epoxy/gl.h>

/* The width and height of the framebuffer, which stores plain bytes and has one sample a pixel. */
enum { PICTURE_SIZE = 80 };

/* A group's set-up and tear-down. The context is OpenGL ES 3.0 if $TEST_API is "es", ES 2.0 if it is "es2", and
 * otherwise OpenGL 3.3. */
int graphics_start(void **state);
int graphics_stop(void **state);

/* Gives the framebuffer a further buffer, or another in place of one. */
void graphics_attach(GLenum attachment, GLenum format);

typedef struct subject {
    skel_asset *asset;
    posed on_cpu;
    skel_gl_renderer *renderer;
    skel_gl_model *model;
} subject;

/* Finishes the file, imports it and uploads it. */
subject subject_create(dae *file, const skel_gl_model_options *options);

/* The same for an asset, which it takes. */
subject subject_upload(skel_asset *asset, const skel_gl_model_options *options);

/* Gives the model the pose of `on_cpu`. */
void subject_upload_pose(subject *self);

/* Plays the first clip, on the CPU and in the model. */
void subject_play(subject *self, double time);

/* Also checks that OpenGL has had nothing to complain of. */
void subject_free(subject *self);

#endif
