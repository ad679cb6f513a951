/* The viewer's editor of recipes, with no window. */
#include "shell.h"
#include "support/folder.h"

#include "base/text.h"
#include "options/options.h"
#include "viewer/dropping.h"
#include "viewer/edit/editor.h"
#include "viewer/edit/markers.h"

#include <unistd.h>

static settings chosen;
static model *shown;
static editor edits;

static edited_model as_edited(const model *of) {
    return (edited_model){
        of->subject.asset,   &of->from, of->subject.path, of->read, of->is_editors ? NULL : chosen.typed,
        of->subject.warnings};
}

static model *load(const char *path, char *json, const settings *asked) {
    path_list files = {0};
    path_list_add(&files, path);
    for (int i = 0; i < asked->import.clip_file_count; i++) path_list_add(&files, asked->import.clip_files[i]);
    model *loaded = model_load(files, json, asked);
    model_wait(loaded);
    return loaded;
}

static model *load_alone(const char *path, char *json) {
    return load(path, json, &(settings){.subcommand = &view_command, .seconds = -1});
}

/* As the shelf does it. */
static void work(void) {
    while (edits.queued) {
        char *json;
        edited_model now = as_edited(shown);
        if (!editor_work(&edits, &now, &json)) continue;
        model *fresh = load_alone(edits.path, json);
        fresh->is_editors = true;
        now = as_edited(fresh);
        if (fresh->status == EXIT_DONE)
            editor_accept(&edits, &now, model_new_clip(fresh, shown), !json);
        else
            editor_reject(&edits, fresh->subject.error.message);
        model_free(fresh->status == EXIT_DONE ? shown : fresh);
        if (now.asset) shown = fresh;
    }
}

/* JSON is written with ' for " here. */
static char *quoted(const char *json) {
    char *copy = text_format("%s", json);
    for (char *c = copy; (c = strchr(c, '\''));) *c = '"';
    return copy;
}

static json_t *parsed(const char *json) {
    char *proper = quoted(json);
    json_t *value = json_loads(proper, JSON_DECODE_ANY, NULL);
    free(proper);
    assert_non_null(value);
    return value;
}

static void ask(edit_kind kind, const char *clip, const char *value) {
    editor_ask(&edits, (edit){kind, clip ? json_pack("{sb}", clip, true) : NULL, value ? parsed(value) : NULL});
}

static void make(edit_kind kind, const char *clip, const char *value) {
    ask(kind, clip, value);
    work();
    if (edits.error) fail_msg("%s", edits.error);
}

static void assert_refused(edit_kind kind, const char *clip, const char *value, const char *cause) {
    ask(kind, clip, value);
    work();
    assert_non_null(edits.error);
    assert_contains(edits.error, cause);
    free(edits.error);
    edits.error = NULL;
}

/* The words must last, and be writable. */
static void open_with(char **words, int count) {
    optind = 0;
    assert_true(options_parse(&view_command, count, words, &chosen));
    shown = load(chosen.model, NULL, &chosen);
    assert_int_equal(shown->status, EXIT_DONE);
}

static void open_recipe(const char *json) {
    char *proper = quoted(json);
    save_bytes("hero.json", proper, strlen(proper));
    free(proper);
    open_with((char *[]){"view", "hero.json", NULL}, 2);
}

static void assert_clips(const skel_asset *asset, const char *expected) {
    char *names = text_format("%s", "");
    for (int i = 0; i < skel_asset_clip_count(asset); i++)
        text_append(&names, "%s%s", i ? " " : "", skel_clip_name(skel_asset_clip(asset, i)));
    assert_string_equal(names, expected);
    free(names);
}

static void assert_file(const char *path, const char *expected) {
    char *proper = quoted(expected), *cat = text_format("cat %s", path);
    assert_string_equal(expect_success(cat).out, proper);
    free(cat);
    free(proper);
}

static const skel_clip *clip_named(const char *name) {
    const skel_clip *clip = skel_asset_find_clip(shown->subject.asset, name);
    assert_non_null(clip);
    return clip;
}

/* squares.dae has "slide", from 1 to 3 s, and "rise", from 0 to 1 s. The files in moves/ have other names for them. */
static int set_up(void **state) {
    if (set_up_shell(state)) return -1;
    expect_success(
        "mkdir moves; for n in a b; do sed \"s/\\\"slide\\\"/\\\"${n}1\\\"/g; s/\\\"rise\\\"/\\\"${n}2\\\"/g\" "
        "squares.dae > moves/$n.dae; done; cp paint.tga moves");
    return 0;
}

