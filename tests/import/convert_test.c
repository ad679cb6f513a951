/* Converting to glTF: motion, keys, skins and the hierarchy. */
#include "support/converted.h"
#include "support/gltf.h"
#include "support/joints.h"
#include "support/ration.h"

#define ARM                                                                                                            \
    "<node id='arm' name='arm'><translate sid='t'>0 0 0</translate><rotate sid='z'>0 0 1 0</rotate><node "             \
    "name='hand'><translate>1 0 0</translate></node></node>"

static const converted *convert_arm(dae_channel channel, const skel_import_options *options) {
    dae file = {0};
    text_add(&file.nodes, ARM);
    dae_add_channel(&file, channel);
    return convert_dae(&file, options, NULL);
}

static const float *first_times(const converted *result, int *count) {
    return accessor_data(result, value_at(result->json, "animations/0/samplers/0/input"), count);
}

#define assert_interpolation(result, name)                                                                             \
    assert_string_equal(string_at((result)->json, "animations/0/samplers/0/interpolation"), name)

/* ---- Keys ---- */

TEST(linear_keys_are_kept_and_start_at_zero_but_play_where_they_were) {
    const converted *result =
        convert_arm((dae_channel){.target = "arm/t.X", .times = "2 2.5 3 5", .values = "0 1 2 3"}, NULL);
    int count;
    assert_floats_near(first_times(result, &count), 0, 0, 0.5, 1, 3);
    assert_int_equal(count, 4);
    assert_int_equal(json_array_size(value_at(result->json, "animations/0/channels")), 1);
    assert_near(number_at(result->json, "animations/0/extras/skel_start"), 2, 0);
    assert_near(skel_clip_start(skel_asset_clip(result->now->asset, 0)), 2, 0);
    assert_node_at(result->now->asset, 4, "hand", 1e-3, 3.5, 0, 0);
}

TEST(steps_stay_steps_and_a_jump_among_lines_gets_two_keys) {
    dae_channel channel = {
        .target = "arm/t.X", .times = "0 1 2", .values = "0 1 3", .interpolations = "STEP STEP STEP"};
    assert_interpolation(convert_arm(channel, NULL), "STEP");
    channel.interpolations = "STEP LINEAR LINEAR";
    const converted *result = convert_arm(channel, NULL);
    int count;
    const float *times = first_times(result, &count);
    assert_true(count == 4 && times[1] < times[2] && times[2] == 1);
    assert_node_at(result->now->asset, 0.999, "arm", 1e-3, 0, 0, 0);
    assert_node_at(result->now->asset, 1.5, "arm", 1e-3, 2, 0, 0);
}

TEST(a_curve_with_handles_at_its_thirds_stays_a_spline_under_another_up_axis) {
    const converted *result =
        convert_arm((dae_channel){"arm/t.Z", "0 3", "0 1", "BEZIER BEZIER", "-1 0 2 1", "1 2 4 1", NULL},
                    OPTIONS(.up = SKEL_AXIS_Z));
    assert_interpolation(result, "CUBICSPLINE");
    int count;
    assert_floats_near(accessor_data(result, value_at(result->json, "animations/0/samplers/0/output"), &count) + 3,
                       1e-5, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0);
    assert_int_equal(count, 6);
}

TEST(a_cubic_rotation_of_gltf_comes_through_as_it_is) {
    gltf file = {0};
    gltf_floats(&file, 1, "0 2");
    gltf_floats(&file, 4, "0 0 0 0  0 0 0 1  0 1 0.5 0   0.25 0 0 0  0 0 -1 0  0 0 0 0");
    save_glb("in.glb", &file,
             "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1,'interpolation':'"
             "CUBICSPLINE'}],'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]");
    const converted *result = convert_path("in.glb", NULL, NULL);
    assert_interpolation(result, "CUBICSPLINE");
    assert_floats_near(accessor_data(result, value_at(result->json, "animations/0/samplers/0/output"), &(int){0}) + 4,
                       1e-6, 0, 0, 0, 1, 0, 1, 0.5, 0, 0.25, 0, 0, 0, 0, 0, -1, 0);
}

TEST(whole_turns_are_resampled) {
    const converted *result =
        convert_arm((dae_channel){.target = "arm/z.ANGLE", .times = "0 2", .values = "0 720"}, NULL);
    for (int i = 0; i <= 20; i++)
        assert_node_at(result->now->asset, i / 10.0, "hand", 2e-4, cos(i * PI / 5), sin(i * PI / 5), 0);
}

