/* VRM 0, VRM 1 and VRM animation. */
#include "support/converted.h"
#include "support/gltf.h"
#include "support/hardship.h"

/* The file has its nodes, meshes and materials in another order than a document or an asset, and a mesh that is called
 * as a bone is. */
#define FIGURE                                                                                                         \
    "'scenes':[{'nodes':[5,0]}],'nodes':[{'name':'head','mesh':1},{'name':'tip'},{'name':'curl'},"                     \
    "{'name':'hair','children':[1,2],'extensions':{'VRMC_node_constraint':{'constraint':{'roll':{'source':5}}}}},"     \
    "{'name':'head','children':[3]},{'name':'root','children':[4]},{'name':'loose'}],"                                 \
    "'meshes':[{},{'name':'face','primitives':[{'attributes':{'POSITION':0},'material':1,'targets':[{},{'POSITION':0}" \
    "],"                                                                                                               \
    "'extras':{'targetNames':['frown','smile']}}]}],'materials':[{'name':'spare'},{'name':'skin'}],"                   \
    "'textures':[{},{'source':1}],'images':[{}," GLTF_PNG "],"

static const char vrm0[] = FIGURE
    "'extensionsUsed':['VRM'],'extensions':{'VRM':{'meta':{'title':'Ada','author':'Ann','licenseName':'CC_BY','texture'"
    ":1},"
    "'humanoid':{'humanBones':[{'bone':'head','node':4},{'bone':'leftThumbProximal','node':5},{'bone':'jaw','node':-1}]"
    "},"
    "'firstPerson':{'firstPersonBone':4,'firstPersonBoneOffset':{'y':1,'z':2},'lookAtVerticalUp':{'xRange':90,'yRange':"
    "10}},"
    "'blendShapeMaster':{'blendShapeGroups':[{'name':'Joy','presetName':'joy','binds':[{'mesh':1,'index':1,'weight':50}"
    "]},"
    "{'name':'Blush','presetName':'unknown','materialValues':[{'materialName':'skin','propertyName':'_Color','"
    "targetValue':[1,0,0,1]}]}]},"
    "'secondaryAnimation':{'colliderGroups':[{'node':6,'colliders':[{'offset':{'x':1,'y':2,'z':3},'radius':4}]}],"
    "'boneGroups':[{'stiffiness':2,'center':-1,'bones':[3],'colliderGroups':[0]}]},"
    "'materialProperties':[{'name':'spare'},{'name':'skin','textureProperties':{'_ShadeTexture':1}}]}}";

static const char vrm1[] =
    FIGURE "'extensionsUsed':['VRMC_vrm','VRMC_springBone'],'extensions':{'VRMC_vrm':{'specVersion':'1.0',"
           "'meta':{'name':'Ada','authors':['Ann','Bo'],'licenseUrl':'terms','thumbnailImage':1},'humanoid':{'"
           "humanBones':{'head':{'node':4}}},"
           "'expressions':{'preset':{'happy':{'morphTargetBinds':[{'node':0,'index':1,'weight':0.5}]}},"
           "'custom':{'Blush':{'materialColorBinds':[{'material':0,'type':'color','targetValue':[1,0,0,1]}]}}}},"
           "'VRMC_springBone':{'colliders':[{'node':6,'shape':{'sphere':{'offset':[1,2,-3],'radius':4}}}],"
           "'colliderGroups':[{'colliders':[0]}],'springs':[{'joints':[{'node':3,'stiffness':2},{'node':1}],'"
           "colliderGroups':[0]}]}}";

static void save_vrm(const char *members) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    save_glb("in.vrm", &file, members);
}

static void save_smile(void) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 2");
    gltf_floats(&file, 3, "0 0 0  1 0 0");
    save_glb("smile.vrma", &file,
             "'nodes':[{'name':'smiling'},{'name':'head'}],'extensions':{'VRMC_vrm_animation':{"
             "'humanoid':{'humanBones':{'head':{'node':1}}},'expressions':{'preset':{'happy':{'node':0}}}}},"
             "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'"
             "translation'}}]}]");
}

