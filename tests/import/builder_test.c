/* Baking an asset from a game's own arrays. */
#include "support/folder.h"
#include "support/gltf.h"
#include "support/ration.h"

#include <skel/builder.h>

/* An arm that lies along X, with its elbow at 1 m, and a strip of skin from 0 to 2 m. */
typedef struct arm {
    skel_builder_node nodes[2];
    skel_builder_track tracks[2];
    float times[2], turns[8], positions[9], weights[6], bulge[9];
    uint32_t indices[3], influence_nodes[6];
    skel_builder_channel channels[3];
    skel_builder_clip clip;
    skel_builder_morph morph;
    skel_material material;
    skel_builder_mesh mesh;
    skel_builder_model model;
} arm;

static void make_arm(arm *a) {
    *a = (arm){.nodes = {{.name = "shoulder", .parent = SKEL_NONE}, {.name = "elbow", .rest.translation = {1, 0, 0}}},
               .tracks = {{"effort", 3}, {"bulge", 0}},
               .times = {0, 1},
               .turns = {0, 0, 0, 1, 0, 0, 1, 1},
               .positions = {0, 0, 0, 2, 0, 0, 1, 1, 0},
               .weights = {1, 0, 1, 0, 0.5f, 0.5f},
               .bulge = {0, 0, 4},
               .indices = {0, 1, 2},
               .influence_nodes = {0, 99, 1, 99, 0, 1},
               .channels = {{SKEL_CHANNEL_ROTATION, 1, 2, a->times, a->turns, false},
                            {SKEL_CHANNEL_TRACK, 0, 2, a->times, a->times, true},
                            {SKEL_CHANNEL_TRACK, 1, 2, a->times, a->times, false}},
               .clip = {"flex", 0, a->channels, .channel_count = 3},
               .morph = {1, a->bulge, NULL},
               .material = skel_material_default(),
               .mesh = {.vertex_count = 3,
                        .positions = a->positions,
                        .index_count = 3,
                        .indices = a->indices,
                        .influence_count = 2,
                        .influence_nodes = a->influence_nodes,
                        .influence_weights = a->weights,
                        .morphs = &a->morph,
                        .morph_count = 1,
                        .material = &a->material},
               .model = {"arm", a->nodes, 2, a->tracks, 2, &a->clip, 1, &a->mesh, .mesh_count = 1}};
}

static posed build_posed(const arm *a, const skel_import_options *options) {
    skel_error error;
    const skel_asset *asset = skel_build(&a->model, options, &error);
    assert_string_equal(error.message, "");
    return posed_create(asset);
}

static void free_posed(posed *now) {
    skel_asset *asset = (skel_asset *)now->asset;
    posed_free(now);
    skel_asset_free(asset);
}

TEST(a_built_asset_plays_its_keys_morphs_and_skin_and_is_a_skel_file) {
    arm a;
    make_arm(&a);
    posed built = build_posed(&a, NULL);
    memset(&a, 0xff, sizeof a);
    save_bytes("arm.skel", skel_asset_bytes(built.asset), skel_asset_size(built.asset));
    free_posed(&built);

    posed *now = load_path("arm.skel", OPTIONS(.max_influences = 4));
    assert_int_equal(track_named(now, "effort").kind, SKEL_TRACK_USER);
    assert_int_equal(track_named(now, "bulge").kind, SKEL_TRACK_MORPH);
    assert_near(track_value(now, "effort"), 3, 0);
    assert_near(skel_clip_duration(skel_asset_find_clip(now->asset, "flex")), 1, 0);
    play(now, 0, 0.5);
    assert_vertex(now, 1 + sqrt(0.5), sqrt(0.5), 0);
    assert_vertex(now, 0, 0, 2);
    assert_near(track_value(now, "effort"), 0, 1e-4);
    play(now, 0, 1);
    assert_vertex(now, 0.5, 0.5, 0);
    assert_near(track_value(now, "effort"), 1, 1e-4);
}

