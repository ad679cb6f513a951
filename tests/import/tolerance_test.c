/* Baking holds every vertex and joint to the tolerance, in the cases where an error is easily missed or magnified. */
#include "support/loaded.h"

static const float tolerance = 1e-3f;

/* From 0 to 1 in a second, as `eased` does. */
static dae_channel easing(const char *target) {
    return (dae_channel){target, "0 1", "0 1", "BEZIER BEZIER", "0 0 0.6666667 1", "0.3333333 0 1 1", NULL};
}

static double eased(double time) {
    return time * time * (3 - 2 * time);
}

static double wobble(int key) {
    return 0.1 * sin(0.3 * key);
}

TEST(a_short_burst_in_a_long_compact_clip_is_measured) {
    enum { KEYS = 32 };
    text times = {0}, values = {0};
    for (int i = 0; i < KEYS; i++) {
        text_add(&times, "%.9g ", 500.5 + i / 32.0);
        text_add(&values, "%.9g ", wobble(i));
    }
    dae file = {0};
    text_add(&file.nodes, "<node id='a'><translate sid='t'>0 0 0</translate></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/t.X", .times = times.chars, .values = values.chars});
    dae_add_channel(&file, (dae_channel){.target = "a/t.Y", .times = "0 1000", .values = "0 0"});
    const skel_asset *asset = load_dae(&file, OPTIONS(.tolerance = tolerance, .compact = true))->asset;
    const float reported = skel_clip_error(skel_asset_clip(asset, 0));
    assert_true(reported <= tolerance);
    for (int i = 0; i < KEYS; i++) assert_node_at(asset, 500.5 + i / 32.0, "a", 1.01 * reported, wobble(i), 0, 0);
    text_free(&times);
    text_free(&values);
}

TEST(a_placement_that_enlarges_a_skin_does_not_enlarge_its_error) {
    dae file = {0};
    dae_triangles(&file, "leaf", "0 0 0 1 0 0 0 1 0", NULL);
    dae_add_skin(&file, (dae_skin){"skin", "leaf", "root", NULL, NULL, "1", "1 1 1", "0 0 0 0 0 0"});
    text_add(&file.nodes, "<node id='root' type='JOINT'><translate sid='t'>0 0 0</translate></node>"
                          "<node><scale>20 20 20</scale><instance_controller url='#skin'/></node>"
                          "<node><instance_controller url='#skin'/></node>");
    dae_add_channel(&file, easing("root/t.Z"));
    posed *now = load_dae(&file, OPTIONS(.tolerance = tolerance));
    for (int i = 0; i <= 97; i++) {
        play(now, 0, i / 97.0);
        assert_true(posed_has_vertex(now, 20, 0, 20 * eased(i / 97.0), tolerance));
    }
}

TEST(a_clip_that_enlarges_a_morph_does_not_enlarge_its_error) {
    dae file = {0};
    dae_triangles(&file, "leaf", "0 0 0 1 0 0 0 1 0", NULL);
    dae_triangles(&file, "bent", "0 0 1 1 0 0 0 1 0", NULL);
    dae_add_morph(&file, (dae_morph){.id = "morph", .geometry = "leaf", .targets = "bent", .weights = "0"});
    text_add(&file.nodes, "<node id='a'><scale sid='s'>1 1 1</scale><instance_controller url='#morph'/></node>");
    dae_add_channel(&file, easing("morph-weights(0)"));
    dae_add_channel(&file, (dae_channel){.target = "a/s", .times = "0", .values = "50 50 50"});
    posed *now = load_dae(&file, OPTIONS(.tolerance = tolerance));
    for (int i = 0; i <= 97; i++) {
        play(now, 0, i / 97.0);
        assert_true(posed_has_vertex(now, 0, 0, 50 * eased(i / 97.0), tolerance));
    }
}

