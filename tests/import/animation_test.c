/* Channels, samplers and clips. */
#include "support/loaded.h"

#define IDENTITY "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"

static const skel_import_options tight = {.tolerance = 1e-4f};

static dae slider(void) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n'><translate sid='t'>0 0 0</translate></node>");
    return file;
}

static void add_clip(dae *file, const char *attributes, const char *animation) {
    text_add(&file->clips, "<animation_clip %s><instance_animation url='#%s'/></animation_clip>", attributes,
             animation);
}

static double x_at(posed *now, int clip, double time) {
    play(now, clip, time);
    return point_of(now, "n", 0, 0, 0).xyz[0];
}

TEST(every_form_of_target_drives_its_numbers_and_no_others) {
    static const struct {
        const char *stack, *target, *value;
        double x, y, z; /* where (1, 2, 3) goes */
    } cases[] = {
        {"<translate sid='s'>10 20 30</translate>", "a.b/s", "4 5 6", 5, 7, 9},
        {"<translate sid='s'>10 20 30</translate>", "a.b/s.Y", "5", 11, 7, 33},
        {"<translate sid='s'>10 20 30</translate>", "a.b/s.B", "5", 11, 22, 8},
        {"<translate sid='s'>10 20 30</translate>", "a.b/s(2)", "5", 11, 22, 8},
        {"<translate sid='s'>10 20 30</translate>", "#a.b/s.x", "5", 6, 22, 33},
        {"<translate sid='s'>10 20 30</translate>", "top/own/s.X", "5", 6, 22, 33},
        {"<translate sid='s'>10 20 30</translate>", "top/s.X", "5", 6, 22, 33},
        {"<translate sid='s.X'>10 20 30</translate>", "a.b/s.X", "4 5 6", 5, 7, 9},
        {"<scale sid='s'>1 1 1</scale>", "a.b/s.Z", "-2", 1, 2, -6},
        {"<rotate sid='s'>0 0 1 0</rotate>", "a.b/s.ANGLE", "90", -2, 1, 3},
        {"<rotate sid='s'>0 0 1 0</rotate>", "a.b/s(3)", "90", -2, 1, 3},
        {"<rotate sid='s'>0 0 1 0</rotate>", "a.b/s", "90", -2, 1, 3},
        {"<rotate sid='s'>0 0 1 0</rotate>", "a.b/s", "1 0 0 90", 1, -3, 2},
        {"<rotate>1 0 0 90</rotate><rotate sid='s'>0 0 1 0</rotate>", "a.b/s.ANGLE", "90", -2, -3, 1},
        {"<matrix sid='s'>" IDENTITY "</matrix>", "a.b/s", "1 1 0 4 0 1 0 5 0 0 1 6 0 0 0 1", 7, 7, 9},
        {"<matrix sid='s'>" IDENTITY "</matrix>", "a.b/s(3)(1)", "5", 1, 7, 3},
        {"<matrix sid='s'>" IDENTITY "</matrix>", "a.b/s(11)", "5", 1, 2, 8},
        {"<matrix sid='s'>" IDENTITY "</matrix>", "a.b/s(3)(3)", "0", 1, 2, 3},
        {"<skew sid='s'>0 1 0 0 0 1 0</skew>", "a.b/s.ANGLE", "45", 3, 2, 3},
        {"<lookat sid='s'>0 0 1 0 0 0 0 1 0</lookat>", "a.b/s", "5 0 0 0 0 0 0 1 0", 8, 2, -1},
        {"<lookat sid='s'>0 0 1 0 0 0 0 1 0</lookat>", "a.b/s(2)", "7", 1, 2, 10},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = {0};
        text_add(&file.nodes,
                 "<node id='top'><node id='a.b' sid='own'>%s<node><scale sid='s'>1 1 1</scale></node></node></node>",
                 cases[i].stack);
        dae_add_channel(&file, (dae_channel){.target = cases[i].target, "0", cases[i].value});
        posed *now = load_dae(&file, NULL);
        assert_no_warning();
        play(now, 0, 0);
        assert_floats_near(point_of(now, "a.b", 1, 2, 3).xyz, 1e-4, cases[i].x, cases[i].y, cases[i].z);
    }
}

TEST(a_channel_that_drives_nothing_is_skipped) {
    static const char *const targets[] = {"gone/t.X", "n/gone", "n/t.W", "n/t.ANGLE", "n/t(3)", "n/t(-1)", "n/t(0)(1)",
                                          "n/t(",     "n/t)",   "n/",    "n",         "n/t",    ""};
    for (size_t i = 0; i < COUNT(targets); i++) {
        dae file = slider();
        dae_add_channel(&file, (dae_channel){.target = targets[i], "0 1", "0 1"});
        assert_int_equal(skel_asset_clip_count(load_dae(&file, NULL)->asset), 0);
        assert_warned("<channel> ");
    }
}

