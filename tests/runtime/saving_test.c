/* Saving and restoring a player. */
#include "support/folder.h"
#include "walker.h"

typedef struct saved {
    size_t size;
    uint8_t bytes[4096];
} saved;

static saved save(const skel_player *of) {
    saved kept = {0};
    kept.size = skel_player_save(of, kept.bytes, sizeof kept.bytes);
    assert_in_range(kept.size, 1, sizeof kept.bytes);
    return kept;
}

static void assert_same_state(const skel_player *of, const saved *expected) {
    const saved found = save(of);
    assert_memory_equal(&found, expected, sizeof found);
}

/* A player with a mask, in the middle of several transitions. */
static void make_busy(uint64_t random, const skel_clip *const *clips, int count) {
    skel_mask *mask = skel_mask_create(skeleton, 0.3f, NULL);
    renew_player();
    skel_player_set_mask(player, 1, mask);
    skel_player_set_root(player, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_play(player, walk, &(skel_play_options){.layer = 2, .fade_seconds = 1, .inertial = true});
    skel_player_set_weight(player, 2, 0.25f);
    for (int i = 0; i < 8; i++) {
        skel_player_update(player, 0.03f);
        random_transition(player, &random, clips, count, (skel_repeat)(i % 3));
    }
    skel_mask_free(mask);
}

TEST(a_restored_player_goes_on_exactly_as_the_saved_one) {
    skel_clip *range = skel_clip_create_range(turn, "walk", 0.5f, 1, NULL, NULL);
    const skel_clip *const clips[] = {walk, run, turn, range};
    const skel_event events[] = {{walk, 0, 0}, {run, 0.2f, 1}, {range, 0.1f, 2}};
    skel_player *copy = skel_player_create(asset, NULL);
    skel_player_set_root(copy, ROOT, SKEL_ROOT_GROUND | SKEL_ROOT_YAW);
    skel_player_set_events(copy, events, 3);
    for (uint64_t seed = 0; seed < 50; seed++) {
        make_busy(seed, clips, COUNT(clips));
        skel_player_set_events(player, events, 3);
        const saved kept = save(player);
        assert_true(skel_player_restore(copy, kept.bytes, kept.size, &clips[3], 1, NULL));
        assert_same_state(copy, &kept);
        assert_near(pose_difference(skel_player_pose(player), skel_player_pose(copy), skeleton), 0, 1e-4);
        for (int step = 0; step < 30; step++) {
            skel_player_update(player, 0.04f);
            skel_player_update(copy, 0.04f);
            const skel_root_motion moves[] = {skel_player_root_motion(player), skel_player_root_motion(copy)};
            assert_near(pose_difference(skel_player_pose(player), skel_player_pose(copy), skeleton), 0, 0);
            assert_memory_equal(&moves[0], &moves[1], sizeof *moves);
            skel_passed_event first, second;
            while (skel_player_next_event(player, &first))
                assert_true(skel_player_next_event(copy, &second) && first.event == second.event);
            assert_false(skel_player_next_event(copy, &second));
        }
    }
    skel_player_free(copy);
    skel_clip_free(range);
}

TEST(a_reloaded_asset_keeps_phases_and_fades) {
    renew_player();
    skel_player_play(player, walk, NULL);
    skel_player_play(player, still, &(skel_play_options){.fade_seconds = 0.5f});
    skel_player_update(player, 0.25f);
    const saved kept = save(player);
    skel_asset *slower = import_walker(2);
    skel_player *reloaded = skel_player_create(slower, NULL);
    assert_true(skel_player_restore(reloaded, kept.bytes, kept.size, NULL, 0, NULL));
    assert_ptr_equal(skel_player_status(reloaded, 0).clip, skel_asset_find_clip(slower, "still"));
    assert_near(skel_pose_joint(skel_player_pose(reloaded), LEG).translation[0], (0.25 + 7) / 2, 1e-4);
    skel_player_free(reloaded);
    skel_asset_free(slower);
}

TEST(too_little_room_is_left_untouched) {
    renew_player();
    uint8_t bytes[8] = {0};
    assert_int_equal(skel_player_save(player, bytes, sizeof bytes), save(player).size);
    assert_int_equal(bytes[0], 0);
}

TEST(a_missing_clip_is_named) {
    skel_clip *range = skel_clip_create_range(turn, "swerve", 0, 1, NULL, NULL);
    skel_error error;
    renew_player();
    skel_player_play(player, range, NULL);
    const saved kept = save(player);
    assert_false(skel_player_restore(player, kept.bytes, kept.size, NULL, 0, &error));
    assert_contains(error.message, "\"swerve\"");
    skel_player_stop(player, NULL);
    skel_clip_free(range);
}

TEST(a_skeleton_with_other_joints_takes_the_clocks_and_keeps_its_masks) {
    skel_asset *hero = import_character();
    skel_player *other = skel_player_create(hero, NULL);
    skel_mask *all = skel_mask_create(skeleton, 1, NULL), *none = skel_mask_create(skel_asset_skeleton(hero), 0, NULL);
    renew_player();
    skel_player_set_mask(player, 1, all);
    skel_player_set_mask(other, 1, none);
    skel_player_play(player, walk, &(skel_play_options){.fade_seconds = 1, .inertial = true});
    skel_player_play(player, run, &(skel_play_options){.layer = 1});
    skel_player_update(player, 0.25f);
    const saved kept = save(player);
    assert_true(skel_player_restore(other, kept.bytes, kept.size, NULL, 0, NULL));

    posed expected = posed_create(hero);
    const skel_clip *own_walk = skel_asset_find_clip(hero, "walk");
    skel_clip_sample(own_walk, skel_clip_duration(own_walk) / 4, expected.pose);
    assert_near(pose_difference(skel_player_pose(other), expected.pose, expected.skeleton), 0, 1e-5);
    assert_ptr_equal(skel_player_status(other, 1).clip, skel_asset_find_clip(hero, "run"));
    posed_free(&expected);
    skel_mask_free(all), skel_mask_free(none);
    skel_player_free(other);
    skel_asset_free(hero);
}

/* A state ends in the FNV-1a hash of the rest. */
static void forge_checksum(saved *of) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < of->size - 8; i++) hash = (hash ^ of->bytes[i]) * 0x100000001b3u;
    for (size_t i = 0; i < 8; i++) of->bytes[of->size - 8 + i] = (uint8_t)(hash >> 8 * i);
}

