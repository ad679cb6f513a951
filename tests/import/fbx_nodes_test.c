/* FBX's nodes: their transforms, units and axes, and their lights and cameras. */
#include "support/fbx.h"

static const double pi = 3.14159265358979323846;

#define assert_point(now, node, x, y, z, ...) assert_floats_near(point_of(now, node, x, y, z).xyz, 1e-3, __VA_ARGS__)

TEST(a_node_turns_and_scales_about_its_pivots) {
    fbx file = {0};
    fbx_node(&file, "door", 0,
             PROPERTY("Lcl Translation", "10,0,0") PROPERTY("RotationOffset", "0,0,3")
                 PROPERTY("RotationPivot", "1,0,0") PROPERTY("Lcl Rotation", "0,0,90")
                     PROPERTY("ScalingOffset", "0,0,4") PROPERTY("ScalingPivot", "0,1,0")
                         PROPERTY("Lcl Scaling", "2,2,2"));
    const posed *now = load_fbx(&file, NULL);
    /* The origin is scaled to (0, -1, 0), and then turned about (1, 0, 0) to (2, -1, 0). */
    assert_origin(now, "door", 12, -1, 7);
    assert_point(now, "door", 1, 0, 0, 12, 1, 7);
    assert_int_equal(skel_skeleton_node_count(now->skeleton), 1);
}

TEST(the_rotation_order_names_the_first_axis_first) {
    for (int order = 0; order < 6; order++) {
        fbx file = {0};
        text properties = {0};
        text_add(&properties, PROPERTY("RotationOrder", "%d") PROPERTY("Lcl Rotation", "90,90,90"), order);
        fbx_node(&file, "a", 0, properties.chars);
        text_free(&properties);
        static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
        double p[3] = {1, 2, 3};
        for (const char *axis = orders[order]; *axis; axis++) {
            const int from = (*axis - 'x' + 1) % 3, to = (*axis - 'x' + 2) % 3;
            const double was = p[from];
            p[from] = -p[to];
            p[to] = was;
        }
        assert_point(load_fbx(&file, NULL), "a", 1, 2, 3, p[0], p[1], p[2]);
    }
}

TEST(pre_and_post_rotation_count_only_while_rotation_is_active) {
#define TURNS PROPERTY("PreRotation", "0,0,90") PROPERTY("PostRotation", "90,90,0") PROPERTY("RotationOrder", "5")
    fbx file = {0};
    fbx_node(&file, "active", 0, TURNS PROPERTY("RotationActive", "1"));
    fbx_node(&file, "inactive", 0, TURNS);
    fbx_node(&file, "for limits", 0, TURNS PROPERTY("RotationActive", "1") PROPERTY("RotationSpaceForLimitOnly", "1"));
    text_add(&file.definitions, "ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\n" PROPERTY(
                                    "RotationActive", "0") "}}}\n");
    const posed *now = load_fbx(&file, NULL);
    /* Undoing Y takes (1, 2, 3) to (-3, 2, 1), and undoing X takes that to (-3, 1, -2). */
    assert_point(now, "active", 1, 2, 3, -1, -3, -2);
    assert_point(now, "inactive", 1, 2, 3, 1, 2, 3);
    assert_point(now, "for limits", 1, 2, 3, 1, 2, 3);
}

TEST(scale_is_inherited_in_three_ways) {
#define CHILD PROPERTY("Lcl Translation", "1,0,0") PROPERTY("Lcl Rotation", "0,0,90")
    fbx file = {0};
    const int parent = fbx_node(&file, "parent", 0, PROPERTY("Lcl Scaling", "2,3,1"));
    const int along =
        fbx_node(&file, "along", parent, CHILD PROPERTY("InheritType", "0") PROPERTY("Lcl Scaling", "5,1,1"));
    fbx_node(&file, "matrix", parent, CHILD PROPERTY("InheritType", "1"));
    fbx_node(&file, "none", parent, CHILD PROPERTY("InheritType", "2"));
    fbx_node(&file, "below", along, PROPERTY("Lcl Translation", "1,0,0") PROPERTY("InheritType", "2"));
    fbx_stack(&file, "grow", 0, 1);
    fbx_animate(&file, parent, "Lcl Scaling", 'X', (fbx_keys){.seconds = "0,1", .values = "2,6"});
    posed *now = load_fbx(&file, NULL);
    for (int half = 0; half < 3; half++) {
        const double x = 2 + 2 * half;
        play(now, 0, half / 2.0);
        assert_point(now, "matrix", 1, 0, 0, x, 3, 0);
        assert_point(now, "none", 1, 0, 0, x, 1, 0);
        assert_point(now, "along", 1, 0, 0, x, 5 * x, 0);
        /* It drops its parent's own scale, and keeps what that one inherited. */
        assert_point(now, "below", 1, 0, 0, x, 6 * x, 0);
    }
    assert_int_equal(skel_skeleton_node_count(now->skeleton), 5);
}