TEST(both_versions_give_joints_and_a_track_for_each_expression) {
    for (int version = 0; version < 2; version++) {
        save_vrm(version ? vrm1 : vrm0);
        const posed *now = load_path("in.vrm", NULL);
        assert_no_warning();
        assert_near(track_value(now, "expression.happy"), 0, 0);
        assert_int_equal(track_named(now, "expression.Blush").kind, SKEL_TRACK_USER);
        assert_int_equal(track_named(now, "expression.Blush").owner, SKEL_NONE);
        assert_near(track_value(now, "face.smile"), 0, 0);
        assert_in_range(skel_skeleton_find_node(now->skeleton, "tip"), 0, skel_skeleton_joint_count(now->skeleton) - 1);
        assert_true(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, "head")).is_bone);
        assert_int_equal(skel_asset_instance(now->asset, 0).node, skel_skeleton_find_node(now->skeleton, "head.0"));

        text whole = read_file("in.vrm");
        assert_bears_hardship(&whole);
        text_free(&whole);
    }
}

TEST(an_animation_drives_the_expressions_by_itself_or_on_a_model) {
    save_smile();
    save_vrm(vrm0);
    for (int is_on_model = 0; is_on_model < 2; is_on_model++) {
        posed *now =
            load_path(is_on_model ? "in.vrm" : "smile.vrma",
                      OPTIONS(.clip_files = (const char *[]){"smile.vrma"}, .clip_file_count = is_on_model, .unit = 3));
        assert_no_warning();
        play(now, 0, 0.5);
        assert_near(track_value(now, "expression.happy"), 0.25, 1e-3);
    }
    const converted *result = convert_path("smile.vrma", NULL, NULL);
    assert_string_equal(text_chars(&result->warnings), "");
    play(result->now, 0, 0.5);
    assert_near(track_value(result->now, "expression.happy"), 0.25, 1e-3);
}

/* The asset's avatar, as if it were a conversion's JSON. */
static converted avatar_of(const skel_asset *asset) {
    size_t size;
    const char *json = skel_asset_section(asset, "AVTR", &size);
    assert_int_equal(strlen(json) + 1, size);
    return (converted){.json = json_loads(json, 0, NULL)};
}

static void assert_figure(const skel_asset *asset, double meter) {
    const converted avatar = avatar_of(asset);
    assert_json(&avatar, "humanoid/humanBones/head", "{'node':'head'}");
    assert_json(&avatar, "expressions/preset/happy/morphTargetBinds", "[{'weight':0.5,'track':'face.smile'}]");
    assert_json(&avatar, "expressions/custom/Blush/materialColorBinds/0/type", "'color'");
    assert_json(&avatar, "springBone/colliders/0/node", "'loose'");
    assert_near(number_at(avatar.json, "springBone/colliders/0/shape/sphere/offset/2"), -3 * meter, 0);
    assert_near(number_at(avatar.json, "springBone/colliders/0/shape/sphere/radius"), 4 * meter, 0);
    assert_json(&avatar, "springBone/colliderGroups", "[{'colliders':[0]}]");
    assert_json(&avatar, "springBone/springs/0/colliderGroups", "[0]");
    assert_json(&avatar, "springBone/springs/0/joints/0", "{'node':'hair','stiffness':2}");
    assert_json(&avatar, "springBone/springs/0/joints/1/node", "'tip'");
    assert_json(&avatar, "meta/authors/0", "'Ann'");
    assert_string_equal(skel_asset_credit(asset, "title"), "Ada");
    assert_int_not_equal(skel_skeleton_find_track(skel_asset_skeleton(asset), "expression.Blush"), SKEL_NONE);
    json_decref(avatar.json);
}

TEST(both_versions_give_one_avatar_which_outlasts_a_rebake) {
    save_smile();
    for (int version = 0; version < 2; version++) {
        save_vrm(version ? vrm1 : vrm0);
        const skel_asset *asset = load_path("in.vrm", OPTIONS(.unit = 2))->asset;
        assert_figure(asset, 2);
        save_bytes("in.skel", skel_asset_bytes(asset), skel_asset_size(asset));
        posed *now = load_path("in.skel", OPTIONS(.clip_files = (const char *[]){"smile.vrma"}, .clip_file_count = 1));
        assert_figure(now->asset, 2);
        play(now, 0, 1);
        assert_near(track_value(now, "expression.happy"), 0.5, 1e-3);
        assert_figure(convert_path("in.vrm", NULL, NULL)->now->asset, 1);
    }
}