TEST(the_error_is_measured_and_follows_the_tolerance) {
    const dae_channel eased = {"arm/t.X", "0 1", "0 1", "BEZIER BEZIER", "-1 0 0.1 1", "0.9 0 2 1", NULL};
    for (int power = 2; power <= 4; power++) {
        const float tolerance = powf(10, (float)-power),
                    error = convert_arm(eased, OPTIONS(.tolerance = tolerance))->file->error;
        assert_true(error > tolerance / 20 && error <= tolerance);
    }
}

TEST(cuts_and_clips_of_further_files_keep_their_order_names_and_lengths) {
    dae further = {0};
    text_add(&further.nodes, ARM);
    dae_add_channel(&further, (dae_channel){.target = "arm/t.Y", .times = "0 1", .values = "0 2"});
    save_dae("hop.dae", &further);
    const skel_cut cuts[] = {{"middle", 1, 2, NULL}, {"instant", 3, 3, NULL}};
    const skel_asset *asset = convert_arm((dae_channel){.target = "arm/t.X", .times = "0 4", .values = "0 4"},
                                          OPTIONS(.clip_files = (const char *[]){"hop.dae"}, .clip_file_count = 1,
                                                  .cuts = cuts, .cut_count = 2))
                                  ->now->asset;
    static const struct {
        const char *name;
        double start, duration, x, y;
    } clips[] = {{"middle", 1, 1, 2, 0}, {"instant", 3, 0, 3, 0}, {"hop", 0, 1, 0, 2}};
    posed now = posed_create(asset);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(skel_clip_name(skel_asset_clip(asset, i)), clips[i].name);
        assert_near(skel_clip_start(skel_asset_clip(asset, i)), clips[i].start, 0);
        assert_near(skel_clip_duration(skel_asset_clip(asset, i)), clips[i].duration, 0);
        posed_play(&now, i, 9);
        assert_origin(&now, "arm", clips[i].x, clips[i].y, 0);
    }
    posed_free(&now);
}

TEST(a_clip_longer_than_its_keys_or_without_any_keeps_its_length) {
    dae file = {0};
    text_add(&file.nodes, ARM);
    dae_add_channel(&file, (dae_channel){"arm/t.X", "1 4", "0 1", "BEZIER BEZIER", "0 0 3 1", "2 0 5 1", NULL});
    text_add(&file.clips, "<animation_clip start='0' end='6'><instance_animation "
                          "url='#animation0'/></animation_clip><animation_clip start='1' end='3'/>");
    const skel_asset *asset = convert_dae(&file, NULL, NULL)->now->asset;
    assert_near(skel_clip_duration(skel_asset_clip(asset, 0)), 6, 0);
    assert_near(skel_clip_duration(skel_asset_clip(asset, 1)), 2, 0);
    assert_node_at(asset, 0.5, "arm", 1e-3, 0, 0, 0);
    assert_node_at(asset, 5, "arm", 1e-3, 1, 0, 0);
}

/* ---- Shear ---- */

TEST(shear_at_rest_splits_a_node) {
    dae file = {0};
    text_add(&file.nodes, "<node name='slant'><matrix>1 2 0 5  0 1 0 0  0 0 -1 0  0 0 0 1</matrix><node "
                          "name='tip'><translate>0 1 1</translate></node></node>");
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_int_equal(json_array_size(value_at(result->json, "nodes")), 3);
    assert_null(value_at(result->json, "nodes/0/matrix"));
    assert_origin(result->now, "tip", 7, 1, -1);
    assert_floats_near(point_of(result->now, "slant", 1, 0, 0).xyz, 1e-5, 6, 0, 0);
}

/* A turn inside an uneven scale shears, by an amount that passes through zero. */
TEST(shear_that_changes_is_followed) {
    uint64_t random = 3;
    for (int round = 0; round < 10; round++) {
        const double wide = random_between(&random, 0.3, 3), tall = round % 3 ? random_between(&random, -2, 2) : 1,
                     turn = random_between(&random, -170, 170);
        dae file = {0};
        text values = {0};
        text_add(&file.nodes,
                 "<node id='arm'><scale>%f %f 1</scale><rotate sid='z'>0 0 1 0</rotate><node name='hand'><translate>1 "
                 "0 1</translate></node></node>",
                 wide, tall);
        text_add(&values, "0 %f", turn);
        dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "0 1", .values = values.chars});
        text_free(&values);
        const converted *result = convert_dae(&file, OPTIONS(.tolerance = 1e-4f), NULL);
        assert_true(result->file->error < 1e-4);
        const double time = random_between(&random, 0, 1), angle = time * turn * PI / 180;
        assert_node_at(result->now->asset, time, "hand", 6e-4, wide * cos(angle), tall * sin(angle), 1);
    }
}

