/* Clips from further files, whose nodes are matched to the model's by name. */
#include "support/folder.h"
#include "support/loaded.h"

static const char *const clip_files[] = {"clips/walk.dae", "clips/run.dae"};
static const skel_import_options with_walk = {.clip_files = clip_files, .clip_file_count = 1};

/* Hips, an arm and a hand, each one unit further along X. They are called with `names`, and wrapped in `above`. */
static dae skeleton_of(const char *const names[3], const char *above) {
    dae file = {0};
    text_add(&file.nodes, "%s", above ? above : "");
    for (int i = 0; i < 3; i++)
        text_add(&file.nodes,
                 "<node id='j%d' name='%s' type='JOINT'><translate sid='t'>1 0 0</translate><rotate sid='r'>0 0 1 "
                 "0</rotate>",
                 i, names[i]);
    text_add(&file.nodes, "</node></node></node>%s", above ? "</node>" : "");
    return file;
}

/* Lifts the hips by 2 and the arm by a quarter turn, so that the hand ends at (2, 3, 0). */
static void save_walk(dae *file) {
    dae_add_channel(file, (dae_channel){.target = "j0/t.Y", "1 2", "0 2"});
    dae_add_channel(file, (dae_channel){.target = "j1/r.ANGLE", "1 2", "0 90"});
    save_dae(clip_files[0], file);
}

static const char *const plain[] = {"Hips", "LeftArm", "LeftHand"};

TEST(prefixes_case_and_separators_may_differ_on_either_side) {
    static const char *const names[][3] = {{"Hips", "LeftArm", "LeftHand"},
                                           {"hips", "left_arm", "LEFT HAND"},
                                           {"mixamorig_Hips", "mixamorig_LeftArm", "mixamorig_LeftHand"},
                                           {"mixamorig:Hips", "mixamorig:LeftArm", "mixamorig:LeftHand"},
                                           {"mixamorig1Hips", "mixamorig1LeftArm", "mixamorig1LeftHand"},
                                           {"Bip01 Hips", "Bip01 Left Arm", "Bip01 Left Hand"},
                                           {"rig|Hips", "rig|Left.Arm", "rig|Left-Hand"}};
    for (size_t i = 0; i < COUNT(names) * COUNT(names); i++) {
        const char *const *ours = names[i / COUNT(names)];
        dae model = skeleton_of(ours, NULL), walk = skeleton_of(names[i % COUNT(names)], NULL);
        save_walk(&walk);
        posed *now = load_dae(&model, &with_walk);
        play(now, 0, 2);
        assert_origin(now, ours[2], 2, 3, 0);
        assert_no_warning();
    }
}

TEST(either_side_may_have_nodes_that_the_other_lacks) {
    static const char ours[] = "<node name='Armature'><translate>0 0 7</translate><rotate>1 0 0 90</rotate>";
    static const char theirs[] = "<node name='Reference'><translate>0 0 5</translate>";
    for (int sides = 1; sides < 4; sides++) {
        dae model = skeleton_of(plain, sides & 1 ? ours : NULL), walk = skeleton_of(plain, sides & 2 ? theirs : NULL);
        save_walk(&walk);
        posed *now = load_dae(&model, &with_walk);
        play(now, 0, 2);
        assert_origin(now, "LeftHand", 2, 3, sides & 2 ? 5 : 0);
    }
}

TEST(each_file_has_its_own_unit_and_up_axis) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL);
    text_add(&model.asset, "<unit meter='10'/><up_axis>X_UP</up_axis>");
    text_add(&walk.asset, "<unit meter='0.5'/><up_axis>Z_UP</up_axis>");
    save_walk(&walk);
    posed *now = load_dae(&model, &with_walk);
    assert_origin(now, "LeftHand", 0, 30, 0);
    play(now, 0, 2);
    assert_origin(now, "LeftHand", 1, 0, -1.5);
}

