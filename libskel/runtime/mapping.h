/* Maps a file into memory, read-only. This is all that the runtime asks of the operating system. */
#ifndef SKEL_MAPPING_H
#define SKEL_MAPPING_H

#include <skel/base.h>

/* Returns NULL with the reason in `error`. */
const void *skel_map_file(const char *path, size_t *size, skel_error *error);

void skel_unmap_file(const void *bytes, size_t size);

#endif
