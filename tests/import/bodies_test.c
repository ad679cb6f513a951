/* Finding a humanoid's body, and retargeting by it. The clips are the bundled character's. */
#include "person.h"
#include "strider.h"
#include "support/joints.h"
#include "support/loaded.h"

#define CHARACTER(file) FIXTURES "/character/" file
#define WITH(file) .clip_files = (const char *const[]){file}, .clip_file_count = 1

enum { RIGHT = SKEL_BODY_RIGHT_HAND - SKEL_BODY_LEFT_HAND };

static person random_person(uint64_t seed) {
    uint64_t random = seed;
    person build = {.axes = seed,
                    .has_root = seed & 1,
                    .has_twists = seed & 2,
                    .has_loose_feet = seed % 5 == 0,
                    .is_nameless = true};
    build.size = (float)random_between(&random, 0.2, 3);
    build.knee = (float)random_between(&random, 0.44, 0.56);
    build.arm_droop = (float)random_between(&random, 0, 1);
    build.spine_count = 1 + random_below(&random, 5);
    build.strand_count = seed % 7 == 0 ? 10 : 0;
    build.quarter_turns = random_below(&random, 4);
    return build;
}

static const char *name_of_part(const skel_asset *asset, skel_body_part part) {
    const int joint = skel_asset_body_joint(asset, part);
    return joint == SKEL_NONE ? "" : skel_skeleton_node(skel_asset_skeleton(asset), joint).name;
}

static void assert_body_is_found(person nameless, const skel_import_options *options) {
    const person_parts expected = save_person("person.dae", nameless);
    const posed *now = load_path("person.dae", options);
    for (skel_body_part part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        char name[16] = "";
        if (expected.joints[part] != SKEL_NONE) snprintf(name, sizeof name, "j%d", expected.joints[part]);
        assert_string_equal(name_of_part(now->asset, part), name);
    }
}

TEST(a_body_is_found_with_no_names_in_any_build_and_either_hand) {
    for (uint64_t seed = 1; seed <= 40; seed++)
        assert_body_is_found(random_person(seed), OPTIONS(.hand = seed % 3 ? SKEL_HAND_RIGHT : SKEL_HAND_LEFT));
}

TEST(a_body_is_found_whatever_it_holds) {
    assert_body_is_found((person){.is_nameless = true, .holds_spear = true}, NULL);
}

TEST(a_body_is_found_whatever_is_hidden) {
    assert_body_is_found((person){.is_nameless = true, .has_loose_feet = true},
                         OPTIONS(.hidden_nodes = (const char *const[]){"body"}, .hidden_node_count = 1));
}

TEST(an_arm_between_a_shoulder_and_a_forearm_is_the_upper_arm_however_short) {
    save_person("person.dae", (person){.is_hunched = true});
    const skel_asset *asset = load_path("person.dae", NULL)->asset;
    assert_string_equal(name_of_part(asset, SKEL_BODY_LEFT_SHOULDER), "left_shoulder");
    assert_string_equal(name_of_part(asset, SKEL_BODY_LEFT_UPPER_ARM), "left_arm");
}

TEST(a_quadruped_and_a_lamp_have_no_body_and_a_humanoid_refuses_their_clips) {
    save_person("beast.dae", (person){.is_on_all_fours = true});
    assert_int_equal(skel_asset_body_joint(load_path("beast.dae", NULL)->asset, SKEL_BODY_HIPS), SKEL_NONE);
    assert_int_equal(skel_asset_body_joint(load_path(FIXTURES "/format/lamp.dae", NULL)->asset, SKEL_BODY_HIPS),
                     SKEL_NONE);
    dae snake = {0};
    for (int i = 0; i < 8; i++)
        text_add(&snake.nodes, "<node id='%s%d' name='%s' type='JOINT'><translate sid='t'>0 0 1</translate>", "s", i,
                 i ? "tail" : "hips");
    for (int i = 0; i < 8; i++) text_add(&snake.nodes, "</node>");
    dae_add_channel(&snake, (dae_channel){.target = "s3/t.X", "0 1", "0 1"});
    save_dae("snake.dae", &snake);
    assert_refused(refuse_path(CHARACTER("character.dae"), OPTIONS(WITH("snake.dae"))), SKEL_ERROR_DATA,
                   "left_upper_arm \"upper_arm_l\", right_upper_arm");
}

