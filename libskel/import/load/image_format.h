/* Tells an image file from any other, and a whole one from one that is cut off, without decoding its pixels. */
#ifndef SKEL_IMAGE_FORMAT_H
#define SKEL_IMAGE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

/* NULL for a whole image, or else what is wrong with the bytes, such as "the file is empty". */
const char *image_flaw(const void *bytes, size_t size);

/* Whether they start with a TGA header, which has no signature. */
bool image_is_tga(const void *bytes, size_t size);

#endif