TEST(each_interpolation_follows_its_formula) {
    static const struct {
        dae_channel channel;
        double time, x;
    } cases[] = {
        {{.times = "0 2", "1 5"}, 0.5, 2},
        {{.times = "0 1 2", "0 4 8", "STEP LINEAR STEP"}, 0.9, 0},
        {{.times = "0 1 2", "0 4 8", "STEP LINEAR STEP"}, 1.5, 6},
        /* At s = 1/2 a Bezier curve is (P0 + 3 C0 + 3 C1 + P1) / 8, in time as in value. */
        {{.times = "0 4", "0 8", "BEZIER BEZIER", "0 0 3 8", "3 4 0 0"}, 2.75, 5.5},
        {{.times = "0 4", "0 8", "BEZIER BEZIER", "0 0 9 8", "-9 4 0 0"}, 2, 5.5}, /* times clamped to 0 and 4 */
        {{.times = "0 4", "1 9", "BEZIER BEZIER", "0 2", "6 0"}, 2, 6.5},          /* offsets: C0 = 7, C1 = 7 */
        {{.times = "0 4", "0 8", "BEZIER BEZIER"}, 1, 2},
        /* At s = 1/2 a Hermite curve is (P0 + P1) / 2 + (T0 - T1) / 8. */
        {{.times = "0 4", "0 8", "HERMITE HERMITE", "0 -4", "12 0"}, 2, 6},
        {{.times = "0 4", "0 8", "HERMITE HERMITE", "0 0 2 -4", "6 12 0 0"}, 2.5, 6},
        {{.times = "0 4", "0 8", "CARDINAL CARDINAL", "0 -4", "12 0"}, 2, 6},
        {{.times = "0 1 2 3", "0 0 8 0", "CARDINAL CARDINAL CARDINAL CARDINAL"}, 1.5, 4.5},
        {{.times = "0 1 2 3", "0 0 8 0", "CARDINAL CARDINAL CARDINAL CARDINAL"}, 2.5, 5},
        /* A B-spline weighs its points 1, 4, 1 over 6 at a key, and 1, 23, 23, 1 over 48 half way. */
        {{.times = "0 1 2 3", "0 0 48 0", "BSPLINE BSPLINE BSPLINE BSPLINE"}, 2, 32},
        {{.times = "0 1 2 3", "0 0 48 0", "BSPLINE BSPLINE BSPLINE BSPLINE"}, 1.5, 23},
        {{.times = "0 1 2 3", "0 0 48 0", "BSPLINE BSPLINE BSPLINE BSPLINE"}, 2.5, 22},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = slider();
        dae_channel channel = cases[i].channel;
        channel.target = "n/t.X";
        dae_add_channel(&file, channel);
        assert_near(x_at(load_dae(&file, &tight), 0, cases[i].time), cases[i].x, 2e-4);
        assert_no_warning();
    }
}

TEST(tangents_of_a_vector_come_in_three_layouts_and_take_the_unit) {
    static const char *const tangents[][2] = {{"0 0 0 0 0 0  2 8 2 0 2 0", "1 8 1 16 1 0  0 0 0 0 0 0"},
                                              {"0 0 0 0  2 8 0 0", "1 8 16 0  0 0 0 0"},
                                              {"0 0 0  0 0 0", "8 16 0  0 0 0"}};
    for (size_t i = 0; i < COUNT(tangents); i++) {
        dae file = slider();
        text_add(&file.asset, "<unit meter='0.5'/>");
        dae_add_channel(
            &file,
            (dae_channel){.target = "n/t", "0 3", "0 0 0 8 0 0", "BEZIER BEZIER", tangents[i][0], tangents[i][1]});
        posed *now = load_dae(&file, &tight);
        play(now, 0, 1.5);
        assert_origin(now, "n", 3.5, 3, 0);
    }
}

TEST(angles_on_a_curve_play_as_written) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n'><rotate sid='r'>0 0 1 0</rotate></node>");
    dae_add_channel(&file, (dae_channel){.target = "n/r.ANGLE", "0 1", "0 0", "BEZIER BEZIER", "0 -120", "120 0"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 0.5);
    assert_floats_near(point_of(now, "n", 1, 0, 0).xyz, 2e-3, 0, 1, 0);
}

TEST(a_stepped_angle_jumps_while_its_neighbour_turns) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n'><rotate sid='y'>0 1 0 0</rotate><rotate sid='z'>0 0 1 0</rotate></node>");
    dae_add_channel(&file, (dae_channel){.target = "n/y.ANGLE", "0 1", "0 90", "STEP STEP"});
    dae_add_channel(&file, (dae_channel){.target = "n/z.ANGLE", "0 1", "0 60"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 0.5);
    assert_floats_near(point_of(now, "n", 1, 0, 0).xyz, 2e-3, sqrt(0.75), 0.5, 0);
}

