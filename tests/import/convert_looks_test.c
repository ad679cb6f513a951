/* Converting to glTF: materials, images, lights and cameras. */
#include "support/converted.h"
#include "support/joints.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define PNG_END "\0\0\0\0IENDsame"
#define TEXTURE(image) "<texture texture='" image "' texcoord='uv'/>"

/* The images here are rows of four pixels. In this format they follow "RAW!", and as "PNG" they follow its signature.
 */
enum { PIXEL_BYTES = 16 };

static bool decode(void *user, const skel_image *image, int max_size, skel_pixels *out) {
    (void)max_size;
    text file = read_file(image->path);
    const bool is_raw = strncmp(file.chars, "RAW!", 4) == 0;
    if (is_raw) *out = (skel_pixels){4, 1, memcpy(user, file.chars + 4, PIXEL_BYTES)};
    text_free(&file);
    return is_raw;
}

static bool encode_png(void *user, const skel_pixels *pixels, const void **bytes, size_t *size) {
    static char file[8 + PIXEL_BYTES] = PNG_SIGNATURE;
    (void)user;
    memcpy(file + 8, pixels->rgba, PIXEL_BYTES);
    *bytes = file;
    *size = sizeof file;
    return true;
}

static void save_raw(const char *path, const uint8_t pixels[PIXEL_BYTES]) {
    uint8_t file[4 + PIXEL_BYTES] = "RAW!";
    memcpy(file + 4, pixels, PIXEL_BYTES);
    save_bytes(path, file, sizeof file);
}

/* One triangle with this shading. The images "a" and "b" are the files of those names. */
static const converted *convert_effect(const char *technique) {
    dae file = {0};
    text_add(&file.libraries,
             "<library_images><image id='a'><init_from>a</init_from></image><image "
             "id='b'><init_from>b</init_from></image></library_images>"
             "<library_effects><effect "
             "id='effect'><profile_COMMON><technique>%s</technique></profile_COMMON></effect></library_effects>"
             "<library_materials><material id='paint'><instance_effect url='#effect'/></material></library_materials>",
             technique);
    text_add(&file.geometries, "<geometry id='mesh'><mesh>");
    dae_floats(&file.geometries, "corners", 3, "0 0 0  1 0 0  0 1 0");
    text_add(&file.geometries, "<vertices id='points'><input semantic='POSITION' source='#corners'/><input "
                               "semantic='TEXCOORD' source='#corners'/></vertices>"
                               "<triangles count='1' material='paint'><input semantic='VERTEX' source='#points' "
                               "offset='0'/><p>0 1 2</p></triangles></mesh></geometry>");
    text_add(&file.nodes, "<node><instance_geometry url='#mesh'/></node>");
    uint8_t decoded[PIXEL_BYTES];
    return convert_dae(&file, NULL,
                       &(skel_convert_options){.decode = decode, .encode_png = encode_png, .user = decoded});
}

static const skel_material *material_of(const converted *result) {
    return skel_asset_material(result->now->asset, 0);
}

static const uint8_t *pixels_in(const converted *result, skel_map_slot slot) {
    const skel_image image = skel_asset_image(result->now->asset, material_of(result)->maps[slot].image);
    assert_memory_equal(image.bytes, PNG_SIGNATURE, 8);
    return (const uint8_t *)image.bytes + 8;
}

