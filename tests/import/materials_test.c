/* Materials, their textures, lights and cameras, and the tracks that drive them. */
#include "support/loaded.h"

#include <float.h>

#define PI 3.14159265358979323846
#define COLOR(slot, numbers) "<" slot "><color sid='" slot "'>" numbers "</color></" slot ">"
#define FLOAT(slot, number) "<" slot "><float sid='" slot "'>" number "</float></" slot ">"
#define TEXTURE(slot, name) "<" slot "><texture texture='" name "' texcoord='CHANNEL'/></" slot ">"
#define EXTRA(inside) "<extra><technique profile='ANY'>" inside "</technique></extra>"

typedef struct effect {
    const char *technique, *parameters, *overrides, *tool;
} effect;

static const char *or_empty(const char *part) {
    return part ? part : "";
}

/* One triangle with the material "paint", whose effect is "fx". The images "one" and "two" have that many bytes. */
static dae painted(effect with) {
    dae file = {0};
    text_add(&file.asset, "<contributor><authoring_tool>%s</authoring_tool></contributor>", or_empty(with.tool));
    text_add(
        &file.libraries,
        "<library_images><image id='one'><data>01</data></image><image id='two'><data>0202</data></image>"
        "</library_images><library_effects><effect id='fx'><profile_COMMON>%s<technique sid='common'>%s</technique>"
        "</profile_COMMON></effect></library_effects><library_materials><material id='m' name='paint'>"
        "<instance_effect url='#fx'>%s</instance_effect></material></library_materials>",
        or_empty(with.parameters), with.technique, or_empty(with.overrides));
    dae_triangles(&file, "g", "0 0 0  1 0 0  0 1 0", NULL);
    text_add(&file.nodes, "<node><instance_geometry url='#g'><bind_material><technique_common>"
                          "<instance_material symbol='surface' target='#m'/>"
                          "</technique_common></bind_material></instance_geometry></node>");
    return file;
}

static const skel_material *material_on(const posed *now, int instance) {
    return skel_asset_material(now->asset, skel_asset_instance(now->asset, instance).bindings[0].material);
}

static const skel_asset *last_asset;

static const skel_material *load_effect(effect with) {
    dae file = painted(with);
    const posed *now = load_dae(&file, NULL);
    last_asset = now->asset;
    return material_on(now, 0);
}

static size_t image_size(const skel_map *map) {
    return map->image == SKEL_NONE ? 0 : skel_asset_image(last_asset, map->image).size;
}

TEST(the_four_shadings_keep_their_colours) {
    const skel_material *material = load_effect(
        (effect){.technique = "<phong>" COLOR("emission", "1 0 0 1") COLOR("ambient", "0 1 0 1")
                     COLOR("diffuse", "0 0 1 0.5") COLOR("specular", "1 1 0") FLOAT("shininess", "20") "</phong>"});
    assert_int_equal(material->shading, SKEL_SHADING_PHONG);
    assert_floats_near(material->maps[SKEL_MAP_EMISSION].color, 0, 1, 0, 0, 1);
    assert_floats_near(material->maps[SKEL_MAP_AMBIENT].color, 0, 0, 1, 0, 1);
    assert_floats_near(material->maps[SKEL_MAP_DIFFUSE].color, 0, 0, 0, 1, 0.5);
    assert_floats_near(material->maps[SKEL_MAP_SPECULAR].color, 0, 1, 1, 0, 1);
    assert_near(material->shininess, 20, 0);
    assert_true(material->opacity == SKEL_OPACITY_SOLID);
    assert_string_equal(skel_asset_material_name(last_asset, 0), "paint");
    assert_int_equal(load_effect((effect){.technique = "<blinn/>"})->shading, SKEL_SHADING_BLINN);
    assert_int_equal(load_effect((effect){.technique = "<lambert/>"})->shading, SKEL_SHADING_LAMBERT);
    assert_int_equal(load_effect((effect){.technique = "<constant/>"})->shading, SKEL_SHADING_CONSTANT);
}