TEST(the_nodes_that_an_avatar_names_are_never_unused) {
    save_vrm(vrm1);
    const skel_asset *whole = load_path("in.vrm", NULL)->asset;
    save_bytes("in.skel", skel_asset_bytes(whole), skel_asset_size(whole));
    for (int is_baked = 0; is_baked < 2; is_baked++) {
        const posed *now = load_path(is_baked ? "in.skel" : "in.vrm", OPTIONS(.drop_unused_nodes = true));
        assert_int_not_equal(skel_skeleton_find_node(now->skeleton, "tip"), SKEL_NONE);
        assert_int_not_equal(skel_skeleton_find_node(now->skeleton, "loose"), SKEL_NONE);
        assert_int_equal(skel_skeleton_find_node(now->skeleton, "curl"), SKEL_NONE);
    }
}

TEST(vrm_0_is_put_into_the_words_of_vrm_1) {
    save_vrm(vrm0);
    const converted avatar = avatar_of(load_path("in.vrm", NULL)->asset);
    assert_json(&avatar, "humanoid/humanBones", "{'head':{'node':'head'},'leftThumbMetacarpal':{'node':'root'}}");
    assert_json(&avatar, "lookAt",
                "{'type':'bone','offsetFromHeadBone':[0.0,1.0,-2.0],'rangeMapVerticalUp':{'inputMaxValue':90,'"
                "outputScale':10}}");
    assert_json(&avatar, "springBone/springs/1/joints", "[{'node':'curl','stiffness':2}]");
    assert_near(number_at(avatar.json, "springBone/springs/1/tailLength"), 0.07, 1e-9);
    assert_null(value_at(avatar.json, "springBone/springs/1/center"));
    json_decref(avatar.json);
}

/* The name of the object of a list whose index is at a path. */
static const char *name_at(const converted *result, const char *list, const char *path) {
    assert_true(json_is_integer(value_at(result->json, path)));
    return string_at(json_array_get(value_at(result->json, list), (size_t)number_at(result->json, path)), "name");
}

TEST(a_conversion_keeps_vrm_0_with_its_references) {
    save_vrm(vrm0);
    const converted *result = convert_path("in.vrm", NULL, NULL);
    assert_string_equal(name_at(result, "nodes", "extensions/VRM/humanoid/humanBones/1/node"), "root");
    assert_string_equal(name_at(result, "nodes", "extensions/VRM/firstPerson/firstPersonBone"), "head");
    assert_string_equal(name_at(result, "nodes", "extensions/VRM/secondaryAnimation/boneGroups/0/bones/0"), "hair");
    assert_string_equal(name_at(result, "nodes", "extensions/VRM/secondaryAnimation/colliderGroups/0/node"), "loose");
    assert_string_equal(name_at(result, "meshes", "extensions/VRM/blendShapeMaster/blendShapeGroups/0/binds/0/mesh"),
                        "face");
    assert_json(result, "extensions/VRM/secondaryAnimation/boneGroups/0/center", "-1");
    assert_json(result, "extensions/VRM/materialProperties",
                "[{'name':'skin','textureProperties':{'_ShadeTexture':0}}]");
    assert_json(result, "extensions/VRM/meta/texture", "0");
    assert_json(result, "asset/extras", "{'author':'Ann','title':'Ada','license':'CC_BY'}");
}

TEST(a_conversion_keeps_vrm_1_with_its_references) {
    save_vrm(vrm1);
    const converted *result = convert_path("in.vrm", NULL, NULL);
    assert_string_equal(name_at(result, "nodes", "extensions/VRMC_springBone/springs/0/joints/1/node"), "tip");
    assert_string_equal(name_at(result, "nodes", "nodes/3/extensions/VRMC_node_constraint/constraint/roll/source"),
                        "root");
    assert_string_equal(
        name_at(result, "materials", "extensions/VRMC_vrm/expressions/custom/Blush/materialColorBinds/0/material"),
        "spare");
    assert_json(result, "extensions/VRMC_vrm/expressions/preset/happy/morphTargetBinds",
                "[{'node':0,'index':1,'weight':0.5}]");
    assert_json(result, "extensions/VRMC_vrm/meta/thumbnailImage", "0");
    assert_json(result, "asset/extras/author", "'Ann, Bo'");
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(both_versions_give_joints_and_a_track_for_each_expression),
                                       test_in_folder(an_animation_drives_the_expressions_by_itself_or_on_a_model),
                                       test_in_folder(both_versions_give_one_avatar_which_outlasts_a_rebake),
                                       test_in_folder(the_nodes_that_an_avatar_names_are_never_unused),
                                       test_in_folder(vrm_0_is_put_into_the_words_of_vrm_1),
                                       test_in_folder(a_conversion_keeps_vrm_0_with_its_references),
                                       test_in_folder(a_conversion_keeps_vrm_1_with_its_references)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