TEST(blinn_becomes_a_rough_non_metal_and_says_what_it_loses) {
    const converted *result = convert_effect("<blinn><emission><color>0 2 0 1</color></emission><ambient><color>1 1 1 "
                                             "1</color></ambient><diffuse><color>1 0.5 0 0</color></diffuse>"
                                             "<specular><color>1 1 1 "
                                             "1</color></specular><shininess><float>30</float></"
                                             "shininess><transparency><float>0.25</float></transparency></blinn>");
    const skel_material *material = material_of(result);
    assert_string_equal(skel_asset_material_name(result->now->asset, 0), "paint");
    assert_floats_near(material->maps[SKEL_MAP_DIFFUSE].color, 0, 1, 0.5, 0, 0.25);
    assert_floats_near(material->maps[SKEL_MAP_EMISSION].color, 0, 0, 2, 0);
    assert_floats_near(material->maps[SKEL_MAP_METALLIC_ROUGHNESS].color + 1, 1e-6, 0.5, 0);
    assert_int_equal(material->opacity, SKEL_OPACITY_BLEND);
    assert_contains(text_chars(&result->warnings), "loses its specular colour");
    assert_contains(text_chars(&result->warnings), "loses its ambient colour");
}

TEST(constant_shading_becomes_unlit) {
    const skel_material *material =
        material_of(convert_effect("<constant><emission><color>0 0.5 1 1</color></emission></constant>"));
    assert_int_equal(material->shading, SKEL_SHADING_UNLIT);
    assert_floats_near(material->maps[SKEL_MAP_DIFFUSE].color, 0, 0, 0.5, 1, 1);
}

TEST(a_png_is_copied_and_another_format_is_remade_or_left_out) {
    const char *technique =
        "<lambert><emission>" TEXTURE("b") "</emission><diffuse>" TEXTURE("a") "</diffuse></lambert>";
    save_bytes("a", PNG_SIGNATURE PNG_END, 20);
    save_raw("b", (const uint8_t *)"sixteen bytes...");
    const converted *result = convert_effect(technique);
    assert_memory_equal(pixels_in(result, SKEL_MAP_DIFFUSE), PNG_END, 12);
    assert_memory_equal(pixels_in(result, SKEL_MAP_EMISSION), "sixteen bytes...", PIXEL_BYTES);

    save_bytes("b", "8BPS", 4);
    result = convert_effect(technique);
    assert_contains(text_chars(&result->warnings), "the image \"b\" is left out, since it cannot be decoded");
    assert_floats_near(material_of(result)->maps[SKEL_MAP_EMISSION].color, 0, 0, 0, 0);
}

TEST(a_transparent_texture_becomes_the_base_colours_alpha) {
    const char *technique = "<lambert><diffuse>" TEXTURE("a") "</diffuse><transparent opaque='RGB_ZERO'>" TEXTURE(
        "b") "</transparent></lambert>";
    save_raw("a", (const uint8_t[]){1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9, 9, 0, 0, 0, 9});
    save_raw("b", (const uint8_t[]){0, 0, 0, 0, 255, 255, 255, 0, 55, 55, 55, 0, 0, 0, 0, 0});
    const converted *result = convert_effect(technique);
    assert_memory_equal(pixels_in(result, SKEL_MAP_DIFFUSE),
                        ((const uint8_t[]){1, 2, 3, 255, 4, 5, 6, 0, 7, 8, 9, 200}), 12);
    assert_int_equal(material_of(result)->opacity, SKEL_OPACITY_BLEND);

    save_raw("b", (const uint8_t[PIXEL_BYTES]){255, 255, 255, 0, 255, 255, 255});
    assert_int_equal(material_of(convert_effect(technique))->opacity, SKEL_OPACITY_MASK);
    save_raw("b", (const uint8_t[PIXEL_BYTES]){0});
    assert_int_equal(material_of(convert_effect(technique))->opacity, SKEL_OPACITY_SOLID);
}