TEST(a_sheared_node_scales_through_zero) {
    dae file = {0};
    text_add(&file.nodes, "<node id='a'><matrix>1 0.5 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><translate>0 2 0</translate>"
                          "<scale sid='s'>1 1 1</scale></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/s", .times = "0 1", .values = "1 1 1 -1 -1 1"});
    posed *now = load_dae(&file, NULL);
    for (int i = 0; i <= 8; i++) {
        const double scale = 1 - i / 4.0;
        play(now, 0, i / 8.0);
        assert_floats_near(point_of(now, "a", 1, 1, 1).xyz, 1e-4, 1 + 1.5 * scale, 2 + scale, 1);
    }
}

/* Scales y by `from` to `to` and turns about z by 30 to `degrees`, both in a second, with the scale applied last. */
static void check_flattening(double from, double to, double degrees) {
    text scales = {0}, angles = {0};
    text_add(&scales, "1 %g 1 1 %g 1", from, to);
    text_add(&angles, "30 %g", degrees);
    dae file = {0};
    text_add(&file.nodes, "<node id='a'><scale sid='s'>1 1 1</scale><rotate sid='r'>0 0 1 30</rotate>"
                          "<node id='b'><translate sid='t'>1 1 1</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/s", .times = "0 1", .values = scales.chars});
    dae_add_channel(&file, (dae_channel){.target = "a/r.ANGLE", .times = "0 1", .values = angles.chars});
    dae_add_channel(&file, easing("b/t.X"));
    const skel_asset *asset = load_dae(&file, OPTIONS(.tolerance = tolerance))->asset;
    for (int i = 0; i <= 600; i++) {
        const double time = i / 600.0, x = eased(time), angle = (30 + (degrees - 30) * time) * acos(-1) / 180;
        assert_node_at(asset, time, "b", tolerance, x * cos(angle) - sin(angle),
                       (from + (to - from) * time) * (x * sin(angle) + cos(angle)), 1);
    }
    assert_true(skel_clip_error(skel_asset_clip(asset, 0)) <= tolerance);
    text_free(&scales);
    text_free(&angles);
}

TEST(a_turned_node_is_flattened) {
    check_flattening(1, 0, 30);
    check_flattening(0, 1, 80);
}

TEST(a_flat_node_turns) {
    check_flattening(0, 0, 80);
    check_flattening(0, 0, 170);
}

TEST(a_turned_node_is_flipped) {
    check_flattening(1, -1, 30);
    check_flattening(1, -2, 120);
}

/* Each axis passes through zero at a time of its own, so the moments around those are looked at closely. */
static void check_any_flattening(float allowed, bool compact) {
    for (uint64_t seed = 0, random = 0; seed < 128; random = ++seed) {
        double scales[6];
        text keys = {0};
        for (int i = 0; i < 6; i++)
            text_add(&keys, "%g ", scales[i] = random_below(&random, 3) ? (random_below(&random, 31) - 15) / 10.0 : 0);
        dae file = {0};
        text_add(&file.nodes, "<node id='a'><scale sid='s'>1 1 1</scale><rotate sid='r'>1 0 0 0</rotate>"
                              "<node id='b'><translate>1 1 1</translate></node></node>");
        dae_add_channel(&file, (dae_channel){.target = "a/s", .times = "0 1", .values = keys.chars});
        dae_add_channel(&file, (dae_channel){.target = "a/r.ANGLE", .times = "0 1", .values = "0 90"});
        posed *now = load_dae(&file, OPTIONS(.tolerance = allowed, .measure = true, .compact = compact));
        assert_no_warning();
        for (int i = 0; i < 3 * 401; i++) {
            const double from = scales[i % 3], to = scales[3 + i % 3], flat = from == to ? 0.5 : from / (from - to);
            const int step = i / 3 - 200;
            const double time = fmin(fmax(flat + step * 1e-5, 0), 1), angle = time * acos(0);
            double at[3] = {1, cos(angle) - sin(angle), sin(angle) + cos(angle)};
            for (int axis = 0; axis < 3; axis++) at[axis] *= scales[axis] + (scales[3 + axis] - scales[axis]) * time;
            play(now, 0, time);
            const point found = point_of(now, "b", 0, 0, 0);
            assert_near(hypot(hypot(found.xyz[0] - at[0], found.xyz[1] - at[1]), found.xyz[2] - at[2]), 0, allowed);
        }
        text_free(&keys);
    }
}

