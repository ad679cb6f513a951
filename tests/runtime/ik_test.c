/* Two-bone and aim IK, on random chains. */
#include "support/joints.h"

#include <skel/ik.h>

static skel_asset *asset;
static posed now, before;

static int set_up(void **state) {
    (void)state;
    dae file = random_rig((rig_recipe){.joint_count = 6, .is_one_chain = true});
    asset = dae_import(&file, &(skel_import_options){.tolerance = 0.1f});
    now = posed_create(asset), before = posed_create(asset);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    posed_free(&now), posed_free(&before);
    skel_asset_free(asset);
    return 0;
}

static point at(int joint) {
    return position_of(&now.model_from_joint[joint]);
}

static void set_scale(int joint, float x, float y, float z) {
    skel_transform local = skel_pose_joint(now.pose, joint);
    memcpy(local.scale, (float[]){x, y, z}, sizeof local.scale);
    skel_pose_set_joint(now.pose, joint, &local);
    posed_update(&now);
}

static bool solve(skel_two_bone_ik limb, float weight) {
    const bool reaches = skel_ik_two_bone(now.pose, now.skeleton, now.model_from_joint, &limb, weight);
    posed_update(&now);
    return reaches;
}

static bool aim(skel_aim_ik goal, float weight) {
    const bool aims = skel_ik_aim(now.pose, now.skeleton, now.model_from_joint, &goal, weight);
    posed_update(&now);
    return aims;
}

/* Joints 1, 2 and 3 hang straight down from the origin, 3 and 4 apart. */
static void straighten(void) {
    for (int joint = 0; joint < 6; joint++) {
        skel_transform local = skel_transform_identity();
        local.translation[1] = joint == 2 ? -3.0f : joint == 3 ? -4.0f : 0;
        skel_pose_set_joint(now.pose, joint, &local);
    }
    posed_update(&now);
}

TEST(a_limb_reaches_what_is_reachable_and_keeps_its_lengths) {
    for (uint64_t seed = 0, random = 0; seed < 2000; random = ++seed) {
        scramble(&now, &random, false);
        if (seed % 3 == 0) set_scale(seed % 2 ? 1 : 2, -1.5f, 1.5f, 1.5f);
        skel_two_bone_ik limb = {.upper = 1, .middle = 3, .end = 5};
        point target = at(1);
        for (int i = 0; i < 3; i++) limb.target[i] = target.xyz[i] += (float)random_between(&random, -0.7, 0.7);
        for (int i = 0; i < 3 && seed % 4; i++) limb.pole[i] = (float)random_between(&random, -1, 1);
        const double upper = distance_between(at(1), at(3)), lower = distance_between(at(3), at(5));
        const double far = distance_between(at(1), target);
        const double miss = fmax(0, fmax(far - upper - lower, fabs(upper - lower) - far));
        const bool reaches = solve(limb, 1);
        if (miss == 0 || miss > 1e-3) assert_int_equal(reaches, miss == 0);
        assert_near(distance_between(at(5), target), miss, 5e-5);
        assert_near(distance_between(at(1), at(3)), upper, 1e-5);
        assert_near(distance_between(at(3), at(5)), lower, 1e-5);
    }
}

/* The target is where another pose of the limb has its end, so it is within reach whatever the scale or the hinge. */
TEST(a_hinge_reaches_under_any_scale_above_it) {
    for (uint64_t seed = 0, random = 0; seed < 500; random = ++seed) {
        scramble(&now, &random, false);
        set_scale(0, seed & 1 ? -2 : 2, 0.5f, 1);
        set_scale(1, seed & 2 ? -1 : 1, 1, 1);
        skel_transform knee = skel_pose_joint(now.pose, 2), hip = skel_pose_joint(now.pose, 1);
        memcpy(knee.rotation, turned_about(0, random_between(&random, -3, 3)).rotation, sizeof knee.rotation);
        skel_pose_set_joint(now.pose, 2, &knee);
        posed_update(&now);
        const point target = at(3);
        memcpy(knee.rotation, turned_about(0, random_between(&random, -3, 3)).rotation, sizeof knee.rotation);
        memcpy(hip.rotation, turned_about(1, random_between(&random, -3, 3)).rotation, sizeof hip.rotation);
        skel_pose_set_joint(now.pose, 2, &knee);
        skel_pose_set_joint(now.pose, 1, &hip);
        posed_update(&now);
        assert_true(solve((skel_two_bone_ik){1, 2, 3, {target.xyz[0], target.xyz[1], target.xyz[2]}, {0}, {1}}, 1));
        assert_near(distance_between(at(3), target), 0, 5e-5);
        assert_floats_near(skel_pose_joint(now.pose, 2).rotation + 1, 1e-5, 0, 0);
    }
}