static int tear_down(void **state) {
    editor_close(&edits);
    model_free(shown);
    shown = NULL;
    options_free(&chosen);
    return tear_down_shell(state);
}

TEST(saving_keeps_the_keys_that_no_edit_is_about_and_their_order) {
    open_recipe(
        "{'tolerance': 0.00015, 'clips': {'sync': [], 'take': 'rise', 'curves': {'z': [[0, 0.1]], 'a': [[1, 3]]}},"
        "'max-influences': 4, 'model': 'SQUARES.dae'}");
    make(EDIT_KEYS, "rise", "{'root': 'ground'}");
    assert_true(editor_has_unsaved_work(&edits));
    make(EDIT_SAVE, NULL, NULL);
    assert_false(editor_has_unsaved_work(&edits));
    assert_file("hero.json",
                "{\n  'tolerance': 0.00015,\n  'clips': [\n"
                "    {'sync': [], 'take': 'rise', 'curves': {'z': [[0, 0.1]], 'a': [[1, 3]]}, 'root': 'ground'}\n"
                "  ],\n  'max-influences': 4,\n  'model': 'SQUARES.dae'\n}\n");
}

TEST(a_recipe_in_utf_16_is_edited_like_any_other) {
    expect_success("echo '{\"model\": \"squares.dae\"}' | iconv -t UTF-16 > hero.json");
    open_with((char *[]){"view", "hero.json", NULL}, 2);
    make(EDIT_HIDE, NULL, "{'tip': true}");
    make(EDIT_SAVE, NULL, NULL);
    assert_file("hero.json", "{\n  'model': 'squares.dae',\n  'hide': ['tip']\n}\n");
}

TEST(the_command_line_becomes_part_of_the_recipe) {
    char cuts[][16] = {"in=slide@1:2", "out=slide@2:3"};
    open_with((char *[]){"view", "squares.dae", "moves/a.dae", "--cut", cuts[0], "--cut", cuts[1], "--unit", "2",
                         "--images", "moves", NULL},
              11);
    expect_success("mkdir recipes");
    make(EDIT_SAVE, NULL, "'recipes/hero.json'");
    assert_file("recipes/hero.json",
                "{\n  'model': '../squares.dae',\n  'unit': '2',\n  'images': ['../moves'],\n  'clips': [\n"
                "    {'name': 'in', 'take': 'slide', 'to': 2},\n"
                "    {'name': 'out', 'take': 'slide', 'from': 2},\n    {'name': 'rise'},\n"
                "    {'name': 'a1', 'file': '../moves/a.dae'},\n"
                "    {'name': 'a2', 'file': '../moves/a.dae'}\n  ]\n}\n");
    make(EDIT_DELETE, "a1", NULL);
    assert_clips(shown->subject.asset, "in out rise a2");
}

TEST(a_wildcard_stays_until_one_of_its_clips_is_renamed_moved_or_deleted) {
    open_recipe("{'model': 'squares.dae', 'clips': {'file': 'moves/*.dae', 'retarget': false, 'root': []}}");
    make(EDIT_TRIM, "a2", "{'to': 0.5}");
    make(EDIT_SAVE, NULL, NULL);
    assert_contains(expect_success("cat hero.json").out, "moves/*.dae");
    assert_clips(shown->subject.asset, "a1 a2 b1 b2");
    make(EDIT_DELETE, "a1", NULL);
    make(EDIT_SAVE, NULL, NULL);
    assert_file("hero.json", "{\n  'model': 'squares.dae',\n  'clips': [\n"
                             "    {'name': 'a2', 'file': 'moves/a.dae', 'root': [], 'to': 0.5, 'retarget': false},\n"
                             "    {'name': 'b1', 'file': 'moves/b.dae', 'root': [], 'retarget': false},\n"
                             "    {'name': 'b2', 'file': 'moves/b.dae', 'root': []}\n  ]\n}\n");
}

