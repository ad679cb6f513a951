/* Root motion, across loops and blends. */
#include "walker.h"

static skel_matrix world;

static void begin(const skel_clip *clip, skel_play_options options) {
    renew_player();
    skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(player, clip, &options);
    world = skel_matrix_identity();
}

static void step(float seconds) {
    skel_player_update(player, seconds);
    const skel_root_motion motion = skel_player_root_motion(player);
    skel_root_motion_apply(&motion, &world);
}

TEST(the_root_is_the_highest_joint_that_travels) {
    renew_player();
    assert_int_equal(skel_player_find_root(player, turn), ROOT);
    assert_int_equal(skel_player_find_root(player, still), SKEL_NONE);
    assert_int_equal(skel_player_find_root(player, NULL), SKEL_NONE);
}

TEST(the_pose_stays_in_place_and_the_game_puts_it_where_the_clip_did) {
    posed original = posed_create(asset);
    const skel_matrix at_rest = original.model_from_joint[ROOT];
    begin(turn, (skel_play_options){0});
    for (int i = 1; i < 8; i++) {
        step(0.25f);
        assert_near(matrix_difference(&skel_player_matrices(player)[ROOT], &at_rest), 0, 1e-5);
        posed_play(&original, 2, 0.25 * i);
        const skel_matrix leg = skel_pose_world_from_node(skel_player_pose(player), skeleton, LEG, &world);
        assert_near(matrix_difference(&leg, &original.model_from_joint[LEG]), 0, 1e-4);
    }
    posed_free(&original);
}

TEST(only_the_parts_that_are_asked_for_are_taken) {
    begin(turn, (skel_play_options){0});
    skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND);
    step(5);
    assert_floats_near(position_of(&world).xyz, 1e-4, 3 - sqrt(0.5), 0, 2 + sqrt(0.5));
    assert_near(skel_player_root_motion(player).yaw, 0, 0);
    assert_near(skel_player_matrices(player)[ROOT].rows[0][0], 2 * sqrt(0.5), 1e-4);

    dae file = {0};
    text_add(&file.nodes, "<node id='lift'><translate sid='t'>0 1 0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "lift/t", .times = "0 1", .values = "0 1 0 3 3 0"});
    skel_asset *stairs = dae_import(&file, NULL);
    skel_player *climber = skel_player_create(stairs, NULL);
    skel_player_set_root(climber, 0, SKEL_ROOT_HEIGHT);
    skel_player_play(climber, skel_asset_clip(stairs, 0), NULL);
    skel_player_update(climber, 1.5f);
    assert_floats_near(skel_player_root_motion(climber).translation, 1e-3, 0, 3, 0);
    assert_floats_near(position_of(skel_player_matrices(climber)).xyz, 1e-3, 1.5, 1, 0);
    skel_player_free(climber);
    skel_asset_free(stairs);
}

TEST(laps_of_a_turn_go_round_a_circle_either_way) {
    const float times[] = {3, -3, 8, 4001, -4001};
    for (size_t i = 0; i < COUNT(times); i++) {
        const double angle = times[i] * PI / 4;
        begin(turn, (skel_play_options){.speed = times[i]});
        step(1);
        assert_floats_near(position_of(&world).xyz, 2e-3, 1 - cos(angle), 0, sin(angle));
        assert_near(remainder(skel_player_root_motion(player).yaw - angle, 2 * PI), 0, 2e-3);
    }
}

TEST(once_stops_ping_pong_returns_and_seeking_stays) {
    begin(walk, (skel_play_options){.repeat = SKEL_REPEAT_ONCE});
    step(5);
    assert_near(world.rows[2][3], 1, 1e-4);
    skel_player_seek(player, 0, 0);
    step(0);
    assert_near(world.rows[2][3], 1, 1e-4);
    begin(walk, (skel_play_options){.repeat = SKEL_REPEAT_PING_PONG});
    step(5.75f);
    assert_near(world.rows[2][3], 0.25, 1e-4);
}

