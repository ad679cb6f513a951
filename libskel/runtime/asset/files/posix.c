#include "asset/files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Validation is about to read every page, and asking for them all at once is several times faster. */
#if !defined(MAP_POPULATE)
#define MAP_POPULATE 0
#endif

static bool fail_with_errno(const char *path, skel_error *error) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return fail_to_open(path, cause, error);
}

static bool find_size(int file, const char *path, size_t *size, skel_error *error) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) return fail_with_errno(path, error);
    if (!S_ISREG(status.st_mode)) return fail_to_open(path, NOT_A_REGULAR_FILE, error);
    return accept_size(status.st_size, path, size, error);
}

const void *skel_map_file(const char *path, const skel_allocator *allocator, size_t *size, skel_error *error) {
    (void)allocator;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    void *bytes = NULL;
    if (find_size(file, path, size, error)) bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the macro is the system's
        fail_with_errno(path, error);
        bytes = NULL;
    }
    if (file >= 0) close(file);
    return bytes;
}

void skel_unmap_file(const void *bytes, size_t size, const skel_allocator *allocator) {
    (void)allocator;
    munmap((void *)bytes, size);
}
