/* Feet and the look-at, and all modifiers together in players, crowds and saved states. */
#include "hiker.h"

#include "support/dae.h"

#include <skel/body.h>

#include <stdio.h>

static skel_asset *hiker;
static const skel_skeleton *skeleton;
static const point origin = {{0}};
static const char *const leg_joints[2][4] = {{"thigh_l", "shin_l", "foot_l", "toe_l"},
                                             {"thigh_r", "shin_r", "foot_r", "toe_r"}};

static int set_up(void **state) {
    (void)state;
    skel_error error;
    if (!(hiker = import_hiker(ALL_MODIFIERS, &error))) fail_msg("%s", error.message);
    skeleton = skel_asset_skeleton(hiker);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    skel_asset_free(hiker);
    return 0;
}

static void play(skel_player *player, int frames) {
    for (int i = 0; i < frames; i++) skel_player_update(player, 1.0f / 60);
}

/* The point of a joint's space that is at an offset from it, along the model's axes, at rest. */
static point from_rest(const char *joint, float x, float y, float z) {
    posed rest = posed_create(hiker);
    skel_matrix own = posed_node(&rest, joint);
    point at = position_of(&own);
    skel_matrix_invert(&own, &own);
    skel_matrix_apply(&own, (float[]){at.xyz[0] + x, at.xyz[1] + y, at.xyz[2] + z}, at.xyz);
    posed_free(&rest);
    return at;
}

/* ---- Feet ---- */

/* The worst that was seen of planted feet, in metres, and of knees, in degrees. */
typedef struct hike {
    double gap, slide;
    double knee_snap; /* the change of a knee's speed from one frame to the next, beyond that on level ground */
    double most_bent; /* from straight */
    double sunk;      /* of a swinging foot, into a smooth slope */
    double hips[2];   /* their least and greatest height above the ground, from the first second to the last */
    int footfalls;
} hike;

typedef struct watched_leg {
    point heel;      /* in the foot's space */
    point before[2]; /* heel and toe, in the world */
    bool was_planted;
    double slid;
    double knees[2][3]; /* of the hiker and of its twin with no modifiers, in the last three frames */
} watched_leg;

static double knee_degrees(skel_player *player, int side) {
    point at[3];
    for (int i = 0; i < 3; i++) at[i] = in_world(player, hiker, leg_joints[side][i], origin);
    const double a = distance_between(at[0], at[1]), b = distance_between(at[1], at[2]),
                 c = distance_between(at[0], at[2]);
    return acos(fmax((a * a + b * b - c * c) / (2 * a * b), -1)) * 180 / PI;
}

/* On ground that rises along Z by the angle of this cosine. */
static double way_along(point from, point to, double cosine) {
    return hypot(to.xyz[0] - from.xyz[0],
                 (to.xyz[2] - from.xyz[2]) * cosine + (to.xyz[1] - from.xyz[1]) * sqrt(1 - cosine * cosine));
}

/* The ankle is 9.5 cm above the sole, and the toe's joint 2 cm. A shoe may stand on a stair by either end. A
 * foot rolls, so what slides is whichever of the two has moved less. */
static void watch_foot(skel_player *player, const land *under, int side, watched_leg *leg, hike *worst) {
    const point now[2] = {in_world(player, hiker, leg_joints[side][2], leg->heel),
                          in_world(player, hiker, leg_joints[side][3], origin)};
    const bool is_planted = skel_player_is_planted(player, side);
    if (is_planted && leg->was_planted) {
        const double cosine = under->tread > 0 || now[1].xyz[2] < 0.5 ? 1 : 1 / hypot(1, under->slope);
        double gap = INFINITY;
        for (int i = 0; i < 2; i++) {
            const double shoe[] = {now[i].xyz[2], now[0].xyz[2] - copysign(0.05, now[1].xyz[2] - now[0].xyz[2]),
                                   2 * now[1].xyz[2] - now[0].xyz[2]};
            for (int k = 0; k < (under->tread > 0 ? 3 : 1); k++)
                gap = fmin(gap, fabs((now[i].xyz[1] - land_height(under, shoe[k])) * cosine - 0.02 * i));
        }
        if (fabs(now[1].xyz[2] - 0.5) > 0.15) worst->gap = fmax(worst->gap, gap);
        leg->slid += fmin(way_along(leg->before[0], now[0], cosine), way_along(leg->before[1], now[1], cosine));
        if (fabs(now[1].xyz[2] - 0.5) > 0.15) worst->slide = fmax(worst->slide, leg->slid);
    } else {
        leg->slid = 0;
        for (int i = 0; i < 2 && now[0].xyz[2] > 1 && now[1].xyz[2] > 1; i++)
            worst->sunk = fmax(worst->sunk, land_height(under, now[i].xyz[2]) - now[i].xyz[1]);
    }
    worst->footfalls += is_planted && !leg->was_planted;
    leg->was_planted = is_planted;
    memcpy(leg->before, now, sizeof now);
}