TEST(a_trim_leaves_markers_and_curves_at_their_moments_of_the_motion) {
    open_recipe("{'model': 'squares.dae', 'clips': {'take': 'slide', 'curves': {'grip': [[0, 0], [2, 4]]},"
                "'events': [{'name': 'gone', 'at': 0.2}, {'name': 'a', 'at': 1}, {'name': 'w', 'from': 0.25, 'to': 2}],"
                "'contacts': {'name': 'tip', 'from': 1.8, 'to': 0.75}}}");
    make(EDIT_TRIM, "slide", "{'from': 1.5, 'to': 2.5}");
    const skel_clip *clip = clip_named("slide");
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_EVENT), 1);
    assert_near(skel_clip_mark(clip, SKEL_MARK_EVENT, 0).from_seconds, 0.5, 1e-6);
    const skel_mark window = skel_clip_mark(clip, SKEL_MARK_WINDOW, 0),
                    contact = skel_clip_mark(clip, SKEL_MARK_CONTACT, 0);
    assert_floats_near(((float[]){window.from_seconds, window.to_seconds, contact.from_seconds, contact.to_seconds}),
                       1e-6, 0, 1, 0, 0.25);
    assert_floats_near(&skel_clip_curve(clip, 0).keys->seconds, 1e-6, 0, 1, 1, 3);
}

TEST(a_rename_reaches_the_graph_but_not_its_states_or_parameters) {
    open_recipe("{'model': 'squares.dae', 'graph': {'parameters': {'rise': 0}, 'layers': {'start': 'rise', 'states': {"
                "'rise': 'rise', 'start': {'blend': {'rise': 0, 'slide': 1}, 'by': 'rise'},"
                "'name': {'mix': {'rise': 'rise'}, 'then': 'rise'}}, 'transitions': {'to': 'rise', 'when': 'rise'}}}}");
    make(EDIT_RENAME, "rise", "'up'");
    json_t *expected =
        parsed("{'start': 'rise', 'states': {'rise': 'up', 'start': {'blend': {'up': 0.0, 'slide': 1.0}, 'by': 'rise'},"
               "'name': {'mix': {'up': 'rise'}, 'then': 'rise'}}, 'transitions': {'to': 'rise', 'when': 'rise'}}");
    assert_true(json_equal(json_object_get(json_object_get(shown->from.recipe, "graph"), "layers"), expected));
    json_decref(expected);
    assert_refused(EDIT_DELETE, "up", NULL, "the recipe plays it in graph.layers");
    assert_refused(EDIT_RENAME, "up", "'slide'", "already");
    assert_string_equal(editor_step_title(&edits, -1), "rename (rise)");
}

TEST(edits_that_wait_follow_a_rename_and_a_trim_before_them) {
    open_recipe("{'model': 'squares.dae'}");
    ask(EDIT_RENAME, "slide", "'glide'");
    ask(EDIT_TRIM, "slide", "{'from': 1.5}");
    json_t *event = marker_create("step", 1, -1);
    editor_ask(&edits, (edit){EDIT_MARKER, parsed("{'slide': true}"),
                              marker_change(clip_named("slide"), "events", NULL, event)});
    json_decref(event);
    work();
    assert_near(skel_clip_mark(clip_named("glide"), SKEL_MARK_EVENT, 0).from_seconds, 0.5, 1e-6);
}

TEST(edits_that_wait_for_a_copy_are_made_to_the_copy) {
    open_recipe("{'model': 'squares.dae', 'clips': {'root': [], 'name': 'slide'}}");
    ask(EDIT_DUPLICATE, "slide", NULL);
    ask(EDIT_TRIM, "slide", "{'from': 1.5}");
    ask(EDIT_RENAME, "slide", "'late'");
    make(EDIT_SAVE, NULL, NULL);
    assert_file("hero.json", "{\n  'model': 'squares.dae',\n  'clips': [\n    {'root': [], 'name': 'slide'},\n"
                             "    {'root': [], 'name': 'late', 'take': 'slide', 'from': 1.5}\n  ]\n}\n");
}

TEST(a_mirror_image_outlasts_its_clip_and_can_take_its_name) {
    expect_success("cp \"$CHARACTER\"/character.* . && cp \"$CHARACTER\"/run.dae moves && mkdir recipes");
    open_recipe("{'model': 'character.dae', 'clips': {'file': 'moves/run.dae', 'to': 0.5, 'retarget': false}}");
    make(EDIT_MIRROR, "run", NULL);
    make(EDIT_EXPORT, "run_mirrored", "'before.skel'");
    make(EDIT_DELETE, "run", NULL);
    make(EDIT_SAVE, NULL, "'recipes/hero.json'");
    expect_success("skel bake recipes/hero.json -o after.skel && cmp before.skel after.skel");
    make(EDIT_RENAME, "run_mirrored", "'run'");
    make(EDIT_SAVE, NULL, NULL);
    assert_contains(
        expect_success("cat recipes/hero.json").out,
        "{\"name\": \"run\", \"mirror\": {\"file\": \"../moves/run.dae\", \"to\": 0.5, \"retarget\": false}}");
}