/* ---- Poses ---- */

static void play_at(posed *now, const skel_clip *clip, float seconds) {
    skel_clip_sample(clip, seconds, now->pose);
    posed_update(now);
}

static point place_of(const posed *now, int part) {
    return position_of(&now->model_from_joint[skel_asset_body_joint(now->asset, (skel_body_part)part)]);
}

/* From one part to another, as a body sees it that faces so many quarter turns from +Z. */
static point way_between(const posed *now, int from, int to, int quarter_turns) {
    const point a = place_of(now, from), b = place_of(now, to);
    const skel_transform back = turned_about(1, -quarter_turns * PI / 2);
    const skel_matrix matrix = skel_matrix_from_transform(&back);
    point way = {{b.xyz[0] - a.xyz[0], b.xyz[1] - a.xyz[1], b.xyz[2] - a.xyz[2]}};
    skel_matrix_apply(&matrix, way.xyz, way.xyz);
    return way;
}

static double degrees_between(point a, point b) {
    const point zero = {{0}};
    const double along = a.xyz[0] * b.xyz[0] + a.xyz[1] * b.xyz[1] + a.xyz[2] * b.xyz[2];
    return acos(fmin(along / distance_between(a, zero) / distance_between(b, zero), 1)) * 180 / PI;
}

static void assert_moves_alike(const posed *theirs, const posed *ours, person build) {
    static const struct {
        int from, to;
        double degrees, length;
    } bones[] = {{SKEL_BODY_LEFT_UPPER_ARM, SKEL_BODY_LEFT_LOWER_ARM, 0.5, 0.3},
                 {SKEL_BODY_LEFT_LOWER_ARM, SKEL_BODY_LEFT_HAND, 0.5, 0.26},
                 {SKEL_BODY_LEFT_INDEX, SKEL_BODY_LEFT_INDEX + 1, 0.5, 0.03},
                 {SKEL_BODY_LEFT_LITTLE, SKEL_BODY_LEFT_INDEX, 20, 0.06}, /* the roll of the hand */
                 {SKEL_BODY_LEFT_UPPER_LEG, SKEL_BODY_LEFT_LOWER_LEG, 13, 0},
                 {SKEL_BODY_LEFT_LOWER_LEG, SKEL_BODY_LEFT_FOOT, 13, 0}};
    for (int side = 0; side <= RIGHT; side += RIGHT) {
        for (size_t i = 0; i < sizeof bones / sizeof *bones; i++) {
            const int from = side + bones[i].from, to = side + bones[i].to;
            assert_near(
                degrees_between(way_between(theirs, from, to, 0), way_between(ours, from, to, build.quarter_turns)), 0,
                bones[i].degrees);
            if (bones[i].length > 0)
                assert_near(distance_between(place_of(ours, from), place_of(ours, to)) / build.size, bones[i].length,
                            1e-3);
        }
        const double shin = distance_between(place_of(ours, side + SKEL_BODY_LEFT_LOWER_LEG),
                                             place_of(ours, side + SKEL_BODY_LEFT_FOOT));
        assert_near(shin / build.size, 0.9 * (1 - build.knee), 2e-3);
    }
}

TEST(limbs_point_alike_and_keep_their_lengths_when_baked_and_at_run_time) {
    skel_asset *source = skel_import(CHARACTER("character.dae"), OPTIONS(WITH(CHARACTER("run_forward.dae"))), NULL);
    const skel_clip *run = skel_asset_clip(source, skel_asset_clip_count(source) - 1);
    posed theirs = posed_create(source);
    save_asset("source.skel", source);
    for (uint64_t seed = 1; seed <= 10; seed++) {
        const person build = random_person(seed);
        save_person("person.dae", build);
        posed *ours = load_path("person.dae", OPTIONS(WITH("source.skel")));
        assert_warned("its clips were retargeted");
        skel_retarget *retarget = skel_retarget_create(source, ours->asset, NULL, NULL);
        skel_clip *live = skel_clip_create_retargeted(run, "run", retarget, NULL);
        for (int step = 0; step < 16; step++) {
            const float seconds = skel_clip_duration(run) * (float)step / 16;
            play_at(&theirs, run, seconds);
            play_at(ours, step % 2 ? live : skel_asset_find_clip(ours->asset, skel_clip_name(run)), seconds);
            assert_moves_alike(&theirs, ours, build);
        }
        skel_clip_free(live);
        skel_retarget_free(retarget);
    }
    posed_free(&theirs);
    skel_asset_free(source);
}

