/* Retargeting, at run time and when baking, and parts. */
#include "figure.h"

#include <skel/attachment.h>

static const figure dancer = {.legs = 1, .arms = 0.5f, .dances = true};
static const char *const first_file[] = {"0"};

static skel_matrix joint_of(const posed *now, figure of, int joint) {
    text name = {0};
    text_add(&name, "%s%s", of.prefix ? of.prefix : "", figure_joint_name(joint));
    const skel_matrix found = posed_node(now, name.chars);
    text_free(&name);
    return found;
}

/* A figure with no chest has its arm turned as the dance has it, but not in the same place. */
static void assert_dances(const skel_asset *asset, const skel_clip *clip, figure of) {
    posed now = posed_create(asset);
    assert_true(skel_clip_fits(clip, now.skeleton));
    for (int step = 0; step <= 7; step++) {
        skel_clip_sample(clip, (float)step / 7, now.pose);
        posed_update(&now);
        for (int joint = 0; joint < FIGURE_JOINTS; joint++) {
            if (of.no_chest && joint == CHEST) continue;
            skel_matrix found = joint_of(&now, of, joint), expected = figure_joint(of, joint, step / 7.0);
            for (int i = 0; i < 3 && of.no_chest && (joint == UPPER_ARM || joint == HAND); i++)
                found.rows[i][3] = expected.rows[i][3];
            assert_near(matrix_difference(&found, &expected), 0, 3e-3);
        }
        const skel_matrix spine = joint_of(&now, of, SPINE), arm = joint_of(&now, of, UPPER_ARM);
        if (of.no_chest) assert_near(distance_between(position_of(&spine), position_of(&arm)), hypot(0.2, 0.3), 1e-3);
    }
    posed_free(&now);
}

/* Both ways must give the dance as the target would have done it. */
static void check_retargeting(figure from, figure to, skel_retarget_options options) {
    skel_asset *source = figure_import(from), *target = figure_import(to);
    skel_retarget *retarget = skel_retarget_create(source, target, &options, NULL);
    skel_clip *clip = skel_clip_create_retargeted(skel_asset_clip(source, 0), "dance", retarget, NULL);
    assert_dances(target, clip, to);
    skel_clip_free(clip);
    skel_retarget_free(retarget);
    skel_asset_free(source), skel_asset_free(target);

    const skel_import_options baking = {.clip_files = first_file,
                                        .clip_file_count = 1,
                                        .retarget = {.enabled = true,
                                                     .pairs = options.pairs,
                                                     .pair_count = options.pair_count,
                                                     .align_bones = options.align_bones}};
    skel_asset *baked = figure_import_with(to, &from, baking, NULL, NULL);
    assert_dances(baked, skel_asset_clip(baked, skel_asset_clip_count(baked) - 1), to);
    skel_asset_free(baked);
}

TEST(a_dance_carries_over_to_other_proportions_axes_and_headings) {
    for (uint64_t seed = 0, random = 0; seed < 32; random = ++seed) {
        figure from = dancer, to = {.prefix = "rig:", .axes = seed + 100, .z_up = seed & 1, .dances = seed & 2};
        to.legs = (float)random_between(&random, 0.3, 3);
        to.arms = (float)random_between(&random, 0.1, 2);
        to.no_chest = (seed & 10) == 8;
        to.in_centimetres = seed % 3 == 0;
        from.in_centimetres = seed % 5 == 0;
        from.axes = seed;
        from.quarter_turns = random_below(&random, 4);
        to.quarter_turns = random_below(&random, 4);
        from.z_up = seed & 4;
        check_retargeting(from, to, (skel_retarget_options){0});
    }
}

TEST(one_rig_is_not_retargeted_though_a_first_key_is_all_it_has) {
    const figure target = {.legs = 1, .arms = 0.5f, .axes = 3};
    figure source = target;
    source.dances = source.no_skin = true;
    check_retargeting(source, target, (skel_retarget_options){0});
    figure scaled = target;
    scaled.in_centimetres = true;
    check_retargeting(source, scaled, (skel_retarget_options){0});
    source.no_skin = false;
    source.arm_droop = 0.8f;
    check_retargeting(source, target, (skel_retarget_options){0});
}

TEST(aligning_bones_bridges_a_t_pose_and_an_a_pose) {
    check_retargeting(dancer, (figure){.legs = 2, .arms = 1, .axes = 1, .arm_droop = 0.8f},
                      (skel_retarget_options){.align_bones = true});
}

