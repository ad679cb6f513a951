#include "support/folder.h"

#include "support/loaded.h"

#include <ftw.h>
#include <stdio.h>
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

void save_bytes(const char *path, const void *bytes, size_t size) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        text above = {0};
        text_add(&above, "%.*s", (int)(slash - path), path);
        mkdir(above.chars, 0700);
        text_free(&above);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void save_dae(const char *path, dae *file) {
    text whole = dae_finish(file);
    save_bytes(path, whole.chars, whole.length);
    text_free(&whole);
}

text read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text whole = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) text_add_bytes(&whole, piece, size);
    assert_int_equal(fclose(file), 0);
    return whole;
}
