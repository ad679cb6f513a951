/* Lights and shadows, against their formulas. */
#include "studio.h"

#define SIXTY "<rotate>0 1 0 60</rotate>"
#define SPOT(inside) "<spot><color>1 1 1</color>" inside "</spot>"

static dae white_wall(void) {
    dae file = studio_file("");
    studio_material(&file, "white", "<lambert>" COLOR("ambient", "0.5 0.5 0.5") COLOR("diffuse", "1 1 1") "</lambert>",
                    "");
    studio_square(&file, "wall", "white", LARGE);
    return file;
}

TEST(ambient_lights_are_summed_and_a_sun_adds_its_cosine) {
    dae file = white_wall();
    studio_light(&file, "a", "<ambient><color>0.2 0 0</color></ambient>", "");
    studio_light(&file, "b", "<ambient><color>0.4 0.2 0</color></ambient>", "");
    studio_light(&file, "sun", SUN("0.8 0.4 0"), SIXTY "<scale>3 3 3</scale>");
    studio_light(&file, "behind", SUN("1 1 1"), "<rotate>0 1 0 170</rotate>");
    lit_shoot(&file);
    assert_red(1, 1, 0.5 * 0.6 + 0.8 * 0.5);
    assert_near(green_at(1, 1), 0.5 * 0.2 + 0.4 * 0.5, 0.008);
}

TEST(a_point_light_is_attenuated_by_its_three_terms) {
    uint64_t random = 1;
    dae file = white_wall();
    studio_light(
        &file, "bulb",
        "<point><color>2 2 2</color><constant_attenuation>0.7</constant_attenuation>"
        "<linear_attenuation>0.5</linear_attenuation><quadratic_attenuation>0.2</quadratic_attenuation></point>",
        MOVED("1 0 2"));
    lit_shoot(&file);
    for (int i = 0; i < 50; i++) {
        double x = random_below(&random, 80) / 10.0 - 3.95, y = random_below(&random, 80) / 10.0 - 3.95;
        double d = hypot(hypot(x - 1, y), 2);
        assert_red(x, y, 2 * (2 / d) / (0.7 + 0.5 * d + 0.2 * d * d));
    }
}

TEST(a_spots_angle_is_half_its_cone_unless_blender_wrote_it) {
    for (int blender = 0; blender < 2; blender++) {
        dae file = white_wall();
        if (blender) text_add(&file.asset, "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>");
        studio_light(&file, "spot", SPOT("<falloff_angle>45</falloff_angle><falloff_exponent>3</falloff_exponent>"),
                     MOVED("0 0.05 3"));
        lit_shoot(&file);
        double edge = 3 * tan(atan(1) / (blender ? 2 : 1));
        for (int column = 0; column < 80; column++) {
            double x = column / 10.0 - 3.95;
            assert_red(x, 0.05, fabs(x) < edge ? pow(3 / hypot(x, 3), 3 + 1) : 0);
        }
    }
}

TEST(a_light_follows_its_node_and_its_tracks) {
    dae file = white_wall();
    studio_light(
        &file, "sun", "<directional><color sid='color'>1 1 1</color></directional>",
        "<rotate sid='turn'>0 1 0 0</rotate>"
        "<extra><technique profile='FCOLLADA'><visibility sid='visibility'>1</visibility></technique></extra>");
    dae_add_channel(&file, (dae_channel){.target = "sun/turn.ANGLE", .times = "0 1", .values = "0 60"});
    dae_add_channel(&file, (dae_channel){.target = "sun-light/color.R", .times = "1 2", .values = "1 0.4"});
    dae_add_channel(&file, (dae_channel){"sun/visibility", "0 2.5 3", "1 0 0", .interpolations = "STEP STEP STEP"});
    subject model = studio_subject(&file);
    const double expected[] = {1, 0.5, 0.2, 0};
    for (int time = 0; time < 4; time++) {
        subject_play(&model, time);
        studio_draw(&model, NULL, lit_view());
        assert_red(0, 0, expected[time]);
    }
    subject_free(&model);
}

