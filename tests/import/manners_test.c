/* FBX, in each form, and BVH are cut short, damaged, refused memory and cancelled, and never crash or leak. */
#include "support/fbx.h"
#include "support/folder.h"
#include "support/ration.h"

enum { FBX_FORMS = 4, SAMPLE_COUNT = FBX_FORMS + 1 };

static text sample(int index) {
    if (index == FBX_FORMS) return read_file(FIXTURES "/puppet/puppet.bvh");
    text file = read_file(FIXTURES "/puppet/puppet.fbx");
    assert_true(next_form(&index));
    return fbx_in_form(&file, current_form);
}

typedef struct caller {
    ration memory;
    int warnings, reports, cancelling_report;
    float progress;
} caller;

static void count_warning(void *user, const skel_warning *warning) {
    (void)warning;
    ((caller *)user)->warnings++;
}

static bool report(void *user, float fraction) {
    caller *self = user;
    assert_true(fraction >= self->progress && fraction <= 1);
    self->progress = fraction;
    return ++self->reports != self->cancelling_report;
}

/* Imports the first bytes of a file, from a block of just that size, and checks that nothing is left. */
static skel_error attempt(caller *self, const text *file, size_t size) {
    void *bytes = memcpy(malloc(size ? size : 1), file->chars, size);
    skel_error error;
    skel_asset *asset =
        skel_import_memory("puppet", bytes, size,
                           OPTIONS(.unit = 0.01f, .memory_limit = 64 << 20, .allocator = rationed(&self->memory),
                                   .warn = count_warning, .progress = report, .user = self),
                           &error);
    assert_int_equal(asset != NULL, error.code == SKEL_ERROR_NONE);
    skel_asset_free(asset);
    free(bytes);
    assert_int_equal(self->memory.bytes_in_use, 0);
    return error;
}

#define GENEROUS .memory = {.blocks_left = INT32_MAX}

/* Only the last line end of ASCII, and the footer of a binary file, can be missed. */
TEST(an_fbx_file_that_is_cut_short_anywhere_is_refused) {
    for (int i = 0; i < FBX_FORMS; i++) {
        text file = sample(i);
        for (size_t size = 0; size + 1 < file.length; size += size < 400 || size + 400 > file.length ? 1 : 7)
            assert_int_equal(attempt(&(caller){GENEROUS}, &file, size).code, SKEL_ERROR_FORMAT);
        assert_contains(attempt(&(caller){GENEROUS}, &file, file.length / 2).message, "cut short");
        assert_int_equal(attempt(&(caller){GENEROUS}, &file, file.length - 1).code, SKEL_ERROR_NONE);
        text_free(&file);
    }
}

/* Within its last number, nothing can tell. */
TEST(a_bvh_file_that_is_cut_short_is_refused_or_warned_of) {
    text file = sample(FBX_FORMS);
    const size_t last_number = (size_t)(strrchr(file.chars, ' ') - file.chars);
    for (size_t size = 0; size <= last_number; size++) {
        caller self = {GENEROUS};
        assert_true(attempt(&self, &file, size).code == SKEL_ERROR_FORMAT || self.warnings > 0);
    }
    text_free(&file);
}

TEST(a_damaged_byte_gives_an_asset_or_an_error_that_names_the_file) {
    uint64_t seed = 15;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        text file = sample(i);
        for (int trial = 0; trial < 150; trial++) {
            char *byte = &file.chars[random_below(&seed, (int)file.length)];
            const char sound = *byte;
            *byte = (char)random_below(&seed, 256);
            const skel_error error = attempt(&(caller){GENEROUS}, &file, file.length);
            if (error.code != SKEL_ERROR_NONE) assert_contains(error.message, "puppet");
            *byte = sound;
        }
        text_free(&file);
    }
}

TEST(each_allocation_can_fail) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        text file = sample(i);
        for (int allowed = 0;; allowed++) {
            caller self = {.memory = {.blocks_left = allowed}};
            const skel_error error = attempt(&self, &file, file.length);
            if (self.memory.blocks_left >= 0) {
                assert_true(error.code == SKEL_ERROR_NONE && allowed > 1 && !self.warnings);
                break;
            }
            assert_refused(error, SKEL_ERROR_MEMORY, "out of memory");
        }
        text_free(&file);
    }
}

/* Files that take many reports to read. */
static text long_sample(bool is_bvh) {
    text file = sample(is_bvh ? FBX_FORMS : 0), more = {0};
    const char *last_frame = is_bvh ? strstr(file.chars, "0 97 7.5") : NULL;
    for (int i = 0; i < 4000; i++) {
        if (last_frame)
            text_add(&more, "%s", last_frame);
        else
            text_add(&more, "Model: %d, \"Model::extra\", \"Null\" {}\n", 100 + i);
    }
    const char *before = is_bvh ? "0 97 7.5" : "Geometry: 10";
    text_add(&more, "%s", before);
    text_replace(&file, before, more.chars);
    text_free(&more);
    return file;
}

TEST(progress_grows_to_one_and_any_report_can_cancel) {
    for (int is_bvh = 0; is_bvh < 2; is_bvh++) {
        text file = long_sample(is_bvh);
        caller whole = {GENEROUS};
        assert_int_equal(attempt(&whole, &file, file.length).code, SKEL_ERROR_NONE);
        assert_near(whole.progress, 1, 0);
        assert_in_range(whole.reports, 8, 1000);
        for (int i = 1; i <= whole.reports; i += 1 + i / 8)
            assert_refused(attempt(&(caller){GENEROUS, .cancelling_report = i}, &file, file.length),
                           SKEL_ERROR_CANCELLED, "cancelled");
        text_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_fbx_file_that_is_cut_short_anywhere_is_refused),
        cmocka_unit_test(a_bvh_file_that_is_cut_short_is_refused_or_warned_of),
        cmocka_unit_test(a_damaged_byte_gives_an_asset_or_an_error_that_names_the_file),
        cmocka_unit_test(each_allocation_can_fail),
        cmocka_unit_test(progress_grows_to_one_and_any_report_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