TEST(blends_travel_at_the_blended_speed) {
    begin(walk, (skel_play_options){0});
    skel_player_play(player, run, &(skel_play_options){.fade_seconds = 0.4f});
    step(1);
    assert_near(world.rows[2][3], 0.4 * (1 + 4) / 2 + 0.6 * 4, 1e-4);

    /* A stride of 1.5 in 0.75 seconds: as far as the blended legs go, so the feet do not slide. */
    begin(walk, (skel_play_options){0});
    skel_player_play_blend(player, (skel_blend_point[]){{walk, 0, 0}, {run, 1, 0.5f}}, 2, 0.5f, NULL);
    step(3.3f);
    assert_near(world.rows[2][3], 6.6, 1e-3);
}

TEST(a_layer_moves_the_character_only_if_it_has_the_root) {
    skel_mask *mask = skel_mask_create(skeleton, 1, NULL);
    skel_clip *additive = skel_clip_create_additive(run, "additive", skeleton, NULL, NULL, NULL);
    begin(walk, (skel_play_options){0});
    skel_player_play(player, run, &(skel_play_options){.layer = 1});
    skel_player_play(player, additive, &(skel_play_options){.layer = 2});
    skel_player_set_weight(player, 1, 0.5f);
    step(1);
    assert_near(world.rows[2][3], 2.5, 1e-3);
    skel_mask_set_joint(mask, ROOT, 0);
    skel_player_set_mask(player, 1, mask);
    step(1);
    assert_near(world.rows[2][3], 3.5, 1e-3);
    skel_mask_free(mask);
    skel_clip_free(additive);
}

TEST(random_steps_go_where_one_large_step_does) {
    const skel_clip *const clips[] = {turn, walk, run, still};
    for (uint64_t seed = 0; seed < 200; seed++) {
        skel_matrix ends[2];
        const int transitions = (int)seed % 4;
        for (int way = 0; way < 2; way++) {
            uint64_t random = seed;
            begin(turn, (skel_play_options){.speed = (float)random_between(&random, -3, 3)});
            skel_player_set_weight(player, 1, seed & 4 ? 0.5f : 1);
            for (int i = 0; i < transitions; i++)
                random_transition(player, &random, clips, COUNT(clips), (skel_repeat)(seed % 3));
            for (float left = 4; left > 0;) {
                const float seconds = way ? fminf(left, (float)random_between(&random, 0, 0.3)) : left;
                step(seconds);
                left -= seconds;
            }
            ends[way] = world;
        }
        /* Blends are summed in pieces, which leaves less than a millimetre over up to 24 metres. */
        assert_near(matrix_difference(&ends[0], &ends[1]), 0, transitions ? 1e-3 : 2e-5);
    }
}

TEST(any_parts_leave_the_character_where_the_clip_has_it) {
    posed original = posed_create(asset);
    posed_play(&original, 2, 1.5);
    for (unsigned parts = 0; parts < 8; parts++) {
        begin(turn, (skel_play_options){0});
        skel_player_set_root(player, ROOT, parts);
        step(1.5f);
        const skel_matrix leg = skel_pose_world_from_node(skel_player_pose(player), skeleton, LEG, &world);
        assert_near(matrix_difference(&leg, &original.model_from_joint[LEG]), 0, 1e-4);
    }
    posed_free(&original);
}

TEST(a_root_far_from_the_origin_is_found_and_rests_above_it) {
    dae file = {0};
    text_add(&file.nodes, "<node id='hips'><translate sid='t'>2 1 0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/t.X", .times = "0 50", .values = "2 52"});
    skel_asset *take = dae_import(&file, NULL);
    skel_clip *stride = skel_clip_create_range(skel_asset_clip(take, 0), "stride", 49, 50, NULL, NULL);
    skel_player *own = skel_player_create(take, NULL);
    assert_int_equal(skel_player_find_root(own, stride), 0);
    skel_player_set_root(own, 0, SKEL_ROOT_GROUND);
    skel_player_play(own, stride, &(skel_play_options){.fade_seconds = 1});
    skel_player_update(own, 0.5f);
    assert_floats_near(position_of(skel_player_matrices(own)).xyz, 1e-3, 0, 1, 0);
    skel_player_free(own);
    skel_clip_free(stride);
    skel_asset_free(take);
}

