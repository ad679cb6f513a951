/* Poses, blending and the skeleton, on every instruction set. */
#include "support/posed.h"
#include "support/rigs.h"

static void assert_same_transform(skel_transform found, skel_transform expected) {
    const skel_matrix a = skel_matrix_from_transform(&found), b = skel_matrix_from_transform(&expected);
    for (int i = 0; i < 12; i++) assert_near(a.rows[i / 4][i % 4], b.rows[i / 4][i % 4], 2e-6);
}

/* Blends the floats of two transforms, with the rotations on the same side, and normalises. */
static skel_transform blended(skel_transform a, skel_transform b, float weight) {
    float dot = 0, squares = 0, *out = (float *)&a;
    for (int i = 0; i < 4; i++) dot += a.rotation[i] * b.rotation[i];
    for (int i = 0; i < 13; i++)
        out[i] = (1 - weight) * out[i] + (i < 4 && dot < 0 ? -weight : weight) * ((float *)&b)[i];
    for (int i = 0; i < 4; i++) squares += out[i] * out[i];
    for (int i = 0; i < 4; i++) out[i] /= sqrtf(squares);
    return a;
}

static void check_blend(skel_pose *a, const skel_pose *b, int joint_count, float weight) {
    skel_transform expected[40];
    for (int i = 0; i < joint_count; i++) expected[i] = blended(skel_pose_joint(a, i), skel_pose_joint(b, i), weight);
    skel_pose_blend(a, b, weight, a);
    for (int i = 0; i < joint_count; i++) assert_same_transform(skel_pose_joint(a, i), expected[i]);
}

TEST(blends_match_arithmetic_with_and_without_scale) {
    const int counts[] = {1, 7, 16, 17, 33};
    for (uint64_t round = 0; round < 4 * COUNT(counts); round++) {
        const int count = counts[round / 4];
        dae first = random_rig((rig_recipe){.seed = round, .joint_count = count, .scales = round & 1});
        dae second = random_rig((rig_recipe){.seed = round + 99, .joint_count = count, .scales = round & 2});
        const skel_import_options loose = {.tolerance = 0.01f};
        skel_asset *assets[] = {dae_import(&first, &loose), dae_import(&second, &loose)};
        posed a = posed_create(assets[0]), b = posed_create(assets[1]);
        for (int isa = 0; next_isa(&isa);) {
            for (int quarter = 0; quarter <= 4; quarter++) {
                posed_play(&a, 0, 0.3);
                posed_play(&b, 0, 1.1);
                check_blend(a.pose, b.pose, count, (float)quarter / 4);
            }
        }
        posed_free(&a);
        posed_free(&b);
        for (int i = 0; i < 2; i++) skel_asset_free(assets[i]);
    }
}

static skel_asset *two_joints(const char *child_name, const char *target, const char *values) {
    dae file = {0};
    text_add(&file.nodes,
             "<node id='root'><translate sid='t'>0 0 0</translate><scale sid='s'>1 1 1</scale>"
             "<node id='%s' type='JOINT'><translate>1 0 0</translate></node></node>",
             child_name);
    dae_add_channel(&file, (dae_channel){.target = target, .times = "0 1", .values = values});
    return dae_import(&file, NULL);
}

TEST(a_clip_plays_on_another_asset_with_the_same_joints) {
    skel_asset *own = two_joints("tip", "root/t.X", "0 4"), *scaled = two_joints("tip", "root/s.X", "1 5");
    skel_asset *other = two_joints("toe", "root/t.X", "0 4");
    posed now = posed_create(own);
    assert_true(skel_clip_fits(skel_asset_clip(scaled, 0), now.skeleton));
    assert_false(skel_clip_fits(skel_asset_clip(other, 0), now.skeleton));

    skel_clip_sample(skel_asset_clip(scaled, 0), 0.5f, now.pose);
    assert_floats_near(skel_pose_joint(now.pose, 0).scale, 1e-5, 3, 1, 1);
    /* No scale may linger from the clip before. */
    posed_play(&now, 0, 0.5);
    assert_near(posed_node(&now, "tip").rows[0][3], 3, 1e-5);
    skel_pose_reset(now.pose, now.skeleton);
    assert_floats_near(skel_pose_joint(now.pose, 0).translation, 0, 0, 0, 0);

    posed_free(&now);
    skel_asset_free(own);
    skel_asset_free(scaled);
    skel_asset_free(other);
}

TEST(tracks_are_sampled_and_blended_with_the_pose) {
    enum { NODES = 19 };
    dae file = {0};
    for (int i = 0; i < NODES; i++) {
        text target = {0};
        text_add(&file.nodes, "<node id='n%d'/>", i);
        text_add(&target, "n%d/visibility", i);
        dae_add_channel(&file, (dae_channel){.target = target.chars, .times = "0 1", .values = i % 3 ? "0 1" : "1 1"});
        text_free(&target);
    }
    skel_asset *asset = dae_import(&file, NULL);
    posed a = posed_create(asset), b = posed_create(asset);
    assert_int_equal(skel_skeleton_find_track(a.skeleton, "n18.visibility"), 18);
    for (int isa = 0; next_isa(&isa);) {
        posed_play(&a, 0, 0.2);
        posed_play(&b, 0, 1);
        skel_pose_blend(a.pose, b.pose, 0.25f, a.pose);
        for (int i = 0; i < NODES; i++) assert_near(skel_pose_tracks(a.pose)[i], i % 3 ? 0.4 : 1, 1e-4);
    }
    posed_free(&a);
    posed_free(&b);
    skel_asset_free(asset);
}

TEST(joints_come_first_and_scenery_is_not_posed) {
    dae file = {0};
    text_add(&file.nodes,
             "<node id='rock'><translate>9 0 0</translate></node>"
             "<node id='a'><translate sid='t'>0 0 0</translate><node id='b'><node id='d' type='JOINT'/></node>"
             "<node id='c' type='JOINT'><node id='hat'><translate>0 2 0</translate><node id='feather'>"
             "<translate>0 0 3</translate></node></node></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/t.X", .times = "0 1", .values = "0 1"});
    skel_asset *asset = dae_import(&file, NULL);
    const skel_skeleton *skeleton = skel_asset_skeleton(asset);
    const char *const names[] = {"a", "b", "c", "d", "rock", "hat", "feather"};
    const int parents[] = {-1, 0, 0, 1, -1, 2, 5}, joints[] = {0, 1, 2, 3, -1, 2, 2};
    assert_int_equal(skel_skeleton_joint_count(skeleton), 4);
    assert_int_equal(skel_skeleton_node_count(skeleton), COUNT(names));
    for (int i = 0; i < (int)COUNT(names); i++) {
        const skel_node node = skel_skeleton_node(skeleton, i);
        assert_string_equal(node.name, names[i]);
        assert_true(node.parent == parents[i] && node.joint == joints[i]);
    }
    assert_node_at(asset, 0.5, "feather", 1e-5, 0.5, 2, 3);
    assert_node_at(asset, 0.5, "rock", 0, 9, 0, 0);
    skel_asset_free(asset);
}

TEST(an_unknown_instruction_set_is_refused) {
    assert_true(skel_isa_select("baseline"));
    assert_false(skel_isa_select("sse9"));
    assert_string_equal(skel_isa_name(), "baseline");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_match_arithmetic_with_and_without_scale),
        cmocka_unit_test(a_clip_plays_on_another_asset_with_the_same_joints),
        cmocka_unit_test(tracks_are_sampled_and_blended_with_the_pose),
        cmocka_unit_test(joints_come_first_and_scenery_is_not_posed),
        cmocka_unit_test(an_unknown_instruction_set_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
