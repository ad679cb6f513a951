/* Runs skel-bench as a user would. What it reports is checked for its shape, and never for how fast anything was. */
#include "tools/shell.h"

#include <jansson.h>
#include <stdio.h>

#define QUOTED(path) "'" path "'"
#define WALKER "\"$CHARACTER/character.dae\" --clips \"$CHARACTER/walk.dae\""

/* Returns its standard output and standard error together. */
static const char *run_bench(const char *environment, const char *arguments, int status) {
    char command[4096];
    snprintf(command, sizeof command, "%s skel-bench --seconds 0 %s 2>&1", environment, arguments);
    const outcome run = shell(command);
    if (run.status != status) fail_msg("expected status %d, but got %d and:\n%s", status, run.status, run.out);
    return run.out;
}

#define assert_says(arguments, status, words) assert_contains(run_bench("", arguments, status), words)

static json_t *run_for_json(const char *environment, const char *arguments) {
    const char *said = run_bench(environment, arguments, 0);
    json_t *list = json_loads(said, 0, NULL);
    if (!json_is_array(list)) fail_msg("this is no JSON array:\n%s", said);
    return list;
}

static const char *text_of(const json_t *list, size_t row, const char *key) {
    const char *text = json_string_value(json_object_get(json_array_get(list, row), key));
    return text ? text : "";
}

TEST(a_skinned_model_runs_every_case_beside_cglm) {
    const char *const cases[] = {"sample_forward", "sample_seek", "blend2", "palette", "frame",
                                 "frame_mixed",    "frame_crowd", "skin",   "load"};
    json_t *list = run_for_json("", "--json " WALKER);
    assert_int_equal(json_array_size(list), 9);
    for (size_t i = 0; i < 9; i++) {
        const json_t *row = json_array_get(list, i);
        assert_string_equal(text_of(list, i, "case"), cases[i]);
        assert_string_equal(text_of(list, i, "model"), FIXTURES "/character/character.dae");
        assert_true(json_is_real(json_object_get(row, "ns")));
        assert_int_equal(json_is_real(json_object_get(json_object_get(row, "peers"), "cglm")), i < 8);
    }
    const json_t *threads = json_object_get(json_array_get(list, 8), "threads");
    assert_int_equal(json_integer_value(json_object_get(threads, "skel")), 1);
    json_decref(list);
}

TEST(the_generated_rig_has_no_skin_and_no_file) {
    json_t *list = run_for_json("SKEL_ISA=baseline", "generated --json --case palette --case skin --case load");
    assert_int_equal(json_array_size(list), 1);
    assert_string_equal(text_of(list, 0, "case"), "palette");
    assert_string_equal(text_of(list, 0, "isa"), "baseline");
    json_decref(list);
}

TEST(a_generated_model_has_the_size_that_is_asked_for) {
    char path[] = "generated.dae";
    assert_says(
        "generated:joints=21,legs=1,clips=3,keys=16,meshes=2,vertices=64,morphs=5,props=7 --write generated.dae", 0,
        "");
    skel_asset *asset = skel_import(path, NULL, NULL);
    assert_non_null(asset);
    assert_int_equal(remove(path), 0);
    assert_int_equal(skel_skeleton_joint_count(skel_asset_skeleton(asset)), 21);
    assert_int_equal(skel_asset_clip_count(asset), 3);
    assert_float_equal(skel_clip_duration(skel_asset_clip(asset, 2)), 15 / 30.0, 1e-6);
    assert_int_equal(skel_asset_instance_count(asset), 2 + 7);
    const skel_mesh_data mesh = skel_mesh_view(skel_asset_mesh(asset, skel_asset_instance(asset, 1).mesh));
    assert_int_equal(mesh.vertex_count, 64);
    assert_int_equal(mesh.morph_count, 5);
    skel_asset_free(asset);
}

