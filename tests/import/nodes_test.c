/* Transform stacks, instancing, units and axes, and the options that correct them. */
#include "support/loaded.h"

#include <fenv.h>

#define Z_UP "<up_axis>Z_UP</up_axis>"

/* The geometry "g" has vertices at 1, 2 and 3 units along X, Y and Z. */
static dae scene_of(const char *asset, const char *nodes) {
    dae file = {0};
    text_add(&file.asset, "%s", asset);
    text_add(&file.nodes, "%s", nodes);
    dae_triangles(&file, "g", "1 0 0  0 2 0  0 0 3", NULL);
    return file;
}

static posed *load_scene(const char *asset, const char *nodes, const skel_import_options *options) {
    dae file = scene_of(asset, nodes);
    return load_dae(&file, options);
}

TEST(each_transform_moves_a_point_and_the_last_acts_first) {
    static const struct {
        const char *stack;
        double x, y, z; /* where (1, 2, 3) goes */
    } cases[] = {
        {"<translate>10 20 30</translate>", 11, 22, 33},
        {"<scale>2 -1 0</scale>", 2, -2, 0},
        {"<rotate>0 0 5 90</rotate>", -2, 1, 3},
        {"<rotate>1 1 1 120</rotate>", 3, 1, 2},
        {"<rotate>0 0 0 90</rotate>", 1, 2, 3},
        {"<matrix>1 2 0 10  0 1 0 20  0 0 -1 30  0 0 0 1</matrix>", 15, 22, 27},
        {"<matrix>1 0 0 10  0 1 0 0  0 0 1 0  0 0 0 0</matrix>", 11, 2, 3},
        {"<lookat>5 0 0  0 0 0  0 3 0</lookat>", 8, 2, -1},
        {"<lookat>5 0 0  5 0 0  0 1 0</lookat>", 6, 2, 3},
        {"<skew>45 1 0 0  0 2 0</skew>", 3, 2, 3},
        {"<translate>10 0 0</translate><rotate>0 0 1 90</rotate>", 8, 1, 3},
        {"<rotate>0 0 1 90</rotate><translate>10 0 0</translate>", -2, 11, 3},
        {"<scale>2 1 1</scale><rotate>0 0 1 45</rotate>", -1.41421356, 2.12132034, 3},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = {0};
        text_add(&file.nodes, "<node id='n'>%s</node>", cases[i].stack);
        assert_floats_near(point_of(load_dae(&file, NULL), "n", 1, 2, 3).xyz, 1e-5, cases[i].x, cases[i].y, cases[i].z);
    }
}

TEST(a_node_is_called_by_its_name_its_id_or_its_index) {
    const posed *now =
        load_scene("", "<node id='a' name='R&amp;D \xc3\xa9'><node id='b c' name=''/></node><node/>", NULL);
    const int first = skel_skeleton_find_node(now->skeleton, "R&D \xc3\xa9");
    assert_int_not_equal(first, SKEL_NONE);
    assert_int_equal(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "b c")).parent, first);
    assert_int_not_equal(skel_skeleton_find_node(now->skeleton, "2"), SKEL_NONE);
}

TEST(every_copy_of_an_instanced_node_moves_and_shares_its_mesh) {
    dae file = scene_of("", "<node><instance_node url='#part'/></node>"
                            "<node><translate>0 10 0</translate><instance_node url='#part'/></node>");
    text_add(&file.libraries, "<library_nodes><node id='unused'/><node id='part'><translate sid='t'>5 0 0</translate>"
                              "<instance_geometry url='#g'/></node></library_nodes>");
    dae_add_channel(&file, (dae_channel){.target = "part/t.Z", "0 1", "0 4"});
    posed *now = load_dae(&file, NULL);
    assert_int_equal(skel_skeleton_node_count(now->skeleton), 4);
    assert_int_equal(skel_asset_mesh_count(now->asset), 1);
    play(now, 0, 0.5);
    assert_vertex(now, 6, 0, 2);
    posed_skin(now, 1);
    assert_vertex(now, 6, 10, 2);
}

