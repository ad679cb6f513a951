/* Encodings, the forms that XML allows, and numbers. */
#include "support/loaded.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>

static text named_in(const char *encoding, const char *name) {
    text whole = {0};
    text_add(&whole,
             "<?xml version='1.0' encoding='%s'?>\r\n<COLLADA>\r\n<library_visual_scenes><visual_scene>\r\n"
             "<node name='%s'><translate>1.5\r\n2\t3</translate>\r\n<instance_light url='#gone'/></node>"
             "</visual_scene></library_visual_scenes></COLLADA>",
             encoding, name);
    return whole;
}

static void assert_reads_cafe(text *whole, const char *warning) {
    assert_origin(load_text(whole, NULL), "caf\xc3\xa9", 1.5, 2, 3);
    assert_warned(warning);
}

TEST(names_come_out_in_utf8_and_lines_are_counted) {
    static const char *const cases[][4] = {{"", "utf-8", "caf\xc3\xa9", "test.dae:6: "},
                                           {"", "US-ASCII", "caf&#233;", "test.dae:6: "},
                                           {"\xef\xbb\xbf", "utf-8", "caf\xc3\xa9", "test.dae:6: "},
                                           {"\xef\xbb\xbf\r\n \n", "utf-8", "caf\xc3\xa9", "test.dae:8: "},
                                           {"", "ISO-8859-1", "caf\xe9", "test.dae:6: "},
                                           {"\n", "windows-1252", "caf\xe9", "test.dae:7: "}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text whole = {0}, rest = named_in(cases[i][1], cases[i][2]);
        text_add(&whole, "%s%s", cases[i][0], rest.chars);
        text_free(&rest);
        assert_reads_cafe(&whole, cases[i][3]);
    }
}

TEST(utf16_is_read_in_both_byte_orders) {
    for (int high = 0; high < 2; high++) {
        text narrow = named_in("UTF-16", "caf\xe9"), whole = {0};
        text_add(&whole, "%s", high ? "\xff\xfe" : "\xfe\xff");
        for (const char *c = narrow.chars; *c; c++) text_add_bytes(&whole, (char[]){0, *c, 0} + high, 2);
        text_free(&narrow);
        assert_reads_cafe(&whole, "test.dae:6: ");
    }
}

TEST(a_fault_near_the_end_is_not_taken_for_a_cut) {
    text file = named_in("ISO-8859-3", "\xa5");
    assert_refused(refuse_text(&file, NULL), SKEL_ERROR_FORMAT, "its bytes do not fit its encoding");
    file = named_in("utf-8", "a");
    text_replace(&file, "</COLLADA>", "</COLLAD>");
    assert_refused(refuse_text(&file, NULL), SKEL_ERROR_FORMAT, "tag mismatch");
}

TEST(bytes_that_do_not_fit_the_encoding_are_refused) {
    text whole = named_in("utf-8", "caf\xe9");
    const skel_error error = refuse_text(&whole, NULL);
    assert_refused(error, SKEL_ERROR_FORMAT, "UTF-8");
    assert_int_equal(error.line, 4);
}

TEST(harmless_xml_changes_nothing) {
    static const char *const edits[][2] = {
        {"<COLLADA ", "<!DOCTYPE COLLADA>\n<?style sheet?><!-- note --><COLLADA "},
        {"2005/11/COLLADASchema' version='1.4.1'", "2008/03/COLLADASchema' version='1.5.0'"},
        {"0 0 0 2 0 0 0 0 2", "0 0 0 <![CDATA[2.]]>0&#32;0<!-- note -->0 0 0 0 &#50;"},
        {"0 0 0 2 0 0 0 0 2", "0, 0, 0, 2, 0, 0, 0, 0, 2"},
        {"<mesh>", "<maker:notes><p>no numbers</p></maker:notes><mesh>"},
        {"</COLLADA>", "</COLLADA> left-overs <"},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        text whole = sample_file();
        text_replace(&whole, edits[i][0], edits[i][1]);
        posed *now = load_text(&whole, NULL);
        posed_skin(now, 1);
        assert_vertex(now, 1, 0.5, 0);
        assert_no_warning();
    }
}

TEST(decimal_commas_count_as_points_everywhere) {
    dae file = {0};
    text_add(&file.asset, "<unit meter='0,5'/>");
    dae_triangles(&file, "g", "1,5 0,0 0,0  0 1 0  0 0 1", NULL);
    text_add(&file.nodes, "<node id='n'><translate sid='t'>0 -2,5e1 0</translate><instance_geometry url='#g'/></node>");
    dae_add_channel(&file, (dae_channel){.target = "n/t.Z", "0,5 1,5", "0,0 8,0"});
    text_add(&file.clips, "<animation_clip end='0,75'><instance_animation url='#animation0'/></animation_clip>");
    posed *now = load_dae(&file, NULL);
    play(now, 0, 9);
    assert_vertex(now, 0.75, -12.5, 1);
}