/* Starts from a stand at `from`, and goes along Z. */
static hike go_hiking(const skel_modifiers *with, land under, float from, float speed, int frames) {
    skel_player *players[2] = {hiker_create(hiker, (skel_player_options){.modifiers = with}, &under),
                               hiker_create(hiker, (skel_player_options){.is_unmodified = true}, &under)};
    const float facing = from > 0 && speed > 0 ? -1 : 1;
    watched_leg legs[2] = {{.heel = from_rest("foot_l", 0, -0.095f, 0)}, {.heel = from_rest("foot_r", 0, -0.095f, 0)}};
    hike worst = {.hips = {INFINITY, 0}};
    double snaps[2] = {0};
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 2; i++) {
            if (frame == 0)
                skel_player_teleport(players[i],
                                     &(skel_matrix){{{facing, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, facing, from}}});
            skel_player_set(players[i], "z", frame < 10 || frame > frames - 60 ? 0 : speed);
            play(players[i], 1);
            for (int side = 0; side < 2; side++) {
                double *knee = legs[side].knees[i];
                knee[2] = knee[1], knee[1] = knee[0], knee[0] = knee_degrees(players[i], side);
                if (i == 0) worst.most_bent = fmax(worst.most_bent, 180 - knee[0]);
                if (frame > 2) snaps[i] = fmax(snaps[i], fabs(knee[0] - 2 * knee[1] + knee[2]));
            }
        }
        for (int side = 0; side < 2; side++) watch_foot(players[0], &under, side, &legs[side], &worst);
        const point hips = in_world(players[0], hiker, "hips", origin);
        const double height = hips.xyz[1] - land_height(&under, hips.xyz[2]);
        if (frame < 60 || frame > frames - 60) continue;
        worst.hips[0] = fmin(worst.hips[0], height), worst.hips[1] = fmax(worst.hips[1], height);
    }
    worst.knee_snap = snaps[0] - snaps[1];
    for (int i = 0; i < 2; i++) skel_player_free(players[i]);
    return worst;
}

TEST(planted_feet_stay_on_slopes_and_stairs) {
    const land lands[] = {{.slope = 0}, {.slope = tan(PI / 6)}, {.slope = 0.4, .tread = 0.25}};
    const float walks[][2] = {{0, 0.8f}, {0, 0.5f}, {0, 1.6f}, {0, 2.4f}, {6, 0.8f}, {6, 2.4f}, {6, -0.8f}};
    for (const land *each = lands; each < lands + COUNT(lands); each++) {
        for (size_t i = 0; i < COUNT(walks); i++) {
            const hike worst = go_hiking(NULL, *each, walks[i][0], walks[i][1], 360);
            assert_in_range(worst.footfalls, 8, 30);
            assert_near(worst.gap, 0, 0.01);
            assert_near(worst.slide, 0, 0.005);
            assert_true(worst.knee_snap < 10);
        }
    }
}

