/* glTF's extensions of textures, materials and instances: as they are read, and as a conversion keeps them. */
#include "support/converted.h"
#include "support/gltf.h"
#include "support/hardship.h"

/* The smallest that are whole: a lossless WebP of one pixel, and a KTX2 header with a level of one byte. */
#define WEBP "{'uri':'data:image/webp;base64,UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAfQ//73v/+BiOh/AAA='}"
#define KTX2                                                                                                           \
    "{'uri':'data:image/"                                                                                              \
    "ktx2;base64,"                                                                                                     \
    "q0tUWCAyMLsNChoKAAAAAAEAAAABAAAAAQAAAAAAAAAAAAAAAQAAAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABoAAAA" \
    "AAAAAAEAAAAAAAAAAQAAAAAAAAAA'}"

#define MESH(more) "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}" more "}]}]"
#define PAINTED "'nodes':[{'mesh':0}]," MESH(",'material':0")

static gltf triangle(void) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    gltf_floats(&file, 2, "0 0  1 0  0 1");
    return file;
}

static const posed *load_triangle(const char *members) {
    gltf file = triangle();
    return load_gltf(&file, members, NULL);
}

static const converted *convert_triangle(const char *members) {
    gltf file = triangle();
    save_glb("in.glb", &file, members);
    return convert_path("in.glb", NULL, NULL);
}

/* The object of a list whose index is at a path. */
static const json_t *follow(const converted *result, const json_t *from, const char *path, const char *list) {
    assert_true(json_is_integer(value_at(from, path)));
    return json_array_get(value_at(result->json, list), (size_t)number_at(from, path));
}

#define TEXTURED(texture) PAINTED ",'materials':[{'emissiveTexture':{'index':0}}],'textures':[" texture "],"

TEST(a_webp_texture_is_read_and_stays_webp) {
    static const char members[] = "'extensionsRequired':['EXT_texture_webp']," TEXTURED(
        "{'extensions':{'EXT_texture_webp':{'source':0}}}") "'images':[" WEBP "]";
    assert_memory_equal((const char *)skel_asset_image(load_triangle(members)->asset, 0).bytes + 8, "WEBP", 4);
    assert_no_warning();
    const converted *result = convert_triangle(members);
    assert_json(result, "textures/0/extensions", "{'EXT_texture_webp':{'source':0}}");
    assert_json(result, "extensionsRequired", "['EXT_texture_webp']");
    assert_json(result, "images/0/mimeType", "'image/webp'");
}

TEST(a_ktx2_texture_is_a_warning_unless_it_has_a_fallback) {
    static const char members[] = "'extensionsRequired':['KHR_texture_basisu']," TEXTURED(
        "{'extensions':{'KHR_texture_basisu':{'source':0}}}") "'images':[" KTX2 "]";
    assert_near(posed_area(load_triangle(members)), 0.5, 1e-6);
    assert_warned("images[0] is KTX2");
    assert_json(convert_triangle(members), "images/0/mimeType", "'image/ktx2'");

    const posed *now = load_triangle(
        TEXTURED("{'source':1,'extensions':{'KHR_texture_basisu':{'source':0}}}") "'images':[" KTX2 "," GLTF_PNG "]");
    assert_no_warning();
    assert_memory_equal(skel_asset_image(now->asset, 0).bytes, "\x89PNG", 4);
}

#define GLOSSY(surface)                                                                                                \
    "'extensionsRequired':['KHR_materials_pbrSpecularGlossiness']," PAINTED                                            \
    ",'textures':[{'source':0}],'images':[" GLTF_PNG                                                                   \
    "],'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':{" surface "}}}]"

static void assert_surface(const char *members, double red, double green, double roughness, double metalness) {
    const skel_material *material = skel_asset_material(load_triangle(members)->asset, 0);
    assert_floats_near(material->maps[SKEL_MAP_DIFFUSE].color, 1e-3, red, green);
    assert_floats_near(material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color + 1, 1e-3, roughness, metalness);
}