TEST(a_mesh_has_its_own_bind_pose_or_follows_its_node) {
    arm a;
    make_arm(&a);
    const skel_matrix unmoved[] = {skel_matrix_identity(), skel_matrix_identity()};
    a.mesh.node_from_mesh = unmoved;
    posed now = build_posed(&a, NULL);
    posed_skin(&now, 0);
    assert_vertex(&now, 3, 0, 0);
    free_posed(&now);

    a.mesh = (skel_builder_mesh){
        .node = 1, .vertex_count = 3, .positions = a.positions, .uvs = a.weights, .material = &a.material};
    a.material.maps[SKEL_MAP_BUMP].image = 0;
    a.model.images = &(skel_image){.path = "bumps.png"};
    a.model.image_count = 1;
    now = build_posed(&a, NULL);
    play(&now, 0, 1);
    assert_vertex(&now, 1, 2, 0);
    assert_floats_near(now.mesh.normals, 1e-6, 0, 0, 1);
    assert_non_null(now.mesh.tangents);
    assert_string_equal(skel_asset_image(now.asset, 0).path, "bumps.png");
    free_posed(&now);
}

TEST(the_options_add_clip_files_and_change_the_hand) {
    gltf file = {0};
    gltf_floats(&file, 1, "0");
    gltf_floats(&file, 3, "1 0 5");
    save_glb("reach.glb", &file,
             "'nodes':[{'name':'shoulder','children':[1]},{'name':'elbow'}],'animations':[{'samplers':[{'input':0,"
             "'output':1}],'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}]");
    arm a;
    make_arm(&a);
    posed now = build_posed(
        &a, OPTIONS(.clip_files = (const char *[]){"reach.glb"}, .clip_file_count = 1, .hand = SKEL_HAND_LEFT));
    play(&now, 1, 0);
    assert_origin(&now, "elbow", 1, 0, -5);
    free_posed(&now);
}

static void assert_fault(arm *a, const char *part) {
    skel_error error;
    assert_null(skel_build(&a->model, NULL, &error));
    assert_refused(error, SKEL_ERROR_DATA, part);
    make_arm(a);
}

TEST(a_fault_is_named_by_its_member) {
    arm a;
    make_arm(&a);
    a.nodes[0].parent = 1;
    assert_fault(&a, "arm: error: nodes[0].parent is 1");
    a.nodes[1].rest.scale[0] = 1;
    assert_fault(&a, "nodes[1], which is squashed flat");
    a.model.clips = NULL;
    assert_fault(&a, "model.clips is NULL");
    a.clip.channel_count = -1;
    assert_fault(&a, "clips[0].channels has a count of -1");
    a.clip.duration = NAN;
    assert_fault(&a, "clips[0].duration");
    a.channels[1].target = 2;
    assert_fault(&a, "clips[0].channels[1].target names number 2, but there are 2");
    a.times[1] = -1;
    assert_fault(&a, "channels[0].times[1] is before");
    a.turns[3] = 0;
    assert_fault(&a, "rotation of length 0, at key 0");
    a.positions[4] = INFINITY;
    assert_fault(&a, "meshes[0].positions[4] is huge or not finite");
    a.indices[2] = 3;
    assert_fault(&a, "meshes[0].indices names number 3");
    a.mesh.index_count = 2;
    assert_fault(&a, "2 corners");
    a.weights[1] = 1;
    assert_fault(&a, "influence_nodes names number 99");
    a.morph.track = 2;
    assert_fault(&a, "meshes[0].morphs[0].track");
    a.material.maps[1].image = 0;
    assert_fault(&a, "meshes[0].material.maps[1].image");
}

static bool cancel(void *user, float fraction) {
    (void)user;
    return fraction < 0.1f;
}

TEST(a_build_can_run_out_of_memory_or_be_cancelled) {
    arm a;
    make_arm(&a);
    skel_error error;
    for (int blocks = 0, is_done = false; !is_done; blocks++) {
        ration left = {blocks, 0};
        skel_asset *asset = skel_build(&a.model, OPTIONS(.allocator = rationed(&left)), &error);
        is_done = asset != NULL;
        assert_int_equal(error.code, is_done ? SKEL_ERROR_NONE : SKEL_ERROR_MEMORY);
        skel_asset_free(asset);
        assert_int_equal(left.bytes_in_use, 0);
    }
    assert_null(skel_build(&a.model, OPTIONS(.progress = cancel), &error));
    assert_int_equal(error.code, SKEL_ERROR_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(a_built_asset_plays_its_keys_morphs_and_skin_and_is_a_skel_file),
                                       cmocka_unit_test(a_mesh_has_its_own_bind_pose_or_follows_its_node),
                                       test_in_folder(the_options_add_clip_files_and_change_the_hand),
                                       cmocka_unit_test(a_fault_is_named_by_its_member),
                                       cmocka_unit_test(a_build_can_run_out_of_memory_or_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
