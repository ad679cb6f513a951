/* Loads of so many clip files that their keys are not all kept. */
#include "support/converted.h"

enum { FILE_COUNT = 100, JOINT_COUNT = 8, KEY_COUNT = 300, SMALL_LIMIT = 4 << 20 };

static dae chain(const char *length) {
    dae file = {0};
    for (int i = 0; i < JOINT_COUNT; i++)
        text_add(&file.nodes, "<node id='j%d' type='JOINT'><matrix sid='m'>1 0 0 %s 0 1 0 0 0 0 1 0 0 0 0 1</matrix>",
                 i, length);
    for (int i = 0; i < JOINT_COUNT; i++) text_add(&file.nodes, "</node>");
    text_add(&file.nodes, "<node id='prop'><translate sid='t'>0 0 0</translate></node>");
    return file;
}

/* Each joint rises by 1 m and moves `depth` along Z. The keys of all files take 11 MB as floats. */
static void save_rise(const char *path, int depth, bool moves_prop) {
    dae file = chain("1");
    text times = {0}, values = {0};
    for (int key = 0; key <= KEY_COUNT; key++) {
        text_add(&times, "%g ", (double)key / KEY_COUNT);
        text_add(&values, "1 0 0 1 0 1 0 %.3f 0 0 1 %d 0 0 0 1 ", (double)key / KEY_COUNT, depth);
    }
    for (int i = 0; i < JOINT_COUNT; i++)
        dae_add_channel(
            &file, (dae_channel){.target = (char[]){'j', (char)('0' + i), '/', 'm', 0}, times.chars, values.chars});
    if (moves_prop) dae_add_channel(&file, (dae_channel){.target = "prop/t.X", "0 1", "0 5"});
    dae_add_channel(&file, (dae_channel){.target = "nothing/t.X", "0", "0"});
    save_dae(path, &file);
    text_free(&times);
    text_free(&values);
}

static skel_import_options many_files(void) {
    static const char *paths[FILE_COUNT];
    save_rise("a.dae", 1, false);
    save_rise("last.dae", 2, true);
    for (int i = 0; i < FILE_COUNT; i++) paths[i] = i + 1 < FILE_COUNT ? "a.dae" : "last.dae";
    dae model = chain("2");
    save_dae("model.dae", &model);
    return (skel_import_options){.clip_files = paths, .clip_file_count = FILE_COUNT, .memory_limit = SMALL_LIMIT};
}

TEST(memory_follows_the_largest_file_and_the_output) {
    const skel_import_options options = many_files();
    posed *now = load_path("model.dae", &options);
    assert_int_equal(skel_asset_clip_count(now->asset), FILE_COUNT);
    play(now, FILE_COUNT - 1, 1);
    assert_origin(now, "j1", 2, 2, 4);
    assert_origin(now, "prop", 5, 0, 0);
}

TEST(files_that_are_read_again_give_the_same_asset_and_warnings) {
    skel_import_options options = many_files();
    options.clip_files += FILE_COUNT - 12;
    options.clip_file_count = 12;
    options.hand = SKEL_HAND_LEFT;
    options.cuts = (const skel_cut[]){{"early", 0, 0.5f, "last"}, {"late", 0.5f, 1, "last"}};
    options.cut_count = 2;
    for (int variant = 0; variant < 4; variant++) {
        options.retarget.enabled = variant & 1;
        options.clips_only = variant & 2;
        options.memory_limit = 0;
        text kept = {0}, warnings = {0};
        const skel_asset *asset = load_path("model.dae", &options)->asset;
        text_add_bytes(&kept, skel_asset_bytes(asset), skel_asset_size(asset));
        text_add(&warnings, "%s", last_warnings());
        options.memory_limit = SMALL_LIMIT;
        asset = load_path("model.dae", &options)->asset;
        assert_int_equal(skel_asset_size(asset), kept.length);
        assert_memory_equal(skel_asset_bytes(asset), kept.chars, kept.length);
        assert_string_equal(last_warnings(), warnings.chars);
        text_free(&kept);
        text_free(&warnings);
    }
}

/* Baking starts at 0.8. */
static bool replace_last_file(void *user, float fraction) {
    (void)user;
    dae other = chain("1");
    if (fraction >= 0.8f) save_dae("last.dae", &other);
    text_free(&other.nodes);
    return true;
}

TEST(a_file_that_changes_between_its_readings_is_refused) {
    skel_import_options options = many_files();
    options.clip_files += FILE_COUNT - 12;
    options.clip_file_count = 12;
    options.progress = replace_last_file;
    assert_refused(refuse_path("model.dae", &options), SKEL_ERROR_FILE, "last.dae: error: the file changed");
}

TEST(a_conversion_keeps_only_keys_and_the_limit_names_its_option) {
    skel_import_options options = many_files();
    options.clip_file_count = 20;
    options.memory_limit = 12 << 20;
    assert_int_equal(skel_asset_clip_count(convert_path("model.dae", &options, NULL)->now->asset), 20);
    options.memory_limit = 1 << 16;
    assert_refused(refuse_path("model.dae", &options), SKEL_ERROR_LIMIT, "memory_limit raises it");
}

/* Each clip has its own times and values, so a wrong accessor shows. As one JSON tree, they would take 7 MB. */
TEST(a_conversion_holds_its_animations_as_text) {
    enum { CLIP_COUNT = 200 };
    static const char *paths[CLIP_COUNT];
    static char names[CLIP_COUNT][16];
    for (int clip = 0; clip < CLIP_COUNT; clip++) {
        char times[32], values[128];
        snprintf(times, sizeof times, "0 %d", clip + 1);
        snprintf(values, sizeof values, "1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 1 0 1 0 %d 0 0 1 0 0 0 0 1", clip);
        dae file = chain("1");
        for (int i = 0; i < JOINT_COUNT; i++)
            dae_add_channel(&file, (dae_channel){.target = (char[]){'j', (char)('0' + i), '/', 'm', 0}, times, values});
        snprintf(names[clip], sizeof names[clip], "%d.dae", clip);
        save_dae(paths[clip] = names[clip], &file);
    }
    dae model = chain("2");
    dae_triangles(&model, "shape", "0 0 0 1 0 0 0 1 0", NULL);
    text_add(&model.nodes, "<node><instance_geometry url='#shape'/></node>");
    save_dae("model.dae", &model);
    const skel_import_options options = {
        .clip_files = paths, .clip_file_count = CLIP_COUNT, .memory_limit = SMALL_LIMIT};
    for (int as_text = 0; as_text < 2; as_text++) {
        const converted *result = convert_path("model.dae", &options, &(skel_convert_options){.as_text = as_text});
        assert_near(result->file->error, 0, 1e-3);
        assert_int_equal(skel_asset_instance_count(result->now->asset), 1);
        for (int clip = 0; clip < CLIP_COUNT; clip++) {
            assert_near(skel_clip_duration(skel_asset_clip(result->now->asset, clip)), clip + 1, 0);
            play(result->now, clip, (float)clip + 1);
            assert_origin(result->now, "j0", 1, clip, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(memory_follows_the_largest_file_and_the_output),
        test_in_folder(files_that_are_read_again_give_the_same_asset_and_warnings),
        test_in_folder(a_file_that_changes_between_its_readings_is_refused),
        test_in_folder(a_conversion_keeps_only_keys_and_the_limit_names_its_option),
        test_in_folder(a_conversion_holds_its_animations_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
