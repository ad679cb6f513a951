/* A model's images as textures, and the samplers that read them. */
#ifndef SKEL_GL_IMAGE_H
#define SKEL_GL_IMAGE_H

#include "context.h"
#include "pixels.h"

/* What an image's bytes stand for. One image can serve as several. */
typedef enum image_use { IMAGE_COLOR, IMAGE_DATA, IMAGE_HEIGHTS, IMAGE_ANY_BUMP, IMAGE_USE_COUNT } image_use;

typedef struct texture {
    bool tried;
    GLuint name; /* 0 if the image cannot be had */
    spread alpha, green;
} texture;

/* Decodes and uploads an image, unless that has been tried. Returns false only if there is no memory. */
bool skel_gl_texture_load(texture *self, const skel_gl_renderer *renderer, const skel_image *image, image_use use,
                          const skel_gl_model_options *options, skel_error *error);

GLuint skel_gl_sampler(skel_gl_renderer *renderer, const skel_map *map);

#endif
