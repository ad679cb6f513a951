/* The foot contacts, sync marks and treadmill that bake finds. */
#include "strider.h"

#include <skel/modifiers.h>

#include <stdio.h>

static const skel_clip *stride_of(strider plan, const skel_import_options *options) {
    save_strider("strider.glb", plan);
    return skel_asset_clip(load_path("strider.glb", options)->asset, 0);
}

static double apart_in_loop(double a, double b, double duration) {
    return fabs(remainder(a - b, duration));
}

/* A swinging foot eases off and in, so it is all but planted for a moment longer at each end. */
static void assert_footfall(const skel_clip *clip, strider plan, int leg, int cycle) {
    const double landing = strider_landing(plan, leg, cycle), duration = skel_clip_duration(clip);
    const double slack = 0.03 + 0.1 * (1 - plan.duty) * plan.period;
    char name[32];
    snprintf(name, sizeof name, "ankle%d", leg);
    int found = 0;
    for (int i = 0; i < skel_clip_mark_count(clip, SKEL_MARK_CONTACT); i++) {
        const skel_mark contact = skel_clip_mark(clip, SKEL_MARK_CONTACT, i);
        if (strcmp(contact.name, name) != 0 || apart_in_loop(contact.from_seconds, landing, duration) > slack) continue;
        assert_near(apart_in_loop(contact.to_seconds, landing + plan.duty * plan.period, duration), 0, slack);
        assert_mark(clip, SKEL_MARK_SYNC, i, name, contact.from_seconds, contact.from_seconds);
        found++;
    }
    assert_int_equal(found, 1);
}

static void assert_gait(const skel_clip *clip, strider plan, double z_sign) {
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_CONTACT), 2 * plan.pairs * plan.cycles);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_SYNC), 2 * plan.pairs * plan.cycles);
    for (int i = 0; i < 2 * plan.pairs * plan.cycles; i++)
        assert_footfall(clip, plan, i / plan.cycles, i % plan.cycles);
    float treadmill[2];
    skel_clip_treadmill(clip, treadmill);
    const double share = plan.is_in_place, speed = hypot(plan.velocity[0], plan.velocity[1]);
    assert_floats_near(treadmill, 0.01 * share * speed, share * plan.velocity[0], z_sign * share * plan.velocity[1]);
}

TEST(any_gait_has_one_contact_and_one_sync_mark_for_each_footfall) {
    for (uint64_t seed = 1; seed <= 36; seed++) {
        uint64_t random = seed;
        strider plan = {.pairs = 1 + random_below(&random, MOST_PAIRS), .axes = seed};
        plan.period = random_between(&random, 0.6, 1.4);
        plan.cycles = 1 + random_below(&random, 2);
        plan.duty = random_between(&random, 0.25, 0.7);
        plan.phase = seed % 5 ? random_between(&random, 0, 1) : 0;
        plan.is_in_place = seed % 2;
        plan.has_no_mesh = seed % 4 == 3;
        plan.is_posed = seed % 8 == 3;
        plan.jitter = seed % 3 ? 0 : 0.01;
        const double speed = random_between(&random, 0.6, 3), heading = random_below(&random, 12) * acos(-1) / 6;
        plan.velocity[0] = speed * sin(heading);
        plan.velocity[1] = speed * cos(heading);
        assert_gait(stride_of(plan, NULL), plan, 1);
    }
}

TEST(a_gallop_in_place_that_pauses_and_leaps_at_its_seam_is_a_gait) {
    const strider plan = {
        2, 0.5, 1, .duty = 0.2, .phase = 0.02, .velocity = {0, 6}, .is_in_place = true, .pause = 1.0 / 30};
    const skel_clip *clip = stride_of(plan, NULL);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_CONTACT), 4);
    for (int leg = 1; leg < 4; leg++) assert_footfall(clip, plan, leg, 0);
    float treadmill[2];
    skel_clip_treadmill(clip, treadmill);
    assert_floats_near(treadmill, 0.1, 0, 6);
}

static const strider walk = {1, 1, 1, .duty = 0.6, .phase = 0.2, .velocity = {0.5, 1}, .is_in_place = true};

TEST(a_foot_that_never_lifts_is_planted_throughout_and_has_no_sync_mark) {
    const skel_clip *clip = stride_of((strider){.period = 2, .jitter = 0.005}, NULL);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_CONTACT), 2);
    assert_mark(clip, SKEL_MARK_CONTACT, 0, "ankle0", 0, 2);
    assert_mark(clip, SKEL_MARK_CONTACT, 1, "ankle1", 0, 2);
    assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_SYNC), 0);
}

TEST(feet_that_hang_in_the_air_have_no_contact) {
    assert_int_equal(skel_clip_mark_count(stride_of((strider){.hover = 0.3}, NULL), SKEL_MARK_CONTACT), 0);
}

