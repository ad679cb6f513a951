/* Where a glTF file's bytes come from, what it is refused for, and how formats are told apart. */
#include "support/folder.h"
#include "support/gltf.h"

#define MEMBERS                                                                                                        \
    "'nodes':[{'name':'a','mesh':0,'skin':0,'children':[1]},{}],'skins':[{'joints':[1]}],'meshes':[{'primitives':[{'"  \
    "attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':3},'indices':1,'material':0}]}],'materials':[{}]"

static gltf triangle(void) {
    gltf file = {0};
    gltf_floats(&file, 3, "0 0 0  2 0 0  0 2 0");
    gltf_numbers(&file, UNSIGNED_BYTE, 1, "0 1 2", "");
    gltf_numbers(&file, UNSIGNED_BYTE, 4, "0 1 0 0  0 0 0 0  0 0 0 0", "");
    gltf_floats(&file, 4, "1 0 0 0  1 0 0 0  1 0 0 0");
    return file;
}

/* Saves the buffer as "model/the data.bin", and the JSON, with one change, as "model/model.dae". */
static void save_triangle(const char *uri, const char *old, const char *with) {
    gltf file = triangle();
    save_bytes("model/the data.bin", file.buffer.chars, file.buffer.length);
    text json = gltf_json(&file, uri, MEMBERS);
    if (old) text_replace(&json, old, with);
    save_bytes("model/model.dae", json.chars, json.length);
    text_free(&json);
}

TEST(a_buffer_is_a_file_beside_the_model_whatever_the_model_is_called) {
    save_triangle("the%20data.bin", "{", "\xef\xbb\xbf \n{");
    assert_near(posed_area(load_path("model/model.dae", NULL)), 2, 1e-6);
    assert_no_warning();
}

TEST(a_buffer_is_a_data_uri_with_or_without_escapes) {
    static const char *const uris[] = {"data:application/gltf-buffer;base64,AAEA/wABAAAB",
                                       "data:;base64,AAEA\\/wABAAAB"};
    for (size_t i = 0; i < COUNT(uris); i++) {
        gltf file = {0};
        gltf_numbers(&file, UNSIGNED_BYTE, 3, "0 0 0  0 0 0  0 0 0", "");
        text json =
            gltf_json(&file, uris[i], "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]");
        posed *now = load_text(&json, NULL);
        assert_vertex(now, 0, 1, 0);
        assert_vertex(now, 255, 0, 1);
        assert_vertex(now, 0, 0, 1);
    }
}

TEST(a_buffer_outside_the_models_folder_is_not_read) {
    gltf file = triangle();
    save_bytes("outside.bin", file.buffer.chars, file.buffer.length);
    text unused = gltf_json(&file, NULL, MEMBERS);
    text_free(&unused);
    save_triangle("../outside.bin", NULL, NULL);
    assert_refused(refuse_path("model/model.dae", NULL), SKEL_ERROR_FILE, "buffers[0] is the file \"../outside.bin\"");
}

TEST(no_namesake_or_hidden_file_serves_as_a_buffer) {
    static const char *const uris[] = {"../other/the data.bin", "gone/the data.bin", "C:/the data.bin", ".env"};
    save_bytes("model/.env", (char[256]){0}, 256);
    for (size_t i = 0; i < COUNT(uris); i++) {
        save_triangle(uris[i], NULL, NULL);
        assert_refused(refuse_path("model/model.dae", NULL), SKEL_ERROR_FILE, uris[i]);
    }
}

TEST(a_missing_or_damaged_image_is_only_a_warning) {
    static const char *const images[] = {"\"uri\":\"gone.png\"", "\"uri\":\"data:;base64,!!!!\"", "\"bufferView\":9"};
    for (size_t i = 0; i < COUNT(images); i++) {
        text with = {0};
        text_add(&with,
                 "\"images\":[{%s}],\"textures\":[{\"source\":0}],\"materials\":[{\"emissiveTexture\":{\"index\":0}}]",
                 images[i]);
        save_triangle("the data.bin", "\"materials\":[{}]", with.chars);
        text_free(&with);
        assert_near(posed_area(load_path("model/model.dae", NULL)), 2, 1e-6);
        assert_warned("was not found, or is damaged");
    }
}

