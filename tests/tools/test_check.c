/* `skel check`, on small files that each have one known fault, and on healthy ones. */
#include "import/strider.h"
#include "shell.h"

#include <jansson.h>
#include <stdio.h>

/* An arm of 1 m that can turn about three axes, and a hand on it. */
static dae arm(void) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm' name='arm' type='JOINT'><translate sid='t'>0 0 0</translate>"
                          "<rotate sid='z'>0 0 1 0</rotate><rotate sid='y'>0 1 0 0</rotate>"
                          "<rotate sid='x'>1 0 0 0</rotate><node id='hand' name='hand' type='JOINT'>"
                          "<translate sid='t'>1 0 0</translate></node></node>");
    return file;
}

static void save_keys(const char *target, const char *times, const char *values) {
    dae file = arm();
    dae_add_channel(&file, (dae_channel){.target = target, .times = times, .values = values});
    save_dae("test.dae", &file);
}

/* One triangle on the arm and the hand. */
static void save_skin(const char *joints, const char *weights, const char *vcount, const char *v) {
    dae file = arm();
    dae_triangles(&file, "skin-mesh", "0 0 0 1 0 0 0 1 0", NULL);
    dae_add_skin(&file, (dae_skin){"skin", "skin-mesh", joints, NULL, NULL, weights, vcount, v});
    text_add(&file.nodes,
             "<node><instance_controller url='#skin'><skeleton>#arm</skeleton></instance_controller></node>");
    save_dae("test.dae", &file);
}

static void expect_silence(const char *command) {
    assert_string_equal(expect_success(command).err, "");
}

/* A warning passes, unless the check is strict. */
static void expect_warning(const char *options, const char *part) {
    char command[128];
    snprintf(command, sizeof command, "skel check test.dae %s", options);
    outcome result = expect_success(command);
    assert_contains(result.err, part);
    assert_contains(result.out, "ok      test.dae: 1 warning\n");
    snprintf(command, sizeof command, "skel check test.dae --strict %s", options);
    assert_contains(expect_status(1, command).out, "FAILED  test.dae: 1 warning\n");
}

TEST(healthy_files_get_no_noise) {
    expect_silence("skel check --strict squares.dae \"$CHARACTER\"");
}

TEST(a_texture_with_a_bad_colour_profile_gets_no_noise) {
    /* The chunk goes after the signature and the header, which take 33 bytes. */
    expect_success("png=$CHARACTER/character.png; sed -i s/paint.tga/paint.png/ squares.dae; "
                   "{ head -c 33 \"$png\"; printf '\\0\\0\\0\\4iCCPjunkjunk'; tail -c +34 \"$png\"; } > paint.png");
    expect_silence("skel check --strict squares.dae");
    assert_contains(expect_status(1, "rm paint.tga; truncate -s 60 paint.png; skel check --strict squares.dae").err,
                    "cannot be read");
}

TEST(unweighted_and_renormalised_vertices_are_counted) {
    save_skin("arm hand", "1", "1 0 0", "0 0");
    expect_warning("", "2 of 3 vertices without weight");
    save_skin("arm hand", "1 0.5", "1 1 1", "0 0 0 0 1 1");
    expect_warning("", "do not sum to 1 at 1 of 3 vertices");
}

TEST(influences_are_held_to_a_budget) {
    save_skin("arm hand", "1 0.5", "1 2 2", "0 0 0 1 1 1 0 1 1 1");
    expect_silence("skel check test.dae");
    expect_silence("skel check test.dae --max-influences 2");
    expect_warning("--max-influences 1", "more than 1 influence at 2 of 3 vertices, and up to 2");
}

TEST(missing_joints_and_idle_channels_are_named) {
    save_skin("arm elbow", "1", "1 1 1", "0 0 0 0 1 0");
    expect_warning("", "\"elbow\"");
    save_keys("leg/t.X", "0 1", "0 1");
    expect_warning("", "drives nothing: \"leg/t.X\"");
}

TEST(missing_and_unreadable_textures_are_named) {
    expect_success("cp squares.dae test.dae; echo 'not an image' > paint.tga");
    expect_warning("", "paint.tga\" cannot be read");
    expect_success("rm paint.tga");
    expect_warning("", "paint.tga\" was not found");
}