TEST(a_prefix_that_the_joints_share_does_not_count) {
    check_retargeting(dancer, (figure){.prefix = "Bip01 ", .legs = 2, .arms = 1, .axes = 5},
                      (skel_retarget_options){0});
}

TEST(pairs_match_what_names_do_not) {
    const skel_joint_pair pairs[] = {{"hips", "Xhips"},           {"spine", "Xspine"}, {"chest", "Xchest"},
                                     {"upper_arm", "Xupper_arm"}, {"hand", "Xhand"},   {"thigh", "Xthigh"},
                                     {"foot", "Xfoot"},           {"tail", "Xhips"}};
    const figure renamed = {.prefix = "X", .legs = 2, .arms = 1};
    check_retargeting(dancer, renamed, (skel_retarget_options){.pairs = pairs, .pair_count = 7});

    skel_asset *source = figure_import(dancer), *target = figure_import(renamed);
    skel_error error;
    assert_null(skel_retarget_create(source, target, NULL, &error));
    assert_contains(error.message, "none of the 7 joints has a namesake");
    assert_null(
        skel_retarget_create(source, target, &(skel_retarget_options){.pairs = pairs, .pair_count = 8}, &error));
    assert_contains(error.message, "the source has no joint \"tail\"");
    skel_retarget *partial =
        skel_retarget_create(source, target, &(skel_retarget_options){.pairs = pairs, .pair_count = 1}, NULL);
    assert_int_equal(skel_retarget_source_joint(partial, 0), 0);
    assert_int_equal(skel_retarget_source_joint(partial, 1), SKEL_NONE);
    skel_retarget_free(partial);
    partial = skel_retarget_create(target, target, NULL, NULL);
    assert_null(skel_clip_create_retargeted(skel_asset_clip(source, 0), "", partial, &error));
    assert_contains(error.message, "is for another skeleton");
    skel_retarget_free(partial);
    skel_asset_free(source), skel_asset_free(target);
}

TEST(a_reference_stands_in_for_a_missing_bind_pose) {
    const figure to = {.legs = 2, .arms = 1, .axes = 5};
    const figure files[] = {{.legs = 1, .arms = 0.5f, .dances = true, .no_skin = true},
                            {.legs = 1, .arms = 0.5f, .no_skin = true}};
    skel_asset *source = figure_import(files[0]), *standing = figure_import(files[1]), *target = figure_import(to);
    posed reference = posed_create(standing);
    skel_retarget *retarget =
        skel_retarget_create(source, target, &(skel_retarget_options){.source_reference = reference.pose}, NULL);
    skel_clip *clip = skel_clip_create_retargeted(skel_asset_clip(source, 0), "dance", retarget, NULL);
    assert_dances(target, clip, to);
    skel_clip_free(clip);
    skel_retarget_free(retarget);
    posed_free(&reference);
    skel_asset_free(source), skel_asset_free(standing), skel_asset_free(target);

    skel_import_options options = {.clip_files = first_file, .clip_file_count = 1, .retarget.enabled = true};
    text warnings = {0};
    skel_asset_free(figure_import_with(to, files, options, &warnings, NULL));
    assert_contains(text_chars(&warnings), "no skin to give a bind pose");
    text_free(&warnings);
    options.retarget.reference_file = "1";
    skel_asset *baked = figure_import_with(to, files, options, &warnings, NULL);
    assert_string_equal(text_chars(&warnings), "");
    assert_dances(baked, skel_asset_clip(baked, 0), to);
    skel_asset_free(baked);
}

TEST(steps_stay_steps) {
    const figure to = {.legs = 2, .arms = 1, .axes = 4, .no_chest = true},
                 from = {.legs = 1, .arms = 1, .dances = true, .jumps = true};
    const skel_import_options options = {.clip_files = first_file, .clip_file_count = 1, .retarget.enabled = true};
    skel_asset *baked = figure_import_with(to, &from, options, NULL, NULL);
    for (int key = 0; key < 2; key++) {
        const skel_matrix foot = figure_joint(to, FOOT, key);
        assert_node_at(baked, key ? 1 : 0.999, "foot", 2e-3, foot.rows[0][3], foot.rows[1][3], foot.rows[2][3]);
    }
    skel_asset_free(baked);
}

