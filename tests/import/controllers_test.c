/* Skins and morphs. */
#include "support/loaded.h"

#define MOVE(x, y, z) "1 0 0 " #x " 0 1 0 " #y " 0 0 1 " #z " 0 0 0 1 "
#define JOINT(attributes, x, y, z) "<node " attributes "><translate>" #x " " #y " " #z "</translate></node>"
#define SKINNED(skeletons) "<node><instance_controller url='#skin'>" skeletons "</instance_controller></node>"

/* The geometry "g" has vertices at 1 unit along X, Y and Z. Unless the skin says more, they follow its first joint. */
static dae rig_of(dae_skin skin, const char *nodes) {
    dae file = {0};
    dae_triangles(&file, "g", "1 0 0  0 1 0  0 0 1", NULL);
    skin.id = "skin";
    if (!skin.geometry) skin.geometry = "g";
    if (!skin.weights) skin.weights = "1", skin.vcount = "1 1 1", skin.v = "0 0 0 0 0 0";
    dae_add_skin(&file, skin);
    text_add(&file.nodes, "%s", nodes);
    return file;
}

static posed *load_rig(dae_skin skin, const char *nodes) {
    dae file = rig_of(skin, nodes);
    return load_dae(&file, NULL);
}

/* In each scene, the joint that is meant is 5 units up. */
TEST(joints_are_found_however_they_are_named) {
    static const char *const cases[][3] = {
        {"Name", "j", JOINT("name='j' id='j'", 0, 9, 0) JOINT("sid='j'", 0, 5, 0) SKINNED("")},
        {"Name", "j", JOINT("name='j'", 0, 9, 0) JOINT("id='j'", 0, 5, 0) SKINNED("")},
        {"Name", "j", JOINT("name='j'", 0, 5, 0) SKINNED("")},
        {"Name", "j", JOINT("sid='j'", 0, 9, 0) JOINT("id='r' sid='j'", 0, 5, 0) SKINNED("<skeleton>#r</skeleton>")},
        {"Name", "j",
         JOINT("sid='j'", 0, 9, 0) "<node id='q'/><node id='r'><translate>0 2 0</translate><node>" JOINT(
             "sid='j'", 0, 3, 0) "</node></node>" SKINNED("<skeleton>#q</skeleton><skeleton>#r</skeleton>")},
        {"Name", "j", "<node id='r'/>" JOINT("sid='j'", 0, 5, 0) SKINNED("<skeleton>#r</skeleton>")},
        {"Name", "j", JOINT("sid='j'", 0, 5, 0) SKINNED("<skeleton>#scene</skeleton>")},
        {"IDREF", "j", JOINT("sid='j'", 0, 9, 0) JOINT("id='j'", 0, 5, 0) SKINNED("")},
        {"SIDREF", "r/j", JOINT("sid='j'", 0, 9, 0) "<node id='r'>" JOINT("sid='j'", 0, 5, 0) "</node>" SKINNED("")},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = rig_of((dae_skin){.joints = cases[i][1]}, cases[i][2]);
        text whole = dae_finish(&file), tag = {0};
        text_add(&tag, "%s_array", cases[i][0]);
        for (int end = 0; end < 2; end++) text_replace(&whole, "Name_array", tag.chars);
        text_free(&tag);
        assert_vertex(load_text(&whole, NULL), 1, 5, 0);
        assert_no_warning();
    }
}

TEST(joint_names_may_have_spaces) {
    dae file = rig_of((dae_skin){.joints = "Bip01 Bip01 L Hand",
                                 .inverse_binds = MOVE(0, 0, 0) MOVE(0, 0, 0),
                                 .weights = "1",
                                 .vcount = "1 1 1",
                                 .v = "0 0 1 0 1 0"},
                      JOINT("sid='Bip01'", 5, 0, 0) JOINT("sid='Bip01 L Hand'", 0, 5, 0) SKINNED(""));
    text whole = dae_finish(&file);
    for (int i = 0; i < 2; i++) text_replace(&whole, "count='4'", "count='2'");
    const posed *now = load_text(&whole, NULL);
    assert_vertex(now, 6, 0, 0);
    assert_vertex(now, 0, 6, 0);
    assert_no_warning();
}

