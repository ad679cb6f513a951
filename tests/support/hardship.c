#include "support/hardship.h"

#include "support/folder.h"
#include "support/ration.h"

#include <skel/convert.h>

static void assert_refused_when_cut(const text *file) {
    for (size_t length = 0; length < file->length; length++) {
        char *part = memcpy(malloc(length + 1), file->chars, length);
        skel_error error;
        assert_null(skel_import_memory("cut.bin", part, length, NULL, &error));
        assert_contains(error.message, "cut.bin");
        free(part);
    }
}

static void assert_bears_wrong_bytes(const text *file) {
    char *changed = malloc(file->length);
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        memcpy(changed, file->chars, file->length);
        changed[random_below(&seed, (int)file->length)] = (char)random_below(&seed, 256);
        skel_error error;
        skel_asset *asset = skel_import_memory("wrong.bin", changed, file->length, NULL, &error);
        assert_int_equal(asset != NULL, error.code == SKEL_ERROR_NONE);
        skel_asset_free(asset);
    }
    free(changed);
}

static bool load_or_convert(bool converts, const skel_import_options *options, skel_error *error) {
    skel_gltf *converted = converts ? skel_convert("hard.bin", options, NULL, error) : NULL;
    skel_asset *asset = converts ? NULL : skel_import("hard.bin", options, error);
    skel_gltf_free(converted);
    skel_asset_free(asset);
    return error->code == SKEL_ERROR_NONE;
}

static bool count_down(void *left, float fraction) {
    (void)fraction;
    return --*(int *)left >= 0;
}

void assert_bears_hardship(const text *file) {
    assert_refused_when_cut(file);
    assert_bears_wrong_bytes(file);
    save_bytes("hard.bin", file->chars, file->length);
    for (int converts = 0; converts < 2; converts++) {
        skel_error error;
        for (int blocks = 0, is_done = false; !is_done; blocks++) {
            ration left = {blocks, 0};
            is_done = load_or_convert(converts, &(skel_import_options){.allocator = rationed(&left)}, &error);
            assert_int_equal(error.code, left.blocks_left < 0 ? SKEL_ERROR_MEMORY : SKEL_ERROR_NONE);
            assert_int_equal(left.bytes_in_use, 0);
        }
        for (size_t limit = 1000; !load_or_convert(converts, &(skel_import_options){.memory_limit = limit}, &error);
             limit += 1000)
            assert_int_equal(error.code, SKEL_ERROR_LIMIT);
        for (int calls = 0;
             !load_or_convert(converts, &(skel_import_options){.progress = count_down, .user = &(int){calls}}, &error);
             calls++)
            assert_int_equal(error.code, SKEL_ERROR_CANCELLED);
    }
}
