/* What travels with a clip and an asset through cuts, later bakes and conversions. */
#include "strider.h"
#include "support/converted.h"
#include "support/exercise.h"

#include <skel/graph.h>

static void save_noted(void) {
    save_strider("strider.glb", (strider){.period = 2, .duty = 0.6, .velocity = {0, 1}});
    const posed *now =
        load_recipe("{'model': 'strider.glb', 'clips': {'root': ['yaw'], 'curves': {'grip': [[0, 0], [1, 4], [2, 0]]},"
                    "'events': [{'name': 'late', 'at': 1.75}, {'name': 'early', 'at': 0.75},"
                    "{'name': 'hit', 'from': 0.25, 'to': 1}], 'contacts': {'name': 'toe0', 'from': 1.25, 'to': 0.75}},"
                    "'graph': {'parameters': {'pace': 2}, 'layers': {}}}",
                    NULL);
    save_asset("noted.skel", now->asset);
}

static void assert_events(const skel_clip *clip) {
    assert_mark(clip, SKEL_MARK_EVENT, 0, "early", 0.75f, 0.75f);
    assert_mark(clip, SKEL_MARK_EVENT, 1, "late", 1.75f, 1.75f);
    assert_mark(clip, SKEL_MARK_WINDOW, 0, "hit", 0.25f, 1);
    assert_string_equal(skel_clip_curve(clip, 0).name, "grip");
    assert_floats_near((const float *)skel_clip_curve(clip, 0).keys, 0, 0, 0, 1, 4, 2, 0);
    assert_near(skel_clip_frame_rate(clip), 60, 0);
}

TEST(notes_and_the_graph_outlast_any_later_bake) {
    save_noted();
    const skel_import_options ways[] = {{.max_influences = 2},
                                        {.compact = true},
                                        {.hand = SKEL_HAND_LEFT},
                                        {.drop_unused_nodes = true},
                                        {(const char *[]){"noted.skel"}, .clip_file_count = 1}};
    for (size_t i = 0; i < COUNT(ways); i++) {
        const skel_asset *asset = load_path("noted.skel", &ways[i])->asset;
        const skel_clip *clip = skel_asset_clip(asset, skel_asset_clip_count(asset) - 1);
        assert_events(clip);
        assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_CONTACT), 1);
        assert_mark(clip, SKEL_MARK_CONTACT, 0, "toe0", 1.25f, 0.75f);
        assert_near(skel_graph_parameter(skel_asset_graph(asset), 0).value, 2, 0);
    }
}

TEST(a_clip_that_is_copied_again_does_not_grow) {
    save_noted();
    const size_t size = skel_clip_size(skel_asset_clip(load_path("noted.skel", NULL)->asset, 0));
    assert_int_equal(skel_clip_size(skel_asset_clip(load_recipe("{'model': 'noted.skel'}", NULL)->asset, 0)), size);
}

TEST(a_cut_shifts_and_trims_the_notes) {
    save_noted();
    const skel_asset *asset = load_path("noted.skel", OPTIONS(.cuts = &(skel_cut){"part", 0.5f, 1.5f, NULL}, 1))->asset;
    const skel_clip *part = skel_asset_clip(asset, 0);
    assert_int_equal(skel_clip_mark_count(part, SKEL_MARK_EVENT), 1);
    assert_mark(part, SKEL_MARK_EVENT, 0, "early", 0.25f, 0.25f);
    assert_mark(part, SKEL_MARK_WINDOW, 0, "hit", 0, 0.5f);
    assert_mark(part, SKEL_MARK_CONTACT, 0, "toe0", 0, 0.25f);
    assert_mark(part, SKEL_MARK_CONTACT, 1, "toe0", 0.75f, 1);
    assert_int_equal(skel_clip_mark_count(part, SKEL_MARK_SYNC), 1);
    assert_mark(part, SKEL_MARK_SYNC, 0, "toe0", 0.75f, 0.75f);
    assert_floats_near((const float *)skel_clip_curve(part, 0).keys, 1e-6, 0, 2, 0.5, 4, 1, 2);
}

TEST(retargeting_keeps_the_events_and_finds_the_new_rig_s_contacts) {
    save_noted();
    save_strider("other.glb", (strider){.axes = 3});
    const posed *now = load_recipe("{'model': 'other.glb', 'retarget': true, 'clips': {'file': 'noted.skel'}}", NULL);
    const skel_clip *clip = skel_asset_clip(now->asset, 0);
    assert_events(clip);
    for (int i = 0; i < skel_clip_mark_count(clip, SKEL_MARK_CONTACT); i++)
        assert_contains(skel_clip_mark(clip, SKEL_MARK_CONTACT, i).name, "ankle");
}

TEST(clips_that_ship_alone_leave_the_model_s_graph_behind) {
    save_noted();
    const posed *now =
        load_path("noted.skel", OPTIONS((const char *[]){"strider.glb"}, .clip_file_count = 1, .clips_only = true));
    assert_null(skel_asset_graph(now->asset));
}

