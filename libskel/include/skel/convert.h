/* Converts any file that skel_import reads to glTF 2.0. Link skel::import.
 *
 * A conversion is a load, and all that skel/import.h says of loads holds for it. */
#ifndef SKEL_CONVERT_H
#define SKEL_CONVERT_H

#include <skel/import.h>

SKEL_BEGIN_C

/* NULL and a zeroed struct both mean the defaults. */
typedef struct skel_convert_options {
    bool as_text; /* a .gltf file, with its data in a URI, in place of a .glb */

    /* glTF's core has only PNG and JPEG, keeps opacity in the base colour's alpha, and has no height maps. Other
     * images, unless they come from glTF, are remade through these two, or left out with a warning if either is NULL or
     * returns false. What either writes must stay valid until it is called again or the conversion ends. Pixels must be
     * at most `max_size` wide and high. */
    bool (*decode)(void *user, const skel_image *image, int max_size, skel_pixels *out);
    bool (*encode_png)(void *user, const skel_pixels *pixels, const void **bytes, size_t *size);
    void *user;

    void *reserved[8];
} skel_convert_options;

/* A glTF file in memory, which needs no other file. */
typedef struct skel_gltf {
    const void *bytes; /* what to write to the file */
    size_t size;       /* in bytes */
    /* The farthest that a node or vertex was from the source's, in metres, when the file was read back and played. */
    float error;
} skel_gltf;

/* Returns the file, to be freed with skel_gltf_free, or NULL with the reason in `error`. Credit, names, extras and the
 * extensions that docs/gltf.md lists are carried over, and whatever is not is reported to `import_options->warn` as
 * SKEL_WARNING_LOST. Of `import_options`, which may be NULL, these options are for assets alone and have no effect:
 * measure, optimize, compact, hand, embed_images, clips_only, drop_unused_nodes and keyed. */
SKEL_API skel_gltf *skel_convert(const char *path, const skel_import_options *import_options,
                                 const skel_convert_options *options, skel_error *error);

/* The same for a file that is already in memory, as skel_import_memory takes it. */
SKEL_API skel_gltf *skel_convert_memory(const char *path, const void *bytes, size_t size,
                                        const skel_import_options *import_options, const skel_convert_options *options,
                                        skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_gltf_free(skel_gltf *file);

SKEL_END_C

#endif
