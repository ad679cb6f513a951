/* The options that shape a baked asset, and baked files as sources. */
#include "support/folder.h"
#include "support/loaded.h"
#include "support/rigs.h"

/* "root" slides along X by a metre a second for 4 seconds, and carries a triangle. "twig" and "socket" carry nothing.
 */
static dae slider(void) {
    dae file = {0};
    dae_triangles(&file, "leaf", "0 0 1 1 0 1 0 1 1", "0 0 1 0 0 1 0 0 1");
    dae_add_skin(&file, (dae_skin){"skin", "leaf", "root still twig", NULL, NULL, "0.5 0.3 0.2 1", "3 1 1",
                                   "0 0 1 1 -1 2  0 3  0 3"});
    text_add(&file.nodes,
             "<node id='root' type='JOINT'><translate sid='t'>0 0 0</translate><node id='twig' type='JOINT'/>"
             "<node id='socket'><translate sid='t'>0 1 2</translate></node></node><node id='still' type='JOINT'/>"
             "<node id='body'><instance_controller url='#skin'/></node>");
    dae_add_channel(&file, (dae_channel){.target = "root/t.X", .times = "0 4", .values = "0 4"});
    return file;
}

static posed *load_slider(const skel_import_options *options) {
    dae file = slider();
    return load_dae(&file, options);
}

static void save_asset(const char *path, const posed *of) {
    save_bytes(path, skel_asset_bytes(of->asset), skel_asset_size(of->asset));
}

TEST(cuts_replace_their_take_and_keep_its_times) {
    const skel_cut cuts[] = {{"late", 3, 9, NULL}, {"early", 0.5f, 1.5f, "test"}};
    posed *now = load_slider(OPTIONS(.cuts = cuts, .cut_count = 2));
    assert_int_equal(skel_asset_clip_count(now->asset), 2);
    const skel_clip *late = skel_asset_clip(now->asset, 0);
    assert_string_equal(skel_clip_name(late), "late");
    assert_true(skel_clip_start(late) == 3 && skel_clip_duration(late) == 1);
    play(now, 1, 0);
    assert_origin(now, "root", 0.5, 0, 0);
    play(now, 1, 2);
    assert_origin(now, "root", 1.5, 0, 0);
}

TEST(a_cut_outside_its_take_is_refused) {
    dae file = slider();
    assert_refused(dae_refusal(&file, OPTIONS(.cuts = &(skel_cut){"far", 5, 6, NULL}, .cut_count = 1)), SKEL_ERROR_DATA,
                   "which runs from 0 to 4 s");
    file = slider();
    assert_refused(dae_refusal(&file, OPTIONS(.cuts = &(skel_cut){"a", 0, 1, "walk"}, .cut_count = 1)), SKEL_ERROR_DATA,
                   "no clip walk");
}

TEST(capping_keeps_the_heaviest_influences_and_normalises) {
    const double shares[] = {0.5, 1, 0.5 / 0.8, 0.5};
    for (int most = 0; most < 4; most++) {
        posed *now = load_slider(OPTIONS(.max_influences = most));
        play(now, 0, 2);
        assert_vertex(now, 2 * shares[most], 0, 1);
        assert_int_equal(now->mesh.max_influences, most ? most : 3);
    }
}

TEST(unused_nodes_are_dropped_unless_named) {
    posed *now = load_slider(OPTIONS(.drop_unused_nodes = true));
    assert_int_equal(skel_skeleton_node_count(now->skeleton), 3);
    assert_int_equal(skel_skeleton_find_node(now->skeleton, "twig"), SKEL_NONE);
    play(now, 0, 2);
    assert_vertex(now, 3, 0, 1);

    now =
        load_slider(OPTIONS(.drop_unused_nodes = true, .kept_nodes = (const char *[]){"socket"}, .kept_node_count = 1));
    play(now, 0, 2);
    assert_origin(now, "socket", 2, 1, 2);
    dae file = slider();
    assert_refused(dae_refusal(&file, OPTIONS(.drop_unused_nodes = true, .kept_nodes = (const char *[]){"sokcet"},
                                              .kept_node_count = 1)),
                   SKEL_ERROR_DATA, "no node \"sokcet\"");
}

