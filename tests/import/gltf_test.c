/* Reading glTF: accessors, meshes, skins, animation, materials, lights and cameras. */
#include "support/gltf.h"
#include "support/joints.h"

#include <stdio.h>

#define CORNERS "0 0 0  1 0 0  0 1 0"
#define ONE_MESH(primitives) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[" primitives "]}]"
#define ONE_CHANNEL(path, sampler)                                                                                     \
    "'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'" path "'}}],'samplers':[{" sampler "}]}]"

/* ---- Nodes ---- */

TEST(nodes_take_parts_or_a_matrix_of_columns) {
    posed *now = load_gltf(
        &(gltf){0},
        "'nodes':[{'name':'tip','translation':[1,0,0]},"
        "{'name':'arm','children':[0],'translation':[0,5,0],'rotation':[0,0,0.70710678,0.70710678],'scale':[2,1,1]},"
        "{'children':[1],'matrix':[1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,3,1]}]",
        NULL);
    assert_origin(now, "2", 0, 0, 3);
    assert_origin(now, "tip", 7, 7, 3);
    assert_no_warning();
}

TEST(only_the_chosen_scene_is_read_with_the_joints_of_its_skins) {
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    posed *now = load_gltf(&file,
                           "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],'skins':[{'joints':[2]}],"
                           "'nodes':[{'name':'other'},{'mesh':0,'skin':0},{'name':'joint','mesh':0}],"
                           "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
                           NULL);
    assert_int_equal(skel_skeleton_find_node(now->skeleton, "other"), SKEL_NONE);
    assert_true(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "joint")).is_bone);
    assert_int_equal(skel_asset_instance_count(now->asset), 1);
    assert_warned("scenes[1] is read, and the other 1 are skipped");
}

/* ---- Accessors and meshes ---- */

TEST(interleaved_and_normalised_attributes_are_decoded) {
    gltf file = {0};
    gltf_view(&file, SHORT, "0 0 0 0 0 -1   32767 0 0 0 -1 0   0 -32768 0 0 0 0", ",'byteStride':12");
    gltf_accessor(&file, "{'bufferView':0,'componentType':5122,'normalized':true,'count':3,'type':'VEC3'}");
    gltf_accessor(&file,
                  "{'bufferView':0,'byteOffset':8,'componentType':5123,'normalized':true,'count':3,'type':'VEC2'}");
    gltf_numbers(&file, UNSIGNED_BYTE, 3, "255 0 0  0 51 0  0 0 255", ",'normalized':true");
    gltf_numbers(&file, BYTE, 3, "0 0 -128  0 0 -127  0 0 -127", ",'normalized':true");
    posed *now = load_gltf(&file,
                           "'extensionsRequired':['KHR_mesh_quantization']," ONE_MESH(
                               "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'COLOR_0':2,'NORMAL':3}}"),
                           NULL);
    assert_vertex(now, 0, -1, 0);
    const int vertex = vertex_at(now, 1, 0, 0);
    assert_floats_near(now->mesh.uvs[0] + 2 * vertex, 0, 1, 0);
    assert_floats_near(now->mesh.colors + 4 * vertex, 1e-6, 0, 0.2, 0, 1);
    assert_floats_near(now->normals[vertex_at(now, 0, 0, 0)], 1e-6, 0, 0, -1);
}

TEST(sparse_accessors_replace_elements_of_a_view_or_of_zeros) {
    gltf file = {0};
    gltf_view(&file, UNSIGNED_SHORT, "2", "");
    gltf_view(&file, FLOAT, "0 4 0", "");
#define SPARSE "'sparse':{'count':1,'indices':{'bufferView':0,'componentType':5123},'values':{'bufferView':1}}"
    gltf_numbers(&file, FLOAT, 3, CORNERS, "," SPARSE);
    gltf_accessor(&file, "{'componentType':5126,'count':3,'type':'VEC3'," SPARSE "}");
    posed *now = load_gltf(&file,
                           "'nodes':[{'mesh':0,'weights':[0.5]}],'meshes':[{'weights':[1],'primitives':[{'attributes':{"
                           "'POSITION':0},'targets':[{'POSITION':1}]}]}]",
                           NULL);
    assert_vertex(now, 1, 0, 0);
    assert_vertex(now, 0, 6, 0);
}