TEST(an_angle_that_wraps_round_is_a_flip) {
    save_keys("arm/z.ANGLE", "1 1.04 1.08 1.12", "174 178 -178 -174");
    expect_warning("", "1 Euler flip in 1 joint (\"arm\") at 1.04 s");
    save_keys("arm/z.ANGLE", "1 1.04 1.08 1.12", "174 178 182 186");
    expect_silence("skel check test.dae");
}

/* (x, y, z) and (x + 180, 180 - y, z + 180) are the same rotation. */
TEST(a_change_to_the_other_euler_solution_is_a_flip) {
    dae file = arm();
    dae_add_channel(&file, (dae_channel){.target = "arm/x.ANGLE", .times = "0 2", .values = "0 180"});
    dae_add_channel(&file, (dae_channel){.target = "arm/y.ANGLE", .times = "0 2", .values = "70 100"});
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "0 2", .values = "0 180"});
    save_dae("test.dae", &file);
    expect_warning("--loops none", "1 Euler flip");
}

TEST(a_spin_that_was_meant_is_no_fault) {
    save_keys("arm/z.ANGLE", "0 1 2", "0 360 720");
    expect_silence("skel check test.dae --loops all");
    save_keys("arm/z.ANGLE", "0 1", "-180 180");
    expect_silence("skel check test.dae --loops all");
}

TEST(a_pop_is_found_wherever_it_falls_between_frames) {
    uint64_t seed = 7;
    for (int i = 0; i < 10; i++) {
        const double at = random_between(&seed, 0.3, 1.6);
        char times[64];
        snprintf(times, sizeof times, "0 %f %f 2", at, at + 1 / 30.0);
        save_keys("arm/z.ANGLE", times, "0 5 85 90");
        json_t *all = json_loads(expect_success("skel check test.dae --json").out, 0, NULL);
        const char *kind, *message;
        double time;
        assert_int_equal(json_unpack(all, "{s[{s[{ss ss sF}!]}]}", "files", "warnings", "kind", &kind, "message",
                                     &message, "time", &time),
                         0);
        assert_string_equal(kind, "pop");
        assert_contains(message, "1 sudden pop in 1 joint (\"arm\")");
        assert_near(time, at + 1 / 60.0, 1 / 30.0);
        json_decref(all);
    }
}

TEST(one_stray_key_is_one_pop_and_fast_motion_is_none) {
    save_keys("hand/t.Y", "0 0.5 0.533333 0.566667 1", "0 0 0.5 0 0");
    expect_warning("", "1 sudden pop in 1 joint (\"hand\")");
    save_keys("arm/z.ANGLE", "0 1", "0 1440");
    expect_silence("skel check test.dae");
}

TEST(a_foot_may_slap_down_and_push_off_but_not_pop_between) {
    save_keys("arm/z.ANGLE", "0 0.5 0.53 1 1.03 1.5 1.53 2", "0 0 40 40 80 80 120 120");
    save_json("foot.json", "{'model': 'test.dae', 'clips': {'contacts': {'name': 'arm', 'from': 0.5, 'to': 1.5}}}");
    assert_contains(expect_success("skel check foot.json").err, "1 sudden pop in 1 joint (\"arm\") at 1.0");
}

static void save_steps(const char *times, const char *values, const char *interpolations) {
    dae file = arm();
    dae_add_channel(&file, (dae_channel){"arm/z.ANGLE", times, values, .interpolations = interpolations});
    save_dae("test.dae", &file);
}

TEST(a_jump_that_the_file_asks_for_is_no_pop) {
    uint64_t seed = 11;
    for (int i = 0; i < 6; i++) {
        char times[64];
        snprintf(times, sizeof times, "0 0.5 %f 2", random_between(&seed, 1, 1.6));
        save_steps(times, "0 60 120 120", "STEP STEP STEP STEP");
        expect_silence("skel check test.dae");
    }
    expect_silence(
        "skel bake test.dae -o test.skel && skel convert test.dae -o test.glb && skel check test.skel test.glb");
    save_keys("arm/z.ANGLE", "0 1 1 2", "0 5 85 90");
    expect_silence("skel check test.dae");
}

