/* Edits of clips, from a load's options and from a recipe's entries. */
#include "person.h"
#include "strider.h"
#include "support/converted.h"

#define EDITS(...)                                                                                                     \
    OPTIONS(.edits = (const skel_edit[]){__VA_ARGS__}, .edit_count = COUNT(((const skel_edit[]){__VA_ARGS__})))

#define FOUR_CLIPS(rest)                                                                                               \
    "{'model': 'strider.glb', 'clips': [{'name': 'idle'}, {'name': 'walk_é'}, {'name': 'walk[2]'}, {'name': "         \
    "'a,b'}]" rest "}"

static const strider walker = {.cycles = 2, .duty = 0.6, .phase = 0.1, .velocity = {0.5, 1}};

static const char *const joints[] = {"hips", "head", "hand0", "knee0", "toe0", "toe1", "control1"};

static point place_of(posed *now, int clip, double time, const char *joint) {
    play(now, clip, time);
    return point_of(now, joint, 0.1f, 0.2f, 0.3f);
}

/* Every joint of the first clip is where the second has it, but for a shift over the ground. */
static void assert_shifted(posed *now, const int clips[2], const double times[2], double x, double z) {
    for (size_t i = 0; i < COUNT(joints); i++) {
        const point other = place_of(now, clips[1], times[1], joints[i]);
        assert_floats_near(place_of(now, clips[0], times[0], joints[i]).xyz, 2e-3, other.xyz[0] + x, other.xyz[1],
                           other.xyz[2] + z);
    }
}

TEST(clips_are_renamed_deleted_and_chosen_in_order) {
    save_strider("strider.glb", walker);
    assert_clips(load_recipe(FOUR_CLIPS(""), EDITS({SKEL_EDIT_DELETE, .target = "walk*"})), "idle a,b");
    assert_clips(load_path("hero.json", EDITS({SKEL_EDIT_DELETE, .target = "walk[2]"})), "idle walk_é a,b");
    assert_clips(load_path("hero.json", EDITS({SKEL_EDIT_CHOOSE, .target = "a,b,walk_?,*"})),
                 "a,b walk_é idle walk[2]");
    assert_clips(
        load_path("hero.json",
                  EDITS({SKEL_EDIT_RENAME, "idle", .name = "rest"}, {SKEL_EDIT_MIRROR, "rest", .name = "other"},
                        {SKEL_EDIT_CHOOSE, .target = "other"}, {SKEL_EDIT_CHOOSE, .target = "rest"})),
        "other rest");
    assert_refused(refuse_path("hero.json", EDITS({SKEL_EDIT_LOOP, .target = "idel"})), SKEL_ERROR_DATA,
                   "loop: there is no clip \"idel\"; the nearest is \"idle\"");
    assert_refused(refuse_path("hero.json", EDITS({SKEL_EDIT_RENAME, "walk*", .name = "go"})), SKEL_ERROR_DATA,
                   "there is a clip \"go\" already");
}

TEST(a_graph_follows_a_new_name_and_goes_with_its_clip) {
    save_strider("strider.glb", walker);
    save_asset("hero.skel", load_recipe(FOUR_CLIPS(", 'graph': {'layers': {'blend': {'idle': 0, 'a,b': 1}, 'by': 'x'}, "
                                                   "'parameters': {'x': 0}}"),
                                        NULL)
                                ->asset);
    posed *now =
        load_path("hero.skel", EDITS({SKEL_EDIT_RENAME, "idle", .name = "rest"}, {SKEL_EDIT_DELETE, .target = "w*"}));
    assert_clips(now, "rest a,b");
    assert_non_null(skel_asset_graph(now->asset));
    assert_no_warning();
    assert_null(skel_asset_graph(load_path("hero.skel", EDITS({SKEL_EDIT_DELETE, .target = "idle"}))->asset));
    assert_warned("the graph is left out, since it needs the clip \"idle\"");
}