/* A sprite that flips over is flat for a moment, and must not spin there. */
TEST(a_sheared_node_flips_without_a_spin) {
    for (int flipped = 0; flipped < 3; flipped++) {
        dae file = {0};
        text_add(&file.nodes, "<node id='arm'><matrix>1 0.5 0.25 0  0 1 0.5 0  0 0 1 0  0 0 0 1</matrix><scale "
                              "sid='s'>1 1 1</scale><node name='hand'><translate>1 1 1</translate></node></node>");
        static const char *const targets[] = {"arm/s.X", "arm/s.Y", "arm/s.Z"};
        dae_add_channel(&file, (dae_channel){.target = targets[flipped], .times = "0 3", .values = "-1 2"});
        const skel_asset *asset = convert_dae(&file, NULL, NULL)->now->asset;
        for (int step = -20; step <= 20; step++) {
            double s[3] = {1, 1, 1};
            s[flipped] = 2e-4 * step;
            assert_node_at(asset, 1 + s[flipped], "hand", 1e-3, s[0] + 0.5 * s[1] + 0.25 * s[2], s[1] + 0.5 * s[2],
                           s[2]);
        }
    }
}

/* ---- Meshes and skins ---- */

#define CORNERS "0 0 0  1 0 0  0 1 0"
#define SKINNED "<instance_controller url='#skin'><skeleton>#arm</skeleton></instance_controller>"

TEST(a_skin_placed_twice_gets_copies_of_its_joints) {
    dae file = {0};
    dae_triangles(&file, "mesh", CORNERS, NULL);
    dae_add_skin(&file, (dae_skin){"skin", "mesh", "hand", NULL, NULL, "1", "1 1 0", "0 0 0 0"});
    text_add(&file.nodes, ARM "<node><translate>0 0 5</translate>" SKINNED
                              "</node><node><translate>0 0 -5</translate>" SKINNED "</node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/z.ANGLE", .times = "0 1", .values = "0 90"});
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_int_equal(json_array_size(value_at(result->json, "meshes")), 1);
    posed_play(result->now, 0, 1);
    for (int i = 0; i < 2; i++) {
        posed_skin(result->now, i);
        assert_vertex(result->now, 0, 2, i ? -5 : 5);
        assert_vertex(result->now, 0, 1, i ? -5 : 5);
    }
    assert_true(result->file->error < 1e-5);
}

TEST(all_influences_a_bind_shape_and_joints_without_a_common_root_come_along) {
    dae file = {0};
    dae_triangles(&file, "mesh", CORNERS, NULL);
    dae_add_skin(&file, (dae_skin){"skin", "mesh", "a b c d e a", "1 0 0 0  0 1 0 0  0 0 1 3  0 0 0 1", NULL, "1",
                                   "6 1 0", "0 0 1 0 2 0 3 0 4 0 5 0  4 0"});
    for (int i = 0; i < 5; i++)
        text_add(&file.nodes, "<node id='%c' type='JOINT'><translate>%d 0 0</translate></node>", 'a' + i, 6 << i);
    text_add(&file.nodes, "<node><instance_controller url='#skin'/></node>");
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_non_null(value_at(result->json, "meshes/0/primitives/0/attributes/JOINTS_1"));
    assert_int_equal(json_array_size(value_at(result->json, "scenes/0/nodes")), 1);
    assert_vertex(result->now, 32, 0, 3);
    assert_vertex(result->now, 97, 0, 3);
    assert_vertex(result->now, 0, 1, 3);
}

TEST(negative_weights_are_lost_and_count_as_error) {
    dae file = {0};
    dae_triangles(&file, "mesh", CORNERS, NULL);
    dae_add_skin(&file,
                 (dae_skin){"skin", "mesh", "arm hand", NULL, NULL, "1 1.25 -0.25", "2 1 1", "0 1 1 2  0 0  0 0"});
    text_add(&file.nodes, ARM "<node>" SKINNED "</node>");
    const converted *result = convert_dae(&file, NULL, NULL);
    assert_contains(text_chars(&result->warnings), "loses its negative weights");
    assert_near(result->file->error, 0.25, 1e-6);
}

TEST(bones_without_a_mesh_stay_bones) {
    dae file = {0};
    text_add(&file.nodes, "<node name='rig'><node name='hip' type='JOINT'/></node>");
    const skel_skeleton *skeleton = convert_dae(&file, NULL, NULL)->now->skeleton;
    assert_false(skel_skeleton_node(skeleton, skel_skeleton_find_node(skeleton, "rig")).is_bone);
    assert_true(skel_skeleton_node(skeleton, skel_skeleton_find_node(skeleton, "hip")).is_bone);
}