TEST(weights_may_list_the_joints_in_an_order_of_their_own) {
    dae file = rig_of((dae_skin){.joints = "a b"}, JOINT("sid='a'", 0, 9, 0) JOINT("sid='b'", 0, 5, 0) SKINNED(""));
    dae_names(&file.controllers, "own", "b a");
    text whole = dae_finish(&file);
    text_replace(&whole, "source='#skin-JOINT' offset", "source='#own' offset");
    assert_vertex(load_text(&whole, NULL), 1, 5, 0);
}

TEST(each_copy_of_a_rig_uses_its_own_joints) {
    dae file =
        rig_of((dae_skin){.joints = "j"}, "<node><instance_node url='#rig'/></node>"
                                          "<node><translate>7 0 0</translate><instance_node url='#rig'/></node>");
    text_add(&file.libraries, "<library_nodes><node id='rig'>" JOINT("id='j'", 0, 5, 0)
                                  SKINNED("<skeleton>#j</skeleton>") "</node></library_nodes>");
    posed *now = load_dae(&file, NULL);
    assert_vertex(now, 1, 5, 0);
    posed_skin(now, 1);
    assert_vertex(now, 8, 5, 0);
}

TEST(the_bind_shape_acts_first_and_each_matrix_is_converted_once) {
    dae file = rig_of((dae_skin){.joints = "j",
                                 .bind_shape = "2 0 0 0 0 2 0 4 0 0 2 0 0 0 0 1",
                                 .inverse_binds = MOVE(0, 0, -6),
                                 .weights = "1",
                                 .vcount = "1 0 1",
                                 .v = "0 0 -1 0"},
                      "<node sid='j'><translate>10 0 0</translate><rotate>0 0 1 90</rotate></node>" SKINNED(""));
    text_add(&file.asset, "<unit meter='0.5'/><up_axis>Z_UP</up_axis>");
    const posed *now = load_dae(&file, NULL);
    assert_vertex(now, 3, -3, -1); /* (2, 4, 0), (2, 4, -6), (6, 2, -6) */
    assert_vertex(now, 0, 0, -3);  /* no weight: (0, 6, 0) */
    assert_vertex(now, 0, 1, -2);  /* joint -1: (0, 4, 2) */
    assert_warned("leave 1 of 3 vertices without weight");
}

TEST(weights_are_merged_normalised_and_sorted) {
    const posed *now = load_rig(
        (dae_skin){.joints = "a b", .weights = "0.1 0.3 0", .vcount = "2 4 1", .v = "0 0 -1 1  0 0 1 0 1 0 1 0  0 2"},
        JOINT("sid='a'", 8, 0, 0) JOINT("sid='b'", 0, 0, 8) SKINNED(""));
    assert_vertex(now, 3, 0, 0);
    assert_vertex(now, 0, 0, 1);
    const uint32_t *first = now->mesh.first_influence + vertex_at(now, 2, 1, 6);
    assert_int_equal(first[1] - first[0], 2);
    assert_near(now->mesh.influences[first[0]].weight, 0.75, 1e-6);
    assert_warned("do not sum to 1 at 2 of 3 vertices");
}

TEST(the_lightest_of_twelve_influences_counts) {
    const posed *now = load_rig((dae_skin){.joints = "a a a a a a a a a a a b",
                                           .weights = "0.09 0.01 1",
                                           .vcount = "12 1 1",
                                           .v = "0 0 1 0 2 0 3 0 4 0 5 0 6 0 7 0 8 0 9 0 10 0 11 1  0 2  0 2"},
                                JOINT("sid='a'", 0, 0, 0) JOINT("sid='b'", 0, 100, 0) SKINNED(""));
    assert_vertex(now, 1, 1, 0);
}

