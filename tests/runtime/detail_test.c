/* Levels of detail, drawing between fixed steps, and what a player costs in memory. */
#include "dancer.h"
#include "support/ration.h"

#define WALK "{'layers': [{'clip': 'walk', 'repeat': 'once'}]}"

TEST(a_pose_at_a_lower_rate_is_on_time_and_events_and_travel_are_not_held_back) {
    dance_with(WALK, (skel_player_options){.interpolates = true});
    assert_true(skel_player_set_detail(player, &(skel_detail){.pose_seconds = 0.13f}));
    for (int frame = 1; frame < 80; frame++) {
        if (frame == 60) skel_player_set_detail(player, NULL);
        assert_int_equal(*play_for(0.01) != '\0', frame == 51);
        assert_near(fraction_of("walk"), 0.01 * frame, 1e-4);
        assert_near(world_from_model.rows[2][3], 0.01 * frame, 1e-4);
    }
}

TEST(full_detail_returns_within_half_a_second_from_any_rate) {
    dance_with("{'parameters': {'x': 0}, 'layers': [{'blend': {'idle': 0, 'walk': 1}, 'by': 'x'}]}",
               (skel_player_options){.interpolates = true});
    skel_player_set_detail(player, &(skel_detail){.pose_seconds = 5});
    play_for(0.1);
    set("x", 1);
    skel_player_set_detail(player, NULL);
    play_for(0.5);
    assert_near(weight_of("walk"), 1, 1e-4);
}

TEST(a_crowd_updates_a_player_that_needs_more_memory_than_it_has) {
    dance_with(WALK, (skel_player_options){.layer_count = 100});
    skel_crowd *crowd = skel_crowd_create(skel_asset_skeleton(dancer), NULL);
    skel_error error;
    assert_null(
        skel_player_create(dancer, &(skel_player_options){.layer_count = 100, .crowd = crowd, .error = &error}));
    assert_int_equal(error.code, SKEL_ERROR_LIMIT);
    skel_player_play(player, skel_asset_find_clip(dancer, "turn"), &(skel_play_options){.layer = 100});
    skel_matrix found[16];
    skel_crowd_update_players(crowd, &player, 0, 1, 0.5f, &(skel_crowd_output){NULL, found, COUNT(found)}, 1);
    assert_near(matrix_difference(&found[1], &skel_player_matrices(player)[1]), 0, 1e-6);
    assert_near(heading_of("hips"), 75, 0.01);
    skel_crowd_free(crowd);
}

TEST(a_lower_rate_needs_its_option) {
    dance(WALK);
    assert_false(skel_player_set_detail(player, &(skel_detail){.pose_seconds = 0.1f}));
}

TEST(drawing_between_steps_goes_back_in_pose_and_place) {
    dance_with("{'layers': ['turn', {'clip': 'walk', 'weight': 0.5}]}", (skel_player_options){.interpolates = true});
    play_for(0.2);
    const skel_matrix before = world_from_model;
    skel_player_update(player, 0.1f);
    skel_root_motion motion = skel_player_root_motion(player);
    skel_root_motion_apply(&motion, &world_from_model);
    assert_true(skel_player_interpolate(player, 0.25f, &motion));
    assert_near(fraction_of("walk"), 0.225, 1e-4);
    assert_near(motion.yaw, -0.75 * 0.1 * PI / 4, 1e-5);
    assert_true(skel_player_interpolate(player, 0, &motion));
    skel_root_motion_apply(&motion, &world_from_model);
    assert_near(matrix_difference(&world_from_model, &before), 0, 1e-6);
    play_for(0.01);
    assert_near(fraction_of("walk"), 0.31, 1e-4);
}

TEST(joints_that_are_left_out_hold_still_and_then_catch_up) {
    skel_asset *hero = import_character();
    const skel_skeleton *skeleton = skel_asset_skeleton(hero);
    const int hand = skel_skeleton_find_node(skeleton, "hand_r");
    skel_player *both[] = {skel_player_create(hero, NULL), skel_player_create(hero, NULL)};
    for (int i = 0; i < 2; i++)
        skel_player_play(both[i], skel_asset_find_clip(hero, "wave"), NULL), skel_player_update(both[i], 0.1f);
    const skel_transform held = skel_pose_joint(skel_player_pose(both[1]), hand);
    assert_true(hand >= 16 && skel_player_set_detail(both[1], &(skel_detail){.joint_count = 10}));
    for (int i = 0; i < 2; i++) skel_player_update(both[i], 0.7f);
    for (int joint = 0; joint < 10; joint++)
        assert_near(transform_difference(skel_pose_joint(skel_player_pose(both[0]), joint),
                                         skel_pose_joint(skel_player_pose(both[1]), joint)),
                    0, 0);
    assert_near(transform_difference(skel_pose_joint(skel_player_pose(both[1]), hand), held), 0, 0);
    assert_true(pose_difference(skel_player_pose(both[0]), skel_player_pose(both[1]), skeleton) > 0.1);

    skel_player_set_detail(both[1], NULL);
    for (int i = 0; i < 60; i++) skel_player_update(both[i % 2], 0.01f);
    assert_near(pose_difference(skel_player_pose(both[0]), skel_player_pose(both[1]), skeleton), 0, 0);
    for (int i = 0; i < 2; i++) skel_player_free(both[i]);
    skel_asset_free(hero);
}

