/* What happens at keys and between them, from a file to a sampled pose, on every instruction set. */
#include "support/dae.h"
#include "support/posed.h"

#define PI 3.14159265358979323846

/* The default tolerance for a node that carries nothing is 0.1 mm at 10 cm; a tighter one tests the kernels harder. */
static const skel_import_options tight = {.tolerance = 2e-6f};
static const double close_enough = 3e-5;

static const char euler_node[] = "<node id='arm'><translate sid='t'>0 0 0</translate><rotate sid='z'>0 0 1 0</rotate>"
                                 "<rotate sid='y'>0 1 0 0</rotate><rotate sid='x'>1 0 0 0</rotate>"
                                 "<scale sid='s'>1 1 1</scale></node>";

static skel_asset *arm_with(dae_channel channel) {
    dae file = {0};
    text_add(&file.nodes, "%s", euler_node);
    dae_add_channel(&file, channel);
    return dae_import(&file, &tight);
}

/* Matrix keys that turn about Z by these angles, one second apart. */
static skel_asset *turning_matrices(const double *degrees, size_t count) {
    dae file = {0};
    text times = {0}, values = {0};
    for (size_t i = 0; i < count; i++) {
        const double c = cos(degrees[i] * PI / 180), s = sin(degrees[i] * PI / 180);
        text_add(&times, "%d ", (int)i);
        text_add(&values, "%.9f %.9f 0 0 %.9f %.9f 0 0 0 0 1 0 0 0 0 1 ", c, -s, s, c);
    }
    text_add(&file.nodes, "<node id='arm'><matrix sid='m'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/m", .times = times.chars, .values = values.chars});
    text_free(&times);
    text_free(&values);
    return dae_import(&file, &tight);
}

#define TURNING(...) turning_matrices((const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

static void assert_turn_at(const skel_asset *asset, double time, double degrees) {
    for (int isa = 0; next_isa(&isa);)
        assert_floats_near(point_at(asset, time, "arm", 1, 0, 0).xyz, close_enough, cos(degrees * PI / 180),
                           sin(degrees * PI / 180), 0);
}

static void assert_x_at(const skel_asset *asset, double time, double x) {
    for (int isa = 0; next_isa(&isa);) assert_node_at(asset, time, "arm", close_enough, x, 0, 0);
}

TEST(keys_are_hit_at_uneven_times) {
    skel_asset *asset =
        arm_with((dae_channel){.target = "arm/t.X", .times = "0.25 0.26 1.7 1.701 9", .values = "3 -1 4 1 -5"});
    const double keys[][2] = {{0.25, 3}, {0.26, -1}, {1.7, 4}, {1.701, 1}, {9, -5}};
    for (size_t i = 0; i < COUNT(keys); i++) assert_x_at(asset, keys[i][0], keys[i][1]);
    assert_x_at(asset, 0.98, 1.5);
    skel_asset_free(asset);
}

TEST(translation_and_scale_are_lerped) {
    dae file = {0};
    text_add(&file.nodes, "%s", euler_node);
    dae_add_channel(&file, (dae_channel){.target = "arm/t", .times = "0 2", .values = "0 0 0 4 8 -2"});
    dae_add_channel(&file, (dae_channel){.target = "arm/s", .times = "0 2", .values = "1 1 1 3 5 -3"});
    skel_asset *asset = dae_import(&file, &tight);
    for (int isa = 0; next_isa(&isa);)
        assert_floats_near(point_at(asset, 0.25, "arm", 1, 1, 1).xyz, close_enough, 1.75, 2.5, 0.25);
    skel_asset_free(asset);
}

TEST(angular_speed_is_constant) {
    for (int degrees = 10; degrees < 180; degrees += 32) {
        skel_asset *asset = TURNING(0, degrees);
        for (int i = 0; i <= 23; i++) assert_turn_at(asset, i / 23.0, degrees * i / 23.0);
        skel_asset_free(asset);
    }
}

TEST(matrix_keys_take_the_short_arc) {
    skel_asset *asset = TURNING(10, 350, 100);
    assert_turn_at(asset, 0.25, 5);
    assert_turn_at(asset, 1.5, 45);
    skel_asset_free(asset);
}

