/* FBX's polygons, skins, blend shapes, materials and textures. */
#include "support/fbx.h"

#include "support/folder.h"

#define TRIANGLE "0,0,0,1,0,0,0,1,0", "0,1,-3"
#define SQUARE "0,0,0,1,0,0,1,1,0,0,1,0"

/* A layer element. `indices` may be NULL. */
static void add_element(text *to, const char *kind, const char *array, const char *mapping, const char *numbers,
                        const char *indices) {
    text_add(to, "LayerElement%s: 0 { Name: \"%s\" MappingInformationType: \"%s\" ReferenceInformationType: \"%s\"\n%s",
             kind, mapping, mapping, indices ? "IndexToDirect" : "Direct", fbx_array(array, numbers));
    text_add(to, "%s}\n", indices ? fbx_array("UVIndex", indices) : "");
}

static int add_mesh(fbx *file, int node, const char *points, const char *polygons, text *body) {
    const int id = fbx_mesh(file, node, points, polygons, text_chars(body));
    text_free(body);
    return id;
}

TEST(concave_polygons_keep_their_area_and_points_and_edges_are_left_out) {
    fbx file = {0};
    fbx_mesh(&file, fbx_node(&file, "a", 0, ""), "0,0,0,4,0,0,4,4,0,2,1,0,0,4,0", "-1,0,-2,0,1,2,3,-5", "");
    const posed *now = load_fbx(&file, NULL);
    assert_int_equal(now->mesh.index_count, 9);
    assert_near(posed_area(now), 10, 1e-5);
    assert_floats_near(now->normals[0], 1e-6, 0, 0, 1);
    assert_no_warning();
}

TEST(attributes_come_by_corner_by_point_by_polygon_or_all_alike) {
    fbx file = {0};
    text body = {0};
    add_element(&body, "Normal", "Normals", "ByPolygon", "0,0,1,0,3,4", NULL);
    add_element(&body, "UV", "UV", "ByPolygonVertex", "0,0,0.5,0.25", "0,0,0,0,0,1");
    add_element(&body, "UV", "UV", "ByVertice", "0,0,1,0,1,1,0.75,1", NULL);
    add_element(&body, "Color", "Colors", "AllSame", "1,0.5,0,1", NULL);
    add_element(&body, "Tangent", "Tangents", "AllSame", "-1,0,0", NULL);
    add_element(&body, "Binormal", "Binormals", "AllSame", "0,1,0", NULL);
    add_mesh(&file, fbx_node(&file, "a", 0, ""), SQUARE, "0,1,-3,0,2,-4", &body);
    const posed *now = load_fbx(&file, OPTIONS(.all_tangents = true));
    const int last = vertex_at(now, 0, 1, 0);
    assert_int_equal(now->mesh.vertex_count, 6);
    assert_floats_near(now->normals[last], 1e-6, 0, 0.6, 0.8);
    assert_floats_near(now->mesh.uvs[0] + 2 * last, 0, 0.5, 0.75);
    assert_floats_near(now->mesh.uvs[1] + 2 * last, 0, 0.75, 0);
    assert_floats_near(now->mesh.colors + 4 * last, 0, 1, 0.5, 0, 1);
    assert_floats_near(now->mesh.tangents + 4 * last, 1e-6, -1, 0, 0, -1);
    assert_no_warning();
}

TEST(missing_attributes_are_replaced_and_missing_points_are_refused) {
    fbx file = {0};
    text body = {0};
    add_element(&body, "Normal", "Normals", "ByPolygonVertex", "nan,nan,nan", NULL);
    add_element(&body, "UV", "UV", "ByPolygonVertex", "0.5,0.5", "0,7");
    add_mesh(&file, fbx_node(&file, "a", 0, ""), TRIANGLE, &body);
    const posed *now = load_fbx(&file, NULL);
    for (int i = 0; i < 3; i++) assert_floats_near(now->normals[i], 1e-6, 0, 0, 1);
    assert_floats_near(now->mesh.uvs[0] + 2 * vertex_at(now, 1, 0, 0), 0, 0, 1);
    assert_warned("missing or not finite");

    fbx_mesh(&file, fbx_node(&file, "a", 0, ""), SQUARE, "0,1,-5", "");
    assert_refused(refuse_fbx(&file), SKEL_ERROR_DATA, "of \"a\" uses vertex 4, but there are 4");
    fbx_mesh(&file, fbx_node(&file, "a", 0, ""), "0,0,0,inf,0,0,0,1,0", "0,1,-3", "");
    assert_refused(refuse_fbx(&file), SKEL_ERROR_DATA, "has vertex 1 huge or not finite");
}