TEST(damaged_bytes_are_refused_and_forged_ones_give_a_sound_pose) {
    const skel_clip *const clips[] = {walk, run, turn};
    make_busy(1, clips, COUNT(clips));
    const saved kept = save(player);
    for (size_t size = 0; size < kept.size; size++) {
        assert_false(skel_player_restore(player, kept.bytes, size, NULL, 0, NULL));
        assert_same_state(player, &kept);
    }
    size_t forgeries = 0;
    for (size_t bit = 0; bit < 8 * kept.size; bit++) {
        saved damaged = kept;
        damaged.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        const saved before = save(player);
        assert_false(skel_player_restore(player, damaged.bytes, damaged.size, NULL, 0, NULL));
        forge_checksum(&damaged);
        if (skel_player_restore(player, damaged.bytes, damaged.size, NULL, 0, NULL))
            forgeries++;
        else
            assert_same_state(player, &before);
        skel_player_update(player, 0.01f);
        assert_true(isfinite(skel_player_matrices(player)[LEG].rows[0][3] + skel_player_root_motion(player).yaw));
    }
    assert_true(forgeries > kept.size);
}

TEST(of_two_clips_with_one_name_the_right_one_is_restored) {
    skel_asset *slower = import_walker(2);
    skel_clip *made[] = {skel_clip_create_range(walk, "twin", 0, 0.5f, NULL, NULL),
                         skel_clip_create_range(walk, "twin", 0.5f, 1, NULL, NULL),
                         skel_clip_create_range(run, "twin", 0, 0.5f, NULL, NULL),
                         skel_clip_create_range(walk, "walk", 0, 1, NULL, NULL)};
    const skel_clip *const clips[] = {made[0], made[1], made[2], made[3], skel_asset_find_clip(slower, "walk"), walk};
    for (size_t i = 0; i < COUNT(clips); i++) {
        renew_player();
        skel_player_play(player, clips[i], NULL);
        const saved kept = save(player);
        renew_player();
        assert_true(skel_player_restore(player, kept.bytes, kept.size, clips, COUNT(clips) - 1, NULL));
        assert_ptr_equal(skel_player_status(player, 0).clip, clips[i]);
    }
    renew_player();
    for (size_t i = 0; i < COUNT(made); i++) skel_clip_free(made[i]);
    skel_asset_free(slower);
}

/* Release 0.1.0 saved it in a cross-fade to a blend space, within an inertial transition, under a masked layer that is
 * fading in a range backwards. The numbers are what that release went on to play. */
TEST(a_state_of_version_1_plays_on_as_it_did) {
    const double expected[][3] = {
        {0.1, 1.79583, 0.78750}, {0.1, 0.48646, 0.73580}, {0.1, 0.42500, 0.65000}, {0.175, 0.89167, 0.60625}};
    text bytes = read_file(FIXTURES "/format/walker-v1.state");
    skel_clip *late = skel_clip_create_range(turn, "late", 1, 2, NULL, NULL);
    const skel_clip *const made[] = {late};
    renew_player();
    for (size_t size = 0; size < bytes.length; size++)
        assert_false(skel_player_restore(player, bytes.chars, size, made, 1, NULL));
    assert_true(skel_player_restore(player, bytes.chars, bytes.length, made, 1, NULL));
    for (size_t i = 0; i < COUNT(expected); i++) {
        skel_player_update(player, (float)expected[i][0]);
        assert_near(leg_x(), expected[i][1], 1e-4);
        assert_near(arm_angle(), expected[i][2], 1e-4);
    }
    renew_player();
    skel_clip_free(late);
    text_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_player_goes_on_exactly_as_the_saved_one),
        cmocka_unit_test(a_reloaded_asset_keeps_phases_and_fades),
        cmocka_unit_test(too_little_room_is_left_untouched),
        cmocka_unit_test(a_missing_clip_is_named),
        cmocka_unit_test(a_skeleton_with_other_joints_takes_the_clocks_and_keeps_its_masks),
        cmocka_unit_test(damaged_bytes_are_refused_and_forged_ones_give_a_sound_pose),
        cmocka_unit_test(of_two_clips_with_one_name_the_right_one_is_restored),
        cmocka_unit_test(a_state_of_version_1_plays_on_as_it_did),
    };
    return cmocka_run_group_tests(tests, walker_set_up, walker_tear_down);
}
