/* A recipe's files, clips and options, and its mistakes. */
#include "strider.h"
#include "support/converted.h"
#include "support/ration.h"

static void save_takes(void) {
    save_strider("art/hero.glb", (strider){.take = "idle", .period = 2});
    save_strider("art/moves/walk.glb", (strider){.take = "mixamo.com", .duty = 0.6, .velocity = {0, 1}});
    save_strider("art/moves/Run.GLB",
                 (strider){.take = "Armature|Take 001|BaseLayer", .duty = 0.3, .velocity = {0, 3}});
    save_strider("art/moves/x.glb", (strider){.take = "sneak", .period = 3});
}

#define HERO(rest) "{'model': 'art/hero.glb'" rest "}"

TEST(the_asset_has_the_listed_clips_and_no_others) {
    save_takes();
    assert_clips(load_recipe(HERO(""), NULL), "idle");
    assert_clips(load_recipe(HERO(", 'clips': []"), NULL), "");
    assert_clips(load_recipe(HERO(", 'clips': [{'file': 'art/moves/*.glb'}, {'take': 'idle'}]"), NULL),
                 "Run walk sneak idle");
    assert_no_warning();
    assert_clips(load_recipe(HERO(", 'clips': [{'name': 'go', 'file': 'art/moves/x.glb'}]"),
                             OPTIONS((const char *[]){"art/moves/x.glb"}, .clip_file_count = 1)),
                 "go sneak");
}

TEST(takes_of_one_name_are_named_after_their_files) {
    save_takes();
    save_strider("art/moves/y.glb", (strider){.take = "sneak"});
    assert_clips(load_recipe(HERO(", 'clips': {'file': 'art/moves/?.glb'}"), NULL), "x y");
}

TEST(a_nameless_take_that_holds_still_beside_the_real_one_is_left_out) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 1");
    gltf_floats(&file, 3, "0 1 0  0 1 0");
    gltf_floats(&file, 3, "0 1 0  0 2 0");
    save_glb("leap.glb", &file,
             "'nodes':[{'name':'hips'}],'animations':["
             "{'name':'Take 001','samplers':[{'input':0,'output':1}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]},"
             "{'name':'mixamo.com','samplers':[{'input':0,'output':2}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    save_takes();
    posed *now = load_recipe(HERO(", 'clips': [{'file': 'leap.glb'}, {'name': 'up', 'file': 'leap.glb'}]"), NULL);
    assert_clips(now, "leap up");
    play(now, 1, 1);
    assert_origin(now, "hips", 0, 2, 0);
}

TEST(an_entry_for_one_take_replaces_a_wildcard_s_in_its_place) {
    save_takes();
    const posed *now = load_recipe(
        HERO(", 'clips': [{'file': 'art/moves/*'}, {'file': 'art/moves/walk.glb', 'events': {'name': 'a', 'at': 1}}]"),
        NULL);
    assert_clips(now, "Run walk sneak");
    assert_mark(skel_asset_clip(now->asset, 1), SKEL_MARK_EVENT, 0, "a", 1, 1);
}

TEST(a_cut_is_on_the_file_s_timeline_and_its_events_on_its_own) {
    save_takes();
    posed *now = load_recipe(HERO(", 'clips': {'file': 'art/moves/walk.glb', 'from': 0.25, 'to': 0.75,"
                                  "'events': {'name': 'hit', 'from': 0.1, 'to': 0.5}}"),
                             NULL);
    const skel_clip *clip = skel_asset_clip(now->asset, 0);
    assert_near(skel_clip_duration(clip), 0.5, 0);
    assert_mark(clip, SKEL_MARK_WINDOW, 0, "hit", 0.1f, 0.5f);
    play(now, 0, 0.25);
    assert_origin(now, "hips", 0, 1, 0.25);
}

static void assert_same_bytes(const skel_asset *a, const skel_asset *b) {
    assert_int_equal(skel_asset_size(a), skel_asset_size(b));
    assert_memory_equal(skel_asset_bytes(a), skel_asset_bytes(b), skel_asset_size(a));
}

