#include "support/folder.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static text folder;

int enter_folder(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    text_add(&folder, "%s/skel-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder.chars) ? chdir(folder.chars) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    const int failed = chdir("..") || nftw(strrchr(folder.chars, '/') + 1, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    text_free(&folder);
    return failed;
}

FILE *open_file(const char *path, bool to_write) {
    for (const char *slash = path; to_write && (slash = strchr(slash + 1, '/'));) {
        text above = {0};
        text_add(&above, "%.*s", (int)(slash - path), path);
        mkdir(above.chars, 0700);
        text_free(&above);
    }
    return fopen(path, to_write ? "wb" : "rb");
}