TEST(a_geometric_transform_moves_one_node_s_mesh_and_not_its_children) {
    fbx file = {0};
    const int moved = fbx_node(&file, "moved", 0,
                               PROPERTY("GeometricTranslation", "0,0,5") PROPERTY("GeometricRotation", "0,0,90")
                                   PROPERTY("GeometricScaling", "2,1,1"));
    fbx_connect(&file, fbx_mesh(&file, moved, TRIANGLE, ""), fbx_node(&file, "child", moved, ""), NULL);
    posed *now = load_fbx(&file, NULL);
    assert_int_equal(skel_asset_mesh_count(now->asset), 1);
    assert_vertex(now, 0, 2, 5);
    posed_skin(now, 1);
    assert_vertex(now, 1, 0, 0);
}

static void add_cluster(fbx *file, int skin, int bone, const char *points, const char *weights) {
    text body = {0};
    text_add(&body, "%s%s%s%s", fbx_array("Indexes", points), fbx_array("Weights", weights),
             fbx_array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,-3,1,1"),
             fbx_array("TransformLink", "1,0,0,0,0,1,0,0,0,0,1,0,0,3,0,1"));
    fbx_connect(file, bone, fbx_object(file, "Deformer", "", "Cluster", skin, "", body.chars), NULL);
    text_free(&body);
}

TEST(a_skin_follows_its_bones_and_what_has_no_weight_follows_the_mesh) {
    fbx file = {0};
    const int mesh = fbx_mesh(
        &file, fbx_node(&file, "body", 0, PROPERTY("Lcl Translation", "0,0,9") PROPERTY("GeometricScaling", "2,1,1")),
        TRIANGLE, "");
    const int skin = fbx_object(&file, "Deformer", "", "Skin", mesh, "", "");
    add_cluster(&file, skin, fbx_node(&file, "still", 0, PROPERTY("Lcl Translation", "0,3,0")), "0,1", "1,0.75");
    add_cluster(&file, skin, fbx_node(&file, "raised", 0, PROPERTY("Lcl Translation", "0,7,0")), "1,8", "0.25,1");
    const posed *now = load_fbx(&file, NULL);
    assert_vertex(now, 0, 0, 1);
    assert_vertex(now, 2, 1, 1);
    assert_vertex(now, 0, 1, 9);
    assert_true(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "raised")).is_bone);
    const skel_matrix bound = skel_skin_model_from_mesh(skel_asset_instance(now->asset, 0).skin);
    assert_floats_near(bound.rows[0], 1e-6, 2, 0, 0, 0);
    assert_floats_near(bound.rows[2], 1e-6, 0, 0, 1, 1);
    assert_warned("1 of 3 vertices without weight");
    assert_warned("have no vertex");
}

static void add_shape(fbx *file, int channel, const char *offset) {
    text body = {0};
    text_add(&body, "%s%s", fbx_array("Indexes", "1"), fbx_array("Vertices", offset));
    fbx_object(file, "Geometry", "", "Shape", channel, "", body.chars);
    text_free(&body);
}

/* On the node "head", with a channel "smile". */
static int add_channel(fbx *file, const char *body) {
    const int deformer = fbx_object(file, "Deformer", "face", "BlendShape",
                                    fbx_mesh(file, fbx_node(file, "head", 0, ""), TRIANGLE, ""), "", "");
    return fbx_object(file, "Deformer", "face.smile", "BlendShapeChannel", deformer, "", body);
}

TEST(a_blend_shape_has_its_weight_in_percent_even_if_it_never_moves) {
    fbx file = {0};
    add_shape(&file, add_channel(&file, "DeformPercent: 25"), "0,0,4");
    const posed *now = load_fbx(&file, NULL);
    assert_near(track_named(now, "head.smile").rest, 0.25, 1e-6);
    assert_vertex(now, 1, 0, 1);
}