TEST(a_height_map_becomes_normals_that_lean_downhill_and_normals_stay) {
    const char *technique = "<lambert/><extra><technique><bump>" TEXTURE("a") "</bump></technique></extra>";
    save_raw("a", (const uint8_t[]){0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255, 128, 128, 128, 255});
    const uint8_t *pixels = pixels_in(convert_effect(technique), SKEL_MAP_BUMP);
    /* White is four pixels high, so the slope is 2 at the second pixel, and 0 at the third. */
    assert_near(pixels[4], 127.5 * (1 - 2 / sqrt(5)), 1);
    assert_near(pixels[6], 127.5 * (1 + 1 / sqrt(5)), 1);
    assert_memory_equal(pixels + 8, "\x80\x80\xff", 3);

    const uint8_t normals[] = {100, 128, 250, 255, 128, 128, 255, 255, 128, 90, 240, 255, 128, 128, 255, 255};
    save_raw("a", normals);
    assert_memory_equal(pixels_in(convert_effect(technique), SKEL_MAP_BUMP), normals, PIXEL_BYTES);
}

TEST(a_textures_placement_comes_along) {
    save_bytes("a", PNG_SIGNATURE PNG_END, 20);
    const converted *result =
        convert_effect("<lambert><diffuse><texture texture='a' texcoord='uv'><extra><technique "
                       "profile='MAYA'><repeatU>2</repeatU><repeatV>2</repeatV>"
                       "<rotateUV>30</rotateUV><mirrorU>1</mirrorU></technique></extra></texture></diffuse></lambert>");
    const skel_map written = material_of(result)->maps[SKEL_MAP_DIFFUSE];
    const skel_map *source = &skel_asset_material(load_path("in.dae", NULL)->asset, 0)->maps[SKEL_MAP_DIFFUSE];
    assert_near(fabsf(written.uv_transform[0][1]), 1, 1e-6);
    for (int i = 0; i < 6; i++)
        assert_near(written.uv_transform[i / 3][i % 3], source->uv_transform[i / 3][i % 3], 1e-6);
    assert_int_equal(written.wrap[0], SKEL_WRAP_MIRROR);
}

TEST(lights_cameras_and_visibility_come_along_but_ambient_light_does_not) {
    dae file = {0};
    text_add(&file.libraries,
             "<library_lights><light id='sky'><technique_common><ambient><color>1 1 "
             "1</color></ambient></technique_common></light>"
             "<light id='torch'><technique_common><spot><color>4 2 "
             "0</color><constant_attenuation>0</constant_attenuation><quadratic_attenuation>2</quadratic_attenuation>"
             "<falloff_angle>30</falloff_angle></spot></technique_common></light></library_lights>"
             "<library_cameras><camera "
             "id='lens'><optics><technique_common><perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio></"
             "perspective></technique_common></optics></camera></library_cameras>");
    text_add(&file.nodes, "<node name='lamp'><instance_light url='#sky'/><instance_light url='#torch'/><instance_light "
                          "url='#torch'/><instance_camera url='#lens'/>"
                          "<extra><technique profile='FCOLLADA'><visibility>0</visibility></technique></extra></node>");
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_contains(text_chars(&result->warnings), "glTF has no ambient light");
    assert_int_equal(skel_asset_light_count(result->now->asset), 2);
    const json_t *light = value_at(result->json, "extensions/KHR_lights_punctual/lights/0");
    assert_near(number_at(light, "intensity"), 2 * PI, 1e-5);
    assert_near(number_at(light, "color/1"), 0.5, 0);
    assert_near(number_at(light, "spot/outerConeAngle"), PI / 6, 1e-6);
    assert_near(number_at(result->json, "cameras/0/perspective/yfov"), 2 * atan(0.5), 1e-6);
    assert_false(skel_skeleton_node(result->now->skeleton, 0).visible);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(blinn_becomes_a_rough_non_metal_and_says_what_it_loses),
        test_in_folder(constant_shading_becomes_unlit),
        test_in_folder(a_png_is_copied_and_another_format_is_remade_or_left_out),
        test_in_folder(a_transparent_texture_becomes_the_base_colours_alpha),
        test_in_folder(a_height_map_becomes_normals_that_lean_downhill_and_normals_stay),
        test_in_folder(a_textures_placement_comes_along),
        test_in_folder(lights_cameras_and_visibility_come_along_but_ambient_light_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