TEST(of_too_many_lights_the_brightest_shine) {
    dae file = white_wall();
    for (int i = 0; i < 2 * SKEL_GL_MAX_LIGHTS; i++) {
        text id = {0};
        text_add(&id, "sun%d", i);
        studio_light(&file, id.chars, i % 2 ? SUN("0 0.01 0") : SUN("0.005 0 0"), "");
        text_free(&id);
    }
    lit_shoot(&file);
    assert_near(green_at(0, 0), 0.01 * SKEL_GL_MAX_LIGHTS, 0.008);
    assert_red(0, 0, 0);
}

static double studio_light_on(const char *turn, const skel_matrix *world_from_studio) {
    dae file = studio_file("");
    studio_material(&file, "paint", MATT("0.7 0.7 0.7"), "");
    studio_square(&file, "a", "paint", turn);
    subject model = studio_subject(&file);
    skel_gl_view view = lit_view();
    view.lights = SKEL_GL_LIGHTS_STUDIO;
    view.world_from_studio = world_from_studio;
    studio_draw(&model, NULL, view);
    subject_free(&model);
    return red_at(0, 0);
}

/* Only true spherical harmonics give the same light when the rig and the surface turn together. */
TEST(the_studios_sky_turns_with_the_rig_and_leaves_no_side_dark) {
    const float c = 0.6f, s = 0.8f;
    const skel_matrix rolled = {{{c, -s, 0, 0}, {s, c, 0, 0}, {0, 0, 1, 0}}};
    double underside = studio_light_on("<rotate>1 0.5 0 75</rotate>", NULL);
    assert_true(underside > 0.12 && underside < 0.4);
    assert_near(studio_light_on("<rotate>0 0 1 53.13</rotate><rotate>1 0.5 0 75</rotate>", &rolled), underside, 0.005);
}

/* A sun at 45 degrees from the right throws what is 2 m before the wall 2 m to the left. */
static dae wall_with_caster(const char *shader) {
    dae file = white_wall();
    studio_material(&file, "caster", shader, "");
    studio_square(&file, "caster", "caster", "<translate sid='t'>1 0 2</translate>");
    studio_light(&file, "sun", SUN("1 1 1"), "<rotate>0 1 0 45</rotate>");
    return file;
}

TEST(a_sun_casts_the_animated_pose_with_a_soft_edge) {
    dae file = wall_with_caster(MATT("0 0 0"));
    dae_add_channel(&file, (dae_channel){.target = "caster/t.Y", .times = "0 1", .values = "0 2.5"});
    subject model = studio_subject(&file);
    studio_draw(&model, NULL, lit_view());
    assert_red(-1, 0, 0);
    assert_red(-3, 0, sqrt(0.5));
    int partial = 0;
    for (int row = 0; row < 20; row++) {
        double y = 0.05 + row / 10.0;
        assert_true(red_at(-1, y) >= red_at(-1, y - 0.1) || row == 0);
        partial += red_at(-1, y) > 0.05 && red_at(-1, y) < 0.65;
    }
    assert_in_range(partial, 2, 8);

    subject_play(&model, 1);
    skel_gl_view view = lit_view();
    studio_draw(&model, NULL, view);
    assert_red(-1, 0, sqrt(0.5));
    assert_red(-1, 2.5, 0);
    view.no_shadows = true;
    studio_draw(&model, NULL, view);
    assert_red(-1, 2.5, sqrt(0.5));
    subject_free(&model);
}

static void clip_control(GLenum origin, GLenum depth) {
    (epoxy_is_desktop_gl() ? glClipControl : glClipControlEXT)(origin, depth);
}

static void set_depths(float near, float far, float cleared) {
    if (epoxy_is_desktop_gl()) {
        glDepthRange(near, far);
        glClearDepth(cleared);
    } else {
        glDepthRangef(near, far);
        glClearDepthf(cleared);
    }
}

/* The black caster hides the wall, and shades it further left. Up and down are alike in this scene. */
static void assert_caster_and_shadow(const subject *model, skel_gl_view view) {
    studio_draw(model, NULL, view);
    assert_red(1, 0, 0);
    assert_red(-1, 0, 0);
    assert_red(-3, 0, sqrt(0.5));
    assert_red(-1, 2, sqrt(0.5));
}