TEST(marks_count_from_the_clips_start_and_a_trim_shifts_them) {
    save_strider("strider.glb", walker);
    const skel_clip *clip =
        skel_asset_clip(load_path("strider.glb", EDITS({SKEL_EDIT_EVENT, "stride", "shout", 0.75f, 0.75f},
                                                       {SKEL_EDIT_TRIM, "stride", NULL, 0.5f, 1.5f},
                                                       {SKEL_EDIT_EVENT, "stride", "hit", 0.5f, 0.75f},
                                                       {SKEL_EDIT_CONTACT, "stride", "knee0", 0.75f, 0.25f},
                                                       {SKEL_EDIT_CONTACT, "stride", "knee1", 0.25f, 0.5f}))
                            ->asset,
                        0);
    assert_near(skel_clip_duration(clip), 1, 1e-6);
    assert_mark(clip, SKEL_MARK_EVENT, 0, "shout", 0.25f, 0.25f);
    assert_mark(clip, SKEL_MARK_WINDOW, 0, "hit", 0.5f, 0.75f);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_CONTACT), 2);
    assert_mark(clip, SKEL_MARK_CONTACT, 1, "knee0", 0.75f, 0.25f);
    assert_refused(refuse_path("strider.glb", EDITS({SKEL_EDIT_EVENT, "stride", "late", 3, 3})), SKEL_ERROR_DATA,
                   "\"late\" is outside clip \"stride\"");
}

TEST(a_clip_in_place_loses_its_travel_and_gains_a_treadmill) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        strider plan = walker;
        plan.axes = seed;
        save_strider("strider.glb", plan);
        save_json("hero.json",
                  "{'model': 'strider.glb', 'clips': [{'name': 'still', 'in_place': true}, {'name': 'going'},"
                  "{'name': 'late', 'from': 1, 'in_place': true}]}");
        posed *now = seed % 2 ? convert_path("hero.json", NULL, NULL)->now : load_path("hero.json", NULL);
        const double time = random_between(&(uint64_t){seed}, 1, 2);
        assert_shifted(now, (int[]){0, 1}, (double[]){time, time}, -0.5 * time, -time);
        assert_shifted(now, (int[]){2, 0}, (double[]){time, time}, 0, 0);
        float treadmill[2];
        skel_clip_treadmill(skel_asset_clip(now->asset, 0), treadmill);
        assert_floats_near(treadmill, 0.03, 0.5, 1);
    }
}

/* The hips, 1 m up, go 2 m along Z and swing to one side on the way. */
static void save_hips(const char *sideways) {
    dae file = {0};
    text_add(&file.nodes, "<node id='hips' type='JOINT'><translate sid='t'>0 1 0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/t.Z", "0 2", "0 2"});
    dae_add_channel(&file, (dae_channel){.target = "hips/t.X", "0 1 2", sideways});
    save_dae("hips.dae", &file);
}

TEST(a_sway_stays_in_place_and_a_detour_goes) {
    save_hips("0 0.1 0");
    assert_node_at(load_path("hips.dae", EDITS({SKEL_EDIT_IN_PLACE, .target = "*"}))->asset, 1, "hips", 1e-3, 0.1, 1,
                   0);
    save_hips("0 0.5 0");
    assert_node_at(load_path("hips.dae", EDITS({SKEL_EDIT_IN_PLACE, .target = "*"}))->asset, 1, "hips", 1e-3, 0, 1, 0);
}

TEST(a_closed_loop_ends_as_it_starts_and_still_travels) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        strider plan = walker;
        plan.axes = seed;
        save_strider("strider.glb", plan);
        save_json("hero.json",
                  "{'model': 'strider.glb', 'clips': [{'name': 'loop', 'from': 0.2, 'to': 1.3, 'loop': true},"
                  "{'name': 'open'}, {'name': 'image', 'mirror': 'loop', 'in_place': true}]}");
        posed *now = seed % 2 ? convert_path("hero.json", NULL, NULL)->now : load_path("hero.json", NULL);
        assert_shifted(now, (int[]){0, 1}, (double[]){0.2, 0.2}, 0, 0);
        assert_shifted(now, (int[]){0, 0}, (double[]){1.3, 0.2}, 0.55, 1.1);
        assert_shifted(now, (int[]){2, 2}, (double[]){1.3, 0.2}, 0, 0);
    }
}

