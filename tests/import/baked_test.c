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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baking_again_keeps_morphs_and_tracks),
        cmocka_unit_test(changing_the_hand_mirrors_morphs_too),
        cmocka_unit_test(an_attached_morph_follows_its_namesake),
        cmocka_unit_test(the_importer_reads_compact_keys_as_the_runtime_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