TEST(equal_positions_with_other_weights_stay_apart) {
    dae file = rig_of((dae_skin){.geometry = "twice",
                                 .joints = "a b",
                                 .weights = "1",
                                 .vcount = "1 1 1 1 1 1",
                                 .v = "0 0 0 0 0 0 0 0 0 0 1 0"},
                      JOINT("sid='a'", 0, 0, 0) JOINT("sid='b'", 0, 5, 0) SKINNED(""));
    dae_triangles(&file, "twice", "0 0 0 1 0 0 0 1 0  0 0 0 1 0 0 0 1 0", NULL);
    const posed *now = load_dae(&file, NULL);
    assert_int_equal(now->mesh.vertex_count, 4);
    assert_vertex(now, 0, 6, 0);
}

TEST(a_missing_joint_or_geometry_is_only_a_warning) {
    assert_vertex(load_rig((dae_skin){.joints = "gone", .inverse_binds = MOVE(9, 9, 9)}, SKINNED("")), 1, 0, 0);
    assert_warned("<skin> has the joint \"gone\"");
    const posed *now = load_rig((dae_skin){.geometry = "gone", .joints = "j"}, JOINT("sid='j'", 0, 5, 0) SKINNED(""));
    assert_int_equal(skel_asset_instance_count(now->asset), 0);
    assert_warned("<skin> points to \"#gone\"");
}

#define PLACED(x, y, z) "<node><translate>" #x " " #y " " #z "</translate><instance_controller url='#skin'/></node>"
#define TURNED_JOINT "<node sid='j'><rotate>0 0 1 90</rotate></node>"

TEST(the_node_of_a_skin_counts_only_from_blender_2_80_on) {
    static const struct {
        const char *tool;
        double y;
    } cases[] = {{"Maya", 1},
                 {"Blender 2.79.0 commit date", 1},
                 {"Blender v:249 - Illusoft", 1},
                 {"Collada Exporter for Blender 2.80+", 1},
                 {"Blender 2.80.75", 6},
                 {"Blender 4.0.2", 6}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = rig_of((dae_skin){.joints = "j"}, TURNED_JOINT PLACED(5, 0, 0));
        text_add(&file.asset, "<contributor><authoring_tool>%s</authoring_tool></contributor><up_axis>Z_UP</up_axis>",
                 cases[i].tool);
        assert_vertex(load_dae(&file, NULL), 0, 0, -cases[i].y);
    }
}

TEST(nodes_that_share_a_skin_place_it_after_skinning) {
    dae file = rig_of((dae_skin){.joints = "j"}, TURNED_JOINT PLACED(5, 0, 0) PLACED(0, 0, 7));
    text_add(&file.asset, "<up_axis>Z_UP</up_axis>");
    posed *now = load_dae(&file, NULL);
    assert_vertex(now, 5, 0, -1);
    posed_skin(now, 1);
    assert_vertex(now, 0, 7, -1);
}

/* ---- Morphs ---- */

#define MORPHED "<node><instance_controller url='#m'/></node>"

/* The targets "wide" and "tall" have the first vertex of "g" at (5, 0, 0) and (1, 8, 0). */
static dae face_of(const char *skin_source, const char *nodes) {
    dae file = rig_of((dae_skin){.geometry = skin_source, .joints = "j"}, nodes);
    dae_triangles(&file, "wide", "5 0 0  0 1 0  0 0 1", NULL);
    dae_triangles(&file, "tall", "1 8 0  0 1 0  0 0 1", NULL);
    return file;
}

TEST(both_methods_blend_by_their_resting_weights) {
    for (int relative = 0; relative < 2; relative++) {
        dae file = face_of("g", MORPHED);
        text_add(&file.asset, "<unit meter='2'/>");
        dae_add_morph(&file, (dae_morph){"m", "g", "wide tall", "0.5 0.25", .method = relative ? "RELATIVE" : ""});
        const posed *now = load_dae(&file, NULL);
        assert_vertex(now, relative ? 7.5 : 6, 4, 0);
        assert_vertex(now, 0, 0, relative ? 3.5 : 2);
        assert_int_equal(track_named(now, "g.tall").kind, SKEL_TRACK_MORPH);
        assert_near(track_value(now, "g.tall"), 0.25, 0);
    }
}

