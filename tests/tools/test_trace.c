/* Recipes in the command: `skel trace`, --set, and what `info` and `bake` make of one. */
#include "picture.h"
#include "shell.h"
#include "support/folder.h"
#include "support/gltf.h"

#include <jansson.h>

/* The red square slides 2 m to the right in 2 s, so as a gait it moves at 1 m/s along X. */
#define SAVE_RECIPE                                                                                                    \
    "tr \"'\" '\"' > slide.json <<END\n"                                                                               \
    "{'model': 'squares.dae', 'clips': [{'name': 'rest', 'take': 'slide', 'from': 1, 'to': 1},"                        \
    " {'take': 'slide', 'events': [{'name': 'tick', 'at': 0.1}, {'name': 'hum', 'from': 0.3, 'to': 1.9}]}],"           \
    " 'graph': {'parameters': {'go': 'trigger', 'halts': false, 'pace': 1, 'held': 'pose'},"                           \
    "  'layers': [{'name': 'body', 'states': {'wait': 'rest', 'move': {'clip': 'slide', 'speed': 'pace'}},"            \
    "   'transitions': [{'to': 'move', 'when': 'go', 'fade': 0}, {'to': 'wait', 'when': 'halts', 'fade': 0}]}, {}]}}"  \
    "\nEND\n"

/* The one JSON value that a command prints. It lasts until the next call. */
static json_t *printed_by(const char *command) {
    static json_t *latest;
    json_decref(latest);
    latest = json_loads(expect_success(command).out, 0, NULL);
    assert_non_null(latest);
    return latest;
}

static void assert_json(const json_t *found, const char *expected) {
    char *dumped = json_dumps(found, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(3));
    for (char *c = dumped; (c = strchr(c, '"'));) *c = '\'';
    assert_string_equal(dumped, expected);
    free(dumped);
}

static double x_of(const json_t *object, const char *key) {
    return json_number_value(json_array_get(json_object_get(object, key), 0));
}

TEST(a_trace_has_the_states_motion_and_events_of_each_update) {
    const json_t *frames =
        json_object_get(printed_by(SAVE_RECIPE "skel trace slide.json --set halts=true@1 --set go=now@0.25 --fps 4 "
                                               "--seconds 1.5 --node slider --json"),
                        "frames");
    assert_int_equal(json_array_size(frames), 6);
    static const char *const states[] = {"wait", "move", "move", "move", "wait", "wait"};
    static const char *const events[] = {"[]", "[{'name':'tick','edge':'at'}]", "[{'name':'hum','edge':'begin'}]",
                                         "[]", "[{'name':'hum','edge':'end'}]", "[]"};
    for (size_t i = 0; i < 6; i++) {
        const json_t *frame = json_array_get(frames, i), *layers = json_object_get(frame, "states");
        assert_near(json_number_value(json_object_get(frame, "time")), 0.25 * (double)(i + 1), 0);
        assert_string_equal(json_string_value(json_array_get(layers, 0)), states[i]);
        assert_true(json_is_null(json_array_get(layers, 1)));
        assert_json(json_object_get(frame, "events"), events[i]);
        assert_json(json_object_get(frame, "yaw"), "0.0");
        assert_near(x_of(frame, "position"), 0.25 * fmin((double)i, 3), 1e-3);
        assert_near(x_of(json_object_get(frame, "nodes"), "slider"), 0.25 * fmin((double)i, 3), 1e-3);
    }
}

TEST(without_json_a_trace_is_a_table_at_60_updates_a_second) {
    const char *table = expect_success(SAVE_RECIPE "skel trace slide.json --set go --node tip").out;
    assert_contains(table, "frames (120)");
    assert_contains(table, "[tip]");
    assert_contains(table, "hum:begin");
}

TEST(pose_plays_the_graph_with_its_root_motion_unless_it_is_given_a_clip) {
    static const struct {
        const char *command;
        double x;
    } cases[] = {{SAVE_RECIPE "skel pose slide.json --set go=1 --set pace=2 --time 2.5 --json", 5},
                 {"skel pose slide.json --time 2.5 --json", 0},
                 {"skel pose slide.json --clip slide --time 2.5 --json", 1.5}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const json_t *slider = json_array_get(json_object_get(printed_by(cases[i].command), "nodes"), 0);
        assert_json(json_object_get(slider, "name"), "'slider'");
        assert_near(x_of(slider, "position"), cases[i].x, 2e-3);
    }
}

