/* What skel_gl_model_draw puts on the screen. */
#include "studio.h"

static void shoot_one_square(const char *shader, const char *sampler_settings) {
    dae file = studio_file("");
    studio_material(&file, "paint", shader, sampler_settings);
    studio_square(&file, "a", "paint", LARGE);
    studio_shoot(&file);
}

TEST(the_t_axis_points_up_the_image) {
    shoot_one_square(UNLIT_IMAGE("first", ""), "");
    assert_color(-2, 2, RED);
    assert_color(2, 2, GREEN);
    assert_color(-2, -2, BLUE);
    assert_color(2, -2, WHITE);
}

TEST(each_map_reads_the_uv_set_that_is_bound_to_it) {
    shoot_one_square(UNLIT_IMAGE("second", ""), "");
    assert_color(-2, 2, GREEN);
    assert_color(2, 2, RED);

    /* On the left, red from the first set is lit, and green from the second glows. */
    shoot_one_square("<lambert><emission><texture texture='quadrants' texcoord='second'/></emission>"
                     "<diffuse><texture texture='quadrants' texcoord='first'/></diffuse></lambert>",
                     "");
    assert_int_equal(color_at(-2, 2) & GREEN, GREEN);
    assert_in_range(color_at(-2, 2) >> 16, 128, 254);
    assert_in_range(color_at(-2, 2) & BLUE, 0, 64);
}

TEST(wrap_modes_apply_to_the_transformed_uvs) {
    static const struct {
        const char *sampler;
        uint32_t third_quarter, last_quarter;
    } modes[] = {{"<wrap_s>WRAP</wrap_s>", RED, GREEN},
                 {"<wrap_s>MIRROR</wrap_s>", GREEN, RED},
                 {"<wrap_s>CLAMP</wrap_s>", GREEN, GREEN},
                 {"<wrap_s>BORDER</wrap_s><border_color>1 1 0 1</border_color>", RED | GREEN, RED | GREEN}};
    for (size_t i = 0; i < COUNT(modes); i++) {
        shoot_one_square(
            UNLIT_IMAGE("first", "<extra><technique profile='MAYA'><repeatU>2</repeatU></technique></extra>"),
            modes[i].sampler);
        assert_color(-3, 2, RED);
        assert_color(-1, 2, GREEN);
        assert_color(1, 2, modes[i].third_quarter);
        assert_color(3, 2, modes[i].last_quarter);
    }
}

TEST(colours_are_linear_and_textures_and_output_are_srgb) {
    dae file = studio_file("");
    studio_material(&file, "plain", UNLIT("0.5 0.5 0.5"), "");
    studio_material(&file, "image", "<constant><emission><texture texture='grey'/></emission></constant>", "");
    studio_square(&file, "a", "plain", LEFT);
    studio_square(&file, "b", "image", RIGHT);
    subject model = studio_subject(&file);
    skel_gl_view view = studio_view();
    studio_draw(&model, NULL, view);
    assert_color(-2, 0, 0xBCBCBC);
    assert_color(2, 0, 0xBCBCBC);

    view.linear_output = true;
    studio_draw(&model, NULL, view);
    assert_color(-2, 0, 0x808080);
    assert_color(2, 0, 0x808080);
    subject_free(&model);
}

TEST(reflected_light_grows_in_step_with_the_diffuse_colour) {
    dae file = studio_file("");
    studio_material(&file, "black", MATT("0 0 0"), "");
    studio_material(&file, "grey", MATT("0.5 0.5 0.5"), "");
    studio_material(&file, "white", MATT("1 1 1"), "");
    studio_square(&file, "a", "black", LEFT);
    studio_square(&file, "b", "grey", "");
    studio_square(&file, "c", "white", RIGHT);
    subject model = studio_subject(&file);
    skel_gl_view view = studio_view();
    view.linear_output = true;
    studio_draw(&model, NULL, view);
    assert_near(red_at(0, 0), (red_at(-2, 0) + red_at(2, 0)) / 2, 0.006);
    assert_true(red_at(2, 0) > 0.6 && red_at(2, 0) < 1);
    assert_true(red_at(-2, 0) > 0);
    subject_free(&model);
}

TEST(light_is_worked_out_for_each_fragment) {
    shoot_one_square(MATT("0.5 0.5 0.5"), "");
    uint32_t flat = color_at(0, 0);

    /* No corner of the dome faces the camera, but its middle does. */
    dae file = studio_file("<input semantic='NORMAL' source='#domed'/>");
    studio_material(&file, "paint", MATT("0.5 0.5 0.5"), "");
    studio_square(&file, "a", "paint", "<translate>0.05 0.05 0</translate>" LARGE);
    studio_shoot(&file);
    assert_color(0, 0, flat);
    assert_true(red_at(0, 3) > red_at(0, -3) + 0.1);
}