TEST(a_parameter_gives_a_value_and_a_material_overrides_it) {
    effect with = {.technique = "<lambert><diffuse><param ref='p'/></diffuse></lambert>",
                   .parameters = "<newparam sid='p'><semantic>TINT</semantic><float4>1 0 0 1</float4></newparam>"};
    assert_floats_near(load_effect(with)->maps[SKEL_MAP_DIFFUSE].color, 0, 1, 0, 0, 1);
    with.overrides = "<setparam ref='p'><float3>0 1 0</float3></setparam>";
    assert_floats_near(load_effect(with)->maps[SKEL_MAP_DIFFUSE].color, 0, 0, 1, 0, 1);
}

TEST(a_damaged_effect_leaves_a_visible_material) {
    static const char *const cases[][2] = {
        {"", "<effect> \"fx\" has no shading"},
        {"<lambert>" COLOR("diffuse", "1 NaN 1") "</lambert>", "<color> has too few finite numbers"},
        {"<lambert>" COLOR("diffuse", "") "</lambert>", "<color> has too few finite numbers"},
        {"<lambert><diffuse><param ref='gone'/></diffuse></lambert>", "<param> names no parameter"},
        {"<lambert>" TEXTURE("diffuse", "gone") "</lambert>", "<texture> \"gone\" leads to no <image>"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_true(load_effect((effect){.technique = cases[i][0]})->maps[SKEL_MAP_DIFFUSE].color[1] > 0.5f);
        assert_warned(cases[i][1]);
    }
}

static double opacity_of(const skel_material *material) {
    const float *t = material->maps[SKEL_MAP_TRANSPARENT].color, k = material->transparency;
    const double by_mode[] = {1, t[3] * k, 1 - t[3] * k, t[1] * k, 1 - t[1] * k};
    return by_mode[material->opacity];
}

#define TRANSPARENT(mode, color) "<transparent " mode "><color>" color "</color></transparent>"

TEST(transparency_is_read_as_its_exporter_meant_it) {
    static const struct {
        const char *slots, *tool;
        double opacity;
    } cases[] = {
        {TRANSPARENT("opaque='A_ONE'", "0.25 0.25 0.25 0.75") FLOAT("transparency", "0.5"), "", 0.375},
        {TRANSPARENT("opaque='A_ZERO'", "0.25 0.25 0.25 0.75") FLOAT("transparency", "0.5"), "", 0.625},
        {TRANSPARENT("opaque='RGB_ONE'", "0.25 0.25 0.25 0.75") FLOAT("transparency", "0.5"), "", 0.125},
        {TRANSPARENT("opaque='RGB_ZERO'", "0.25 0.25 0.25 0.75") FLOAT("transparency", "0.5"), "", 0.875},
        {TRANSPARENT("opaque='RGB_ZERO'", "0 0 0 1") FLOAT("transparency", "1"), "FBX COLLADA exporter", 1},
        {TRANSPARENT("", "0 0 0 0.25"), "", 0.25},
        {FLOAT("transparency", "0.25"), "", 0.25},
        {TRANSPARENT("", "1 1 1 1") FLOAT("transparency", "0"), "", 1},
        {TEXTURE("transparent", "one") FLOAT("transparency", "0"), "", 1},
        {TRANSPARENT("", "1 1 1 1") FLOAT("transparency", "0.25"), "FBX COLLADA exporter", 0.75},
        {TRANSPARENT("", "1 1 1 1") FLOAT("transparency", "0.25"), "Google SketchUp 6.4", 0.75},
        {TRANSPARENT("", "1 1 1 1") FLOAT("transparency", "0.25"), "Google SketchUp 7.1.6860", 0.25},
        {"<transparent opaque='A_ONE'><color>1 1 1 1</color></transparent>" FLOAT("transparency", "0"),
         "OpenCOLLADA for 3ds Max;  Version: 1.2.5;", 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        text technique = {0};
        text_add(&technique, "<phong>%s</phong>", cases[i].slots);
        assert_near(opacity_of(load_effect((effect){.technique = technique.chars, .tool = cases[i].tool})),
                    cases[i].opacity, 0);
        text_free(&technique);
    }
}

#define SURFACE(image) "<surface type='2D'><init_from>" image "</init_from></surface>"
#define SAMPLER_1_4(settings)                                                                                          \
    "<newparam sid='f'>" SURFACE("two") "</newparam><newparam sid='s'><sampler2D><source>f</source>" settings          \
                                        "</sampler2D></newparam>"
#define SAMPLER_1_5(settings)                                                                                          \
    "<newparam sid='s'><sampler2D><instance_image url='#two'/>" settings "</sampler2D></newparam>"

static const skel_map *load_sampler(const char *parameters, const char *overrides) {
    return &load_effect((effect){"<lambert>" TEXTURE("diffuse", "s") "</lambert>", parameters, overrides, NULL})
                ->maps[SKEL_MAP_DIFFUSE];
}

TEST(a_texture_reaches_its_image_by_any_route) {
    assert_int_equal(image_size(load_sampler(SAMPLER_1_4(""), NULL)), 2);
    assert_int_equal(image_size(load_sampler(SAMPLER_1_5(""), NULL)), 2);
    assert_int_equal(
        image_size(load_sampler("<newparam sid='s'><sampler2D><source>two</source></sampler2D></newparam>", NULL)), 2);
    assert_int_equal(image_size(load_sampler(SAMPLER_1_4(""), "<setparam ref='f'>" SURFACE("one") "</setparam>")), 1);
    assert_int_equal(
        image_size(load_sampler(SAMPLER_1_5(""), "<setparam ref='s'><sampler_image url='#one'/></setparam>")), 1);
    const skel_map *direct =
        load_sampler("<image id='s'><init_from><hex format='PNG'>0A 0b\nfF</hex></init_from></image>", NULL);
    assert_int_equal(image_size(direct), 3);
    assert_memory_equal(skel_asset_image(last_asset, direct->image).bytes, "\x0a\x0b\xff", 3);
    assert_floats_near(direct->color, 0, 1, 1, 1, 1);
    assert_floats_near((const float *)direct->uv_transform, 0, 1, 0, 0, 0, 1, 0);
    assert_no_warning();
    assert_int_equal(image_size(load_sampler("<image id='s'><data>0g</data></image>", NULL)), 0);
    assert_warned("is not hexadecimal");
}

TEST(samplers_of_both_versions_give_wraps_and_filters) {
    const skel_map *map =
        load_sampler(SAMPLER_1_4("<wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t>"
                                 "<minfilter>LINEAR_MIPMAP_NEAREST</minfilter><magfilter>NEAREST</magfilter>"),
                     NULL);
    assert_true(map->wrap[0] == SKEL_WRAP_MIRROR && map->wrap[1] == SKEL_WRAP_CLAMP);
    assert_true(map->min_filter == SKEL_FILTER_LINEAR && map->mip_filter == SKEL_FILTER_NEAREST);
    assert_int_equal(map->mag_filter, SKEL_FILTER_NEAREST);

    map = load_sampler(SAMPLER_1_4("<minfilter>NONE</minfilter><mipfilter>NONE</mipfilter>"), NULL);
    assert_true(map->min_filter == SKEL_FILTER_DEFAULT && map->mip_filter == SKEL_FILTER_DEFAULT);

    map =
        load_sampler(SAMPLER_1_5("<wrap_t>BORDER</wrap_t><minfilter>ANISOTROPIC</minfilter><mipfilter>NONE</mipfilter>"
                                 "<border_color>1 0 0.5 1</border_color>"),
                     NULL);
    assert_true(map->wrap[0] == SKEL_WRAP_REPEAT && map->wrap[1] == SKEL_WRAP_BORDER);
    assert_true(map->min_filter == SKEL_FILTER_ANISOTROPIC && map->mip_filter == SKEL_FILTER_NONE);
    assert_floats_near(map->border, 0, 1, 0, 0.5, 1);
}

#define PLACED(settings)                                                                                               \
    (effect) {                                                                                                         \
        .technique = "<lambert><diffuse><texture texture='one'>" EXTRA(settings) "</texture></diffuse></lambert>"      \
    }

TEST(maya_repeats_and_offsets_a_texture_from_its_bottom_left) {
    const skel_map *map = load_effect(PLACED("<repeatU>2</repeatU><repeatV>3</repeatV><offsetU>0.5</offsetU>"
                                             "<offsetV>0.25</offsetV><wrapU>0</wrapU><mirrorV>true</mirrorV>"))
                              ->maps;
    /* 1 - v' = 3 (1 - v) + 0.25 */
    assert_floats_near((const float *)map->uv_transform, 1e-6, 2, 0, 0.5, 0, 3, -2.25);
    assert_true(map->wrap[0] == SKEL_WRAP_CLAMP && map->wrap[1] == SKEL_WRAP_MIRROR);
}

TEST(a_placement_too_large_for_a_float_is_ignored) {
    const skel_map *map = load_effect(PLACED("<repeatV>3e38</repeatV><offsetV>3e38</offsetV>"))->maps;
    assert_floats_near((const float *)map->uv_transform, 0, 1, 0, 0, 0, 1, 0);
    assert_warned("<texture>");
}

TEST(bump_maps_are_found_wherever_exporters_put_them) {
    static const struct {
        effect with;
        skel_bump kind;
    } cases[] = {{{.technique = "<phong/>" EXTRA(TEXTURE("bump", "two"))}, SKEL_BUMP_UNKNOWN},
                 {{.technique = "<phong>" EXTRA(TEXTURE("bump", "two")) "</phong>"}, SKEL_BUMP_UNKNOWN},
                 {{.technique = "<phong/>", .parameters = EXTRA(TEXTURE("bump", "two"))}, SKEL_BUMP_UNKNOWN},
                 {{.technique = "<phong/>" EXTRA("<bump/>" TEXTURE("displacement", "two"))}, SKEL_BUMP_UNKNOWN},
                 {{.technique = "<phong/>" EXTRA("<bump bumptype='NORMALMAP'><texture texture='two'/></bump>")},
                  SKEL_BUMP_NORMALS},
                 {{.technique = "<phong/>" EXTRA("<bump bumptype='HEIGHTFIELD'><texture texture='two'/></bump>")},
                  SKEL_BUMP_HEIGHTS}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const skel_material *material = load_effect(cases[i].with);
        assert_int_equal(image_size(&material->maps[SKEL_MAP_BUMP]), 2);
        assert_int_equal(material->bump, cases[i].kind);
    }
}

TEST(an_effect_or_a_geometry_says_whether_it_is_double_sided) {
    static const char *const ends[] = {"</technique></profile_COMMON>", "</profile_COMMON>", "</effect>",
                                       "</geometry>"};
    static const char *const flags[] = {"0", "1", "false", "true"};
    for (size_t i = 0; i < COUNT(ends) * COUNT(flags); i++) {
        const char *end = ends[i / COUNT(flags)];
        dae file = painted((effect){.technique = "<phong/>"});
        text whole = dae_finish(&file), edit = {0};
        text_add(&edit, EXTRA("<double_sided>%s</double_sided>") "%s", flags[i % COUNT(flags)], end);
        text_replace(&whole, end, edit.chars);
        text_free(&edit);
        assert_int_equal(material_on(load_text(&whole, NULL), 0)->double_sided, i % 2);
    }
}

TEST(where_nothing_says_only_a_mesh_whose_backs_can_show_is_double_sided) {
#define THREE_FACES "0 0 0  0 1 0  1 0 0   0 0 0  1 0 0  0 0 1   0 0 0  0 0 1  0 1 0   "
    static const struct {
        const char *positions;
        bool double_sided;
    } meshes[] = {{THREE_FACES "1 0 0  0 1 0  0 0 1", false},
                  {THREE_FACES "1 0 0  0 0 1  0 1 0", true}, /* wound the wrong way */
                  {THREE_FACES, true},
                  {"0 0 0  1 0 0  0 1 0   0 0 0  0 1 0  1 0 0", false}}; /* back to back */
    for (size_t i = 0; i < COUNT(meshes); i++) {
        dae file = {0};
        dae_triangles(&file, "g", meshes[i].positions, NULL);
        text_add(&file.nodes, "<node><instance_geometry url='#g'/></node>");
        assert_int_equal(material_on(load_dae(&file, NULL), 0)->double_sided, meshes[i].double_sided);
    }
}

TEST(each_instance_binds_its_own_material_and_uv_sets) {
    dae file = painted((effect){.technique = "<phong>" TEXTURE("diffuse", "one") "</phong>"});
    text_add(&file.nodes, "<node><instance_geometry url='#g'/></node>");
    text whole = dae_finish(&file);
    text_replace(&whole, "<p>",
                 "<input semantic='TEXCOORD' source='#g-POSITION' offset='0' set='2'/>"
                 "<input semantic='TEXCOORD' source='#g-POSITION' offset='0' set='5'/><p>");
    text_replace(&whole, "target='#m'/>",
                 "target='#m'><bind_vertex_input semantic='CHANNEL' input_semantic='TEXCOORD' "
                 "input_set='5'/></instance_material>");
    const posed *now = load_text(&whole, NULL);
    assert_int_equal(skel_asset_instance(now->asset, 0).bindings->uv_sets[SKEL_MAP_DIFFUSE], 1);
    assert_int_equal(skel_asset_instance(now->asset, 1).bindings->uv_sets[SKEL_MAP_DIFFUSE], 0);
    assert_int_equal(material_on(now, 0)->shading, SKEL_SHADING_PHONG);
    assert_int_equal(material_on(now, 1)->maps[SKEL_MAP_DIFFUSE].image, SKEL_NONE);
}

static void assert_track(const posed *now, const char *name, skel_track_kind kind, size_t offset, double value) {
    const skel_track track = track_named(now, name);
    assert_int_equal(track.kind, kind);
    assert_int_equal(track.owner, 0);
    assert_int_equal(track.offset, offset);
    assert_near(track_value(now, name), value, 1e-3);
}

TEST(channels_on_a_material_become_tracks) {
    dae file = painted((effect){.technique = "<phong>" COLOR("diffuse", "1 1 1 1")
                                    COLOR("specular", "1 1 1 1") "<shininess><param ref='p'/></shininess></phong>",
                                .parameters = "<newparam sid='p'><float>10</float></newparam>"});
    dae_add_channel(&file, (dae_channel){.target = "fx/common/diffuse.G", "0 1", "1 0"});
    dae_add_channel(&file, (dae_channel){.target = "fx/p", "0 1", "0 8"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 0.25);
    assert_track(now, "paint.diffuse.g", SKEL_TRACK_MATERIAL, offsetof(skel_material, maps[SKEL_MAP_DIFFUSE].color[1]),
                 0.75);
    assert_track(now, "paint.shininess", SKEL_TRACK_MATERIAL, offsetof(skel_material, shininess), 2);
    assert_int_equal(skel_skeleton_find_track(now->skeleton, "paint.specular.r"), SKEL_NONE);
}

/* ---- Lights and cameras, in a file whose unit is half a metre ---- */

static dae studio(const char *light, const char *optics) {
    dae file = {0};
    text_add(&file.asset, "<unit meter='0.5'/>");
    text_add(&file.libraries,
             "<library_lights><light id='l'><technique_common>%s</technique_common>" EXTRA(
                 "<intensity>3</intensity>") "</light></library_lights><library_cameras><camera "
                                             "id='c'><optics><technique_common>%s</technique_common>"
                                             "</optics></camera></library_cameras>",
             light, optics);
    text_add(&file.nodes, "<node id='lamp'><instance_light url='#l'/></node><node id='eye' "
                          "type='JOINT'><instance_camera url='#c'/></node>");
    return file;
}

TEST(the_four_lights_have_their_defaults) {
    static const char *const kinds[] = {"<ambient/>", "<directional/>", "<point/>", "<spot/>"};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        dae file = studio(kinds[i], "");
        const posed *now = load_dae(&file, NULL);
        const skel_light *light = skel_asset_light(now->asset, 0);
        assert_int_equal(light->kind, i);
        assert_int_equal(light->node, skel_skeleton_find_node(now->skeleton, "lamp"));
        assert_floats_near(light->attenuation, 0, 1, 0, 0);
        assert_int_equal(skel_asset_camera_count(now->asset), 0);
        assert_warned("<camera> \"c\" is of no known kind");
    }
}

TEST(a_spot_and_a_perspective_are_in_metres_and_radians) {
    for (int is_blender = 0; is_blender < 2; is_blender++) {
        dae file = studio("<spot><color sid='color'>1 0.5 0</color><constant_attenuation>2</constant_attenuation>"
                          "<linear_attenuation>3</linear_attenuation><quadratic_attenuation>5</quadratic_attenuation>"
                          "<falloff_angle>60</falloff_angle><falloff_exponent>4</falloff_exponent></spot>",
                          "<perspective><xfov sid='xfov'>90</xfov><aspect_ratio>1.5</aspect_ratio><znear>1</znear>"
                          "<zfar>3.4028235e38</zfar></perspective>");
        if (is_blender)
            text_add(&file.asset, "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>");
        dae_add_channel(&file, (dae_channel){.target = "l/color", "0 1", "0 0 0  0 0 1"});
        dae_add_channel(&file, (dae_channel){.target = "c/xfov", "0 1", "90 30"});
        posed *now = load_dae(&file, NULL);
        const skel_light *light = skel_asset_light(now->asset, 0);
        assert_floats_near(light->color, 0, 1, 0.5, 0);
        assert_floats_near(light->attenuation, 0, 2, 6, 20);
        assert_true(light->intensity == 3 && light->cone_exponent == 4);
        assert_near(light->cone_angle, is_blender ? PI / 6 : PI / 3, 1e-6);
        const skel_camera *camera = skel_asset_camera(now->asset, 0);
        assert_int_equal(camera->node, skel_skeleton_find_node(now->skeleton, "eye"));
        assert_near(camera->x, PI / 2, 1e-6);
        assert_true(camera->y == 0 && camera->aspect == 1.5f && camera->z_near == 0.5f && camera->z_far == FLT_MAX / 2);

        play(now, 0, 0.5);
        assert_track(now, "lamp.color.b", SKEL_TRACK_LIGHT, offsetof(skel_light, color[2]), 0.5);
        assert_track(now, "eye.x", SKEL_TRACK_CAMERA, offsetof(skel_camera, x), PI / 3);
    }
}

TEST(an_orthographic_camera_has_half_extents_in_metres) {
    dae file = studio("<point/>", "<orthographic><xmag>4</xmag><ymag>3</ymag></orthographic>");
    const skel_camera *camera = skel_asset_camera(load_dae(&file, NULL)->asset, 0);
    assert_true(camera->projection == SKEL_PROJECTION_ORTHOGRAPHIC && camera->x == 2 && camera->y == 1.5f);
}

TEST(each_instance_of_a_light_has_its_own_tracks) {
    dae file = {0};
    text_add(&file.libraries, "<library_lights><light id='l'><technique_common><point><color sid='c'>1 1 1</color>"
                              "</point></technique_common></light></library_lights>");
    text_add(&file.nodes,
             "<node id='a'><instance_light url='#l'/></node><node id='b'><instance_light url='#l'/></node>");
    dae_add_channel(&file, (dae_channel){.target = "l/c.G", .times = "0 1", .values = "1 0"});
    posed *now = load_dae(&file, NULL);
    play(now, 0, 0.25);
    assert_int_equal(track_named(now, "a.color.g").owner, 0);
    assert_int_equal(track_named(now, "b.color.g").owner, 1);
    assert_near(track_value(now, "b.color.g"), 0.75, 1e-4);
    assert_int_equal(skel_asset_light(now->asset, 1)->node, skel_skeleton_find_node(now->skeleton, "b"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_four_shadings_keep_their_colours),
        cmocka_unit_test(a_parameter_gives_a_value_and_a_material_overrides_it),
        cmocka_unit_test(a_damaged_effect_leaves_a_visible_material),
        cmocka_unit_test(transparency_is_read_as_its_exporter_meant_it),
        cmocka_unit_test(a_texture_reaches_its_image_by_any_route),
        cmocka_unit_test(samplers_of_both_versions_give_wraps_and_filters),
        cmocka_unit_test(maya_repeats_and_offsets_a_texture_from_its_bottom_left),
        cmocka_unit_test(a_placement_too_large_for_a_float_is_ignored),
        cmocka_unit_test(bump_maps_are_found_wherever_exporters_put_them),
        cmocka_unit_test(an_effect_or_a_geometry_says_whether_it_is_double_sided),
        cmocka_unit_test(where_nothing_says_only_a_mesh_whose_backs_can_show_is_double_sided),
        cmocka_unit_test(each_instance_binds_its_own_material_and_uv_sets),
        cmocka_unit_test(channels_on_a_material_become_tracks),
        cmocka_unit_test(the_four_lights_have_their_defaults),
        cmocka_unit_test(a_spot_and_a_perspective_are_in_metres_and_radians),
        cmocka_unit_test(an_orthographic_camera_has_half_extents_in_metres),
        cmocka_unit_test(each_instance_of_a_light_has_its_own_tracks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