TEST(the_process_locale_does_not_matter) {
    text whole = sample_file();
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "fr_FR.UTF-8")) {
        text_free(&whole);
        skip();
    }
    const posed *now = load_text(&whole, NULL);
    setlocale(LC_ALL, "C");
    assert_origin(now, "hip", 0, 0.5, 0);
}

/* Reads numbers as the red of one vertex each, where nothing scales or limits them. */
static void read_numbers(const text *words, int count, size_t padding, float *out) {
    dae file = {0};
    text_add(&file.geometries, "%*s<geometry id='g'><mesh><source id='p'><float_array>", (int)padding, "");
    for (int i = 0; i < count; i++) text_add(&file.geometries, "%d ", i);
    text_add(&file.geometries,
             "</float_array></source><source id='c'><float_array>%s</float_array></source><vertices id='v'>"
             "<input semantic='POSITION' source='#p'/><input semantic='COLOR' source='#c'/></vertices>"
             "<linestrips><input semantic='VERTEX' source='#v'/><p>",
             words->chars);
    for (int i = 0; i < count; i++) text_add(&file.geometries, "%09d ", i);
    text_add(&file.geometries, "</p></linestrips></mesh></geometry>");
    text_add(&file.nodes, "<node><instance_geometry url='#g'/></node>");
    const skel_mesh_data mesh = load_dae(&file, NULL)->mesh;
    assert_no_warning();
    assert_int_equal(mesh.vertex_count, count);
    for (int i = 0; i < count; i++) out[(int)mesh.positions[3 * i]] = mesh.colors[4 * i];
}

TEST(every_spelling_of_a_float_is_read) {
    text words = {0};
    text_add(
        &words,
        "+1 .5 -5. 1E+2 25e-002 007 0e999999999999 1e-999999999999 3.4028235e38 1.4e-45 "
        "0.000000000000000000000000000000000000000000000000005e50 500000000000000000000000000000000000000000000e-44");
    float found[12];
    read_numbers(&words, COUNT(found), 0, found);
    assert_floats_near(found, 0, 1, 0.5, -5, 100, 0.25, 7, 0, 0, FLT_MAX, 0x1p-149, 0.5, 5);
    text_free(&words);
}

TEST(random_floats_agree_with_strtod) {
    enum { COUNT = 20000 };
    static float expected[COUNT], found[COUNT];
    uint64_t seed = 1;
    text words = {0};
    for (int i = 0; i < COUNT; i++) {
        const double value =
            random_between(&seed, -1, 1) * pow(10, random_between(&seed, i % 2 ? -4 : -44, i % 2 ? 4 : 38));
        const size_t start = words.length;
        const int digits = random_below(&seed, 24);
        text_add(&words, i % 3 == 0 ? "%.*e " : i % 3 == 1 ? "%.*f\n" : "%.*g\t", digits, value);
        expected[i] = (float)strtod(words.chars + start, NULL);
    }
    read_numbers(&words, COUNT, 0, found);
    /* Digits past the eleventh are dropped, which can tip a number that is all but half way between two floats. */
    int tipped = 0;
    for (int i = 0; i < COUNT; i++) {
        assert_true(found[i] == nextafterf(expected[i], found[i]));
        tipped += found[i] != expected[i];
    }
    assert_in_range(tipped, 0, COUNT / 2000);
    text_free(&words);
}

TEST(numbers_survive_being_split_at_any_of_their_bytes) {
    enum { COUNT = 8000, LONGEST_WORD = 12 };
    static float found[COUNT];
    text words = {0};
    for (int i = 0; i < COUNT; i++) text_add(&words, "-%04d.5e+1\r\n", i);
    for (size_t padding = 0; padding < LONGEST_WORD; padding++) {
        read_numbers(&words, COUNT, padding, found);
        for (int i = 0; i < COUNT; i++) assert_near(found[i], -10 * i - 5, 0);
    }
    text_free(&words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_out_in_utf8_and_lines_are_counted),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(a_fault_near_the_end_is_not_taken_for_a_cut),
        cmocka_unit_test(bytes_that_do_not_fit_the_encoding_are_refused),
        cmocka_unit_test(harmless_xml_changes_nothing),
        cmocka_unit_test(decimal_commas_count_as_points_everywhere),
        cmocka_unit_test(the_process_locale_does_not_matter),
        cmocka_unit_test(every_spelling_of_a_float_is_read),
        cmocka_unit_test(random_floats_agree_with_strtod),
        cmocka_unit_test(numbers_survive_being_split_at_any_of_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
