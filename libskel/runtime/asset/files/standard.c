/* For systems that map no files, such as WebAssembly: the standard library alone. */
#include "asset/files/file.h"

#include <errno.h>

/* A folder may open and claim any size, but it cannot be read. */
bool skel_file_open(system_file *file) {
    FILE *stream = file->handle = fopen(file->path, "rb");
    if (!stream) return fail_to_open(file, strerror(errno));
    if (getc(stream) == EOF && ferror(stream)) return fail_to_open(file, NOT_A_REGULAR_FILE);
    const long end = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (end < 0 || fseek(stream, 0, SEEK_SET) != 0) return fail_to_open(file, strerror(errno));
    return accept_size(file, end);
}

void skel_file_close(system_file *file) {
    if (file->handle) fclose(file->handle);
}

bool skel_file_read(system_file *file, void *bytes) {
    return fread(bytes, 1, file->size, file->handle) == file->size || fail_to_open(file, ENDS_EARLY);
}

const void *skel_file_map(system_file *file) {
    (void)file;
    return NULL;
}

void skel_file_unmap(const void *bytes, size_t size) {
    (void)bytes, (void)size;
}
