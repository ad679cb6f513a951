#ifndef SKEL_DOCUMENT_IMAGES_H
#define SKEL_DOCUMENT_IMAGES_H

#include "load/load.h"

/* Replaces an image's path with its bytes. What is no whole image gets neither, and a warning. */
void embed_image(load *ld, skel_image *image);

#endif
