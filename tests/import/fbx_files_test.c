/* The forms in which FBX files come, those that are refused, and what a conversion keeps. */
#include "support/converted.h"
#include "support/fbx.h"

#define PUPPET FIXTURES "/puppet/puppet.fbx"

static text baked_bytes(text *file) {
    const skel_asset *asset = load_text(file, NULL)->asset;
    text copy = {0};
    text_add_bytes(&copy, skel_asset_bytes(asset), skel_asset_size(asset));
    return copy;
}

TEST(ascii_gives_the_same_asset_however_it_was_saved) {
    text clean = read_file(PUPPET), saved[5] = {{0}};
    text_add(&saved[0], "\xef\xbb\xbf\n\n");
    text_add(&saved[3], "\xff\xfe");
    text_add(&saved[4], "\xfe\xff");
    for (const char *c = clean.chars; *c; c++) {
        text_add(&saved[0], "%c", *c);
        text_add(&saved[1], *c == '\n' ? "\r%c" : "%c", *c);
        text_add(&saved[2], "%c", *c == '\n' ? '\r' : *c);
        text_add_bytes(&saved[3], (char[]){*c, 0}, 2);
        text_add_bytes(&saved[4], (char[]){0, *c}, 2);
    }
    text expected = baked_bytes(&clean);
    assert_no_warning();
    for (size_t i = 0; i < COUNT(saved); i++) {
        text found = baked_bytes(&saved[i]);
        assert_int_equal(found.length, expected.length);
        assert_memory_equal(found.chars, expected.chars, expected.length);
        text_free(&found);
    }
    text_free(&expected);
}

TEST(ascii_may_have_escapes_comments_and_leading_commas) {
    fbx file = {0};
    const int node = fbx_node(&file, "&quot;a&quot; & b", 0, "");
    fbx_object(&file, "Geometry", "", "Mesh", node, "",
               "Vertices: *9 {\n a: 0,0,0\n,1e0,0,0, ; a comment, 7\n+0,.1E1,-0\n} PolygonVertexIndex: *3 {a: 0,1,-3}");
    const posed *now = load_fbx(&file, NULL);
    assert_string_equal(skel_skeleton_node(now->skeleton, 0).name, "\"a\" & b");
    assert_vertex(now, 0, 1, 0);
}

TEST(faults_in_ascii_are_refused_by_line) {
    static const char *const cases[][3] = {
        {"Vertices: *18 {\n\t\t\ta: 0,0", "Vertices: *18 {\n\t\t\ta: 0,x", "Vertices has \"x,0,3"},
        {"Vertices: *18", "Vertices: *19", "claims 19 numbers, but has 18"},
        {"Normals: *6 {\n\t\t\t\ta: 0,", "Normals: *6 {\n\t\t\t\ta: 0,0,", "decimal commas"},
        {"\"A+\",0,0,10.5", "\"A+\",0,0,0,0,10,5", "decimal commas"},
        {"Vertices: *18", "Vertices: *x", "does not start as `*COUNT {`"},
        {"Connections: {", "} Connections: {", "this } closes nothing"},
        {"Connections: {", "Connections {", "expected a name and a colon, but found \"Connections\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text file = read_file(PUPPET);
        const int line = text_replace(&file, cases[i][0], cases[i][1]);
        const skel_error error = refuse_text(&file, NULL);
        assert_contains(error.message, cases[i][2]);
        assert_int_equal(error.line, line);
    }
}

TEST(older_versions_are_refused_by_name) {
    text file = read_file(PUPPET);
    text_replace(&file, "FBXVersion: 7400", "FBXVersion: 6100");
    assert_refused(refuse_text(&file, NULL), SKEL_ERROR_FORMAT, "this is FBX 6.1, and libskel reads FBX 7");
    file = read_file(PUPPET);
    file = fbx_in_form(&file, (fbx_form){.version = 5800});
    assert_refused(refuse_text(&file, NULL), SKEL_ERROR_FORMAT, "this is FBX 5.8");
}

/* With so little memory, it can only be refused for the right reason if nothing was taken for the numbers. */
static skel_error refuse_vertices(const char *array, fbx_form form) {
    fbx file = {0};
    fbx_object(&file, "Geometry", "", "Mesh", fbx_node(&file, "a", 0, ""), "", array);
    text whole = fbx_finish(&file);
    whole = fbx_in_form(&whole, form);
    return refuse_text(&whole, OPTIONS(.memory_limit = 2 << 20));
}

TEST(absurd_counts_are_refused_before_memory_is_taken) {
    for (int form = 0; next_form(&form);)
        assert_refused(refuse_vertices("Vertices: *4000000000 {a: 1,2,3}", current_form), SKEL_ERROR_DATA,
                       "claims 4000000000 numbers, which its");
    current_form = (fbx_form){0};
    assert_refused(refuse_vertices("Vertices: *6 {a: 1,2,3}", (fbx_form){7400, true, false}), SKEL_ERROR_DATA,
                   "does not unpack to its 6 numbers");
}

TEST(an_inflate_bomb_is_refused_before_it_is_unpacked) {
    text zeros = {0};
    text_add(&zeros, "Vertices: *9000000 {a: ");
    for (int i = 0; i < 9000000 / 8; i++) text_add_bytes(&zeros, "0,0,0,0,0,0,0,0,", 16);
    text_add(&zeros, "}");
    assert_refused(refuse_vertices(zeros.chars, (fbx_form){7500, true, false}), SKEL_ERROR_LIMIT, "100 times its size");
    text_free(&zeros);
}

TEST(records_nested_too_deep_are_refused) {
    for (int form = 0; next_form(&form);) {
        fbx file = {0};
        for (int i = 0; i < 2 * 1100; i++) text_add(&file.takes, i < 1100 ? "a: {" : "}");
        assert_refused(refuse_fbx(&file), SKEL_ERROR_LIMIT, "is nested past the limit of 1024");
    }
    current_form = (fbx_form){0};
}

TEST(a_conversion_keeps_the_credit_and_user_properties_and_names_what_it_loses) {
    const converted *result = convert_path(PUPPET, NULL, NULL);
    assert_near(result->file->error, 0, 2e-4);
    assert_string_equal(string_at(result->json, "asset/extras/author"), "The libskel authors");
    assert_string_equal(string_at(result->json, "asset/extras/title"), "Puppet");
    size_t i;
    const json_t *node, *hip = NULL;
    json_array_foreach(value_at(result->json, "nodes"), i, node) {
        if (strcmp(string_at(node, "name"), "hip") == 0) hip = node;
    }
    assert_string_equal(string_at(hip, "extras/note"), "left-handed");
    assert_near(number_at(hip, "extras/grip"), 0.5, 0);
    assert_contains(result->warnings.chars, "the curves of these user properties are lost: \"grip\"");
    assert_string_equal(string_at(result->json, "images/0/mimeType"), "image/png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_gives_the_same_asset_however_it_was_saved),
        cmocka_unit_test(ascii_may_have_escapes_comments_and_leading_commas),
        cmocka_unit_test(faults_in_ascii_are_refused_by_line),
        cmocka_unit_test(older_versions_are_refused_by_name),
        cmocka_unit_test(absurd_counts_are_refused_before_memory_is_taken),
        cmocka_unit_test(an_inflate_bomb_is_refused_before_it_is_unpacked),
        cmocka_unit_test(records_nested_too_deep_are_refused),
        test_in_folder(a_conversion_keeps_the_credit_and_user_properties_and_names_what_it_loses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
