/* Where clips come from and where they lie on their file's timeline: takes, cuts, names and late times. */
#include "support/folder.h"
#include "support/gltf.h"

#include <skel/convert.h>

static dae slider(void) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n'><translate sid='t'>0 0 0</translate></node>");
    return file;
}

/* Where "n" is this long after the clip's start. */
static point position_after(posed *now, int clip, float seconds) {
    skel_clip_sample(skel_asset_clip(now->asset, clip), seconds, now->pose);
    const skel_transform local = skel_pose_joint(now->pose, skel_skeleton_find_node(now->skeleton, "n"));
    return (point){{local.translation[0], local.translation[1], local.translation[2]}};
}

/* ---- Late times ---- */

/* Two seconds at 120 keys a second, in which "n" goes from 0 at 5 m/s. `earlier` is a key before those, or "". */
static dae capture(double start, const char *earlier) {
    dae file = slider();
    text times = {0}, values = {0};
    text_add(&times, "%s ", earlier);
    text_add(&values, "%s ", *earlier ? "0" : "");
    for (int key = 0; key <= 240; key++) {
        text_add(&times, "%.7f ", start + key / 120.0);
        text_add(&values, "%.7f ", 5 * key / 120.0);
    }
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", times.chars, values.chars});
    text_free(&times);
    text_free(&values);
    return file;
}

static void assert_steady(posed *now, int clip, double first_x, double seconds) {
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, clip)), seconds, 1e-5);
    for (int i = 0; i <= 500; i++) {
        const double time = seconds * i / 500;
        assert_near(position_after(now, clip, (float)time).xyz[0], first_x + 5 * time, 1e-4);
    }
}

TEST(keys_keep_their_precision_at_any_time_of_day) {
    uint64_t seed = 13;
    for (int i = 0; i < 10; i++) {
        const double start = random_between(&seed, -1000, 86400);
        dae file = capture(start, "");
        posed *now = load_dae(&file, OPTIONS(.measure = i % 2));
        assert_no_warning();
        assert_near(skel_clip_start(skel_asset_clip(now->asset, 0)), start, 0.004);
        assert_steady(now, 0, 0, 2);
    }
}

TEST(late_cuts_and_clips_of_a_long_take_are_exact_and_the_whole_is_reported) {
    const skel_import_options cut = {.cuts = &(skel_cut){"part", 36000.1f, 36001.3f, NULL}, .cut_count = 1};
    dae file = capture(36000, "0");
    assert_steady(load_dae(&file, &cut), 0, 0.5, 1.2);
    assert_no_warning();

    file = capture(36000, "0");
    text_add(&file.clips, "<animation_clip start='36000.1' end='36001.3'><instance_animation url='#animation0'/>"
                          "</animation_clip>");
    assert_steady(load_dae(&file, NULL), 0, 0.5, 1.2);

    file = capture(36000, "0");
    load_dae(&file, NULL);
    assert_warned("lasts 36002 s, so floats move its keys by up to 1.8 ms");
}

/* Floats move a key by up to 1.8 ms, in which "n" goes 9 mm. */
TEST(the_error_of_a_very_long_clip_counts_the_rounding_of_its_times) {
    dae file = capture(36000, "0");
    dae_add_channel(&file, (dae_channel){.target = "n/t.Y", "0 36002", "0 180010"});
    save_dae("long.dae", &file);
    skel_gltf *result = skel_convert("long.dae", NULL, NULL, NULL);
    assert_true(result->error > 0.008);
    skel_gltf_free(result);
    assert_true(skel_clip_error(skel_asset_clip(load_path("long.dae", OPTIONS(.measure = true))->asset, 0)) > 0.008);
}

TEST(late_keys_survive_being_added_baked_and_cut) {
    dae model = slider(), take = capture(36000, "");
    save_dae("take.dae", &take);
    posed *now = load_dae(&model, OPTIONS(.clip_files = (const char *[]){"take.dae"}, .clip_file_count = 1));
    assert_steady(now, 0, 0, 2);
    save_bytes("take.skel", skel_asset_bytes(now->asset), skel_asset_size(now->asset));
    now = load_path("take.skel", OPTIONS(.cuts = &(skel_cut){"part", 36000.1f, 36001.3f, NULL}, .cut_count = 1));
    assert_steady(now, 0, 0.5, 1.2);
}