TEST(a_conversion_names_what_it_loses) {
    save_noted();
    const char *const paths[] = {"hero.json", "noted.skel"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const char *warnings = convert_path(paths[i], NULL, NULL)->warnings.chars;
        assert_contains(warnings, "the events of clips are lost: \"stride\"");
        assert_contains(warnings, "the curves of clips are lost");
        assert_contains(warnings, "root motion");
        assert_contains(warnings, "the foot contacts");
        assert_contains(warnings, "the animation graph is lost");
    }
}

TEST(the_credit_is_baked_and_read_back_once) {
    save_json("credited.gltf", "{'asset': {'version': '2.0', 'copyright': 'CC-BY Ann', 'extras': {'author': 'Ann'}},"
                               "'nodes': [{'name': 'a'}]}");
    save_asset("credited.skel", load_path("credited.gltf", NULL)->asset);
    const posed *now = load_path("credited.skel", OPTIONS((const char *[]){"credited.gltf"}, .clip_file_count = 1));
    assert_string_equal(skel_asset_credit(now->asset, "copyright"), "CC-BY Ann");
    assert_string_equal(skel_asset_credit(now->asset, "author"), "Ann");
    assert_null(skel_asset_credit(now->asset, "title"));
    assert_string_equal(string_at(convert_path("credited.skel", NULL, NULL)->json, "asset/copyright"), "CC-BY Ann");
}

TEST(a_section_of_a_later_release_is_kept) {
    save_noted();
    text file = read_file("noted.skel");
    char *tag = file.chars;
    while (memcmp(tag, "GRPH", 4) != 0) tag++;
    memcpy(tag, (char[]){'N', 'E', 'X', 'T'}, 4);
    forge_header(file.chars, file.length);
    save_bytes("later.skel", file.chars, file.length);
    size_t size, kept_size;
    skel_asset *later = skel_asset_open("later.skel", NULL, NULL);
    const void *bytes = skel_asset_section(later, "NEXT", &size);
    const void *kept = skel_asset_section(load_path("later.skel", OPTIONS(.compact = true))->asset, "NEXT", &kept_size);
    assert_int_equal(kept_size, size);
    assert_memory_equal(kept, bytes, size);
    skel_asset_free(later);
    text_free(&file);
}

TEST(uneven_keys_have_no_frame_rate) {
    const char *const times[] = {"0 0.033 0.067 0.1 0.2", "0 0.1 0.25 0.3333 0.61"};
    for (size_t i = 0; i < COUNT(times); i++) {
        gltf file = {0};
        gltf_floats(&file, 1, times[i]);
        gltf_floats(&file, 3, "0 0 0  1 0 0  0 0 0  1 0 0  0 0 0");
        const posed *now = load_gltf(&file,
                                     "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                                     "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
                                     NULL);
        assert_near(skel_clip_frame_rate(skel_asset_clip(now->asset, 0)), i ? 0 : 30, 0);
    }
}

TEST(a_take_that_was_cut_between_frames_keeps_its_rate) {
    const char *const times[] = {"0 0.04 0.08 0.12 0.16 0.2 0.24 0.24001", "0 0.013 0.053 0.093 0.133 0.173 0.213 0.23",
                                 "0 0.02 0.06 0.1 0.14 0.18 0.22 0.24"};
    for (size_t i = 0; i < COUNT(times); i++) {
        gltf file = {0};
        gltf_floats(&file, 1, times[i]);
        gltf_floats(&file, 3, "0 0 0  1 0 0  0 0 0  1 0 0  0 0 0  1 0 0  0 0 0  0 0 0");
        const posed *now = load_gltf(&file,
                                     "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}],"
                                     "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
                                     NULL);
        assert_near(skel_clip_frame_rate(skel_asset_clip(now->asset, 0)), 25, 0);
    }
}

TEST(keys_between_the_frames_of_one_curve_do_not_change_the_rate) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 0.04 0.08");
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 0 0");
    gltf_floats(&file, 1, "0 0.04 0.044 0.048 0.08");
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 0 0  1 0 0  0 0 0");
    const posed *now =
        load_gltf(&file,
                  "'nodes':[{},{},{}],'animations':[{'samplers':[{'input':0,'output':1},{'input':2,'output':3}],"
                  "'channels':[{'sampler':1,'target':{'node':0,'path':'translation'}},"
                  "{'sampler':0,'target':{'node':1,'path':'translation'}},"
                  "{'sampler':0,'target':{'node':2,'path':'translation'}}]}]",
                  NULL);
    assert_near(skel_clip_frame_rate(skel_asset_clip(now->asset, 0)), 25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(notes_and_the_graph_outlast_any_later_bake),
        test_in_folder(a_clip_that_is_copied_again_does_not_grow),
        test_in_folder(a_cut_shifts_and_trims_the_notes),
        test_in_folder(retargeting_keeps_the_events_and_finds_the_new_rig_s_contacts),
        test_in_folder(clips_that_ship_alone_leave_the_model_s_graph_behind),
        test_in_folder(a_conversion_names_what_it_loses),
        test_in_folder(the_credit_is_baked_and_read_back_once),
        test_in_folder(a_section_of_a_later_release_is_kept),
        test_in_folder(uneven_keys_have_no_frame_rate),
        test_in_folder(a_take_that_was_cut_between_frames_keeps_its_rate),
        test_in_folder(keys_between_the_frames_of_one_curve_do_not_change_the_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
