/* Converting to glTF: credit, names and extras are carried over, and what is not is named. */
#include "support/converted.h"
#include "support/gltf.h"

static const converted *convert_gltf(const char *members, const skel_import_options *options) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    gltf_numbers(&file, UNSIGNED_BYTE, 4, "0 0 0 0  0 0 0 0  0 0 0 0", "");
    gltf_floats(&file, 4, "1 0 0 0  1 0 0 0  1 0 0 0");
    save_glb("in.glb", &file, members);
    return convert_path("in.glb", options, NULL);
}

TEST(gltf_keeps_its_credit_names_and_extras) {
    const converted *result = convert_gltf(
        "'asset':{'version':'2.0','copyright':'Ann','extras':{'license':'CC0','year':2020}},'extras':[true],"
        "'scenes':[{'name':'stage','nodes':[0,1],'extras':'s'}],"
        "'nodes':[{'extras':{'id':9007199254740993,'mass':0.12345678901234566,'one':1.0}},"
        "{'mesh':0,'skin':0,'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}}],"
        "'skins':[{'name':'rig','joints':[0],'extras':1}],'materials':[{'extras':2}],"
        "'meshes':[{'extras':{'targetNames':['smile'],'lod':1},'primitives':[{'material':0,"
        "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'targets':[{'POSITION':0}]}]}],"
        "'cameras':[{'name':'lens','type':'perspective','extras':3}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'name':'bulb','type':'point','extras':4}]}},"
        "'animations':[{'extras':{'events':['step']}},{'extras':5}]",
        NULL);
    assert_string_equal(text_chars(&result->warnings), "");
    static const char *const expected[][2] = {
        {"asset/copyright", "'Ann'"},
        {"asset/extras", "{'license':'CC0','year':2020}"},
        {"extras", "[true]"},
        {"scenes/0/name", "'stage'"},
        {"scenes/0/extras", "'s'"},
        {"nodes/0/extras", "{'id':9007199254740993,'mass':0.12345678901234566,'one':1.0}"},
        {"skins/0/name", "'rig'"},
        {"skins/0/extras", "1"},
        {"materials/0/extras", "2"},
        {"meshes/0/extras/lod", "1"},
        {"meshes/0/extras/targetNames", "['smile']"},
        {"cameras/0/name", "'lens'"},
        {"cameras/0/extras", "3"},
        {"extensions/KHR_lights_punctual/lights/0/name", "'bulb'"},
        {"extensions/KHR_lights_punctual/lights/0/extras", "4"},
        {"animations/0/extras/events", "['step']"},
        {"animations/1/extras/value", "5"}};
    for (size_t i = 0; i < COUNT(expected); i++) assert_json(result, expected[i][0], expected[i][1]);
}

TEST(all_else_of_gltf_is_named_as_lost) {
    const converted *result = convert_gltf(
        "'extensionsUsed':['EXT_a','EXT_b'],'scenes':[{'nodes':[0]},{'name':'attic'}],"
        "'nodes':[{'mesh':0},{'name':'orphan'}],'materials':[{'name':'spare'}],'samplers':[{'name':'soft','extras':1}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'_WIND':9},"
        "'targets':[{'TANGENT':0}]}]}]",
        NULL);
    static const char *const losses[] = {"extensions are lost: \"EXT_a\", \"EXT_b\"",
                                         "scenes are lost: \"attic\"",
                                         "outside the scene are lost: \"orphan\"",
                                         "no mesh uses are lost: \"spare\"",
                                         "names of these objects are lost: \"samplers\"",
                                         "extras of these objects are lost: \"samplers\"",
                                         "attributes are lost: \"_WIND\"",
                                         "morph targets are lost: \"TANGENT\""};
    for (size_t i = 0; i < COUNT(losses); i++) assert_contains(result->warnings.chars, losses[i]);
    assert_null(strstr(result->warnings.chars, "ignored"));
}

static dae rig_by(const char *copyright) {
    dae file = {0};
    text_add(&file.asset,
             "<contributor><author>Ann</author><copyright>%s</copyright><source_data>/home/ann/a.blend</source_data>"
             "</contributor>",
             copyright);
    text_add(&file.nodes,
             "<node id='n' type='JOINT'><translate sid='t'>0 0 0</translate><extra><technique profile='P'>"
             "<tag sid='x'>a \"b</tag><tag>c</tag><box unit='m'><size>2</size></box></technique></extra></node>");
    return file;
}

TEST(collada_keeps_the_credit_of_every_file_and_its_extras) {
    dae model = rig_by("CC-BY Ann"), walk = rig_by("CC-BY Bo"), hat = rig_by("CC-BY Cy");
    text_add(&model.asset, "<title>Knight</title><keywords>armour</keywords>");
    dae_add_channel(&walk, (dae_channel){.target = "n/t.X", "0 1", "0 1"});
    text_add(&walk.clips, "<animation_clip><instance_animation url='#animation0'/>"
                          "<extra><technique profile='P'><loop>1</loop></technique></extra></animation_clip>");
    save_dae("walk.dae", &walk);
    text_add(&hat.nodes, "<node id='feather'><extra><technique profile='P'><soft/></technique></extra></node>");
    save_dae("hat.dae", &hat);
    const converted *result =
        convert_dae(&model,
                    OPTIONS(.clip_files = (const char *[]){"walk.dae", "walk.dae"}, .clip_file_count = 2,
                            .attached_files = (const char *[]){"hat.dae"}, .attached_file_count = 1),
                    NULL);
    assert_string_equal(string_at(result->json, "asset/copyright"), "CC-BY Ann\nCC-BY Cy\nCC-BY Bo");
    assert_json(result, "asset/extras", "{'keywords':'armour','author':'Ann','title':'Knight'}");
    assert_json(result, "nodes/0/extras", "{'P':{'tag':['a \\'b','c'],'box':{'@unit':'m','size':'2'}}}");
    assert_json(result, "nodes/1/extras", "{'P':{'soft':''}}");
    assert_json(result, "animations/1/extras/P", "{'loop':'1'}");
}

TEST(all_else_of_collada_is_named_as_lost) {
    dae file = rig_by("");
    dae_triangles(&file, "spare", "0 0 0 1 0 0 0 1 0", NULL);
    text_add(&file.libraries, "<library_physics_models><physics_model/></library_physics_models>"
                              "<library_effects><effect id='fur'><profile_GLSL/></effect></library_effects>");
    const char *warnings = convert_dae(&file, NULL, NULL)->warnings.chars;
    assert_contains(warnings, "does not show are lost: \"spare\"");
    assert_contains(warnings, "libraries are lost: \"library_physics_models\"");
    assert_contains(warnings, "effects are lost: \"fur\"");
}

TEST(a_late_start_is_carried_over_with_exact_keys) {
    dae file = rig_by("");
    dae_add_channel(&file, (dae_channel){.target = "n/t.X", "36000.001 36000.002 36000.005", "0 1 0"});
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_near(number_at(result->json, "animations/0/extras/skel_start"), 36000.001, 1e-6);
    int count;
    const float *times = accessor_data(result, value_at(result->json, "animations/0/samplers/0/input"), &count);
    assert_int_equal(count, 3);
    assert_floats_near(times, 1e-7, 0, 0.001, 0.004);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(gltf_keeps_its_credit_names_and_extras),
        test_in_folder(all_else_of_gltf_is_named_as_lost),
        test_in_folder(collada_keeps_the_credit_of_every_file_and_its_extras),
        test_in_folder(all_else_of_collada_is_named_as_lost),
        test_in_folder(a_late_start_is_carried_over_with_exact_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