TEST(weights_are_driven_by_source_by_array_or_all_at_once) {
    static const char *const cases[][2] = {
        {"m-weights(1)", "0 2"}, {"m-weights-array(1)", "0 2"}, {"m-weights", "0.5 0 0.5 2"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = face_of("g", MORPHED);
        dae_add_morph(&file, (dae_morph){"m", "g", "wide tall", "0.5 0", .method = "NORMALIZED"});
        dae_add_channel(&file, (dae_channel){.target = cases[i][0], "0 1", cases[i][1]});
        posed *now = load_dae(&file, NULL);
        play(now, 0, 0.75);
        assert_vertex(now, 3, 12, 0);
    }
}

TEST(a_morph_acts_before_a_skin_whichever_is_on_top) {
    for (int is_on_top = 0; is_on_top < 2; is_on_top++) {
        dae file = is_on_top ? face_of("g", TURNED_JOINT MORPHED) : face_of("m", TURNED_JOINT SKINNED(""));
        dae_add_morph(&file, (dae_morph){"m", is_on_top ? "skin" : "g", "wide", "0.25", .method = ""});
        assert_vertex(load_dae(&file, NULL), 0, 2, 0);
        assert_int_equal(strstr(last_warnings(), "<morph> over a <skin> is applied before it") != NULL, is_on_top);
    }
}

TEST(a_morph_over_a_morph_blends_both) {
    dae file = face_of("g", MORPHED);
    dae_add_morph(&file, (dae_morph){"inner", "g", "wide", "0.5", .method = ""});
    dae_add_morph(&file, (dae_morph){"m", "inner", "tall", "0.25", .method = ""});
    assert_vertex(load_dae(&file, NULL), 2.5, 2, 0);
}

TEST(a_morph_that_nothing_uses_goes_to_its_geometry) {
    dae file = face_of("g", "<node><instance_geometry url='#g'/></node>");
    dae_add_morph(&file, (dae_morph){"m", "g", "wide gone", "0.5 1", .method = ""});
    assert_vertex(load_dae(&file, NULL), 3, 0, 0);
    assert_warned("<morph> has the target \"gone\"");
}

TEST(morphed_normals_come_from_the_target_or_from_its_faces) {
    for (int has_normals = 0; has_normals < 2; has_normals++) {
        dae file = {0};
        dae_triangles(&file, "g", "0 0 0  1 0 0  0 1 0", "0 0 1  0 0 1  0 0 1");
        dae_triangles(&file, "turned", "0 0 0  0 0 -1  0 1 0", has_normals ? "0 1 0  0 1 0  0 1 0" : NULL);
        dae_add_morph(&file, (dae_morph){"m", "g", "turned", "1", .method = ""});
        text_add(&file.nodes, MORPHED);
        const posed *now = load_dae(&file, NULL);
        for (int i = 0; i < 3; i++) assert_floats_near(now->normals[i], 1e-5, !has_normals, has_normals, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_are_found_however_they_are_named),
        cmocka_unit_test(joint_names_may_have_spaces),
        cmocka_unit_test(weights_may_list_the_joints_in_an_order_of_their_own),
        cmocka_unit_test(each_copy_of_a_rig_uses_its_own_joints),
        cmocka_unit_test(the_bind_shape_acts_first_and_each_matrix_is_converted_once),
        cmocka_unit_test(weights_are_merged_normalised_and_sorted),
        cmocka_unit_test(the_lightest_of_twelve_influences_counts),
        cmocka_unit_test(equal_positions_with_other_weights_stay_apart),
        cmocka_unit_test(a_missing_joint_or_geometry_is_only_a_warning),
        cmocka_unit_test(the_node_of_a_skin_counts_only_from_blender_2_80_on),
        cmocka_unit_test(nodes_that_share_a_skin_place_it_after_skinning),
        cmocka_unit_test(both_methods_blend_by_their_resting_weights),
        cmocka_unit_test(weights_are_driven_by_source_by_array_or_all_at_once),
        cmocka_unit_test(a_morph_acts_before_a_skin_whichever_is_on_top),
        cmocka_unit_test(a_morph_over_a_morph_blends_both),
        cmocka_unit_test(a_morph_that_nothing_uses_goes_to_its_geometry),
        cmocka_unit_test(morphed_normals_come_from_the_target_or_from_its_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