/* A quaternion read from a matrix changes sign somewhere in every whole turn. */
TEST(opposite_signed_quaternions_do_not_spin) {
    skel_asset *asset = TURNING(0, 100, 200, 300, 400, 500, 600, 700, 800);
    for (int i = 0; i <= 32; i++) assert_turn_at(asset, i / 4.0, i * 25);
    skel_asset_free(asset);
}

TEST(nearly_equal_keys_still_turn) {
    skel_asset *asset = TURNING(40, 40.02, 40.02, 40.020001);
    assert_turn_at(asset, 0.5, 40.01);
    assert_turn_at(asset, 1.5, 40.02);
    assert_turn_at(asset, 2.5, 40.02);
    skel_asset_free(asset);
}

TEST(nearly_equal_keys_of_opposite_sign_stay_put) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/z.ANGLE", .times = "0 0.04", .values = "0.01 359.99"});
    assert_turn_at(asset, 0.01, 0.005);
    assert_turn_at(asset, 0.02, 0);
    skel_asset_free(asset);
}

TEST(nearly_opposite_keys_choose_the_shorter_side) {
    skel_asset *under = TURNING(0, 179.9), *over = TURNING(0, 180.1);
    assert_turn_at(under, 0.5, 89.95);
    assert_turn_at(over, 0.5, -89.95);
    skel_asset_free(under);
    skel_asset_free(over);
}

TEST(one_key_holds_for_ever) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/t.X", .times = "2", .values = "7"});
    assert_true(skel_clip_duration(skel_asset_clip(asset, 0)) == 0);
    assert_true(skel_clip_start(skel_asset_clip(asset, 0)) == 2);
    for (int time = 0; time < 5; time++) assert_x_at(asset, time, 7);
    skel_asset_free(asset);
}

TEST(a_repeated_time_is_a_jump) {
    skel_asset *asset =
        arm_with((dae_channel){.target = "arm/t.X", .times = "0 0 1 1 1 2 2", .values = "9 0 1 8 5 6 3"});
    assert_x_at(asset, 0, 0);
    assert_x_at(asset, 0.999, 0.999);
    assert_x_at(asset, 1, 5);
    assert_x_at(asset, 1.999, 5.999);
    assert_x_at(asset, 2, 3);
    skel_asset_free(asset);
}

TEST(steps_jump_at_their_keys) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/z.ANGLE",
                                               .times = "0.1 0.7 1.3 2.3",
                                               .values = "0 170 -90 0",
                                               .interpolations = "STEP STEP LINEAR STEP"});
    assert_turn_at(asset, nextafterf(0.7f, 0), 0);
    assert_turn_at(asset, 0.7, 170);
    assert_turn_at(asset, 1.29, 170);
    assert_turn_at(asset, 1.3, -90);
    assert_turn_at(asset, 1.8, -45);
    skel_asset_free(asset);
}

TEST(times_outside_the_clip_hold_its_ends) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/t.X", .times = "-1 3", .values = "2 6"});
    const double before[] = {-1.001, -1e30, -INFINITY, NAN}, after[] = {3.001, 1e30, INFINITY};
    for (size_t i = 0; i < COUNT(before); i++) assert_x_at(asset, before[i], 2);
    for (size_t i = 0; i < COUNT(after); i++) assert_x_at(asset, after[i], 6);
    skel_asset_free(asset);
}

TEST(a_short_channel_holds_within_a_longer_clip) {
    dae file = {0};
    text_add(&file.nodes, "%s", euler_node);
    dae_add_channel(&file, (dae_channel){.target = "arm/t.X", .times = "1 2", .values = "3 5"});
    dae_add_channel(&file, (dae_channel){.target = "arm/t.Y", .times = "0 4", .values = "0 4"});
    skel_asset *asset = dae_import(&file, &tight);
    assert_node_at(asset, 0.5, "arm", close_enough, 3, 0.5, 0);
    assert_node_at(asset, 3, "arm", close_enough, 5, 3, 0);
    skel_asset_free(asset);
}

/* Z and X turn by 90 degrees together, which in all is 120 degrees about (1, 1, 1). Returns how far that axis has been
 * moved halfway through: under slerp, a rotation's axis stays where it is. */
