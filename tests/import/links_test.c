/* Where images and linked documents are looked for, on disk and in archives, and where they are not. */
#include "support/folder.h"
#include "support/loaded.h"
#include "support/ration.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

static const char model_path[] = "game/hero/model.dae";

/* The node "part", with a triangle whose texture is at `uri`. */
static dae textured(const char *uri) {
    dae file = {0};
    text_add(&file.libraries,
             "<library_images><image id='i'><init_from>%s</init_from></image></library_images><library_effects>"
             "<effect id='e'><profile_COMMON><technique><lambert><diffuse><texture texture='i'/></diffuse></lambert>"
             "</technique></profile_COMMON></effect></library_effects><library_materials><material id='surface'>"
             "<instance_effect url='#e'/></material></library_materials>",
             uri);
    dae_triangles(&file, "g", "1 0 0  0 2 0  0 0 3", NULL);
    text_add(&file.nodes, "<node id='part'><instance_geometry url='#g'/></node>");
    return file;
}

static dae linking_to(const char *url) {
    dae file = {0};
    text_add(&file.nodes, "<node id='top'><translate>10 0 0</translate><instance_node url='%s'/></node>", url);
    return file;
}

/* Each image holds its own path. */
static void save_images(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) save_bytes(paths[i], paths[i], strlen(paths[i]));
}

static void assert_found(const char *model, const char *uri, const char *expected, const skel_import_options *options) {
    dae file = textured(uri);
    save_dae(model, &file);
    const skel_image image = skel_asset_image(load_path(model, options)->asset, 0);
    if (!expected) {
        assert_null(image.path);
        assert_warned("was not found");
        return;
    }
    text found = read_file(image.path);
    assert_string_equal(found.chars, expected);
    text_free(&found);
}

static void assert_image_leads_to(const char *uri, const char *expected, const skel_import_options *options) {
    assert_found(model_path, uri, expected, options);
    if (expected) assert_no_warning();
}