TEST(late_handles_keep_their_precision) {
    dae file = slider();
    dae_add_channel(&file, (dae_channel){"n/t.X", "36000.001 36000.031", "0 0.15", "BEZIER BEZIER",
                                         "35999 0 36000.021 0.1", "36000.011 0.05 36001 0", NULL});
    assert_steady(load_dae(&file, NULL), 0, 0, 0.03);
}

static posed *load_slide(const char *times, const char *more) {
    gltf file = {0};
    gltf_floats(&file, 1, times);
    gltf_floats(&file, 3, "0 0 0  10 0 0");
    gltf_numbers(&file, FLOAT, 1, "0 4", ",'max':[4]");
    text json = {0};
    text_add(&json,
             "'nodes':[{'name':'n'}],'animations':[{'samplers':[{'input':0,'output':1},{'input':2,'output':2}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}%s}]",
             more);
    posed *now = load_gltf(&file, json.chars, NULL);
    text_free(&json);
    return now;
}

TEST(time_coded_gltf_starts_at_its_first_key_or_where_it_was_converted_from) {
    posed *now = load_slide("36000 36002", "]");
    assert_near(skel_clip_start(skel_asset_clip(now->asset, 0)), 36000, 0);
    assert_steady(now, 0, 0, 2);
    now = load_slide("0 2", "],'extras':{'skel_start':36000.001}");
    assert_near(skel_clip_start(skel_asset_clip(now->asset, 0)), 36000, 0);
    assert_steady(now, 0, 0, 2);
}

TEST(a_channel_that_is_not_played_still_counts_for_the_length) {
    const posed *now = load_slide("0 2", ",{'sampler':1,'target':{'path':'glow'}}]");
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, 0)), 4, 0);
}

/* ---- Takes ---- */

static void add_take(dae *file, const char *name, const char *target, const char *times, const char *values) {
    text_add(&file->animations, "<animation name='%s'>", name);
    dae_add_channel(file, (dae_channel){.target = target, times, values});
    text_add(&file->animations, "</animation>");
}

static dae three_takes(const char *above) {
    dae file = slider();
    text_add(&file.animations, "%s", above);
    add_take(&file, "walk", "n/t.X", "0 1", "0 1");
    add_take(&file, "run", "n/t.X", "0 2", "0 8");
    add_take(&file, "jump", "n/t.Y", "0 1", "0 3");
    text_add(&file.animations, "%s", *above ? "</animation>" : "");
    return file;
}

TEST(takes_that_drive_the_same_joint_become_clips) {
    for (int is_wrapped = 0; is_wrapped < 2; is_wrapped++) {
        dae file = three_takes(is_wrapped ? "<animation name='all'>" : "");
        posed *now = load_dae(&file, NULL);
        assert_no_warning();
        assert_clips(now, "walk run jump");
        assert_floats_near(position_after(now, 0, 1).xyz, 1e-3, 1, 0, 0);
        assert_floats_near(position_after(now, 1, 1).xyz, 1e-3, 4, 0, 0);
        assert_floats_near(position_after(now, 2, 1).xyz, 1e-3, 0, 3, 0);
    }
}

TEST(takes_that_are_written_channel_by_channel_are_gathered) {
    static const char *const targets[] = {"n/t.X", "n/t.Y"}, *const values[] = {"0 1", "0 2"};
    for (int is_by_take = 0; is_by_take < 2; is_by_take++) {
        dae file = slider();
        for (int i = 0; i < 4; i++)
            add_take(&file, "n", targets[is_by_take ? i % 2 : i / 2], "0 1", values[is_by_take ? i / 2 : i % 2]);
        posed *now = load_dae(&file, NULL);
        assert_clips(now, "test test-1");
        assert_floats_near(position_after(now, 0, 1).xyz, 1e-3, 1, 1, 0);
        assert_floats_near(position_after(now, 1, 1).xyz, 1e-3, 2, 2, 0);
    }
}

