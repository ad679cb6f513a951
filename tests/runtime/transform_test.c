/* Matrices, and splitting them into rotation, translation, scale and shear. */
#include "support/check.h"

static skel_matrix random_matrix(uint64_t *seed) {
    skel_matrix matrix;
    for (int i = 0; i < 12; i++) matrix.rows[i / 4][i % 4] = (float)random_between(seed, -2, 2);
    return matrix;
}

static void assert_same_matrix(skel_matrix found, skel_matrix expected, double tolerance) {
    for (int i = 0; i < 12; i++) assert_near(found.rows[i / 4][i % 4], expected.rows[i / 4][i % 4], tolerance);
}

static void assert_survives_splitting(skel_matrix matrix) {
    const skel_transform parts = skel_transform_from_matrix(&matrix, NULL);
    assert_same_matrix(skel_matrix_from_transform(&parts), matrix, 2e-5);
}

TEST(a_transform_scales_shears_rotates_and_then_translates) {
    const float half = sqrtf(0.5f);
    const skel_matrix matrix =
        skel_matrix_from_transform(&(skel_transform){{0, 0, half, half}, {10, 20, 30}, {2, 3, 4}, {1, 2, 3}});
    float point[3] = {1, 1, 1};
    skel_matrix_apply(&matrix, point, point);
    /* (2, 3, 4), sheared to (13, 15, 4), turned to (-15, 13, 4). */
    assert_floats_near(point, 1e-5, -5, 33, 34);
    assert_near(skel_matrix_determinant(&matrix), 24, 1e-4);
}

TEST(any_matrix_survives_splitting) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) assert_survives_splitting(random_matrix(&seed));
}

TEST(flattening_matrices_survive_splitting) {
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        /* Columns are zeroed, or made multiples of another. */
        skel_matrix matrix = random_matrix(&seed);
        for (int edits = 1 + i % 3; edits > 0; edits--) {
            const int from = random_below(&seed, 3), to = random_below(&seed, 3);
            const float factor = random_below(&seed, 2) ? 0 : (float)random_between(&seed, -1, 1);
            for (int row = 0; row < 3; row++) matrix.rows[row][to] = factor * matrix.rows[row][from];
        }
        assert_survives_splitting(matrix);
    }
}

TEST(a_mirror_goes_on_the_axis_that_needs_no_turn) {
    const skel_transform parts = skel_transform_from_matrix(&(skel_matrix){{{2, 0, 0}, {0, -3, 0}, {0, 0, 4}}}, NULL);
    assert_floats_near(parts.scale, 0, 2, -3, 4);
    assert_floats_near(parts.rotation, 0, 0, 0, 0, 1);
}

TEST(a_zero_scale_keeps_the_rotation_that_it_is_close_to) {
    const skel_transform before = {{0.6f, 0, 0, 0.8f}, {0}, {1, 1, 1}, {0}};
    assert_floats_near(skel_transform_from_matrix(&(skel_matrix){0}, &before).rotation, 1e-6, 0.6, 0, 0, 0.8);
}

TEST(a_matrix_times_its_inverse_is_the_identity) {
    uint64_t seed = 3;
    skel_matrix inverse;
    for (int i = 0; i < 200; i++) {
        const skel_matrix matrix = random_matrix(&seed);
        assert_true(skel_matrix_invert(&matrix, &inverse));
        assert_same_matrix(skel_matrix_multiply(&matrix, &inverse), skel_matrix_identity(),
                           2e-5 * (1 + 1 / fabsf(skel_matrix_determinant(&matrix))));
    }
    assert_false(skel_matrix_invert(&(skel_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}}, &inverse));
}

TEST(a_vanishing_matrix_splits_into_sound_parts) {
    const skel_transform turn = {.rotation = {0.18257419f, 0.36514837f, 0.54772256f, 0.73029674f}, .scale = {1, 1, 1}};
    for (int exponent = -149; exponent <= 0; exponent++) {
        for (int kept_rows = 1; kept_rows < 8; kept_rows++) {
            skel_matrix matrix = skel_matrix_from_transform(&turn);
            for (int i = 0; i < 12; i++) matrix.rows[i / 4][i % 4] *= kept_rows >> i / 4 & 1 ? ldexpf(1, exponent) : 0;
            const skel_transform parts = skel_transform_from_matrix(&matrix, NULL);
            const skel_matrix again = skel_matrix_from_transform(&parts);
            for (int i = 0; i < 12; i++)
                assert_true(fabsf(again.rows[i / 4][i % 4] - matrix.rows[i / 4][i % 4]) <=
                            1e-16f + ldexpf(1e-5f, exponent));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transform_scales_shears_rotates_and_then_translates),
        cmocka_unit_test(any_matrix_survives_splitting),
        cmocka_unit_test(flattening_matrices_survive_splitting),
        cmocka_unit_test(a_mirror_goes_on_the_axis_that_needs_no_turn),
        cmocka_unit_test(a_zero_scale_keeps_the_rotation_that_it_is_close_to),
        cmocka_unit_test(a_matrix_times_its_inverse_is_the_identity),
        cmocka_unit_test(a_vanishing_matrix_splits_into_sound_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