/* After a second, `turn` has gone 45 degrees round, which only the new flags take out. */
TEST(a_change_of_flags_is_covered_by_the_transition_that_goes_with_it) {
    for (int way = 0; way < 4; way++) {
        begin(turn, (skel_play_options){0});
        skel_player_set_root(player, ROOT, 0);
        step(1);
        const skel_matrix before = skel_player_matrices(player)[ROOT];
        if (way & 1) skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
        skel_player_play(player, turn,
                         &(skel_play_options){.keep_phase = true, .fade_seconds = 0.3f, .inertial = way & 2});
        if (!(way & 1)) skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
        step(0);
        assert_near(matrix_difference(&skel_player_matrices(player)[ROOT], &before), 0, 1e-4);
        step(0.3f);
        assert_floats_near(position_of(&skel_player_matrices(player)[ROOT]).xyz, 1e-4, 0, 1, 0);
    }
}

TEST(an_hour_of_turning_leaves_the_character_its_size) {
    const float yaws[] = {0.001f, 0.0262f, -0.05f, 0.3f};
    for (size_t i = 0; i < COUNT(yaws); i++) {
        world = (skel_matrix){{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}}};
        for (int frame = 0; frame < 60 * 3600; frame++)
            skel_root_motion_apply(&(skel_root_motion){.yaw = yaws[i]}, &world);
        assert_near(hypotf(world.rows[0][0], world.rows[2][0]), 2, 1e-4);
    }
}

/* The hips rest a metre up. The clip starts them at 0.8, lifts them by 0.5, and rolls them once about a tilted axis. */
TEST(in_a_graph_height_counts_from_the_clips_start_and_a_roll_is_no_turn) {
    dae file = {0};
    text_add(&file.nodes,
             "<node id='hips'><translate sid='t'>0 1 0</translate><rotate sid='r'>1 0.08 0 0</rotate></node>");
    dae_add_channel(&file, (dae_channel){.target = "hips/t.Y", .times = "0 1", .values = "0.8 1.3"});
    dae_add_channel(
        &file, (dae_channel){.target = "hips/r.ANGLE", .times = "0 0.25 0.5 0.75 1", .values = "0 90 180 270 360"});
    skel_asset *roll = dae_import(&file, NULL);
    const skel_graph_layer layer = {
        .node = {.clip = "test", .root = SKEL_ROOT_GROUND | SKEL_ROOT_YAW | SKEL_ROOT_HEIGHT}};
    skel_graph *graph = skel_graph_create(roll, &(skel_graph_plan){.layers = &layer, .layer_count = 1}, NULL, NULL);
    skel_player *own = skel_player_create(roll, &(skel_player_options){.graph = graph});
    world = skel_matrix_identity();
    for (int frame = 1; frame <= 100; frame++) {
        skel_player_update(own, 0.02f);
        const skel_root_motion motion = skel_player_root_motion(own);
        skel_root_motion_apply(&motion, &world);
        assert_near(world.rows[1][3] + skel_player_matrices(own)->rows[1][3], 0.8 + 0.01 * frame, 1e-3);
        assert_near(world.rows[2][2], 1, 0.02);
    }
    skel_player_free(own);
    skel_graph_free(graph);
    skel_asset_free(roll);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_root_is_the_highest_joint_that_travels),
        cmocka_unit_test(the_pose_stays_in_place_and_the_game_puts_it_where_the_clip_did),
        cmocka_unit_test(only_the_parts_that_are_asked_for_are_taken),
        cmocka_unit_test(laps_of_a_turn_go_round_a_circle_either_way),
        cmocka_unit_test(once_stops_ping_pong_returns_and_seeking_stays),
        cmocka_unit_test(blends_travel_at_the_blended_speed),
        cmocka_unit_test(a_layer_moves_the_character_only_if_it_has_the_root),
        cmocka_unit_test(random_steps_go_where_one_large_step_does),
        cmocka_unit_test(any_parts_leave_the_character_where_the_clip_has_it),
        cmocka_unit_test(a_root_far_from_the_origin_is_found_and_rests_above_it),
        cmocka_unit_test(a_change_of_flags_is_covered_by_the_transition_that_goes_with_it),
        cmocka_unit_test(an_hour_of_turning_leaves_the_character_its_size),
        cmocka_unit_test(in_a_graph_height_counts_from_the_clips_start_and_a_roll_is_no_turn),
    };
    return cmocka_run_group_tests(tests, walker_set_up, walker_tear_down);
}