TEST(layers_and_features_each_get_a_time) {
    json_t *list = run_for_json("", "--json --case layers --case features " WALKER);
    assert_string_equal(text_of(list, 0, "case"), "blend_masked");
    assert_string_equal(text_of(list, 6, "case"), "ik_aim_batch");
    assert_string_equal(text_of(list, 7, "case"), "player_clip");
    assert_true(json_is_real(json_object_get(json_object_get(json_array_get(list, 7), "peers"), "by_hand")));
    for (size_t i = 0; i < json_array_size(list); i++)
        assert_true(json_real_value(json_object_get(json_array_get(list, i), "ns")) > 0);
    json_decref(list);
}

static json_int_t integer_of(const json_t *list, size_t row, const char *key) {
    return json_integer_value(json_object_get(json_array_get(list, row), key));
}

TEST(a_character_is_timed_alone_without_its_pose_and_in_a_crowd) {
    json_t *list = run_for_json("", "--json --case character --crowd 20 character");
    assert_string_equal(text_of(list, 0, "case"), "character");
    assert_true(json_real_value(json_object_get(json_array_get(list, 0), "ns_without_pose")) > 0);
    assert_in_range(integer_of(list, 0, "player_bytes"), 1, 16384);
    assert_string_equal(text_of(list, 1, "case"), "character_crowd");
    assert_string_equal(text_of(list, 3, "case"), "character_ik_crowd");
    json_decref(list);
}

TEST(motion_matching_is_timed_over_all_clips) {
    json_t *list = run_for_json("", "--json --case matching " WALKER);
    assert_string_equal(text_of(list, 0, "case"), "matching");
    assert_int_equal(integer_of(list, 0, "frames"), 31);
    json_decref(list);
}

TEST(draw_calls_grow_neither_with_a_crowd_nor_with_scenery) {
    json_t *list = run_for_json("", "--json --case draw " QUOTED(FIXTURES "/../tools/bench/triangle.dae"));
    /* One triangle or cube for each, in the shadow map and in the picture. */
    const json_int_t copies[] = {1, 1, 1000, 1000, 12 * 10000};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(integer_of(list, i, "draw_calls"), 2);
        assert_int_equal(integer_of(list, i, "triangles"), 2 * copies[i]);
        assert_string_not_equal(text_of(list, i, "renderer"), "");
    }
    json_decref(list);
}

TEST(the_crowd_can_be_of_any_size) {
    json_t *list = run_for_json("", "generated:joints=4 --json --case threads --crowd 37");
    assert_int_equal(integer_of(list, 0, "characters"), 37);
    json_decref(list);
}

TEST(the_table_has_a_mean_over_the_default_models) {
    assert_says("--case blend2", 0, "geometric mean");
}

TEST(a_peer_with_wrong_results_fails_the_run) {
    assert_says(WALKER " --case sample_seek --peer " QUOTED(WRONG_PEER), 1, "sample_seek: wrong is");
    assert_says(WALKER " --case load --peer " QUOTED(WRONG_PEER), 1, "wrong finds 0 triangles");
}

TEST(bad_arguments_are_named) {
    assert_says("--case warp", 2, "warp");
    assert_says("generated --clips walk.dae", 2, "--clips");
    assert_says("--crowd many", 2, "many");
    assert_says("generated:joints=0", 2, "joints=0");
    assert_says("character --write model.dae", 2, "--write");
    assert_says("--peer missing.so", 1, "missing.so");
    assert_says("missing.dae", 1, "missing.dae");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_skinned_model_runs_every_case_beside_cglm),
        shell_test(the_generated_rig_has_no_skin_and_no_file),
        shell_test(a_generated_model_has_the_size_that_is_asked_for),
        shell_test(layers_and_features_each_get_a_time),
        shell_test(a_character_is_timed_alone_without_its_pose_and_in_a_crowd),
        shell_test(motion_matching_is_timed_over_all_clips),
        shell_test(draw_calls_grow_neither_with_a_crowd_nor_with_scenery),
        shell_test(the_crowd_can_be_of_any_size),
        shell_test(the_table_has_a_mean_over_the_default_models),
        shell_test(a_peer_with_wrong_results_fails_the_run),
        shell_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