TEST(a_gap_is_spread_evenly_and_a_turn_is_no_gap) {
    dae file = {0};
    text_add(&file.nodes, "<node id='hips' type='JOINT'><rotate sid='y'>0 1 0 0</rotate><node id='arm' type='JOINT'>"
                          "<rotate sid='z'>0 0 1 0</rotate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/y.ANGLE", "0 2", "0 90"});
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", "0 1 2", "0 100 20"});
    save_dae("arm.dae", &file);
    const skel_asset *asset = load_path("arm.dae", EDITS({SKEL_EDIT_LOOP, .target = "*"}))->asset;
    assert_floats_near(point_at(asset, 1, "arm", 1, 0, 0).xyz, 1e-3, 0, 1, 0);
    assert_floats_near(point_at(asset, 2, "arm", 1, 0, 0).xyz, 1e-3, 0, 0, -1);
}

TEST(a_looped_morph_keeps_within_its_weights) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    gltf_floats(&file, 1, "0 1 2 4");
    gltf_floats(&file, 1, "0 0 1 0.5");
    save_glb(
        "face.glb", &file,
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}],"
        "'animations':[{'samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}]");
    const skel_import_options *options = EDITS({SKEL_EDIT_LOOP, .target = "*"});
    for (int converts = 0; converts < 2; converts++) {
        posed *now = converts ? convert_path("face.glb", options, NULL)->now : load_path("face.glb", options);
        static const double expected[][2] = {{1, 0}, {2, 0.75}, {4, 0}};
        for (size_t i = 0; i < COUNT(expected); i++) {
            play(now, 0, expected[i][0]);
            assert_near(skel_pose_tracks(now->pose)[0], expected[i][1], 1e-3);
        }
    }
}

TEST(a_body_is_corrected_by_name) {
    save_person("person.dae", (person){.has_twists = true});
    assert_refused(refuse_path("person.dae", EDITS({SKEL_EDIT_BODY, "hpis", .name = "hips"})), SKEL_ERROR_DATA,
                   "there is no part \"hpis\"; the nearest is \"hips\"");
    const posed *now =
        load_path("person.dae", EDITS({SKEL_EDIT_BODY, .target = "neck"}, {SKEL_EDIT_BODY, "head", .name = "neck"}));
    assert_int_equal(skel_asset_body_joint(now->asset, SKEL_BODY_NECK), SKEL_NONE);
    assert_int_equal(skel_asset_body_joint(now->asset, SKEL_BODY_HEAD), skel_skeleton_find_node(now->skeleton, "neck"));
}

/* With so little memory, files are read again when they are baked. */
TEST(files_that_are_read_again_are_edited_alike) {
    strider plan = walker;
    plan.cycles = 8;
    save_strider("strider.glb", plan);
    for (int i = 0; i < 12; i++) save_strider((char[]){'t', (char)('a' + i), '.', 'g', 'l', 'b', 0}, plan);
    save_json("hero.json", "{'model': 'strider.glb', 'clips': [{'file': 't?.glb', 'to': 0.9, 'loop': true},"
                           "{'name': 'image', 'mirror': 'tl', 'from': 0.1, 'in_place': true}]}");
    skel_import_options *options =
        EDITS({SKEL_EDIT_MIRROR, .target = "image"}, {SKEL_EDIT_TRIM, "image", NULL, 0.2f, 0.8f});
    const skel_asset *asset = load_path("hero.json", options)->asset;
    text kept = {0};
    text_add_bytes(&kept, skel_asset_bytes(asset), skel_asset_size(asset));
    options->memory_limit = 8 << 20;
    asset = load_path("hero.json", options)->asset;
    assert_int_equal(skel_asset_size(asset), kept.length);
    assert_memory_equal(skel_asset_bytes(asset), kept.chars, kept.length);
    text_free(&kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(clips_are_renamed_deleted_and_chosen_in_order),
        test_in_folder(a_graph_follows_a_new_name_and_goes_with_its_clip),
        test_in_folder(marks_count_from_the_clips_start_and_a_trim_shifts_them),
        test_in_folder(a_clip_in_place_loses_its_travel_and_gains_a_treadmill),
        test_in_folder(a_sway_stays_in_place_and_a_detour_goes),
        test_in_folder(a_closed_loop_ends_as_it_starts_and_still_travels),
        test_in_folder(a_gap_is_spread_evenly_and_a_turn_is_no_gap),
        test_in_folder(a_looped_morph_keeps_within_its_weights),
        test_in_folder(a_body_is_corrected_by_name),
        test_in_folder(files_that_are_read_again_are_edited_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