/* Were each target kept whole, they would need 72 MB. Target t lifts the first corner of triangle t. */
TEST(sparse_morph_targets_take_memory_only_for_what_they_move) {
    enum { TRIANGLES = 2000, TARGETS = 1000 };
    gltf file = {0};
    text corners = {0}, places = {0}, members = {0};
    for (int i = 0; i < TRIANGLES; i++) text_add(&corners, "%d 0 0  %d.5 0 0  %d 1 0 ", i, i, i);
    for (int i = 0; i < TARGETS; i++) text_add(&places, "%d ", 3 * i);
    gltf_view(&file, UNSIGNED_INT, places.chars, "");
    gltf_view(&file, FLOAT, "0 0 2", "");
    gltf_floats(&file, 3, corners.chars);
    text_add(&members, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[");
    for (int i = 0; i < TARGETS; i++) {
        char json[256];
        snprintf(json, sizeof json,
                 "{'componentType':5126,'count':%d,'type':'VEC3','sparse':{'count':1,'values':{'bufferView':1},"
                 "'indices':{'bufferView':0,'byteOffset':%d,'componentType':5125}}}",
                 3 * TRIANGLES, 4 * i);
        gltf_accessor(&file, json);
        text_add(&members, "%s{'POSITION':%d}", i ? "," : "", 1 + i);
    }
    text_add(&members, "]}],'weights':[");
    for (int i = 0; i < TARGETS; i++) text_add(&members, "%s%d", i ? "," : "", i == 700);
    text_add(&members, "]}]");
    posed *now = load_gltf(&file, members.chars, &(skel_import_options){.memory_limit = 16 << 20});
    assert_vertex(now, 699, 0, 0);
    assert_vertex(now, 700, 0, 2);
    /* Its flat normal turns too: (0.5, 0, -2) cross (0, 1, -2). */
    const double length = sqrt(2 * 2 + 1 + 0.5 * 0.5);
    assert_floats_near(now->normals[vertex_at(now, 700.5, 0, 0)], 1e-5, 2 / length, 1 / length, 0.5 / length);
    text_free(&corners);
    text_free(&places);
    text_free(&members);
}

/* The triangle uses its corners backwards, and leaves element 3 out. The normals are not sparse. */
TEST(listed_elements_of_a_target_reach_the_vertices_that_use_them) {
    gltf file = {0};
    gltf_view(&file, UNSIGNED_SHORT, "0 3", "");
    gltf_view(&file, FLOAT, "0 0 4  9 9 9", "");
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0  5 5 5");
    gltf_floats(&file, 3, "0 0 1  0 0 1  0 0 1  0 0 1");
    gltf_numbers(&file, UNSIGNED_INT, 1, "2 1 0", "");
    gltf_accessor(&file, "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':2,'values':{'bufferView':1},"
                         "'indices':{'bufferView':0,'componentType':5123}}}");
    gltf_floats(&file, 3, "1 0 -1  0 0 0  0 0 0  0 0 0");
    posed *now =
        load_gltf(&file,
                  "'nodes':[{'mesh':0}],'meshes':[{'weights':[1,0.5,0],'primitives':[{'indices':2,'attributes':"
                  "{'POSITION':0,'NORMAL':1},'targets':[{'POSITION':3,'NORMAL':4},{'POSITION':3},{'NORMAL':3}]}]}]",
                  NULL);
    assert_floats_near(now->normals[vertex_at(now, 0, 0, 6)], 1e-6, 1, 0, 0);
    assert_floats_near(now->normals[vertex_at(now, 0, 1, 0)], 1e-6, 0, 0, 1);
}

TEST(morph_targets_that_would_take_quadratic_time_are_refused) {
    enum { TARGETS = 15000 };
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    gltf_accessor(&file, "{'componentType':5126,'count':30000,'type':'VEC3'}");
    text members = {0};
    text_add(&members, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[");
    for (int i = 0; i < TARGETS; i++) text_add(&members, "%s{'POSITION':1}", i ? "," : "");
    text_add(&members, "]}]}]");
    text whole = gltf_glb(&file, members.chars);
    assert_refused(refuse_text(&whole, NULL), SKEL_ERROR_LIMIT, "morph targets times their vertices");
    text_free(&members);
}

TEST(strips_and_fans_keep_their_winding_and_get_flat_normals) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0  1 1 0");
    gltf_numbers(&file, UNSIGNED_INT, 1, "0 1 3 2", "");
    posed *now = load_gltf(
        &file, ONE_MESH("{'attributes':{'POSITION':0},'mode':5},{'attributes':{'POSITION':0},'mode':6,'indices':1}"),
        NULL);
    assert_near(posed_area(now), 2, 1e-6);
    for (int i = 0; i < now->mesh.vertex_count; i++) assert_floats_near(now->normals[i], 1e-6, 0, 0, 1);

    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0  1 1 0.1");
    now = load_gltf(&file, ONE_MESH("{'attributes':{'POSITION':0},'mode':5}"), NULL);
    assert_int_equal(now->mesh.vertex_count, 6);
}

TEST(lines_are_read_and_points_are_skipped) {
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    posed *now = load_gltf(&file,
                           ONE_MESH("{'attributes':{'POSITION':0},'mode':0},{'attributes':{'POSITION':0},'mode':1},{'"
                                    "attributes':{'POSITION':0},'mode':2},{'attributes':{'POSITION':0},'mode':3}"),
                           NULL);
    assert_int_equal(now->mesh.part_count, 3);
    assert_int_equal(now->mesh.parts[0].index_count, 2);
    assert_int_equal(now->mesh.parts[1].index_count, 6);
    assert_int_equal(now->mesh.parts[2].index_count, 4);
    assert_int_equal(now->mesh.indices[7], now->mesh.indices[2]);
    assert_warned("meshes[0] has a primitive that is neither triangles nor lines");
}

/* Joint j is at x = 2^j, and the mesh's own node is far away. */
static posed *load_six_joints(const skel_import_options *options) {
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    gltf_numbers(&file, UNSIGNED_BYTE, 4, "0 1 2 3  0 99 0 0  0 0 0 0", "");
    gltf_floats(&file, 4, "0.1 0.1 0.1 0.1  1 0 0 0  0 0 0 0");
    gltf_numbers(&file, UNSIGNED_SHORT, 4, "4 5 0 0  0 0 0 0  0 0 0 0", "");
    gltf_numbers(&file, UNSIGNED_BYTE, 4, "51 102 0 0  0 0 0 0  0 0 0 0", ",'normalized':true");
#define BIND "1 0 0 0 0 1 0 0 0 0 1 0 0 0 -1 1 "
    gltf_floats(&file, 16, BIND BIND BIND BIND BIND BIND);
    return load_gltf(
        &file,
        "'skins':[{'joints':[1,2,3,4,5,6],'inverseBindMatrices':5}],"
        "'nodes':[{'mesh':0,'skin':0,'translation':[0,100,0]},{'translation':[1,0,0]},{'translation':[2,0,0]},"
        "{'translation':[4,0,0]},{'translation':[8,0,0]},{'translation':[16,0,0]},{'translation':[32,0,0]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}}]}"
        "]",
        options);
}

TEST(every_joint_set_counts_and_the_skinned_node_does_not) {
    posed *now = load_six_joints(NULL);
    assert_vertex(now, 1.5 + 3.2 + 12.8, 0, -1);
    assert_vertex(now, 2, 0, -1);
    assert_vertex(now, 0, 1, 0);
    assert_warned("leave 1 of 3 vertices without weight");
}

TEST(the_unit_and_up_axis_can_be_corrected) {
    posed *now = load_six_joints(OPTIONS(.unit = 0.5f, .up = SKEL_AXIS_Z));
    assert_vertex(now, 1, -0.5, 0);
    assert_vertex(now, 0, 0, -0.5);
}

/* ---- Animation ---- */

static posed *load_keys(const char *path, const char *interpolation, const char *times, int size, const char *values) {
    gltf file = {0};
    gltf_floats(&file, 1, times);
    gltf_floats(&file, size, values);
    text members = {0};
    text_add(&members, "'nodes':[{'name':'arm'}]," ONE_CHANNEL("%s", "'input':0,'output':1,'interpolation':'%s'"), path,
             interpolation);
    posed *now = load_gltf(&file, members.chars, NULL);
    text_free(&members);
    return now;
}

TEST(steps_jump_and_a_clip_runs_from_zero_to_its_last_key) {
    posed *now = load_keys("translation", "STEP", "1 2 4", 3, "1 0 0  2 0 0  3 0 0");
    assert_node_at(now->asset, 1.999, "arm", 1e-3, 1, 0, 0);
    assert_node_at(now->asset, 2, "arm", 1e-3, 2, 0, 0);
    assert_node_at(now->asset, 4, "arm", 1e-3, 3, 0, 0);
    assert_near(skel_clip_start(skel_asset_clip(now->asset, 0)), 0, 0);
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, 0)), 4, 0);
    assert_node_at(now->asset, 0.5, "arm", 1e-3, 1, 0, 0);
}

