/* KHR_animation_pointer: as tracks, and written from them. */
#include "support/converted.h"
#include "support/gltf.h"
#include "support/hardship.h"

typedef struct pointed_keys {
    const char *pointer;
    int size;
    const char *values; /* at 0 s and 2 s */
} pointed_keys;

#define PLACED "/materials/1/emissiveTexture/extensions/KHR_texture_transform/"

/* A door with a lamp and a camera. `keys` end with one that has no pointer. */
static void save_door(const char *path, const pointed_keys *keys) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    gltf_floats(&file, 2, "0 0  1 0  0 1");
    gltf_floats(&file, 1, "0 2");
    text samplers = {0}, channels = {0}, members = {0};
    for (int i = 0; keys[i].pointer; i++) {
        const bool is_flag = strstr(keys[i].pointer, "visible") != NULL;
        gltf_numbers(&file, is_flag ? UNSIGNED_BYTE : FLOAT, keys[i].size, keys[i].values, "");
        text_add(&samplers, "%s{'input':2,'output':%d,'interpolation':'%s'}", i ? "," : "", 3 + i,
                 is_flag ? "STEP" : "LINEAR");
        text_add(&channels,
                 "%s{'sampler':%d,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}",
                 i ? "," : "", i, keys[i].pointer);
    }
    text_add(
        &members,
        "'extensionsUsed':['KHR_animation_pointer'],'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
        "'nodes':[{'name':'lamp','camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},{'name':'door','mesh':0}]"
        ","
        "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
        "'meshes':[{'name':'door','primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':1,'targets':[{'"
        "POSITION':0},{'"
        "POSITION':0}]}]}],"
        "'textures':[{'source':0}],'images':[" GLTF_PNG "],"
        "'materials':[{},{'name':'paint','emissiveFactor':[0.5,0.25,0],'emissiveTexture':{'index':0,'extensions':{"
        "'KHR_texture_transform':{'scale':[2,3]}}},'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':"
        "4}}}]");
    if (keys->pointer)
        text_add(&members, ",'animations':[{'samplers':[%s],'channels':[%s]}]", samplers.chars, channels.chars);
    save_glb(path, &file, members.chars);
    text_free(&samplers);
    text_free(&channels);
    text_free(&members);
}

#define SAVE_DOOR(path, ...) save_door(path, (pointed_keys[]){__VA_ARGS__, {0}})

static void save_busy_door(const char *path) {
    SAVE_DOOR(path, {"/nodes/1/translation", 3, "0 0 0  2 0 0"}, {"/nodes/1/weights/1", 1, "0 1"},
              {"/nodes/1/extensions/KHR_node_visibility/visible", 1, "255 0"},
              {"/materials/1/pbrMetallicRoughness/baseColorFactor", 4, "0 0 0 1  1 0.5 0 1"},
              {"/materials/1/emissiveFactor", 3, "0 0 0  1 0 0"}, {PLACED "offset", 2, "0 0  2 4"},
              {PLACED "rotation", 1, "0 3.14159265"},
              {"/extensions/KHR_lights_punctual/lights/0/intensity", 1, "0 6.2831853"},
              {"/cameras/0/perspective/yfov", 1, "1 2"});
}

static void assert_busy_door(posed *now) {
    play(now, 0, 1);
    assert_origin(now, "door", 1, 0, 0);
    static const struct {
        const char *name;
        double value;
    } expected[] = {{"door.0", 0},
                    {"door.1", 0.5},
                    {"door.visibility", 1},
                    {"paint.diffuse.g", 0.25},
                    {"paint.emission.r", 2},
                    {"paint.emission.offset.v", 2},
                    {"paint.emission.uv.uu", 0},
                    {"paint.emission.uv.uv", 3},
                    {"paint.emission.uv.vu", -2},
                    {"lamp.intensity", 1},
                    {"lamp.y", 1.5}};
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_near(track_value(now, expected[i].name), expected[i].value, 2e-3);
    assert_int_equal(track_named(now, "paint.emission.offset.v").offset,
                     offsetof(skel_material, maps[SKEL_MAP_EMISSION].uv_transform[1][2]));
    play(now, 0, 2);
    assert_near(track_value(now, "door.visibility"), 0, 1e-3);
}

TEST(pointers_drive_nodes_materials_lights_and_cameras) {
    save_busy_door("in.glb");
    assert_busy_door(load_path("in.glb", NULL));
    assert_no_warning();
    text whole = read_file("in.glb");
    assert_bears_hardship(&whole);
    text_free(&whole);
}

TEST(a_clip_file_drives_properties_that_the_model_leaves_still) {
    save_busy_door("clip.glb");
    save_door("in.glb", &(pointed_keys){0});
    posed *now = load_path("in.glb", OPTIONS(.clip_files = (const char *[]){"clip.glb"}, .clip_file_count = 1));
    assert_busy_door(now);
    assert_no_warning();
    assert_int_equal(skel_skeleton_find_track(now->skeleton, "paint.roughness"), SKEL_NONE);
}