TEST(the_knee_points_at_the_pole) {
    for (int i = 0; i < 8; i++) {
        const float x = cosf((float)i * (float)PI / 4), z = sinf((float)i * (float)PI / 4);
        straighten();
        assert_true(solve((skel_two_bone_ik){1, 2, 3, {0, -5, 0}, {x, 0.3f, z}, {0, 0, (float)(i % 2)}}, 1));
        assert_floats_near(at(2).xyz, 1e-5, 2.4 * x, -1.8, 2.4 * z);
        solve((skel_two_bone_ik){1, 2, 3, {0, -5, 0}, {-x, 0, -z}, {0}}, 1);
        assert_floats_near(at(2).xyz, 1e-5, -2.4 * x, -1.8, -2.4 * z);
    }
}

TEST(a_hinge_bends_its_positive_way_also_in_a_mirror) {
    for (int mirrored = -1; mirrored < 3; mirrored++) {
        straighten();
        if (mirrored >= 0) set_scale(mirrored, -1, 1, 1);
        solve((skel_two_bone_ik){1, 2, 3, {0, -5, 0}, {0}, {1, 0, 0}}, 1);
        assert_floats_near(at(2).xyz, 1e-5, 0, -1.8, 2.4);
    }
}

TEST(half_the_weight_turns_half_the_way) {
    straighten();
    assert_false(solve((skel_two_bone_ik){1, 2, 3, {100, 0, 0}, {0}, {0}}, 0.5f));
    assert_floats_near(at(3).xyz, 1e-4, 7 * sqrt(0.5), -7 * sqrt(0.5), 0);
    straighten();
    aim((skel_aim_ik){1, {9, 0, 0}, {0, -1, 0}, {0}, {0}}, 0.5f);
    assert_floats_near(at(3).xyz, 1e-4, 7 * sqrt(0.5), -7 * sqrt(0.5), 0);
}

TEST(hopeless_goals_leave_a_sound_pose) {
    const float values[] = {0, -7, 7, 1e-30f, 1e18f, 3e38f, INFINITY, NAN}, scales[] = {1, 0, 1e-20f, 1e20f};
    for (size_t i = 0; i < COUNT(values) * COUNT(values) * COUNT(scales); i++) {
        const float y = values[i % 8], other = values[i / 8 % 8];
        straighten();
        set_scale((int)i % 3, scales[i / 64], scales[i / 64], scales[i / 64]);
        skel_pose_copy(now.pose, before.pose);
        solve((skel_two_bone_ik){1, 2, 3, {0, y, 0}, {0, other, 0}, {other, 0, 0}}, other);
        solve((skel_two_bone_ik){3, 4, 5, {0, y, 0}, {other, 0, 0}, {0}}, other);
        aim((skel_aim_ik){1, {0, y, 0}, {0, -1, 0}, {other, 0, 0}, {0, 0, other}}, other);
        for (int joint = 0; joint < 6; joint++) {
            const skel_transform local = skel_pose_joint(now.pose, joint);
            const float *q = local.rotation;
            assert_near(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3], 1, 1e-5);
        }
        if (!isfinite(y) || !(other > 0)) assert_near(pose_difference(now.pose, before.pose, now.skeleton), 0, 0);
    }
    straighten();
    solve((skel_two_bone_ik){1, 2, 3, {0, 9, 0}, {0}, {0}}, 1);
    assert_floats_near(at(3).xyz, 1e-4, 0, 7, 0);
}

TEST(an_aimed_axis_passes_through_the_target_with_up_towards_the_pole) {
    for (uint64_t seed = 0, random = 0; seed < 500; random = ++seed) {
        scramble(&now, &random, seed & 1);
        const point target = {{(float)random_between(&random, 3, 5), 1, (float)random_between(&random, -5, 5)}};
        assert_true(aim((skel_aim_ik){3, {target.xyz[0], 1, target.xyz[2]}, {0, 0, 2}, {1, 0, 0}, {0, 1, 0}}, 1));
        skel_matrix joint_from_model;
        point seen, above;
        skel_matrix_invert(&now.model_from_joint[3], &joint_from_model);
        skel_matrix_apply(&joint_from_model, target.xyz, seen.xyz);
        skel_matrix_apply(&joint_from_model, (float[]){target.xyz[0], 2, target.xyz[2]}, above.xyz);
        assert_floats_near(seen.xyz, 1e-4, 0, 0);
        assert_true(seen.xyz[2] > 0 && above.xyz[0] > 0);
        assert_near(above.xyz[1], 0, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limb_reaches_what_is_reachable_and_keeps_its_lengths),
        cmocka_unit_test(a_hinge_reaches_under_any_scale_above_it),
        cmocka_unit_test(the_knee_points_at_the_pole),
        cmocka_unit_test(a_hinge_bends_its_positive_way_also_in_a_mirror),
        cmocka_unit_test(half_the_weight_turns_half_the_way),
        cmocka_unit_test(hopeless_goals_leave_a_sound_pose),
        cmocka_unit_test(an_aimed_axis_passes_through_the_target_with_up_towards_the_pole),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
