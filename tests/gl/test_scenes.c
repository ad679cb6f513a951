/* Transparency, facing, crowds, culling, paints and what is left of the caller's state. */
#include "studio.h"

#define GLASS(rgb, inside) "<constant>" COLOR("emission", rgb) inside "</constant>"
#define OPACITY(value) "<transparency><float sid='k'>" value "</float></transparency>"

static dae three_paints(void) {
    dae file = studio_file("");
    studio_material(&file, "red", GLASS("1 0 0", OPACITY("0.5")) TWO_SIDED, "");
    studio_material(&file, "green", GLASS("0 1 0", OPACITY("0.25")), "");
    studio_material(&file, "blue", UNLIT("0 0 1") ONE_SIDED, "");
    return file;
}

TEST(blended_meshes_go_from_back_to_front_after_the_solid_ones) {
    dae file = three_paints();
    studio_square(&file, "nearest", "red", MOVED("0 0 3"));
    studio_square(&file, "farthest", "red", MOVED("0 0 1"));
    studio_square(&file, "between", "green", MOVED("0 0 2"));
    studio_square(&file, "hidden", "green", MOVED("0 0 -1"));
    studio_square(&file, "wall", "blue", "");
    lit_shoot(&file);
    assert_red(0, 0, 0.5 + 0.5 * 0.75 * 0.5);
    assert_near(green_at(0, 0), 0.5 * 0.25, 0.008);
}

TEST(an_instance_is_hidden_or_shown_at_once_and_through_poses) {
    dae file = three_paints();
    studio_square(&file, "left", "blue", LEFT);
    studio_square(&file, "right", "blue", RIGHT);
    const skel_import_options options = {.hidden_nodes = (const char *[]){"right"}, .hidden_node_count = 1};
    subject model = subject_upload(dae_import(&file, &options), NULL);
    skel_gl_model_set_visibility(model.model, SKEL_NONE, 0, SKEL_GL_HIDDEN);
    skel_gl_model_set_visibility(model.model, 0, 1, SKEL_GL_SHOWN);
    for (int poses = 0; poses < 2; poses++) {
        studio_draw(&model, NULL, studio_view());
        assert_color(-2, 0, BACKGROUND);
        assert_color(2, 0, BLUE);
        subject_upload_pose(&model);
    }
    for (int i = 0; i < 2; i++) skel_gl_model_set_visibility(model.model, SKEL_NONE, i, SKEL_GL_AS_POSED);
    studio_draw(&model, NULL, studio_view());
    assert_color(-2, 0, BLUE);
    assert_color(2, 0, BACKGROUND);
    subject_free(&model);
}

TEST(models_of_one_scene_are_sorted_together) {
    dae outer = three_paints(), inner = three_paints();
    studio_square(&outer, "nearest", "red", MOVED("0 0 3"));
    studio_square(&outer, "farthest", "red", MOVED("0 0 1"));
    studio_square(&inner, "between", "green", MOVED("0 0 2"));
    subject first = studio_subject(&outer);
    skel_asset *asset = dae_import(&inner, NULL);
    const skel_gl_object objects[] = {{.model = first.model},
                                      {.model = skel_gl_model_create(first.renderer, asset, NULL, NULL)}};
    const skel_gl_view view = lit_view();
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    skel_gl_scene_draw(&(skel_gl_scene){.objects = objects, .object_count = 2}, &view);
    assert_near(green_at(0, 0), 0.5 * 0.25, 0.008);
    assert_near(alpha_at(0, 0), 1 - 0.5 * 0.75 * 0.5, 0.008);
    skel_gl_model_free(objects[1].model);
    skel_asset_free(asset);
    subject_free(&first);
}