TEST(the_scene_is_the_one_named_or_else_the_first) {
    static const char *const cases[][2] = {{"<instance_visual_scene url='#scene'/>", "named"},
                                           {"<instance_visual_scene url='#'/>", "first"},
                                           {"<instance_visual_scene url='#gone'/>", "first"},
                                           {"", "first"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = scene_of("", "<node id='named'/>");
        text_add(&file.libraries,
                 "<library_visual_scenes><visual_scene><node id='first'/></visual_scene></library_visual_scenes>");
        text whole = dae_finish(&file);
        text_replace(&whole, cases[0][0], cases[i][0]);
        assert_string_equal(skel_skeleton_node(load_text(&whole, NULL)->skeleton, 0).name, cases[i][1]);
    }
}

TEST(without_a_scene_each_geometry_is_shown) {
    dae file = scene_of("", "");
    text whole = dae_finish(&file);
    text_replace(&whole, "<visual_scene id='scene'>\n</visual_scene>", "");
    assert_vertex(load_text(&whole, NULL), 0, 2, 0);
    assert_warned("has no <visual_scene>");
}

TEST(repeated_ids_are_told_apart_by_kind_and_nearness) {
    dae file =
        scene_of("", "<node id='g'><instance_geometry url='#g'/></node><node><instance_geometry url='#h'/></node>");
    dae_triangles(&file, "g", "7 0 0  0 7 0  0 0 7", NULL);
    text whole = dae_finish(&file);
    text_replace(&whole, "</geometry>\n<geometry id='g'>", "</geometry><geometry id='h'>");
    posed *now = load_text(&whole, NULL);
    assert_vertex(now, 1, 0, 0);
    posed_skin(now, 1);
    assert_vertex(now, 7, 0, 0);
}

TEST(urls_may_be_escaped_or_lack_their_mark) {
    dae file = scene_of("", "<node><instance_geometry url='#a b#1'/><instance_geometry url='#a%20b#1'/>"
                            "<instance_geometry url='g'/></node>");
    dae_triangles(&file, "a b#1", "1 0 0  0 1 0  0 0 1", NULL);
    assert_int_equal(skel_asset_instance_count(load_dae(&file, NULL)->asset), 3);
    assert_no_warning();
}

TEST(results_are_in_metres_with_y_up_and_no_scaled_root) {
    static const struct {
        const char *asset;
        skel_import_options options;
        double x, y, z; /* where the file's (1, 2, 3) is */
    } cases[] = {
        {"<unit name='inch'/>", {0}, 1, 2, 3},          {"<unit meter='0.5'/>" Z_UP, {0}, 0.5, 1.5, -1},
        {"<up_axis> X_UP\n</up_axis>", {0}, -2, 1, 3},  {"<unit meter='0.5'/>" Z_UP, {.unit = 2}, 2, 6, -4},
        {Z_UP, {.up = SKEL_AXIS_Y}, 1, 2, 3},           {"", {.up = SKEL_AXIS_MINUS_X}, 2, -1, 3},
        {"", {.up = SKEL_AXIS_MINUS_Y}, -1, -2, 3},     {"", {.up = SKEL_AXIS_MINUS_Z}, 1, -3, 2},
        {"", {.facing = SKEL_AXIS_MINUS_Z}, -1, 2, -3}, {"", {.facing = SKEL_AXIS_X}, -3, 2, 1},
        {Z_UP, {.facing = SKEL_AXIS_Y}, -1, 3, 2},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const posed *now =
            load_scene(cases[i].asset,
                       "<node id='root'><translate>1 0 0</translate><node id='n'><translate>0 2 3</translate>"
                       "</node><node><translate>0 0 3</translate><instance_geometry url='#g'/></node></node>",
                       &cases[i].options);
        assert_origin(now, "n", cases[i].x, cases[i].y, cases[i].z);
        assert_vertex(now, cases[i].x, cases[i].y, cases[i].z);
        const skel_matrix root = posed_node(now, "root");
        assert_near(skel_matrix_determinant(&root), 1, 1e-6);
        assert_no_warning();
    }
}

TEST(a_model_cannot_face_up) {
    dae file = scene_of(Z_UP, "<node/>");
    assert_refused(dae_refusal(&file, OPTIONS(.facing = SKEL_AXIS_MINUS_Z)), SKEL_ERROR_DATA, "along its up axis");
}

TEST(a_senseless_unit_or_axis_is_ignored) {
    const posed *now =
        load_scene("<unit meter='0'/><up_axis>UP</up_axis>", "<node><instance_geometry url='#g'/></node>", NULL);
    assert_vertex(now, 0, 2, 0);
    assert_warned("<unit> has meter=\"0\"");
    assert_warned("<up_axis> is \"UP\"");
}

TEST(a_nested_asset_replaces_the_outer_one_for_its_node_and_geometry) {
    const posed *now =
        load_scene("<unit meter='2'/>",
                   "<node><translate>0 1 0</translate><node id='n'><asset><unit meter='10'/>" Z_UP "</asset>"
                   "<translate>0 0 1</translate><instance_geometry url='#g'/>"
                   "<node id='below'><translate>0 1 0</translate></node></node></node>",
                   NULL);
    assert_origin(now, "n", 0, 12, 0);
    assert_origin(now, "below", 0, 12, -10);
    assert_vertex(now, 0, 42, 0);
}

TEST(a_geometry_and_an_animation_can_have_assets_of_their_own) {
    dae file = scene_of("", "<node id='n'><translate sid='t'>0 0 0</translate><instance_geometry url='#g'/></node>");
    dae_add_channel(&file, (dae_channel){.target = "n/t.Y", "0 1", "0 1"});
    text whole = dae_finish(&file);
    text_replace(&whole, "<mesh>", "<asset><unit meter='10'/>" Z_UP "</asset><mesh>");
    text_replace(&whole, "'animation0'>", "'animation0'><asset><unit meter='4'/>" Z_UP "</asset>");
    posed *now = load_text(&whole, NULL);
    play(now, 0, 1);
    assert_origin(now, "n", 0, 0, -4);
    assert_vertex(now, 0, 30, -4);
}

TEST(corrections_also_replace_nested_assets) {
    const posed *now =
        load_scene("", "<asset><unit meter='10'/>" Z_UP "</asset><node><instance_geometry url='#g'/></node>",
                   OPTIONS(.unit = 2, .up = SKEL_AXIS_Y));
    assert_vertex(now, 0, 4, 0);
}

TEST(a_joint_can_keep_its_own_scale_by_flag_or_by_option) {
    for (int how = 0; how < 3; how++) {
        dae file = {0};
        text_add(&file.nodes,
                 "<node id='a' type='JOINT'><scale sid='s'>2 1 1</scale><node id='b' type='JOINT'>"
                 "<translate>1 0 0</translate><rotate>0 0 1 90</rotate><extra><technique profile='MAYA'>"
                 "<segment_scale_compensate>%d</segment_scale_compensate></technique></extra></node></node>",
                 how == 1);
        dae_add_channel(&file, (dae_channel){.target = "a/s.X", "0 1", "2 4"});
        posed *now = load_dae(&file, OPTIONS(.compensate_scale = how == 2));
        assert_floats_near(point_of(now, "b", 0, -1, 0).xyz, 1e-3, how ? 3 : 4, 0, 0);
        play(now, 0, 0.5);
        assert_floats_near(point_of(now, "b", 0, -1, 0).xyz, 1e-3, how ? 4 : 6, 0, 0);
    }
}

TEST(a_static_mesh_follows_its_joint) {
    dae file = scene_of("", "<node id='hand' type='JOINT'><rotate sid='r'>0 0 1 0</rotate>"
                            "<node><translate>1 0 0</translate><instance_geometry url='#g'/></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "hand/r.ANGLE", "0 1", "0 90"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 1);
    assert_vertex(now, 0, 2, 0);
    assert_vertex(now, -2, 1, 0);
}

TEST(what_an_exporter_meant_for_0_gives_no_subnormal_in_a_frame) {
    dae file =
        scene_of("", "<node id='arm' name='arm' type='JOINT'><translate>1e-22 1 0</translate>"
                     "<rotate>1 0 0 1e-20</rotate><node id='hand' name='hand' type='JOINT'>"
                     "<translate sid='t'>0 1 0</translate><rotate>0 0 1 1e-19</rotate></node></node>"
                     "<node><instance_controller url='#skin'><skeleton>#arm</skeleton></instance_controller></node>");
    dae_add_skin(&file, (dae_skin){"skin", "g", "hand", NULL, "1 1e-22 0 1e-21  -1e-22 1 0 -2  0 0 1 0  0 0 0 1", "1",
                                   "1 1 1", "0 0  0 0  0 0"});
    dae_add_channel(&file, (dae_channel){.target = "hand/t.Y", "0 1", "1 2"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 0.5f);
    assert_vertex(now, 1, 0.5, 0);

    skel_matrix model_from_joint[2], palette;
    feclearexcept(FE_UNDERFLOW);
    skel_clip_sample(skel_asset_clip(now->asset, 0), 0.5f, now->pose);
    skel_pose_blend(now->pose, now->pose, 0.3f, now->pose);
    skel_pose_to_palette(now->pose, now->skeleton, skel_asset_instance(now->asset, 0).skin, model_from_joint, &palette);
    assert_false(fetestexcept(FE_UNDERFLOW));
    assert_true(palette.rows[0][1] == 0 && palette.rows[0][3] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_transform_moves_a_point_and_the_last_acts_first),
        cmocka_unit_test(a_node_is_called_by_its_name_its_id_or_its_index),
        cmocka_unit_test(every_copy_of_an_instanced_node_moves_and_shares_its_mesh),
        cmocka_unit_test(the_scene_is_the_one_named_or_else_the_first),
        cmocka_unit_test(without_a_scene_each_geometry_is_shown),
        cmocka_unit_test(repeated_ids_are_told_apart_by_kind_and_nearness),
        cmocka_unit_test(urls_may_be_escaped_or_lack_their_mark),
        cmocka_unit_test(results_are_in_metres_with_y_up_and_no_scaled_root),
        cmocka_unit_test(a_model_cannot_face_up),
        cmocka_unit_test(a_senseless_unit_or_axis_is_ignored),
        cmocka_unit_test(a_nested_asset_replaces_the_outer_one_for_its_node_and_geometry),
        cmocka_unit_test(a_geometry_and_an_animation_can_have_assets_of_their_own),
        cmocka_unit_test(corrections_also_replace_nested_assets),
        cmocka_unit_test(a_joint_can_keep_its_own_scale_by_flag_or_by_option),
        cmocka_unit_test(a_static_mesh_follows_its_joint),
        cmocka_unit_test(what_an_exporter_meant_for_0_gives_no_subnormal_in_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
