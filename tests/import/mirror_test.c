/* A recipe's "mirror". */
#include "strider.h"
#include "support/converted.h"
#include "support/joints.h"

#include <skel/player.h>

#define BOTH_SIDES                                                                                                     \
    "{'model': 'strider.glb', 'clips': [{'name': 'twice', 'mirror': 'once'}, {'name': 'once', 'mirror': 'stride'},"    \
    "{'take': 'stride', 'events': {'name': 'shout', 'at': 0.25}, 'root': 'yaw'}]}"

enum { TWICE, ONCE, ORIGINAL };

static const strider sidestep = {2, 1, 1, .duty = 0.6, .phase = 0.1, .velocity = {1, 0.5}};

/* Every vertex of one clip must be where the other has its image. Those of a triangle are not symmetric themselves, so
 * this carries points of the bind pose along with the joints. */
static point carried(posed *now, int clip, double time, const char *joint, const skel_matrix *bound, point at) {
    skel_matrix joint_from_model;
    skel_matrix_invert(bound, &joint_from_model);
    skel_matrix_apply(&joint_from_model, at.xyz, at.xyz);
    play(now, clip, time);
    return point_of(now, joint, at.xyz[0], at.xyz[1], at.xyz[2]);
}

static void assert_mirrored(posed *now, int axis, uint64_t *random) {
    static const char *const twins[][2] = {{"hips", "hips"},        {"head", "head"},   {"arm0", "arm1"},
                                           {"hand1", "hand0"},      {"knee2", "knee3"}, {"toe1", "toe0"},
                                           {"control3", "control2"}};
    posed rest = posed_create(now->asset);
    for (size_t i = 0; i < COUNT(twins); i++) {
        const skel_matrix own = posed_node(&rest, twins[i][0]), other = posed_node(&rest, twins[i][1]);
        point at, image;
        for (int k = 0; k < 3; k++) at.xyz[k] = own.rows[k][3] + (float)random_between(random, -0.05, 0.05);
        image = at;
        image.xyz[axis] *= -1;
        const double time = random_between(random, 0, 1);
        at = carried(now, ORIGINAL, time, twins[i][0], &own, at);
        at.xyz[axis] *= -1;
        assert_floats_near(carried(now, ONCE, time, twins[i][1], &other, image).xyz, 2e-3, at.xyz[0], at.xyz[1],
                           at.xyz[2]);
    }
    posed_free(&rest);
}

TEST(each_side_moves_as_the_other_did_whatever_the_axes) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        strider plan = sidestep;
        plan.axes = seed;
        plan.has_no_mesh = seed % 4 == 3;
        save_strider("strider.glb", plan);
        posed *now = load_recipe(BOTH_SIDES, OPTIONS(.hand = seed % 3 ? SKEL_HAND_RIGHT : SKEL_HAND_LEFT));
        assert_no_warning();
        assert_mirrored(now, 0, &(uint64_t){seed});
    }
}

TEST(an_entry_inside_another_is_mirrored_and_is_no_clip_itself) {
    save_strider("strider.glb", sidestep);
    posed *now = load_recipe("{'model': 'strider.glb', 'clips': [{'name': 'twice', 'mirror': {'mirror': {}}},"
                             "{'name': 'once', 'mirror': {'name': 'stride', 'events': {'name': 'shout', 'at': 0.25}}},"
                             "{'take': 'stride'}]}",
                             NULL);
    assert_int_equal(skel_asset_clip_count(now->asset), 3);
    assert_mark(skel_asset_clip(now->asset, ONCE), SKEL_MARK_EVENT, 0, "shout", 0.25f, 0.25f);
    assert_string_equal(skel_clip_mark(skel_asset_clip(now->asset, TWICE), SKEL_MARK_CONTACT, 0).name, "ankle0");
    assert_mirrored(now, 0, &(uint64_t){4});
}

TEST(a_rig_that_faces_along_x_is_mirrored_across_z) {
    save_strider("strider.glb", sidestep);
    assert_mirrored(load_recipe(BOTH_SIDES, OPTIONS(.facing = SKEL_AXIS_X)), 2, &(uint64_t){1});
}

TEST(a_baked_model_and_a_conversion_are_mirrored_alike) {
    strider plan = sidestep;
    plan.axes = 5;
    save_strider("strider.glb", plan);
    save_json("hero.json", BOTH_SIDES);
    assert_mirrored(convert_path("hero.json", NULL, NULL)->now, 0, &(uint64_t){2});
    save_asset("strider.glb", load_path("strider.glb", NULL)->asset);
    assert_mirrored(load_path("hero.json", NULL), 0, &(uint64_t){3});
}