TEST(an_animation_that_is_in_no_clip_becomes_one) {
    dae file = slider();
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "0 1", "0 1"});
    add_take(&file, "rise", "n/t.Y", "0 1", "0 3");
    text_add(&file.clips, "<animation_clip id='slide'><instance_animation url='#animation0'/></animation_clip>");
    posed *now = load_dae(&file, NULL);
    assert_clips(now, "slide rise");
    assert_floats_near(position_after(now, 1, 1).xyz, 1e-3, 0, 3, 0);
}

/* ---- Cuts and names ---- */

TEST(a_cut_with_a_takes_name_cuts_that_take_and_stops_at_its_end) {
    dae file = three_takes("");
    posed *now = load_dae(&file, OPTIONS(.cuts = &(skel_cut){"walk", 0.5f, 1.5f, NULL}, .cut_count = 1));
    assert_clips(now, "walk run jump");
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, 0)), 0.5, 0);
    assert_floats_near(position_after(now, 0, 0).xyz, 1e-3, 0.5, 0, 0);
    assert_warned("the cut \"walk\" goes past the end of clip \"walk\", which runs from 0 to 1 s");
}

TEST(cuts_may_not_make_two_clips_of_one_name) {
    const skel_cut twins[] = {{"a", 0, 1, NULL}, {"a", 1, 2, NULL}};
    dae file = three_takes("");
    assert_refused(dae_refusal(&file, OPTIONS(.cuts = twins, .cut_count = 2)), SKEL_ERROR_DATA,
                   "two cuts are named \"a\"");
    file = three_takes("");
    assert_refused(dae_refusal(&file, OPTIONS(.cuts = &(skel_cut){"walk", 0, 1, "run"}, .cut_count = 1)),
                   SKEL_ERROR_DATA, "the cut \"walk\" has the name of a clip that stays");
}

TEST(a_files_own_clips_get_names_apart) {
    gltf file = {0};
    assert_clips(load_gltf(&file, "'animations':[{'name':'a'},{'name':'a'},{'name':'a-1'},{'name':'a\\u0000b'}]", NULL),
                 "a a-2 a-1 a-3");
    assert_warned("there is a clip \"a\" already, so this one is named \"a-2\"");
}

TEST(a_released_file_with_two_clips_of_one_name_opens_and_imports_with_two_names) {
    skel_asset *released = skel_asset_open(FIXTURES "/format/twins-v1.skel", NULL, NULL);
    assert_non_null(released);
    assert_int_equal(skel_asset_clip_count(released), 2);
    const skel_asset *imported = load_path(FIXTURES "/format/twins-v1.skel", NULL)->asset;
    assert_non_null(skel_asset_find_clip(imported, "nod"));
    assert_near(skel_clip_duration(skel_asset_find_clip(imported, "nod-1")), 0.5, 0);
    skel_asset_free(released);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(keys_keep_their_precision_at_any_time_of_day),
        test_in_folder(late_cuts_and_clips_of_a_long_take_are_exact_and_the_whole_is_reported),
        test_in_folder(the_error_of_a_very_long_clip_counts_the_rounding_of_its_times),
        test_in_folder(late_keys_survive_being_added_baked_and_cut),
        test_in_folder(late_handles_keep_their_precision),
        test_in_folder(time_coded_gltf_starts_at_its_first_key_or_where_it_was_converted_from),
        test_in_folder(a_channel_that_is_not_played_still_counts_for_the_length),
        test_in_folder(takes_that_drive_the_same_joint_become_clips),
        test_in_folder(takes_that_are_written_channel_by_channel_are_gathered),
        test_in_folder(an_animation_that_is_in_no_clip_becomes_one),
        test_in_folder(a_cut_with_a_takes_name_cuts_that_take_and_stops_at_its_end),
        test_in_folder(cuts_may_not_make_two_clips_of_one_name),
        test_in_folder(a_files_own_clips_get_names_apart),
        test_in_folder(a_released_file_with_two_clips_of_one_name_opens_and_imports_with_two_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
