/* Single joints, masks, means and additive layers, on every instruction set. */
#include "support/joints.h"

#include <skel/blend.h>

enum { JOINTS = 21 };

static skel_asset *asset;
static const skel_skeleton *skeleton;
static posed a, b, c, out;

/* A tree of joints, with a fixed node on it and two tracks that rest at 1. */
static int set_up(void **state) {
    (void)state;
    dae file = random_rig((rig_recipe){.seed = 5, .joint_count = JOINTS - 1});
    text_add(&file.nodes, "<node id='arm' type='JOINT'><node id='prop'><translate>0 2 0</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/visibility", .times = "0 1", .values = "1 0"});
    dae_add_channel(&file, (dae_channel){.target = "prop/visibility", .times = "0 1", .values = "1 0"});
    asset = dae_import(&file, &(skel_import_options){.tolerance = 0.01f});
    skeleton = skel_asset_skeleton(asset);
    a = posed_create(asset), b = posed_create(asset), c = posed_create(asset), out = posed_create(asset);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    posed_free(&a), posed_free(&b), posed_free(&c), posed_free(&out);
    skel_asset_free(asset);
    return 0;
}

static void fill(posed *of, double angle, float x, float scale, float track) {
    skel_transform local = turned_about(2, angle);
    local.translation[0] = x;
    local.scale[1] = scale;
    skel_pose_reset(of->pose, skeleton);
    for (int joint = 0; joint < JOINTS; joint++) skel_pose_set_joint(of->pose, joint, &local);
    skel_pose_tracks(of->pose)[0] = skel_pose_tracks(of->pose)[1] = track;
}

static void assert_joint(int joint, double angle, double x, double scale) {
    skel_transform expected = turned_about(2, angle);
    expected.translation[0] = (float)x;
    expected.scale[1] = (float)scale;
    assert_near(transform_difference(skel_pose_joint(out.pose, joint), expected), 0, 1e-5);
}

TEST(setting_one_joint_leaves_the_others) {
    skel_pose_reset(a.pose, skeleton);
    skel_pose_copy(a.pose, b.pose);
    const skel_transform odd = {{0, 0, 0, 1}, {1, 2, 3}, {4, 5, 6}, {0, 0.5f, 0}};
    skel_pose_set_joint(a.pose, 17, &odd);
    for (int i = 0; i < JOINTS; i++)
        assert_near(transform_difference(skel_pose_joint(a.pose, i), i == 17 ? odd : skel_pose_joint(b.pose, i)), 0, 0);
}

TEST(a_node_in_the_world_is_the_product_of_its_ancestors) {
    scramble(&a, &(uint64_t){1}, true);
    const skel_matrix world = {{{0, 0, 2, 5}, {0, 2, 0, 6}, {-2, 0, 0, 7}}};
    for (int node = 0; node < skel_skeleton_node_count(skeleton); node++) {
        const skel_matrix in_model = skel_skeleton_model_from_node(skeleton, node, a.model_from_joint);
        const skel_matrix expected = skel_matrix_multiply(&world, &in_model);
        const skel_matrix found = skel_pose_world_from_node(a.pose, skeleton, node, &world);
        assert_near(matrix_difference(&found, &expected), 0, 1e-5);
    }
}

TEST(placed_joints_land_there_and_the_others_follow) {
    for (uint64_t seed = 0, random = 0; seed < 20; random = ++seed) {
        scramble(&a, &random, seed & 1);
        scramble(&b, &random, seed & 2);
        skel_placed_joint placed[JOINTS / 3];
        for (int i = 0; i < JOINTS / 3; i++)
            placed[i] = (skel_placed_joint){18 - 3 * i, b.model_from_joint[18 - 3 * i]};
        skel_pose_copy(a.pose, out.pose);
        skel_pose_place_joints(out.pose, skeleton, placed, JOINTS / 3, c.model_from_joint);
        posed_update(&out);
        for (int i = 0; i < JOINTS; i++) {
            assert_near(matrix_difference(&out.model_from_joint[i], &c.model_from_joint[i]), 0, 1e-5);
            if (i % 3 == 0) assert_near(matrix_difference(&out.model_from_joint[i], &b.model_from_joint[i]), 0, 1e-4);
            if (i % 3)
                assert_near(transform_difference(skel_pose_joint(out.pose, i), skel_pose_joint(a.pose, i)), 0, 0);
        }
    }
}