static double twist_halfway(bool angles_as_written) {
    dae file = {0};
    text_add(&file.nodes, "%s", euler_node);
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "0 1", .values = "0 90"});
    dae_add_channel(&file, (dae_channel){.target = "arm/x.ANGLE", .times = "0 1", .values = "0 90"});
    skel_asset *asset =
        dae_import(&file, &(skel_import_options){.tolerance = tight.tolerance, .angles_as_written = angles_as_written});
    assert_floats_near(point_at(asset, 1, "arm", 1, 1, 1).xyz, close_enough, 1, 1, 1);
    const point axis = point_at(asset, 0.5, "arm", 1, 1, 1);
    skel_asset_free(asset);
    return hypot(hypot(axis.xyz[0] - 1.0, axis.xyz[1] - 1.0), axis.xyz[2] - 1.0);
}

TEST(euler_angles_twist_only_when_played_as_written) {
    assert_near(twist_halfway(false), 0, close_enough);
    /* Rz(45) Rx(45) takes (1, 1, 1) to (1/sqrt 2, 1/sqrt 2, sqrt 2). */
    assert_near(twist_halfway(true), sqrt(2 * pow(1 - sqrt(0.5), 2) + pow(sqrt(2) - 1, 2)), close_enough);
}

TEST(a_turn_of_half_a_circle_or_more_is_meant) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/z.ANGLE", .times = "0 3 4", .values = "0 1080 900"});
    for (int i = 0; i <= 21; i++) assert_turn_at(asset, i / 7.0, 360.0 * i / 7);
    assert_turn_at(asset, 3.5, 990);
    skel_asset_free(asset);
}

TEST(a_wrap_around_between_samples_is_not) {
    skel_asset *asset = arm_with((dae_channel){.target = "arm/z.ANGLE",
                                               .times = "0 0.05",
                                               .values = "170 -170",
                                               .interpolations = "BEZIER BEZIER",
                                               .in_tangents = "0 0",
                                               .out_tangents = "0 0"});
    assert_turn_at(asset, 0.0125, 175);
    skel_asset_free(asset);
}

TEST(a_pivot_stays_put) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm'><translate>3 0 0</translate><rotate sid='z'>0 0 1 0</rotate><translate>-3 0 "
                          "0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "0 1", .values = "0 150"});
    skel_asset *asset = dae_import(&file, &tight);
    for (int i = 0; i <= 17; i++) assert_floats_near(point_at(asset, i / 17.0, "arm", 3, 0, 0).xyz, 1e-4, 3, 0, 0);
    skel_asset_free(asset);
}

TEST(mirrored_matrix_keys_keep_their_mirror) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm'><matrix sid='m'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix></node>");
    dae_add_channel(&file,
                    (dae_channel){.target = "arm/m",
                                  .times = "0 1",
                                  .values = "1 0 0 0 0 -2 0 0 0 0 1 0 0 0 0 1  0 2 0 0 1 0 0 0 0 0 1 0 0 0 0 1"});
    skel_asset *asset = dae_import(&file, &tight);
    assert_turn_at(asset, 0.5, 45);
    assert_floats_near(point_at(asset, 0.5, "arm", 0, 1, 1).xyz, close_enough, sqrt(2), -sqrt(2), 1);
    skel_asset_free(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_hit_at_uneven_times),
        cmocka_unit_test(translation_and_scale_are_lerped),
        cmocka_unit_test(angular_speed_is_constant),
        cmocka_unit_test(matrix_keys_take_the_short_arc),
        cmocka_unit_test(opposite_signed_quaternions_do_not_spin),
        cmocka_unit_test(nearly_equal_keys_still_turn),
        cmocka_unit_test(nearly_equal_keys_of_opposite_sign_stay_put),
        cmocka_unit_test(nearly_opposite_keys_choose_the_shorter_side),
        cmocka_unit_test(one_key_holds_for_ever),
        cmocka_unit_test(a_repeated_time_is_a_jump),
        cmocka_unit_test(steps_jump_at_their_keys),
        cmocka_unit_test(times_outside_the_clip_hold_its_ends),
        cmocka_unit_test(a_short_channel_holds_within_a_longer_clip),
        cmocka_unit_test(euler_angles_twist_only_when_played_as_written),
        cmocka_unit_test(a_turn_of_half_a_circle_or_more_is_meant),
        cmocka_unit_test(a_wrap_around_between_samples_is_not),
        cmocka_unit_test(a_pivot_stays_put),
        cmocka_unit_test(mirrored_matrix_keys_keep_their_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
