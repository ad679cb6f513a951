#include "support/folder.h"

#include "support/loaded.h"

void save_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = open_file(path, true);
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
    FILE *file = open_file(path, false);
    if (!file) fail_msg("cannot read %s", path);
    text whole = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) text_add_bytes(&whole, piece, size);
    assert_int_equal(fclose(file), 0);
    return whole;
}