TEST(double_sided_glass_shows_each_copys_back_and_then_its_front_in_one_draw) {
    /* The front is red and comes first in the file. The back, 1 m behind it, is black. */
    dae file = studio_file("");
    text_add(&file.geometries, "<geometry id='shell'><mesh>");
    dae_floats(&file.geometries, "places", 3, "-1 -1 0  1 -1 0  0 1 0  1 -1 -1  -1 -1 -1  0 1 -1");
    dae_floats(&file.geometries, "tints", 3, "1 0 0  1 0 0  1 0 0  0 0 0  0 0 0  0 0 0");
    text_add(
        &file.geometries,
        "<vertices id='tips'><input semantic='POSITION' source='#places'/><input semantic='COLOR' source='#tints'/>"
        "</vertices><triangles count='2' material='surface'><input semantic='VERTEX' source='#tips' offset='0'/>"
        "<p>0 1 2  3 4 5</p></triangles></mesh></geometry>");
    studio_material(&file, "glass", GLASS("1 1 1", OPACITY("0.5")) TWO_SIDED, "");
    static const char *const places[] = {LEFT, RIGHT "<scale>-1 1 1</scale>" MOVED("0 0 5"), LEFT MOVED("0 0 2")};
    for (size_t i = 0; i < COUNT(places); i++)
        text_add(&file.nodes, "<node>%s<instance_geometry url='#shell'>" BIND("glass") "</instance_geometry></node>",
                 places[i]);
    subject model = studio_subject(&file);
    assert_int_equal(studio_draw(&model, NULL, lit_view()).draw_calls, 2); /* the mirrored one has its own */
    subject_free(&model);
    assert_red(2, 0, 0.5 + 0.25);
    assert_red(-2, 0, 0.5 + 0.25 * (0.5 + 0.25));
}

TEST(cut_outs_write_depth_and_blended_meshes_do_not) {
    dae file = three_paints();
    studio_material(&file, "leaf", GLASS("0 1 0", IMAGE("transparent", "half")), "");
    studio_square(&file, "leaf", "leaf", LEFT MOVED("0 0 1"));
    studio_square(&file, "pane", "red", RIGHT MOVED("0 0 1"));
    lit_shoot(&file);
    assert_color(-2.15, 0, BACKGROUND);
    assert_color(-1.85, 0, GREEN);

    file = three_paints();
    studio_square(&file, "wall", "blue", LARGE);
    subject wall = studio_subject(&file);
    const skel_gl_view view = lit_view();
    skel_gl_model_draw(wall.model, NULL, &view);
    assert_color(-2.5, 0, BLUE);
    assert_color(-1.5, 0, GREEN);
    assert_color(2, 0, BLUE);
    subject_free(&wall);
}

/* Its edge leaves 0.6 of the pixel at x = 0.05 covered. */
static void shoot_leaf_multisampled(float background_alpha) {
    GLint plain;
    GLuint sampled, storage[2];
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &plain);
    glGenFramebuffers(1, &sampled);
    glGenRenderbuffers(2, storage);
    glBindFramebuffer(GL_FRAMEBUFFER, sampled);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, PICTURE_SIZE,
                                         PICTURE_SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  storage[i]);
    }

    dae file = studio_file("");
    studio_material(&file, "leaf", GLASS("0 1 0", IMAGE("transparent", "half")), "");
    studio_square(&file, "leaf", "leaf", MOVED("0.04 0 0") LARGE);
    subject model = studio_subject(&file);
    const skel_gl_view view = lit_view();
    glClearColor(1, 0, 1, background_alpha);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    skel_gl_model_draw(model.model, NULL, &view);
    subject_free(&model);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)plain);
    glBlitFramebuffer(0, 0, PICTURE_SIZE, PICTURE_SIZE, 0, 0, PICTURE_SIZE, PICTURE_SIZE, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)plain);
    glDeleteFramebuffers(1, &sampled);
    glDeleteRenderbuffers(2, storage);
}

TEST(the_edge_of_a_cut_out_is_multisampled_and_stays_solid) {
    shoot_leaf_multisampled(1);
    assert_near(green_at(0.05, 0), 0.6, 0.2);
    assert_near(alpha_at(0.05, 0), 1, 0);
    assert_color(-0.05, 0, BACKGROUND);
    assert_color(0.15, 0, GREEN);
    shoot_leaf_multisampled(0);
    assert_near(green_at(0.05, 0), 0.6, 0.2);
    assert_near(alpha_at(0.05, 0), green_at(0.05, 0), 0.008);
}