TEST(a_recipe_from_windows_gives_the_same_asset) {
    save_takes();
    save_json("art/clean.json", "{'model': 'hero.glb', 'clips': {'file': 'moves/walk.glb'}}");
    skel_asset *clean = skel_import("art/clean.json", NULL, NULL);
    const char *json =
        "{\r\n\"model\": \"..\\\\Art\\\\HERO.glb\",\r\n\"clips\": {\"file\": \"Moves\\\\walk.glb\"}}\r\n";
    const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    for (int way = 0; way < 3; way++) {
        text file = {0};
        text_add(&file, "%s", marks[way]);
        for (const char *c = json; *c; c++) text_add_bytes(&file, (char[]){0, *c, 0} + (way < 2), way ? 2 : 1);
        save_bytes("art/HERO.JSON", file.chars, file.length);
        assert_same_bytes(load_path("art/HERO.JSON", NULL)->asset, clean);
        text_free(&file);
    }
    skel_asset_free(clean);
}

TEST(gltf_is_told_from_a_recipe_by_its_content_and_no_model_is_a_recipe) {
    save_takes();
    save_json("model.json", "{'nodes': [{'name': 'lonely'}], 'asset': {'version': '2.0'}}");
    assert_int_equal(skel_skeleton_find_node(load_path("model.json", NULL)->skeleton, "lonely"), 0);
    assert_int_equal(skel_skeleton_find_node(load_recipe("{'model': 'model.json'}", NULL)->skeleton, "lonely"), 0);
    save_json("upload.gltf", HERO(""));
    assert_int_not_equal(refuse_path("upload.gltf", NULL).code, SKEL_ERROR_NONE);
}

TEST(options_are_keys_and_the_caller_s_count) {
    save_takes();
    const char *json = HERO(", 'unit': 0.5, 'hide': ['head'], 'left-handed': true, 'drop_unused': false,"
                            "'cut': ['a=0:0.5', 'b=1:2'], 'memory_limit': '64M'");
    posed *now = load_recipe(json, NULL);
    assert_origin(now, "toe0", 0.075, 0.015, -0.075);
    assert_false(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "head")).visible);
    assert_clips(now, "a b");

    now = load_recipe(json, OPTIONS(.unit = 2, .hand = SKEL_HAND_RIGHT, .cuts = &(skel_cut){"a", 0, 1, NULL}, 1,
                                    .hidden_nodes = (const char *[]){"hips"}, .hidden_node_count = 1));
    assert_origin(now, "toe0", 0.3, 0.06, 0.3);
    assert_false(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "head")).visible);
    assert_false(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "hips")).visible);
    assert_near(skel_clip_duration(skel_asset_find_clip(now->asset, "a")), 1, 0);
    assert_origin(convert_path("hero.json", NULL, NULL)->now, "toe0", 0.075, 0.015, 0.075);
}

static void note_path(void *paths, const char *path) {
    text_add(paths, "%s ", path);
}

TEST(every_file_is_reported_as_opened_once) {
    save_takes();
    save_json("hero.json",
              HERO(", 'clips': [{'file': 'art/moves/w*'}, {'name': 'again', 'file': 'art/moves/walk.glb'}]"));
    text paths = {0};
    skel_asset_free(skel_import("hero.json", OPTIONS(.opened = note_path, .user = &paths), NULL));
    assert_string_equal(paths.chars, "hero.json art/moves/ art/hero.glb art/moves/walk.glb ");
    text_free(&paths);
}