/* The least that the ankle or the toes move over the ground between two times. */
static double slide_of(posed *now, const skel_clip *clip, int side, float from, float to) {
    double least = INFINITY;
    for (int part = side + SKEL_BODY_LEFT_FOOT; part <= side + SKEL_BODY_LEFT_TOES; part++) {
        play_at(now, clip, from);
        const point before = place_of(now, part);
        play_at(now, clip, to);
        least =
            fmin(least, hypotf(place_of(now, part).xyz[0] - before.xyz[0], place_of(now, part).xyz[2] - before.xyz[2]));
    }
    return least;
}

TEST(planted_feet_stay_planted_and_travel_goes_to_the_root) {
    skel_asset *source = skel_import(CHARACTER("character.dae"), OPTIONS(WITH(CHARACTER("walk_forward.dae"))), NULL);
    const skel_clip *walk = skel_asset_clip(source, skel_asset_clip_count(source) - 1);
    posed theirs = posed_create(source);
    assert_true(skel_clip_mark_count(walk, SKEL_MARK_CONTACT) >= 2);
    for (int knee = 40; knee <= 60; knee += 10) {
        save_person("person.dae", (person){.knee = (float)knee / 100, .has_root = true});
        posed *ours = load_path("person.dae", OPTIONS(WITH(CHARACTER("walk_forward.dae"))));
        const skel_clip *clip = skel_asset_clip(ours->asset, 0);
        for (int i = 0; i < skel_clip_mark_count(walk, SKEL_MARK_CONTACT); i++) {
            const skel_mark mark = skel_clip_mark(walk, SKEL_MARK_CONTACT, i);
            const int side = strcmp(mark.name, "foot_r") == 0 ? RIGHT : 0;
            const float from = mark.from_seconds,
                        to = mark.to_seconds > from ? mark.to_seconds : skel_clip_duration(walk);
            const float middle = (from + to) / 2;
            assert_near(slide_of(ours, clip, side, from, middle), slide_of(&theirs, walk, side, from, middle), 0.01);
            assert_near(slide_of(ours, clip, side, middle, to), slide_of(&theirs, walk, side, middle, to), 0.01);
            assert_near(fmin(place_of(ours, side + SKEL_BODY_LEFT_FOOT).xyz[1] - 0.08,
                             place_of(ours, side + SKEL_BODY_LEFT_TOES).xyz[1]),
                        0, 0.02);
        }
        play_at(&theirs, walk, skel_clip_duration(walk));
        play_at(ours, clip, skel_clip_duration(walk));
        const double leg =
            distance_between(place_of(&theirs, SKEL_BODY_LEFT_UPPER_LEG), place_of(&theirs, SKEL_BODY_LEFT_LOWER_LEG)) +
            distance_between(place_of(&theirs, SKEL_BODY_LEFT_LOWER_LEG), place_of(&theirs, SKEL_BODY_LEFT_FOOT));
        assert_floats_near(place_of(ours, SKEL_BODY_ROOT).xyz, 0.01, 0, 0,
                           place_of(&theirs, SKEL_BODY_ROOT).xyz[2] * 0.9 / leg);
    }
    posed_free(&theirs);
    skel_asset_free(source);
}

static void turn_part(posed *now, skel_body_part part, int axis, double radians) {
    const int joint = skel_asset_body_joint(now->asset, part);
    skel_transform local = skel_pose_joint(now->pose, joint);
    memcpy(local.rotation, turned_about(axis, radians).rotation, sizeof local.rotation);
    skel_pose_set_joint(now->pose, joint, &local);
}

static double angle_about(const posed *now, const char *joint, int axis) {
    const skel_transform local = skel_pose_joint(now->pose, skel_skeleton_find_node(now->skeleton, joint));
    return 2 * atan((double)local.rotation[axis] / local.rotation[3]);
}