TEST(mirroring_twice_gives_the_clip_back) {
    strider plan = sidestep;
    plan.axes = 7;
    save_strider("strider.glb", plan);
    posed *now = load_recipe(BOTH_SIDES, NULL);
    const size_t size = (size_t)skel_skeleton_joint_count(now->skeleton) * sizeof(skel_matrix);
    posed other = posed_create(now->asset);
    for (int step = 0; step <= 10; step++) {
        posed_play(now, TWICE, step / 10.0);
        posed_play(&other, ORIGINAL, step / 10.0);
        assert_memory_equal(now->model_from_joint, other.model_from_joint, size);
    }
    posed_free(&other);
}

TEST(contacts_and_the_treadmill_change_sides_and_events_stay) {
    strider plan = sidestep;
    plan.is_in_place = true;
    save_strider("strider.glb", plan);
    for (int is_stored = 0; is_stored < 2; is_stored++) {
        if (is_stored) save_asset("strider.glb", load_path("strider.glb", NULL)->asset);
        const skel_asset *asset = load_recipe(BOTH_SIDES, NULL)->asset;
        const skel_clip *once = skel_asset_clip(asset, ONCE);
        const skel_mark first = skel_clip_mark(skel_asset_clip(asset, ORIGINAL), SKEL_MARK_CONTACT, 0);
        assert_string_equal(first.name, "ankle0");
        assert_mark(once, SKEL_MARK_CONTACT, 0, "ankle1", first.from_seconds, first.to_seconds);
        assert_mark(once, SKEL_MARK_SYNC, 0, "ankle1", first.from_seconds, first.from_seconds);
        assert_mark(skel_asset_clip(asset, TWICE), SKEL_MARK_SYNC, 0, "ankle0", first.from_seconds, first.from_seconds);
        assert_mark(once, SKEL_MARK_EVENT, 0, "shout", 0.25f, 0.25f);
        float treadmill[2];
        skel_clip_treadmill(once, treadmill);
        assert_floats_near(treadmill, 0.01, -1, 0.5);
    }
}

TEST(sync_marks_that_name_a_side_change_it) {
    save_strider("strider.glb", sidestep);
    const posed *now = load_recipe("{'model': 'strider.glb', 'clips': [{'name': 'a', 'mirror': 'b'}, {'name': 'b', "
                                   "'sync': [{'name': 'heelLeft', 'at': 0}, {'name': 'r_toe', 'at': 0.5},"
                                   "{'name': 'roll', 'at': 1}]}]}",
                                   NULL);
    const skel_clip *image = skel_asset_clip(now->asset, 0);
    assert_mark(image, SKEL_MARK_SYNC, 0, "heelRight", 0, 0);
    assert_mark(image, SKEL_MARK_SYNC, 1, "l_toe", 0.5f, 0.5f);
    assert_mark(image, SKEL_MARK_SYNC, 2, "roll", 1, 1);
}

/* Past an eighth of the memory limit, a file's keys are dropped and read again. */
TEST(a_clip_of_a_file_that_is_read_twice_is_mirrored_and_keeps_its_notes) {
    for (int i = 0; i < 24; i++) {
        char path[32];
        snprintf(path, sizeof path, "takes/%02d.glb", i);
        save_strider(path, sidestep);
    }
    save_json("hero.json", "{'model': 'takes/00.glb', 'clips': [{'file': 'takes/*'}, {'name': 'image', 'mirror': '23'},"
                           "{'file': 'takes/23.glb', 'from': 0.5, 'events': {'name': 'shout', 'at': 0.25}}]}");
    skel_asset *roomy = skel_import("hero.json", NULL, NULL);
    assert_mark(skel_asset_find_clip(roomy, "image"), SKEL_MARK_EVENT, 0, "shout", 0.25f, 0.25f);
    const skel_asset *tight = load_path("hero.json", OPTIONS(.memory_limit = 4 << 20))->asset;
    assert_int_equal(skel_asset_size(tight), skel_asset_size(roomy));
    assert_memory_equal(skel_asset_bytes(tight), skel_asset_bytes(roomy), skel_asset_size(roomy));
    skel_asset_free(roomy);
}