/* At a run, a foot lands 15 cm above or below the ground that the character is on. */
TEST(a_slope_does_not_take_the_ground_out_of_reach_of_a_long_stride) {
    skel_modifiers *wary =
        skel_modifiers_create(hiker, &(skel_modifier_plan){.feet = &(skel_feet_plan){.reach = 0.12f}}, NULL, NULL);
    for (int is_down = 0; is_down < 2; is_down++)
        assert_near(go_hiking(wary, (land){.slope = tan(PI / 6)}, is_down ? 12 : 0, 2.4f, 240).gap, 0, 0.01);
    skel_modifiers_free(wary);
}

TEST(a_runner_s_knee_does_not_fold_flat_on_the_way_down) {
    assert_near(go_hiking(NULL, (land){.slope = tan(PI / 6)}, 12, 2.4f, 240).most_bent, 120, 20);
}

/* On level ground, this run's hips rise and fall by 5 cm. */
TEST(a_runner_s_hips_do_not_dive_and_no_foot_swings_through_a_slope) {
    for (int is_down = 0; is_down < 2; is_down++) {
        const hike worst = go_hiking(NULL, (land){.slope = tan(PI / 6)}, is_down ? 12 : 0, 2.4f, 240);
        assert_near(worst.sunk, 0, 0.01);
        assert_near(worst.hips[1] - worst.hips[0], 0.05, 0.05);
    }
}

/* Its eight legs, of three bones, hang in two rows of four. The left row is further forward, as in a stride. */
static skel_asset *import_spider(void) {
    dae file = {0};
    text_add(&file.nodes, "<node name='body' type='JOINT'><translate>0 0.5 0</translate>");
    for (int side = 0; side < 2; side++) {
        const double x = side ? -1 : 1;
        text_add(&file.nodes, "<node name='row_%c' type='JOINT'><translate>%g 0 %g</translate>", "lr"[side], 0.2 * x,
                 0.15 * x);
        for (int i = 0; i < 16; i++) {
            static const double bones[4][2] = {{0.1, 0}, {0.4, 0.2}, {0.2, -0.6}, {0, -0.1}};
            char id[32];
            snprintf(id, sizeof id, "leg%d_%d_%c", i / 4, i % 4, "lr"[side]);
            text_add(&file.nodes, "<node id='%s' name='%s' type='JOINT'><translate>%g %g %g</translate>%s", id, id,
                     x * bones[i % 4][0], bones[i % 4][1], i % 4 ? 0 : 0.45 - 0.075 * i,
                     i % 4 == 3 ? "</node></node></node></node>" : "");
        }
        text_add(&file.nodes, "</node>");
    }
    text_add(&file.nodes, "</node>");
    return dae_import(&file, NULL);
}

TEST(a_spider_is_no_humanoid_and_lies_along_a_slope_with_no_roll) {
    skel_asset *spider = import_spider();
    assert_int_equal(skel_asset_body_joint(spider, SKEL_BODY_HIPS), SKEL_NONE);
    char names[8][32];
    skel_leg_plan legs[8];
    for (int i = 0; i < 8; i++) {
        snprintf(names[i], sizeof names[i], "leg%d_2_%c", i / 2, "lr"[i % 2]);
        legs[i] = (skel_leg_plan){.foot = names[i]};
    }
    skel_modifiers *feet =
        skel_modifiers_create(spider, &(skel_modifier_plan){.feet = &(skel_feet_plan){.legs = legs, 8}}, NULL, NULL);
    skel_player *player = skel_player_create(spider, &(skel_player_options){.modifiers = feet});
    land under = {.slope = 0.4};
    skel_player_set_surroundings(player, &on_land, &under);
    skel_player_teleport(player, &(skel_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 5}}});
    play(player, 60);
    const skel_matrix *body = skel_player_matrices(player);
    assert_near(body->rows[1][0], 0, 1e-3);
    assert_near(body->rows[1][2] / body->rows[2][2], under.slope, 1e-3);
    skel_player_free(player);
    skel_modifiers_free(feet);
    skel_asset_free(spider);
}

