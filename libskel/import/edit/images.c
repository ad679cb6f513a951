/* Brings the files of a document's images into memory. */
#include "edit/images.h"

#include "load/image_format.h"
#include "load/input.h"

/* A model can name any file as its texture, and must not get it copied into the output that way. */
void embed_image(load *ld, skel_image *image) {
    input *file = image->path ? input_open(ld, image->path) : NULL;
    if (file) image->bytes = input_read_all(file, &image->size);
    const char *flaw = image->bytes ? image_flaw(image->bytes, image->size) : image->path ? "it cannot be read" : NULL;
    if (flaw) {
        load_warn(ld, SKEL_WARNING_IMAGE, (place){ld->path, 0}, "the image \"%s\" is left out, since %s",
                  image->path ? image->path : image->name, flaw);
        if (file) load_release(ld, (void *)image->bytes, image->size, 1);
        *image = (skel_image){.name = image->name};
    }
    image->path = NULL;
}
