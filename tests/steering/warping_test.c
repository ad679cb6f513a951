/* Root motion that is warped to a target, and strides that are scaled to a speed. */
#include "driver.h"

#define LEAP "{'window': 'leap', 'to': ['x', 'y', 'z'], 'facing': ['fx', 'fz']}"

static skel_player *aimed(const skel_asset *asset, float x, float y, float z, double yaw) {
    skel_player *player = start_driving(asset);
    const float values[] = {x, y, z, (float)sin(yaw), (float)cos(yaw)};
    for (int i = 0; i < 5; i++) skel_player_set_parameter(player, i, values[i]);
    return player;
}

TEST(a_window_ends_at_its_target_at_any_frame_rate) {
    const skel_asset *asset = load_layers("{'clip': 'run_forward', 'warp': " LEAP "}");
    static const float steps[] = {0.3f, 0.1f, STEP, 0.002f};
    for (size_t i = 0; i < COUNT(steps); i++) {
        skel_player *player = aimed(asset, 1, 0.5f, 2, 1.2);
        play_for(player, 0.3, steps[i]);
        assert_floats_near(place_of(player).xyz, 1e-3, 1, 0.5, 2);
        assert_near(yaw_of(player), 1.2, 1e-3);
        /* It runs on from there as the clip does, and stops at its end. */
        play_for(player, 0.9, steps[i]);
        assert_floats_near(place_of(player).xyz, 5e-3, 1 + 0.88 * sin(1.2), 0.5, 2 + 0.88 * cos(1.2));
    }
}

TEST(nothing_is_warped_before_the_window_or_along_what_is_left_out) {
    skel_player *player =
        aimed(load_layers("{'clip': 'run_forward', 'warp': {'window': 'leap', 'to': ['x', null, null]}}"), -1, 9, 9, 2);
    play_for(player, 0.1, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, 0, 0, 0.24);
    play_for(player, 0.2, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, -1, 0, 0.72);
    assert_near(yaw_of(player), 0, 1e-6);
}

TEST(each_window_meets_its_own_target_which_may_move) {
    skel_player *player =
        aimed(load_layers("{'clip': 'run_forward', 'warp': [" LEAP ", {'window': 'land', 'to': ['x', 'fx', 'far']}]}"),
              0, 1, 1, 0);
    skel_player_set(player, "far", 3);
    play_for(player, 0.2, STEP);
    skel_player_set(player, "x", 0.5f);
    play_for(player, 0.1, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, 0.5, 1, 1);
    play_for(player, 0.3, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, 0.5, 0, 3);
}

TEST(a_target_is_in_the_world_of_a_character_that_is_placed_turned_and_scaled) {
    skel_player *player = aimed(load_layers("{'clip': 'run_forward', 'warp': " LEAP "}"), 13, 1, -4, -2.5);
    assert_true(skel_player_set_place(player, &(skel_matrix){{{0, 0, 2, 10}, {0, 2, 0, 1}, {-2, 0, 0, -5}}}));
    play_for(player, 0.3, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, 13, 1, -4);
    assert_near(yaw_of(player), -2.5, 1e-3);
}

TEST(a_clip_that_goes_nowhere_is_eased_to_its_target) {
    skel_player *player =
        aimed(load_layers("{'clip': 'idle', 'warp': {'window': 'slide', 'to': ['x', 'y', 'z']}}"), 1, 0, 0, 0);
    play_for(player, 0.6, STEP);
    assert_floats_near(place_of(player).xyz, 5e-3, 0.104, 0, 0); /* 3 u^2 - 2 u^3 at a fifth */
    play_for(player, 0.4, STEP);
    assert_floats_near(place_of(player).xyz, 1e-3, 1, 0, 0);
}

#define MACHINE(fade)                                                                                                  \
    "{'states': {'move': {'blend': ['idle', 'walk_forward'], 'velocity': 'far'}, 'vault': {'clip': 'run_forward',"     \
    "'then': 'move', 'warp': " LEAP "}}, 'transitions': {'to': 'vault', 'when': 'go', " fade "}}"