TEST(the_choice_of_angles_is_saved_and_counts_over_the_command_line) {
    open_with((char *[]){"view", "squares.dae", "--angles-as-written", NULL}, 3);
    make(EDIT_SAVE, NULL, "'hero.json'");
    assert_file("hero.json", "{\n  'model': 'squares.dae',\n  'angles_as_written': true\n}\n");
    make(EDIT_ANGLES, NULL, "false");
    make(EDIT_SAVE, NULL, NULL);
    assert_file("hero.json", "{\n  'model': 'squares.dae'\n}\n");
}

TEST(added_takes_get_names_that_are_free) {
    open_recipe("{'model': 'squares.dae', 'clips': {'file': 'moves/a.dae', 'take': 'a2'}}");
    for (const char *const *path = (const char *const[]){"moves/a.dae", "moves/b.dae", NULL}; *path; path++) {
        model *file = load_alone(*path, NULL);
        editor_ask(&edits, edit_adding_clips(file));
        model_free(file);
    }
    work();
    assert_clips(shown->subject.asset, "a2 a1 a2_2 b1 b2");
}

TEST(a_file_that_something_else_has_written_is_not_saved_over_and_loses_no_edit) {
    open_recipe("{'model': 'squares.dae'}");
    make(EDIT_DELETE, "rise", NULL);
    expect_success("echo '{\"model\": \"moves/b.dae\"}' > new; mv new hero.json");
    char *reloaded = editor_text_to_reload(&edits);
    assert_contains(reloaded, "slide");
    free(reloaded);
    make(EDIT_SAVE, NULL, NULL);
    assert_true(edits.finds_conflict);
    assert_file("hero.json", "{'model': 'moves/b.dae'}\n");
    make(EDIT_REVERT, NULL, NULL);
    assert_clips(shown->subject.asset, "b1 b2");
    make(EDIT_UNDO, NULL, NULL);
    assert_clips(shown->subject.asset, "slide");
    assert_refused(EDIT_SAVE, NULL, "'nowhere/hero.json'", "Nothing was saved");
    assert_true(editor_has_unsaved_work(&edits));
}

TEST(an_export_is_what_bake_and_convert_make_of_the_saved_recipe) {
    open_recipe("{'model': 'squares.dae'}");
    make(EDIT_TRIM, "slide", "{'from': 1.5}");
    make(EDIT_EXPORT, NULL, "'all.skel'");
    ask(EDIT_EXPORT, "slide", "'one.glb'");
    ask(EDIT_SAVE, NULL, NULL);
    work();
    expect_success("skel bake hero.json -o baked.skel && cmp all.skel baked.skel &&"
                   "skel convert hero.json --clips slide -o converted.glb && cmp one.glb converted.glb");
    expect_success("cp all.skel own.skel");
    make(EDIT_MODEL, NULL, "'own.skel'");
    assert_refused(EDIT_EXPORT, NULL, "'own.skel'", "one of the inputs");
}

typedef struct expected_clip {
    char name[16];
    float duration;
} expected_clip;

/* Makes one edit of clip `at`, to the recipe and to the list. Returns the list's new length. */
static int edit_at_random(uint64_t *seed, expected_clip *list, int count, int at, int serial) {
    const expected_clip own = list[at];
    char value[64];
    const int to = random_below(seed, count), kind = random_below(seed, count > 2 ? 5 : 4);
    if (kind == 0) {
        snprintf(list[at].name, sizeof own.name, "n%d", serial);
        snprintf(value, sizeof value, "'%s'", list[at].name);
        make(EDIT_RENAME, own.name, value);
    } else if (kind == 1) {
        list[at].duration = 0.75f * own.duration;
        snprintf(value, sizeof value, "{'from': %f}", skel_clip_start(clip_named(own.name)) + own.duration / 4);
        make(EDIT_TRIM, own.name, value);
    } else if (kind == 2) {
        memmove(list + at, list + at + 1, (size_t)(count - at - 1) * sizeof own);
        memmove(list + to + 1, list + to, (size_t)(count - to - 1) * sizeof own);
        list[to] = own;
        snprintf(value, sizeof value, "%d", to - at);
        make(EDIT_MOVE, own.name, value);
    } else if (kind == 3) {
        make(EDIT_KEYS, own.name, "{'root': []}");
    } else {
        memmove(list + at, list + at + 1, (size_t)(--count - at) * sizeof own);
        make(EDIT_DELETE, own.name, NULL);
    }
    return count;
}

