/* Which node a channel, a clip, a skin or a piece means, where several could be. */
#include "support/folder.h"
#include "support/loaded.h"

#include <skel/attachment.h>

#define MATRIX(x, y) "1 0 0 " #x " 0 1 0 " #y " 0 0 1 0 0 0 0 1 "

TEST(matrix_keys_for_a_node_without_a_matrix_replace_its_transforms) {
    dae file = {0};
    text_add(&file.nodes, "<node id='rig'><translate sid='location'>3 0 0</translate><rotate>0 0 1 90</rotate>"
                          "<scale>2 2 2</scale><node id='bone'><matrix sid='transform'>" MATRIX(0, 1) "</matrix>"
                                                                                                      "</node></node>");
    dae_add_channel(&file, (dae_channel){.target = "rig/transform", "0 1", MATRIX(5, 0) MATRIX(7, 0)});
    dae_add_channel(&file, (dae_channel){.target = "rig/location.X", "0 1", "3 4"});
    for (int i = 0; i < 2; i++)
        text_add(&file.clips, "<animation_clip><instance_animation url='#animation%d'/></animation_clip>", i);
    posed *now = load_dae(&file, NULL);
    assert_no_warning();
    assert_origin(now, "bone", 1, 0, 0);
    play(now, 0, 0.5);
    assert_origin(now, "bone", 6, 1, 0);
    play(now, 1, 1);
    assert_origin(now, "bone", 2, 0, 0);
}

TEST(a_channel_does_not_drive_the_usual_sid_of_a_child) {
    dae file = {0};
    text_add(&file.nodes, "<node id='rig'><node id='bone'><translate sid='location'>0 1 0</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "rig/location.X", "0 1", "3 4"});
    assert_int_equal(skel_asset_clip_count(load_dae(&file, NULL)->asset), 0);
    assert_warned("drives nothing: \"rig/location.X\"");
}

TEST(an_id_may_have_slashes) {
    dae file = {0};
    text_add(&file.nodes, "<node id='arm'><node id='arm/L/1'><translate sid='t'>0 0 0</translate></node></node>");
    dae_add_channel(&file, (dae_channel){.target = "arm/L/1/t.Y", "0 1", "0 4"});
    dae_add_channel(&file, (dae_channel){.target = "arm/L/1/visibility", "0", "0"});
    posed *now = load_dae(&file, NULL);
    assert_no_warning();
    play(now, 0, 1);
    assert_origin(now, "arm/L/1", 0, 4, 0);
    assert_near(track_value(now, "arm/L/1.visibility"), 0, 0);
}

/* ---- Bones first ---- */

/* Hips at 1 m and a head 1 m above them, after a node "Head" for a mesh if `has_mesh`. `type` is that of the bones. */
static dae figure(const char *prefix, const char *type, bool has_mesh) {
    dae file = {0};
    if (has_mesh) text_add(&file.nodes, "<node id='mesh' name='Head'><translate sid='t'>0 0 9</translate></node>");
    text_add(&file.nodes,
             "<node id='hips' name='%sHips' type='%s'><translate sid='t'>0 1 0</translate>"
             "<node id='head' name='%sHead' type='%s'><translate sid='t'>0 1 0</translate>"
             "<node name='%sTop' type='%s'/></node></node>",
             prefix, type, prefix, type, prefix, type);
    return file;
}

static const skel_import_options with_nod = {.clip_files = (const char *const[]){"nod.dae"}, .clip_file_count = 1};

TEST(a_clip_pairs_bones_with_bones_before_meshes) {
    for (int variant = 0; variant < 16; variant++) {
        dae model = figure("", "JOINT", variant & 1);
        dae nod = figure(variant & 2 ? "rig:" : "", variant & 4 ? "JOINT" : "NODE", variant & 8);
        dae_add_channel(&nod, (dae_channel){.target = "head/t.X", "0 1", "0 3"});
        save_dae("nod.dae", &nod);
        posed *now = load_dae(&model, &with_nod);
        assert_no_warning();
        play(now, 0, 1);
        assert_origin(now, "Top", 3, 2, 0);
    }
}

TEST(a_bone_that_the_clip_lacks_does_not_follow_a_mesh) {
    dae model = figure("", "JOINT", false), nod = {0};
    text_add(&nod.nodes, "<node name='Head'/><node id='Hips' type='JOINT'><translate sid='t'>0 1 0</translate></node>");
    dae_add_channel(&nod, (dae_channel){.target = "Hips/t.X", "0 1", "0 3"});
    save_dae("nod.dae", &nod);
    posed *now = load_dae(&model, &with_nod);
    play(now, 0, 1);
    assert_origin(now, "Top", 3, 2, 0);
}

/* A triangle that is skinned to the joint named "Head". */
static dae with_hat(dae file) {
    dae_triangles(&file, "hat", "0 0 0 1 0 0 0 0 1", NULL);
    dae_add_skin(&file, (dae_skin){"skin", "hat", "Head", NULL, NULL, "1", "1 1 1", "0 0 0 0 0 0"});
    text_add(&file.nodes, "<node><instance_controller url='#skin'/></node>");
    return file;
}

TEST(a_skin_and_an_attached_file_bind_to_the_bone_and_not_the_mesh) {
    dae model = with_hat(figure("", "JOINT", true));
    assert_vertex(load_dae(&model, NULL), 1, 2, 0);

    dae hat = with_hat(figure("", "JOINT", false));
    save_dae("hat.dae", &hat);
    model = figure("rig:", "JOINT", true);
    assert_vertex(load_dae(&model, OPTIONS(.attached_files = (const char *[]){"hat.dae"}, .attached_file_count = 1)), 1,
                  2, 0);
}

TEST(an_attachment_and_a_retarget_pair_bones_with_bones_before_meshes) {
    dae piece_file = figure("", "JOINT", false), character_file = figure("rig:", "JOINT", true);
    dae_add_channel(&character_file, (dae_channel){.target = "mesh/t.X", "0 1", "0 3"});
    skel_asset *piece = dae_import(&piece_file, NULL), *character = dae_import(&character_file, NULL);
    const int ours = skel_skeleton_find_node(skel_asset_skeleton(piece), "Head"),
              theirs = skel_skeleton_find_node(skel_asset_skeleton(character), "rig:Head");
    skel_attachment *worn =
        skel_attachment_create(skel_asset_skeleton(piece), skel_asset_skeleton(character), NULL, NULL);
    assert_int_equal(skel_attachment_node(worn, ours), theirs);
    skel_retarget *retarget = skel_retarget_create(character, piece, NULL, NULL);
    assert_int_equal(skel_retarget_source_joint(retarget, ours), theirs);
    skel_retarget_free(retarget);
    skel_attachment_free(worn);
    skel_asset_free(character);
    skel_asset_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(matrix_keys_for_a_node_without_a_matrix_replace_its_transforms),
        test_in_folder(a_channel_does_not_drive_the_usual_sid_of_a_child),
        test_in_folder(an_id_may_have_slashes),
        test_in_folder(a_clip_pairs_bones_with_bones_before_meshes),
        test_in_folder(a_bone_that_the_clip_lacks_does_not_follow_a_mesh),
        test_in_folder(a_skin_and_an_attached_file_bind_to_the_bone_and_not_the_mesh),
        test_in_folder(an_attachment_and_a_retarget_pair_bones_with_bones_before_meshes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