/* The keys are (1, 2), (2, 3) and (3, 6). */
TEST(behaviours_continue_a_curve_on_both_sides) {
    static const double times[] = {-1.5, 0.5, 3.5, 5.5};
    static const struct {
        const char *attribute, *maya;
        double x[4];
    } cases[] = {{"CONSTANT", "CONSTANT", {2, 2, 6, 6}},
                 {"UNDEFINED", "", {2, 2, 6, 6}},
                 {"GRADIENT", "LINEAR", {-0.5, 1.5, 7.5, 13.5}},
                 {"CYCLE", "CYCLE", {4.5, 4.5, 2.5, 2.5}},
                 {"CYCLE_RELATIVE", "CYCLE_RELATIVE", {-3.5, 0.5, 6.5, 10.5}},
                 {"OSCILLATE", "OSCILLATE", {4.5, 2.5, 4.5, 2.5}}};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        dae file = slider();
        dae_add_channel(&file, (dae_channel){.target = "n/t.X", "1 2 3", "2 3 6"});
        add_clip(&file, "start='-2' end='6'", "animation0");
        add_clip(&file, "start='5.25' end='6'", "animation0");
        add_clip(&file, "start='-2' end='-1.25'", "animation0");
        text whole = dae_finish(&file), edit = {0};
        const char *word = i % 2 ? cases[i / 2].maya : cases[i / 2].attribute;
        text_add(
            &edit,
            i % 2
                ? "<technique "
                  "profile='MAYA'><pre_infinity>%s</pre_infinity><post_infinity>%s</post_infinity></technique></source>"
                : "<sampler pre_behavior='%s' post_behavior='%s'",
            word, word);
        text_replace(&whole, i % 2 ? "</source>" : "<sampler", edit.chars);
        text_free(&edit);
        posed *now = load_text(&whole, &tight);
        for (size_t k = 0; k < COUNT(times); k++) assert_near(x_at(now, 0, times[k]), cases[i / 2].x[k], 2e-4);
        assert_near(x_at(now, 1, 5.5), cases[i / 2].x[3], 2e-4);
        assert_near(x_at(now, 2, -1.5), cases[i / 2].x[0], 2e-4);
    }
}

TEST(steps_and_curves_run_backwards_when_they_oscillate) {
    dae file = slider();
    dae_add_channel(&file, (dae_channel){"n/t.X", "0 4 5", "0 8 9", "BEZIER STEP STEP", "0 0 3 8 0 0", "3 4 0 0 0 0",
                                         "post_behavior='OSCILLATE'"});
    add_clip(&file, "end='10'", "animation0");
    posed *now = load_dae(&file, &tight);
    assert_near(x_at(now, 0, 5.5), 8, 2e-4);
    assert_near(x_at(now, 0, 10 - 2.75), 5.5, 2e-4);
}

TEST(damaged_samplers_are_repaired) {
    static const struct {
        dae_channel channel;
        const char *warning;
    } cases[] = {{{.times = "2 0", "4 0"}, "keys out of order"},
                 {{.times = "0 1 2", "0 NaN 4"}, "1 keys that are not finite"},
                 {{.times = "0 2 INF", "0 4 9"}, "1 keys that are not finite"},
                 {{.times = "0 2 3", "0 4"}, "3 times but 2 values"},
                 {{.times = "0 2", "0 4", "TCB TCB"}, "the interpolation \"TCB\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = slider();
        dae_channel channel = cases[i].channel;
        channel.target = "n/t.X";
        dae_add_channel(&file, channel);
        dae_add_channel(&file, (dae_channel){.target = "n/t.Y", "", ""});
        assert_near(x_at(load_dae(&file, NULL), 0, 1), 2, 1e-3);
        assert_warned(cases[i].warning);
        assert_warned("\"animation1-sampler\" has no keys");
    }
}

TEST(times_and_values_can_share_one_array) {
    dae file = slider();
    text_add(&file.animations,
             "<animation><source id='out'><float_array id='all'>0 4 0 2</float_array><technique_common>"
             "<accessor source='#all' count='2'><param name='X'/></accessor></technique_common></source>"
             "<source id='in'><technique_common><accessor source='#all' offset='2' count='2'><param name='TIME'/>"
             "</accessor></technique_common></source><sampler id='s'><input semantic='INPUT' source='#in'/>"
             "<input semantic='OUTPUT' source='#out'/></sampler><channel source='#s' target='n/t.X'/></animation>");
    assert_near(x_at(load_dae(&file, NULL), 0, 1), 2, 1e-3);
    assert_no_warning();
}

TEST(a_later_channel_overrides_an_earlier_one) {
    dae file = slider();
    text_add(&file.animations, "<animation id='both'>");
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "0 1", "0 1"});
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "0 1", "0 7"});
    text_add(&file.animations, "</animation>");
    add_clip(&file, "", "both");
    assert_near(x_at(load_dae(&file, NULL), 0, 1), 7, 1e-3);
    assert_warned("a channel is overridden");
}