TEST(feet_stay_through_a_small_turn_and_step_round_in_a_large_one) {
    land under = {0};
    skel_player *player = hiker_create(hiker, (skel_player_options){0}, &under);
    play(player, 10);
    const point toe = in_world(player, hiker, "toe_l", origin), ankle = in_world(player, hiker, "foot_l", origin);
    under.spin = 1;
    play(player, 30);
    assert_near(distance_between(in_world(player, hiker, "toe_l", origin), toe), 0, 0.002);
    assert_near(distance_between(in_world(player, hiker, "foot_l", origin), ankle), 0, 0.002);

    int lifts = 0;
    for (int frame = 0, was_down = 2; frame < 360; frame++) {
        play(player, 1);
        const int down = skel_player_is_planted(player, 0) + skel_player_is_planted(player, 1);
        assert_true(down != 0);
        lifts += down < was_down;
        was_down = down;
    }
    assert_in_range(lifts, 6, 20);
    skel_player_free(player);
}

TEST(feet_let_go_in_the_air_and_when_they_are_told_to) {
    for (int is_told = 0; is_told < 2; is_told++) {
        land under = {.lift = 0.15f};
        skel_player *player = hiker_create(hiker, (skel_player_options){0}, &under);
        skel_player *plain = hiker_create(hiker, (skel_player_options){.is_unmodified = true}, &under);
        play(player, 30), play(plain, 30);
        assert_near(in_world(player, hiker, "foot_l", origin).xyz[1], 0.095, 0.002);
        assert_true(is_told ? skel_player_plant_feet(player, 0)
                            : skel_player_set(player, "falls", 1) && skel_player_set(plain, "falls", 1));
        play(player, 30), play(plain, 30);
        assert_near(distance_between(in_world(player, hiker, "toe_l", origin), in_world(plain, hiker, "toe_l", origin)),
                    0, 0);
        skel_player_free(player), skel_player_free(plain);
    }
}

/* ---- The look-at and a chain ---- */

/* The degrees to the left, and up, that the head faces. */
static point gaze_of(skel_player *player) {
    const point eye = in_world(player, hiker, "head", origin),
                ahead = in_world(player, hiker, "head", from_rest("head", 0, 0, 1));
    return (point){{(float)(atan2f(ahead.xyz[0] - eye.xyz[0], ahead.xyz[2] - eye.xyz[2]) * 180 / PI),
                    (float)(asinf(ahead.xyz[1] - eye.xyz[1]) * 180 / PI)}};
}

TEST(the_head_faces_its_target_within_its_limits_and_the_spine_shares_the_turn) {
    skel_player *player = skel_player_create(hiker, NULL);
    const point chest = from_rest("spine_3", 0, 0, 1);
    for (int isa = 0; next_isa(&isa);) {
        assert_true(skel_player_look_at(player, (float[]){1, 1.5f, 1}, 1));
        play(player, 120);
        const point eye = in_world(player, hiker, "head", origin);
        const double x = 1 - eye.xyz[0], y = 1.5 - eye.xyz[1], z = 1 - eye.xyz[2];
        assert_floats_near(gaze_of(player).xyz, 0.05, atan2(x, z) * 180 / PI, atan2(y, hypot(x, z)) * 180 / PI);
        assert_near(asinf(in_world(player, hiker, "spine_3", chest).xyz[0]) * 180 / PI, 0.3 * 45, 1.5);

        skel_player_look_at(player, (float[]){-100, -300, -100}, 1);
        play(player, 120);
        assert_floats_near(gaze_of(player).xyz, 0.1, -75, -45);
    }
    skel_player_look_at(player, NULL, 0);
    play(player, 20);
    assert_floats_near(gaze_of(player).xyz, 1e-3, 0, 0);
    skel_player_free(player);
}

TEST(a_target_that_passes_behind_takes_the_head_round_by_the_front) {
    skel_player *player = skel_player_create(hiker, NULL);
    skel_player_look_at(player, (float[]){1, 1, -9}, 1);
    play(player, 60);
    skel_player_look_at(player, (float[]){-1, 1, -9}, 1);
    for (int frame = 0; frame < 60; frame++) {
        const float before = gaze_of(player).xyz[0];
        play(player, 1);
        assert_near(gaze_of(player).xyz[0], before - 10, 10.01);
    }
    assert_near(gaze_of(player).xyz[0], -75, 1);
    skel_player_free(player);
}