TEST(a_branch_is_a_joint_and_its_descendants) {
    for (int top = 0; top < JOINTS; top++) {
        skel_mask *mask = skel_mask_create(skeleton, 0.25f, NULL);
        skel_mask_set_branch(mask, skeleton, top, 7);
        for (int joint = 0; joint < JOINTS; joint++) {
            int above = joint;
            while (above > top) above = skel_skeleton_node(skeleton, above).parent;
            assert_near(skel_mask_joint(mask, joint), above == top ? 1 : 0.25, 0);
        }
        skel_mask_free(mask);
    }
}

TEST(a_mix_is_the_weighted_mean_under_its_masks) {
    skel_mask *mask = skel_mask_create(skeleton, 0, NULL);
    skel_mask_set_joint(mask, 18, 0.5f);
    skel_mask_set_track(mask, 1, 1);
    for (int isa = 0; next_isa(&isa);) {
        fill(&a, 0.2, 1, 1, 0);
        fill(&b, 0.6 + 2 * PI, 3, 1, 4);
        fill(&out, 0.4, 10, 3, 8);
        const skel_layer layers[] = {{a.pose, 3, NULL}, {b.pose, 3, NULL}, {out.pose, 4, mask}, {a.pose, NAN, NULL}};
        skel_pose_mix(layers, 4, skeleton, out.pose);
        assert_joint(3, 0.4, 2, 1);
        assert_joint(18, 0.4, (3 + 9 + 20) / 8.0, (3 + 3 + 6) / 8.0);
        assert_floats_near(skel_pose_tracks(out.pose), 1e-5, 2, 4.4);
    }
    skel_mask_free(mask);
}

/* Turns about one axis, with either sign, and with a scale in only some. Their mean is that of the half angles. */
TEST(a_mix_of_any_number_of_poses_is_their_weighted_mean) {
    posed *const poses[] = {&a, &b, &c, &out};
    const double angles[] = {0.2, 1.1 + 2 * PI, -0.5, 0.7 + 2 * PI}, signs[] = {1, -1, 1, -1};
    const float places[] = {1, -2, 4, 3}, scales[] = {1, 1, 2.5f, 0.5f};
    uint64_t random = 1;
    for (int isa = 0; next_isa(&isa);) {
        for (int count = 1; count <= 70; count++) {
            for (int i = 0; i < 4; i++) fill(poses[i], angles[i], places[i], scales[i], places[i]);
            skel_layer layers[70];
            double total = 0, sine = 0, cosine = 0, x = 0, scale = 0;
            for (int i = 0; i < count; i++) {
                const int k = random_below(&random, 4);
                const float weight = (count - i) % 5 ? (float)random_between(&random, 0.1, 9) : 0;
                layers[i] = (skel_layer){poses[k]->pose, weight, NULL};
                total += weight, x += weight * places[k], scale += weight * scales[k];
                sine += weight * signs[k] * sin(angles[k] / 2), cosine += weight * signs[k] * cos(angles[k] / 2);
            }
            skel_pose_mix(layers, count, skeleton, out.pose);
            for (int joint = 0; joint < JOINTS; joint++)
                assert_joint(joint, 2 * atan2(sine, cosine), x / total, scale / total);
            assert_near(skel_pose_tracks(out.pose)[1], x / total, 1e-5);
        }
    }
}