TEST(shadows_and_depth_hold_under_any_depth_convention) {
    dae file = wall_with_caster(MATT("0 0 0"));
    studio_material(
        &file, "glass",
        "<constant>" COLOR("emission", "0 1 0") "<transparency><float>0.4</float></transparency></constant>", "");
    studio_square(&file, "pane", "glass", MOVED("3 3 1"));
    subject model = studio_subject(&file);
    for (int choice = 0; choice < 32; choice++) {
        const bool from_zero = choice & 1, from_top = choice & 2, reverses_matrix = choice & 4;
        const bool reverses_range = choice & 8, is_perspective = choice & 16;
        skel_gl_view view = lit_view();
        float *clip = view.clip_from_view;
        const float sign = reverses_matrix ? -1 : 1;
        clip[10] = sign * -0.05f;
        clip[14] = 0.5f;
        if (is_perspective) { /* from 100 m, with depths of 0 and 1 at 50 m and at infinity */
            view.view_from_world.rows[2][3] = -100;
            memcpy(clip, (float[16]){[0] = 25, [5] = 25, [10] = reverses_matrix ? 0 : -1, [11] = -1, [14] = sign * -50},
                   sizeof view.clip_from_view);
        }
        clip_control(from_top ? GL_UPPER_LEFT : GL_LOWER_LEFT, from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
        set_depths(reverses_range ? 0.75f : 0.25f, 0.5f, reverses_matrix != reverses_range ? 0 : 1);
        assert_caster_and_shadow(&model, view);
        assert_near(green_at(3.5, from_top ? -3.5 : 3.5), 0.4 + 0.6 * sqrt(0.5), 0.008);

        GLfloat range[2];
        GLint depth_mode;
        glGetFloatv(GL_DEPTH_RANGE, range);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &depth_mode);
        assert_near(range[1], 0.5, 0);
        assert_int_equal(depth_mode == GL_ZERO_TO_ONE, from_zero);
    }
    clip_control(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    set_depths(0, 1, 1);
    subject_free(&model);
}

TEST(switches_that_the_host_has_left_on_spoil_nothing_and_stay_on) {
    const GLenum switches[] = {GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE0};
    const bool is_desktop = epoxy_is_desktop_gl();
    if (is_desktop) glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    if (is_desktop) glLogicOp(GL_CLEAR);
    dae file = wall_with_caster(MATT("0 0 0"));
    subject model = studio_subject(&file);
    for (size_t i = 0; i < (is_desktop ? COUNT(switches) : 1); i++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(switches[i]);
        assert_caster_and_shadow(&model, lit_view());
        assert_true(glIsEnabled(switches[i]));
        glDisable(switches[i]);
    }
    subject_free(&model);
}

TEST(cut_outs_cast_their_shape_and_glass_casts_nothing) {
    dae file = wall_with_caster("<lambert>" IMAGE("transparent", "half") "</lambert>");
    subject model = studio_subject(&file);
    skel_gl_view view = lit_view();
    view.shadow_size = 256;
    studio_draw(&model, NULL, view);
    subject_free(&model);
    assert_red(-1.5, 0, sqrt(0.5));
    assert_red(-0.5, 0, 0);

    file = wall_with_caster("<lambert><transparency><float>0.3</float></transparency></lambert>");
    lit_shoot(&file);
    assert_red(-1, 0, sqrt(0.5));
}

static void draw_three_vertices(void *program) {
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glUseProgram(*(const GLuint *)program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteVertexArrays(1, &vertex_array);
}

/* It is a green sheet 1 m before the wall, which has the shadow 1 m to the left of the caster. */
TEST(a_lit_program_takes_the_scenes_light_and_shadows) {
    dae file = wall_with_caster(MATT("0 0 0"));
    subject model = studio_subject(&file);
    GLuint program = skel_gl_lit_program_create(
        "out vec3 at; void main() {"
        "    at = vec3(16.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 4.0, 1.0);"
        "    gl_Position = vec4(at * vec3(0.25, 0.25, -0.1), 1.0); }",
        "in vec3 at; out vec4 pixel; void main() {"
        "    vec3 n = vec3(0.0, 0.0, 1.0), light = skel_matt_light(at, n, skel_shadows(at, n));"
        "    pixel = vec4(skel_finish(vec3(0.0, 0.8, 0.0) * light, at), 1.0); }",
        NULL);
    assert_int_not_equal(program, 0);
    skel_gl_view view = lit_view();
    view.shadow_size = 256;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    skel_gl_scene_draw(&(skel_gl_scene){&(skel_gl_object){.model = model.model}, 1, draw_three_vertices, &program},
                       &view);
    glDeleteProgram(program);
    subject_free(&model);
    assert_color(-0.5, 0, BLACK);
    assert_red(-1.5, 0, 0);
    assert_near(green_at(-1.5, 0), 0.8 * sqrt(0.5), 0.008);
}

TEST(a_spots_shadow_spreads_and_spares_other_lights) {
    dae file = white_wall();
    studio_square(&file, "caster", "white", MOVED("0 0 3"));
    studio_light(&file, "spot", "<spot><color>1 0 0</color><falloff_angle>60</falloff_angle></spot>",
                 MOVED("0 0.05 5"));
    studio_light(&file, "sun", SUN("0 1 0"), "");
    subject model = studio_subject(&file);
    skel_gl_view view = lit_view();
    view.shadow_size = 256;
    studio_draw(&model, NULL, view);
    subject_free(&model);
    assert_red(2.15, 0.05, 0);
    assert_near(green_at(2.15, 0.05), 1, 0.008);
    assert_red(2.95, 0.05, 5 / hypot(2.95, 5));
}

TEST(no_surface_shadows_itself_at_any_angle_or_size) {
    uint64_t random = 2;
    dae file = white_wall();
    studio_light(&file, "sun", SUN("1 1 1"),
                 "<rotate sid='roll'>0 0 1 0</rotate><translate>0 0 1</translate><rotate sid='tilt'>0 1 0 0</rotate>");
    dae_add_channel(&file, (dae_channel){.target = "sun/tilt.ANGLE", .times = "0 1", .values = "0 85"});
    dae_add_channel(&file, (dae_channel){.target = "sun/roll.ANGLE", .times = "0 1", .values = "0 170"});
    subject model = studio_subject(&file);
    for (int i = 0; i <= 10; i++) {
        const float size = powf(10, (float)random_between(&random, -3, 3));
        skel_gl_view view = lit_view();
        for (int axis = 0; axis < 3; axis++) view.clip_from_view[5 * axis] /= size;
        view.shadow_size = i % 2 ? 64 : 512;
        subject_play(&model, i / 10.0);
        studio_draw(&model, &(skel_matrix){{{size, 0, 0, 0}, {0, size, 0, 0}, {0, 0, size, 0}}}, view);
        for (int k = 0; k < 100; k++)
            assert_red(random_between(&random, -4, 4), random_between(&random, -4, 4), cos(8.5 * i * atan(1) / 45));
    }
    subject_free(&model);
}

TEST(fog_thickens_with_the_square_of_the_distance) {
    dae file = studio_file("");
    studio_material(&file, "red", UNLIT("1 0 0"), "");
    studio_square(&file, "a", "red", MOVED("0 0 -8"));
    subject model = studio_subject(&file);
    skel_gl_view view = lit_view();
    view.fog_color[1] = 1;
    view.fog_start = 3;
    view.fog_density = 0.2f;
    studio_draw(&model, NULL, view);
    assert_red(0, 0, exp(-1));
    assert_near(green_at(0, 0), 1 - exp(-1), 0.008);
    subject_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ambient_lights_are_summed_and_a_sun_adds_its_cosine),
        cmocka_unit_test(a_point_light_is_attenuated_by_its_three_terms),
        cmocka_unit_test(a_spots_angle_is_half_its_cone_unless_blender_wrote_it),
        cmocka_unit_test(a_light_follows_its_node_and_its_tracks),
        cmocka_unit_test(of_too_many_lights_the_brightest_shine),
        cmocka_unit_test(the_studios_sky_turns_with_the_rig_and_leaves_no_side_dark),
        cmocka_unit_test(a_sun_casts_the_animated_pose_with_a_soft_edge),
        cmocka_unit_test(cut_outs_cast_their_shape_and_glass_casts_nothing),
        cmocka_unit_test(a_lit_program_takes_the_scenes_light_and_shadows),
        cmocka_unit_test(a_spots_shadow_spreads_and_spares_other_lights),
        cmocka_unit_test(no_surface_shadows_itself_at_any_angle_or_size),
        cmocka_unit_test(fog_thickens_with_the_square_of_the_distance),
        cmocka_unit_test(shadows_and_depth_hold_under_any_depth_convention),
        cmocka_unit_test(switches_that_the_host_has_left_on_spoil_nothing_and_stay_on),
    };
    return cmocka_run_group_tests(tests, graphics_start, graphics_stop);
}
