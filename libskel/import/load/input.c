#include "load/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* ---- The operating system's files. A failure to open leaves its reason in errno. ---- */

static void *system_open(void *user, const char *path, uint64_t *size) {
    (void)user;
    struct stat status;
    if (stat(path, &status) != 0) return NULL;
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return NULL;
    }
    *size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : UINT64_MAX;
    return fopen(path, "rb");
}

static size_t system_read(void *user, void *file, void *buffer, size_t size) {
    (void)user;
    return fread(buffer, 1, size, file);
}

static void system_close(void *user, void *file) {
    (void)user;
    fclose(file);
}

/* ---- One file in memory ---- */

typedef struct memory_file {
    const char *next;
    size_t left;
} memory_file;

static void *memory_open(void *user, const char *path, uint64_t *size) {
    (void)path;
    *size = ((memory_file *)user)->left;
    return user;
}

static size_t memory_read(void *user, void *file, void *buffer, size_t size) {
    (void)user;
    memory_file *from = file;
    if (size > from->left) size = from->left;
    if (!size) return 0;
    memcpy(buffer, from->next, size);
    from->next += size;
    from->left -= size;
    return size;
}

/* ---- Inputs ---- */

static void check_size(const input *from, uint64_t size) {
    if (size > FILE_SIZE_LIMIT)
        load_fail(from->ld, SKEL_ERROR_LIMIT, (place){from->path, 0}, "the file is larger than the limit of 2 GiB");
}

/* Reads on from `position`, and never past the stated size, which an archive may have wrong. */
static size_t read_fully(input *from, uint64_t position, char *buffer, size_t size) {
    if (size > from->size - position) size = (size_t)(from->size - position);
    size_t done = 0, got = 1;
    while (done < size && got) {
        got = from->files.read(from->files.user, from->handle, buffer + done, size - done);
        done += got;
    }
    if (done < size && from->size != UINT64_MAX)
        load_fail(from->ld, SKEL_ERROR_FILE, (place){from->path, 0}, "reading failed after %llu of %llu bytes",
                  (unsigned long long)position + done, (unsigned long long)from->size);
    check_size(from, position + done);
    return done;
}

static void close_at_end(load *ld, void *resource) {
    (void)ld;
    input_close(resource);
}

input *input_open_with(load *ld, const skel_files *files, const char *path) {
    input *opened = NEW(ld, input, 1);
    *opened = (input){.ld = ld, .path = path, .files = *files};
    *load_defer(ld, close_at_end) = opened;
    errno = ENOENT;
    opened->handle = files->open(files->user, path, &opened->size);
    if (!opened->handle) return NULL;
    if (opened->size != UINT64_MAX) check_size(opened, opened->size);
    opened->head_size = read_fully(opened, 0, (char *)opened->head, sizeof opened->head);
    return opened;
}

input *input_open(load *ld, const char *path) {
    static const skel_files system_files = {system_open, system_read, system_close, NULL};
    input *opened = input_open_with(ld, ld->options.files.open ? &ld->options.files : &system_files, path);
    if (opened && ld->options.opened) ld->options.opened(ld->options.user, path);
    return opened;
}

input *input_from_memory(load *ld, const char *path, const void *bytes, size_t size) {
    memory_file *file = load_copy(ld, &(memory_file){bytes, size}, 1, sizeof *file);
    return input_open_with(ld, &(skel_files){memory_open, memory_read, NULL, file}, path);
}

size_t input_read(input *from, void *buffer, size_t size) {
    size_t done = 0;
    for (; done < size && from->position < from->head_size; done++)
        ((unsigned char *)buffer)[done] = from->head[from->position++];
    size_t rest = read_fully(from, from->position, (char *)buffer + done, size - done);
    from->position += rest;
    load_tick(from->ld, rest);
    return done + rest;
}

void *input_read_all(input *from, size_t *size) {
    const size_t piece = 1 << 18;
    LIST(char) bytes = {0};
    /* The size that a file states is reserved, and only touched as far as its bytes go. */
    LIST_RESERVE(from->ld, bytes, from->size == UINT64_MAX ? piece : (size_t)from->size);
    for (size_t got = 1; got && bytes.count < from->size; bytes.count += got) {
        LIST_RESERVE(from->ld, bytes, 1);
        got = input_read(from, bytes.items + bytes.count,
                         bytes.capacity - bytes.count < piece ? bytes.capacity - bytes.count : piece);
    }
    input_close(from);
    *size = bytes.count;
    return load_resize(from->ld, bytes.items, bytes.capacity, bytes.count, 1);
}

void input_close(input *from) {
    if (from->handle && from->files.close) from->files.close(from->files.user, from->handle);
    from->handle = NULL;
}