/* ---- Whole files ---- */

static void save_sample(void) {
    text sample = sample_file();
    save_bytes("in.dae", sample.chars, sample.length);
    text_free(&sample);
}

TEST(a_bit_of_everything_plays_alike_as_glb_and_as_text) {
    save_sample();
    skel_asset *source = skel_import("in.dae", NULL, NULL);
    posed before = posed_create(source);
    for (int as_text = 0; as_text < 2; as_text++) {
        const converted *result = convert_path("in.dae", NULL, &(skel_convert_options){.as_text = as_text});
        assert_null(strstr(text_chars(&result->warnings), "loses its track"));
        for (int step = 0; step <= 7; step++) {
            play(&before, 0, step * 2.0 / 7);
            play(result->now, 0, step * 2.0 / 7);
            assert_near(track_value(result->now, "body.smile"), step == 7, 1e-4);
            for (int i = 0; i < before.mesh.vertex_count; i++)
                assert_vertex(result->now, before.positions[i][0], before.positions[i][1], before.positions[i][2]);
        }
    }
    posed_free(&before);
    skel_asset_free(source);
}

TEST(any_allocation_of_a_conversion_can_fail) {
    save_sample();
    skel_gltf *file = NULL;
    ration left;
    for (int allowed = 0; !file; allowed += 1 + allowed / 16) {
        left = (ration){allowed, 0};
        skel_error error;
        file = skel_convert("in.dae", OPTIONS(.allocator = rationed(&left)), NULL, &error);
        assert_int_equal(error.code, left.blocks_left < 0 ? SKEL_ERROR_MEMORY : SKEL_ERROR_NONE);
    }
    skel_gltf_free(file);
}

TEST(a_morph_target_that_moves_few_vertices_is_written_sparse) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  1 0 0  0 1 0");
    gltf_floats(&file, 3, "0 0 1  0 0 1  0 0 1");
    gltf_floats(&file, 3, "0 0 0  0 0 0  0 2 0");
    gltf_floats(&file, 3, "4 0 0  4 0 0  0 0 0");
    save_glb("in.glb", &file,
             "'nodes':[{'mesh':0}],'meshes':[{'weights':[1,1,1],'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},"
             "'targets':[{'POSITION':2},{'POSITION':3},{}]}]}]");
    const converted *result = convert_path("in.glb", NULL, NULL);
    const int sparse_counts[] = {1, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        const json_t *target = json_array_get(value_at(result->json, "meshes/0/primitives/0/targets"), i);
        const json_t *accessor =
            json_array_get(value_at(result->json, "accessors"), (size_t)number_at(target, "POSITION"));
        assert_int_equal((int)number_at(accessor, "sparse/count"), sparse_counts[i]);
        assert_int_equal(value_at(accessor, "bufferView") != NULL, i == 1);
        assert_int_equal((int)number_at(accessor, "min/1"), 0);
        assert_int_equal((int)number_at(accessor, "max/1"), i == 0 ? 2 : 0);
    }
    assert_vertex(result->now, 0, 3, 0);
    assert_vertex(result->now, 5, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(linear_keys_are_kept_and_start_at_zero_but_play_where_they_were),
        test_in_folder(steps_stay_steps_and_a_jump_among_lines_gets_two_keys),
        test_in_folder(a_curve_with_handles_at_its_thirds_stays_a_spline_under_another_up_axis),
        test_in_folder(a_cubic_rotation_of_gltf_comes_through_as_it_is),
        test_in_folder(whole_turns_are_resampled),
        test_in_folder(the_error_is_measured_and_follows_the_tolerance),
        test_in_folder(cuts_and_clips_of_further_files_keep_their_order_names_and_lengths),
        test_in_folder(a_clip_longer_than_its_keys_or_without_any_keeps_its_length),
        test_in_folder(shear_at_rest_splits_a_node),
        test_in_folder(shear_that_changes_is_followed),
        test_in_folder(a_sheared_node_flips_without_a_spin),
        test_in_folder(a_skin_placed_twice_gets_copies_of_its_joints),
        test_in_folder(all_influences_a_bind_shape_and_joints_without_a_common_root_come_along),
        test_in_folder(negative_weights_are_lost_and_count_as_error),
        test_in_folder(bones_without_a_mesh_stay_bones),
        test_in_folder(a_bit_of_everything_plays_alike_as_glb_and_as_text),
        test_in_folder(any_allocation_of_a_conversion_can_fail),
        test_in_folder(a_morph_target_that_moves_few_vertices_is_written_sparse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