TEST(marching_on_the_spot_has_footfalls_and_no_treadmill) {
    const strider march = {1, 1, 1, .duty = 0.6, .phase = 0.2};
    assert_gait(stride_of(march, NULL), march, 1);
}

TEST(a_gait_on_a_platform_is_found_too) {
    strider raised = walk;
    raised.hover = 2;
    assert_gait(stride_of(raised, NULL), raised, 1);
}

TEST(options_for_assets_leave_the_gait_as_it_is) {
    assert_gait(stride_of(walk, OPTIONS(.compact = true, .drop_unused_nodes = true)), walk, 1);
    assert_gait(stride_of(walk, OPTIONS(.clips_only = true)), walk, 1);
    assert_gait(stride_of(walk, OPTIONS(.hand = SKEL_HAND_LEFT)), walk, -1);
}

TEST(the_gait_is_the_same_to_the_bit_however_small_the_clip_is_made) {
    strider shaky = walk;
    shaky.jitter = 0.002;
    shaky.is_in_place = true;
    float found[3][4];
    for (int setting = 0; setting < 3; setting++) {
        const skel_clip *clip = stride_of(shaky, OPTIONS(.optimize = setting == 1, .compact = setting == 2));
        skel_clip_treadmill(clip, found[setting]);
        found[setting][2] = skel_clip_mark(clip, SKEL_MARK_CONTACT, 0).from_seconds;
        found[setting][3] = skel_clip_mark(clip, SKEL_MARK_CONTACT, 0).to_seconds;
        assert_memory_equal(found[setting], found[0], sizeof found[0]);
    }
}

TEST(a_change_of_hand_turns_a_stored_treadmill) {
    stride_of(walk, NULL);
    save_asset("left.skel", load_path("strider.glb", OPTIONS(.hand = SKEL_HAND_LEFT))->asset);
    assert_gait(skel_asset_clip(load_path("left.skel", OPTIONS(.max_influences = 1))->asset, 0), walk, -1);
    assert_gait(skel_asset_clip(load_path("left.skel", OPTIONS(.hand = SKEL_HAND_RIGHT))->asset, 0), walk, 1);
}

TEST(given_contacts_replace_the_found_and_give_the_sync_marks_and_treadmill) {
    save_strider("strider.glb", walk);
    const posed *now = load_recipe("{'model': 'strider.glb', 'clips': [{'name': 'none', 'contacts': []},"
                                   "{'name': 'toe', 'contacts': [{'name': 'toe1', 'from': 0.8, 'to': 0.2}]},"
                                   "{'name': 'synced', 'sync': [{'name': 'b', 'at': 0.5}, {'name': 'a', 'at': 0}]}]}",
                                   NULL);
    const skel_clip *none = skel_asset_clip(now->asset, 0), *toe = skel_asset_clip(now->asset, 1);
    assert_int_equal(skel_clip_mark_count(none, SKEL_MARK_CONTACT) + skel_clip_mark_count(none, SKEL_MARK_SYNC), 0);
    assert_mark(toe, SKEL_MARK_CONTACT, 0, "toe1", 0.8f, 0.2f);
    assert_mark(toe, SKEL_MARK_SYNC, 0, "toe1", 0.8f, 0.8f);
    float treadmill[2];
    skel_clip_treadmill(toe, treadmill);
    assert_floats_near(treadmill, 0.01, 0.5, 1);
    const skel_clip *synced = skel_asset_clip(now->asset, 2);
    assert_int_equal(skel_clip_mark_count(synced, SKEL_MARK_CONTACT), 2);
    assert_mark(synced, SKEL_MARK_SYNC, 0, "a", 0, 0);
    assert_mark(synced, SKEL_MARK_SYNC, 1, "b", 0.5f, 0.5f);
}

TEST(the_bytes_are_the_same_on_every_instruction_set) {
    save_strider("strider.glb", walk);
    skel_asset *first = skel_import("strider.glb", NULL, NULL);
    for (int isa = 0; next_isa(&isa);)
        assert_memory_equal(skel_asset_bytes(load_path("strider.glb", NULL)->asset), skel_asset_bytes(first),
                            skel_asset_size(first));
    skel_asset_free(first);
}

/* The fixture's scripts give its walk 0.8 m/s, and its run 2.4. */
TEST(the_bundled_character_walks_and_runs_as_it_was_made_to) {
    const char *const files[] = {FIXTURES "/character/walk.dae", FIXTURES "/character/run.dae"};
    const posed *now = load_path(FIXTURES "/character/moves.glb", NULL);
    assert_int_equal(skel_clip_mark_count(skel_asset_find_clip(now->asset, "fall"), SKEL_MARK_CONTACT), 0);
    now = load_path(FIXTURES "/character/character.dae", OPTIONS(files, .clip_file_count = 2));
    for (int i = 0; i < 2; i++) {
        const skel_clip *clip = skel_asset_clip(now->asset, i);
        float treadmill[2];
        skel_clip_treadmill(clip, treadmill);
        assert_floats_near(treadmill, 0.02, 0, i ? 2.4 : 0.8);
        assert_int_equal(skel_clip_mark_count(clip, SKEL_MARK_SYNC), 2);
        assert_string_equal(skel_clip_mark(clip, SKEL_MARK_SYNC, 0).name, "foot_l");
        assert_near(skel_clip_frame_rate(clip), 30, 0);
    }
}