TEST(linear_rotations_slerp_along_the_short_arc) {
    posed *now = load_keys("rotation", "LINEAR", "0 1", 4, "0 0 0 1  0 0 -0.8660254 -0.5");
    assert_floats_near(point_at(now->asset, 0.25, "arm", 1, 0, 0).xyz, 2e-3, cos(PI / 6), 0.5, 0);
}

static double hermite(double s, double from, double out, double in, double to) {
    return (2 * s * s * s - 3 * s * s + 1) * from + (s * s * s - 2 * s * s + s) * out +
           (3 * s * s - 2 * s * s * s) * to + (s * s * s - s * s) * in;
}

TEST(cubic_splines_take_slopes_per_second) {
    uint64_t random = 8;
    for (int round = 0; round < 20; round++) {
        double n[4];
        for (int i = 0; i < 4; i++) n[i] = random_between(&random, -1, 1);
        text values = {0};
        text_add(&values, "9 9 9  %f 0 0  %f 0 0   %f 0 0  %f 0 0  9 9 9", n[0], n[1], n[2], n[3]);
        posed *now = load_keys("translation", "CUBICSPLINE", "1 3", 3, values.chars);
        text_free(&values);
        const double s = random_between(&random, 0, 1);
        assert_node_at(now->asset, 1 + 2 * s, "arm", 2e-4, hermite(s, n[0], 2 * n[1], 2 * n[2], n[3]), 0, 0);
    }
}