TEST(a_glitch_is_found_beside_a_step_and_among_stepped_samples) {
    save_steps("0 0.5 1.5 1.533333 2", "0 60 60 120 120", "STEP LINEAR LINEAR LINEAR LINEAR");
    expect_warning("", "1 sudden pop in 1 joint (\"arm\") at 1.52 s");
    save_steps("0 0.96 1 1.04 2", "0 0 80 0 0", "STEP STEP STEP STEP STEP");
    expect_warning("--loops none", "1 sudden pop");
}

/* The arm swings by 40 degrees each way, once a second, and is off by `pop` in one frame, or from that frame on. */
static void save_swing(int rate, int frame, double pop, bool lasts) {
    text times = {0}, values = {0};
    for (int i = 0; i <= 2 * rate; i++) {
        text_add(&times, "%f ", (double)i / rate);
        text_add(&values, "%f ", 40 * sin(2 * M_PI * i / rate) + (i == frame || (lasts && i > frame) ? pop : 0));
    }
    save_keys("arm/z.ANGLE", times.chars, values.chars);
    text_free(&times);
    text_free(&values);
}

TEST(a_pop_of_a_swinging_arm_is_found_at_its_threshold_at_any_rate) {
    static const int rates[] = {24, 30, 60, 120};
    uint64_t seed = 3;
    for (int i = 0; i < 8; i++) {
        const int rate = rates[i / 2], frame = 4 + random_below(&seed, 2 * rate - 8),
                  sign = random_below(&seed, 2) ? 1 : -1;
        save_swing(rate, frame, 25 * sign, i % 2);
        const char *message = expect_success("skel check test.dae --loops none").err;
        assert_contains(message, "1 sudden pop in 1 joint (\"arm\")");
        assert_contains(message, "by 25 degrees");
        save_swing(rate, frame, 20 * sign, i % 2);
        expect_silence("skel check test.dae --loops none");
    }
}

TEST(each_occurrence_has_its_place_and_its_severity) {
    save_keys("arm/z.ANGLE", "0 0.5 0.53 1.5 1.53 2", "0 0 30 30 90 90");
    json_t *all = json_loads(expect_success("skel check test.dae --json").out, 0, NULL);
    double worst, times[2], severities[2];
    assert_int_equal(json_unpack(all, "{s[{s[{sF s[{sF sF} {sF sF}!]}]}]}", "files", "warnings", "severity", &worst,
                                 "occurrences", "time", &times[0], "severity", &severities[0], "time", &times[1],
                                 "severity", &severities[1]),
                     0);
    assert_near(times[0], 0.515, 0.01);
    assert_near(times[1], 1.515, 0.01);
    /* The chord of 60 degrees is the arm's length, and its hand adds a twentieth. */
    assert_near(severities[1], 105, 1);
    assert_near(worst, severities[1], 0);
    json_decref(all);
}

/* The skin is a triangle of 1 m on the arm, and one of `size` on the hand. The hand pops, and ends elsewhere. */
static void save_hand(const char *size) {
    dae file = {0};
    text_add(&file.nodes,
             "<node id='arm' type='JOINT'><node id='hand' type='JOINT'><rotate sid='z'>0 0 1 0</rotate></node></node>"
             "<node><instance_controller url='#skin'><skeleton>#arm</skeleton></instance_controller></node>");
    char points[128];
    snprintf(points, sizeof points, "0 0 0 1 0 0 0 1 0  0 0 0 %s 0 0 0 0 0", size);
    dae_triangles(&file, "skin-mesh", points, NULL);
    dae_add_skin(
        &file, (dae_skin){"skin", "skin-mesh", "arm hand", NULL, NULL, "1", "1 1 1 1 1 1", "0 0 0 0 0 0 1 0 1 0 1 0"});
    dae_add_channel(&file, (dae_channel){.target = "hand/z.ANGLE", .times = "0 1 1.03 2", .values = "0 0 60 60"});
    save_dae("test.dae", &file);
}

TEST(a_fault_counts_only_if_it_moves_something_that_shows) {
    save_hand("0.005");
    expect_silence("skel check test.dae --loops all");
    save_hand("0.02");
    expect_warning("--loops all", "do not meet");
    save_hand("0.04");
    assert_contains(expect_success("skel check test.dae --loops all").out, "2 warnings");
}

TEST(a_one_shot_that_comes_back_to_rest_is_no_loop) {
    save_keys("arm/z.ANGLE", "0 0.5 2 3.5 4", "0 0 80 10 10");
    expect_silence("skel check test.dae");
    save_keys("arm/z.ANGLE", "0 2 4", "0 80 10");
    expect_silence("cp test.dae run_attack.dae; skel check run_attack.dae");
}

