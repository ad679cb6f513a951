/* Reflection models, bump maps and filters, against their formulas. */
#include "studio.h"

#include "support/gltf.h"

#define GLOSSY(model, diffuse, specular)                                                                               \
    "<" model ">" COLOR("emission", "0.1 0 0") diffuse specular "<shininess><float>6</float></shininess></" model ">"
#define PLAIN_GLOSSY(model) GLOSSY(model, COLOR("diffuse", "0.4 0.4 0.4"), COLOR("specular", "0.5 0.5 0.5"))
#define BUMPY(image) MATT("1 1 1") "<extra><technique profile='FCOLLADA'>" IMAGE("bump", image) "</technique></extra>"

static const double DEGREE = 0.017453292519943295;

/* The red of a wall that faces the camera, under a sun 40 degrees to the right. */
static double sunlit(const char *shader, skel_gl_shading shading, const char *inputs, const char *turn) {
    dae file = studio_file(inputs);
    studio_material(&file, "paint", shader, "");
    studio_square(&file, "a", "paint", turn);
    studio_light(&file, "sun", SUN("1 1 1"), "<rotate>0 1 0 40</rotate>");
    subject model = studio_subject(&file);
    assert_true(skel_gl_model_set_shading(model.model, shading, NULL));
    studio_draw(&model, NULL, lit_view());
    subject_free(&model);
    return red_at(0.05, 0.05);
}

