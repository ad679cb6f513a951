/* Two-bone, aim and chain IK, on random chains. */
#include "support/joints.h"

#include <skel/ik.h>

static skel_asset *asset;
static posed now, before;

/* It rests with no scale, so the tests have poses both without scale and with it, which are solved in different spaces.
 */
static int set_up(void **state) {
    (void)state;
    dae file = {0};
    for (int i = 0; i < 6; i++)
        text_add(&file.nodes,
                 "<node id='j%d' type='JOINT'><translate>%g 0.3 -0.1</translate><rotate>1 %d 2 50</rotate>", i,
                 0.05 * i, i);
    for (int i = 0; i < 6; i++) text_add(&file.nodes, "</node>");
    asset = dae_import(&file, NULL);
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
    skel_pose_reset(now.pose, now.skeleton);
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

/* Rigs come in millimetres under a small root, and the other way round. */
TEST(a_limb_of_any_size_reaches_with_its_knee_at_the_pole) {
    const float sizes[] = {1e-4f, 1e-2f, 1, 1e2f, 1e4f};
    for (size_t i = 0; i < COUNT(sizes) * COUNT(sizes); i++) {
        const float bone = sizes[i % COUNT(sizes)], root = sizes[i / COUNT(sizes)], unit = bone * root;
        skel_pose_reset(now.pose, now.skeleton);
        for (int joint = 0; joint < 4; joint++) {
            skel_transform local = skel_transform_identity();
            local.translation[1] = joint < 2 ? 0 : -bone * (float)(joint + 1);
            skel_pose_set_joint(now.pose, joint, &local);
        }
        set_scale(0, root, root, root);
        assert_true(solve((skel_two_bone_ik){1, 2, 3, {0, -5 * unit, 0}, {1, 0, 0}, {0, 0, (float)(i % 2)}}, 1));
        assert_floats_near(at(2).xyz, 1e-5 * unit, 2.4 * unit, -1.8 * unit, 0);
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
    straighten();
    solve((skel_two_bone_ik){1, 2, 3, {0, 7, 0}, {1, 0, 1}, {1, 0, 0}}, 1);
    solve((skel_two_bone_ik){1, 2, 3, {0, 5, 0}, {0}, {1, 0, 0}}, 1);
    assert_floats_near(at(2).xyz, 1e-4, 2.4 * sqrt(0.5), 1.8, 2.4 * sqrt(0.5));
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

/* ---- Many characters ---- */

TEST(a_batch_gives_what_single_calls_do) {
    enum { MANY = 37, JOINTS = 6 };
    skel_pose *poses[2][MANY];
    static skel_matrix matrices[MANY][JOINTS];
    skel_two_bone_ik limbs[MANY];
    skel_aim_ik aims[MANY];
    float weights[MANY];
    bool results[2][MANY];
    for (int isa = 0; next_isa(&isa);) {
        for (uint64_t i = 0, random = 0; i < MANY; i++) {
            scramble(&now, &random, i % 5 == 0);
            for (int k = 0; k < 2; k++) skel_pose_copy(now.pose, poses[k][i] = skel_pose_create(now.skeleton, NULL));
            memcpy(matrices[i], now.model_from_joint, sizeof matrices[i]);
            const float x = i == 7 ? NAN : (float)random_between(&random, -1, 1);
            limbs[i] = (skel_two_bone_ik){1, 2, 4, {x, 0.3f, -x}, {0, (float)(i % 2), 0}, {(float)(i % 3), 0, 0}};
            aims[i] = (skel_aim_ik){5, {1, x, 2}, {0, 0, 1}, {(float)(i % 2), 0, 0}, {0, 1, 0}};
            weights[i] = (float)(i % 4) / 3;
        }
        const skel_ik_batch batch = {poses[0], matrices[0], JOINTS, weights, .count = MANY};
        skel_ik_two_bone_batch(&batch, now.skeleton, limbs, results[0]);
        skel_ik_aim_batch(&batch, now.skeleton, aims, results[1]);
        for (int i = 0; i < MANY; i++) {
            assert_int_equal(results[0][i],
                             skel_ik_two_bone(poses[1][i], now.skeleton, matrices[i], &limbs[i], weights[i]));
            assert_int_equal(results[1][i], skel_ik_aim(poses[1][i], now.skeleton, matrices[i], &aims[i], weights[i]));
            assert_near(pose_difference(poses[0][i], poses[1][i], now.skeleton), 0, 1e-4);
            for (int k = 0; k < 2; k++) skel_pose_free(poses[k][i]);
        }
    }
}

/* ---- Chains ---- */

static bool reach(point target, const skel_joint_limit *limits, float weight) {
    const skel_chain_ik chain = {1, 5, {target.xyz[0], target.xyz[1], target.xyz[2]}, .limits = limits};
    return skel_ik_chain(now.pose, now.skeleton, now.model_from_joint, &chain, weight);
}

/* Turns the chain's joints from their rest, about X or any axis, by up to an angle. */
static void bend_from_rest(uint64_t *random, bool is_hinged, double least, double most) {
    skel_pose_reset(now.pose, now.skeleton);
    for (int joint = 1; joint < 5; joint++) {
        const skel_transform rest = skel_pose_joint(now.pose, joint),
                             turn = turned_about(is_hinged && joint > 1 ? 0 : random_below(random, 3),
                                                 random_between(random, least, most));
        const skel_matrix matrices[] = {skel_matrix_from_transform(&rest), skel_matrix_from_transform(&turn)};
        const skel_matrix both = skel_matrix_multiply(&matrices[0], &matrices[1]);
        const skel_transform local = skel_transform_from_matrix(&both, &rest);
        skel_pose_set_joint(now.pose, joint, &local);
    }
    posed_update(&now);
}

/* The vector part of the turn from a joint's rest, with its w not negative. */
static point turn_from_rest(int joint) {
    skel_pose_reset(before.pose, now.skeleton);
    const skel_transform rest = skel_pose_joint(before.pose, joint), local = skel_pose_joint(now.pose, joint);
    const float *a = rest.rotation, *b = local.rotation;
    const float sign = copysignf(1, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
    point turn;
    for (int i = 0; i < 3; i++)
        turn.xyz[i] =
            sign * (a[3] * b[i] - b[3] * a[i] - a[(i + 1) % 3] * b[(i + 2) % 3] + a[(i + 2) % 3] * b[(i + 1) % 3]);
    return turn;
}

/* Each target is where another pose within the limits has the end. A limit can trap a solver that only goes downhill.
 */
TEST(a_chain_reaches_within_its_limits) {
    const skel_joint_limit cones[4] = {{.most = 0.6f}, {.most = 0.6f}, {.most = 0.6f}, {.most = 0.6f}};
    const skel_joint_limit hinges[4] = {{.most = 0}, {{1, 0, 0}, 0, 1}, {{2, 0, 0}, 0, 1}, {{1, 0, 0}, 0, 1}};
    const skel_joint_limit *const kinds[] = {NULL, cones, hinges};
    for (int kind = 0; kind < 3; kind++) {
        int reached = 0;
        for (uint64_t seed = 0, random = 0; seed < 200; random = ++seed) {
            bend_from_rest(&random, kind == 2, 0, kind == 0 ? 2 : kind == 1 ? 0.55 : 0.95);
            const point target = at(5);
            bend_from_rest(&random, true, 0, 0);
            const double bone = distance_between(at(3), at(4));
            if (reach(target, kinds[kind], 1) && ++reached) assert_near(distance_between(at(5), target), 0, 0.005);
            assert_near(distance_between(at(3), at(4)), bone, 1e-4);
            for (int joint = 2; kind && joint < 5; joint++) {
                const point turn = turn_from_rest(joint);
                if (kind == 1) assert_near(distance_between(turn, (point){{0}}), 0, sin(0.3) + 1e-4);
                if (kind == 2) assert_floats_near(turn.xyz + 1, 1e-4, 0, 0);
                if (kind == 2) assert_near(2 * asinf(turn.xyz[0]), 0.5, 0.5 + 1e-4);
            }
        }
        assert_in_range(reached, kind ? 194 : 200, 200);
    }
}

TEST(a_straight_chain_buckles_and_one_that_cannot_reach_points) {
    straighten();
    assert_true(reach((point){{0, -4, 0}}, NULL, 1));
    assert_floats_near(at(5).xyz, 0.007, 0, -4, 0);
    assert_false(reach((point){{100, 0, 0}}, NULL, 1));
    assert_floats_near(at(5).xyz, 0.02, 7, 0, 0);
    straighten();
    assert_true(reach((point){{4, -1, 0}}, NULL, 0.5f));
    assert_floats_near(at(5).xyz, 0.007, 2, -4, 0);
}

TEST(a_hopeless_chain_stays_finite) {
    const float values[] = {0, 7, 1e-30f, 1e18f, 3e38f, INFINITY, NAN}, scales[] = {1, 0, 1e-20f, 1e20f};
    for (size_t i = 0; i < COUNT(values) * COUNT(values) * COUNT(scales); i++) {
        const float y = values[i % 7], other = values[i / 7 % 7];
        const skel_joint_limit limits[4] = {{.most = other}, {{other, 0, 0}, -other, y}, {{1, 0, 0}, other, other}};
        straighten();
        set_scale((int)i % 3, scales[i / 49], scales[i / 49], scales[i / 49]);
        reach((point){{1, y, 0}}, limits, other);
        for (int joint = 0; joint < 6; joint++) {
            const skel_transform local = skel_pose_joint(now.pose, joint);
            const float *q = local.rotation;
            assert_near(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3], 1, 1e-5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limb_reaches_what_is_reachable_and_keeps_its_lengths),
        cmocka_unit_test(a_hinge_reaches_under_any_scale_above_it),
        cmocka_unit_test(a_limb_of_any_size_reaches_with_its_knee_at_the_pole),
        cmocka_unit_test(the_knee_points_at_the_pole),
        cmocka_unit_test(a_hinge_bends_its_positive_way_also_in_a_mirror),
        cmocka_unit_test(half_the_weight_turns_half_the_way),
        cmocka_unit_test(hopeless_goals_leave_a_sound_pose),
        cmocka_unit_test(an_aimed_axis_passes_through_the_target_with_up_towards_the_pole),
        cmocka_unit_test(a_batch_gives_what_single_calls_do),
        cmocka_unit_test(a_chain_reaches_within_its_limits),
        cmocka_unit_test(a_straight_chain_buckles_and_one_that_cannot_reach_points),
        cmocka_unit_test(a_hopeless_chain_stays_finite),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
