/* Primitives, accessors and vertex attributes, given or made. */
#include "support/loaded.h"

#define VERTEX "<input semantic='VERTEX' source='#v' offset='0'/>"
#define INPUT(semantic, source, offset) "<input semantic='" semantic "' source='#" source "' offset='" #offset "'/>"
#define UV_INPUT(source, offset, set)                                                                                  \
    "<input semantic='TEXCOORD' source='#" source "' offset='" #offset "' set='" #set "'/>"

static const char square[] = "0 0 0  1 0 0  1 1 0  0 1 0";

/* Sources can be added to the geometries until load_mesh closes the mesh. NULL leaves the source "p" to the caller. */
static dae open_mesh(const char *positions) {
    dae file = {0};
    text_add(&file.geometries, "<geometry id='g'><mesh>");
    if (positions) dae_floats(&file.geometries, "p", 3, positions);
    text_add(&file.nodes, "<node><instance_geometry url='#g'/></node>");
    return file;
}

static posed *load_mesh(dae *file, const char *vertex_inputs, const char *primitives,
                        const skel_import_options *options) {
    text_add(&file->geometries,
             "<vertices id='v'><input semantic='POSITION' source='#p'/>%s</vertices>%s</mesh></geometry>",
             vertex_inputs, primitives);
    return load_dae(file, options);
}

static posed *load_plain(const char *positions, const char *primitives, const skel_import_options *options) {
    dae file = open_mesh(positions);
    return load_mesh(&file, "", primitives, options);
}