/* It is bound with one hand closed, and with a scarf over one shoulder. */
TEST(a_rig_that_is_symmetric_but_for_details_is_mirrored) {
    const posed *now = load_recipe("{'model': '" FIXTURES "/character/character.dae', 'clips': [{'name': 'image', "
                                   "'mirror': 'walk'}, {'file': '" FIXTURES "/character/walk.dae'}]}",
                                   NULL);
    assert_warned("joint \"scarf_back_1\" has no mirror image");
    assert_null(strstr(last_warnings(), "index"));
    assert_string_equal(skel_clip_mark(skel_asset_clip(now->asset, 0), SKEL_MARK_SYNC, 0).name, "foot_r");
}

TEST(a_lopsided_rig_is_refused) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 1");
    gltf_floats(&file, 3, "0 0 0  0 1 0");
    save_glb("crane.glb", &file,
             "'nodes':[{'name':'base','children':[1,2]},{'name':'jib','translation':[3,1,1]},"
             "{'name':'cab','translation':[1,2,-3]}],"
             "'animations':[{'name':'lift','samplers':[{'input':0,'output':1}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    save_json("hero.json", "{'model': 'crane.glb', 'clips': [{}, {'name': 'other', 'mirror': 'lift'}]}");
    assert_refused(refuse_path("hero.json", NULL), SKEL_ERROR_DATA, "clips[1].mirror: the rig is not symmetric");
}

/* Plays two layers side by side, on clips that are mirrored when baking. */
static void assert_layers_play_alike(const char *first, const char *second) {
    skel_asset *assets[2];
    skel_player *players[2];
    for (int i = 0; i < 2; i++) {
        text json = {0};
        text_add(&json,
                 "{'model': 'strider.glb', 'clips': [{'name': 'image', 'mirror': 'stride'}, {'take': 'stride', "
                 "'events': {'name': 'shout', 'at': 0.25}}],"
                 "'graph': {'parameters': {'x': -0.6, 'z': 0.4}, 'layers': %s}}",
                 i ? second : first);
        save_json("hero.json", json.chars);
        text_free(&json);
        skel_error error;
        if (!(assets[i] = skel_import("hero.json", NULL, &error))) fail_msg("%s", error.message);
        players[i] = skel_player_create(assets[i], &(skel_player_options){.graph = skel_asset_graph(assets[i])});
    }
    for (int step = 0; step < 50; step++) {
        for (int i = 0; i < 2; i++) skel_player_update(players[i], 0.03f);
        for (int joint = 0; joint < skel_skeleton_joint_count(skel_asset_skeleton(assets[0])); joint++)
            assert_near(
                matrix_difference(&skel_player_matrices(players[0])[joint], &skel_player_matrices(players[1])[joint]),
                0, 3e-3);
        const skel_root_motion motion = skel_player_root_motion(players[0]),
                               other = skel_player_root_motion(players[1]);
        assert_floats_near(motion.translation, 1e-3, other.translation[0], other.translation[1], other.translation[2]);
        skel_passed_event event;
        assert_int_equal(skel_player_next_event(players[0], &event), skel_player_next_event(players[1], &event));
    }
    for (int i = 0; i < 2; i++) skel_player_free(players[i]), skel_asset_free(assets[i]);
}

TEST(a_mirrored_node_plays_as_the_baked_image_does) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        strider plan = sidestep;
        plan.axes = seed;
        plan.is_in_place = seed & 1;
        save_strider("strider.glb", plan);
        assert_layers_play_alike("{'clip': 'stride', 'mirror': true}", "{'clip': 'image'}");
        assert_layers_play_alike("{'mix': [{'clip': 'stride', 'mirror': true}], 'mirror': true}", "{'clip': 'stride'}");
        assert_layers_play_alike("{'blend': ['stride', {'clip': 'stride', 'mirror': true}], 'velocity': ['x', 'z']}",
                                 "{'blend': ['stride', 'image'], 'velocity': ['x', 'z']}");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(each_side_moves_as_the_other_did_whatever_the_axes),
        test_in_folder(an_entry_inside_another_is_mirrored_and_is_no_clip_itself),
        test_in_folder(a_rig_that_faces_along_x_is_mirrored_across_z),
        test_in_folder(a_baked_model_and_a_conversion_are_mirrored_alike),
        test_in_folder(mirroring_twice_gives_the_clip_back),
        test_in_folder(contacts_and_the_treadmill_change_sides_and_events_stay),
        test_in_folder(sync_marks_that_name_a_side_change_it),
        test_in_folder(a_clip_of_a_file_that_is_read_twice_is_mirrored_and_keeps_its_notes),
        test_in_folder(a_rig_that_is_symmetric_but_for_details_is_mirrored),
        test_in_folder(a_lopsided_rig_is_refused),
        test_in_folder(a_mirrored_node_plays_as_the_baked_image_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
