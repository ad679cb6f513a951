/* For systems that map no files, such as WebAssembly: reads a copy, with the standard library alone. */
#include "allocate.h"
#include "layout.h"
#include "asset/files/file.h"

#include <errno.h>

/* A folder may open and claim any size, but it cannot be read. */
static bool find_size(FILE *file, const char *path, size_t *size, skel_error *error) {
    if (!file) return fail_to_open(path, strerror(errno), error);
    if (getc(file) == EOF && ferror(file)) return fail_to_open(path, NOT_A_REGULAR_FILE, error);
    const long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (end < 0 || fseek(file, 0, SEEK_SET) != 0) return fail_to_open(path, strerror(errno), error);
    return accept_size(end, path, size, error);
}

/* The copy is aligned as a mapping would be. The byte before it says how far into its allocation it starts. */
static const void *read_copy(FILE *file, size_t size, const char *path, const skel_allocator *allocator,
                             skel_error *error) {
    unsigned char *memory = allocate(allocator, size + ALIGNMENT, error);
    if (!memory) return NULL;
    unsigned char *bytes = align_up(memory + 1);
    bytes[-1] = (unsigned char)(bytes - memory);
    if (fread(bytes, 1, size, file) == size) return bytes;
    fail_to_open(path, "it cannot be read to its end", error);
    skel_unmap_file(bytes, size, allocator);
    return NULL;
}

const void *skel_map_file(const char *path, const skel_allocator *allocator, size_t *size, skel_error *error) {
    FILE *file = fopen(path, "rb");
    const void *bytes = find_size(file, path, size, error) ? read_copy(file, *size, path, allocator, error) : NULL;
    if (file) fclose(file);
    return bytes;
}

void skel_unmap_file(const void *bytes, size_t size, const skel_allocator *allocator) {
    unsigned char *copy = (unsigned char *)bytes;
    release(allocator_or_default(allocator), copy - copy[-1], size + ALIGNMENT);
}