TEST(a_mistake_is_reported_by_its_place_with_the_nearest_name) {
    static const char *const cases[][2] = {
        {"{}", "hero.json: error: \"model\" is missing"},
        {"[]", "expected an object, but found a list"},
        {"{\n'model': 'a',\n}", "hero.json:3: error: broken JSON"},
        {"{'model': 'a', 'model': 'b'}", "duplicate"},
        {"{'model': 'art\\hero.glb'}", "write / or \\\\"},
        {"{'model': 'art\\run.glb'}", "model: the path has a control character"},
        {"{'model': 'art/herp.glb'}", "model: there is no file \"art/herp.glb\"; the nearest is \"hero.glb\""},
        {HERO(", 'clip': []"), "clip: there is no key \"clip\" here; the nearest is \"clips\""},
        {HERO(", 'tolerence': 1"), "the nearest is \"tolerance\""},
        {HERO(", 'unit': '0,01'"), "unit: expected a length above 0"},
        {HERO(", 'up': 'y', 'facing': '-y'"), "must not lie along"},
        {HERO(", 'compact': 1"), "compact: expected true or false, but found a number"},
        {HERO(", 'memory_limit': 100"), "the memory limit"},
        {HERO(", 'hide': ['hips', 'haed']"), "hide[1]: there is no node \"haed\"; the nearest is \"head\""},
        {HERO(", 'clips': ['idle']"), "clips[0]: expected an object"},
        {HERO(", 'clips': [{}, {'take': 'Idle'}]"), "clips[1].take: art/hero.glb has no take \"Idle\"; the nearest is"},
        {HERO(", 'clips': [{}, {}]"), "clips[1]: there is a clip \"idle\" already, from clips[0]"},
        {HERO(", 'clips': [{'file': 'art/*.fbx'}]"), "clips[0].file: there is no file \"art/*.fbx\""},
        {HERO(", 'clips': [{'name': 'a', 'file': 'art/moves/*'}]"), "clips[0]: 3 files match"},
        {HERO(", 'clips': [{'from': 3, 'to': 4}]"), "clips[0]: the cut, from 3 to 4 s, is not within"},
        {HERO(", 'clips': [{'events': [{'name': 'a', 'at': 2.5}]}]"), "clips[0].events[0].at: 2.5 s is past the end"},
        {HERO(", 'clips': [{'events': [{'name': 'a'}]}]"), "clips[0].events[0]: an event has either"},
        {HERO(", 'clips': [{'events': [{'name': 'a', 'from': 1, 'to': 1}]}]"), "must end after it begins"},
        {HERO(", 'clips': [{'root': ['yaw', 'hieght']}]"), "clips[0].root[1]: there is no part of root motion"},
        {HERO(", 'clips': [{'root_joint': 'hip'}]"), "clips[0].root_joint: there is no node \"hip\""},
        {HERO(", 'clips': [{'contacts': [{'name': 'toe', 'from': 0, 'to': 1}]}]"), "clips[0].contacts[0].name"},
        {HERO(", 'clips': [{'curves': {'a': [[1, 0], [0, 0]]}}]"), "clips[0].curves.a[1]: the key is earlier"},
        {HERO(", 'clips': [{}, {'name': 'a', 'mirror': 'idel'}]"), "no clip \"idel\"; the nearest is \"idle\""},
        {HERO(", 'clips': [{'name': 'a', 'mirror': 'b'}, {'name': 'b', 'mirror': 'a'}]"), "round in a circle"},
        {HERO(", 'clips': {'name': 'a', 'mirror': {'mirror': 'a'}}"), "round in a circle"},
        {HERO(", 'clips': {'name': 'a', 'mirror': {'file': 'art/moves/*.glb'}}"), "clips.mirror: expected one clip"},
        {HERO(", 'graph': {'layers': [{'states': {'a': {'clip': 'idle', 'than': 'a'}}}]}"),
         "graph.layers[0].states.a.than: there is no key \"than\" here; the nearest is \"then\""},
        {HERO(", 'graph': {'layers': [{'speed': 2}]}"), "graph.layers[0].speed: there is nothing to play"},
        {HERO(", 'graph': {'layers': [{'blend': {'idle': [0, 1]}, 'by': 'x'}]}"), "blend.idle: expected a number"},
        {HERO(", 'graph': {'layers': [{'blend': ['idle'], 'by': 'x'}]}"), "goes with \"velocity\""},
        {HERO(", 'graph': {'parameters': {'a': 'triger'}, 'layers': {}}"), "the nearest is \"trigger\""},
        {HERO(", 'graph': {'layers': ['idel']}"), "\"idle\""}};
    save_takes();
    for (size_t i = 0; i < COUNT(cases); i++) {
        save_json("hero.json", cases[i][0]);
        assert_contains(refuse_path("hero.json", NULL).message, cases[i][1]);
    }
}