/* The hand holds a triangle with a corner one bone further along X, and the rig hangs from a node that scales it. */
static posed *walk_scaled_rig(const char *scale, const char *bone_length) {
    dae model = {0}, walk = skeleton_of(plain, NULL);
    text corners = {0};
    text_add(&corners, "%s 0 0  0 0 0  0 0 1", bone_length);
    dae_triangles(&model, "g", corners.chars, NULL);
    text_free(&corners);
    text_add(&model.nodes, "<node name='Armature'><scale>%s %s %s</scale>", scale, scale, scale);
    for (int i = 0; i < 3; i++)
        text_add(&model.nodes, "<node name='%s' type='JOINT'><translate>%s 0 0</translate>", plain[i], bone_length);
    text_add(&model.nodes, "<node><instance_geometry url='#g'/></node></node></node></node></node>");
    save_walk(&walk);
    posed *now = load_dae(&model, &with_walk);
    play(now, 0, 2);
    return now;
}

TEST(a_unit_may_be_written_as_the_scale_of_an_armature) {
    assert_vertex(walk_scaled_rig("0.01", "100"), 2, 4, 0);
    /* A rig that really is larger takes the size of the clip, in its mesh as in its bones. */
    assert_vertex(walk_scaled_rig("5", "1"), 2, 4, 0);
}

TEST(clips_keep_their_order_names_and_times_and_do_not_mix) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL), run = skeleton_of(plain, NULL);
    dae_add_channel(&model, (dae_channel){.target = "j0/t.Z", "0", "9"});
    dae_add_channel(&run, (dae_channel){.target = "j2/t.X", "0 1", "1 4"});
    save_walk(&walk);
    save_dae(clip_files[1], &run);
    posed *now = load_dae(&model, OPTIONS(.clip_files = clip_files, .clip_file_count = 2));
    static const char *const names[] = {"test", "walk", "run"};
    static const double hands[][3] = {{3, 0, 9}, {2, 3, 0}, {6, 0, 0}};
    for (int i = 0; i < 3; i++) {
        assert_string_equal(skel_clip_name(skel_asset_clip(now->asset, i)), names[i]);
        assert_near(skel_clip_start(skel_asset_clip(now->asset, i)), i == 1, 0);
        play(now, i, 2);
        assert_origin(now, "LeftHand", hands[i][0], hands[i][1], hands[i][2]);
    }
}

TEST(morph_weights_and_colours_are_matched_too) {
    text model = sample_file();
    save_bytes(clip_files[0], model.chars, model.length);
    text_replace(&model, "<library_animations>", "<unused>");
    text_replace(&model, "</library_animations>", "</unused>");
    posed *now = load_text(&model, &with_walk);
    play(now, 0, 2);
    assert_near(track_value(now, "body.smile"), 1, 1e-4);
    assert_near(track_value(now, "surface.diffuse.r"), 0, 1e-4);
    assert_no_warning();
}

TEST(what_the_model_lacks_is_a_warning) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL);
    text_add(&walk.nodes, "<node id='Tail'><translate sid='t'>0 0 0</translate></node>");
    dae_add_channel(&walk, (dae_channel){.target = "Tail/t.X", "0 1", "0 1"});
    dae_add_channel(&walk, (dae_channel){.target = "Tail/visibility", "0 1", "0 1"});
    save_walk(&walk);
    load_dae(&model, &with_walk);
    assert_warned("clips/walk.dae:");
    assert_warned("node \"Tail\" is animated, but the model has no such node");
    assert_warned("\"Tail.visibility\" is animated, but the model has no such track");
}

TEST(a_clip_whose_name_is_taken_gets_its_files_name_or_its_number) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL);
    text_add(&walk.libraries, "<library_animation_clips><animation_clip name='Take'>"
                              "<instance_animation url='#animation0'/><instance_animation url='#animation1'/>"
                              "</animation_clip></library_animation_clips>");
    save_walk(&walk);
    const char *const thrice[] = {clip_files[0], clip_files[0], clip_files[0]};
    const skel_asset *asset =
        load_dae(&model, &(skel_import_options){.clip_files = thrice, .clip_file_count = 3})->asset;
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 0)), "Take");
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 1)), "walk");
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 2)), "walk-2");
    assert_warned("there is a clip \"Take\" already, so this one is named \"walk\"");
}