TEST(faults_are_refused_by_name) {
    static const struct {
        const char *old, *with;
        skel_error_code code;
        const char *message;
    } faults[] = {
        {"\"2.0\"", "\"1.0\"", SKEL_ERROR_FORMAT, "this is glTF 1.0; export glTF 2.0 instead"},
        {"\"asset\"", "\"other\"", SKEL_ERROR_FORMAT, "this is JSON, but not glTF"},
        {"\"accessors\":", "\"accessors\"", SKEL_ERROR_FORMAT, "model.dae:4: error: broken JSON"},
        {"\"nodes\"", "\"extensionsRequired\":[\"KHR_gaussian_splatting\"],\"nodes\"", SKEL_ERROR_FORMAT,
         "requires the extension KHR_gaussian_splatting"},
        {"\"count\":3", "\"count\":4000000000", SKEL_ERROR_DATA,
         "accessors[0] has a count of 4000000000, but its buffer view has room for 3"},
        {"\"count\":3", "\"count\":-1", SKEL_ERROR_DATA, "accessors[0] has a \"count\" that is not a whole number"},
        {"\"bufferView\":0,\"componentType\":5126,\"count\":3", "\"componentType\":5126,\"count\":9000000",
         SKEL_ERROR_DATA, "with no data behind it"},
        {"\"count\":3", "\"count\":2", SKEL_ERROR_DATA, "meshes[0] uses vertex 2, but its POSITION has 2"},
        {"\"byteOffset\":0", "\"byteOffset\":96", SKEL_ERROR_DATA,
         "bufferViews[0] needs 36 bytes from byte 96, but its buffer has 100"},
        {"\"byteOffset\":0", "\"byteStride\":4", SKEL_ERROR_DATA, "elements of 12 bytes, only 4 bytes apart"},
        {"\"name\":\"a\"", "\"name\":\"\xff\"", SKEL_ERROR_FORMAT, "broken JSON: unable to decode byte 0xff"},
        {"\"name\":\"a\"", "\"name\":\"a\",\"scale\":[9e17,1,1],\"children\":[1]},{\"scale\":[9,1,1]", SKEL_ERROR_DATA,
         "error: node \"1\" is too large"},
        {"5126", "5124", SKEL_ERROR_DATA, "unknown componentType 5124"},
        {"\"bufferView\":3,\"componentType\":5126", "\"bufferView\":2,\"componentType\":5121", SKEL_ERROR_DATA,
         "meshes[0] uses joint 1, but the skin has 1"},
        {"[1]},{}", "[1]},{\"children\":[0]}", SKEL_ERROR_DATA, "form a circle"},
        {"the data.bin", "data:;base64,AA*A", SKEL_ERROR_DATA, "buffers[0] has a data URI that is not base64"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        save_triangle("the data.bin", faults[i].old, faults[i].with);
        assert_refused(refuse_path("model/model.dae", NULL), faults[i].code, faults[i].message);
    }
}

TEST(what_can_be_repaired_is_a_warning) {
    static const char *const faults[][3] = {
        {"\"material\":0", "\"material\":7", "meshes[0] refers to materials[7]"},
        {"\"name\":\"a\"", "\"scale\":[1,2]", "nodes[0] has a \"scale\" that is not 3 usable numbers"},
        {"\"children\":[1]", "\"children\":[1,1]", "nodes[1] is a child of both"},
        {"\"nodes\"", "\"extensionsUsed\":[\"EXT_\\u001b\"],\"nodes\"", "the extension EXT_? is ignored"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        save_triangle("the data.bin", faults[i][0], faults[i][1]);
        assert_near(posed_area(load_path("model/model.dae", NULL)), 2, 1e-6);
        assert_warned(faults[i][2]);
    }
}

TEST(a_glb_that_is_cut_short_anywhere_is_refused) {
    gltf file = triangle();
    text whole = gltf_glb(&file, MEMBERS);
    for (size_t size = 4; size < whole.length; size++) {
        skel_error error;
        assert_null(skel_import_memory("cut.glb", whole.chars, size, NULL, &error));
        assert_refused(error, SKEL_ERROR_FORMAT, "cut short");
    }
    assert_near(posed_area(load_text(&whole, NULL)), 2, 1e-6);
}

static text with_extras(const char *open, const char *close, int count) {
    text json = {0};
    text_add(&json, "{\"asset\":{\"version\":\"2.0\"},\"extras\":[");
    for (int i = 0; i < 2 * count; i++) text_add(&json, "%s", i < count ? open : close);
    text_add(&json, "]}");
    return json;
}

TEST(nesting_and_the_memory_of_the_json_are_limited) {
    text json = with_extras("[", "]", 1022);
    load_text(&json, NULL);
    json = with_extras("[", "]", 1023);
    assert_refused(refuse_text(&json, NULL), SKEL_ERROR_LIMIT, "nested past the limit of 1024");
    json = with_extras("{},", "", 20000);
    assert_refused(refuse_text(&json, OPTIONS(.memory_limit = 1 << 20)), SKEL_ERROR_LIMIT, "memory limit");
}

TEST(the_last_of_equal_keys_counts_among_any_number_of_members) {
    for (int others = 0; others < 40; others++) {
        text members = {0};
        text_add(&members, "\"name\":\"old\",\"translation\":[9,9,9]");
        for (int i = 0; i < others; i++) text_add(&members, ",\"%c%d\":0", "amnz"[i % 4], i);
        text_add(&members, ",\"translation\":[1,2,3],\"name\":\"new\"");
        save_triangle("the data.bin", "\"name\":\"a\"", members.chars);
        assert_node_at(load_path("model/model.dae", NULL)->asset, 0, "new", 1e-6, 1, 2, 3);
        text_free(&members);
    }
}

TEST(a_whole_number_past_64_bits_is_no_fault) {
    save_triangle("the data.bin", "\"name\":\"a\"", "\"extras\":123456789012345678901234567890");
    assert_near(posed_area(load_path("model/model.dae", NULL)), 2, 1e-6);
}

TEST(a_name_that_looks_like_a_data_uri_stays_as_it_is) {
    static const char *const members[] = {"\"name\" : \"data:;base64,AAAA\"",
                                          "\"extras\":{\"uri\":\"a;\"},\"name\":\"data:;base64,AAAA\"",
                                          "\"uri\" :\n\"data:;base64,\",\"name\":\"data:;base64,AAAA\""};
    for (size_t i = 0; i < COUNT(members); i++) {
        save_triangle("the data.bin", "\"name\":\"a\"", members[i]);
        assert_node_at(load_path("model/model.dae", NULL)->asset, 0, "data:;base64,AAAA", 1e-6, 0, 0, 0);
    }
}

TEST(other_formats_are_named_with_what_to_export) {
    static const char *const files[][2] = {{"BLENDER-v304", "a .blend file"},
                                           {"\x28\xb5\x2f\xfd", "a .blend file"},
                                           {"# cube\nv 0 0 0\n", "an OBJ file"},
                                           {"\nmtllib cube.mtl\n", "an OBJ file"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        skel_error error;
        assert_null(skel_import_memory("model.glb", files[i][0], strlen(files[i][0]), NULL, &error));
        assert_refused(error, SKEL_ERROR_FORMAT, files[i][1]);
        assert_contains(error.message, "glTF 2.0");
    }
    const char one_triangle[84 + 50] = {'E', 'x', 'p', 'o', 'r', 't', [80] = 1};
    skel_error error;
    assert_null(skel_import_memory("model.glb", one_triangle, sizeof one_triangle, NULL, &error));
    assert_refused(error, SKEL_ERROR_FORMAT, "an STL file");
}

TEST(a_gltf_file_gives_its_clips_to_a_collada_model) {
    gltf clips = {0};
    gltf_floats(&clips, 1, "0 1");
    gltf_floats(&clips, 3, "0 0 0  0 4 0");
    save_glb("hop.glb", &clips,
             "'nodes':[{'name':'hip'}],'animations':[{'name':'hop','samplers':[{'input':0,'output'"
             ":1}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    dae model = {0};
    text_add(&model.nodes, "<node name='hip' type='JOINT'/>");
    posed *now = load_dae(&model, OPTIONS(.clip_files = (const char *[]){"hop.glb"}, .clip_file_count = 1));
    assert_non_null(skel_asset_find_clip(now->asset, "hop"));
    assert_node_at(now->asset, 0.5, "hip", 1e-3, 0, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_buffer_is_a_file_beside_the_model_whatever_the_model_is_called),
        test_in_folder(a_buffer_is_a_data_uri_with_or_without_escapes),
        test_in_folder(a_buffer_outside_the_models_folder_is_not_read),
        test_in_folder(a_missing_or_damaged_image_is_only_a_warning),
        test_in_folder(faults_are_refused_by_name),
        test_in_folder(what_can_be_repaired_is_a_warning),
        test_in_folder(a_glb_that_is_cut_short_anywhere_is_refused),
        test_in_folder(nesting_and_the_memory_of_the_json_are_limited),
        test_in_folder(the_last_of_equal_keys_counts_among_any_number_of_members),
        test_in_folder(a_whole_number_past_64_bits_is_no_fault),
        test_in_folder(a_name_that_looks_like_a_data_uri_stays_as_it_is),
        test_in_folder(other_formats_are_named_with_what_to_export),
        test_in_folder(a_gltf_file_gives_its_clips_to_a_collada_model),
        test_in_folder(no_namesake_or_hidden_file_serves_as_a_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
