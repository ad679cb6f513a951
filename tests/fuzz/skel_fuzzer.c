/* Opens any bytes as a .skel file, with the checksum put right, and plays what opens on each instruction set. */
#include "support/exercise.h"

#include <skel/import.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool bound_work(void *calls, float fraction) {
    (void)fraction;
    return ++*(int *)calls < 12;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const sets[] = {"baseline", "avx2", "avx512"};
    size = size / 64 * 64;
    if (!size) return 0;
    void *bytes = memcpy(aligned_alloc(64, size), data, size);
    forge_header(bytes, size);
    skel_asset *asset = skel_asset_open_memory(bytes, size, NULL, NULL);
    for (int i = 0; asset && i < 3; i++) {
        skel_isa_select(sets[i]);
        exercise_asset(asset);
    }
    if (asset) {
        /* The importer takes such files apart and bakes them anew. */
        const skel_import_options options = {.hand = SKEL_HAND_LEFT,
                                             .max_influences = 2,
                                             .memory_limit = 24 << 20,
                                             .progress = bound_work,
                                             .user = &(int){0}};
        skel_asset *again = skel_import_memory("fuzz.skel", bytes, size, &options, NULL);
        if (again) exercise_asset(again);
        skel_asset_free(again);
    }
    skel_asset_free(asset);
    free(bytes);
    return 0;
}