/* Half of a swing from 150 to 210 degrees is one from 75 to 105, with the tip near the top all the way. */
TEST(a_layer_does_not_flip_where_it_passes_half_a_turn) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 1");
    gltf_floats(&file, 4, "0 0 0.9659258 0.258819  0 0 0.9659258 -0.258819");
    save_glb("arm.glb", &file,
             "'nodes':[{'name':'arm','children':[1]},{'name':'tip','translation':[1,0,0]}],"
             "'animations':[{'name':'swing','samplers':[{'input':0,'output':1}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]");
    expect_success("echo \"{'model': 'arm.glb', 'graph': {'layers': {'clip': 'swing', 'weight': 0.5}}}\" | "
                   "tr \"'\" '\"' > arm.json");
    const json_t *frames =
        json_object_get(printed_by("skel trace arm.json --fps 10 --seconds 0.9 --node tip --json"), "frames");
    assert_int_equal(json_array_size(frames), 9);
    for (size_t i = 0; i < 9; i++) {
        const json_t *tip = json_object_get(json_object_get(json_array_get(frames, i), "nodes"), "tip");
        assert_near(json_number_value(json_array_get(tip, 1)), 1, 0.035);
    }
    const json_t *tip = json_array_get(json_object_get(printed_by("skel pose arm.json --time 0.9 --json"), "nodes"), 1);
    assert_near(json_number_value(json_array_get(json_object_get(tip, "position"), 1)), 1, 0.035);
}

/* A metre is 10 pixels. */
#define RENDER                                                                                                         \
    "skel render slide.json --camera front --ground none --background 000000 --set go=1@1 --set pace=1.5 --seconds 3 "

static void assert_red_from(int x) {
    assert_int_equal(argb_at(x - 1, 40), 0xFF000000);
    assert_int_equal(argb_at(x, 40), 0xFFFF0000);
}

TEST(sheets_and_films_show_the_graph) {
    expect_success(SAVE_RECIPE RENDER "--size 320x80 --sheet 4x1 -o sheet.png");
    look_at("sheet.png");
    for (int cell = 0; cell < 4; cell++) assert_red_from(80 * cell + 35 + (cell > 1 ? 15 * (cell - 1) : 0));
    assert_string_equal(expect_success(RENDER "--size 80x80 --fps 1 -o a#.png; ls a*").out, "a1.png\na2.png\na3.png\n");
    look_at("a3.png");
    assert_red_from(50);
    expect_success(RENDER "--size 80x80 --time 2 --motion in-place -o still.png");
    look_at("still.png");
    assert_red_from(35);
}

TEST(what_a_graph_cannot_take_is_wrong_usage) {
    assert_contains(expect_status(2, SAVE_RECIPE "skel trace slide.json --set og=1").err, "  go\n");
    assert_contains(expect_status(2, "skel trace slide.json --set pace=1,5").err, "takes a number");
    assert_contains(expect_status(2, "skel trace slide.json --set held=1").err, "is a pose");
    assert_contains(expect_status(2, "skel trace slide.json --set pace=1@soon").err, "--set takes");
    assert_contains(expect_status(2, "skel trace slide.json --node nose").err, "no node \"nose\"");
    assert_contains(expect_status(2, "skel trace slide.json --fps 1e9").err, "lower --fps");
    assert_contains(expect_status(2, "skel pose slide.json --set go=1 --clip slide").err, "--clip");
    assert_contains(expect_status(2, "skel pose squares.dae --set go=1").err, "there is none");
    assert_contains(expect_status(1, "skel trace squares.dae").err, "no graph");
}

