/* FBX's curves, layers and stacks. */
#include "support/fbx.h"
#include "support/folder.h"

#define KEYS(times, ...) ((fbx_keys){.seconds = times, .values = __VA_ARGS__})

/* A node "a" whose X follows the keys, in a clip from `start` to `end`. */
static posed *slide(double start, double end, fbx_keys keys) {
    fbx file = {0};
    fbx_stack(&file, "take", start, end);
    fbx_animate(&file, fbx_node(&file, "a", 0, ""), "Lcl Translation", 'X', keys);
    return load_fbx(&file, NULL);
}

static double x_at(posed *now, double time) {
    play(now, 0, time);
    return point_of(now, "a", 0, 0, 0).xyz[0];
}

#define assert_x(now, time, expected) assert_near(x_at(now, time), expected, 1e-3)

/* Halfway along a cubic of one second, with these values and slopes at its ends. */
static double halfway(double start, double out_slope, double in_slope, double end) {
    return (start + end) / 2 + (out_slope - in_slope) / 8;
}

TEST(a_constant_key_holds_its_own_value_or_the_next) {
    posed *now = slide(0, 2, KEYS("0,1,2", "1,2,4", .flags = KEYS_STEP));
    assert_x(now, 0.99, 1);
    assert_x(now, 1.01, 2);
    now = slide(0, 2, KEYS("0,1,2", "1,2,4", .flags = KEYS_STEP_NEXT));
    assert_x(now, 0.01, 2);
    assert_x(now, 1.01, 4);
}

TEST(user_tangents_have_their_slopes_and_weights) {
    assert_x(slide(0, 1, KEYS("0,1", "0,1", .flags = KEYS_USER, .numbers = {4, -2})), 0.5, halfway(0, 4, -2, 1));
    /* Even between level keys. */
    assert_x(slide(0, 1, KEYS("0,1", "0,0", .flags = KEYS_USER, .numbers = {4, 0})), 0.5, 0.5);
    /* The handles are at (0.8, 3.2) and (0.9, 1), so the parameter 1/2 is at the time 0.7625. */
    posed *now =
        slide(0, 1, KEYS("0,1", "0,1", .flags = KEYS_USER | 0x3000000, .numbers = {4}, .weights = {8000, 1000}));
    assert_x(now, 0.7625, (3 * 3.2 + 3 * 1 + 1) / 8);
}

TEST(automatic_tangents_follow_their_neighbours) {
    /* The chords are 4 and 1, and the line between the neighbours has the slope 2. */
#define AUTOMATIC(more, bias)                                                                                          \
    slide(0, 3, KEYS("0,1,3", "0,4,6", .flags = KEYS_AUTO | (more), .numbers = {bias, -(bias)}))
    assert_x(AUTOMATIC(0x2000, 0), 0.5, halfway(0, 4, 2, 4));
    assert_x(AUTOMATIC(0, 0), 0.5, halfway(0, 4, 2.5, 4));
    assert_x(AUTOMATIC(0, 100), 0.5, halfway(0, 4, 1, 4));
    assert_x(AUTOMATIC(0, -50), 0.5, halfway(0, 4, 3.25, 4));
    assert_x(slide(0, 2, KEYS("0,1,2", "0,4,4", .flags = KEYS_AUTO | 0x1000)), 0.5, halfway(0, 4, 0, 4));
    /* The handle may rise no further than the next key, and the ends are flat. */
    assert_x(slide(0, 2, KEYS("0,1,2", "0,9,10", .flags = KEYS_AUTO | 0x6000)), 0.5, halfway(0, 0, 3, 9));
}

TEST(tension_continuity_and_bias_shape_a_key) {
    assert_x(slide(0, 2, KEYS("0,1,2", "0,4,6", .flags = KEYS_TCB, .numbers = {0.5f, 0, 0})), 0.5,
             halfway(0, 2, 1.5, 4));
    assert_x(slide(0, 2, KEYS("0,1,2", "0,4,6", .flags = KEYS_TCB, .numbers = {0, 0, 1})), 0.5, halfway(0, 0, 4, 4));
    assert_x(slide(0, 2, KEYS("0,1,2", "0,4,6", .flags = KEYS_TCB, .numbers = {0, 0.5f, 0})), 0.5,
             halfway(0, 2, 2.5, 4));
}