#define assert_sunlit(shader, shading, expected)                                                                       \
    assert_near(sunlit(shader, SKEL_GL_SHADING_##shading, "", LARGE), expected, 0.008)

/* Appendix B of glTF 2.0, for that wall and sun, times pi. */
static double gltf_reflection(double base, double metalness, double roughness) {
    double nl = cos(40 * DEGREE), nh = cos(20 * DEGREE), a2 = pow(roughness, 4);
    double d = a2 / pow(nh * nh * (a2 - 1) + 1, 2), v = 1 / (nl + sqrt(a2 + (1 - a2) * nl * nl)) / 2;
    double dielectric = 0.96 * base + 0.04 * d * v;
    return nl * ((1 - metalness) * dielectric + metalness * base * d * v);
}

TEST(the_common_profiles_formulas) {
    double lambert = 0.1 + 0.4 * cos(40 * DEGREE), grey = pow((188 / 255.0 + 0.055) / 1.055, 2.4);
    assert_sunlit(PLAIN_GLOSSY("constant"), MATERIAL, 0.1);
    assert_sunlit(PLAIN_GLOSSY("lambert"), MATERIAL, lambert);
    assert_sunlit(PLAIN_GLOSSY("phong"), MATERIAL, lambert + 0.5 * pow(cos(40 * DEGREE), 6));
    assert_sunlit(PLAIN_GLOSSY("blinn"), MATERIAL, lambert + 0.5 * pow(cos(20 * DEGREE), 6));
    assert_sunlit(GLOSSY("blinn", IMAGE("diffuse", "grey"), IMAGE("specular", "grey")), MATERIAL,
                  0.1 + grey * (cos(40 * DEGREE) + pow(cos(20 * DEGREE), 6)));
}

TEST(an_ambient_texture_takes_ambient_light) {
    dae file = studio_file("");
    studio_material(&file, "paint", "<lambert>" IMAGE("ambient", "quadrants") "</lambert>", "");
    studio_square(&file, "a", "paint", LARGE);
    studio_light(&file, "glow", "<ambient><color>0.6 0.6 0.6</color></ambient>", "");
    lit_shoot(&file);
    assert_color(-2, 2, 0x990000);
    assert_color(2, 2, 0x009900);
}

TEST(a_shading_overrides_the_materials_model) {
    const double nl = cos(40 * DEGREE), roughness = pow(2.0 / (6 + 2), 0.25), variance = pow(roughness / 2, 2);
    assert_sunlit(PLAIN_GLOSSY("blinn"), CONSTANT, 0.5);
    assert_sunlit(PLAIN_GLOSSY("blinn"), LAMBERT, 0.1 + 0.4 * nl);
    assert_sunlit(PLAIN_GLOSSY("blinn"), PHONG, 0.1 + 0.4 * nl + 0.5 * pow(nl, 6));
    assert_sunlit(PLAIN_GLOSSY("phong"), BLINN, 0.1 + 0.4 * nl + 0.5 * pow(cos(20 * DEGREE), 6));
    assert_sunlit(PLAIN_GLOSSY("phong"), COOK_TORRANCE, 0.1 + gltf_reflection(0.4, 0, roughness));

    /* Turned 30 degrees to the left, the wall has the sun at 70 and the eye at 30 degrees, on the same side. */
    double a = 1 - 0.5 * variance / (variance + 0.33), b = 0.45 * variance / (variance + 0.09);
    assert_near(sunlit(PLAIN_GLOSSY("phong"), SKEL_GL_SHADING_OREN_NAYAR, "", "<rotate>0 1 0 -30</rotate>"),
                0.1 + 0.4 * cos(70 * DEGREE) * (a + b * sin(70 * DEGREE) * tan(30 * DEGREE)), 0.005);
}

TEST(gouraud_lights_the_vertices_and_flat_the_faces) {
#define DOME "<input semantic='NORMAL' source='#domed'/>", MOVED("0.05 0.05 0") LARGE
    double right = (sin(40 * DEGREE) + cos(40 * DEGREE)) / sqrt(3),
           left = (cos(40 * DEGREE) - sin(40 * DEGREE)) / sqrt(3);
    assert_near(sunlit(MATT("1 1 1"), SKEL_GL_SHADING_GOURAUD, DOME), (left + right) / 2, 0.008);
    sunlit(MATT("1 1 1"), SKEL_GL_SHADING_FLAT, DOME);
    assert_red(-3, 2, cos(40 * DEGREE));
    assert_red(3, -2, cos(40 * DEGREE));
}

/* A wall 8 m wide with that material, under a light 3 m away that shines along -Z or, if it is a sun, as above. */
static void shoot_gltf_in(skel_gl_view view, const char *material, const char *light) {
    gltf file = {0};
    gltf_floats(&file, 3, "-4 -4 0  4 -4 0  -4 4 0  4 4 0");
    gltf_floats(&file, 2, "0 1  1 1  0 0  1 0");
    text members = {0};
    text_add(&members,
             "'scenes':[{'nodes':[0,1]}],'materials':[%s],'nodes':[{'mesh':0},"
             "{'translation':[0,0.05,3],'rotation':[0,%s],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
             "'extensions':{'KHR_lights_punctual':{'lights':[{'intensity':3.14159265,%s}]}},"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5,'material':0}]}],"
             "'textures':[{'source':0},{'source':1}],"
             "'images':[{'uri':'data:image/png;base64,AQ=='},{'uri':'data:image/png;base64,BQ=='}]",
             material, light ? "0,0,1" : "0.34202,0,0.939693", light ? light : "'type':'directional'");
    text whole = gltf_glb(&file, members.chars);
    skel_error error;
    skel_asset *asset = skel_import_memory("test.glb", whole.chars, whole.length, NULL, &error);
    if (!asset) fail_msg("%s", error.message);
    text_free(&members);
    text_free(&whole);
    subject model = subject_upload(asset, &(skel_gl_model_options){.decode = studio_decode});
    studio_draw(&model, NULL, view);
    subject_free(&model);
}

static void shoot_gltf(const char *material, const char *light) {
    shoot_gltf_in(lit_view(), material, light);
}

#define PBR(inside) "'pbrMetallicRoughness':{'baseColorFactor':[0.6,0.6,0.6,1]," inside "}"

TEST(metallic_roughness_follows_gltf) {
    shoot_gltf("{" PBR("'metallicFactor':0,'roughnessFactor':0.5") "}", NULL);
    assert_red(0, 0, gltf_reflection(0.6, 0, 0.5));
    shoot_gltf("{" PBR("'metallicFactor':1,'roughnessFactor':0.6") "}", NULL);
    assert_red(0, 0, gltf_reflection(0.6, 1, 0.6));
    shoot_gltf("{" PBR("'metallicRoughnessTexture':{'index':0}") "}", NULL);
    assert_red(0, 0, gltf_reflection(0.6, 188 / 255.0, 188 / 255.0));
}