TEST(baking_lists_the_joints_with_no_match) {
    const skel_import_options options = {.clip_files = first_file, .clip_file_count = 1, .retarget.enabled = true};
    text warnings = {0};
    skel_error error;
    skel_asset_free(
        figure_import_with((figure){.legs = 2, .arms = 1, .no_chest = true}, &dancer, options, &warnings, NULL));
    assert_contains(text_chars(&warnings), "joints of this file found no match: chest\n");
    assert_null(figure_import_with((figure){.prefix = "X", .legs = 2, .arms = 1}, &dancer, options, NULL, &error));
    assert_contains(error.message, "none of the nodes that it animates has a namesake");
    text_free(&warnings);
}

/* ---- Parts ---- */

static void assert_has_joints_as_vertices(const posed *skinned, figure of, double time) {
    for (int joint = 0; joint < FIGURE_JOINTS; joint++) {
        const skel_matrix at = figure_joint(of, joint, time);
        assert_int_equal(posed_has_vertex(skinned, at.rows[0][3], at.rows[1][3], at.rows[2][3], 2e-3), joint != CHEST);
    }
}

TEST(a_part_shares_the_characters_pose) {
    const figure hero = {.prefix = "rig:", .legs = 1, .arms = 0.5f, .axes = 2, .dances = true};
    const figure armour = {.legs = 1, .arms = 0.5f, .axes = 2, .no_chest = true, .z_up = true};
    skel_asset *character = figure_import(hero), *piece = figure_import(armour);
    posed body = posed_create(character), worn = posed_create(piece);
    skel_attachment *attachment = skel_attachment_create(worn.skeleton, body.skeleton, NULL, NULL);
    posed_play(&body, 0, 0.6);
    skel_attachment_matrices(attachment, body.model_from_joint, worn.model_from_joint);
    posed_skin(&worn, 0);
    assert_has_joints_as_vertices(&worn, hero, 0.6);
    skel_attachment_free(attachment);
    posed_free(&body), posed_free(&worn);
    skel_asset_free(character), skel_asset_free(piece);

    skel_asset *dressed = figure_import_with(
        hero, &armour, (skel_import_options){.attached_files = first_file, .attached_file_count = 1}, NULL, NULL);
    body = posed_create(dressed);
    assert_int_equal(skel_skeleton_joint_count(body.skeleton), FIGURE_JOINTS);
    posed_play(&body, 0, 0.6);
    posed_skin(&body, 1);
    assert_has_joints_as_vertices(&body, hero, 0.6);
    posed_free(&body);
    skel_asset_free(dressed);
}

static skel_asset *import_nodes(const char *nodes, const char *track) {
    dae file = {0};
    text_add(&file.nodes, "%s", nodes);
    dae_add_channel(&file, (dae_channel){.target = "other/visibility", .times = "0 1", .values = "0 1"});
    dae_add_channel(&file, (dae_channel){.target = track, .times = "0 1", .values = "0 1"});
    return dae_import(&file, NULL);
}

TEST(a_pieces_own_joints_follow_their_parents_and_tracks_go_by_name) {
    skel_asset *character = import_nodes(
        "<node id='other'/><node id='Head' type='JOINT'><translate>0 2 0</translate></node>", "Head/visibility");
    skel_asset *hat =
        import_nodes("<node id='head' type='JOINT'><node id='plume' type='JOINT'><translate>1 0 0</translate>"
                     "</node></node><node id='other'/>",
                     "plume/visibility");
    skel_asset *stranger = figure_import(dancer);
    posed body = posed_create(character), worn = posed_create(hat);
    skel_attachment *attachment = skel_attachment_create(worn.skeleton, body.skeleton, NULL, NULL);
    assert_int_equal(skel_attachment_node(attachment, 1), SKEL_NONE);
    posed_play(&body, 0, 0.25);
    skel_attachment_matrices(attachment, body.model_from_joint, worn.model_from_joint);
    skel_attachment_tracks(attachment, skel_pose_tracks(body.pose), skel_pose_tracks(worn.pose));
    assert_floats_near(position_of(&worn.model_from_joint[1]).xyz, 0, 1, 2, 0);
    assert_near(skel_pose_tracks(worn.pose)[skel_skeleton_find_track(worn.skeleton, "other.visibility")], 0.25, 1e-3);
    assert_near(skel_pose_tracks(worn.pose)[skel_skeleton_find_track(worn.skeleton, "plume.visibility")], 1, 0);

    skel_error error;
    assert_null(skel_attachment_create(worn.skeleton, skel_asset_skeleton(stranger), NULL, &error));
    assert_contains(error.message, "none of the 2 joints");
    skel_attachment_free(attachment);
    posed_free(&body), posed_free(&worn);
    skel_asset_free(character), skel_asset_free(hat), skel_asset_free(stranger);
}