TEST(without_weight_a_mix_is_at_rest) {
    skel_pose_reset(b.pose, skeleton);
    const float weights[] = {0, -1, NAN, 1e-30f, 1e38f, INFINITY};
    for (int isa = 0; next_isa(&isa);) {
        fill(&a, 1, 2, 3, 4);
        for (size_t i = 0; i < COUNT(weights); i++) {
            skel_pose_mix(&(skel_layer){a.pose, weights[i], NULL}, 1, skeleton, out.pose);
            assert_near(pose_difference(out.pose, weights[i] > 0 ? a.pose : b.pose, skeleton), 0, 1e-5);
            assert_near(skel_pose_tracks(out.pose)[1], weights[i] > 0 ? 4 : 1, 1e-5);
        }
        skel_pose_mix(NULL, 0, skeleton, out.pose);
        assert_near(pose_difference(out.pose, b.pose, skeleton), 0, 1e-5);
        skel_pose_blend(b.pose, a.pose, NAN, out.pose);
        assert_near(pose_difference(out.pose, b.pose, skeleton), 0, 1e-5);
    }
}

TEST(overriding_and_adding_keep_to_their_mask) {
    skel_mask *mask = skel_mask_create(skeleton, 0, NULL);
    skel_mask_set_joint(mask, 4, 1);
    skel_mask_set_joint(mask, 20, 0.5f);
    skel_mask_set_track(mask, 0, 0.5f);
    for (int isa = 0; next_isa(&isa);) {
        fill(&a, 0.2, 1, 1, 2);
        fill(&b, 1.0, 3, 2, 6);
        skel_pose_override(a.pose, &(skel_layer){b.pose, 1, mask}, out.pose);
        assert_joint(0, 0.2, 1, 1);
        assert_joint(4, 1.0, 3, 2);
        assert_joint(20, 0.6, 2, 1.5);
        assert_floats_near(skel_pose_tracks(out.pose), 1e-6, 4, 2);

        fill(&c, -0.3, 5, 3, 1);
        skel_pose_subtract(b.pose, a.pose, b.pose);
        skel_pose_add(c.pose, &(skel_layer){b.pose, 1, mask}, out.pose);
        assert_joint(0, -0.3, 5, 3);
        assert_joint(4, 0.5, 7, 4);
        assert_joint(20, 0.1, 6, 3.5);
        assert_floats_near(skel_pose_tracks(out.pose), 1e-6, 3, 1);
    }
    skel_mask_free(mask);
}

TEST(adding_a_difference_to_its_reference_gives_the_pose_back) {
    uint64_t random = 3;
    for (int isa = 0; next_isa(&isa);) {
        for (int round = 0; round < 8; round++) {
            scramble(&a, &random, round & 1);
            scramble(&b, &random, round & 2);
            skel_pose_subtract(a.pose, b.pose, c.pose);
            skel_pose_add(b.pose, &(skel_layer){c.pose, 1, NULL}, out.pose);
            assert_near(pose_difference(out.pose, a.pose, skeleton), 0, 1e-5);
            skel_pose_add(b.pose, &(skel_layer){c.pose, NAN, NULL}, out.pose);
            assert_near(pose_difference(out.pose, b.pose, skeleton), 0, 1e-5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_one_joint_leaves_the_others),
        cmocka_unit_test(a_node_in_the_world_is_the_product_of_its_ancestors),
        cmocka_unit_test(placed_joints_land_there_and_the_others_follow),
        cmocka_unit_test(a_branch_is_a_joint_and_its_descendants),
        cmocka_unit_test(a_mix_is_the_weighted_mean_under_its_masks),
        cmocka_unit_test(a_mix_of_any_number_of_poses_is_their_weighted_mean),
        cmocka_unit_test(without_weight_a_mix_is_at_rest),
        cmocka_unit_test(overriding_and_adding_keep_to_their_mask),
        cmocka_unit_test(adding_a_difference_to_its_reference_gives_the_pose_back),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
