/* Writes small glTF files in memory. In all JSON here, ' stands for ". */
#ifndef TEST_GLTF_H
#define TEST_GLTF_H

#include "support/loaded.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT = 5126 };

/* An image of one white pixel. */
#define GLTF_PNG                                                                                                       \
    "{'uri':'data:image/"                                                                                              \
    "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=='}"

/* A zeroed one is empty. */
typedef struct gltf {
    text views, accessors, buffer;
    int view_count;
} gltf;

/* Adds a buffer view of numbers that are separated by spaces. `more` is further JSON members, each after a comma.
 * Returns how many numbers there are. */
int gltf_view(gltf *file, int component_type, const char *numbers, const char *more);

/* Adds an accessor as it is written. Accessors and views are numbered in the order in which they are added. */
void gltf_accessor(gltf *file, const char *json);

/* Adds an accessor with a view of its own. `size` is 1 to 4, or 16. */
void gltf_numbers(gltf *file, int component_type, int size, const char *numbers, const char *more);
#define gltf_floats(file, size, numbers) gltf_numbers(file, FLOAT, size, numbers, "")

/* The whole file, with these further top-level members. Both free the parts. The buffer of gltf_json is at `uri`. */
text gltf_glb(gltf *file, const char *members);
text gltf_json(gltf *file, const char *uri, const char *members);

void save_glb(const char *path, gltf *file, const char *members);
posed *load_gltf(gltf *file, const char *members, const skel_import_options *options);

#endif