static void assert_mirrored(posed *right, posed *left) {
    play(right, 0, 0.6);
    play(left, 0, 0.6);
    for (int i = 0; i < right->mesh.index_count; i++) {
        /* The second and third corner of each triangle change places. */
        const uint32_t ours = right->mesh.indices[i], theirs = left->mesh.indices[i - i % 3 + (3 - i % 3) % 3];
        const float *p = right->positions[ours], *n = right->normals[ours];
        assert_floats_near(left->positions[theirs], 1e-3, p[0], p[1], -p[2]);
        assert_floats_near(left->normals[theirs], 1e-2, n[0], n[1], -n[2]);
    }
}

TEST(left_handed_output_is_the_mirror_image_and_can_be_turned_back) {
    const rig_recipe recipe = {.seed = 7, .joint_count = 6, .scales = true, .triangle_count = 30, .influences = 1};
    dae file = random_rig(recipe);
    skel_asset *right_asset = dae_import(&file, NULL);
    posed right = posed_create(right_asset);
    file = random_rig(recipe);
    posed *left = load_dae(&file, OPTIONS(.hand = SKEL_HAND_LEFT));
    assert_true(skel_asset_is_left_handed(left->asset));
    assert_false(skel_clip_fits(skel_asset_clip(left->asset, 0), right.skeleton));
    assert_mirrored(&right, left);

    save_asset("left.skel", left);
    skel_asset *kept = skel_import("left.skel", OPTIONS(.max_influences = 4), NULL);
    assert_true(skel_asset_is_left_handed(kept));
    posed still_left = posed_create(kept);
    assert_mirrored(load_path("left.skel", OPTIONS(.hand = SKEL_HAND_RIGHT)), &still_left);
    posed_free(&still_left);
    posed_free(&right);
    skel_asset_free(kept);
    skel_asset_free(right_asset);
}

TEST(clips_alone_fit_the_shipped_model) {
    save_asset("model.skel", load_slider(NULL));
    dae lift = slider();
    text_free(&lift.animations);
    dae_add_channel(&lift, (dae_channel){.target = "root/t.Y", .times = "0 1", .values = "0 3"});
    dae_add_channel(&lift, (dae_channel){.target = "socket/t.Y", .times = "0 1", .values = "0 3"});
    save_dae("lift.dae", &lift);
    posed *now = load_path(
        "model.skel", OPTIONS(.clips_only = true, .clip_files = (const char *[]){"lift.dae"}, .clip_file_count = 1));
    assert_warned("node \"socket\" is fixed in the baked model");
    assert_true(skel_asset_clip_count(now->asset) == 1 && skel_asset_mesh_count(now->asset) == 0);
    save_asset("lift.skel", now);
    const size_t size = skel_clip_size(skel_asset_clip(now->asset, 0));

    now = load_path("model.skel", OPTIONS(.clip_files = (const char *[]){"lift.skel"}, .clip_file_count = 1));
    assert_int_equal(skel_clip_size(skel_asset_clip(now->asset, 1)), size);
    play(now, 1, 0.5);
    assert_vertex(now, 1, 1.5, 1);

    dae other = random_rig((rig_recipe){.seed = 1, .joint_count = 3});
    save_asset("other.skel", load_dae(&other, NULL));
    assert_refused(
        refuse_path("other.skel", OPTIONS(.clip_files = (const char *[]){"lift.skel"}, .clip_file_count = 1)),
        SKEL_ERROR_DATA, "lift.skel: error: clip \"lift\" is for another skeleton");
}

TEST(a_baked_file_can_be_cut) {
    save_asset("take.skel", load_slider(NULL));
    posed *now = load_path("take.skel", OPTIONS(.cuts = &(skel_cut){"part", 1, 2, NULL}, .cut_count = 1));
    play(now, 0, 3);
    assert_origin(now, "socket", 2, 1, 2);
    assert_vertex(now, 1, 0, 1);
}