TEST(vertex_colours_multiply_the_material) {
    dae file = studio_file("<input semantic='COLOR' source='#colors'/>");
    studio_material(&file, "paint", UNLIT("1 0.5 1"), "");
    studio_square(&file, "a", "paint", "<translate>0.05 0 0</translate>" LARGE);
    studio_shoot(&file);
    assert_color(0, 0, 0xBC8900); /* 0.5, 0.25 and 0 in sRGB */
    assert_true(red_at(-3.9, 0) > 0.98);
}

TEST(an_image_that_cannot_be_had_leaves_the_plain_material) {
    shoot_one_square(MATT("0.5 0 0"), "");
    uint32_t plain = color_at(0, 0);
    dae file = studio_file("");
    studio_material(&file, "paint",
                    "<lambert><emission><texture texture='grey'/></emission>"
                    "<diffuse><color>0.5 0 0 1</color></diffuse></lambert>",
                    "");
    studio_square(&file, "a", "paint", "");
    subject model = subject_create(&file, NULL);
    studio_draw(&model, NULL, studio_view());
    assert_color(0, 0, plain);
    subject_free(&model);
}

#define TILT "<rotate>1 1 0 40</rotate>"

TEST(mirrored_and_reversed_faces_are_lit_like_any_other) {
    dae file = studio_file("");
    studio_material(&file, "paint", MATT("0.8 0.4 0.2"), "");
    studio_square(&file, "plain", "paint", TILT);
    studio_square(&file, "mirrored", "paint", LEFT TILT "<scale>-1 1 1</scale>");
    studio_square(&file, "inverted", "paint", RIGHT TILT "<scale>1 1 -1</scale>");
    studio_square(&file, "turned", "paint", "<translate>0 2.5 0</translate>" TILT "<rotate>0 1 0 180</rotate>");
    studio_square(&file, "upright", "paint", "<translate>0 -2.5 0</translate>");
    subject model = studio_subject(&file);
    skel_gl_view view = studio_view();
    view.back_faces = true;
    glEnable(GL_CULL_FACE);
    studio_draw(&model, NULL, view);
    subject_free(&model);
    assert_color(-2, 0, color_at(0, 0));
    assert_color(2, 0, color_at(0, 0));
    assert_color(0, 2.5, color_at(0, 0));
    assert_int_equal(color_at(3.9, 3.9), BACKGROUND);
    assert_true(red_at(0, 0) > 0.3 && red_at(0, 0) < red_at(0, -2.5) - 0.1);
}

TEST(a_stretched_slope_is_lit_by_its_new_angle) {
    dae file = studio_file("");
    studio_material(&file, "paint", MATT("0.8 0.8 0.8"), "");
    /* Stretching a slope of 45 degrees by the square root of 3 makes it one of 60. */
    studio_square(&file, "stretched", "paint", LEFT "<scale>1 1 1.7320508</scale><rotate>1 0 0 45</rotate>");
    studio_square(&file, "steep", "paint", RIGHT "<rotate>1 0 0 60</rotate>");
    studio_square(&file, "gentle", "paint", "<rotate>1 0 0 45</rotate>");
    subject model = studio_subject(&file);
    studio_draw(&model, NULL, studio_view());
    uint32_t steep = color_at(2, 0);
    assert_color(-2, 0, steep);
    assert_true(red_at(0, 0) > red_at(2, 0) + 0.05);

    studio_draw(&model, &(skel_matrix){{{1, 0, 0, 0}, {0, 1, 0, 3}, {0, 0, 1.7320508f, 0}}}, studio_view());
    assert_color(0, 3, steep);
    assert_color(0, 0, BACKGROUND);
    subject_free(&model);
}

TEST(of_two_faces_back_to_back_the_one_that_faces_the_camera_shows) {
    dae file = studio_file("");
    studio_material(&file, "red", UNLIT("1 0 0"), "");
    studio_material(&file, "green", UNLIT("0 1 0"), "");
    studio_square(&file, "back-first", "red", LEFT "<rotate>0 1 0 180</rotate>");
    studio_square(&file, "front-second", "green", LEFT);
    studio_square(&file, "front-first", "green", RIGHT);
    studio_square(&file, "back-second", "red", RIGHT "<rotate>0 1 0 180</rotate>");
    studio_square(&file, "far", "red", "<translate>0 0 -3</translate>" LARGE);
    studio_shoot(&file);
    assert_color(-2, 0, GREEN);
    assert_color(2, 0, GREEN);
    assert_color(0, 0, RED);
}