/* Two legs of 1 m that take steps of 0.6 m, each planted for half a second. From 1 to 1.5 s, the left one slides, and
 * sinks on the way. */
static void save_walk(double slide, double sink, double head_height) {
    dae file = {0};
    text_add(&file.nodes,
             "<node id='hips' type='JOINT'><translate sid='t'>0 1 0</translate>"
             "<node id='head' type='JOINT'><translate>0 %g 0</translate></node>",
             head_height - 1);
    for (int i = 0; i < 5; i++) text_add(&file.nodes, "<node id='spare%d' type='JOINT'/>", i);
    for (int leg = 0; leg < 2; leg++) {
        text_add(&file.nodes, "<node id='foot%d' type='JOINT'><translate sid='t'>%g -1 0</translate></node>", leg,
                 leg ? -0.1 : 0.1);
        text times = {0}, ahead = {0}, up = {0};
        for (int i = 0; i <= 90; i++) {
            const double seconds = i / 30.0, phase = fmod(seconds + 0.5 * leg, 1), swing = fmax(2 * phase - 1, 0);
            text_add(&times, "%f ", seconds);
            const double share = leg ? 0 : fmin(fmax(2 * seconds - 2, 0), 1);
            text_add(&ahead, "%f ", 0.3 - 1.2 * phase + 1.2 * swing + slide * share);
            text_add(&up, "%f ", 0.15 * sin(M_PI * swing) - sink * sin(M_PI * share) - 1);
        }
        dae_add_channel(&file, (dae_channel){.target = leg ? "foot1/t.Z" : "foot0/t.Z", times.chars, ahead.chars});
        dae_add_channel(&file, (dae_channel){.target = leg ? "foot1/t.Y" : "foot0/t.Y", times.chars, up.chars});
        text_free(&times);
        text_free(&ahead);
        text_free(&up);
    }
    text_add(&file.nodes, "</node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/t.Z", "0 3", "0 3.6"});
    save_dae("test.dae", &file);
}

TEST(a_planted_foot_that_slides_is_measured) {
    save_walk(0.05, 0, 1.7);
    expect_silence("skel check test.dae --loops none");
    save_walk(0.24, 0, 1.7);
    expect_warning("--loops none", "1 foot slide in 1 joint (\"foot0\") at 1.00 s, by 0.2");
    save_strider("going.glb", (strider){.cycles = 2, .duty = 0.6, .velocity = {0.5, 1}, .jitter = 0.005});
    save_strider("staying.glb", (strider){.duty = 0.3, .velocity = {0, 3}, .is_in_place = true, .pairs = 2});
    expect_silence("skel check going.glb staying.glb");
}

TEST(a_slide_is_found_in_a_cartoon_whose_boot_dips_into_the_floor) {
    save_json("toon.json", "{'model': 'test.dae', 'body': {'hips': 'hips', 'left_upper_arm': 'spare0',"
                           "'right_upper_arm': 'spare1', 'right_upper_leg': 'spare2', 'left_upper_leg': 'spare3',"
                           "'left_lower_leg': 'spare4', 'left_foot': 'foot0', 'right_foot': 'foot1'},"
                           "'clips': {'contacts': {'name': 'foot0', 'from': 0, 'to': 0.5}}}");
    save_walk(0, 0.06, 6);
    expect_silence("skel check toon.json --loops none");
    save_walk(0.6, 0.06, 6);
    assert_contains(expect_success("skel check toon.json --loops none").err, "1 foot slide in 1 joint (\"foot0\")");
}

static const char *check_graph(const char *clips, const char *layer) {
    save_strider("hero.glb", (strider){.duty = 0.6, .velocity = {0, 1}});
    text recipe = {0};
    text_add(&recipe,
             "{'model': 'hero.glb', 'clips': [{'name': 'a'}, %s], 'graph': {'parameters': {'x': 0}, 'layers': %s}}",
             clips, layer);
    save_json("hero.json", recipe.chars);
    text_free(&recipe);
    return expect_success("skel check hero.json").err;
}

#define THREE_STATES(transitions)                                                                                      \
    "{'states': {'one': 'a', 'two': 'b', 'three': {'clip': 'a', 'then': 'one'}}, 'transitions': [" transitions "]}"

