/* Models in zip archives, as download sites pack them. */
#include "support/fbx.h"
#include "support/folder.h"
#include "support/gltf.h"
#include "support/hardship.h"

#include <zip.h>

typedef struct packed_file {
    const char *name;
    text content;
} packed_file;

static text text_of(const char *chars) {
    text made = {0};
    text_add(&made, "%s", chars);
    return made;
}

/* Frees the contents. The files end with one that has no name. */
static text pack(packed_file *files) {
    zip_t *zip = zip_open("made.zip", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (const packed_file *each = files; each->name; each++)
        assert_true(zip_file_add(zip, each->name, zip_source_buffer(zip, each->content.chars, each->content.length, 0),
                                 0) >= 0);
    assert_int_equal(zip_close(zip), 0);
    for (packed_file *each = files; each->name; each++) text_free(&each->content);
    return read_file("made.zip");
}

#define PACK(...) pack((packed_file[]){__VA_ARGS__, {0}})

#define MEMBERS(image)                                                                                                 \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"      \
    "'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'uri':'" image "'}]"

static gltf triangle(void) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  2 0 0  0 3 0");
    gltf_floats(&file, 2, "0 0  1 0  0 1");
    return file;
}

static text triangle_glb(const char *members) {
    gltf file = triangle();
    return gltf_glb(&file, members);
}

static void assert_image(const posed *now, const char *expected) {
    const skel_image image = skel_asset_image(now->asset, 0);
    assert_int_equal(image.size, strlen(expected));
    assert_memory_equal(image.bytes, expected, image.size);
}

TEST(a_model_in_a_folder_finds_its_buffer_and_a_sibling_folders_texture) {
    gltf file = triangle();
    text buffer = {0};
    text_add_bytes(&buffer, file.buffer.chars, file.buffer.length);
    text zip = PACK({"__MACOSX/hero/model/hero.glb", text_of("shadow")}, {"hero/model/._hero.glb", text_of("shadow")},
                    {"data.bin", text_of("wrong")}, {"skin.png", text_of("wrong")},
                    {"hero/model/Hero.GLTF", gltf_json(&file, "data.bin", MEMBERS("../textures/skin.png"))},
                    {"hero\\model\\DATA.bin", buffer}, {"hero/textures/skin.png", text_of("pixels")});
    assert_bears_hardship(&zip);
    const posed *now = load_text(&zip, NULL);
    assert_no_warning();
    assert_near(posed_area(now), 3, 1e-6);
    assert_image(now, "pixels");
}

TEST(an_archive_in_an_archive_is_opened_and_sees_the_outer_textures) {
    text zip = PACK({"source/hero.zip", PACK({"hero/hero.glb", triangle_glb(MEMBERS("C:/art/skin.png"))})},
                    {"textures/skin.png", text_of("pixels")});
    assert_bears_hardship(&zip);
    assert_image(load_text(&zip, NULL), "pixels");
    assert_warned("\"../../../textures/skin.png\" stands in");

    zip = PACK({"source/hero.zip", PACK({"hero.dae", sample_file()})});
    assert_true(skel_asset_clip_count(load_text(&zip, NULL)->asset) > 0);
}

TEST(of_several_models_the_largest_of_the_best_format_is_read) {
    text zip = PACK({"a.dae", sample_file()}, {"prop.glb", triangle_glb("'nodes':[{}]")},
                    {"hero.glb", triangle_glb(MEMBERS("skin.png"))});
    assert_near(posed_area(load_text(&zip, NULL)), 3, 1e-6);
    assert_warned("of the archive's 3 models, \"hero.glb\" is read");
}

TEST(a_manifest_chooses_the_model_and_a_warning_still_names_it) {
    text zip = PACK({"a.dae", sample_file()}, {"b.dae", sample_file()},
                    {"manifest.xml", text_of("<dae_root>b.dae</dae_root>")});
    load_text(&zip, NULL);
    assert_warned("of the archive's 2 models, \"b.dae\" is read");
}

TEST(a_zipped_fbx_finds_its_textures) {
    fbx file = {0};
    const int node = fbx_node(&file, "a", 0, "");
    fbx_mesh(&file, node, "0,0,0,1,0,0,0,1,0", "0,1,-3", "");
    const int material = fbx_object(&file, "Material", "skin", "", node, "", "");
    fbx_connect(&file, fbx_object(&file, "Texture", "", "", 0, "", "FileName: \"C:\\art\\skin.png\""), material,
                "DiffuseColor");
    text zip = PACK({"source/hero.fbx", fbx_finish(&file)}, {"textures/skin.png", text_of("pixels")});
    assert_image(load_text(&zip, NULL), "pixels");
}

TEST(a_zipped_model_reads_no_data_from_outside) {
    gltf file = triangle();
    save_bytes("data.bin", file.buffer.chars, file.buffer.length);
    text zip = PACK({"hero.gltf", gltf_json(&file, "../data.bin", MEMBERS("skin.png"))});
    assert_refused(refuse_text(&zip, NULL), SKEL_ERROR_FILE, "test.dae/hero.gltf: error: buffers[0]");
}

TEST(an_archive_without_a_model_says_what_it_has) {
    text zip = PACK({"source/hero.rar", text_of("Rar!")});
    assert_refused(refuse_text(&zip, NULL), SKEL_ERROR_FORMAT, "unpack \"source/hero.rar\"");
    zip = PACK({"hero.glb", PACK({"hero.glb", text_of("and so on")})});
    assert_refused(refuse_text(&zip, NULL), SKEL_ERROR_FORMAT, "no model, but a further archive");
    zip = PACK({"a.zip", PACK({"b.zip", PACK({"c.zip", PACK({"hero.dae", sample_file()})})})});
    assert_refused(refuse_text(&zip, NULL), SKEL_ERROR_FORMAT, "the archive holds no");
}

/* Each of these archives claims less than is harmless. */
static text small_bomb(void) {
    text zip = PACK({"zeros.bin", text_of("not so many")});
    char *directory = zip.chars;
    while (memcmp(directory, "PK\1\2", 4) != 0) directory++;
    memcpy(directory + 24, (unsigned char[]){0, 0, 0, 3}, 4);
    return zip;
}

TEST(inner_archives_share_the_limit_of_the_outer_one) {
    text zip = PACK({"a.zip", small_bomb()}, {"b.zip", small_bomb()});
    assert_refused(refuse_text(&zip, NULL), SKEL_ERROR_LIMIT, "100 times its size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_model_in_a_folder_finds_its_buffer_and_a_sibling_folders_texture),
        test_in_folder(an_archive_in_an_archive_is_opened_and_sees_the_outer_textures),
        test_in_folder(of_several_models_the_largest_of_the_best_format_is_read),
        test_in_folder(a_manifest_chooses_the_model_and_a_warning_still_names_it),
        test_in_folder(a_zipped_fbx_finds_its_textures),
        test_in_folder(a_zipped_model_reads_no_data_from_outside),
        test_in_folder(an_archive_without_a_model_says_what_it_has),
        test_in_folder(inner_archives_share_the_limit_of_the_outer_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