TEST(in_betweens_are_passed_one_after_the_other) {
    fbx file = {0};
    const int channel = add_channel(&file, "FullWeights: *3 {a: -50,40,100}");
    add_shape(&file, channel, "0,-2,0");
    add_shape(&file, channel, "0,0,4");
    add_shape(&file, channel, "6,0,0");
    fbx_stack(&file, "take", 0, 2);
    fbx_animate(&file, channel, "DeformPercent", 'X', (fbx_keys){.seconds = "0,2", .values = "-100,100"});
    posed *now = load_fbx(&file, NULL);
    static const double cases[][4] = {{0, 1, -4, 0},  {0.75, 1, -1, 0}, {1, 1, 0, 0}, {1.2, 1, 0, 2},
                                      {1.4, 1, 0, 4}, {1.7, 4, 0, 2},   {2, 7, 0, 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        play(now, 0, cases[i][0]);
        assert_vertex(now, cases[i][1], cases[i][2], cases[i][3]);
    }
    assert_near(track_value(now, "head.smile"), 1, 1e-4);
    assert_near(track_value(now, "head.smile@40"), 0, 1e-4);
}

TEST(an_old_file_keeps_its_shapes_within_the_geometry) {
    fbx file = {0};
    const int mesh = fbx_mesh(&file, fbx_node(&file, "head", 0, ""), TRIANGLE,
                              "Shape: \"frown\" { Indexes: *1 {a: 2} Vertices: *3 {a: 0,0,2} }");
    fbx_stack(&file, "take", 0, 1);
    fbx_animate(&file, mesh, "frown", 'X', (fbx_keys){.seconds = "0,1", .values = "0,100"});
    posed *now = load_fbx(&file, NULL);
    play(now, 0, 0.5);
    assert_vertex(now, 0, 1, 1);
}

TEST(polygons_are_gathered_by_material_and_each_node_binds_its_own) {
    fbx file = {0};
    text body = {0};
    add_element(&body, "Material", "Materials", "ByPolygon", "1,0,1", NULL);
    const int first = fbx_node(&file, "first", 0, ""), second = fbx_node(&file, "second", 0, "");
    fbx_connect(&file, add_mesh(&file, first, SQUARE, "0,1,-3,0,2,-4,0,1,2,-4", &body), second, NULL);
    fbx_object(&file, "Material", "red", "", first, PROPERTY("DiffuseColor", "1,0,0") PROPERTY("DiffuseFactor", "0.5"),
               "ShadingModel: \"lambert\"");
    fbx_object(&file, "Material", "shiny", "", first,
               PROPERTY("ShininessExponent", "64") PROPERTY("Maya|baseColor", "0,1,0"), "");
    const posed *now = load_fbx(&file, NULL);
    assert_int_equal(now->mesh.part_count, 2);
    assert_int_equal(now->mesh.parts[1].index_count, 9);
    const skel_binding *bindings = skel_asset_instance(now->asset, 0).bindings;
    const skel_material *red = skel_asset_material(now->asset, bindings[0].material),
                        *shiny = skel_asset_material(now->asset, bindings[1].material);
    assert_floats_near(red->maps[SKEL_MAP_DIFFUSE].color, 0, 0.5, 0, 0, 1);
    assert_floats_near(shiny->maps[SKEL_MAP_DIFFUSE].color, 0, 0, 1, 0, 1);
    assert_true(red->shading == SKEL_SHADING_LAMBERT && shiny->shading == SKEL_SHADING_PHONG && red->double_sided);
    assert_near(shiny->shininess, 64, 0);
    assert_string_equal(skel_asset_material_name(now->asset, skel_asset_instance(now->asset, 1).bindings[1].material),
                        "default");
}

static int add_material(fbx *file, const char *properties) {
    const int node = fbx_node(file, "a", 0, "");
    text body = {0};
    add_element(&body, "UV", "UV", "AllSame", "0,0", NULL);
    add_element(&body, "UV", "UV", "ByVertice", "0,0,1,0,0,1", NULL);
    add_mesh(file, node, TRIANGLE, &body);
    return fbx_object(file, "Material", "paint", "", node, properties, "");
}

TEST(opacity_is_as_each_exporter_means_it) {
#define WHITE PROPERTY("TransparentColor", "1,1,1")
    const struct {
        const char *properties;
        double expected;
    } cases[] = {{PROPERTY("TransparencyFactor", "1"), 1},
                 {WHITE PROPERTY("TransparencyFactor", "0.25"), 0.75},
                 {WHITE PROPERTY("TransparencyFactor", "1"), 1},
                 {WHITE PROPERTY("TransparencyFactor", "1") PROPERTY("Opacity", "0.5"), 0.5}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fbx file = {0};
        add_material(&file, cases[i].properties);
        const skel_material *found = skel_asset_material(load_fbx(&file, NULL)->asset, 0);
        assert_int_equal(found->opacity, cases[i].expected == 1 ? SKEL_OPACITY_SOLID : SKEL_OPACITY_INVERSE_ALPHA);
        if (cases[i].expected < 1) assert_near(1 - found->transparency, cases[i].expected, 0);
    }
}

TEST(an_embedded_image_serves_every_texture_of_its_name) {
    fbx file = {0};
    const int material = add_material(&file, PROPERTY("DiffuseColor", "0,0,0"));
    const int layers = fbx_object(&file, "LayeredTexture", "", "", 0, "", "");
    fbx_connect(&file, layers, material, "DiffuseColor");
    fbx_object(&file, "Texture", "", "", layers,
               PROPERTY("UVSet", "\"ByVertice\"") PROPERTY("Scaling", "2,3,1") PROPERTY("Translation", "0.5,0.25,0")
                   PROPERTY("WrapModeV", "1"),
               "RelativeFilename: \"a.png\"");
    const int alpha = fbx_object(&file, "Texture", "", "", 0, "", "");
    fbx_connect(&file, alpha, material, "TransparentColor");
    fbx_object(&file, "Video", "", "Clip", alpha, "", "RelativeFilename: \"a.png\" Content: , \"YQ==\", \"YmNk\"");
    const skel_asset *asset = load_fbx(&file, NULL)->asset;
    assert_int_equal(skel_asset_image_count(asset), 1);
    const char *expected = current_form.version ? "YQ==YmNk" : "abcd";
    assert_int_equal(skel_asset_image(asset, 0).size, strlen(expected));
    assert_memory_equal(skel_asset_image(asset, 0).bytes, expected, strlen(expected));

    const skel_map *diffuse = &skel_asset_material(asset, 0)->maps[SKEL_MAP_DIFFUSE];
    assert_floats_near(diffuse->color, 0, 1, 1, 1, 1);
    assert_floats_near(diffuse->uv_transform[0], 0, 2, 0, 0.5);
    assert_floats_near(diffuse->uv_transform[1], 0, 0, 3, -2.25);
    assert_true(diffuse->wrap[0] == SKEL_WRAP_REPEAT && diffuse->wrap[1] == SKEL_WRAP_CLAMP);
    assert_int_equal(skel_asset_instance(asset, 0).bindings[0].uv_sets[SKEL_MAP_DIFFUSE], 1);
    assert_int_equal(skel_asset_material(asset, 0)->opacity, SKEL_OPACITY_ALPHA);
}

TEST(an_image_file_is_found_in_the_fbm_folder_and_never_out_of_reach) {
    save_bytes("art/hero/hero.fbm/skin.png", "x", 1);
    save_bytes("secret.png", "x", 1);
    fbx file = {0};
    const int material = add_material(&file, "");
    fbx_connect(&file, fbx_object(&file, "Texture", "", "", 0, "", "FileName: \"C:\\temp\\skin.png\""), material,
                "DiffuseColor");
    fbx_connect(&file, fbx_object(&file, "Texture", "", "", 0, "", "RelativeFilename: \"..\\..\\secret.png\""),
                material, "NormalMap");
    text whole = fbx_finish(&file);
    whole = fbx_in_form(&whole, current_form);
    save_bytes("art/hero/hero.FBX", whole.chars, whole.length);
    text_free(&whole);
    const skel_asset *asset = load_path("art/hero/hero.FBX", NULL)->asset;
    assert_string_equal(skel_asset_image(asset, 0).path, "art/hero/hero.fbm/skin.png");
    assert_null(skel_asset_image(asset, 1).path);
    assert_warned("secret.png\" was not found");
}

TEST(curves_and_surfaces_are_named_as_skipped) {
    fbx file = {0};
    fbx_object(&file, "Geometry", "", "NurbsSurface", fbx_node(&file, "vase", 0, ""), "", "");
    assert_int_equal(skel_asset_instance_count(load_fbx(&file, NULL)->asset), 0);
    assert_warned("\"vase\" is a NurbsSurface");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_polygons_keep_their_area_and_points_and_edges_are_left_out),
        cmocka_unit_test(attributes_come_by_corner_by_point_by_polygon_or_all_alike),
        cmocka_unit_test(missing_attributes_are_replaced_and_missing_points_are_refused),
        cmocka_unit_test(a_geometric_transform_moves_one_node_s_mesh_and_not_its_children),
        cmocka_unit_test(a_skin_follows_its_bones_and_what_has_no_weight_follows_the_mesh),
        cmocka_unit_test(a_blend_shape_has_its_weight_in_percent_even_if_it_never_moves),
        cmocka_unit_test(in_betweens_are_passed_one_after_the_other),
        cmocka_unit_test(an_old_file_keeps_its_shapes_within_the_geometry),
        cmocka_unit_test(polygons_are_gathered_by_material_and_each_node_binds_its_own),
        cmocka_unit_test(opacity_is_as_each_exporter_means_it),
        cmocka_unit_test(an_embedded_image_serves_every_texture_of_its_name),
        test_in_folder(an_image_file_is_found_in_the_fbm_folder_and_never_out_of_reach),
        cmocka_unit_test(curves_and_surfaces_are_named_as_skipped),
    };
    RUN_IN_EACH_FORM(tests);
}