TEST(a_static_mesh_follows_its_joint_beside_a_skinned_one) {
    dae file = studio_file("");
    studio_material(&file, "paint", MATT("0.2 0.6 0.4"), "");
    studio_skinned_square(
        &file, "paint",
        "<translate sid='t'>0 0 0</translate>" TILT
        "<node>" MOVED("2.5 2.5 0") "<instance_geometry url='#square'>" BIND("paint") "</instance_geometry></node>");
    studio_square(&file, "scenery", "paint", "<translate>-2.5 2.5 0</translate>" TILT);
    dae_add_channel(&file, (dae_channel){.target = "bone/t.Y", .times = "0 1", .values = "0 -2.5"});

    subject model = studio_subject(&file);
    for (int time = 0; time <= 1; time++) {
        subject_play(&model, time);
        studio_draw(&model, NULL, studio_view());
        uint32_t scenery = color_at(-2.5, 2.5);
        assert_int_not_equal(scenery, BACKGROUND);
        assert_color(0, 0, time ? BACKGROUND : scenery);
        assert_color(2.5, 2.5, time ? BACKGROUND : scenery);
        assert_color(0, -2.5, time ? scenery : BACKGROUND);
        assert_color(2.5, 0, time ? scenery : BACKGROUND);
    }
    subject_free(&model);
}

#define HIDDEN "<extra><technique profile='FCOLLADA'><visibility sid='visibility'>0</visibility></technique></extra>"

static bool shows(const subject *model, const char *node) {
    return skel_gl_model_shows(model->model, skel_skeleton_find_node(model->on_cpu.skeleton, node));
}

TEST(a_hidden_node_hides_its_descendants_until_a_track_shows_it) {
    dae file = studio_file("");
    studio_material(&file, "red", UNLIT("1 0 0"), "");
    studio_square(&file, "never", "red", LEFT HIDDEN);
    studio_square(&file, "always", "red", "");
    text_add(&file.nodes, "<node id='later'>" HIDDEN);
    studio_square(&file, "child", "red", RIGHT);
    text_add(&file.nodes, "</node>");
    dae_add_channel(&file, (dae_channel){"later/visibility", "0 1", "0 1", .interpolations = "STEP STEP"});

    subject model = studio_subject(&file);
    for (int frame = 0; frame < 3; frame++) {
        if (frame) subject_play(&model, frame % 2);
        studio_draw(&model, NULL, studio_view());
        assert_color(-2, 0, BACKGROUND);
        assert_color(0, 0, RED);
        assert_color(2, 0, frame == 1 ? RED : BACKGROUND);
        assert_false(shows(&model, "never"));
        assert_true(shows(&model, "always"));
        assert_int_equal(shows(&model, "later"), frame == 1);
        assert_int_equal(shows(&model, "child"), frame == 1);
    }
    subject_free(&model);
}

TEST(a_line_shows_on_the_face_that_it_lies_in) {
    dae file = studio_file("");
    studio_material(&file, "red", UNLIT("1 0 0"), "");
    studio_material(&file, "ink", MATT("0 0 1"), "");
    studio_square(&file, "paper", "red", LARGE);
    text_add(&file.geometries, "<geometry id='stroke'><mesh>");
    dae_floats(&file.geometries, "ends", 3, "-3 1.05 0  3 1.05 0");
    text_add(&file.geometries,
             "<vertices id='tips'><input semantic='POSITION' source='#ends'/></vertices>"
             "<lines count='1' material='surface'><input semantic='VERTEX' source='#tips' offset='0'/>"
             "<p>0 1</p></lines></mesh></geometry>");
    text_add(&file.nodes, "<node><instance_geometry url='#stroke'>" BIND("ink") "</instance_geometry></node>");
    studio_shoot(&file);
    assert_color(0, 1.05, BLUE);
    assert_color(0, 1.25, RED);
}

TEST(an_empty_scene_draws_nothing) {
    dae file = {0};
    text_add(&file.nodes, "<node id='alone'/>");
    studio_shoot(&file);
    assert_color(0, 0, BACKGROUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_t_axis_points_up_the_image),
        cmocka_unit_test(each_map_reads_the_uv_set_that_is_bound_to_it),
        cmocka_unit_test(wrap_modes_apply_to_the_transformed_uvs),
        cmocka_unit_test(colours_are_linear_and_textures_and_output_are_srgb),
        cmocka_unit_test(reflected_light_grows_in_step_with_the_diffuse_colour),
        cmocka_unit_test(light_is_worked_out_for_each_fragment),
        cmocka_unit_test(vertex_colours_multiply_the_material),
        cmocka_unit_test(an_image_that_cannot_be_had_leaves_the_plain_material),
        cmocka_unit_test(mirrored_and_reversed_faces_are_lit_like_any_other),
        cmocka_unit_test(a_stretched_slope_is_lit_by_its_new_angle),
        cmocka_unit_test(of_two_faces_back_to_back_the_one_that_faces_the_camera_shows),
        cmocka_unit_test(a_static_mesh_follows_its_joint_beside_a_skinned_one),
        cmocka_unit_test(a_hidden_node_hides_its_descendants_until_a_track_shows_it),
        cmocka_unit_test(a_line_shows_on_the_face_that_it_lies_in),
        cmocka_unit_test(an_empty_scene_draws_nothing),
    };
    return cmocka_run_group_tests(tests, graphics_start, graphics_stop);
}
