/* `skel convert`, as a user runs it. */
#include "shell.h"
#include "support/loaded.h"

#include <SDL_image.h>

TEST(it_writes_either_form_with_further_clips_and_prints_its_error) {
    assert_contains(expect_success("skel convert $CHARACTER/character.dae $CHARACTER/walk.dae -o hero.glb").out,
                    "largest error");
    assert_string_equal(expect_success("head -c 4 hero.glb").out, "glTF");
    expect_success("skel convert hero.glb --cut step=0:0.5 -o hero.GLTF && rm hero.glb");
    assert_string_equal(expect_success("head -c 1 hero.GLTF").out, "{");
    const skel_asset *asset = load_path("hero.GLTF", NULL)->asset;
    assert_near(skel_clip_duration(skel_asset_find_clip(asset, "step")), 0.5, 0);
    assert_non_null(skel_asset_image(asset, 0).bytes);
}

TEST(a_tga_becomes_a_png_that_is_the_same_way_up) {
    expect_success("skel convert squares.dae -o squares.glb");
    const skel_image image = skel_asset_image(load_path("squares.glb", NULL)->asset, 0);
    SDL_RWops *file = SDL_RWFromConstMem(image.bytes, (int)image.size);
    SDL_Surface *decoded = IMG_LoadPNG_RW(file), *rgba = SDL_ConvertSurfaceFormat(decoded, SDL_PIXELFORMAT_RGBA32, 0);
    assert_non_null(rgba);
    assert_memory_equal(rgba->pixels, "\0\xff\0\xff", 4);
    assert_memory_equal((const char *)rgba->pixels + (rgba->h - 1) * rgba->pitch, "\0\0\xff\xff", 4);
    SDL_FreeSurface(rgba);
    SDL_FreeSurface(decoded);
    SDL_RWclose(file);
}

/* Programs that do not know KHR_node_visibility would show them. */
TEST(the_meshes_of_a_hidden_node_are_left_out) {
    const int whole = skel_asset_instance_count(load_path(FIXTURES "/character/character.dae", NULL)->asset);
    const char *const hidden[] = {"lantern", "body"};
    for (size_t i = 0; i < COUNT(hidden); i++) {
        setenv("HIDDEN", hidden[i], true);
        expect_success("skel convert $CHARACTER/character.dae $CHARACTER/moves.glb --hide $HIDDEN -o hero.glb");
        const posed *now = load_path("hero.glb", NULL);
        assert_int_equal(skel_asset_instance_count(now->asset), whole - 1);
        assert_false(skel_skeleton_node(now->skeleton, skel_skeleton_find_node(now->skeleton, hidden[i])).visible);
    }
}

TEST(a_baked_file_converts_too) {
    expect_success("skel bake $CHARACTER/character.dae $CHARACTER/run.dae --left-handed -o hero.skel && skel convert "
                   "hero.skel -o hero.glb");
    const point converted = point_at(load_path("hero.glb", NULL)->asset, 0.2, "hips", 0, 0, 0);
    const skel_asset *source = load_path(FIXTURES "/character/run.dae", NULL)->asset;
    assert_node_at(source, 0.2, "hips", 1e-3, converted.xyz[0], converted.xyz[1], converted.xyz[2]);
}

TEST(a_folder_is_converted_past_its_failures) {
    const outcome result = expect_status(
        1, "mkdir -p in/deep && cp squares.dae in/deep && echo bad >in/bad.dae && skel convert in -o out");
    assert_contains(result.out, "1 done, 1 failed");
    expect_success("skel info out/deep/squares.glb && test ! -e out/bad.glb");
}

TEST(a_folder_replaces_its_own_outputs_and_no_others) {
    expect_success("mkdir in && cp squares.dae in/a.dae && cp squares.dae in/hero.dae && echo by hand >in/hero.glb");
    expect_success("skel convert $CHARACTER/walk.dae -o in/a.glb");
    const outcome result = expect_status(1, "skel convert in -o in");
    assert_contains(result.err, "in/hero.glb: error: skel did not write this file");
    assert_contains(result.out, "1 done, 1 failed");
    assert_string_equal(expect_success("cat in/hero.glb").out, "by hand\n");
    assert_contains(expect_success("skel info in/a.glb").out, "rise");
    expect_success("skel convert in/hero.dae -o in/hero.glb && skel convert in -o in");
}

TEST(only_an_avatar_is_written_as_vrm) {
    expect_success("echo '{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}],\"extensions\":{\"VRMC_vrm\":{}}}' >in.vrm");
    assert_string_equal(expect_success("skel convert in.vrm -o out.vrm >log && head -c 4 out.vrm").out, "glTF");
    assert_contains(expect_status(2, "skel convert squares.dae -o plain.vrm").err, "only a VRM avatar");
    expect_success("test ! -e plain.vrm");
}

TEST(a_failed_run_leaves_the_old_file) {
    assert_contains(expect_status(2, "skel convert squares.dae -o out.fbx").err, "writes .glb, .gltf or .vrm files");
    assert_contains(
        expect_status(1, "echo old >out.glb && echo 'v 0 0 0' >cube.obj && skel convert cube.obj -o out.glb").err,
        "an OBJ file");
    assert_string_equal(expect_success("cat out.glb").out, "old\n");
}

TEST(glass_stays_glass_from_a_source_and_from_a_baked_file) {
    expect_success(
        "skel convert squares.dae -o plain.gltf && sed 's/KHR_materials_unlit\": *{/KHR_materials_transmission\":{"
        "\"transmissionFactor\":0.75/; s/KHR_materials_unlit/KHR_materials_transmission/' plain.gltf > glass.gltf");
    assert_null(strstr(expect_success("skel bake glass.gltf -o glass.skel").err, "transmission"));
    expect_success("skel convert glass.gltf -o a.gltf && skel convert glass.skel -o b.gltf");
    for (const char *const *path = (const char *const[]){"a.gltf", "b.gltf", NULL}; *path; path++) {
        skel_asset *asset = skel_import(*path, NULL, NULL);
        assert_int_equal(skel_asset_material(asset, 0)->opacity, SKEL_OPACITY_GLASS);
        assert_near(skel_asset_material(asset, 0)->transparency, 0.75, 0);
        skel_asset_free(asset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(it_writes_either_form_with_further_clips_and_prints_its_error),
        shell_test(a_tga_becomes_a_png_that_is_the_same_way_up),
        shell_test(the_meshes_of_a_hidden_node_are_left_out),
        shell_test(a_baked_file_converts_too),
        shell_test(a_folder_is_converted_past_its_failures),
        shell_test(a_folder_replaces_its_own_outputs_and_no_others),
        shell_test(only_an_avatar_is_written_as_vrm),
        shell_test(a_failed_run_leaves_the_old_file),
        shell_test(glass_stays_glass_from_a_source_and_from_a_baked_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