/* The area of the triangles seen from +Z, less that of those which face away. */
static double front_area(const posed *now) {
    double area = 0;
    for (const uint32_t *i = now->mesh.indices; i < now->mesh.indices + now->mesh.index_count; i += 3) {
        const float *a = now->positions[i[0]], *b = now->positions[i[1]], *c = now->positions[i[2]];
        area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

TEST(every_kind_of_face_covers_its_area_and_keeps_its_winding) {
    static const char grid[] = "0 0 0  4 0 0  4 4 0  0 4 0  1 1 0  2 1 0  2 2 0  1 2 0  8 0 0";
    static const struct {
        const char *primitive;
        int triangles;
        double area;
    } cases[] = {
        {"<triangles count='2'>" VERTEX "<p>0 1 2 0 2 3</p></triangles>", 2, 16},
        {"<triangles count='2'>" VERTEX "<p>0 1 2</p><p>0 2 3</p></triangles>", 2, 16},
        {"<polylist count='2'>" VERTEX "<vcount>4 3</vcount><p>0 1 2 3 1 8 2</p></polylist>", 3, 24},
        {"<polylist count='3'>" VERTEX "<vcount>2 0 3</vcount><p>0 1 1 8 2</p></polylist>", 1, 8},
        {"<polylist count='1'>" VERTEX "<vcount>4</vcount><p>1 4 3 0</p></polylist>", 2, 4}, /* concave */
        {"<polygons count='2'>" VERTEX "<p>0 1 2 3</p><p>1 8 2</p></polygons>", 3, 24},
        {"<polygons count='1'>" VERTEX "<ph><p>0 1 2 3</p><h>4 7 6 5</h></ph></polygons>", 8, 15},
        {"<polygons count='1'>" VERTEX "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 8, 15},
        {"<tristrips count='1'>" VERTEX "<p>3 0 2 1 8</p></tristrips>", 3, 24},
        {"<tristrips count='2'>" VERTEX "<p>0 1 2</p><p>0 2 3</p></tristrips>", 2, 16},
        {"<trifans count='1'>" VERTEX "<p>2 3 0 1 8</p></trifans>", 3, 24},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const posed *now = load_plain(grid, cases[i].primitive, NULL);
        assert_int_equal(now->mesh.index_count, 3 * cases[i].triangles);
        assert_near(posed_area(now), cases[i].area, 1e-5);
        assert_near(front_area(now), cases[i].area, 1e-5);
        assert_no_warning();
    }
}

TEST(lines_are_parts_of_their_own_and_empty_primitives_are_none) {
    const posed *now = load_plain(square,
                                  "<triangles count='0'/><lines count='1'>" VERTEX "<p>0 2</p></lines>"
                                  "<polylist count='0'>" VERTEX "<vcount/><p/></polylist>"
                                  "<triangles count='1'>" VERTEX "<p>0 1 2</p></triangles>"
                                  "<linestrips count='2'>" VERTEX "<p>0 1 2 3</p><p>3 1</p></linestrips>",
                                  NULL);
    assert_int_equal(now->mesh.part_count, 3);
    const skel_part *parts = now->mesh.parts;
    assert_true(parts[0].primitive == SKEL_PRIMITIVE_LINES && parts[0].index_count == 2);
    assert_true(parts[1].primitive == SKEL_PRIMITIVE_TRIANGLES && parts[1].index_count == 3);
    assert_true(parts[2].primitive == SKEL_PRIMITIVE_LINES && parts[2].index_count == 8);
    assert_floats_near(now->positions[now->mesh.indices[parts[2].first_index + 5]], 0, 0, 1, 0);
    assert_no_warning();
}

TEST(a_geometry_with_nothing_to_draw_has_no_instance) {
    assert_int_equal(skel_asset_instance_count(load_plain(square, "", NULL)->asset), 0);
    dae file = {0};
    text_add(&file.geometries, "<geometry id='g'><spline/></geometry>");
    text_add(&file.nodes, "<node><instance_geometry url='#g'/></node>");
    assert_int_equal(skel_asset_instance_count(load_dae(&file, NULL)->asset), 0);
    assert_warned("<geometry> \"g\" is skipped");
}

#define XYZ "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>"
#define UNNAMED "<param type='float'/>"

TEST(accessors_pick_records_by_position) {
    static const char *const cases[][3] = {
        {"9 9 1 2 3 4 5 6 7 8 0", "count='3' offset='2' stride='3'", XYZ},
        {"1 2 3 9 4 5 6 9 7 8 0", "count='3' stride='4'", XYZ},
        {"1 2 3 4 5 6 7 8 0", "count='3'", XYZ},
        {"1 2 3 4 5 6 7 8 0", "count='3' stride='3'", UNNAMED UNNAMED UNNAMED},
        {"1 2 3 4 5 6 7 8 0", "count='3' stride='3'", ""},
        {"1 2 3 4 5 6 7 8 0", "stride='3'", "<param name='P' type='float3'/>"},
        {"1 2 3 4 5 6 7 8 0", "count='3' stride='3'", "<param name='Z'/><param name='X'/><param name='Y'/>"},
        {"1 9 2 3 4 9 5 6 7 9 8 0", "count='3' stride='4'",
         "<param name='X'/>" UNNAMED "<param name='Y'/><param name='Z'/>"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        dae file = open_mesh(NULL);
        text_add(&file.geometries,
                 "<source id='p'><technique_common><accessor source='#a' %s>%s</accessor></technique_common></source>"
                 "<source id='other'><float_array id='a'>%s</float_array></source>",
                 cases[i][1], cases[i][2], cases[i][0]);
        const posed *now = load_mesh(&file, "", "<triangles>" VERTEX "<p>0 1 2</p></triangles>", NULL);
        assert_vertex(now, 1, 2, 3);
        assert_vertex(now, 4, 5, 6);
        assert_vertex(now, 7, 8, 0);
        assert_no_warning();
    }
}

TEST(inputs_share_offsets_and_ignored_ones_still_count) {
    dae file = open_mesh(square);
    dae_floats(&file.geometries, "first", 2, "0 0  0.25 0.125");
    dae_floats(&file.geometries, "second", 3, "0 0 9  0.5 0.75 9");
    const posed *now = load_mesh(&file, "",
                                 "<triangles>" UV_INPUT("first", 0, 3) UV_INPUT("second", 0, 7) INPUT("VERTEX", "v", 1)
                                     INPUT("TANGENT", "p", 2) "<p>0 0 3  1 1 3  0 2 3</p></triangles>",
                                 NULL);
    assert_int_equal(now->mesh.uv_set_count, 2);
    assert_int_equal(now->mesh.vertex_count, 3);
    /* t runs up the image, and v down. */
    assert_floats_near(now->mesh.uvs[0] + 2 * vertex_at(now, 1, 0, 0), 0, 0.25, 0.875);
    assert_floats_near(now->mesh.uvs[1] + 2 * vertex_at(now, 1, 0, 0), 0, 0.5, 0.25);
    assert_null(now->mesh.colors);
    assert_null(now->mesh.tangents);
}

TEST(uv_sets_past_the_eighth_are_skipped) {
    text primitive = {0};
    text_add(&primitive, "<triangles>" VERTEX);
    for (int i = 0; i < 9; i++) text_add(&primitive, "<input semantic='TEXCOORD' source='#p' offset='0' set='%d'/>", i);
    text_add(&primitive, "<p>0 1 2</p></triangles>");
    assert_int_equal(load_plain(square, primitive.chars, NULL)->mesh.uv_set_count, SKEL_MAX_UV_SETS);
    assert_warned("a mesh keeps 8 UV sets");
    text_free(&primitive);
}

TEST(colours_are_opaque_without_alpha_and_white_where_missing) {
    dae file = open_mesh("0 0 0  1 0 0  0 1 0  2 0 0  0 2 0  3 0 0  0 3 0");
    dae_floats(&file.geometries, "rgb", 3, "0.5 0.25 0");
    dae_floats(&file.geometries, "rgba", 4, "0 0.25 0.5 0.75");
    const posed *now =
        load_mesh(&file, "",
                  "<triangles>" VERTEX INPUT("COLOR", "rgb", 1) "<p>0 0 1 0 2 0</p></triangles>"
                                                                "<triangles>" VERTEX INPUT(
                                                                    "COLOR", "rgba", 1) "<p>0 0 3 0 4 0</p></triangles>"
                                                                                        "<triangles>" VERTEX
                                                                                        "<p>0 5 6</p></triangles>",
                  NULL);
    assert_floats_near(now->mesh.colors + 4 * vertex_at(now, 1, 0, 0), 0, 0.5, 0.25, 0, 1);
    assert_floats_near(now->mesh.colors + 4 * vertex_at(now, 2, 0, 0), 0, 0, 0.25, 0.5, 0.75);
    assert_floats_near(now->mesh.colors + 4 * vertex_at(now, 3, 0, 0), 0, 1, 1, 1, 1);
}

TEST(normals_inside_vertices_follow_the_vertex_index_and_get_length_one) {
    dae file = open_mesh(square);
    dae_floats(&file.geometries, "n", 3, "0 0 1  3 0 4  0 0 1  0 0 1");
    const posed *now = load_mesh(&file, "<input semantic='NORMAL' source='#n'/>",
                                 "<triangles>" VERTEX "<p>2 0 1</p></triangles>", NULL);
    assert_floats_near(now->normals[vertex_at(now, 1, 0, 0)], 1e-6, 0.6, 0, 0.8);
}

TEST(vertices_are_one_for_each_distinct_value) {
    for (int differs = 0; differs < 2; differs++) {
        dae file = open_mesh("0 0 0  1 0 0  1 1 0  -0 0 0  1 1 0  0 1 0  9 9 9");
        dae_floats(&file.geometries, "n", 3, differs ? "0 0 1  0 1 1" : "0 0 1  0 0 1");
        const posed *now =
            load_mesh(&file, "",
                      "<triangles>" VERTEX INPUT("NORMAL", "n", 1) "<p>0 0 1 0 2 0  3 1 4 1 5 1</p></triangles>", NULL);
        assert_int_equal(now->mesh.vertex_count, differs ? 6 : 4);
    }
}

TEST(unusable_normals_are_made_anew) {
    dae file = open_mesh(square);
    dae_floats(&file.geometries, "n", 3, "0 0 0  NaN 0 1");
    const posed *now =
        load_mesh(&file, "", "<triangles>" VERTEX INPUT("NORMAL", "n", 1) "<p>0 0 1 1 2 -1</p></triangles>", NULL);
    for (int i = 0; i < 3; i++) assert_floats_near(now->normals[i], 1e-6, 0, 0, 1);
    assert_warned("<triangles> uses normals, UVs or colours that are missing");
}

/* Two faces that meet along the Y axis: one looks to +Z, and the other is turned 45 degrees towards +X. */
TEST(missing_normals_are_smooth_up_to_the_crease_angle) {
    static const char fold[] = "0 0 0  0 1 0  -1 0 0  1 0 -1";
    static const char faces[] = "<triangles>" VERTEX "<p>0 1 2  1 0 3</p></triangles>";
    const posed *now = load_plain(fold, faces, NULL);
    assert_int_equal(now->mesh.vertex_count, 4);
    assert_floats_near(now->normals[vertex_at(now, 0, 0, 0)], 1e-6, sin(atan(1) / 2), 0, cos(atan(1) / 2));
    assert_floats_near(now->normals[vertex_at(now, 1, 0, -1)], 1e-6, sqrt(0.5), 0, sqrt(0.5));

    now = load_plain(fold, faces, OPTIONS(.crease_degrees = 40));
    assert_int_equal(now->mesh.vertex_count, 6);
    for (int i = 0; i < 3; i++) assert_floats_near(now->normals[now->mesh.indices[i]], 1e-6, 0, 0, 1);
}

TEST(a_cube_without_normals_keeps_its_edges) {
    const posed *now = load_plain("0 0 0  1 0 0  1 1 0  0 1 0  0 0 1  1 0 1  1 1 1  0 1 1",
                                  "<polygons>" VERTEX "<p>0 3 2 1</p><p>4 5 6 7</p><p>0 1 5 4</p><p>2 3 7 6</p>"
                                  "<p>1 2 6 5</p><p>0 4 7 3</p></polygons>",
                                  NULL);
    assert_int_equal(now->mesh.vertex_count, 24);
    for (int i = 0; i < 24; i++) {
        double outwards = 0;
        for (int k = 0; k < 3; k++) outwards += now->normals[i][k] * (now->positions[i][k] - 0.5);
        assert_near(outwards, 0.5, 1e-6);
    }
}

TEST(made_tangents_follow_u_and_split_where_the_uvs_are_mirrored) {
    dae file = open_mesh("0 0 0  0 1 0  1 0 0  -1 0 0");
    dae_floats(&file.geometries, "uv", 2, "0 0  0 1  1 0  1 0");
    const posed *now = load_mesh(&file, "", "<triangles>" VERTEX UV_INPUT("uv", 0, 0) "<p>0 2 1  0 1 3</p></triangles>",
                                 OPTIONS(.all_tangents = true));
    assert_int_equal(now->mesh.vertex_count, 6);
    for (int i = 0; i < 6; i++) {
        const double side = i < 3 ? 1 : -1;
        assert_floats_near(now->mesh.tangents + 4 * now->mesh.indices[i], 1e-6, side, 0, 0, side);
    }
}

TEST(given_tangents_take_their_handedness_from_the_binormal) {
    dae file = open_mesh(square);
    dae_floats(&file.geometries, "axes", 3, "0 0 1  0 2 0  1 0 0");
    const posed *now = load_mesh(&file, "",
                                 "<triangles>" VERTEX INPUT("NORMAL", "axes", 1) INPUT("TEXTANGENT", "axes", 2)
                                     INPUT("TEXBINORMAL", "axes", 3) "<p>0 0 1 2  1 0 1 2  2 0 1 2</p></triangles>",
                                 NULL);
    assert_floats_near(now->mesh.tangents, 1e-6, 0, 1, 0, -1);
}

TEST(a_bump_map_brings_tangents_although_one_part_has_no_uvs) {
    dae file = open_mesh(square);
    text_add(&file.libraries,
             "<library_images><image id='i'><data>00</data></image></library_images><library_effects><effect id='e'>"
             "<profile_COMMON><technique><phong/><extra><bump><texture texture='i'/></bump></extra></technique>"
             "</profile_COMMON></effect></library_effects>"
             "<library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>");
    const posed *now = load_mesh(&file, "",
                                 "<triangles material='m'>" VERTEX UV_INPUT("p", 0, 0) "<p>0 1 2</p></triangles>"
                                                                                       "<triangles material='m'>" VERTEX
                                                                                       "<p>0 2 3</p></triangles>",
                                 NULL);
    assert_non_null(now->mesh.tangents);
    assert_floats_near(now->mesh.tangents + 4 * vertex_at(now, 1, 0, 0), 1e-6, 1, 0, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_face_covers_its_area_and_keeps_its_winding),
        cmocka_unit_test(lines_are_parts_of_their_own_and_empty_primitives_are_none),
        cmocka_unit_test(a_geometry_with_nothing_to_draw_has_no_instance),
        cmocka_unit_test(accessors_pick_records_by_position),
        cmocka_unit_test(inputs_share_offsets_and_ignored_ones_still_count),
        cmocka_unit_test(uv_sets_past_the_eighth_are_skipped),
        cmocka_unit_test(colours_are_opaque_without_alpha_and_white_where_missing),
        cmocka_unit_test(normals_inside_vertices_follow_the_vertex_index_and_get_length_one),
        cmocka_unit_test(vertices_are_one_for_each_distinct_value),
        cmocka_unit_test(unusable_normals_are_made_anew),
        cmocka_unit_test(missing_normals_are_smooth_up_to_the_crease_angle),
        cmocka_unit_test(a_cube_without_normals_keeps_its_edges),
        cmocka_unit_test(made_tangents_follow_u_and_split_where_the_uvs_are_mirrored),
        cmocka_unit_test(given_tangents_take_their_handedness_from_the_binormal),
        cmocka_unit_test(a_bump_map_brings_tangents_although_one_part_has_no_uvs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