TEST(cubic_rotations_are_normalised_however_close_their_keys) {
    posed *now =
        load_keys("rotation", "CUBICSPLINE", "0 0.04", 4, "0 0 0 0  0 0 0 1  0 0 50 0   0 0 0 0  0 0 1 0  0 0 0 0");
    const double angle = 2 * atan2(hermite(0.25, 0, 2, 0, 1), hermite(0.25, 1, 0, 0, 0));
    assert_floats_near(point_at(now->asset, 0.01, "arm", 1, 0, 0).xyz, 2e-3, cos(angle), sin(angle), 0);
}

TEST(weights_are_named_tracks_and_may_be_normalised_bytes) {
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    gltf_floats(&file, 1, "0 2");
    gltf_numbers(&file, UNSIGNED_BYTE, 1, "0 255  255 51", ",'normalized':true");
    posed *now = load_gltf(&file,
                           "'nodes':[{'mesh':0}],'meshes':[{'name':'face','extras':{'targetNames':['smile']},"
                           "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0},{}]}]}]," ONE_CHANNEL(
                               "weights", "'input':1,'output':2"),
                           NULL);
    play(now, 0, 1);
    assert_near(track_value(now, "face.smile"), 0.5, 1e-3);
    assert_near(track_value(now, "face.1"), 0.6, 1e-3);
    assert_vertex(now, 1.5, 0, 0);
}

