/* Baked clips, played by every instruction set, against the document's exact evaluation. */
#include "exact.h"
#include "support/posed.h"
#include "support/recording.h"
#include "support/rigs.h"

/* The farthest that a joint, or a point 2 cm from it along one of its axes, is from where it should be. */
static double error_of(const posed *played, const exact_poses *exact, const skel_matrix *world) {
    double worst = 0;
    for (int i = 0; i < exact->node_count; i++) {
        const skel_matrix found = posed_node(played, exact->names[i]);
        for (int axis = 0; axis < 4; axis++) {
            float probe[4] = {0}, a[3], b[3];
            probe[axis] = 0.02f;
            skel_matrix_apply(&found, probe, a);
            skel_matrix_apply(&world[i], probe, b);
            const double distance = hypot(hypot(a[0] - (double)b[0], a[1] - (double)b[1]), a[2] - (double)b[2]);
            if (!(distance <= worst)) worst = distance;
        }
    }
    return worst;
}

static void check_baking(rig_recipe recipe, skel_import_options options) {
    const float tolerance = options.tolerance;
    dae file = random_rig(recipe);
    text whole = dae_finish(&file);
    static exact_poses exact;
#if !defined(TEST_CROSS)
    find_exact_poses(&whole, recipe.seed, &exact);
#endif
    take_from_host(whole.chars, &exact, sizeof exact);
    skel_asset *asset = import_model("rig.dae", &whole, &options, NULL, NULL);
    assert_non_null(asset);
    assert_true(skel_clip_error(skel_asset_clip(asset, 0)) <= tolerance);

    posed played = posed_create(asset);
    for (int i = 0; i < TIMES; i++) {
        for (int isa = 0; next_isa(&isa);) {
            posed_play(&played, 0, exact.times[i]);
            assert_near(error_of(&played, &exact, exact.world[i]), 0, tolerance);
        }
    }
    posed_free(&played);
    skel_asset_free(asset);
    text_free(&whole);
}

static void check_rig(rig_recipe recipe, float tolerance) {
    check_baking(recipe, (skel_import_options){.tolerance = tolerance});
}

static const int joint_counts[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 65};

TEST(rigid_rigs_stay_within_the_tolerance) {
    for (size_t i = 0; i < COUNT(joint_counts); i++)
        check_rig((rig_recipe){.seed = i, .joint_count = joint_counts[i]}, 2e-4f);
}

TEST(scaled_mirrored_and_sheared_rigs_stay_within_the_tolerance) {
    for (size_t i = 0; i < COUNT(joint_counts); i++)
        check_rig((rig_recipe){.seed = 100 + i, .joint_count = joint_counts[i], .scales = true}, 5e-4f);
}

/* These tolerances call for keys of one, two and three bytes, and for floats. */
TEST(every_key_width_stays_within_the_tolerance) {
    const float tolerances[] = {2e-5f, 1e-4f, 1e-3f, 1e-2f, 1e-1f};
    for (size_t i = 0; i < 3 * COUNT(tolerances); i++)
        check_rig((rig_recipe){.seed = 200 + i, .joint_count = i < COUNT(tolerances) ? 3 : 5},
                  tolerances[i % COUNT(tolerances)]);
}

/* At a tenth of a person's default tolerance, and at ten times it. */
TEST(optimized_and_compact_clips_stay_within_the_tolerance) {
    for (size_t i = 0; i < COUNT(joint_counts); i++)
        check_baking((rig_recipe){.seed = 500 + i, .joint_count = joint_counts[i], .scales = i % 6 == 3},
                     (skel_import_options){
                         .tolerance = i % 3 == 1 ? 2e-5f : 2e-3f, .optimize = true, .compact = i % 3 == 0 || i % 2});
}

TEST(errors_do_not_pile_up_along_a_chain) {
    check_rig((rig_recipe){.seed = 300, .joint_count = 40, .is_one_chain = true}, 1e-3f);
}

TEST(a_looser_tolerance_gives_a_smaller_clip) {
    size_t last_size = SIZE_MAX;
    for (int power = -4; power < 0; power++) {
        dae file = random_rig((rig_recipe){.seed = 400, .joint_count = 20});
        skel_asset *asset = dae_import(&file, &(skel_import_options){.tolerance = powf(10, (float)power)});
        assert_true(skel_clip_size(skel_asset_clip(asset, 0)) < last_size);
        last_size = skel_clip_size(skel_asset_clip(asset, 0));
        skel_asset_free(asset);
    }
}

TEST(a_compact_clip_is_smaller_and_uses_more_of_the_tolerance) {
    skel_asset *assets[2];
    for (int compact = 0; compact < 2; compact++) {
        dae file = random_rig((rig_recipe){.seed = 401, .joint_count = 20});
        assets[compact] =
            dae_import(&file, &(skel_import_options){.tolerance = 1e-3f, .measure = true, .compact = compact});
    }
    const skel_clip *fast = skel_asset_clip(assets[0], 0), *compact = skel_asset_clip(assets[1], 0);
    assert_true(3 * skel_clip_size(compact) < 2 * skel_clip_size(fast));
    assert_true(skel_clip_error(fast) > 0 && skel_clip_error(compact) > skel_clip_error(fast));
    for (int i = 0; i < 2; i++) skel_asset_free(assets[i]);
}

TEST(the_default_tolerance_follows_the_size_of_what_moves) {
    for (int power = -2; power <= 2; power += 2) {
        const double size = pow(10, power);
        dae file = {0};
        text_add(
            &file.nodes,
            "<node id='scenery'><translate>5000 0 0</translate></node><node id='arm'><rotate sid='z'>0 0 1 0</rotate>"
            "<node id='tip'><translate>%g 0 0</translate></node></node>",
            size);
        dae_add_channel(&file, (dae_channel){"arm/z.ANGLE", "0 1", "0 90", "BEZIER BEZIER", "0 0", "0 0", NULL});
        skel_asset *asset = dae_import(&file, NULL);
        for (int i = 0; i <= 101; i++) {
            const double u = i / 101.0, angle = acos(0) * u * u * (3 - 2 * u);
            assert_node_at(asset, u, "tip", 1e-4 * size, size * cos(angle), size * sin(angle), 0);
        }
        skel_asset_free(asset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigid_rigs_stay_within_the_tolerance),
        cmocka_unit_test(scaled_mirrored_and_sheared_rigs_stay_within_the_tolerance),
        cmocka_unit_test(every_key_width_stays_within_the_tolerance),
        cmocka_unit_test(optimized_and_compact_clips_stay_within_the_tolerance),
        cmocka_unit_test(errors_do_not_pile_up_along_a_chain),
        cmocka_unit_test(a_looser_tolerance_gives_a_smaller_clip),
        cmocka_unit_test(a_compact_clip_is_smaller_and_uses_more_of_the_tolerance),
        cmocka_unit_test(the_default_tolerance_follows_the_size_of_what_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