TEST(any_edits_do_what_they_say_and_undo_takes_them_all_back) {
    open_recipe(
        "{'model': 'squares.dae', 'clips': [{'file': 'moves/b.dae', 'take': 'b2'}, {'file': 'moves/*.dae'}, {}]}");
    json_t *original = json_incref(shown->from.recipe);
    for (uint64_t round = 1; round <= 12; round++) {
        expected_clip list[] = {{"b2", 1}, {"a1", 2}, {"a2", 1}, {"b1", 2}, {"slide", 2}, {"rise", 1}};
        uint64_t seed = round;
        for (int count = COUNT(list), serial = 0; serial < 6; serial++) {
            count = edit_at_random(&seed, list, count, random_below(&seed, count), serial);
            assert_int_equal(shown->from.count, count);
            for (int i = 0; i < count; i++) {
                assert_string_equal(scene_clip_name(&shown->subject, i), list[i].name);
                assert_near(skel_clip_duration(clip_named(list[i].name)), list[i].duration, 1e-4);
            }
        }
        while (editor_step_title(&edits, -1)) make(EDIT_UNDO, NULL, NULL);
        assert_true(json_equal(shown->from.recipe, original));
        assert_false(editor_has_unsaved_work(&edits));
    }
    json_decref(original);
}

#define editor_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST(modifiers_are_kept_and_a_renamed_clip_stays_in_a_search) {
    expect_success("cp \"$CHARACTER\"/character.* \"$CHARACTER\"/idle.dae \"$CHARACTER\"/walk_forward.dae .");
    open_recipe(
        "{'model': 'character.dae', 'springs': {'from': 'scarf_back_1', 'drag': 0.15}, 'feet': true, 'clips': "
        "[{'file': 'idle.dae'}, {'file': 'walk_forward.dae'}, {'name': 'walk_too', 'file': 'walk_forward.dae'}], "
        "'look': {'yaw': 70}, 'graph': {'parameters': {'x': 0, "
        "'z': 0, 'idle': false}, 'layers': {'match': ['idle', {'clip': 'walk_*', 'tags': 'idle'}], 'velocity': ['x', "
        "'z']}}}");
    make(EDIT_RENAME, "walk_forward", "'walk_on'");
    make(EDIT_RENAME, "walk_on", "'stroll'");
    make(EDIT_RENAME, "idle", "'rest'");
    make(EDIT_SAVE, NULL, NULL);
    const char *saved = expect_success("tr -d ' \\n\"' < hero.json").out;
    assert_contains(saved, "character.dae,springs:{from:scarf_back_1,drag:0.15},feet:true,clips:");
    assert_contains(saved, "],look:{yaw:70},graph:");
    assert_contains(saved, "match:[rest,{clip:walk_*,tags:idle},{clip:stroll,tags:idle}]");
    make(EDIT_RENAME, "walk_too", "'amble'");
    make(EDIT_SAVE, NULL, NULL);
    assert_contains(expect_success("tr -d ' \\n\"' < hero.json").out, "[rest,{clip:amble,tags:idle},{clip:stroll,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        editor_test(saving_keeps_the_keys_that_no_edit_is_about_and_their_order),
        editor_test(a_recipe_in_utf_16_is_edited_like_any_other),
        editor_test(the_command_line_becomes_part_of_the_recipe),
        editor_test(a_wildcard_stays_until_one_of_its_clips_is_renamed_moved_or_deleted),
        editor_test(a_trim_leaves_markers_and_curves_at_their_moments_of_the_motion),
        editor_test(a_rename_reaches_the_graph_but_not_its_states_or_parameters),
        editor_test(edits_that_wait_follow_a_rename_and_a_trim_before_them),
        editor_test(edits_that_wait_for_a_copy_are_made_to_the_copy),
        editor_test(a_mirror_image_outlasts_its_clip_and_can_take_its_name),
        editor_test(the_choice_of_angles_is_saved_and_counts_over_the_command_line),
        editor_test(added_takes_get_names_that_are_free),
        editor_test(a_file_that_something_else_has_written_is_not_saved_over_and_loses_no_edit),
        editor_test(an_export_is_what_bake_and_convert_make_of_the_saved_recipe),
        editor_test(any_edits_do_what_they_say_and_undo_takes_them_all_back),
        editor_test(modifiers_are_kept_and_a_renamed_clip_stays_in_a_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