static void assert_hips_height(const skel_asset *asset, const skel_clip *clip, double expected) {
    posed now = posed_create(asset);
    skel_clip_sample(clip, 0.5f, now.pose);
    posed_update(&now);
    assert_near(posed_node(&now, "hips").rows[1][3], expected, 3e-3);
    posed_free(&now);
}

/* The foot is lowest at the dance's start, with the leg raised by 0.4 radians. That is taken for a sunk rig's ground.
 */
TEST(a_rig_bound_with_its_hips_at_the_origin_keeps_its_feet_on_the_ground) {
    for (int sunk = 1; sunk < 4; sunk++) {
        figure from = dancer;
        const figure to = {.legs = 2, .arms = 1, .axes = 7, .is_sunk = sunk & 2, .dances = true};
        from.is_sunk = sunk & 1;
        const double expected = 2 * (1 + (to.is_sunk - from.is_sunk) * (1 - cos(0.4)));
        skel_asset *source = figure_import(from), *target = figure_import(to);
        skel_retarget *retarget = skel_retarget_create(source, target, NULL, NULL);
        skel_clip *clip = skel_clip_create_retargeted(skel_asset_clip(source, 0), "dance", retarget, NULL);
        assert_hips_height(target, clip, expected);

        const skel_import_options baking = {.clip_files = first_file, .clip_file_count = 1, .retarget.enabled = true};
        skel_asset *baked = figure_import_with(to, &from, baking, NULL, NULL);
        assert_hips_height(baked, skel_asset_clip(baked, 1), expected);
        skel_clip_free(clip);
        skel_retarget_free(retarget);
        skel_asset_free(source), skel_asset_free(target), skel_asset_free(baked);
    }
}

/* Joint i has the place in model space that it has in a chain. In a fan, it hangs from the first and so spans i. */
static skel_asset *rope(int count, bool is_fan) {
    dae file = {0};
    for (int i = 0; i < count; i++)
        text_add(&file.nodes, "<node id='j%d' type='JOINT'><translate sid='t'>0 %d 0</translate>%s", i,
                 is_fan ? i : i > 0, is_fan && i ? "</node>" : "");
    for (int i = 0; i < (is_fan ? 1 : count); i++) text_add(&file.nodes, "</node>");
    return dae_import(&file, NULL);
}

TEST(rigs_so_unlike_that_a_pose_would_take_quadratic_time_are_refused) {
    for (int count = 250; count <= 260; count += 10) {
        skel_asset *const rigs[] = {rope(count, false), rope(count, true)};
        skel_error error = {0};
        skel_retarget *retarget = skel_retarget_create(rigs[0], rigs[1], NULL, &error);
        assert_int_equal(retarget != NULL, count / 2 <= 128);
        assert_int_equal(error.code, retarget ? SKEL_ERROR_NONE : SKEL_ERROR_LIMIT);
        skel_retarget_free(retarget);
        skel_asset_free(rigs[0]), skel_asset_free(rigs[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dance_carries_over_to_other_proportions_axes_and_headings),
        cmocka_unit_test(one_rig_is_not_retargeted_though_a_first_key_is_all_it_has),
        cmocka_unit_test(aligning_bones_bridges_a_t_pose_and_an_a_pose),
        cmocka_unit_test(a_prefix_that_the_joints_share_does_not_count),
        cmocka_unit_test(pairs_match_what_names_do_not),
        cmocka_unit_test(a_reference_stands_in_for_a_missing_bind_pose),
        cmocka_unit_test(steps_stay_steps),
        cmocka_unit_test(baking_lists_the_joints_with_no_match),
        cmocka_unit_test(a_part_shares_the_characters_pose),
        cmocka_unit_test(a_pieces_own_joints_follow_their_parents_and_tracks_go_by_name),
        cmocka_unit_test(a_rig_bound_with_its_hips_at_the_origin_keeps_its_feet_on_the_ground),
        cmocka_unit_test(rigs_so_unlike_that_a_pose_would_take_quadratic_time_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