TEST(the_unit_and_all_three_axes_are_taken_unless_the_options_say_otherwise) {
    const skel_import_options *const options[] = {NULL, OPTIONS(.unit = 2, .up = SKEL_AXIS_Y),
                                                  OPTIONS(.facing = SKEL_AXIS_MINUS_Y)};
    static const double expected[][3] = {{0.508, 0.762, 0.254}, {20, 40, 60}, {0.254, 0.762, -0.508}};
    for (size_t i = 0; i < COUNT(options); i++) {
        fbx file = {0};
        text_add(&file.settings, PROPERTY("UnitScaleFactor", "2.54") PROPERTY("UpAxis", "2") PROPERTY("FrontAxis", "0")
                                     PROPERTY("CoordAxis", "1"));
        fbx_node(&file, "a", 0, PROPERTY("Lcl Translation", "10,20,30"));
        assert_origin(load_fbx(&file, options[i]), "a", expected[i][0], expected[i][1], expected[i][2]);
    }
}

TEST(a_left_handed_file_is_mirrored_and_senseless_axes_are_ignored) {
    fbx file = {0};
    text_add(&file.settings, PROPERTY("FrontAxisSign", "-1"));
    fbx_node(&file, "a", 0, PROPERTY("Lcl Translation", "1,2,3"));
    assert_origin(load_fbx(&file, NULL), "a", 1, 2, -3);

    text_add(&file.settings, PROPERTY("UpAxis", "0") PROPERTY("UnitScaleFactor", "0"));
    fbx_node(&file, "a", 0, PROPERTY("Lcl Translation", "100,200,300"));
    assert_origin(load_fbx(&file, NULL), "a", 1, 2, 3);
    assert_warned("three different axes");
    assert_warned("UnitScaleFactor is no length");
}

TEST(nodes_are_linked_by_id_whatever_their_names) {
    fbx file = {0};
    const int first = fbx_node(&file, "a::b", 0, PROPERTY("Lcl Translation", "1,0,0"));
    const int second = fbx_node(&file, "a::b", 0, PROPERTY("Lcl Translation", "2,0,0"));
    fbx_connect(&file, fbx_node(&file, "child", first, ""), second, NULL);
    fbx_connect(&file, 99, first, NULL);
    const posed *now = load_fbx(&file, NULL);
    assert_origin(now, "child", 1, 0, 0);
    assert_origin(now, "a::b", 1, 0, 0);
    assert_warned("Model \"child\" has several parents");
}

TEST(parents_in_a_circle_are_refused) {
    fbx file = {0};
    const int first = fbx_node(&file, "a", 0, "");
    fbx_connect(&file, first, fbx_node(&file, "b", first, ""), NULL);
    assert_refused(refuse_fbx(&file), SKEL_ERROR_DATA, "\"a\" has no root");
}

static bool is_visible(const posed *now, const char *name) {
    return skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, name)).visible;
}

TEST(hidden_nodes_and_further_levels_of_detail_do_not_show) {
    fbx file = {0};
    const int group = fbx_object(&file, "Model", "group", "LodGroup", 0, "", "");
    fbx_node(&file, "fine", group, "");
    fbx_node(&file, "coarse", group, "");
    fbx_node(&file, "hidden", 0, PROPERTY("Visibility", "0"));
    const posed *now = load_fbx(&file, NULL);
    assert_true(is_visible(now, "fine") && !is_visible(now, "coarse") && !is_visible(now, "hidden"));
}

