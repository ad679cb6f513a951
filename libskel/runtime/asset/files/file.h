/* Brings a file into memory, read-only. This is all that the runtime asks of the operating system, and a build takes
 * one of the three sources beside this header. */
#ifndef SKEL_MAPPING_H
#define SKEL_MAPPING_H

#include "failure.h"

/* Returns NULL with the reason in `error`. The allocator serves only where files cannot be mapped. */
const void *skel_map_file(const char *path, const skel_allocator *allocator, size_t *size, skel_error *error);

void skel_unmap_file(const void *bytes, size_t size, const skel_allocator *allocator);

static inline bool fail_to_open(const char *path, const char *cause, skel_error *error) {
    return skel_fail(error, SKEL_ERROR_FILE, path, "cannot open the file: %s", cause);
}

#define NOT_A_REGULAR_FILE "it is not a regular file"

static inline bool accept_size(int64_t found, const char *path, size_t *size, skel_error *error) {
    if (found == 0) return skel_fail(error, SKEL_ERROR_FORMAT, path, "the file is empty");
    if (found > INT32_MAX)
        return skel_fail(error, SKEL_ERROR_LIMIT, path, "the file is larger than the limit of 2 GiB");
    *size = (size_t)found;
    return true;
}

#endif