TEST(gltfs_alpha_modes_and_unlit_materials) {
#define MISTY(mode)                                                                                                    \
    "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}},'extensions':{'KHR_materials_unlit':{}}," mode "}"
    shoot_gltf(MISTY("'alphaMode':'OPAQUE'"), NULL);
    assert_color(0, 0, WHITE);
    shoot_gltf(MISTY("'alphaMode':'BLEND'"), NULL);
    assert_color(0, 0, 0xFF40FF);
    shoot_gltf(MISTY("'alphaMode':'MASK'"), NULL);
    assert_color(0, 0, BACKGROUND);
    shoot_gltf(MISTY("'alphaMode':'MASK','alphaCutoff':0.2"), NULL);
    assert_color(0, 0, WHITE);
}

TEST(a_gltf_spot_fades_with_its_range_and_between_its_cones) {
    shoot_gltf("{" PBR("'metallicFactor':0") "}", "'type':'point','color':[8,8,8]");
    double unshaped[40];
    for (int i = 0; i < 40; i++) unshaped[i] = red_at(0.05 + i / 10.0, 0.05);
    assert_near(unshaped[0], 8.0 / 9 * (0.96 * 0.6 + 0.01), 0.008);
    shoot_gltf("{" PBR("'metallicFactor':0") "}",
               "'type':'spot','color':[8,8,8],'range':5,'spot':{'innerConeAngle':0.3,'outerConeAngle':0.8}");
    for (int i = 0; i < 40; i++) {
        double x = 0.05 + i / 10.0, d = hypot(x, 3), t = fmin(fmax((3 / d - cos(0.8)) / (cos(0.3) - cos(0.8)), 0), 1);
        assert_red(x, 0.05, unshaped[i] * t * t * (1 - pow(d / 5, 4)));
    }
}

static double facing_sun(double x, double y, double z) {
    return (x * sin(40 * DEGREE) + z * cos(40 * DEGREE)) / sqrt(x * x + y * y + z * z);
}

TEST(a_normal_map_leans_in_tangent_space_also_when_mirrored_or_seen_from_behind) {
    assert_sunlit(BUMPY("leaning"), MATERIAL, facing_sun(0.48, 0.28, 0.83));
    assert_near(sunlit(BUMPY("leaning"), 0, "", "<rotate>0 0 1 -90</rotate>"), facing_sun(0.28, 0.48, 0.83), 0.008);
    assert_near(sunlit(BUMPY("leaning"), 0, "", "<rotate>0 0 1 -90</rotate><scale>1 -1 1</scale>"),
                facing_sun(-0.28, 0.48, 0.83), 0.008);
    assert_near(sunlit(BUMPY("leaning") TWO_SIDED, 0, "", "<rotate>1 0 0 180</rotate>"), facing_sun(-0.48, 0.28, 0.83),
                0.008);
}

TEST(a_normal_map_turns_with_its_placement) {
#define PLACED(inside)                                                                                                 \
    MATT("1 1 1")                                                                                                      \
    "<extra><technique profile='FCOLLADA'><bump><texture texture='leaning-image' texcoord='first'>"                    \
    "<extra><technique profile='MAYA'>" inside "</technique></extra></texture></bump></technique></extra>"
    assert_sunlit(PLACED("<repeatU>-1</repeatU>"), MATERIAL, facing_sun(-0.48, 0.28, 0.83));
    assert_sunlit(PLACED("<rotateUV>180</rotateUV>"), MATERIAL, facing_sun(-0.48, -0.28, 0.83));
}

TEST(a_front_keeps_normals_that_lean_past_its_plane_as_on_grass) {
    dae file = {0};
    dae_triangles(&file, "blade", "-3 -3 0  3 -3 0  0 3 0", "0.96 0 -0.28  0.96 0 -0.28  0.96 0 -0.28");
    studio_material(&file, "paint", MATT("1 1 1"), "");
    text_add(&file.nodes, "<node><instance_geometry url='#blade'>" BIND("paint") "</instance_geometry></node>");
    studio_light(&file, "sun", SUN("1 1 1"), "<rotate>0 1 0 40</rotate>");
    lit_shoot(&file);
    assert_red(0, 0, facing_sun(0.96, 0, -0.28));
}