TEST(a_chain_of_the_recipe_reaches_a_point_in_the_world) {
    land under = {0};
    skel_player *player = hiker_create(hiker, (skel_player_options){0}, &under);
    skel_player_set_place(player, &(skel_matrix){{{0, 0, 2, 10}, {0, 2, 0, 0}, {-2, 0, 0, 0}}});
    assert_true(skel_player_reach(player, "arm", (float[]){10.4f, 2, 0.3f}, 1));
    play(player, 1);
    assert_floats_near(in_world(player, hiker, "hand_r", origin).xyz, 0.002, 10.4, 2, 0.3);
    assert_false(skel_player_reach(player, "tail", NULL, 1));
    assert_contains(skel_player_error(player), "no chain");
    skel_player_free(player);
}

/* At rest the arm is all but straight, and its forearm folds towards +Z. The target goes round the arm's line. */
TEST(an_elbow_bends_its_own_way_from_straight_and_does_not_flip) {
    const skel_modifier_plan plan = {.chains = &(skel_chain_plan){"arm", "upper_arm_r", .end = "hand_r"},
                                     .chain_count = 1};
    skel_modifiers *arm = skel_modifiers_create(hiker, &plan, NULL, NULL);
    skel_player *player = skel_player_create(hiker, &(skel_player_options){.modifiers = arm});
    const point top = in_world(player, hiker, "upper_arm_r", origin), hand = in_world(player, hiker, "hand_r", origin);
    const point in_front = from_rest("upper_arm_r", 0, 0, 1), behind = from_rest("upper_arm_r", 0, 0, -1);
    const float length = (float)distance_between(top, hand);
    const double forearm = distance_between(in_world(player, hiker, "forearm_r", origin), hand);
    point before = origin;
    for (int step = 0; step <= 72; step++) {
        const float angle = (float)step * (float)PI / 36, aside[3] = {0, cosf(angle), sinf(angle)};
        point target;
        for (int i = 0; i < 3; i++) target.xyz[i] = 0.4f * top.xyz[i] + 0.6f * hand.xyz[i] + 0.4f * length * aside[i];
        skel_player_reach(player, "arm", target.xyz, 1);
        play(player, 1);
        const point elbow = in_world(player, hiker, "forearm_r", origin);
        assert_near(distance_between(in_world(player, hiker, "hand_r", origin), target), 0, 0.002);
        assert_true(distance_between(target, in_world(player, hiker, "upper_arm_r", in_front)) <
                    distance_between(target, in_world(player, hiker, "upper_arm_r", behind)));
        assert_near(distance_between(elbow, target), forearm, 0.002);
        if (step) assert_near(distance_between(elbow, before), 0, 0.1 * length);
        before = elbow;
    }
    skel_player_free(player);
    skel_modifiers_free(arm);
}

/* ---- All together ---- */

static void steer(skel_player *player, int frame) {
    const float now = (float)frame / 60;
    skel_player_set(player, "z", 1.2f + 1.4f * sinf(now));
    if (frame % 97 == 50) skel_player_set(player, "turn", 1);
    if (frame % 10) return;
    skel_player_look_at(player, (float[]){3 * sinf(now), 2, 4}, frame % 100 < 70 ? 1 : 0);
    skel_player_reach(player, "arm", (float[]){0, 1, now}, 0.5f);
}

static float step_of(int frame) {
    return frame % 7 == 0 ? 0.04f : frame % 5 == 0 ? 0 : 0.011f;
}

static void assert_same_pose(skel_player *a, skel_player *b) {
    assert_memory_equal(skel_player_matrices(a), skel_player_matrices(b),
                        (size_t)skel_skeleton_joint_count(skeleton) * sizeof(skel_matrix));
    assert_memory_equal(skel_player_place(a), skel_player_place(b), sizeof(skel_matrix));
}

