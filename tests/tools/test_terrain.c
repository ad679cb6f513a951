/* A terrain's shape and light map, and feet that stand on it. */
#include "support/posed.h"

#include "stage/feet.h"

enum { COLUMNS = 5, ROWS = 4 };

static float values[ROWS * COLUMNS];

/* The plane y = rise_x * x + rise_z * z, over 8 m by 6 m around the origin. */
static heights slope(float rise_x, float rise_z) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            values[row * COLUMNS + column] = (rise_x * (float)(2 * column - 4) + rise_z * (float)(2 * row - 3)) / 3;
    return (heights){COLUMNS, ROWS, values, .origin = {{-4, 0, -3}}, .cell = 2, .relief = 3};
}

TEST(a_plane_has_its_own_normal_and_height_right_up_to_the_borders) {
    const heights land = slope(0.75f, -0.5f);
    const double length = sqrt(0.75 * 0.75 + 1 + 0.5 * 0.5);
    for (int i = 0; i < COLUMNS * ROWS; i++)
        assert_floats_near(heights_vertex_normal(&land, i % COLUMNS, i / COLUMNS).raw, 1e-6, -0.75 / length, 1 / length,
                           0.5 / length);
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        double x = random_between(&random, -5, 5), z = random_between(&random, -3, 3);
        assert_near(heights_at(&land, (float)x, (float)z), 0.75 * fmin(fmax(x, -4), 4) - 0.5 * z, 1e-5);
    }
}

TEST(the_light_map_is_the_blurred_and_lifted_cosine) {
    heights land = slope(0, 0);
    values[COLUMNS + 2] = 4 * 0.75f / 3; /* its four neighbours then slope by 3 in 4, for a cosine of 0.8 */
    float *light = heights_light_map(&land, GLMS_YUP);
    assert_near(light[COLUMNS + 2], (5 + 4 * 0.8) / 9 / 2 + 0.5, 0.03); /* the one on the border is steeper */
    assert_near(light[3 * COLUMNS + 2], (8 + 0.8) / 9 / 2 + 0.5, 1e-6);
    free(light);

    light = heights_light_map(&land, (vec3s){{0, -1, 0}});
    for (int i = 0; i < COLUMNS * ROWS; i++) assert_near(light[i], 0.5, 0);
    free(light);
}

TEST(planted_feet_keep_their_height_above_the_ground_and_lie_along_it) {
    const skel_import_options options = {.clip_files = (const char *[]){FIXTURES "/character/walk.dae"},
                                         .clip_file_count = 1};
    skel_asset *asset = skel_import(FIXTURES "/character/character.dae", &options, NULL);
    assert_non_null(asset);
    posed walker = posed_create(asset);
    skel_crowd *work = skel_crowd_create(walker.skeleton, NULL);
    uint64_t random = 2;
    for (int i = 0; i < 40; i++) {
        const double rise_x = random_between(&random, -0.3, 0.3), rise_z = random_between(&random, -0.3, 0.3);
        const heights land = slope((float)rise_x, (float)rise_z);
        feet planter = feet_find(asset, &land);
        posed_play(&walker, skel_asset_clip_count(asset) - 1, random_between(&random, 0, 1));
        skel_matrix level = posed_node(&walker, i % 2 ? "foot_l" : "foot_r");
        const vec3s was = matrix_column(&level, 3);

        feet_plant(&planter, work, (vec3s){{1, 0, 0}}, walker.pose, walker.model_from_joint);
        feet_free(&planter);
        const skel_matrix planted = posed_node(&walker, i % 2 ? "foot_l" : "foot_r");
        const vec3s is = matrix_column(&planted, 3);
        const double length = hypot(1, hypot(rise_x, rise_z));
        assert_near((is.y - rise_x * (is.x + 1) - rise_z * is.z) / length, was.y, 1e-3);
        assert_near(hypotf(is.x - was.x, is.z - was.z), 0, was.y * hypot(rise_x, rise_z) + 0.005);
        assert_true(skel_matrix_invert(&level, &level));
        const skel_matrix change = skel_matrix_multiply(&planted, &level);
        assert_floats_near(matrix_column(&change, 1).raw, 2e-3, -rise_x / length, 1 / length, -rise_z / length);
    }
    skel_crowd_free(work);
    posed_free(&walker);
    skel_asset_free(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_its_own_normal_and_height_right_up_to_the_borders),
        cmocka_unit_test(the_light_map_is_the_blurred_and_lifted_cosine),
        cmocka_unit_test(planted_feet_keep_their_height_above_the_ground_and_lie_along_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