TEST(states_that_cannot_be_reached_or_left_are_named) {
    assert_string_equal(
        check_graph("{'name': 'b'}",
                    THREE_STATES("{'from': 'one', 'to': 'two', 'when': 'x'}, {'to': 'three', 'when': 'x < 0'}")),
        "");
    assert_string_equal(
        check_graph(
            "{'name': 'b'}",
            THREE_STATES("{'from': 'one', 'to': 'two', 'when': 'x'}, {'from': 'one', 'to': 'three', 'when': 'x'}")),
        "hero.json: warning: graph.layers[0].states.two: the state cannot be left; give it a transition or \"then\"\n"
        "hero.json: warning: graph.layers[0].states.three: the state cannot be reached from \"one\"\n");
}

TEST(clips_of_a_blend_that_do_not_sync_or_loop_are_named) {
    static const char *const blend = "{'blend': {'a': 0, 'b': 1}, 'by': 'x'}";
    assert_string_equal(check_graph("{'name': 'b', 'mirror': 'a'}", blend), "");
    assert_contains(check_graph("{'name': 'b', 'sync': {'name': 'left', 'at': 0}}", blend),
                    "graph.layers[0]: clip \"b\" does not sync: it has no sync marker in common with \"a\"");
    assert_contains(check_graph("{'name': 'b', 'sync': []}", blend), "it has no sync markers");
    assert_contains(check_graph("{'name': 'b', 'sync': [{'name': 'ankle0', 'at': 0}, {'name': 'ankle0', 'at': 0.2}, "
                                "{'name': 'ankle1', 'at': 0.5}]}",
                                blend),
                    "2 of");
    assert_contains(check_graph("{'name': 'b', 'to': 0.6}", "{'clip': 'b'}"), "the ends of the loop \"b\" do not meet");
    assert_string_equal(check_graph("{'name': 'b', 'to': 0.6}", "{'clip': 'b', 'repeat': 'once'}"), "");
}

TEST(a_loop_whose_ends_do_not_meet_is_measured) {
    save_keys("arm/z.ANGLE", "0 2 4", "0 80 10");
    expect_warning("", "\"arm\" is off by 10 degrees");
    expect_silence("skel check test.dae --loops none");
}

TEST(a_clip_that_goes_one_way_is_a_loop_only_by_name_or_by_option) {
    save_keys("arm/z.ANGLE", "0 2", "0 60");
    expect_silence("skel check test.dae");
    expect_warning("--loops all", "is off by 60 degrees");
    assert_contains(expect_success("cp test.dae HeroWalk.dae; skel check HeroWalk.dae").err, "loop \"HeroWalk\"");
    expect_silence("cp test.dae sidewalk.dae; cp test.dae walk_to_run.dae; skel check sidewalk.dae walk_to_run.dae");
}

TEST(a_loop_may_travel_and_may_leave_out_its_last_frame) {
    save_keys("arm/t.X", "0 1", "0 2");
    expect_silence("skel check test.dae --loops all");
    save_keys("arm/z.ANGLE", "0 0.966667", "0 348");
    expect_silence("skel check test.dae --loops all");
}

TEST(a_loop_may_change_its_heading_but_only_at_the_root) {
    dae file = arm();
    dae_add_channel(&file, (dae_channel){.target = "arm/y.ANGLE", .times = "0 2", .values = "0 90"});
    dae_add_channel(&file, (dae_channel){.target = "arm/x.ANGLE", .times = "0 2", .values = "30 30"});
    save_dae("test.dae", &file);
    expect_silence("skel check test.dae --loops all");
    expect_warning("--loops all --up z", "\"arm\" is off by 90 degrees");

    file = (dae){0};
    text_add(&file.nodes, "<node id='hips' type='JOINT'><rotate sid='y'>0 1 0 0</rotate>"
                          "<node id='head' type='JOINT'><rotate sid='y'>0 1 0 0</rotate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/y.ANGLE", .times = "0 2", .values = "0 90"});
    dae_add_channel(&file, (dae_channel){.target = "head/y.ANGLE", .times = "0 2", .values = "0 20"});
    save_dae("test.dae", &file);
    expect_warning("--loops all", "in 1 joint (\"head\")");
}

