#include "output.h"

#include "base/paths.h"
#include "base/text.h"
#include "draft.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *name) {
    return report_error(name, "cannot write: %s", strerror(errno));
}

bool output_flush(FILE *stream, const char *name) {
    return (fflush(stream) == 0 && !ferror(stream)) || cannot_write(name);
}

/* Closes `stream`, which is NULL if it could not be opened. */
static bool fill(FILE *stream, const char *path, output_writer *writer, const void *contents) {
    if (!stream) return cannot_write(path);
    bool written = writer(stream, contents) && output_flush(stream, path);
    /* A pipe has nothing to sync, and says so with EINVAL. */
    if (written && fsync(fileno(stream)) != 0 && errno != EINVAL) written = cannot_write(path);
    if (fclose(stream) != 0 && written) written = cannot_write(path);
    return written;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* `path` is the user's name for `target`. */
static bool replace(const char *path, const char *target, mode_t mode, output_writer *writer, const void *contents) {
    const int descriptor = draft_begin(target);
    if (descriptor >= 0) fchmod(descriptor, mode); /* some file systems have no modes, which is no reason to fail */
    const bool filled = fill(descriptor >= 0 ? fdopen(descriptor, "wb") : NULL, path, writer, contents);
    return draft_end(filled ? target : NULL) || (filled && cannot_write(path));
}

/* Where a path's symbolic links end, even if no file is there yet. NULL if they go round. The caller frees it. */
static char *behind_links(const char *path) {
    enum { MOST_LINKS = 40 };
    char *at = text_format("%s", path), link[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        const int length = (int)readlink(at, link, sizeof link);
        if (length <= 0) return at;
        char *next = text_format("%.*s%.*s", *link == '/' ? 0 : (int)(basename(at) - at), at, length, link);
        free(at);
        at = next;
    }
    free(at);
    errno = ELOOP;
    return NULL;
}

bool output_write(const char *path, output_writer *writer, const void *contents) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    /* Renaming over a pipe or a device would destroy it. */
    if (exists && !S_ISREG(old.st_mode)) return fill(fopen(path, "wb"), path, writer, contents);

    /* A symbolic link stays, and the file behind it is replaced. */
    char *target = behind_links(path);
    const mode_t mode = exists ? old.st_mode & 0777 : new_file_mode();
    const bool replaced = target ? replace(path, target, mode, writer, contents) : cannot_write(path);
    free(target);
    return replaced;
}

bool output_is_ours(const char *path, const char *mark) {
    char head[128];
    return access(path, F_OK) != 0 || memmem(head, read_head(path, head, sizeof head), mark, strlen(mark)) ||
           report_error(path, "skel did not write this file, so it is kept; move it, or name it with -o");
}

typedef struct block {
    const void *bytes;
    size_t size;
} block;

static bool write_block(FILE *stream, const void *contents) {
    const block *whole = contents;
    fwrite(whole->bytes, 1, whole->size, stream);
    return true;
}

bool output_write_bytes(const char *path, const void *bytes, size_t size) {
    return output_write(path, write_block, &(block){bytes, size});
}