TEST(a_height_map_becomes_normals_right_up_to_its_borders) {
    const double expected = facing_sun(-4 * 24 / 255.0, -4 * 8 / 255.0, 1),
                 upright = facing_sun(-4 * 8 / 255.0, 4 * 24 / 255.0, 1);
    assert_sunlit(BUMPY("ramp"), MATERIAL, expected);
    assert_red(-3.95, 3.95, expected);
    assert_near(sunlit(BUMPY("ramp"), 0, "", "<rotate>0 0 1 -90</rotate>"), upright, 0.008);
}

TEST(the_tangent_frame_is_skinned_on_the_gpu_and_the_cpu) {
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        dae file = studio_file("");
        studio_material(&file, "paint", BUMPY("leaning"), "");
        studio_skinned_square(&file, "paint", "<rotate sid='r'>0 0 1 0</rotate>");
        dae_add_channel(&file, (dae_channel){.target = "bone/r.ANGLE", .times = "0 1", .values = "0 90"});
        studio_light(&file, "sun", SUN("1 1 1"), "<rotate>0 1 0 40</rotate>");
        subject model =
            subject_create(&file, &(skel_gl_model_options){.decode = studio_decode, .cpu_skinning = on_cpu});
        subject_play(&model, 1);
        studio_draw(&model, NULL, lit_view());
        assert_red(0, 0, facing_sun(-0.28, 0.48, 0.83));
        subject_free(&model);
    }
}

static void shoot_filtered(const char *shader, const char *sampler) {
    dae file = studio_file("");
    studio_material(&file, "paint", shader, sampler);
    studio_square(&file, "a", "paint", LARGE);
    lit_shoot(&file);
}

#define REPEATED(u, v)                                                                                                 \
    UNLIT_IMAGE("first", "<extra><technique profile='MAYA'><repeatU>" u "</repeatU><repeatV>" v                        \
                         "</repeatV></technique></extra>")

TEST(filters_are_as_the_sampler_says) {
    /* A texel is 1 m wide, so this point is a quarter of the way from a red one to a green one. */
    shoot_filtered(REPEATED("1", "1"), "<magfilter>LINEAR</magfilter>");
    assert_red(-0.25, 2, 0.75);
    shoot_filtered(REPEATED("1", "1"), "<magfilter>NEAREST</magfilter>");
    assert_red(-0.25, 2, 1);

    /* A pixel covers all of the image across, but little of it from top to bottom. */
    shoot_filtered(REPEATED("100", "1"), "");
    assert_near(green_at(0.05, 2), 0.5, 0.02);
    assert_near((color_at(0.05, 2) & BLUE) / 255.0, 0.5, 0.02);
    shoot_filtered(REPEATED("100", "1"), "<minfilter>NEAREST</minfilter>");
    assert_true(color_at(0.05, 2) == RED || color_at(0.05, 2) == GREEN);
    if (!epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) return;
    shoot_filtered(REPEATED("100", "1"), "<minfilter>ANISOTROPIC</minfilter>");
    assert_in_range(color_at(0.05, 2) & BLUE, 0, 64);
}

TEST(each_axis_wraps_in_its_own_way) {
    shoot_filtered(REPEATED("2", "2"), "<wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t>");
    assert_color(-3, -3, BLUE);
    assert_color(-3, 1, RED);
    assert_color(-3, 3, BLUE);
    assert_color(1, 1, GREEN);
}

#define GLASS(inside, transmission) "{" PBR(inside) ",'extensions':{'KHR_materials_transmission':{" transmission "}}}"

/* The background is red and blue, so green is the surface's own light, and the rest of red has come through. */
TEST(glass_tints_what_is_behind_it_and_keeps_its_reflection) {
    const double shine = gltf_reflection(0, 0, 0.5), scattered = gltf_reflection(0.6, 0, 0.5) - shine;
    shoot_gltf(GLASS("'metallicFactor':0,'roughnessFactor':0.5", "'transmissionFactor':1"), NULL);
    assert_near(green_at(0, 0), shine, 0.008);
    assert_red(0, 0, shine + 0.96 * 0.6);
    shoot_gltf(
        GLASS("'metallicFactor':0,'roughnessFactor':0.5", "'transmissionFactor':0.5,'transmissionTexture':{'index':0}"),
        NULL);
    const double share = 0.5 * 188 / 255;
    assert_near(green_at(0, 0), shine + (1 - share) * scattered, 0.008);
    assert_red(0, 0, green_at(0, 0) + share * 0.96 * 0.6);
    shoot_gltf(GLASS("'metallicFactor':1,'roughnessFactor':0.6", "'transmissionFactor':1"), NULL);
    assert_red(0, 0, gltf_reflection(0.6, 1, 0.6));
}

