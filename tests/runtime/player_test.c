/* Clocks, transitions, layers and blend spaces. */
#include "support/ration.h"
#include "walker.h"

#include <skel/crowd.h>
#include <skel/ik.h>
#include <skel/retarget.h>

static float leg_after(float seconds) {
    assert_true(skel_player_update(player, seconds));
    return leg_x();
}

TEST(each_kind_of_repeat_keeps_time_in_both_directions) {
    const struct {
        skel_repeat repeat;
        float speed, expected[4];
    } cases[] = {{SKEL_REPEAT_LOOP, 0, {0.4f, 0.8f, 0.2f, 0.6f}},
                 {SKEL_REPEAT_LOOP, -2, {0.2f, 0.4f, 0.6f, 0.8f}},
                 {SKEL_REPEAT_ONCE, 1, {0.4f, 0.8f, 1, 1}},
                 {SKEL_REPEAT_ONCE, -1, {0.6f, 0.2f, 0, 0}},
                 {SKEL_REPEAT_PING_PONG, 1, {0.4f, 0.8f, 0.8f, 0.4f}},
                 {SKEL_REPEAT_PING_PONG, -2, {0.2f, 0.6f, 0.6f, 0.2f}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        renew_player();
        skel_player_play(player, walk, &(skel_play_options){.repeat = cases[i].repeat, .speed = cases[i].speed});
        for (int step = 0; step < 4; step++) {
            assert_near(leg_after(0.4f), cases[i].expected[step], 1e-4);
            assert_near(skel_player_tracks(player)[0], cases[i].expected[step], 1e-3);
            assert_near(skel_player_status(player, 0).seconds, cases[i].expected[step], 1e-6);
            assert_int_equal(skel_player_status(player, 0).finished, cases[i].repeat == SKEL_REPEAT_ONCE && step >= 2);
        }
    }
}

TEST(seeking_pausing_and_keeping_the_phase) {
    renew_player();
    skel_player_play(player, walk, &(skel_play_options){.start_seconds = 0.25f});
    assert_near(leg_after(0), 0.25, 1e-4);
    skel_player_seek(player, 0, 9);
    assert_near(leg_after(0), 1, 1e-4);
    skel_player_seek(player, 0, 0.5f);
    skel_player_set_speed(player, 0, 0);
    assert_near(leg_after(0.3f), 0.5, 1e-4);
    skel_player_play(player, run, &(skel_play_options){.keep_phase = true});
    assert_near(leg_after(0), 1.5, 1e-4);
}

TEST(a_range_is_a_clip_of_its_own) {
    skel_clip *middle = skel_clip_create_range(walk, "middle", 0.25f, 0.75f, NULL, NULL);
    skel_clip *inner = skel_clip_create_range(middle, "inner", 0.1f, 99, NULL, NULL);
    skel_clip *empty = skel_clip_create_range(walk, "empty", 0.5f, NAN, NULL, NULL);
    assert_string_equal(skel_clip_name(middle), "middle");
    assert_floats_near(((float[]){skel_clip_start(inner), skel_clip_duration(inner), skel_clip_duration(empty)}), 1e-6,
                       0.35, 0.4, 0);
    renew_player();
    skel_player_play(player, middle, NULL);
    assert_near(leg_after(0.6f), 0.35, 1e-4);
    skel_clip_sample(inner, 5, skel_player_pose(player));
    assert_near(leg_x(), 0.75, 1e-4);
    skel_clip_free(inner), skel_clip_free(middle), skel_clip_free(empty);
}

TEST(a_cross_fade_plays_both_and_an_interruption_nests) {
    renew_player();
    skel_player_play(player, walk, NULL);
    skel_player_play(player, still, &(skel_play_options){.fade_seconds = 0.4f});
    assert_near(leg_after(0.2f), (0.2 + 7) / 2, 1e-4);
    assert_near(skel_player_tracks(player)[0], (0.2 + 1) / 2, 1e-3);
    assert_near(skel_player_status(player, 0).fade, 0.5, 1e-6);
    skel_player_play(player, turn, &(skel_play_options){.fade_seconds = 0.2f});
    assert_near(leg_after(0.1f), (0.3 + (7 - 0.3) * 27 / 32 + 5) / 2, 1e-4);
    assert_near(leg_after(0.1f), 5, 1e-4);
}

/* The cubic from x with velocity v to rest is x/2 + v T/8 half way. */
TEST(an_inertial_transition_keeps_position_and_velocity) {
    renew_player();
    skel_player_play(player, run, NULL);
    leg_after(0.25f);
    skel_player_play(player, walk, &(skel_play_options){.fade_seconds = 0.4f, .inertial = true});
    assert_near(leg_after(0), 1.5, 1e-4);
    assert_near(arm_angle(), 1, 1e-4);
    assert_near((leg_after(0.001f) - 1.5) / 0.001, 6, 0.1);
    assert_near(leg_after(0.199f), 0.2 + 1.5 / 2 + (6 - 1) * 0.4 / 8, 1e-3);
    assert_near(arm_angle(), 0.5, 1e-4);
    assert_near(leg_after(0.2f), 0.4, 1e-4);
}

TEST(an_inertial_transition_starts_from_the_games_pose) {
    renew_player();
    skel_pose *earlier = skel_pose_create(skeleton, NULL), *now = skel_player_pose(player);
    skel_transform leg = skel_transform_identity();
    leg.translation[0] = -1;
    skel_pose_set_joint(now, LEG, &leg);
    skel_player_play(player, still,
                     &(skel_play_options){.fade_seconds = 1, .from = now, .earlier = earlier, .earlier_seconds = 0.5f});
    assert_near(leg_after(0), -1, 1e-4);
    assert_near(leg_after(0.5f), 7 - 8.0 / 2 - 2.0 / 8, 1e-3);
    skel_pose_free(earlier);
}

/* Nothing here moves faster than 9 units a second, and a fade over 7 units takes at least 0.2 seconds. */
TEST(no_run_of_transitions_makes_the_pose_jump) {
    skel_clip *additive = skel_clip_create_additive(turn, "additive", skeleton, NULL, NULL, NULL);
    const skel_clip *const clips[] = {walk, run, turn, still, additive};
    skel_pose *before = skel_pose_create(skeleton, NULL);
    for (uint64_t seed = 0, random = 0; seed < 20; random = ++seed) {
        renew_player();
        skel_player_set_weight(player, 1, 0.7f);
        for (int step = 0; step < 2000; step++) {
            skel_pose_copy(skel_player_pose(player), before);
            if (random_below(&random, seed % 2 ? 5 : 60) == 0) {
                random_transition(player, &random, clips, COUNT(clips), SKEL_REPEAT_PING_PONG);
                skel_player_update(player, 0);
                assert_near(pose_difference(skel_player_pose(player), before, skeleton), 0, 1e-4);
            }
            skel_player_update(player, 0.001f);
            assert_near(pose_difference(skel_player_pose(player), before, skeleton), 0, 0.1);
        }
    }
    skel_pose_free(before);
    skel_clip_free(additive);
}

TEST(layers_override_and_add_under_their_masks) {
    skel_mask *arm = skel_mask_create(skeleton, 0, NULL);
    skel_mask_set_branch(arm, skeleton, ARM, 1);
    skel_clip *stride = skel_clip_create_additive(run, "stride", skeleton, NULL, NULL, NULL);
    renew_player();
    skel_player_play(player, walk, NULL);
    skel_player_set_mask(player, 1, arm);
    skel_mask_free(arm);
    skel_player_play(player, run, &(skel_play_options){.layer = 1, .fade_seconds = 0.2f});
    assert_near(leg_after(0.1f), 0.1, 1e-4);
    assert_near(arm_angle(), 0.5, 1e-4);

    skel_player_play(player, stride, &(skel_play_options){.layer = 3});
    skel_player_set_weight(player, 3, 0.5f);
    assert_near(leg_after(0.2f), 0.3 + 0.5 * 1.2, 1e-4);
    assert_near(arm_angle(), 1, 1e-4);
    assert_near(skel_player_tracks(player)[0], 0.3, 1e-3);

    skel_player_stop(player, &(skel_play_options){.layer = 1});
    skel_player_stop(player, &(skel_play_options){.layer = 3, .fade_seconds = 0.2f});
    assert_near(leg_after(0.1f), 0.4 + 0.25 * 1.8, 1e-4);
    assert_near(arm_angle(), 0, 1e-4);
    assert_null(skel_player_status(player, 3).clip);
    assert_near(leg_after(0.1f), 0.5, 1e-4);
    skel_clip_free(stride);
}

TEST(a_blend_space_stays_in_phase_as_its_position_moves) {
    const skel_blend_point points[] = {{walk, 1, 0}, {run, 3, 0}, {turn, 4, 0}};
    uint64_t random = 1;
    double phase = 0;
    renew_player();
    assert_true(skel_player_play_blend(player, points, 3, 0, NULL));
    for (int step = 0; step < 200; step++) {
        const double position = random_between(&random, 0.5, 3), share = fmax(0, (position - 1) / 2);
        skel_player_set_blend_position(player, 0, (float)position);
        phase = fmod(phase + 0.02 / (1 - share / 2), 1);
        assert_near(leg_after(0.02f), phase * (1 + 2 * share), 1e-4);
    }
    skel_player_set_blend_position(player, 0, 9);
    assert_near(leg_after(0), 5, 1e-4);

    skel_player_play_blend(player, (skel_blend_point[]){{walk, 0, 0}, {run, 1, 0.75f}}, 2, 0.5f, NULL);
    assert_near(leg_after(0.375f), (0.5 + 3 * 0.25) / 2, 1e-4);
    skel_player_play_blend(player, (skel_blend_point[]){{still, 0, 0}, {walk, 1, 0}}, 2, 0.5f, NULL);
    assert_near(leg_after(0.25f), (7 + 0.25) / 2, 1e-4);
}

TEST(what_cannot_play_is_refused_and_changes_nothing) {
    skel_asset *other = import_character();
    renew_player();
    skel_player_play(player, walk, NULL);
    assert_false(skel_player_play(player, NULL, NULL));
    assert_false(skel_player_play(player, skel_asset_clip(other, 0), NULL));
    assert_contains(skel_player_error(player), "another skeleton");
    assert_false(skel_player_play_blend(player, (skel_blend_point[]){{walk, 1, 0}, {run, 1, 0}}, 2, 0, NULL));
    assert_false(skel_player_play_blend(player, NULL, 0, 0, NULL));
    assert_near(leg_after(0.5f), 0.5, 1e-4);
    assert_false(skel_player_update(player, -1) || skel_player_update(player, NAN) ||
                 skel_player_update(player, INFINITY));
    assert_near(leg_x(), 0.5, 1e-4);
    skel_asset_free(other);
}

TEST(no_number_gives_an_unsound_pose) {
    const float odd[] = {0, -1, 0.3f, 1e-42f, 1e-20f, 1e9f, 3e38f, -3e38f, INFINITY, NAN};
    const skel_clip *const clips[] = {walk, turn, still};
    uint64_t random = 0;
    renew_player();
    skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    for (int round = 0; round < 5000; round++) {
        float n[8];
        for (size_t i = 0; i < COUNT(n); i++) n[i] = odd[random_below(&random, COUNT(odd))];
        const skel_play_options options = {.layer = round % 2,
                                           .repeat = (skel_repeat)(round % 3),
                                           .speed = n[0],
                                           .start_seconds = n[1],
                                           .fade_seconds = n[2],
                                           .inertial = round % 5 == 0};
        const skel_blend_point points[] = {{clips[round / 3 % 3], -3e38f, 0}, {clips[round / 9 % 3], 3e38f, 1}};
        assert_true(skel_player_play_blend(player, points, 1 + round / 2 % 2, n[3], &options));
        skel_player_set_weight(player, 1, n[4]);
        skel_player_set_speed(player, 0, n[5]);
        skel_player_seek(player, 1, n[6]);
        skel_player_update(player, n[7]);
        const skel_matrix *arm = &skel_player_matrices(player)[ARM];
        const skel_root_motion motion = skel_player_root_motion(player);
        assert_near(skel_matrix_determinant(arm), 8, 1e-3);
        assert_true(isfinite(leg_x() + skel_player_tracks(player)[0] + motion.translation[2] + motion.yaw));
    }
}

TEST(palettes_follow_the_pose_and_changes_to_it) {
    skel_asset *hero = import_character();
    skel_player *own = skel_player_create(hero, &(skel_player_options){.layer_count = 1});
    posed by_hand = posed_create(hero);
    skel_player_play(own, skel_asset_clip(hero, 1), NULL);
    for (int step = 1; step <= 4; step++) {
        skel_player_update(own, 0.125f);
        skel_clip_sample(skel_asset_clip(hero, 1), 0.125f * (float)step, by_hand.pose);
        if (step % 2) skel_player_palette(own, 0);
        const skel_transform bent = turned_about(0, step);
        skel_pose_set_joint(skel_player_pose(own), 3, &bent);
        skel_pose_set_joint(by_hand.pose, 3, &bent);
        posed_update(&by_hand);
        for (int instance = 0; instance < skel_asset_instance_count(hero); instance++) {
            posed_skin(&by_hand, instance);
            for (int i = 0; i < skel_skin_entry_count(skel_asset_instance(hero, instance).skin); i++)
                assert_near(matrix_difference(&skel_player_palette(own, instance)[i], &by_hand.palette[i]), 0, 1e-5);
        }
        assert_near(matrix_difference(&skel_player_matrices(own)[40], &by_hand.model_from_joint[40]), 0, 1e-5);
    }
    posed_free(&by_hand);
    skel_player_free(own);
    skel_asset_free(hero);
}

TEST(a_refused_allocation_leaves_nothing_behind) {
    for (int blocks = 0, done = false; !done; blocks++) {
        ration left = {blocks, 0};
        const skel_allocator allocator = rationed(&left);
        skel_player *made = skel_player_create(asset, &(skel_player_options){.allocator = allocator});
        skel_clip *additive = skel_clip_create_additive(walk, "", skeleton, NULL, &allocator, NULL);
        done = made && additive;
        assert_int_equal(done, left.blocks_left >= 0);
        skel_player_free(made);
        skel_clip_free(additive);
        assert_int_equal(left.bytes_in_use, 0);
    }
}

TEST(a_change_shows_whichever_of_pose_and_matrices_was_asked_for_first) {
    renew_player();
    skel_pose *pose = skel_player_pose(player);
    for (int side = -1; side <= 1; side += 2) {
        skel_player_update(player, 0);
        const skel_aim_ik aim = {.joint = ARM, .target = {0, 1, (float)side}, .forward = {1, 0, 0}};
        assert_true(skel_ik_aim(pose, skeleton, skel_player_matrices(player), &aim, 1));
        assert_near(skel_player_matrices(player)[ARM].rows[2][0], 2 * side, 1e-5);
    }
}

/* Half way, the cubic of a transition to a still pose has half the offset, and v T/8. */
TEST(a_jump_in_a_clip_is_no_velocity) {
    dae file = {0};
    text_add(&file.nodes, "<node id='box'><translate sid='t'>0 0 0</translate></node>");
    dae_add_channel(&file, (dae_channel){"box/t.X", "0 0.5 1", "1 2 2", "STEP STEP STEP", NULL, NULL, NULL});
    dae_add_channel(&file, (dae_channel){.target = "box/t.Y", .times = "0 1", .values = "0 3"});
    skel_asset *stepped = dae_import(&file, NULL);
    skel_player *own = skel_player_create(stepped, NULL);
    const float moments[] = {0.3f, 0.49f, 0.497f, 0.99f, 0.997f, 1};
    for (size_t i = 0; i < COUNT(moments); i++) {
        skel_player_play(own, skel_asset_clip(stepped, 0), &(skel_play_options){.start_seconds = moments[i]});
        skel_player_stop(own, &(skel_play_options){.fade_seconds = 0.4f, .inertial = true});
        skel_player_update(own, 0.2f);
        assert_floats_near(position_of(skel_player_matrices(own)).xyz, 5e-3, moments[i] < 0.5f ? 0.5 : 1,
                           3 * moments[i] / 2 + 3 * 0.4 / 8);
    }
    skel_player_free(own);
    skel_asset_free(stepped);
}

static skel_asset *import_box(bool has_track) {
    dae file = {0};
    text_add(&file.nodes, "<node id='box'><translate sid='t'>0 0 0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "box/t.X", .times = "0 1", .values = "0 1"});
    if (has_track) dae_add_channel(&file, (dae_channel){.target = "box/visibility", .times = "0 1", .values = "0 1"});
    return dae_import(&file, NULL);
}

TEST(clips_made_for_a_skeleton_without_tracks_leave_tracks_alone) {
    skel_asset *plain = import_box(false), *full = import_box(true);
    skel_retarget *retarget = skel_retarget_create(full, plain, NULL, NULL);
    skel_clip *moved = skel_clip_create_retargeted(skel_asset_clip(full, 0), "moved", retarget, NULL);
    skel_clip *added = skel_clip_create_additive(moved, "added", skel_asset_skeleton(plain), NULL, NULL, NULL);
    skel_player *own = skel_player_create(full, NULL);
    skel_player_play(own, skel_asset_clip(full, 0), NULL);
    assert_true(skel_player_play(own, moved, &(skel_play_options){.layer = 1, .speed = 2}));
    assert_true(skel_player_play(own, added, &(skel_play_options){.layer = 2}));
    skel_player_update(own, 0.25f);
    assert_near(skel_player_matrices(own)->rows[0][3], 0.5 + 0.25, 1e-3);
    assert_near(skel_player_tracks(own)[0], 0.25, 1e-3);

    skel_error error;
    assert_null(skel_clip_create_additive(added, "twice", skel_asset_skeleton(plain), NULL, NULL, &error));
    assert_contains(error.message, "\"added\" is additive");
    assert_null(skel_clip_create_additive(moved, "misfit", skeleton, NULL, NULL, &error));
    assert_contains(error.message, "\"moved\" is for another skeleton");
    assert_null(skel_clip_create_additive(NULL, "none", skeleton, NULL, NULL, NULL));
    assert_null(skel_clip_create_range(NULL, "none", 0, 1, NULL, &error));
    assert_contains(error.message, "no clip to make \"none\" from");
    assert_null(skel_clip_create_retargeted(NULL, "none", retarget, NULL));
    skel_player_free(own);
    skel_clip_free(added), skel_clip_free(moved);
    skel_retarget_free(retarget);
    skel_asset_free(plain), skel_asset_free(full);
}

TEST(a_crowd_plays_a_range_and_adds_an_additive_clip) {
    enum { CHARACTERS = 19 };
    skel_clip *late = skel_clip_create_range(walk, "late", 0.5f, 1, NULL, NULL);
    skel_clip *stride = skel_clip_create_additive(run, "stride", skeleton, NULL, NULL, NULL);
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    skel_character characters[CHARACTERS];
    skel_matrix found[CHARACTERS][4];
    for (int i = 0; i < CHARACTERS; i++) characters[i] = (skel_character){{late, stride}, {0.25f, 0}, 0.5f};
    for (int i = 0; i < CHARACTERS; i++) characters[i].seconds[1] = (float)i / 40;
    skel_crowd_update(crowd, characters, 0, CHARACTERS, &(skel_crowd_output){NULL, found[0], 4}, 1);
    for (int i = 0; i < CHARACTERS; i++) assert_near(found[i][LEG].rows[0][3], 2 * (0.75 + 0.5 * 6 * i / 40), 1e-3);
    skel_crowd_free(crowd);
    skel_clip_free(late), skel_clip_free(stride);
}

TEST(speed_0_pauses_a_transition_and_a_finished_clip_stays_finished) {
    renew_player();
    skel_player_play(player, walk, NULL);
    skel_player_play(player, still, &(skel_play_options){.fade_seconds = 0.4f});
    const float half_way = leg_after(0.2f);
    skel_player_set_speed(player, 0, 0);
    assert_near(leg_after(1), half_way, 0);
    assert_near(skel_player_status(player, 0).fade, 0.5, 1e-6);

    for (int speed = -1; speed <= 1; speed += 2) {
        skel_player_play(player, walk, &(skel_play_options){.repeat = SKEL_REPEAT_ONCE, .speed = (float)speed});
        leg_after(2);
        skel_player_set_speed(player, 0, 0);
        leg_after(1);
        assert_true(skel_player_status(player, 0).finished);
    }
}

TEST(the_status_and_seeking_count_a_points_phase) {
    renew_player();
    skel_player_play_blend(player, &(skel_blend_point){walk, 0, 0.75f}, 1, 0, NULL);
    assert_near(leg_after(0.5f), 0.25, 1e-4);
    assert_near(skel_player_status(player, 0).seconds, 0.25, 1e-6);
    skel_player_seek(player, 0, 0.125f);
    assert_near(leg_after(0), 0.125, 1e-4);
}

/* One clip holds the joint at -60 degrees, and the other swings it from 60 to 180, through 180 apart. Half of that
 * is a degree a frame, and a fade only ever turns it onwards. */
TEST(a_blend_keeps_its_arc_when_its_rotations_pass_180_degrees_apart) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm'><rotate sid='r'>0 0 1 -60</rotate></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/r.ANGLE", .times = "0 0.5 1", .values = "60 120 180"});
    skel_asset *swing = dae_import(&file, NULL);
    for (int is_layer = 0; is_layer < 2; is_layer++) {
        skel_player *own = skel_player_create(swing, NULL);
        skel_player_play(own, skel_asset_clip(swing, 0),
                         &(skel_play_options){.repeat = SKEL_REPEAT_ONCE, .fade_seconds = is_layer ? 0 : 1});
        skel_player_set_weight(own, 0, is_layer ? 0.5f : 1);
        double before = is_layer ? 0 : -60;
        for (int frame = 1; frame <= 60; frame++) {
            (frame % 7 ? skel_player_advance : skel_player_update)(own, 1.0f / 60);
            const skel_matrix *arm = skel_player_matrices(own);
            const double degrees = atan2f(arm->rows[1][0], arm->rows[0][0]) * 180 / PI;
            assert_near(remainder(degrees - before, 360), is_layer ? 1 : 5, is_layer ? 0.01 : 5);
            before = degrees;
        }
        skel_player_free(own);
    }
    skel_asset_free(swing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_repeat_keeps_time_in_both_directions),
        cmocka_unit_test(seeking_pausing_and_keeping_the_phase),
        cmocka_unit_test(a_range_is_a_clip_of_its_own),
        cmocka_unit_test(a_cross_fade_plays_both_and_an_interruption_nests),
        cmocka_unit_test(an_inertial_transition_keeps_position_and_velocity),
        cmocka_unit_test(an_inertial_transition_starts_from_the_games_pose),
        cmocka_unit_test(no_run_of_transitions_makes_the_pose_jump),
        cmocka_unit_test(layers_override_and_add_under_their_masks),
        cmocka_unit_test(a_blend_space_stays_in_phase_as_its_position_moves),
        cmocka_unit_test(what_cannot_play_is_refused_and_changes_nothing),
        cmocka_unit_test(no_number_gives_an_unsound_pose),
        cmocka_unit_test(palettes_follow_the_pose_and_changes_to_it),
        cmocka_unit_test(a_refused_allocation_leaves_nothing_behind),
        cmocka_unit_test(a_change_shows_whichever_of_pose_and_matrices_was_asked_for_first),
        cmocka_unit_test(a_jump_in_a_clip_is_no_velocity),
        cmocka_unit_test(clips_made_for_a_skeleton_without_tracks_leave_tracks_alone),
        cmocka_unit_test(a_crowd_plays_a_range_and_adds_an_additive_clip),
        cmocka_unit_test(speed_0_pauses_a_transition_and_a_finished_clip_stays_finished),
        cmocka_unit_test(the_status_and_seeking_count_a_points_phase),
        cmocka_unit_test(a_blend_keeps_its_arc_when_its_rotations_pass_180_degrees_apart),
    };
    return cmocka_run_group_tests(tests, walker_set_up, walker_tear_down);
}