TEST(what_cannot_be_played_is_a_warning) {
    SAVE_DOOR("in.glb", {"/materials/1/extensions/KHR_materials_emissive_strength/emissiveStrength", 1, "0 8"},
              {PLACED "rotation", 1, "0 1"}, {PLACED "scale", 2, "1 1 2 2"}, {"/nodes/1/weights/2", 1, "0 1"},
              {"/nodes/9/scale", 3, "1 1 1 1 1 1"}, {"/cameras/0/perspective/yfov", 2, "1 1 1 1"});
    posed *now = load_path("in.glb", NULL);
    assert_warned("channels[2] points to a property that multiplies another");
    assert_warned("channels[3] points to a property that is not played");
    assert_warned("channels[4] points to no node");
    assert_warned("channels[5] has no keys");
    play(now, 0, 1);
    assert_near(track_value(now, "paint.emission.g"), 1, 1e-3);
}

TEST(a_conversion_writes_tracks_as_pointers_also_from_a_baked_file) {
    save_busy_door("in.glb");
    const skel_asset *baked = load_path("in.glb", NULL)->asset;
    save_bytes("in.skel", skel_asset_bytes(baked), skel_asset_size(baked));
    for (int is_baked = 0; is_baked < 2; is_baked++) {
        const converted *result = convert_path(is_baked ? "in.skel" : "in.glb", NULL, NULL);
        assert_null(strstr(text_chars(&result->warnings), "loses"));
        assert_busy_door(result->now);
    }
}

/* The output of the channel that has a pointer. */
static const float *keys_at(const converted *result, const char *pointer, int *count) {
    const json_t *animation = value_at(result->json, "animations/0"), *channels = value_at(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const char *own = string_at(channel, "target/extensions/KHR_animation_pointer/pointer");
        const json_t *sampler = json_array_get(value_at(animation, "samplers"), (size_t)number_at(channel, "sampler"));
        if (own && strcmp(own, pointer) == 0) return accessor_data(result, value_at(sampler, "output"), count);
    }
    fail_msg("no channel points to %s", pointer);
    return NULL;
}

#define SHEEN "/extensions/KHR_materials_sheen/sheenColorFactor"
#define STRENGTH "/extensions/KHR_materials_emissive_strength/emissiveStrength"

TEST(a_conversion_keeps_the_pointers_that_nothing_plays) {
    SAVE_DOOR("in.glb", {"/materials/1" SHEEN, 3, "0 0 0  1 0.5 0.25"},
              {"/materials/1/emissiveFactor", 3, "0 0 0  1 0 0"}, {"/materials/1" STRENGTH, 1, "1 9"});
    const converted *result = convert_path("in.glb", NULL, NULL);
    int count;
    assert_floats_near(keys_at(result, "/materials/0" SHEEN, &count), 1e-6, 0, 0, 0, 1, 0.5, 0.25);
    assert_floats_near(keys_at(result, "/materials/0/emissiveFactor", &count), 1e-6, 0, 0, 0, 1, 0, 0);
    assert_floats_near(keys_at(result, "/materials/0" STRENGTH, &count), 1e-6, 1, 9);
    assert_json(result, "materials/0/extensions/KHR_materials_sheen", "{}");
}

TEST(a_collada_material_that_fades_is_written_to_blend) {
    dae file = {0};
    dae_triangles(&file, "g", "0 0 0  1 0 0  0 1 0", NULL);
    text_add(&file.libraries,
             "<library_effects><effect id='fx'><profile_COMMON><technique sid='t'><phong><shininess><float "
             "sid='n'>1</float></shininess>"
             "<transparent opaque='A_ONE'><color>1 1 1 1</color></transparent><transparency><float "
             "sid='k'>1</float></transparency></phong>"
             "</technique></profile_COMMON></effect></library_effects><library_materials><material id='paint'>"
             "<instance_effect url='#fx'/></material></library_materials>");
    text_add(&file.nodes,
             "<node id='ghost'><instance_geometry url='#g'><bind_material><technique_common><instance_material "
             "symbol='surface' target='#paint'/></technique_common></bind_material></instance_geometry></node>");
    dae_add_channel(&file, (dae_channel){.target = "fx/t/k", "0 2", "1 0"});
    dae_add_channel(&file, (dae_channel){.target = "fx/t/n", "0 2", "1 50"});
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_json(result, "materials/0/alphaMode", "'BLEND'");
    assert_contains(text_chars(&result->warnings), "loses its track \"paint.shininess\"");
    play(result->now, 0, 0.5);
    assert_near(track_value(result->now, "paint.diffuse.a"), 0.75, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(pointers_drive_nodes_materials_lights_and_cameras),
                                       test_in_folder(a_clip_file_drives_properties_that_the_model_leaves_still),
                                       test_in_folder(what_cannot_be_played_is_a_warning),
                                       test_in_folder(a_conversion_writes_tracks_as_pointers_also_from_a_baked_file),
                                       test_in_folder(a_conversion_keeps_the_pointers_that_nothing_plays),
                                       test_in_folder(a_collada_material_that_fades_is_written_to_blend)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