TEST(texture_paths_are_found_as_exporters_write_them) {
    static const char *const cases[][2] = {
        {"a.png", "game/hero/a.png"},           {"\n ./a.png ", "game/hero/a.png"},
        {"maps/a.png", "game/hero/maps/a.png"}, {"maps\\a.png", "game/hero/maps/a.png"},
        {"MAPS/A.PNG", "game/hero/maps/a.png"}, {"file://maps/a.png", "game/hero/maps/a.png"},
        {"../art/a.png", "game/art/a.png"},     {"file://..\\art\\a.png", "game/art/a.png"},
        {"\\..\\art\\a.png", "game/art/a.png"}, {"With%20%53pace+%c3%A9.png", "game/hero/With Space+\xc3\xa9.png"},
        {"100%.png", "game/hero/100%.png"},     {"as%20is.png", "game/hero/as%20is.png"},
        {"Map #1.png", "game/hero/Map #1.png"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) save_images(&cases[i][1], 1);
    for (size_t i = 0; i < COUNT(cases); i++) assert_image_leads_to(cases[i][0], cases[i][1], NULL);
}

TEST(a_namesake_stands_in_only_for_a_missing_image_and_with_a_warning) {
    static const char *const cases[][2] = {{"file:///Q:/work/maps/a.png", "game/hero/a.png"},
                                           {"C:\\My Files\\A.png", "game/hero/a.png"},
                                           {"/home/artist/b.png", "game/textures/b.png"},
                                           {"../../../far/c.png", "game/hero/textures/c.png"},
                                           {"gone/a.png", "game/hero/a.png"},
                                           {"a.bmp", "game/hero/a.png"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        save_images(&cases[i][1], 1);
        assert_found(model_path, cases[i][0], cases[i][1], NULL);
        assert_warned("stands in");
        assert_warned(strrchr(cases[i][1], '/'));
    }
    save_images((const char *[]){"game/hero/a.bmp", "game/hero/maps/a.png", "game/hero/maps/100%25.png"}, 3);
    assert_image_leads_to("a.bmp", "game/hero/a.bmp", NULL);
    char absolute[4096];
    assert_image_leads_to(realpath("game/hero/maps/a.png", absolute), "game/hero/maps/a.png", NULL);
    save_images((const char *[]){"game/hero/100%.png"}, 1);
    assert_image_leads_to("maps/100%25.png", "game/hero/maps/100%25.png", NULL);
}

TEST(hidden_folders_above_the_model_are_not_searched) {
    save_images((const char *[]){"game/.git/a.png", "game/art/.b.png", "game/hero/.maps/c.png", ".cache/app/d.png"}, 4);
    assert_image_leads_to("../.git/a.png", NULL, NULL);
    assert_warned("is outside the folders that a model may read");
    assert_image_leads_to("../art/.b.png", NULL, NULL);
    assert_int_equal(symlink("../.git", "game/hero/link"), 0);
    assert_image_leads_to("link/a.png", NULL, NULL);
    assert_image_leads_to(".maps/c.png", "game/hero/.maps/c.png", NULL);
    assert_found(".cache/models/model.dae", "../app/d.png", NULL, NULL);
}

TEST(of_a_home_folder_only_the_texture_folders_are_searched) {
    save_images((const char *[]){"game/Pictures/me.png", "game/me.png", "game/Images/photo.png", "game/Textures/a.png",
                                 "game/.face.png", "next/door.png"},
                6);
    char home[4096];
    setenv("HOME", realpath("game", home), true);
    static const char *const private[] = {"../Pictures/me.png", "../me.png", "me.png", "../images/photo.png"};
    for (size_t i = 0; i < COUNT(private); i++) assert_image_leads_to(private[i], NULL, NULL);
    assert_image_leads_to("../textures/a.png", "game/Textures/a.png", NULL);
    assert_image_leads_to("../Pictures/me.png", "game/Pictures/me.png",
                          OPTIONS(.image_folders = (const char *[]){"game/Pictures"}, .image_folder_count = 1));

    assert_found("game/model.dae", "me.png", "game/me.png", NULL);
    assert_found("game/model.dae", "textures/a.png", "game/Textures/a.png", NULL);
    static const char *const further[] = {"Images/photo.png", ".face.png", "../next/door.png"};
    for (size_t i = 0; i < COUNT(further); i++) assert_found("game/model.dae", further[i], NULL, NULL);
    unsetenv("HOME");
}

static void *open_anything(void *user, const char *path, uint64_t *size) {
    (void)path;
    *size = 0;
    return user;
}

TEST(the_usual_home_folders_are_known_without_the_environment) {
    unsetenv("HOME");
    static const char *const models[] = {"/art/hero/m.dae", "/root/Downloads/m.dae", "/home/ann/Downloads/m.dae"};
    dae file = textured("../Pictures/me.png");
    text model = dae_finish(&file);
    for (size_t i = 0; i < COUNT(models); i++) {
        skel_asset *asset = skel_import_memory(models[i], model.chars, model.length,
                                               OPTIONS(.files = {.open = open_anything, .user = &model}), NULL);
        const char *found = skel_asset_image(asset, 0).path;
        assert_int_equal(strstr(found, "/Pictures/") != NULL, i == 0);
        skel_asset_free(asset);
    }
    text_free(&model);
}

TEST(images_are_only_regular_files_under_the_parent_folder) {
    save_images((const char *[]){"outside.png", "gamer/next.png", "game/hero/folder.png/a", "game/inside.png"}, 4);
    assert_int_equal(symlink("../../outside.png", "game/hero/link.png"), 0);
    assert_int_equal(symlink("../..", "game/hero/up"), 0);
    assert_int_equal(symlink("../../gamer", "game/hero/gamer"), 0);
    assert_int_equal(symlink("../inside.png", "game/hero/fine.png"), 0);
    assert_int_equal(mkfifo("game/hero/pipe.png", 0600), 0);
    char absolute[4096];
    assert_non_null(realpath("outside.png", absolute));
    const char *const uris[] = {"../../outside.png",
                                "a/../../../outside.png",
                                "..%2F..%2Foutside.png",
                                absolute,
                                "link.png",
                                "up/outside.png",
                                "gamer/next.png",
                                "folder.png",
                                "pipe.png",
                                "",
                                ".."};
    for (size_t i = 0; i < COUNT(uris); i++) assert_image_leads_to(uris[i], NULL, NULL);
    assert_image_leads_to("fine.png", "game/inside.png", NULL);
}

TEST(the_user_can_name_further_image_folders) {
    save_images((const char *[]){"library/a.png", "library/wood/b.png", "outside.png"}, 3);
    const skel_import_options options = {.image_folders = (const char *[]){"gone", "library"}, .image_folder_count = 2};
    assert_image_leads_to("D:/old/a.png", "library/a.png", &options);
    assert_image_leads_to("wood/b.png", "library/wood/b.png", &options);
    assert_image_leads_to("../outside.png", NULL, &options);
}

TEST(a_linked_document_has_its_own_units_and_folder) {
    dae model = linking_to("parts/a%20part.dae#part"), part = textured("a.png");
    text_add(&part.asset, "<unit meter='2'/><up_axis>Z_UP</up_axis>");
    save_dae(model_path, &model);
    save_dae("game/hero/parts/a part.dae", &part);
    save_images((const char *[]){"game/hero/a.png", "game/hero/parts/a.png"}, 2);
    const posed *now = load_path(model_path, NULL);
    assert_vertex(now, 10, 6, 0);
    assert_string_equal(skel_asset_image(now->asset, 0).path, "game/hero/parts/a.png");
}

TEST(documents_are_only_under_the_model_s_own_folder) {
    static const char *const urls[] = {"../part.dae#part", "link.dae#part", "gone.dae#part"};
    dae part = textured("");
    save_dae("game/part.dae", &part);
    for (size_t i = 0; i < COUNT(urls); i++) {
        dae model = linking_to(urls[i]);
        save_dae(model_path, &model);
        if (i == 0) assert_int_equal(symlink("../part.dae", "game/hero/link.dae"), 0);
        assert_int_equal(skel_asset_instance_count(load_path(model_path, NULL)->asset), 0);
        assert_warned(urls[i]);
    }
}

TEST(a_namesake_never_stands_in_for_a_document) {
    static const char *const urls[] = {"../far/part.dae#part", "gone/part.dae#part", "file:///C:/part.dae#part"};
    dae part = textured("");
    save_dae("game/hero/part.dae", &part);
    for (size_t i = 0; i < COUNT(urls); i++) {
        dae model = linking_to(urls[i]);
        save_dae(model_path, &model);
        assert_int_equal(skel_asset_instance_count(load_path(model_path, NULL)->asset), 0);
        assert_warned("part.dae\" is missing");
    }
}

TEST(a_cycle_through_two_documents_is_refused) {
    dae model = linking_to("other.dae#top"), other = linking_to("./MODEL.dae#top");
    save_dae(model_path, &model);
    save_dae("game/hero/other.dae", &other);
    assert_refused(refuse_path(model_path, NULL), SKEL_ERROR_DATA, "contain itself");
}

TEST(a_missing_file_a_folder_and_a_huge_file_are_refused) {
    assert_refused(refuse_path("gone.dae", NULL), SKEL_ERROR_FILE,
                   "gone.dae: error: cannot open the file: No such file");
    assert_refused(refuse_path(".", NULL), SKEL_ERROR_FILE, "directory");
    save_bytes("huge.dae", "<COLLADA>", 9);
    assert_int_equal(truncate("huge.dae", ((off_t)1 << 31) + 1), 0);
    assert_refused(refuse_path("huge.dae", NULL), SKEL_ERROR_LIMIT, "limit of 2 GiB");
}

/* ---- Archives ---- */

/* `entries` has a name and a text for each, and ends with NULL. */
static text zipped(const char *const *entries, zip_int32_t method) {
    zip_t *zip = zip_open("made.zae", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *entries; entries += 2) {
        const zip_int64_t index =
            zip_file_add(zip, entries[0], zip_source_buffer(zip, entries[1], strlen(entries[1]), 0), 0);
        assert_int_equal(zip_set_file_compression(zip, (zip_uint64_t)index, method, 0), 0);
    }
    assert_int_equal(zip_close(zip), 0);
    return read_file("made.zae");
}

#define ZIPPED(method, ...) zipped((const char *[]){__VA_ARGS__, NULL}, method)

TEST(an_archive_holds_its_documents_and_images) {
    dae model_file = linking_to("parts/part.dae#part"), part_file = textured("../../Maps/a.png");
    text model = dae_finish(&model_file), part = dae_finish(&part_file);
    text archives[] = {ZIPPED(ZIP_CM_DEFLATE, "scenes/parts/part.dae", part.chars, "a.png", "wrong", "maps/a.png",
                              "right", "scenes/my model.dae", model.chars, "manifest.xml",
                              "<dae_root> ./scenes/my%20model.dae#light </dae_root>"),
                       ZIPPED(ZIP_CM_STORE, "__MACOSX/._model.dae", "junk", "MODEL.DAE", model.chars, "parts\\part.dae",
                              part.chars, "elsewhere/a.png", "right")};
    for (size_t i = 0; i < COUNT(archives); i++) {
        const posed *now = load_text(&archives[i], NULL);
        assert_vertex(now, 10, 2, 0);
        assert_int_equal(skel_asset_image(now->asset, 0).size, 5);
        assert_memory_equal(skel_asset_image(now->asset, 0).bytes, "right", 5);
        if (i == 0) assert_no_warning();
    }
    assert_warned("so \"elsewhere/a.png\" stands in");
    text astray = ZIPPED(ZIP_CM_STORE, "model.dae", model.chars, "old/part.dae", part.chars);
    assert_int_equal(skel_asset_instance_count(load_text(&astray, NULL)->asset), 0);
    text lost = ZIPPED(ZIP_CM_STORE, "other.dae", model.chars, "manifest.xml", "<dae_root>model.dae</dae_root>");
    assert_refused(refuse_text(&lost, NULL), SKEL_ERROR_FILE, "\"model.dae\", which is not in the archive");
    text_free(&model);
    text_free(&part);
}

/* LeakSanitizer sees any archive, entry or folder that a failure leaves open. */
TEST(memory_can_run_out_while_archives_and_folders_are_open) {
    dae packed = textured("packed.png"), loose = textured("LOOSE.png");
    text model = dae_finish(&packed),
         archive = ZIPPED(ZIP_CM_DEFLATE, "model.dae", model.chars, "packed.png", "pixels");
    save_dae("model.dae", &loose);
    save_bytes("loose.png", "pixels", 6);
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        skel_asset *asset = NULL;
        ration left;
        for (int allowance = 0; !asset; allowance++) {
            skel_error error;
            left = (ration){allowance, 0};
            asset = skel_import(is_packed ? "made.zae" : "model.dae", OPTIONS(.allocator = rationed(&left)), &error);
            assert_int_equal(error.code, left.blocks_left < 0 ? SKEL_ERROR_MEMORY : SKEL_ERROR_NONE);
        }
        assert_true(skel_asset_image(asset, 0).path || skel_asset_image(asset, 0).bytes);
        skel_asset_free(asset);
    }
    text_free(&model);
    text_free(&archive);
}

static char *find_bytes(const text *in, const char *bytes) {
    char *at = in->chars;
    while (memcmp(at, bytes, strlen(bytes)) != 0) at++;
    return at;
}

TEST(a_damaged_image_in_an_archive_is_only_a_warning) {
    dae file = textured("a.png");
    text model = dae_finish(&file),
         archive = ZIPPED(ZIP_CM_STORE, "model.dae", model.chars, "a.png", "pixels and more pixels");
    *find_bytes(&archive, "more pixels") = 'M';
    assert_null(skel_asset_image(load_text(&archive, NULL)->asset, 0).bytes);
    assert_warned("a.png");
    text_free(&model);
}

TEST(a_damaged_archive_is_refused) {
    text model = sample_file(), archive = ZIPPED(ZIP_CM_STORE, "notes.txt", "no model");
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_FORMAT, "holds no glTF, VRM, FBX, BVH or COLLADA file");
    archive = ZIPPED(ZIP_CM_STORE, "model.dae", model.chars);
    *find_bytes(&archive, "0.25") = '1';
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_FILE, "test.dae/model.dae: error: reading failed");
    archive = ZIPPED(ZIP_CM_STORE, "model.dae", "<html/>");
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_FORMAT, "test.dae/model.dae:1:");

    archive = ZIPPED(ZIP_CM_DEFLATE, "model.dae", model.chars);
    for (size_t length = 0; length < archive.length; length += 7) {
        skel_error error;
        assert_null(skel_import_memory("test.zae", archive.chars, length, NULL, &error));
        assert_int_equal(error.code, SKEL_ERROR_FORMAT);
    }
    text_free(&archive);
    text_free(&model);
}