TEST(the_alpha_of_glass_counts_only_if_it_is_blended) {
#define MISTY_GLASS(mode)                                                                                              \
    "{'alphaMode':'" mode                                                                                              \
    "'," PBR("'metallicFactor':0,'baseColorTexture':{'index':1}") ",'extensions':{'KHR_materials_transmission':{'"     \
                                                                  "transmissionFactor':1}}}"
    shoot_gltf(MISTY_GLASS("OPAQUE"), NULL);
    assert_red(0, 0, green_at(0, 0) + 0.96 * 0.6);
    shoot_gltf(MISTY_GLASS("BLEND"), NULL);
    assert_red(0, 0, green_at(0, 0) + 0.75 + 0.25 * 0.96 * 0.6);
}

/* The studio is turned about X, so that the wall mirrors from its floor up to its ceiling. No lamp is in that plane. */
static double contrast_of_reflections(const char *material) {
    double least = 1, most = 0;
    for (int degrees = -75; degrees <= 75; degrees += 30) {
        const float half = (float)(degrees * DEGREE / 2);
        const skel_matrix turned = skel_matrix_from_transform(
            &(skel_transform){.rotation = {sinf(half), 0, 0, cosf(half)}, .scale = {1, 1, 1}});
        skel_gl_view view = lit_view();
        view.lights = SKEL_GL_LIGHTS_STUDIO;
        view.world_from_studio = &turned;
        shoot_gltf_in(view, material, NULL);
        assert_near((color_at(0, 0) & BLUE) / 255.0, 0, 0.004); /* a yellow metal reflects no blue */
        least = fmin(least, red_at(0, 0));
        most = fmax(most, red_at(0, 0));
    }
    assert_true(least > 0.02);
    return most / least;
}

TEST(a_metal_mirrors_the_studio_in_its_own_colour) {
    assert_true(
        contrast_of_reflections("{'pbrMetallicRoughness':{'baseColorFactor':[1,1,0,1],'roughnessFactor':0.05}}") > 2);
    shoot_gltf("{" PBR("'roughnessFactor':0.05") "}", NULL);
    assert_red(0, 0, 0); /* the file's own lights have no surroundings */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_common_profiles_formulas),
        cmocka_unit_test(an_ambient_texture_takes_ambient_light),
        cmocka_unit_test(a_shading_overrides_the_materials_model),
        cmocka_unit_test(gouraud_lights_the_vertices_and_flat_the_faces),
        cmocka_unit_test(metallic_roughness_follows_gltf),
        cmocka_unit_test(gltfs_alpha_modes_and_unlit_materials),
        cmocka_unit_test(a_gltf_spot_fades_with_its_range_and_between_its_cones),
        cmocka_unit_test(a_normal_map_leans_in_tangent_space_also_when_mirrored_or_seen_from_behind),
        cmocka_unit_test(a_normal_map_turns_with_its_placement),
        cmocka_unit_test(a_front_keeps_normals_that_lean_past_its_plane_as_on_grass),
        cmocka_unit_test(a_height_map_becomes_normals_right_up_to_its_borders),
        cmocka_unit_test(the_tangent_frame_is_skinned_on_the_gpu_and_the_cpu),
        cmocka_unit_test(filters_are_as_the_sampler_says),
        cmocka_unit_test(each_axis_wraps_in_its_own_way),
        cmocka_unit_test(glass_tints_what_is_behind_it_and_keeps_its_reflection),
        cmocka_unit_test(the_alpha_of_glass_counts_only_if_it_is_blended),
        cmocka_unit_test(a_metal_mirrors_the_studio_in_its_own_colour),
    };
    return cmocka_run_group_tests(tests, graphics_start, graphics_stop);
}
