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

static bool fail_with_errno(const system_file *file) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return fail_to_open(file, cause);
}

bool skel_file_open(system_file *file) {
    struct stat status;
    file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0) return fail_with_errno(file);
    if (!S_ISREG(status.st_mode)) return fail_to_open(file, NOT_A_REGULAR_FILE);
    return accept_size(file, status.st_size);
}

void skel_file_close(system_file *file) {
    if (file->descriptor >= 0) close(file->descriptor);
}

bool skel_file_read(system_file *file, void *bytes) {
    for (size_t done = 0; done < file->size;) {
        const ssize_t count = read(file->descriptor, (char *)bytes + done, file->size - done);
        if (count == 0) return fail_to_open(file, ENDS_EARLY);
        if (count < 0 && errno != EINTR) return fail_with_errno(file);
        if (count > 0) done += (size_t)count;
    }
    return true;
}

const void *skel_file_map(system_file *file) {
    const void *bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file->descriptor, 0);
    return bytes == MAP_FAILED ? NULL : bytes; // NOLINT(performance-no-int-to-ptr): the macro is the system's
}

void skel_file_unmap(const void *bytes, size_t size) {
    munmap((void *)bytes, size);
}
