/* What a load does with the caller's allocator, files, progress and warnings, and on several threads. */
#include "support/loaded.h"

#include <pthread.h>

/* A caller that keeps count. Its files are the sample as "pack/model.dae" and "pack/clips.dae", and one image. */
typedef struct host {
    text model;
    size_t bytes, most_bytes;
    int allocations, failing_allocation;
    int open_files;
    size_t readable; /* bytes of each file before reading fails, if not 0 */
    text opened;
    int reports, cancelling_report;
    float progress;
    int warning_calls, warning_total;
} host;

/* Each block starts with its size, so that the sizes that the library states can be checked. */
static void *resize(void *user, void *memory, size_t old_size, size_t new_size) {
    host *self = user;
    max_align_t *block = memory ? (max_align_t *)memory - 1 : NULL;
    assert_int_equal(old_size, block ? *(size_t *)block : 0);
    if (new_size && ++self->allocations == self->failing_allocation) return NULL;
    self->bytes += new_size - old_size;
    if (self->bytes > self->most_bytes) self->most_bytes = self->bytes;
    if (!new_size) {
        free(block);
        return NULL;
    }
    max_align_t *moved = realloc(block, sizeof *block + new_size);
    if (!moved) abort();
    *(size_t *)moved = new_size;
    memset((char *)(moved + 1) + old_size, self->allocations, new_size > old_size ? new_size - old_size : 0);
    return moved + 1;
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    host *self = user;
    text_add(&self->opened, "%s\n", path);
    if (strcmp(path, "pack/model.dae") != 0 && strcmp(path, "pack/clips.dae") != 0 && strcmp(path, "art/a.png") != 0)
        return NULL;
    self->open_files++;
    *size = self->model.length;
    return calloc(1, sizeof(size_t));
}

/* Gives a few bytes at a time. */
static size_t read_file(void *user, void *file, void *buffer, size_t size) {
    const host *self = user;
    size_t *position = file, count = 0;
    const size_t end = self->readable ? self->readable : self->model.length;
    for (; count < size && count < 7 && *position < end; count++)
        ((char *)buffer)[count] = self->model.chars[(*position)++];
    return count;
}

static void close_file(void *user, void *file) {
    ((host *)user)->open_files--;
    free(file);
}

static bool progress(void *user, float fraction) {
    host *self = user;
    assert_true(fraction >= self->progress && fraction <= 1);
    assert_true(!self->cancelling_report || self->reports < self->cancelling_report);
    self->progress = fraction;
    return ++self->reports != self->cancelling_report;
}

static void warn(void *user, const skel_warning *warning) {
    host *self = user;
    assert_int_equal(warning->code, SKEL_WARNING_REFERENCE);
    self->warning_calls++;
    self->warning_total += warning->count;
}

static skel_asset *import(host *self, size_t memory_limit, skel_error *error) {
    return skel_import("pack/model.dae",
                       OPTIONS(.clip_files = (const char *[]){"pack/clips.dae"}, .clip_file_count = 1,
                               .memory_limit = memory_limit, .allocator = {resize, self},
                               .files = {open_file, read_file, close_file, self}, .warn = warn, .progress = progress,
                               .user = self),
                       error);
}

/* Imports and frees, and checks that nothing is left. */
static skel_error attempt(host *self, size_t memory_limit) {
    skel_error error;
    skel_asset *asset = import(self, memory_limit, &error);
    assert_int_equal(asset != NULL, error.code == SKEL_ERROR_NONE);
    skel_asset_free(asset);
    text_free(&self->opened);
    assert_int_equal(self->bytes, 0);
    assert_int_equal(self->open_files, 0);
    return error;
}

/* The sample with this many more nodes, each of which gets a warning. */
static text crowded_sample(int count) {
    text whole = sample_file(), nodes = {0};
    for (int i = 0; i < count; i++) text_add(&nodes, "<node><instance_light url='#gone%d'/></node>\n", i);
    text_add(&nodes, "</visual_scene>");
    text_replace(&whole, "</visual_scene>", nodes.chars);
    text_free(&nodes);
    return whole;
}