TEST(each_opaque_mode_mixes_as_collada_says) {
#define TINT(mode)                                                                                                     \
    GLASS("0 1 1", "<transparent opaque='" mode "'><color>0.2 0.6 1 0.4</color></transparent>" OPACITY("0.5"))
    static const struct {
        const char *shader;
        double red, green; /* opacities */
    } modes[] = {{TINT("A_ONE"), 0.2, 0.2},
                 {TINT("A_ZERO"), 0.8, 0.8},
                 {TINT("RGB_ONE"), 0.1, 0.3},
                 {TINT("RGB_ZERO"), 0.9, 0.7},
                 {GLASS("0 1 1", IMAGE("transparent", "misty")), 0.25, 0.25},
                 {GLASS("0 1 1", "<transparent opaque='RGB_ZERO'><texture texture='grey'/></transparent>"), 67 / 255.0,
                  67 / 255.0}};
    for (size_t i = 0; i < COUNT(modes); i++) {
        dae file = studio_file("");
        studio_material(&file, "glass", modes[i].shader, "");
        studio_square(&file, "a", "glass", "");
        lit_shoot(&file);
        assert_red(0, 0, 1 - modes[i].red);
        assert_near(green_at(0, 0), modes[i].green, 0.008);
    }
}

TEST(material_tracks_change_colour_and_opacity) {
    dae file = studio_file("");
    studio_material(&file, "fading",
                    "<constant><emission><color sid='e'>0 1 0 1</color></emission>" OPACITY("1") "</constant>", "");
    studio_square(&file, "a", "fading", "");
    dae_add_channel(&file, (dae_channel){.target = "fading-effect/common/e.G", .times = "0 1", .values = "1 0.6"});
    dae_add_channel(&file, (dae_channel){.target = "fading-effect/common/k", .times = "1 2", .values = "1 0.5"});
    subject model = studio_subject(&file);
    const uint32_t expected[] = {GREEN, 0x009900, 0x804D80};
    for (int time = 0; time < 3; time++) {
        subject_play(&model, time);
        studio_draw(&model, NULL, lit_view());
        assert_color(0, 0, expected[time]);
    }
    subject_free(&model);
}

#define TURNED "<rotate>0 1 0 180</rotate>"