TEST(a_bad_channel_is_skipped_with_a_warning) {
    load_keys("translation", "LINEAR", "0 1", 3, "1 2 3");
    assert_warned("animations[0].channels[0] has too few values for its times");
    load_keys("scale", "LINEAR", "0 1", 3, "1 1 1  nan 1 1");
    assert_warned("has keys that are huge or not finite");
    load_keys("weights", "LINEAR", "0 1", 1, "0 1");
    assert_warned("drives the weights of a node without morph targets");
    load_keys("scale", "LINEAR", "1 0", 3, "1 1 1  2 1 1");
    assert_warned("accessors[0] has times that go back");
}

/* ---- Materials, lights and cameras ---- */

TEST(materials_keep_their_factors_textures_and_alpha_mode) {
    gltf file = {0};
    gltf_floats(&file, 3, CORNERS);
    gltf_floats(&file, 2, "0 0  1 0  0 1");
    posed *now = load_gltf(
        &file,
        "'images':[{'uri':'data:image/png;base64,YWJjZA=='}],'textures':[{'source':0,'sampler':0}],"
        "'samplers':[{'wrapS':33648,'wrapT':33071,'magFilter':9728,'minFilter':9985}],"
        "'materials':[{'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,'emissiveFactor':[0,0.5,0],"
        "'normalTexture':{'index':0,'scale':2},'occlusionTexture':{'index':0,'strength':0.5},"
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.75],'roughnessFactor':0.25,'baseColorTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'offset':[5,6],'rotation':1.57079633,'scale':[2,3],'texCoord':1}}}}},"
        "{'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{}}}]," ONE_MESH(
            "{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':1},'material':0},{'attributes':{'POSITION':0},'"
            "material':1}"),
        NULL);
    const skel_binding *bindings = skel_asset_instance(now->asset, 0).bindings;
    const skel_material *first = skel_asset_material(now->asset, bindings[0].material),
                        *second = skel_asset_material(now->asset, bindings[1].material);
    const skel_map *base = &first->maps[SKEL_MAP_DIFFUSE];
    assert_true(first->shading == SKEL_SHADING_METALLIC_ROUGHNESS && first->opacity == SKEL_OPACITY_MASK &&
                first->double_sided);
    assert_true(first->alpha_cutoff == 0.25f && first->bump_scale == 2 && first->occlusion_strength == 0.5f);
    assert_floats_near(base->color, 0, 1, 0.5, 0, 0.75);
    assert_floats_near(first->maps[SKEL_MAP_EMISSION].color, 0, 0, 0.5, 0);
    assert_floats_near(first->maps[SKEL_MAP_METALLIC_ROUGHNESS].color + 1, 0, 0.25, 1);
    assert_true(base->wrap[0] == SKEL_WRAP_MIRROR && base->wrap[1] == SKEL_WRAP_CLAMP);
    assert_true(base->mag_filter == SKEL_FILTER_NEAREST && base->min_filter == SKEL_FILTER_LINEAR &&
                base->mip_filter == SKEL_FILTER_NEAREST);
    assert_floats_near(base->uv_transform[0], 1e-6, 0, 3, 5);
    assert_floats_near(base->uv_transform[1], 1e-6, -2, 0, 6);
    assert_int_equal(bindings[0].uv_sets[SKEL_MAP_DIFFUSE], 1);
    assert_non_null(now->mesh.tangents);
    assert_int_equal(skel_asset_image(now->asset, base->image).size, 4);
    assert_memory_equal(skel_asset_image(now->asset, base->image).bytes, "abcd", 4);
    assert_true(second->shading == SKEL_SHADING_UNLIT && second->opacity == SKEL_OPACITY_BLEND);
}