#define EVERYTHING                                                                                                     \
    HERO(", 'hide': 'head', 'clips': [{'file': 'art/moves/*.glb'}, {'name': 'part', 'from': 0.5, 'root': ['yaw'],"     \
         "'events': [{'name': 'a', 'at': 0}], 'curves': {'b': [[0, 1]]}}, {'name': 'other', 'mirror': 'walk'}],"       \
         "'graph': {'parameters': {'z': 0, 'go': 'trigger'}, 'layers': [{'states': {'a': {'blend': ['part', 'walk'],"  \
         "'velocity': 'z'}, 'b': {'mix': {'Run': 1}}}, 'transitions': [{'to': 'b', 'when': 'go'}], 'mask': 'hips'}]}")

TEST(any_allocation_can_fail) {
    save_takes();
    save_json("hero.json", EVERYTHING);
    skel_asset *asset = NULL;
    ration left;
    for (int allowed = 0; !asset; allowed += 1 + allowed / 16) {
        left = (ration){allowed, 0};
        skel_error error;
        asset = skel_import("hero.json", OPTIONS(.allocator = rationed(&left)), &error);
        assert_int_equal(error.code, left.blocks_left < 0 ? SKEL_ERROR_MEMORY : SKEL_ERROR_NONE);
        assert_true(asset || !left.bytes_in_use);
    }
    skel_asset_free(asset);
    assert_int_equal(left.bytes_in_use, 0);
}

/* Counts down through the values below `parent`, and replaces the one at which that reaches 0. */
static void replace_value(json_t *parent, int *countdown, json_t *with) {
    const char *key;
    json_t *value;
    size_t index;
    json_array_foreach(parent, index, value) {
        if ((*countdown)-- == 0) json_array_set(parent, index, with);
        if (*countdown >= 0) replace_value(value, countdown, with);
    }
    json_object_foreach(parent, key, value) {
        if ((*countdown)-- == 0) json_object_set(parent, key, with);
        if (*countdown >= 0) replace_value(value, countdown, with);
    }
}

TEST(any_value_in_any_place_gives_a_sound_asset_or_a_message) {
    save_takes();
    save_json("whole.json", EVERYTHING);
    json_t *values =
        json_loads("[null, true, -1, 0, 1e300, \"\", \"walk\", [], [[]], [0, \"z\"], {}, {\"a\": {}}]", 0, NULL);
    for (int place = 0, countdown = -1; countdown < 0; place++) {
        for (size_t i = (size_t)place % 2; i < json_array_size(values); i += 2) {
            json_t *recipe = json_load_file("whole.json", 0, NULL);
            countdown = place;
            replace_value(recipe, &countdown, json_array_get(values, i));
            json_dump_file(recipe, "hero.json", 0);
            json_decref(recipe);
            skel_error error;
            skel_asset *asset = skel_import("hero.json", NULL, &error);
            if (!asset) assert_contains(error.message, "hero.json: error: ");
            skel_asset *again =
                asset ? skel_asset_open_memory(skel_asset_bytes(asset), skel_asset_size(asset), NULL, NULL) : NULL;
            assert_true(!asset || again);
            skel_asset_free(again);
            skel_asset_free(asset);
        }
    }
    json_decref(values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(the_asset_has_the_listed_clips_and_no_others),
        test_in_folder(takes_of_one_name_are_named_after_their_files),
        test_in_folder(a_nameless_take_that_holds_still_beside_the_real_one_is_left_out),
        test_in_folder(an_entry_for_one_take_replaces_a_wildcard_s_in_its_place),
        test_in_folder(a_cut_is_on_the_file_s_timeline_and_its_events_on_its_own),
        test_in_folder(a_recipe_from_windows_gives_the_same_asset),
        test_in_folder(gltf_is_told_from_a_recipe_by_its_content_and_no_model_is_a_recipe),
        test_in_folder(options_are_keys_and_the_caller_s_count),
        test_in_folder(every_file_is_reported_as_opened_once),
        test_in_folder(a_mistake_is_reported_by_its_place_with_the_nearest_name),
        test_in_folder(any_allocation_can_fail),
        test_in_folder(any_value_in_any_place_gives_a_sound_asset_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