/* The source also has more joints than a retargeted clip has room for on the stack. */
TEST(a_longer_spine_shares_the_bend_and_a_twist_bone_follows_the_hand) {
    save_person("source.dae", (person){.spine_count = 1, .extra_count = 700});
    skel_asset *source = skel_import("source.dae", OPTIONS(WITH(CHARACTER("walk.dae"))), NULL);
    save_person("target.dae", (person){.spine_count = 3, .has_twists = true, .size = 2});
    posed theirs = posed_create(source), *ours = load_path("target.dae", NULL);
    skel_retarget *retarget = skel_retarget_create(source, ours->asset, NULL, NULL);
    turn_part(&theirs, SKEL_BODY_CHEST, 0, 0.6);
    turn_part(&theirs, SKEL_BODY_RIGHT_HAND, 0, 1);
    skel_retarget_pose(retarget, theirs.pose, ours->pose);
    assert_near(angle_about(ours, "spine", 0), 0.2, 0.01);
    assert_near(angle_about(ours, "chest", 0), 0.2, 0.01);
    assert_near(angle_about(ours, "twist", 0), 0.5, 0.06);
    assert_near(angle_about(ours, "twist", 0) + angle_about(ours, "right_hand", 0), 1, 1e-3);

    skel_clip *live = skel_clip_create_retargeted(skel_asset_clip(source, 0), "walk", retarget, NULL);
    play_at(&theirs, skel_asset_clip(source, 0), 0.3f);
    play_at(ours, live, 0.3f);
    assert_moves_alike(&theirs, ours, (person){.size = 2, .knee = 0.5f});
    skel_clip_free(live);
    skel_retarget_free(retarget);
    posed_free(&theirs);
    skel_asset_free(source);
}

/* ---- Settings ---- */

TEST(a_recipe_corrects_the_body_and_a_later_bake_keeps_that) {
    save_person("person.dae", (person){0});
    const posed *now = load_recipe("{'model': 'person.dae', 'body': {'head': 'NECK', 'left_toes': null}}", NULL);
    save_asset("person.skel", now->asset);
    now = load_path("person.skel", OPTIONS(.max_influences = 1));
    assert_string_equal(name_of_part(now->asset, SKEL_BODY_HEAD), "neck");
    assert_string_equal(name_of_part(now->asset, SKEL_BODY_NECK), "");
    assert_string_equal(name_of_part(now->asset, SKEL_BODY_LEFT_TOES), "");
    assert_string_equal(name_of_part(now->asset, SKEL_BODY_RIGHT_TOES), "right_toes");
    save_json("wrong.json", "{'model': 'person.dae', 'body': {'haed': 'neck'}}");
    assert_refused(refuse_path("wrong.json", NULL), SKEL_ERROR_DATA, "the nearest is \"head\"");
}

TEST(each_clip_file_has_its_own_settings) {
    save_person("small.dae", (person){0});
    save_person("large.dae", (person){.size = 2});
    const posed *walking = load_path("small.dae", OPTIONS(WITH(CHARACTER("walk.dae"))));
    save_asset("a.skel", walking->asset);
    save_asset("b.skel", walking->asset);
    posed *now = load_recipe("{'model': 'large.dae', 'clips': [{'name': 'a', 'file': 'a.skel', 'retarget': false},"
                             "{'name': 'b', 'file': 'b.skel', 'pair': 'Left-Hand=LeftHand'}]}",
                             NULL);
    for (int clip = 0; clip < 2; clip++) {
        play_at(now, skel_asset_clip(now->asset, clip), 0.2f);
        assert_near(distance_between(place_of(now, SKEL_BODY_LEFT_UPPER_ARM), place_of(now, SKEL_BODY_LEFT_LOWER_ARM)),
                    0.3 * (1 + clip), 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_body_is_found_with_no_names_in_any_build_and_either_hand),
        test_in_folder(a_body_is_found_whatever_it_holds),
        test_in_folder(a_body_is_found_whatever_is_hidden),
        test_in_folder(an_arm_between_a_shoulder_and_a_forearm_is_the_upper_arm_however_short),
        test_in_folder(a_quadruped_and_a_lamp_have_no_body_and_a_humanoid_refuses_their_clips),
        test_in_folder(limbs_point_alike_and_keep_their_lengths_when_baked_and_at_run_time),
        test_in_folder(planted_feet_stay_planted_and_travel_goes_to_the_root),
        test_in_folder(a_longer_spine_shares_the_bend_and_a_twist_bone_follows_the_hand),
        test_in_folder(a_recipe_corrects_the_body_and_a_later_bake_keeps_that),
        test_in_folder(each_clip_file_has_its_own_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
