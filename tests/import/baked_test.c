/* A .skel file as the source of another load. fixtures/format/lamp.dae says what the lamp's numbers follow from. */
#include "support/joints.h"
#include "support/loaded.h"
#include "support/rigs.h"

#define LAMP FIXTURES "/format/lamp-v1.skel"

/* With Z times `hand`. */
static void assert_lamp_nods(posed *now, int instance, double hand) {
    for (int i = 0; i <= 4; i++) {
        const double u = i / 4.0, angle = acos(0) * u * u * (3 - 2 * u);
        play(now, 0, 1 + 2 * u);
        posed_skin(now, instance);
        assert_vertex(now, u - (1 + u) * sin(angle), 1 + (1 + u) * cos(angle), hand * u);
        assert_near(track_value(now, "bulb.color.r"), 1 - u / 2, 1e-3);
    }
}

TEST(baking_again_keeps_morphs_and_tracks) {
    assert_lamp_nods(load_path(LAMP, OPTIONS(.compact = true)), 0, 1);
    assert_lamp_nods(load_path(FIXTURES "/format/lamp-compact-v1.skel", OPTIONS(.tolerance = 1e-4f)), 0, 1);
}

TEST(changing_the_hand_mirrors_morphs_too) {
    assert_lamp_nods(load_path(LAMP, OPTIONS(.hand = SKEL_HAND_LEFT)), 0, -1);
}

TEST(an_attached_morph_follows_its_namesake) {
    posed *now = load_path(LAMP, OPTIONS(.attached_files = (const char *[]){LAMP}, .attached_file_count = 1));
    assert_int_equal(skel_asset_instance_count(now->asset), 2);
    assert_lamp_nods(now, 1, 1);
}

TEST(the_importer_reads_compact_keys_as_the_runtime_does) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        dae file = random_rig((rig_recipe){.seed = seed, .joint_count = 20});
        skel_asset *compact = dae_import(&file, OPTIONS(.tolerance = 0.01f, .compact = true));
        skel_asset *again = skel_import_memory("again.skel", skel_asset_bytes(compact), skel_asset_size(compact),
                                               OPTIONS(.tolerance = 1e-4f), NULL);
        posed a = posed_create(compact), b = posed_create(again);
        for (int step = 0; step < 20; step++) {
            posed_play(&a, 0, step * 0.07);
            posed_play(&b, 0, step * 0.07);
            for (int joint = 0; joint < skel_skeleton_joint_count(a.skeleton); joint++)
                assert_near(
                    distance_between(position_of(&a.model_from_joint[joint]), position_of(&b.model_from_joint[joint])),
                    0, 5e-4);
        }
        posed_free(&a), posed_free(&b);
        skel_asset_free(compact), skel_asset_free(again);
    }
}

static void expect_frames(void *calls, const skel_keys *keys) {
    const int joint = (*(int *)calls)++;
    assert_int_equal(keys->joint, joint);
    assert_int_equal(keys->count, 3);
    assert_floats_near(keys->times, 0, 0, 1, 2);
    assert_int_equal(keys->jump_count, joint == 0);
    if (joint == 0) assert_floats_near(keys->jumps, 0, 1);
}

/* The nodes that place the mesh would be rounded anew if it were baked again. */
TEST(asking_for_its_keys_leaves_the_asset_as_the_file_has_it) {
    dae file = {0};
    dae_triangles(&file, "g", "0 0 0 1 0 0 0 1 0", NULL);
    text_add(&file.nodes, "<node id='a'><translate sid='t'>0 0 0</translate><node id='b'><translate sid='t'>0 0 0"
                          "</translate><node><rotate>1 2 3 40</rotate><scale>1 2 3</scale><node><rotate>3 1 2 50"
                          "</rotate><instance_geometry url='#g'/></node></node></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/t.X", .times = "1 2 2 3", .values = "0 1 5 0"});
    dae_add_channel(&file, (dae_channel){.target = "b/t.X", .times = "1 3", .values = "0 1"});
    skel_asset *baked = dae_import(&file, NULL);
    int calls = 0;
    skel_asset *again = skel_import_memory("again.skel", skel_asset_bytes(baked), skel_asset_size(baked),
                                           OPTIONS(.keyed = expect_frames, .user = &calls), NULL);
    assert_int_equal(calls, 2);
    assert_int_equal(skel_asset_size(again), skel_asset_size(baked));
    assert_memory_equal(skel_asset_bytes(again), skel_asset_bytes(baked), skel_asset_size(baked));
    skel_asset_free(baked), skel_asset_free(again);
}

TEST(a_copied_clip_takes_its_new_name) {
    posed *now = load_path(LAMP, OPTIONS(.clip_files = (const char *[]){LAMP}, .clip_file_count = 1));
    const int count = skel_asset_clip_count(now->asset) / 2;
    const skel_clip *own = skel_asset_clip(now->asset, 0), *added = skel_asset_clip(now->asset, count);
    assert_string_equal(skel_clip_name(added), "lamp-v1");
    assert_near(skel_clip_error(added), skel_clip_error(own), 0);
    skel_asset *opened = skel_asset_open_memory(skel_asset_bytes(now->asset), skel_asset_size(now->asset), NULL, NULL);
    assert_non_null(opened);
    skel_asset_free(opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baking_again_keeps_morphs_and_tracks),
        cmocka_unit_test(changing_the_hand_mirrors_morphs_too),
        cmocka_unit_test(an_attached_morph_follows_its_namesake),
        cmocka_unit_test(the_importer_reads_compact_keys_as_the_runtime_does),
        cmocka_unit_test(asking_for_its_keys_leaves_the_asset_as_the_file_has_it),
        cmocka_unit_test(a_copied_clip_takes_its_new_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
