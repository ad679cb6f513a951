/* Reads or maps a file. This is all that the runtime asks of the operating system, and a build takes one of the three
 * sources beside this header. Failures are reported in the file's `error`. */
#ifndef SKEL_FILE_H
#define SKEL_FILE_H

#include "failure.h"

typedef struct system_file {
    const char *path;
    skel_error *error;
    size_t size;
    union {
        int descriptor;
        void *handle;
    };
} system_file;

/* Given the path, sets the size. The file is to be closed whether or not this succeeds. */
bool skel_file_open(system_file *file);
void skel_file_close(system_file *file);

/* Reads all of it. */
bool skel_file_read(system_file *file, void *bytes);

/* Returns NULL, and reports nothing, where the file cannot be mapped. A mapping outlives skel_file_close. */
const void *skel_file_map(system_file *file);
void skel_file_unmap(const void *bytes, size_t size);

static inline bool fail_to_open(const system_file *file, const char *cause) {
    return skel_fail(file->error, SKEL_ERROR_FILE, file->path, "cannot open the file: %s", cause);
}

#define NOT_A_REGULAR_FILE "it is not a regular file"
#define ENDS_EARLY "it cannot be read to its end"

static inline bool accept_size(system_file *file, int64_t size) {
    if (size == 0) return skel_fail(file->error, SKEL_ERROR_FORMAT, file->path, "the file is empty");
    if (size > INT32_MAX)
        return skel_fail(file->error, SKEL_ERROR_LIMIT, file->path, "the file is larger than the limit of 2 GiB");
    file->size = (size_t)size;
    return true;
}

#endif