static void copy_state(const skel_player *from, skel_player *to) {
    static char bytes[1 << 15];
    const size_t size = skel_player_save(from, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    assert_true(skel_player_restore(to, bytes, size, NULL, 0, NULL));
}

TEST(a_rollback_is_exact_at_any_level_of_detail) {
    const skel_detail details[] = {
        {.joint_count = 0}, {.joint_count = 0}, {.pose_seconds = 0.05f}, {.joint_count = 16}};
    for (size_t i = 0; i < COUNT(details); i++) {
        land under = {0.4, 0.25, .spin = 0.1f};
        const skel_player_options options = {.interpolates = i == 1 || i == 2};
        skel_player *first = hiker_create(hiker, options, &under), *second = hiker_create(hiker, options, &under);
        for (int frame = 0; frame < 400; frame++) {
            if (frame % 100 == 30) skel_player_set_detail(first, frame % 200 == 30 ? &details[i] : NULL);
            if (frame % 50 == 30) {
                play(second, 3);
                copy_state(first, second);
                assert_same_pose(first, second);
            }
            steer(first, frame), steer(second, frame);
            skel_player_update(first, step_of(frame)), skel_player_update(second, step_of(frame));
            if (frame >= 30 && frame % 3 == 0) assert_same_pose(first, second);
        }
        skel_player_free(first), skel_player_free(second);
    }
}

TEST(a_crowd_gives_each_player_what_it_has_alone) {
    enum { MANY = 35, JOINTS = 70 };
    static skel_matrix matrices[MANY][JOINTS];
    land under = {.slope = 0.5};
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    for (int isa = 0; next_isa(&isa);) {
        skel_player *many[MANY], *alone[MANY];
        for (int i = 0; i < MANY; i++) {
            many[i] = hiker_create(hiker, (skel_player_options){.crowd = crowd, .is_unmodified = i == 20}, &under);
            alone[i] = hiker_create(hiker, (skel_player_options){.crowd = crowd, .is_unmodified = i == 20}, &under);
        }
        for (int frame = 0; frame < 20; frame++) {
            for (int i = 0; i < MANY; i++) {
                steer(many[i], frame + 13 * i), steer(alone[i], frame + 13 * i);
                skel_player_update(alone[i], 0.04f);
            }
            skel_crowd_update_players(crowd, many, 0, MANY, 0.04f, &(skel_crowd_output){NULL, matrices[0], JOINTS}, 1);
        }
        for (int i = 0; i < MANY; i++) {
            for (int joint = 0; joint < skel_skeleton_joint_count(skeleton); joint++)
                assert_near(matrix_difference(&matrices[i][joint], &skel_player_matrices(alone[i])[joint]), 0, 1e-5);
            assert_same_pose(many[i], alone[i]);
            skel_player_free(many[i]), skel_player_free(alone[i]);
        }
    }
    skel_crowd_free(crowd);
}

TEST(a_state_outlasts_a_change_of_modifiers) {
    land under = {.slope = 0.5};
    skel_modifiers *fewer =
        skel_modifiers_create(hiker, &(skel_modifier_plan){.look = &(skel_look_plan){0}}, NULL, NULL);
    skel_player *first = hiker_create(hiker, (skel_player_options){0}, &under);
    skel_player *second = hiker_create(hiker, (skel_player_options){.modifiers = fewer}, &under);
    skel_player *plain = hiker_create(hiker, (skel_player_options){.is_unmodified = true}, &under);
    steer(first, 0);
    play(first, 60);
    copy_state(first, second), copy_state(first, plain);
    assert_same_pose(second, plain);
    copy_state(plain, first);
    assert_same_pose(first, plain);
    assert_false(skel_player_plant_feet(second, 1));
    skel_player_free(first), skel_player_free(second), skel_player_free(plain);
    skel_modifiers_free(fewer);
}

/* Afterwards it stands as one does that has seen none of it. */
TEST(wild_numbers_give_a_finite_pose_and_pass) {
    const float wild[] = {0, 1e-30f, -1, 0.2f, 1e6f, -1e18f, 3e38f, INFINITY, NAN};
    land under = {0};
    skel_surroundings world = on_land;
    skel_player *player = hiker_create(hiker, (skel_player_options){0}, &under);
    skel_player_set_surroundings(player, &world, &under);
    uint64_t random = 1;
#define WILD wild[random_below(&random, COUNT(wild))]
    for (int frame = 0; frame < 3000; frame++) {
        skel_matrix place = skel_matrix_identity();
        float target[3] = {0, 1, 0};
        target[frame % 3] = WILD;
        place.rows[random_below(&random, 3)][random_below(&random, 4)] = WILD;
        skel_player_set_place(player, &place);
        skel_player_look_at(player, target, WILD), skel_player_reach(player, "arm", target, WILD);
        skel_player_plant_feet(player, frame % 4 ? 1 : WILD);
        under.false_height = WILD, under.lift = frame % 8 ? 0 : WILD, world.wind[frame % 3] = WILD;
        skel_player_update(player, frame % 2 ? 0.02f : fminf(WILD, 100));
        const float *numbers = (const float *)skel_player_matrices(player);
        for (int i = 0; i < 12 * skel_skeleton_joint_count(skeleton); i++) assert_near(numbers[i], 0, 3);
    }
    under = (land){0}, world = on_land;
    skel_player_set_place(player, &(skel_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
    skel_player_plant_feet(player, 1);
    play(player, 120);
    assert_near(in_world(player, hiker, "foot_l", origin).xyz[1], 0.095, 0.002);
    assert_near(in_world(player, hiker, "hips", origin).xyz[1], 0.59, 0.03);
    skel_player_free(player);
}

TEST(a_mistake_is_named_by_its_place) {
    const skel_modifier_plan plans[] = {
        {.feet = &(skel_feet_plan){&(skel_leg_plan){.foot = "fot_l"}, .leg_count = 1}},
        {.feet = &(skel_feet_plan){&(skel_leg_plan){"foot_l", .knee = "shin_r"}, .leg_count = 1}},
        {.look = &(skel_look_plan){.yaw = NAN}},
        {.chains = &(skel_chain_plan){.top = "head", .end = "neck"}, .chain_count = 1},
        {.springs = &(skel_spring_plan){&(skel_spring_joint){"hat_1", .drag = 2}, .joint_count = 1},
         .spring_count = 1}};
    const char *const messages[] = {"feet.legs[0]: there is no node \"fot_l\"; the nearest is \"foot_l\"",
                                    "feet.legs[0]: \"foot_l\" is not below \"shin_r\"", "look: the yaw",
                                    "chains[0]: \"neck\" is not below \"head\"", "springs[0]: the drag is 2"};
    for (size_t i = 0; i < COUNT(plans); i++) {
        skel_error error;
        assert_null(skel_modifiers_create(hiker, &plans[i], NULL, &error));
        assert_contains(error.message, messages[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_feet_stay_on_slopes_and_stairs),
        cmocka_unit_test(a_slope_does_not_take_the_ground_out_of_reach_of_a_long_stride),
        cmocka_unit_test(a_runner_s_knee_does_not_fold_flat_on_the_way_down),
        cmocka_unit_test(a_runner_s_hips_do_not_dive_and_no_foot_swings_through_a_slope),
        cmocka_unit_test(a_spider_is_no_humanoid_and_lies_along_a_slope_with_no_roll),
        cmocka_unit_test(feet_stay_through_a_small_turn_and_step_round_in_a_large_one),
        cmocka_unit_test(feet_let_go_in_the_air_and_when_they_are_told_to),
        cmocka_unit_test(the_head_faces_its_target_within_its_limits_and_the_spine_shares_the_turn),
        cmocka_unit_test(a_target_that_passes_behind_takes_the_head_round_by_the_front),
        cmocka_unit_test(a_chain_of_the_recipe_reaches_a_point_in_the_world),
        cmocka_unit_test(an_elbow_bends_its_own_way_from_straight_and_does_not_flip),
        cmocka_unit_test(a_rollback_is_exact_at_any_level_of_detail),
        cmocka_unit_test(a_crowd_gives_each_player_what_it_has_alone),
        cmocka_unit_test(a_state_outlasts_a_change_of_modifiers),
        cmocka_unit_test(wild_numbers_give_a_finite_pose_and_pass),
        cmocka_unit_test(a_mistake_is_named_by_its_place),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