static bool find_bank(void *user, const float at[3], float reach, skel_ground *out) {
    (void)reach;
    *out = (skel_ground){at[0] * *(const float *)user > 0 ? 0.1f : 0, {0, 1, 0}};
    return true;
}

/* Each leg has three bones, and the right is half a step behind the left. The stifle turns for half of the time, and
 * the hock only twitches, which on the left is just as the clip starts. */
TEST(legs_that_are_built_alike_bend_at_the_same_joint) {
    static const char *const names[] = {"hip", "stifle", "hock", "foot"};
    static const char *const angles[2][3] = {{"40 40 0 0 0 0 40 40 40", "0 0 0 0 20 20 20 20 0", "25 0 0 0 0 0 0 0 25"},
                                             {"0 0 40 40 40 40 0 0 0", "20 20 20 20 0 0 0 0 20", "0 0 0 0 25 0 0 0 0"}};
    dae file = {0};
    text_add(&file.nodes, "<node name='body' type='JOINT'><translate>0 0.9 0</translate>");
    for (int i = 0; i < 8; i++) {
        const int side = i / 4, part = i % 4;
        char target[32];
        snprintf(target, sizeof target, "%s%d/r.ANGLE", names[part], side);
        text_add(&file.nodes,
                 "<node id='%s%d' name='%s%d' type='JOINT'><translate>%g %g %g</translate>"
                 "<rotate sid='r'>1 0 0 0</rotate>%s",
                 names[part], side, names[part], side, part ? 0 : 0.2 - 0.4 * side, part ? -0.3 : 0,
                 part == 1   ? 0.1
                 : part == 2 ? -0.1
                             : 0,
                 part == 3 ? "</node></node></node></node>" : "");
        if (part < 3) dae_add_channel(&file, (dae_channel){target, "0 1 2 3 4 5 6 7 8", .values = angles[side][part]});
    }
    text_add(&file.nodes, "</node>");
    save_dae("beast.dae", &file);
    posed *beast = load_recipe("{'model': 'beast.dae', 'feet': true, 'clips': {'contacts':"
                               " [{'name': 'foot0', 'from': 2, 'to': 3}, {'name': 'foot1', 'from': 6, 'to': 7}]}}",
                               NULL);
    const skel_skeleton *skeleton = skel_asset_skeleton(beast->asset);
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    const skel_matrix place = skel_matrix_identity();
    for (int side = 0; side < 2; side++) {
        skel_pose_reset(beast->pose, skeleton);
        skel_modifiers_plant(skel_asset_modifiers(beast->asset), crowd, &place,
                             &(skel_surroundings){.find_ground = find_bank}, &(float){side ? -1 : 1}, beast->pose);
        const int stifle = skel_skeleton_find_node(skeleton, side ? "stifle1" : "stifle0"),
                  hock = skel_skeleton_find_node(skeleton, side ? "hock1" : "hock0");
        assert_true(fabsf(skel_pose_joint(beast->pose, stifle).rotation[0]) > 0.05f);
        assert_near(skel_pose_joint(beast->pose, hock).rotation[0], 0, 1e-6);
    }
    skel_crowd_free(crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(any_gait_has_one_contact_and_one_sync_mark_for_each_footfall),
        test_in_folder(a_gallop_in_place_that_pauses_and_leaps_at_its_seam_is_a_gait),
        test_in_folder(a_foot_that_never_lifts_is_planted_throughout_and_has_no_sync_mark),
        test_in_folder(feet_that_hang_in_the_air_have_no_contact),
        test_in_folder(marching_on_the_spot_has_footfalls_and_no_treadmill),
        test_in_folder(a_gait_on_a_platform_is_found_too),
        test_in_folder(options_for_assets_leave_the_gait_as_it_is),
        test_in_folder(the_gait_is_the_same_to_the_bit_however_small_the_clip_is_made),
        test_in_folder(a_change_of_hand_turns_a_stored_treadmill),
        test_in_folder(given_contacts_replace_the_found_and_give_the_sync_marks_and_treadmill),
        test_in_folder(the_bytes_are_the_same_on_every_instruction_set),
        test_in_folder(the_bundled_character_walks_and_runs_as_it_was_made_to),
        test_in_folder(legs_that_are_built_alike_bend_at_the_same_joint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