TEST(only_double_sided_backs_show_and_mirrors_keep_their_fronts) {
    dae file = three_paints();
    studio_material(&file, "both", UNLIT("0 1 0") TWO_SIDED, "");
    studio_square(&file, "front", "blue", "");
    studio_square(&file, "mirrored-front", "blue", MOVED("0 2.5 0") "<scale>-1 1 1</scale>");
    studio_square(&file, "back", "blue", LEFT TURNED);
    studio_square(&file, "mirrored-back", "blue", RIGHT TURNED "<scale>-1 1 1</scale>");
    studio_square(&file, "double", "both", MOVED("0 -2.5 0") TURNED);
    subject model = studio_subject(&file);
    for (int mirror = 0; mirror < 2; mirror++) {
        studio_draw(&model, &(skel_matrix){{{mirror ? -1 : 1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, lit_view());
        assert_color(0, 0, BLUE);
        assert_color(0, 2.5, BLUE);
        assert_color(-2, 0, BACKGROUND);
        assert_color(2, 0, BACKGROUND);
        assert_color(0, -2.5, GREEN);
    }
    subject_free(&model);
}

enum { CROWD = 400, ROW = 20 };

/* A skinned square that rises 2 m in a second, with a static one to its right. */
static subject walker(bool cpu_skinning) {
    dae file = three_paints();
    studio_skinned_square(&file, "blue", "<translate sid='t'>0 0 0</translate>");
    studio_square(&file, "sign", "red", RIGHT);
    dae_add_channel(&file, (dae_channel){.target = "bone/t.Y", .times = "0 1", .values = "0 2"});
    return subject_create(&file, &(skel_gl_model_options){.max_characters = CROWD, .cpu_skinning = cpu_skinning});
}

static double corner_of(int seat) {
    return 0.4 * seat - 4;
}

TEST(a_crowd_has_a_pose_for_each_character_and_no_more_draws_than_one) {
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        subject model = walker(on_cpu);
        skel_gl_view view = studio_view();
        view.linear_output = true;
        const skel_gl_stats alone = studio_draw(&model, NULL, view);
        for (int i = 0; i < CROWD; i++) {
            const skel_matrix place = {{{0.1f, 0, 0, (float)corner_of(i % ROW) + 0.1f},
                                        {0, 0.1f, 0, (float)corner_of(i / ROW) + 0.1f},
                                        {0, 0, 0.1f, 0}}};
            posed_play(&model.on_cpu, 0, i % 3 == 0);
            skel_gl_model_set_character(model.model, i, &place, model.on_cpu.model_from_joint, NULL);
        }
        skel_gl_model_upload(model.model, CROWD);
        const skel_gl_stats all = studio_draw(&model, NULL, view);
        assert_int_equal(all.triangles, CROWD * alone.triangles);
        if (!on_cpu) assert_int_equal(all.draw_calls, alone.draw_calls);
        for (int i = 0; i < CROWD; i++) {
            double x = corner_of(i % ROW), y = corner_of(i / ROW);
            assert_color(x + 0.05, y + 0.05, i % 3 ? BLUE : BACKGROUND);
            assert_color(x + 0.05, y + 0.35, i % 3 ? BACKGROUND : BLUE);
            assert_color(x + 0.35, y + 0.05, 0xFF0080);
        }
        subject_free(&model);
    }
}

TEST(nodes_that_share_a_mesh_share_a_draw_and_those_out_of_view_are_left_out) {
    dae file = three_paints();
    for (int i = -50; i < 50; i++)
        text_add(&file.nodes,
                 "<node><translate>%g 0 0</translate><instance_geometry url='#square'>" BIND(
                     "blue") "</instance_geometry></node>",
                 i + 0.5);
    subject model = studio_subject(&file);
    const skel_gl_stats drawn = studio_draw(&model, NULL, lit_view());
    assert_int_equal(drawn.draw_calls, 1);
    assert_int_equal(drawn.triangles, 2 * 10); /* from -4.5 to 4.5 */
    assert_int_equal(
        studio_draw(&model, &(skel_matrix){{{1, 0, 0, 0}, {0, 1, 0, 6}, {0, 0, 1, 0}}}, lit_view()).draw_calls, 0);
    subject_free(&model);
}

static void set_blue(void *user, unsigned program) {
    glUniform1f(glGetUniformLocation(program, "blue"), *(const float *)user);
}

TEST(a_paint_draws_chosen_instances_over_their_own_depth) {
    subject model = walker(true);
    const skel_gl_paint_sources sources = {
        .vertex = "out float weight; void skel_paint() { weight = 0.6 * skel_weight(0) + skel_weight(1); }",
        .fragment = "in float weight; flat in int skel_instance; uniform float blue; out vec4 pixel;"
                    "void main() { pixel = vec4(weight, float(skel_instance), blue, 1.0); }"};
    const int skinned =
        skel_mesh_view(skel_asset_mesh(model.asset, skel_asset_instance(model.asset, 0).mesh)).influences ? 0 : 1;
    const skel_gl_stroke stroke = {skel_gl_paint_create(model.renderer, &sources, NULL), skinned, set_blue,
                                   &(float){0.2f}};
    const skel_gl_view view = lit_view();
    subject_play(&model, 1);
    studio_draw(&model, NULL, view);
    glDepthFunc(GL_LEQUAL);
    assert_true(skel_gl_model_paint(model.model, NULL, &view, &stroke, NULL));
    assert_color(0, 2, 0x990033 | (skinned ? GREEN : 0));
    assert_color(2, 0, 0xFF0080);
    skel_gl_paint_free(stroke.paint);
    subject_free(&model);
}

static void paint_one_instance(void *user) {
    const subject *model = user;
    const skel_gl_paint_sources sources = {.fragment = "out vec4 pixel; void main() { pixel = vec4(0.0); }"};
    const skel_gl_stroke stroke = {.paint = skel_gl_paint_create(model->renderer, &sources, NULL), .instance = 0};
    const skel_gl_view view = lit_view();
    assert_true(skel_gl_model_paint(model->model, NULL, &view, &stroke, NULL));
    skel_gl_paint_free(stroke.paint);
}

TEST(painting_in_the_middle_of_a_frame_loses_no_blended_mesh) {
    dae file = three_paints();
    studio_square(&file, "left", "green", LEFT MOVED("0 0 1"));
    studio_square(&file, "right", "green", RIGHT MOVED("0 0 1"));
    subject model = studio_subject(&file);
    const skel_gl_view view = lit_view();
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    skel_gl_scene_draw(&(skel_gl_scene){&(skel_gl_object){.model = model.model}, 1, paint_one_instance, &model}, &view);
    subject_free(&model);
    assert_near(green_at(-2, 0), 0.25, 0.008);
    assert_near(green_at(2, 0), 0.25, 0.008);
}

static GLint integer(GLenum name) {
    GLint values[4];
    glGetIntegerv(name, values);
    return values[0];
}

TEST(the_callers_state_is_left_as_the_header_says) {
    subject model = walker(false);
    const GLint framebuffer = integer(GL_DRAW_FRAMEBUFFER_BINDING);
    glViewport(3, 0, 50, 50);
    glEnable(GL_SCISSOR_TEST);
    studio_draw(&model, NULL, studio_view());
    assert_int_equal(integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer);
    assert_int_equal(integer(GL_READ_FRAMEBUFFER_BINDING), framebuffer);
    assert_int_equal(integer(GL_VIEWPORT), 3);
    assert_int_equal(integer(GL_DEPTH_FUNC), GL_LESS);
    assert_int_equal(integer(GL_FRONT_FACE), GL_CCW);
    assert_true(integer(GL_DEPTH_WRITEMASK) && glIsEnabled(GL_SCISSOR_TEST) && glIsEnabled(GL_DEPTH_TEST));
    assert_false(glIsEnabled(GL_BLEND) || glIsEnabled(GL_CULL_FACE) || glIsEnabled(GL_POLYGON_OFFSET_FILL));
    glDisable(GL_SCISSOR_TEST);
    glViewport(0, 0, PICTURE_SIZE, PICTURE_SIZE);
    subject_free(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blended_meshes_go_from_back_to_front_after_the_solid_ones),
        cmocka_unit_test(an_instance_is_hidden_or_shown_at_once_and_through_poses),
        cmocka_unit_test(models_of_one_scene_are_sorted_together),
        cmocka_unit_test(double_sided_glass_shows_each_copys_back_and_then_its_front_in_one_draw),
        cmocka_unit_test(cut_outs_write_depth_and_blended_meshes_do_not),
        cmocka_unit_test(the_edge_of_a_cut_out_is_multisampled_and_stays_solid),
        cmocka_unit_test(each_opaque_mode_mixes_as_collada_says),
        cmocka_unit_test(material_tracks_change_colour_and_opacity),
        cmocka_unit_test(only_double_sided_backs_show_and_mirrors_keep_their_fronts),
        cmocka_unit_test(a_crowd_has_a_pose_for_each_character_and_no_more_draws_than_one),
        cmocka_unit_test(nodes_that_share_a_mesh_share_a_draw_and_those_out_of_view_are_left_out),
        cmocka_unit_test(a_paint_draws_chosen_instances_over_their_own_depth),
        cmocka_unit_test(painting_in_the_middle_of_a_frame_loses_no_blended_mesh),
        cmocka_unit_test(the_callers_state_is_left_as_the_header_says),
    };
    return cmocka_run_group_tests(tests, graphics_start, graphics_stop);
}
