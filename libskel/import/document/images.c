/* Brings the files of a document's images into memory. */
#include "document/images.h"

#include "load/input.h"

void embed_image(load *ld, skel_image *image) {
    input *file = image->path ? input_open(ld, image->path) : NULL;
    if (file) image->bytes = input_read_all(file, &image->size);
    if (image->path && !file) load_warn(ld, SKEL_WARNING_IMAGE, (place){image->path, 0}, "the image cannot be read");
    image->path = NULL;
}