TEST(a_state_meets_its_target_while_it_still_fades_in) {
    const char *const machines[] = {MACHINE("'fade': 0.4"), MACHINE("'inertial': true")};
    for (int i = 0; i < 2; i++) {
        skel_player *player = aimed(load_layers(machines[i]), -1, 0, 2, -1);
        skel_player_set(player, "far", 0.8f);
        play_for(player, 1, STEP);
        skel_player_set(player, "go", 1);
        play_for(player, 0.3, STEP);
        assert_floats_near(place_of(player).xyz, 5e-3, -1, 0, 2);
        assert_near(yaw_of(player), -1, 1e-3);
        play_for(player, 1, STEP);
        assert_string_equal(skel_player_state(player, 0, 0), "move");
    }
}

TEST(any_target_gives_a_finite_pose_and_rolls_back) {
    assert_stays_finite_and_rolls_back(load_layers(MACHINE("'fade': 0.1")));
}

TEST(a_mistake_is_named) {
    assert_layers_refused("{'clip': 'run_forward', 'warp': {'window': 'lep', 'facing': ['fx', 'fz']}}",
                          "layers[0].warp[0]: there is no window \"lep\"; the nearest is \"leap\"");
    assert_layers_refused("{'clip': 'run_forward', 'warp': [{'window': 'land', 'facing': ['fx', 'fz']}, " LEAP "]}",
                          "warp[1]: the window \"leap\" begins before");
    assert_layers_refused("{'clip': 'run_forward', 'warp': {'window': 'leap', 'to': ['x', 'z']}}", "for [x, y, z]");
    assert_layers_refused("{'blend': 'walk_forward', 'velocity': 'z', 'stride': 0.5}", "a factor from 1 to 4");
}

/* The walk goes 0.8 m in a cycle of 1 s. */
TEST(a_speed_beyond_the_clips_is_shared_between_stride_and_pace) {
    static const struct {
        const char *layers;
        float rate, pace;
    } cases[] = {{"{'blend': 'walk_forward', 'velocity': 'z'}", 1.44f, 1.2f},
                 {"{'blend': 'walk_forward', 'velocity': 'z'}", 0.64f, 0.8f},
                 {"{'blend': 'walk_forward', 'velocity': 'z', 'stride': 1.1}", 2.2f, 2},
                 {"{'blend': 'walk_forward', 'velocity': 'z', 'stride': 1}", 1.5f, 1.5f}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const skel_asset *asset = load_layers(cases[i].layers);
        skel_player *player = aimed(asset, 0, 0, 0.8f * cases[i].rate, 0);
        skel_player_update(player, 0);
        const float start = skel_player_status(player, 0).seconds;
        play_for(player, 0.2, STEP);
        assert_near(fmodf(skel_player_status(player, 0).seconds - start + 1, 1), 0.2 * cases[i].pace, 2e-3);
        assert_near(toe_speed(player, asset, 1.8), 0, 0.02);
        assert_floats_near(place_of(player).xyz, 1e-3, 0, 0, 1.6 * cases[i].rate);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        driving_test(a_window_ends_at_its_target_at_any_frame_rate),
        driving_test(nothing_is_warped_before_the_window_or_along_what_is_left_out),
        driving_test(each_window_meets_its_own_target_which_may_move),
        driving_test(a_target_is_in_the_world_of_a_character_that_is_placed_turned_and_scaled),
        driving_test(a_clip_that_goes_nowhere_is_eased_to_its_target),
        driving_test(a_state_meets_its_target_while_it_still_fades_in),
        driving_test(any_target_gives_a_finite_pose_and_rolls_back),
        driving_test(a_mistake_is_named),
        driving_test(a_speed_beyond_the_clips_is_shared_between_stride_and_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