TEST(the_caller_s_files_serve_the_model_its_clips_and_its_images) {
    static const char *const cases[][2] = {{"../art/./a.png", "art/a.png"}, {"../../a.png", NULL}, {"/a.png", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        host self = {.model = sample_file()};
        text_replace(&self.model, "<data>c0ffee</data>", "<init_from>URI</init_from>");
        text_replace(&self.model, "URI", cases[i][0]);
        skel_asset *asset =
            skel_import("pack/model.dae", OPTIONS(.files = {open_file, read_file, close_file, &self}), NULL);
        const char *path = skel_asset_image(asset, 0).path;
        assert_string_equal(path ? path : "none", cases[i][1] ? cases[i][1] : "none");
        assert_true(!strstr(self.opened.chars, "..") && !strstr(self.opened.chars, "\n/") && self.open_files == 0);
        skel_asset_free(asset);
        text_free(&self.model);
        text_free(&self.opened);
    }
}

TEST(a_failing_read_is_a_file_error) {
    host self = {.model = sample_file(), .readable = 1000};
    assert_refused(attempt(&self, 0), SKEL_ERROR_FILE, "pack/model.dae: error: reading failed after 1000 of");
    text_free(&self.model);
}

/* Small allocations share blocks, so a build with AddressSanitizer, where none do, has many more to fail. */
TEST(each_allocation_can_fail_and_nothing_leaks) {
    text model = crowded_sample(2);
    for (int failing = 1;; failing++) {
        host self = {.model = model, .failing_allocation = failing};
        const skel_error error = attempt(&self, 0);
        if (self.allocations < failing) {
            assert_true(error.code == SKEL_ERROR_NONE && failing > 1);
            break;
        }
        assert_refused(error, SKEL_ERROR_MEMORY, "out of memory");
    }
    text_free(&model);
}

TEST(the_memory_limit_is_never_passed) {
    host whole = {.model = crowded_sample(100)};
    attempt(&whole, 0);
    /* The peak varies a little, with the addresses at which libxml2 keeps its names. */
    assert_int_equal(attempt(&(host){.model = whole.model}, whole.most_bytes * 5 / 4).code, SKEL_ERROR_NONE);
    for (size_t limit = whole.most_bytes * 3 / 4; limit; limit = limit * 3 / 4) {
        host self = {.model = whole.model};
        assert_refused(attempt(&self, limit), SKEL_ERROR_LIMIT, "memory limit");
        assert_in_range(self.most_bytes, 0, limit);
    }
    assert_contains(attempt(&(host){.model = whole.model}, 10000).message, "limit of 10000 bytes");
    text_free(&whole.model);
}

TEST(progress_grows_to_one_and_any_report_can_cancel) {
    host whole = {.model = crowded_sample(5000)};
    assert_int_equal(attempt(&whole, 0).code, SKEL_ERROR_NONE);
    assert_near(whole.progress, 1, 0);
    assert_in_range(whole.reports, 6, 1000);
    for (int i = 1; i <= whole.reports; i++)
        assert_refused(attempt(&(host){.model = whole.model, .cancelling_report = i}, 0), SKEL_ERROR_CANCELLED,
                       "cancelled");
    text_free(&whole.model);
}

TEST(many_warnings_of_a_kind_are_counted_even_if_the_load_fails) {
    host self = {.model = crowded_sample(500)};
    text_replace(&self.model, "<library_animation_clips>", "<library_animation_clips><animation_clip end='1e30'/>");
    assert_int_equal(attempt(&self, 0).code, SKEL_ERROR_DATA);
    assert_in_range(self.warning_calls, 1, 20);
    assert_int_equal(self.warning_total, 500);
    text_free(&self.model);
}

/* The allocator fills new memory differently each time. */
TEST(importing_twice_gives_the_same_bytes) {
    host self = {.model = sample_file()};
    skel_asset *first = import(&self, 0, NULL);
    self.progress = 0;
    self.allocations += 101;
    skel_asset *second = import(&self, 0, NULL);
    assert_int_equal(skel_asset_size(first), skel_asset_size(second));
    assert_memory_equal(skel_asset_bytes(first), skel_asset_bytes(second), skel_asset_size(first));
    skel_asset_free(first);
    skel_asset_free(second);
    text_free(&self.model);
    text_free(&self.opened);
}

typedef struct worker {
    pthread_t thread;
    text model;
    int error_line; /* 0 if the model is sound */
    int surprises;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    for (int i = 0; i < 20; i++) {
        skel_error error;
        skel_asset *asset = skel_import_memory("test.dae", self->model.chars, self->model.length, NULL, &error);
        self->surprises +=
            error.line != self->error_line || (asset ? skel_asset_instance_count(asset) != 2 : !error.line);
        skel_asset_free(asset);
    }
    return NULL;
}

TEST(threads_load_side_by_side_and_each_gets_its_own_error) {
    static const char *const damaged[] = {NULL, "</phong>", NULL, "</skin>", NULL, "</visual_scene>"};
    worker workers[COUNT(damaged)] = {0};
    for (size_t i = 0; i < COUNT(workers); i++) {
        workers[i].model = sample_file();
        if (damaged[i]) workers[i].error_line = text_replace(&workers[i].model, damaged[i], "</wrong>");
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT(workers); i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        assert_int_equal(workers[i].surprises, 0);
        text_free(&workers[i].model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_caller_s_files_serve_the_model_its_clips_and_its_images),
        cmocka_unit_test(a_failing_read_is_a_file_error),
        cmocka_unit_test(each_allocation_can_fail_and_nothing_leaks),
        cmocka_unit_test(the_memory_limit_is_never_passed),
        cmocka_unit_test(progress_grows_to_one_and_any_report_can_cancel),
        cmocka_unit_test(many_warnings_of_a_kind_are_counted_even_if_the_load_fails),
        cmocka_unit_test(importing_twice_gives_the_same_bytes),
        cmocka_unit_test(threads_load_side_by_side_and_each_gets_its_own_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