TEST(lights_and_cameras_follow_their_nodes) {
    posed *now = load_gltf(&(gltf){0},
                           "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':10,'range':7,'"
                           "spot':{'innerConeAngle':0.25}}]}},"
                           "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.25}},"
                           "{'type':'orthographic','orthographic':{'xmag':2,'ymag':3,'znear':0,'zfar':9}}],"
                           "'nodes':[{'camera':0},{'camera':1,'extensions':{'KHR_lights_punctual':{'light':0}}}]",
                           NULL);
    const skel_light *light = skel_asset_light(now->asset, 0);
    assert_true(light->kind == SKEL_LIGHT_SPOT && light->node == 1 && light->range == 7 &&
                light->inner_cone_angle == 0.25f);
    assert_near(light->intensity, 10 / PI, 1e-6);
    assert_near(light->cone_angle, PI / 4, 1e-6);
    assert_floats_near(light->attenuation, 0, 0, 0, 1);
    const skel_camera *endless = skel_asset_camera(now->asset, 0), *flat = skel_asset_camera(now->asset, 1);
    assert_true(endless->y == 0.5f && endless->z_near == 0.25f && endless->z_far == 0);
    assert_true(flat->projection == SKEL_PROJECTION_ORTHOGRAPHIC && flat->x == 2 && flat->y == 3 && flat->z_far == 9);
}

TEST(flat_faces_stay_flat_when_a_target_folds_them) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0  -1 0 0");
    gltf_numbers(&file, UNSIGNED_BYTE, 1, "0 1 2  0 2 3", "");
    gltf_floats(&file, 3, "0 0 0  -1 0 1  0 0 0  0 0 0");
    const posed *now = load_gltf(&file,
                                 "'nodes':[{'mesh':0}],'meshes':[{'weights':[1],'primitives':[{'indices':1,"
                                 "'attributes':{'POSITION':0},'targets':[{'POSITION':2}]}]}]",
                                 NULL);
    for (int corner = 0; corner < 6; corner++)
        assert_floats_near(now->normals[now->mesh.indices[corner]], 1e-3, corner < 3 ? -1 : 0, 0, corner < 3 ? 0 : 1);
}

TEST(names_may_have_any_escape_that_json_allows) {
    gltf file = {0};
    const posed *now = load_gltf(&file,
                                 "'extras':100000000000000000000,'nodes':[{'name':'a\\u0000junk'},{'name':'b\\ud83d'},"
                                 "{'name':'\\ud83d\\ude00'},{'name':'\\\\ud83d'}]",
                                 NULL);
    static const char *const names[] = {"a", "b\xef\xbf\xbd", "\xf0\x9f\x98\x80", "\\ud83d"};
    for (int i = 0; i < 4; i++) assert_string_equal(skel_skeleton_node(now->skeleton, i).name, names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_take_parts_or_a_matrix_of_columns),
        cmocka_unit_test(only_the_chosen_scene_is_read_with_the_joints_of_its_skins),
        cmocka_unit_test(interleaved_and_normalised_attributes_are_decoded),
        cmocka_unit_test(sparse_accessors_replace_elements_of_a_view_or_of_zeros),
        cmocka_unit_test(sparse_morph_targets_take_memory_only_for_what_they_move),
        cmocka_unit_test(listed_elements_of_a_target_reach_the_vertices_that_use_them),
        cmocka_unit_test(morph_targets_that_would_take_quadratic_time_are_refused),
        cmocka_unit_test(strips_and_fans_keep_their_winding_and_get_flat_normals),
        cmocka_unit_test(lines_are_read_and_points_are_skipped),
        cmocka_unit_test(every_joint_set_counts_and_the_skinned_node_does_not),
        cmocka_unit_test(the_unit_and_up_axis_can_be_corrected),
        cmocka_unit_test(steps_jump_and_a_clip_runs_from_zero_to_its_last_key),
        cmocka_unit_test(linear_rotations_slerp_along_the_short_arc),
        cmocka_unit_test(cubic_splines_take_slopes_per_second),
        cmocka_unit_test(cubic_rotations_are_normalised_however_close_their_keys),
        cmocka_unit_test(weights_are_named_tracks_and_may_be_normalised_bytes),
        cmocka_unit_test(a_bad_channel_is_skipped_with_a_warning),
        cmocka_unit_test(materials_keep_their_factors_textures_and_alpha_mode),
        cmocka_unit_test(lights_and_cameras_follow_their_nodes),
        cmocka_unit_test(flat_faces_stay_flat_when_a_target_folds_them),
        cmocka_unit_test(names_may_have_any_escape_that_json_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