TEST(images_are_embedded_and_a_file_s_paths_are_never_followed) {
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\0IEND\xae\x42\x60\x82";
    save_bytes("paint.png", png, sizeof png);
    for (int embeds = 0; embeds < 2; embeds++) {
        dae file = {0};
        dae_triangles(&file, "leaf", "0 0 0 1 0 0 0 1 0", NULL);
        text_add(
            &file.libraries,
            "<library_images><image id='i'><init_from>paint.png</init_from></image></library_images>"
            "<library_effects><effect id='e'><profile_COMMON><technique><lambert><diffuse><texture "
            "texture='i'/></diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
            "<library_materials><material id='surface'><instance_effect url='#e'/></material></library_materials>");
        text_add(&file.nodes, "<node><instance_geometry url='#leaf'/></node>");
        posed *now = load_dae(&file, OPTIONS(.embed_images = embeds));
        assert_int_equal(skel_asset_image(now->asset, 0).path != NULL, !embeds);
        save_asset("leaf.skel", now);
        const skel_image image = skel_asset_image(load_path("leaf.skel", NULL)->asset, 0);
        assert_null(image.path);
        assert_int_equal(image.size, embeds ? sizeof png : 0);
        if (embeds) assert_memory_equal(image.bytes, png, sizeof png);
    }
}

TEST(clips_alone_fit_a_model_that_is_baked_by_itself) {
    dae model = slider(), lift = slider();
    text_add(&model.nodes, "<node id='door'><translate sid='t'>0 0 0</translate></node>");
    text_add(&lift.nodes, "<node id='door'/>");
    dae_add_channel(&model, (dae_channel){.target = "door/t.X", .times = "0 1", .values = "0 1"});
    dae_add_channel(&lift, (dae_channel){.target = "socket/t.Y", .times = "0 1", .values = "0 3"});
    save_dae("model.dae", &model);
    save_dae("lift.dae", &lift);
    skel_asset *shipped = skel_import("model.dae", NULL, NULL);
    const posed *now = load_path(
        "model.dae", OPTIONS(.clips_only = true, .clip_files = (const char *[]){"lift.dae"}, .clip_file_count = 1));
    assert_warned("node \"socket\" is fixed in the baked model");
    assert_true(skel_clip_fits(skel_asset_clip(now->asset, 0), skel_asset_skeleton(shipped)));
    skel_asset_free(shipped);
}

TEST(pairs_apply_to_a_baked_clip_of_the_same_skeleton) {
    save_asset("model.skel", load_slider(NULL));
    const skel_joint_pair pairs[] = {{.source = "root", .target = "still"}, {.source = "still", .target = "root"}};
    posed *now = load_path("model.skel", OPTIONS(.clip_files = (const char *[]){"model.skel"}, .clip_file_count = 1,
                                                 .retarget = {.pairs = pairs, .pair_count = 2}));
    play(now, 1, 2);
    assert_origin(now, "still", 2, 0, 0);
    assert_origin(now, "root", 0, 0, 0);
}

TEST(baking_gives_the_same_bytes_on_every_instruction_set) {
    for (int compact = 0; compact < 2; compact++) {
        text first = {0};
        for (int isa = 0; next_isa(&isa);) {
            dae source = random_rig(
                (rig_recipe){.seed = 3, .joint_count = 18, .scales = true, .triangle_count = 20, .influences = 5});
            const skel_asset *asset =
                load_dae(&source, OPTIONS(.tolerance = 0.005f, .measure = true, .compact = compact))->asset;
            if (!first.length) text_add_bytes(&first, skel_asset_bytes(asset), skel_asset_size(asset));
            assert_int_equal(skel_asset_size(asset), first.length);
            assert_memory_equal(skel_asset_bytes(asset), first.chars, first.length);
        }
        text_free(&first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_replace_their_take_and_keep_its_times),
        cmocka_unit_test(a_cut_outside_its_take_is_refused),
        cmocka_unit_test(capping_keeps_the_heaviest_influences_and_normalises),
        cmocka_unit_test(unused_nodes_are_dropped_unless_named),
        cmocka_unit_test(left_handed_output_is_the_mirror_image_and_can_be_turned_back),
        cmocka_unit_test(clips_alone_fit_the_shipped_model),
        cmocka_unit_test(a_baked_file_can_be_cut),
        cmocka_unit_test(images_are_embedded_and_a_file_s_paths_are_never_followed),
        cmocka_unit_test(clips_alone_fit_a_model_that_is_baked_by_itself),
        cmocka_unit_test(pairs_apply_to_a_baked_clip_of_the_same_skeleton),
        cmocka_unit_test(baking_gives_the_same_bytes_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