TEST(a_character_of_67_joints_takes_at_most_16_kb) {
    skel_asset *hero = import_character();
    const skel_graph_node gaits[] = {{.clip = "idle"}, {.clip = "walk", .at = {1}}, {.clip = "run", .at = {2}}};
    const skel_graph_node body[] = {
        {SKEL_GRAPH_BLEND, .name = "move", .children = gaits, .child_count = 3, .axes = {"speed"}},
        {.name = "rest", .clip = "idle"}};
    const skel_graph_node arms[] = {{.name = "none"}, {.name = "wave", .clip = "wave", .then = "none"}};
    const skel_graph_layer layers[] = {{.node = {SKEL_GRAPH_MACHINE, .children = body, .child_count = 2}},
                                       {.node = {SKEL_GRAPH_MACHINE, .children = arms, .child_count = 2},
                                        .mask = &(skel_branch){"shoulder_r", 1},
                                        .branch_count = 1}};
    skel_graph *graph = skel_graph_create(
        hero, &(skel_graph_plan){.parameters = &(skel_parameter){.name = "speed"}, 1, layers, 2}, NULL, NULL);
    assert_non_null(graph);
    skel_crowd *crowd = skel_crowd_create(skel_asset_skeleton(hero), NULL);
    ration left = {9, 0};
    skel_player *own =
        skel_player_create(hero, &(skel_player_options){.graph = graph, .crowd = crowd, .allocator = rationed(&left)});
    assert_int_equal(skel_skeleton_joint_count(skel_asset_skeleton(hero)), 67);
    assert_int_equal(skel_player_size(own), left.bytes_in_use);
    assert_in_range(left.bytes_in_use, 1, 16000);
    skel_player_free(own);
    skel_crowd_free(crowd);
    skel_graph_free(graph);
    skel_asset_free(hero);
}

TEST(instances_with_one_skin_share_one_palette) {
    dae file = {0};
    dae_triangles(&file, "mesh", "0 0 0 1 0 0 0 1 0", NULL);
    text_add(&file.nodes, "<node id='bone' sid='bone' type='JOINT'><translate>1 0 0</translate></node>");
    for (int i = 0; i < 3; i++) {
        const char *const ids[] = {"a", "b", "c"};
        dae_add_skin(&file, (dae_skin){ids[i], "mesh", "bone",
                                       .inverse_binds = i == 1 ? "1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1" : NULL,
                                       .weights = "1", .vcount = "1 1 1", .v = "0 0 0 0 0 0"});
        text_add(&file.nodes,
                 "<node><instance_controller url='#%s'><skeleton>#bone</skeleton></instance_controller></node>",
                 ids[i]);
    }
    skel_asset *model = dae_import(&file, NULL);
    skel_player *own = skel_player_create(model, NULL);
    assert_ptr_equal(skel_player_palette(own, 2), skel_player_palette(own, 0));
    assert_near(skel_player_palette(own, 2)->rows[0][3], 1, 0);
    assert_near(skel_player_palette(own, 1)->rows[0][3], 6, 0);
    skel_player_free(own);
    skel_asset_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_at_a_lower_rate_is_on_time_and_events_and_travel_are_not_held_back),
        cmocka_unit_test(full_detail_returns_within_half_a_second_from_any_rate),
        cmocka_unit_test(a_crowd_updates_a_player_that_needs_more_memory_than_it_has),
        cmocka_unit_test(a_lower_rate_needs_its_option),
        cmocka_unit_test(drawing_between_steps_goes_back_in_pose_and_place),
        cmocka_unit_test(joints_that_are_left_out_hold_still_and_then_catch_up),
        cmocka_unit_test(a_character_of_67_joints_takes_at_most_16_kb),
        cmocka_unit_test(instances_with_one_skin_share_one_palette),
    };
    return cmocka_run_group_tests(tests, enter_folder, dancer_tear_down);
}