TEST(a_light_keeps_its_direction_cone_and_decay) {
    fbx file = {0};
    const int lamp = fbx_node(&file, "lamp", 0, "");
    fbx_node(&file, "shade", lamp, PROPERTY("Lcl Translation", "0,1,0"));
    const int light =
        fbx_object(&file, "NodeAttribute", "", "Light", lamp,
                   PROPERTY("LightType", "2") PROPERTY("Color", "1,0.5,0") PROPERTY("OuterAngle", "90")
                       PROPERTY("InnerAngle", "60") PROPERTY("DecayType", "2") PROPERTY("DecayStart", "2"),
                   "");
    fbx_stack(&file, "dim", 0, 1);
    fbx_animate(&file, light, "Intensity", 'X', (fbx_keys){.seconds = "0,1", .values = "200,0"});
    posed *now = load_fbx(&file, NULL);
    const skel_light found = *skel_asset_light(now->asset, 0);
    assert_int_equal(found.kind, SKEL_LIGHT_SPOT);
    assert_floats_near(found.color, 0, 1, 0.5, 0);
    assert_floats_near(found.attenuation, 0, 0, 0, 0.25);
    assert_near(found.cone_angle, pi / 4, 1e-6);
    assert_near(found.inner_cone_angle, pi / 6, 1e-6);
    assert_string_equal(skel_skeleton_node(now->skeleton, found.node).name, "lamp.light");
    assert_point(now, "lamp.light", 0, 0, -1, 0, -1, 0);
    assert_origin(now, "shade", 0, 1, 0);
    play(now, 0, 0.25);
    assert_near(track_value(now, "lamp.intensity"), 1.5, 1e-3);
}

TEST(a_camera_looks_along_x_and_zooms_with_its_focal_length) {
    fbx file = {0};
    const int lens =
        fbx_object(&file, "NodeAttribute", "", "Camera", fbx_node(&file, "eye", 0, ""),
                   PROPERTY("ApertureMode", "3") PROPERTY("FilmWidth", "2") PROPERTY("FocalLength", "25.4")
                       PROPERTY("AspectWidth", "320") PROPERTY("AspectHeight", "200") PROPERTY("NearPlane", "0.5"),
                   "");
    fbx_object(&file, "NodeAttribute", "", "Camera", fbx_node(&file, "plain", 0, ""), PROPERTY("FieldOfView", "30"),
               "");
    fbx_object(&file, "NodeAttribute", "", "Camera", fbx_node(&file, "flat", 0, ""),
               PROPERTY("CameraProjectionType", "1") PROPERTY("OrthoZoom", "2"), "");
    fbx_stack(&file, "zoom", 0, 1);
    fbx_animate(&file, lens, "FocalLength", 'X', (fbx_keys){.seconds = "0,1", .values = "25.4,76.2"});
    posed *now = load_fbx(&file, NULL);
    assert_int_equal(skel_skeleton_node_count(now->skeleton), 3);
    assert_point(now, "eye", 0, 1, -1, 1, 1, 0);
    assert_floats_near(&skel_asset_camera(now->asset, 0)->x, 1e-6, pi / 2, 0, 1.6, 0.5);
    assert_near(skel_asset_camera(now->asset, 1)->y, pi / 6, 1e-6);
    assert_int_equal(skel_asset_camera(now->asset, 2)->projection, SKEL_PROJECTION_ORTHOGRAPHIC);
    assert_near(skel_asset_camera(now->asset, 2)->x, 30, 0);
    play(now, 0, 0.5);
    assert_near(track_value(now, "eye.x"), 2 * atan(0.5), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_turns_and_scales_about_its_pivots),
        cmocka_unit_test(the_rotation_order_names_the_first_axis_first),
        cmocka_unit_test(pre_and_post_rotation_count_only_while_rotation_is_active),
        cmocka_unit_test(scale_is_inherited_in_three_ways),
        cmocka_unit_test(the_unit_and_all_three_axes_are_taken_unless_the_options_say_otherwise),
        cmocka_unit_test(a_left_handed_file_is_mirrored_and_senseless_axes_are_ignored),
        cmocka_unit_test(nodes_are_linked_by_id_whatever_their_names),
        cmocka_unit_test(parents_in_a_circle_are_refused),
        cmocka_unit_test(hidden_nodes_and_further_levels_of_detail_do_not_show),
        cmocka_unit_test(a_light_keeps_its_direction_cone_and_decay),
        cmocka_unit_test(a_camera_looks_along_x_and_zooms_with_its_focal_length),
    };
    RUN_IN_EACH_FORM(tests);
}