TEST(info_lists_the_graph_and_the_marks_of_a_baked_recipe) {
    const json_t *info =
        printed_by(SAVE_RECIPE "skel bake slide.json -o slide.skel >log && skel info slide.skel --json");
    assert_json(json_object_get(info, "events"), "[{'clip':'slide','name':'tick','at':0.1}]");
    assert_json(json_object_get(info, "windows"), "[{'clip':'slide','name':'hum','from':0.3,'to':1.9}]");
    assert_json(json_array_get(json_object_get(info, "parameters"), 2),
                "{'name':'pace','kind':'number','value':1.0,'smooth':0.0}");
    assert_json(json_object_get(info, "layers"),
                "[{'name':'body','start':'wait','states':['wait','move']},{'name':null,'start':null,'states':[]}]");
    assert_contains(expect_success("skel info $CHARACTER/character.dae $CHARACTER/walk.dae").out, "contacts (2)");
}

TEST(info_lists_the_modifiers) {
    const json_t *info = printed_by(
        "cp $CHARACTER/character.dae . && tr \"'\" '\"' > hiker.json <<END\n"
        "{'model': 'character.dae', 'feet': true, 'look': {'joints': ['neck', 'head']},"
        " 'chains': {'name': 'arm', 'from': 'shoulder_r', 'to': 'hand_r'}, 'springs': {'from': 'hat_1', 'to': 'hat_2'}}"
        "\nEND\nskel info hiker.json --json");
    assert_json(json_object_get(info, "modifiers"), "[{'kind':'leg','name':'foot_l','from':'thigh_l','to':'foot_l'},"
                                                    "{'kind':'leg','name':'foot_r','from':'thigh_r','to':'foot_r'},"
                                                    "{'kind':'look','name':'head','from':'neck','to':'head'},"
                                                    "{'kind':'chain','name':'arm','from':'shoulder_r','to':'hand_r'},"
                                                    "{'kind':'spring','name':'hat_1','from':'hat_1','to':'hat_1'}]");
    assert_json(json_object_get(printed_by("skel info squares.dae --json"), "modifiers"), "[]");
}

TEST(a_recipe_s_files_are_dependencies_and_are_never_written_over) {
    expect_success("mkdir moves && cp squares.dae moves/more.dae && skel bake squares.dae -o base.skel && "
                   "echo '{\"model\": \"base.skel\", \"clips\": {\"file\": \"moves/*.dae\"}}' > all.json");
    assert_string_equal(expect_success("skel bake all.json -o all.skel --depfile all.d >log && cat all.d").out,
                        "all.skel: \\\n  all.json \\\n  moves/ \\\n  base.skel \\\n  moves/more.dae\n");
    assert_string_equal(
        expect_success("skel bake all.json -o moves/all.skel --depfile all.d >log; grep -c moves all.d").out, "2\n");
    assert_contains(expect_status(2, "skel bake all.json -o base.skel").err, "one of the inputs");
    expect_success("skel check all.json && skel convert all.json -o all.glb");
}

TEST(only_an_image_from_outside_the_folders_of_a_recipe_s_models_is_named) {
    expect_success("mkdir -p art/hero game && cp squares.dae paint.tga art/hero && "
                   "echo '{\"model\": \"../art/hero/squares.dae\"}' > game/hero.json");
    assert_string_equal(expect_success("skel bake game/hero.json -o hero.skel").err, "");
    assert_contains(expect_success("mv art/hero/paint.tga art && skel bake game/hero.json -o hero.skel").err,
                    "paint.tga\" is embedded from outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_trace_has_the_states_motion_and_events_of_each_update),
        shell_test(without_json_a_trace_is_a_table_at_60_updates_a_second),
        shell_test(pose_plays_the_graph_with_its_root_motion_unless_it_is_given_a_clip),
        shell_test(a_layer_does_not_flip_where_it_passes_half_a_turn),
        shell_test(sheets_and_films_show_the_graph),
        shell_test(what_a_graph_cannot_take_is_wrong_usage),
        shell_test(info_lists_the_graph_and_the_marks_of_a_baked_recipe),
        shell_test(info_lists_the_modifiers),
        shell_test(a_recipe_s_files_are_dependencies_and_are_never_written_over),
        shell_test(only_an_image_from_outside_the_folders_of_a_recipe_s_models_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