TEST(a_renamed_clip_takes_no_name_that_a_later_one_has) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL);
    dae_add_channel(&model, (dae_channel){.target = "j0/t.Z", "0", "9"});
    text_add(&walk.libraries, "<library_animation_clips><animation_clip name='test'>"
                              "<instance_animation url='#animation0'/></animation_clip><animation_clip name='walk'>"
                              "<instance_animation url='#animation1'/></animation_clip></library_animation_clips>");
    save_walk(&walk);
    const skel_asset *asset = load_dae(&model, &with_walk)->asset;
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 1)), "walk-1");
    assert_string_equal(skel_clip_name(skel_asset_clip(asset, 2)), "walk");
}

TEST(tracks_whose_names_differ_only_in_case_stay_apart) {
    static const char lamps[] = "<node id='E'/><node id='e'/>";
    for (int both = 0; both < 2; both++) {
        dae model = skeleton_of(plain, NULL), walk = skeleton_of(plain, NULL);
        text_add(&model.nodes, lamps);
        text_add(&walk.nodes, lamps);
        dae_add_channel(&model, (dae_channel){.target = "E/visibility", "0", "1"});
        dae_add_channel(&model, (dae_channel){.target = "e/visibility", "0", "1"});
        if (both) dae_add_channel(&walk, (dae_channel){.target = "E/visibility", "1", "1"});
        dae_add_channel(&walk, (dae_channel){.target = "e/visibility", "1", "0"});
        save_walk(&walk);
        posed *now = load_dae(&model, &with_walk);
        play(now, 1, 2);
        assert_near(track_value(now, "E.visibility"), 1, 0);
        assert_near(track_value(now, "e.visibility"), 0, 0);
    }
}

TEST(a_file_without_animation_adds_nothing) {
    dae model = skeleton_of(plain, NULL), still = skeleton_of(plain, NULL);
    save_dae(clip_files[0], &still);
    assert_int_equal(skel_asset_clip_count(load_dae(&model, &with_walk)->asset), 0);
    assert_warned("has no animation to add");
}

TEST(a_missing_file_or_one_for_another_rig_is_refused) {
    dae model = skeleton_of(plain, NULL), walk = skeleton_of((const char *[]){"Body", "Wing", "Tip"}, NULL);
    assert_refused(dae_refusal(&model, &with_walk), SKEL_ERROR_FILE, "clips/walk.dae: error: cannot open");
    model = skeleton_of(plain, NULL);
    save_walk(&walk);
    assert_refused(dae_refusal(&model, &with_walk), SKEL_ERROR_DATA, "clips/walk.dae: error: none of the nodes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(prefixes_case_and_separators_may_differ_on_either_side),
        test_in_folder(either_side_may_have_nodes_that_the_other_lacks),
        test_in_folder(each_file_has_its_own_unit_and_up_axis),
        test_in_folder(a_unit_may_be_written_as_the_scale_of_an_armature),
        test_in_folder(clips_keep_their_order_names_and_times_and_do_not_mix),
        test_in_folder(morph_weights_and_colours_are_matched_too),
        test_in_folder(what_the_model_lacks_is_a_warning),
        test_in_folder(a_clip_whose_name_is_taken_gets_its_files_name_or_its_number),
        test_in_folder(a_renamed_clip_takes_no_name_that_a_later_one_has),
        test_in_folder(tracks_whose_names_differ_only_in_case_stay_apart),
        test_in_folder(a_file_without_animation_adds_nothing),
        test_in_folder(a_missing_file_or_one_for_another_rig_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