TEST(without_clips_there_is_one_from_the_first_key_to_the_last) {
    dae file = slider();
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "1 4", "0 3"});
    dae_add_channel(&file, (dae_channel){.target = "n/t.Y", "-0.5 2", "0 1"});
    const posed *now = load_dae(&file, NULL);
    const skel_clip *clip = skel_asset_find_clip(now->asset, "test");
    assert_int_equal(skel_asset_clip_count(now->asset), 1);
    assert_near(skel_clip_start(clip), -0.5, 0);
    assert_near(skel_clip_duration(clip), 4.5, 0);
}

TEST(named_clips_cut_windows_from_their_own_animations) {
    dae file = slider();
    text_add(&file.animations, "<animation id='outer'><animation>");
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "1 5", "0 8"});
    text_add(&file.animations, "</animation></animation>");
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "0 1", "0 -1"});
    add_clip(&file, "id='a' name='walk' start='2' end='3'", "outer");
    add_clip(&file, "id='all'", "animation0");
    add_clip(&file, "", "animation1");
    add_clip(&file, "id='reversed' start='3' end='1'", "animation0");
    add_clip(&file, "id='empty'", "gone");
    static const struct {
        const char *name;
        double start, duration, first_x, last_x;
    } clips[] = {
        {"walk", 2, 1, 2, 4}, {"all", 0, 5, 0, 8}, {"2", 0, 1, 0, -1}, {"reversed", 3, 2, 4, 8}, {"empty", 0, 0, 0, 0}};
    posed *now = load_dae(&file, NULL);
    assert_int_equal(skel_asset_clip_count(now->asset), COUNT(clips));
    for (int i = 0; i < (int)COUNT(clips); i++) {
        const skel_clip *clip = skel_asset_clip(now->asset, i);
        assert_string_equal(skel_clip_name(clip), clips[i].name);
        assert_near(skel_clip_start(clip), clips[i].start, 0);
        assert_near(skel_clip_duration(clip), clips[i].duration, 0);
        assert_near(x_at(now, i, -9), clips[i].first_x, 1e-3);
        assert_near(x_at(now, i, 9), clips[i].last_x, 1e-3);
    }
    assert_warned("\"reversed\" ends before it starts");
    assert_warned("\"#gone\", but there is no such <animation>");
}

TEST(visibility_is_a_track_with_or_without_its_element) {
    dae file = {0};
    text_add(&file.nodes, "<node id='door'><node id='knob'><extra><technique profile='FCOLLADA'>"
                          "<visibility sid='visibility'>0</visibility></technique></extra></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "door/visibility", "0 1", "1 0", "STEP STEP"});
    dae_add_channel(&file, (dae_channel){.target = "knob/visibility", "0 1", "0 1", "STEP STEP"});
    posed *now = load_dae(&file, NULL);
    const skel_track knob = track_named(now, "knob.visibility");
    assert_int_equal(knob.kind, SKEL_TRACK_VISIBILITY);
    assert_int_equal(knob.owner, skel_skeleton_find_node(now->skeleton, "knob"));
    assert_false(skel_skeleton_node(now->skeleton, knob.owner).visible);
    for (int end = 0; end < 2; end++) {
        play(now, 0, end ? 1 : 0.9);
        assert_near(track_value(now, "door.visibility"), !end, 1e-4);
        assert_near(track_value(now, "knob.visibility"), end, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_target_drives_its_numbers_and_no_others),
        cmocka_unit_test(a_channel_that_drives_nothing_is_skipped),
        cmocka_unit_test(each_interpolation_follows_its_formula),
        cmocka_unit_test(tangents_of_a_vector_come_in_three_layouts_and_take_the_unit),
        cmocka_unit_test(angles_on_a_curve_play_as_written),
        cmocka_unit_test(a_stepped_angle_jumps_while_its_neighbour_turns),
        cmocka_unit_test(behaviours_continue_a_curve_on_both_sides),
        cmocka_unit_test(steps_and_curves_run_backwards_when_they_oscillate),
        cmocka_unit_test(damaged_samplers_are_repaired),
        cmocka_unit_test(times_and_values_can_share_one_array),
        cmocka_unit_test(a_later_channel_overrides_an_earlier_one),
        cmocka_unit_test(without_clips_there_is_one_from_the_first_key_to_the_last),
        cmocka_unit_test(named_clips_cut_windows_from_their_own_animations),
        cmocka_unit_test(visibility_is_a_track_with_or_without_its_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