TEST(curves_go_on_beyond_their_keys_as_often_as_they_say) {
#define BEYOND(rule) KEYS("0,1", "0,2", .body = "Pre-Extrapolation: {" rule "} Post-Extrapolation: {" rule "}")
    static const double times[] = {-2.75, -0.75, 1.25, 3.25};
    const struct {
        fbx_keys keys;
        double expected[4];
    } cases[] = {{BEYOND("Type: C"), {0, 0, 2, 2}},
                 {BEYOND("Type: R Repetition: -1"), {0.5, 0.5, 0.5, 0.5}},
                 {BEYOND("Type: R Repetition: 0"), {0, 0, 2, 2}},
                 {BEYOND("Type: R Repetition: 1"), {0, 0.5, 0.5, 2}},
                 {BEYOND("Type: A Repetition: 2"), {-4, -1.5, 2.5, 6}},
                 {BEYOND("Type: M Repetition: 1"), {2, 1.5, 1.5, 0}},
                 {BEYOND("Type: K"), {-5.5, -1.5, 2.5, 6.5}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        posed *now = slide(-3, 4, cases[i].keys);
        for (size_t t = 0; t < COUNT(times); t++) assert_x(now, times[t], cases[i].expected[t]);
    }
    assert_x(slide(10, 11, BEYOND("Type: A Repetition: 2")), 10.5, 6);
    assert_x(slide(0, 3,
                   KEYS("0,1", "0,2", .flags = KEYS_USER, .numbers = {0, -1}, .body = "Post-Extrapolation: {Type: K}")),
             3, 0);
}

TEST(angles_move_one_by_one_between_sparse_keys_and_never_twist_between_samples) {
    fbx file = {0};
    fbx_stack(&file, "take", 0, 1);
    fbx_curve(&file, fbx_animate(&file, fbx_node(&file, "sparse", 0, ""), "Lcl Rotation", 'X', KEYS("0,1", "0,90")),
              'Z', KEYS("0,1", "0,90"));
    fbx_animate(&file, fbx_node(&file, "dense", 0, ""), "Lcl Rotation", 'Z', KEYS("0.48,0.52", "170,-170"));
    posed *now = load_fbx(&file, NULL);
    play(now, 0, 0.5);
    assert_floats_near(point_of(now, "sparse", 0, 1, 0).xyz, 1e-3, -0.5, 0.5, sqrt(0.5));
    assert_floats_near(point_of(now, "dense", 1, 0, 0).xyz, 1e-3, -1, 0, 0);
}

TEST(a_number_without_a_curve_takes_its_curve_node_s_default) {
    fbx file = {0};
    fbx_stack(&file, "take", 0, 1);
    const int curves = fbx_object(&file, "AnimationCurveNode", "T", "", file.layer, PROPERTY("d|Y", "5"), "");
    fbx_connect(&file, curves, fbx_node(&file, "a", 0, PROPERTY("Lcl Translation", "1,2,3")), "Lcl Translation");
    fbx_curve(&file, curves, 'X', KEYS("0", "7"));
    posed *now = load_fbx(&file, NULL);
    assert_origin(now, "a", 1, 2, 3);
    play(now, 0, 0.5);
    assert_origin(now, "a", 7, 5, 3);
}

/* Where (1, 0, 0) is, with one constant key in the lowest layer and one in a layer above it. */
static point layered(const char *settings, const char *property, char low_axis, const char *low, char axis,
                     const char *high) {
    fbx file = {0};
    const int node = fbx_node(&file, "a", 0, "");
    fbx_stack(&file, "take", 0, 1);
    fbx_animate(&file, node, property, low_axis, KEYS("0", low));
    fbx_layer(&file, settings);
    fbx_animate(&file, node, property, axis, KEYS("0", high));
    posed *now = load_fbx(&file, NULL);
    play(now, 0, 0.5);
    return point_of(now, "a", 1, 0, 0);
}

#define HALF PROPERTY("Weight", "50")
#define OVER PROPERTY("BlendMode", "2")
#define BY_NUMBER PROPERTY("RotationAccumulationMode", "1") PROPERTY("ScaleAccumulationMode", "1")

TEST(layers_add_replace_and_blend) {
    const struct {
        const char *settings, *property;
        double expected;
    } cases[] = {{HALF, "Lcl Translation", 1 + 4 + 4.5},
                 {HALF OVER, "Lcl Translation", 1 + 6.5},
                 {PROPERTY("BlendMode", "1"), "Lcl Translation", 1 + 9},
                 {PROPERTY("Mute", "1"), "Lcl Translation", 1 + 4},
                 {HALF, "Lcl Scaling", 4 * 3},
                 {HALF OVER, "Lcl Scaling", 2 * 3},
                 {HALF BY_NUMBER, "Lcl Scaling", 4 + 4.5}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_near(layered(cases[i].settings, cases[i].property, 'X', "4", 'X', "9").xyz[0], cases[i].expected, 1e-3);
}

TEST(layers_of_rotation_compose_or_add_their_angles) {
    /* As a turn, the upper layer applies first. As angles, X comes before Z. */
    assert_floats_near(layered(HALF, "Lcl Rotation", 'X', "90", 'Z', "120").xyz, 1e-3, 0.5, 0, sqrt(0.75));
    assert_floats_near(layered(HALF BY_NUMBER, "Lcl Rotation", 'X', "90", 'Z', "120").xyz, 1e-3, 0.5, sqrt(0.75), 0);
    assert_floats_near(layered(HALF OVER, "Lcl Rotation", 'Z', "170", 'Z', "-170").xyz, 1e-3, -1, 0, 0);
}

TEST(angles_can_be_added_to_a_composed_turn_in_any_order) {
    uint64_t seed = 1;
    for (int order = 0; order < 6; order++) {
        fbx file = {0};
        text words[4] = {{0}};
        text_add(&words[3], PROPERTY("RotationOrder", "%d"), order);
        const int nodes[] = {fbx_node(&file, "layered", 0, words[3].chars),
                             fbx_node(&file, "plain", 0, words[3].chars)};
        fbx_stack(&file, "take", 0, 1);
        for (int i = 0; i < 3; i++) text_add(&words[i], "%.1f", random_between(&seed, -80, 80));
        for (int n = 2; n-- > 0;) {
            const int curves = fbx_animate(&file, nodes[n], "Lcl Rotation", 'X', KEYS("0", words[0].chars));
            fbx_curve(&file, curves, 'Y', KEYS("0", words[1].chars));
            fbx_curve(&file, curves, 'Z', KEYS("0", words[2].chars));
            fbx_layer(&file, n ? "" : BY_NUMBER);
        }
        for (int n = 0; n < 2; n++) fbx_animate(&file, nodes[n], "Lcl Rotation", 'Y', KEYS("0,1", "0,40"));
        posed *now = load_fbx(&file, NULL);
        play(now, 0, 0.7);
        const point expected = point_of(now, "plain", 1, 2, 3);
        assert_floats_near(point_of(now, "layered", 1, 2, 3).xyz, 3e-3, expected.xyz[0], expected.xyz[1],
                           expected.xyz[2]);
        for (int i = 0; i < 4; i++) text_free(&words[i]);
    }
}

TEST(a_layer_s_weight_can_be_animated) {
    fbx file = {0};
    const int node = fbx_node(&file, "a", 0, PROPERTY("Lcl Translation", "1,0,0"));
    fbx_stack(&file, "take", 0, 1);
    fbx_layer(&file, "");
    fbx_animate(&file, node, "Lcl Translation", 'X', KEYS("0,1", "0,8"));
    fbx_animate(&file, file.layer, "Weight", 'X', KEYS("0,1", "0,100"));
    posed *now = load_fbx(&file, NULL);
    for (int i = 0; i <= 10; i++) assert_x(now, i / 10.0, 1 + 8 * (i / 10.0) * (i / 10.0));
}

TEST(a_stack_runs_as_it_says_or_else_as_its_take_or_its_keys_do) {
    fbx file = {0};
    const int node = fbx_node(&file, "a", 0, "");
    fbx_stack(&file, "empty", 0, 9);
    static const char *const names[] = {"rig|stated", "in takes", "keyed"};
    for (int i = 0; i < 3; i++) {
        fbx_stack(&file, names[i], i ? 0 : 1, i ? 0 : 1.5);
        fbx_animate(&file, node, "Lcl Translation", 'X', KEYS("0.5,4", "0,7"));
    }
    text_add(&file.takes, "Take: \"in takes\" { LocalTime: 92372316000,138558474000 }");
    const skel_asset *asset = load_fbx(&file, NULL)->asset;
    static const double spans[][2] = {{1, 0.5}, {2, 1}, {0.5, 3.5}, {0, 9}};
    for (int i = 0; i < 4; i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        assert_string_equal(skel_clip_name(clip), i < 3 ? names[i] : "empty");
        assert_near(skel_clip_start(clip), spans[i][0], 1e-6);
        assert_near(skel_clip_duration(clip), spans[i][1], 1e-6);
    }
}

TEST(a_new_header_can_change_the_length_of_a_tick) {
    for (int definition = 0; definition < 128; definition += 127) {
        fbx file = {0};
        text_add(&file.header, "FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: %d }", definition);
        fbx_stack(&file, "take", 0, 0.01);
        const skel_clip *clip = skel_asset_clip(load_fbx(&file, NULL)->asset, 0);
        assert_near(skel_clip_duration(clip), definition ? 0.01 : 461861580.0 / 141120000, 1e-6);
    }
}

TEST(keys_ten_hours_into_a_timeline_stay_exact) {
    posed *now = slide(36000.001, 36000.011, KEYS("36000.001,36000.003,36000.011", "0,1,3"));
    const skel_clip *clip = skel_asset_clip(now->asset, 0);
    assert_near(skel_clip_duration(clip), 0.01, 1e-7);
    skel_clip_sample(clip, 0.001f, now->pose);
    assert_near(skel_pose_joint(now->pose, 0).translation[0], 0.5, 1e-3);
}

TEST(a_further_file_moves_a_user_property_that_is_still_in_the_model) {
    static const char grip[] = "P: \"grip\", \"Number\", \"\", \"A+U\",0.5\n";
    fbx model = {0}, clip = {0};
    fbx_node(&model, "a", 0, grip);
    fbx_stack(&clip, "take", 0, 1);
    fbx_animate(&clip, fbx_node(&clip, "a", 0, grip), "grip", 'X', KEYS("0,1", "0,1"));
    text whole = fbx_finish(&clip);
    save_bytes("clip.fbx", whole.chars, whole.length);
    text_free(&whole);
    posed *now = load_fbx(&model, OPTIONS(.clip_files = (const char *[]){"clip.fbx"}, .clip_file_count = 1));
    assert_no_warning();
    assert_int_equal(track_named(now, "a.grip").kind, SKEL_TRACK_USER);
    play(now, 0, 0.25);
    assert_near(track_value(now, "a.grip"), 0.25, 1e-4);
}

TEST(a_further_file_adds_no_empty_take_even_when_it_is_retargeted) {
    fbx clip = {0};
    const int node = fbx_node(&clip, "a", 0, "");
    fbx_stack(&clip, "Take 001", 0, 1);
    fbx_stack(&clip, "slide", 0, 1);
    fbx_animate(&clip, node, "Lcl Translation", 'X', KEYS("0,1", "0,1"));
    text whole = fbx_finish(&clip);
    save_bytes("clip.fbx", whole.chars, whole.length);
    text_free(&whole);
    for (int retargets = 0; retargets < 2; retargets++) {
        fbx model = {0};
        fbx_node(&model, "a", 0, "");
        const posed *now = load_fbx(&model, OPTIONS(.clip_files = (const char *[]){"clip.fbx"}, .clip_file_count = 1,
                                                    .retarget.enabled = retargets));
        assert_int_equal(skel_asset_clip_count(now->asset), 1);
        assert_non_null(skel_asset_find_clip(now->asset, "slide"));
    }
}

TEST(visibility_and_user_properties_that_move_are_tracks) {
    fbx file = {0};
    const int node = fbx_node(&file, "a", 0,
                              "P: \"grip\", \"Number\", \"\", \"A+U\",0.5,0,1\n"
                              "P: \"aim\", \"Vector\", \"\", \"A+U\",1,2,3\n"
                              "P: \"still\", \"Number\", \"\", \"A+U\",4\n");
    fbx_stack(&file, "take", 0, 1);
    fbx_animate(&file, node, "grip", 'X', KEYS("0,1", "0,1"));
    fbx_animate(&file, node, "aim", 'Z', KEYS("0,1", "0,8"));
    fbx_animate(&file, node, "still", 'X', KEYS("0,1", "4,4"));
    fbx_animate(&file, fbx_node(&file, "shown", 0, ""), "Visibility", 'X', KEYS("0,1", "1,1"));
    fbx_animate(&file, node, "Visibility", 'X', KEYS("0,0.2", "1,0", .flags = KEYS_STEP));
    posed *now = load_fbx(&file, NULL);
    assert_near(track_named(now, "a.grip").rest, 0.5, 0);
    play(now, 0, 0.25);
    assert_near(track_value(now, "a.grip"), 0.25, 1e-3);
    assert_near(track_value(now, "a.aim.y"), 2, 0);
    assert_near(track_value(now, "a.aim.z"), 2, 1e-3);
    assert_near(track_value(now, "a.visibility"), 0, 0);
    assert_int_equal(skel_skeleton_find_track(now->skeleton, "a.still"), SKEL_NONE);
    assert_int_equal(skel_skeleton_find_track(now->skeleton, "shown.visibility"), SKEL_NONE);
}

/* As Mixamo delivers a clip without a skin: its nodes are in another pose, and it has an empty stack. */
TEST(a_further_file_adds_its_moving_stacks) {
    fbx file = {0};
    fbx_stack(&file, "Take 001", 0, 3);
    fbx_stack(&file, "walk", 0, 1);
    const int hip = fbx_object(&file, "Model", "rig:hip", "LimbNode", 0, PROPERTY("Lcl Translation", "0,2,0"), "");
    fbx_animate(&file, hip, "Lcl Translation", 'X', KEYS("0,1", "0,4"));
    text clips = fbx_finish(&file);
    clips = fbx_in_form(&clips, current_form);
    save_bytes("walk.fbx", clips.chars, clips.length);
    text_free(&clips);

    fbx_object(&file, "Model", "hip", "LimbNode", 0, "", "");
    posed *now = load_fbx(&file, OPTIONS(.clip_files = (const char *[]){"walk.fbx"}, .clip_file_count = 1));
    assert_int_equal(skel_asset_clip_count(now->asset), 1);
    play(now, 0, 0.5);
    assert_origin(now, "hip", 2, 2, 0);
}

TEST(damaged_keys_are_repaired_or_refused) {
    assert_x(slide(0, 3, KEYS("0,1,2,3", "0,2,nan,4")), 1.5, 2);
    assert_warned("a key that is huge or not finite");
    assert_x(slide(0, 3, KEYS("0,2,1,3", "0,2,4,6")), 2.5, 5);
    assert_warned("times that go back");

    fbx file = {0};
    fbx_stack(&file, "take", 0, 1);
    fbx_animate(&file, fbx_node(&file, "a", 0, ""), "Lcl Translation", 'X', KEYS("0,1", "0,1,2"));
    assert_refused(refuse_fbx(&file), SKEL_ERROR_DATA, "has 2 times, but 3 values");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_key_holds_its_own_value_or_the_next),
        cmocka_unit_test(user_tangents_have_their_slopes_and_weights),
        cmocka_unit_test(automatic_tangents_follow_their_neighbours),
        cmocka_unit_test(tension_continuity_and_bias_shape_a_key),
        cmocka_unit_test(curves_go_on_beyond_their_keys_as_often_as_they_say),
        cmocka_unit_test(angles_move_one_by_one_between_sparse_keys_and_never_twist_between_samples),
        cmocka_unit_test(a_number_without_a_curve_takes_its_curve_node_s_default),
        cmocka_unit_test(layers_add_replace_and_blend),
        cmocka_unit_test(layers_of_rotation_compose_or_add_their_angles),
        cmocka_unit_test(angles_can_be_added_to_a_composed_turn_in_any_order),
        cmocka_unit_test(a_layer_s_weight_can_be_animated),
        cmocka_unit_test(a_stack_runs_as_it_says_or_else_as_its_take_or_its_keys_do),
        cmocka_unit_test(a_new_header_can_change_the_length_of_a_tick),
        cmocka_unit_test(keys_ten_hours_into_a_timeline_stay_exact),
        test_in_folder(a_further_file_moves_a_user_property_that_is_still_in_the_model),
        test_in_folder(a_further_file_adds_no_empty_take_even_when_it_is_retargeted),
        cmocka_unit_test(visibility_and_user_properties_that_move_are_tracks),
        test_in_folder(a_further_file_adds_its_moving_stacks),
        cmocka_unit_test(damaged_keys_are_repaired_or_refused),
    };
    RUN_IN_EACH_FORM(tests);
}