TEST(a_turned_node_is_flattened_along_any_axes) {
    check_any_flattening(1e-4f, false);
}

TEST(a_turned_node_is_flattened_in_a_compact_clip) {
    check_any_flattening(1e-3f, true);
    check_any_flattening(1e-2f, true);
}

TEST(a_turned_node_ends_its_clip_flat) {
    dae file = {0};
    text_add(&file.nodes, "<node id='a'><scale sid='s'>1 1 1</scale><rotate sid='r'>1 0 2 0</rotate>"
                          "<node id='b'><translate>1 1 1</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "a/s", .times = "0 1", .values = "-1 1 0  0 0.2 -0.2"});
    dae_add_channel(&file, (dae_channel){.target = "a/r.ANGLE", .times = "0 1", .values = "3 3"});
    posed *now = load_dae(&file, OPTIONS(.tolerance = tolerance, .compact = true));
    assert_no_warning();
    play(now, 0, 1);
    /* Rodrigues' formula, for (1, 1, 1) about (1, 0, 2). */
    const double angle = acos(0) / 30, c = cos(angle), s = sin(angle) / sqrt(5);
    assert_floats_near(point_of(now, "b", 0, 0, 0).xyz, tolerance, 0, 0.2 * (c + s), -0.2 * (c + s + 1.2 * (1 - c)));
}

TEST(nothing_far_away_loosens_a_characters_tolerance) {
    static const char *const others[][2] = {
        {"", "<node id='far'><translate sid='t'>5000 0 0</translate></node>"},
        {"<node id='far' type='JOINT'><translate sid='t'>5000 0 0</translate></node>", ""},
        {"", "<node id='far'><translate sid='t'>0 0 0</translate><scale>5000 5000 5000</scale>"
             "<instance_geometry url='#g'/></node>"}};
    for (size_t i = 0; i < COUNT(others); i++) {
        dae file = {0};
        dae_triangles(&file, "g", "0 0 0 1 0 0 0 1 0", NULL);
        text_add(&file.nodes,
                 "<node id='hips' type='JOINT'><translate sid='t'>0 0 0</translate><node id='arm' type='JOINT'>"
                 "<translate sid='t'>0 0 0</translate><instance_geometry url='#g'/></node>%s</node>%s",
                 others[i][0], others[i][1]);
        dae_add_channel(&file, (dae_channel){.target = "far/t.Y", "0 1", "0 1"});
        dae_add_channel(&file, (dae_channel){.target = "hips/t.Y", "0 1", "0 0"});
        /* x = t^3 */
        dae_add_channel(&file, (dae_channel){"arm/t.X", "0 1", "0 1", "HERMITE HERMITE", "0 3", "0 3", NULL});
        skel_asset *asset = dae_import(&file, NULL);
        for (int step = 0; step <= 100; step++)
            assert_node_at(asset, step / 100.0, "arm", 1e-4, pow(step / 100.0, 3), 0, 0);
        assert_true(skel_clip_error(skel_asset_clip(asset, 0)) <= 1e-4f);
        skel_asset_free(asset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_burst_in_a_long_compact_clip_is_measured),
        cmocka_unit_test(a_placement_that_enlarges_a_skin_does_not_enlarge_its_error),
        cmocka_unit_test(a_clip_that_enlarges_a_morph_does_not_enlarge_its_error),
        cmocka_unit_test(a_sheared_node_scales_through_zero),
        cmocka_unit_test(a_turned_node_is_flattened),
        cmocka_unit_test(a_flat_node_turns),
        cmocka_unit_test(a_turned_node_is_flipped),
        cmocka_unit_test(a_turned_node_is_flattened_along_any_axes),
        cmocka_unit_test(a_turned_node_is_flattened_in_a_compact_clip),
        cmocka_unit_test(a_turned_node_ends_its_clip_flat),
        cmocka_unit_test(nothing_far_away_loosens_a_characters_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