/* Overwrites the unpacked size in the first entry's two headers. */
static void claim_size(text *archive, uint32_t size) {
    char *fields[] = {archive->chars + 22, find_bytes(archive, "PK\1\2") + 24};
    for (int i = 0; i < 8; i++) fields[i / 4][i % 4] = (char)(size >> 8 * (i % 4));
}

TEST(an_archive_bomb_is_refused_whatever_size_it_claims) {
    text bomb = {0};
    text_add(&bomb, "<COLLADA>%*s</COLLADA>", 1 << 20, "");
    text archive = ZIPPED(ZIP_CM_DEFLATE, "model.dae", bomb.chars);
    claim_size(&archive, 3000000000u);
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_LIMIT, "unpacks to more than the limit of 2 GiB");
    archive = ZIPPED(ZIP_CM_DEFLATE, "model.dae", bomb.chars);
    claim_size(&archive, 1900000000u);
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_LIMIT, "the limit of 100 times its size");
    archive = ZIPPED(ZIP_CM_DEFLATE, "model.dae", bomb.chars);
    claim_size(&archive, 100);
    assert_refused(refuse_text(&archive, NULL), SKEL_ERROR_FILE, "of 100 bytes");
    text_free(&bomb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(texture_paths_are_found_as_exporters_write_them),
        test_in_folder(images_are_only_regular_files_under_the_parent_folder),
        test_in_folder(the_user_can_name_further_image_folders),
        test_in_folder(a_linked_document_has_its_own_units_and_folder),
        test_in_folder(documents_are_only_under_the_model_s_own_folder),
        test_in_folder(a_cycle_through_two_documents_is_refused),
        test_in_folder(a_missing_file_a_folder_and_a_huge_file_are_refused),
        test_in_folder(an_archive_holds_its_documents_and_images),
        test_in_folder(memory_can_run_out_while_archives_and_folders_are_open),
        test_in_folder(a_damaged_image_in_an_archive_is_only_a_warning),
        test_in_folder(a_damaged_archive_is_refused),
        test_in_folder(an_archive_bomb_is_refused_whatever_size_it_claims),
        test_in_folder(a_namesake_stands_in_only_for_a_missing_image_and_with_a_warning),
        test_in_folder(hidden_folders_above_the_model_are_not_searched),
        test_in_folder(of_a_home_folder_only_the_texture_folders_are_searched),
        test_in_folder(the_usual_home_folders_are_known_without_the_environment),
        test_in_folder(a_namesake_never_stands_in_for_a_document),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