TEST(specular_glossiness_becomes_the_like_metal_and_roughness) {
    assert_surface(GLOSSY("'diffuseFactor':[0.8,0.2,0,1],'specularFactor':[0.04,0.04,0.04],'glossinessFactor':0.25"),
                   0.8, 0.2, 0.75, 0);
    assert_surface(GLOSSY("'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.766,0.336]"), 1, 0.766, 0, 1);
    /* A grey of 0.6 that is half metal mirrors 0.02 + 0.3, and diffuses 0.3 * 0.96 / 0.68. */
    assert_surface(GLOSSY("'diffuseFactor':[0.42353,0.42353,0.42353,1],'specularFactor':[0.32,0.32,0.32]"), 0.6, 0.6, 0,
                   0.5);
    static const char textured[] = GLOSSY("'diffuseTexture':{'index':0},'specularGlossinessTexture':{'index':0}");
    assert_surface(textured, 1, 1, 0.5, 0);
    assert_int_equal(skel_asset_material(load_triangle(textured)->asset, 0)->maps[SKEL_MAP_DIFFUSE].image, 0);
}

TEST(each_gpu_instance_is_an_instance_below_its_node) {
    gltf file = triangle();
    gltf_floats(&file, 3, "1 0 0  0 0 3");
    gltf_numbers(&file, SHORT, 4, "0 0 0 32767  0 0 23170 23170", ",'normalized':true");
    gltf_floats(&file, 3, "1 1 1  2 2 2");
    text whole = gltf_glb(
        &file, MESH("") ",'nodes':[{'mesh':0,'translation':[10,0,0],'extensions':{"
                        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':2,'ROTATION':3,'SCALE':4}}}}]");
    assert_bears_hardship(&whole);
    posed *both[] = {load_text(&whole, OPTIONS(.unit = 2)), convert_path("hard.bin", OPTIONS(.unit = 2), NULL)->now};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(skel_asset_instance_count(both[i]->asset), 2);
        posed_skin(both[i], 0);
        assert_vertex(both[i], 24, 0, 0);
        posed_skin(both[i], 1);
        assert_vertex(both[i], 20, 4, 6);
    }
}

/* What is not used comes first, so that every index changes. */
#define COATED                                                                                                         \
    "'extensionsUsed':['KHR_materials_clearcoat','ACME_fur'],'images':[" KTX2 "," GLTF_PNG "," WEBP                    \
    "],'samplers':[{'wrapS':33071}],"                                                                                  \
    "'textures':[{},{'source':1},{'sampler':0,'extensions':{'EXT_texture_webp':{'source':2}}}],"                       \
    "'materials':[{},{'name':'coat','emissiveTexture':{'index':1},'emissiveFactor':[0.5,0,0],'extensions':{'ACME_fur'" \
    ":{'length':2},"                                                                                                   \
    "'KHR_materials_emissive_strength':{'emissiveStrength':4},'KHR_materials_clearcoat':{'clearcoatFactor':0.5,'"      \
    "clearcoatNormalTexture':{'index':1},"                                                                             \
    "'clearcoatRoughnessTexture':{'index':0},'clearcoatTexture':{'index':2,'extensions':{'KHR_texture_transform':{'"   \
    "scale':[2,2]}}}}}}]"

static void assert_coated(const converted *result, const json_t *material) {
    const json_t *coat = value_at(material, "extensions/KHR_materials_clearcoat");
    assert_near(number_at(coat, "clearcoatFactor"), 0.5, 0);
    assert_near(number_at(coat, "clearcoatTexture/extensions/KHR_texture_transform/scale/0"), 2, 0);
    assert_near(number_at(material, "extensions/ACME_fur/length"), 2, 0);
    assert_near(number_at(material, "emissiveFactor/0"), 0.5, 0);
    assert_null(value_at(coat, "clearcoatRoughnessTexture"));
    assert_ptr_equal(follow(result, coat, "clearcoatNormalTexture/index", "textures"),
                     follow(result, material, "emissiveTexture/index", "textures"));
    const json_t *texture = follow(result, coat, "clearcoatTexture/index", "textures");
    assert_string_equal(string_at(follow(result, texture, "extensions/EXT_texture_webp/source", "images"), "mimeType"),
                        "image/webp");
    assert_near(number_at(follow(result, texture, "sampler", "samplers"), "wrapS"), 33071, 0);
    assert_int_equal(json_array_size(value_at(result->json, "images")), 2);
    assert_int_equal(json_array_size(value_at(result->json, "extensionsUsed")), 5);
    assert_null(strstr(result->warnings.chars, "extensions are lost"));
}