TEST(a_folder_is_checked_past_bad_files_with_a_line_for_each) {
    expect_success("mkdir -p art/old; echo junk > art/broken.dae; cp squares.dae art/old/bare.dae; "
                   "cp \"$CHARACTER/run.dae\" art");
    outcome result = expect_status(1, "skel check art squares.dae");
    assert_contains(result.err, "art/broken.dae");
    assert_string_equal(result.out, "FAILED  art/broken.dae: cannot be loaded\n"
                                    "ok      art/old/bare.dae: 1 warning\n"
                                    "ok      art/run.dae\n"
                                    "ok      squares.dae\n");

    json_t *all = json_loads(expect_status(1, "skel check art --json").out, 0, NULL);
    int passed[3];
    const char *error, *kind;
    assert_int_equal(json_unpack(all, "{sb s[{sb ss} {sb sn s[{ss}]} {s[!]} !]}", "passed", &passed[0], "files",
                                 "passed", &passed[1], "error", &error, "passed", &passed[2], "error", "warnings",
                                 "kind", &kind, "warnings"),
                     0);
    assert_true(!passed[0] && !passed[1] && passed[2]);
    assert_contains(error, "art/broken.dae");
    assert_string_equal(kind, "image");
    json_decref(all);
}

TEST(a_folder_with_no_models_fails) {
    assert_contains(expect_status(1, "mkdir empty; skel check empty squares.dae").err, "no models");
}

static void expect_keys(void *calls, const skel_keys *keys) {
    ++*(int *)calls;
    assert_int_equal(keys->joint, 0);
    assert_int_equal(keys->count, 4);
    assert_floats_near(keys->times, 0, 0, 0.5, 1, 2);
    assert_int_equal(keys->flip_count, 0);
}

TEST(a_load_reports_the_keys_of_all_of_a_joints_channels) {
    dae file = arm();
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "1 3", .values = "0 720"});
    dae_add_channel(&file, (dae_channel){.target = "arm/t.X", .times = "1 1.5 2", .values = "0 1 0"});
    int calls = 0;
    skel_asset_free(dae_import(&file, &(skel_import_options){.keyed = expect_keys, .user = &calls}));
    assert_int_equal(calls, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(healthy_files_get_no_noise),
        shell_test(a_texture_with_a_bad_colour_profile_gets_no_noise),
        shell_test(unweighted_and_renormalised_vertices_are_counted),
        shell_test(influences_are_held_to_a_budget),
        shell_test(missing_joints_and_idle_channels_are_named),
        shell_test(missing_and_unreadable_textures_are_named),
        shell_test(an_angle_that_wraps_round_is_a_flip),
        shell_test(a_change_to_the_other_euler_solution_is_a_flip),
        shell_test(a_spin_that_was_meant_is_no_fault),
        shell_test(a_pop_is_found_wherever_it_falls_between_frames),
        shell_test(one_stray_key_is_one_pop_and_fast_motion_is_none),
        shell_test(a_foot_may_slap_down_and_push_off_but_not_pop_between),
        shell_test(a_jump_that_the_file_asks_for_is_no_pop),
        shell_test(a_glitch_is_found_beside_a_step_and_among_stepped_samples),
        shell_test(a_pop_of_a_swinging_arm_is_found_at_its_threshold_at_any_rate),
        shell_test(each_occurrence_has_its_place_and_its_severity),
        shell_test(a_fault_counts_only_if_it_moves_something_that_shows),
        shell_test(a_one_shot_that_comes_back_to_rest_is_no_loop),
        shell_test(a_planted_foot_that_slides_is_measured),
        shell_test(a_slide_is_found_in_a_cartoon_whose_boot_dips_into_the_floor),
        shell_test(states_that_cannot_be_reached_or_left_are_named),
        shell_test(clips_of_a_blend_that_do_not_sync_or_loop_are_named),
        shell_test(a_loop_whose_ends_do_not_meet_is_measured),
        shell_test(a_clip_that_goes_one_way_is_a_loop_only_by_name_or_by_option),
        shell_test(a_loop_may_travel_and_may_leave_out_its_last_frame),
        shell_test(a_loop_may_change_its_heading_but_only_at_the_root),
        shell_test(a_folder_is_checked_past_bad_files_with_a_line_for_each),
        shell_test(a_folder_with_no_models_fails),
        shell_test(a_load_reports_the_keys_of_all_of_a_joints_channels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