TEST(material_extensions_keep_their_textures_also_from_an_attached_file) {
    const converted *result = convert_triangle("'nodes':[{'mesh':0}]," MESH(",'material':1") "," COATED);
    assert_coated(result, value_at(result->json, "materials/0"));
    text whole = read_file("in.glb");
    assert_bears_hardship(&whole);
    text_free(&whole);

    gltf file = triangle();
    save_glb("piece.glb", &file,
             "'nodes':[{'name':'hip'},{'mesh':0}],'skins':[{'joints':[0]}]," MESH(",'material':1") "," COATED);
    file = triangle();
    save_glb("in.glb", &file, "'nodes':[{'name':'hip'},{'mesh':0}],'skins':[{'joints':[0]}]," MESH(""));
    result = convert_path("in.glb", OPTIONS(.attached_files = (const char *[]){"piece.glb"}, .attached_file_count = 1),
                          NULL);
    assert_coated(result, value_at(result->json, "materials/1"));
}

TEST(material_variants_are_kept) {
    const converted *result = convert_triangle(
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'night'}]}},'nodes':[{'mesh':0}],"
        "'materials':[{'name':'dark'},{'name':'light'}]," MESH(
            ",'material':1,'extensions':{'KHR_materials_variants':{'mappings':[{'material':0,'variants':[0]}]}}"));
    assert_string_equal(text_chars(&result->warnings), "");
    assert_json(result, "extensions/KHR_materials_variants/variants", "[{'name':'night'}]");
    const json_t *dark =
        follow(result, result->json, "meshes/0/primitives/0/extensions/KHR_materials_variants/mappings/0/material",
               "materials");
    assert_string_equal(string_at(dark, "name"), "dark");
}

/* The mesh has no normals, so its vertices are made anew, and two that differ in nothing else must stay apart. */
TEST(further_colours_and_custom_attributes_stay_with_their_vertices) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0  0 1 0  1 0 0  1 1 0");
    gltf_floats(&file, 1, "0 1 2 3 4 5");
    gltf_numbers(&file, UNSIGNED_BYTE, 4, "0 0 0 255  10 0 0 255  20 0 0 255  30 0 0 255  40 0 0 255  50 0 0 255",
                 ",'normalized':true");
    gltf_numbers(&file, UNSIGNED_BYTE, 1, "5 3 4  2 0 1", "");
    save_glb("in.glb", &file,
             "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'extras':7,'indices':3,'attributes':{'POSITION':0,'_ID':1,"
             "'COLOR_1':2}}]}]");
    const converted *result = convert_path("in.glb", NULL, NULL);
    assert_string_equal(text_chars(&result->warnings), "");
    assert_json(result, "meshes/0/primitives/0/extras", "7");
    assert_null(value_at(result->json, "meshes/0/name"));
    const json_t *attributes = value_at(result->json, "meshes/0/primitives/0/attributes");
    assert_true(json_is_true(value_at(follow(result, attributes, "COLOR_1", "accessors"), "normalized")));
    int count, ids_seen = 0;
    const float *positions = accessor_data(result, value_at(attributes, "POSITION"), &count);
    const uint8_t *colors = (const uint8_t *)accessor_data(result, value_at(attributes, "COLOR_1"), &count);
    const float *ids = accessor_data(result, value_at(attributes, "_ID"), &count);
    for (int i = 0; i < count; i++) {
        const int id = (int)ids[i];
        ids_seen |= 1 << id;
        assert_near(positions[3 * i], id == 1 || id >= 4, 0);
        assert_int_equal(colors[4 * i], 10 * id);
    }
    assert_int_equal(ids_seen, 63);
}

TEST(a_huge_change_of_normal_still_gives_a_unit_normal) {
    gltf file = triangle();
    gltf_floats(&file, 3, "0 0 1  0 0 1  0 0 1");
    gltf_floats(&file, 3, "9e17 0 0  9e17 0 0  9e17 0 0");
    const posed *now = load_gltf(&file,
                                 "'nodes':[{'mesh':0,'scale':[100,100,100]}],'meshes':[{'weights':[5],'primitives':[{"
                                 "'attributes':{'POSITION':0,'NORMAL':2},'targets':[{'NORMAL':3}]}]}]",
                                 NULL);
    assert_floats_near(now->normals[0], 1e-3, 1, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_webp_texture_is_read_and_stays_webp),
        test_in_folder(a_ktx2_texture_is_a_warning_unless_it_has_a_fallback),
        cmocka_unit_test(specular_glossiness_becomes_the_like_metal_and_roughness),
        test_in_folder(each_gpu_instance_is_an_instance_below_its_node),
        test_in_folder(material_extensions_keep_their_textures_also_from_an_attached_file),
        test_in_folder(material_variants_are_kept),
        cmocka_unit_test(a_huge_change_of_normal_still_gives_a_unit_normal),
        test_in_folder(further_colours_and_custom_attributes_stay_with_their_vertices)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
