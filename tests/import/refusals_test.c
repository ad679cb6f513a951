/* Bad input and the limits: each gets an error that names the file, the line, the element and the cause. */
#include "support/loaded.h"

#include <stdio.h>

TEST(damage_is_refused_with_its_line_and_cause) {
    static const struct {
        const char *old, *with;
        int lines_on; /* from the edit to the element at fault */
        skel_error_code code;
        const char *message;
    } cases[] = {
        {"</phong>", "</blinn>", 0, SKEL_ERROR_FORMAT, "broken XML inside <phong>"},
        {"<COLLADA ", "<svg ", 0, SKEL_ERROR_FORMAT, "the root element is <svg>, not <COLLADA>"},
        {"id='knee'", "id='&knee;'", 0, SKEL_ERROR_FORMAT, "knee"},
        {">0 0 1<", ">0 0<", 0, SKEL_ERROR_DATA, "<translate> has 2 numbers, but needs 3"},
        {">0 0 1<", ">0 0 one<", 0, SKEL_ERROR_DATA, "<translate> has \"one\", which is not a number"},
        {">0 0 1<", ">0,0,1<", 0, SKEL_ERROR_DATA, "must be separated by spaces"},
        {">0 0 1<", ">0 0 -1.#IND00<", 0, SKEL_ERROR_DATA, "<translate> has a number that is not finite"},
        {">0 0 1<", ">0 0 1e39<", 0, SKEL_ERROR_DATA, "<translate> has a number that is not finite"},
        {">0 0 1<", ">0 0 1e30<", 0, SKEL_ERROR_DATA, "error: node \"hip\" is too large or too far away"},
        {"3 3 0 1 1 0", "3 3 0 1 INF 0", 0, SKEL_ERROR_DATA,
         "<float_array> of \"corners\" has a number that is huge or not finite, at vertex 3"},
        {"3 3 0 1 1 0", "3 3 0 1 1x 0", 0, SKEL_ERROR_DATA, "<float_array> has \"1x\""},
        {"0 1 2 3 4<", "0 1 2 3 5<", 0, SKEL_ERROR_DATA, "<p> of <polylist> uses vertex 5, but the mesh has 5"},
        {"0 1 2 3 4<", "0 1 2 3 -1<", 0, SKEL_ERROR_DATA, "uses vertex -1"},
        {"0 1 2 3 4<", "0 1 2 3 4294967296<", 0, SKEL_ERROR_DATA,
         "<p> has \"4294967296\", which is not a whole number"},
        {"<p>0 1 2 </p>", "<p>0 1</p>", 0, SKEL_ERROR_DATA, "<p> of <triangles> has 2 indices"},
        {"<vcount>5<", "<vcount>2000000000<", 0, SKEL_ERROR_DATA, "<vcount> gives polygon 0 2000000000 corners"},
        {"<vcount>5<", "<vcount>-5<", 0, SKEL_ERROR_DATA, "<vcount> gives polygon 0 -5 corners"},
        {"'VERTEX' source='#points'", "'OTHER' source='#points'", 0, SKEL_ERROR_DATA, "<polylist> has no <input>"},
        {"#points' offset='0'", "#points' offset='4000000000'", 0, SKEL_ERROR_DATA,
         "<input> has offset=\"4000000000\""},
        {"polylist count='1'", "polylist count='-1'", 0, SKEL_ERROR_DATA, "<polylist> has count=\"-1\""},
        {"count='15'", "count='99999999999999999999'", 0, SKEL_ERROR_DATA,
         "<float_array> has count=\"99999999999999999999\""},
        {"count='5' stride", "count='2000000000' stride", 0, SKEL_ERROR_DATA, "<accessor> has count=\"2000000000\""},
        {"<v>0 0", "<v>70 0", 0, SKEL_ERROR_DATA, "<v> uses joint 70, but the skin has 2"},
        {"<v>0 0", "<v>-2 0", 0, SKEL_ERROR_DATA, "<v> uses joint -2"},
        {"<v>0 0", "<v>0 2", 0, SKEL_ERROR_DATA, "<v> uses weight 2, but the skin has 2"},
        {"<vcount>1 2 1", "<vcount>1 2 2000000000", 0, SKEL_ERROR_DATA,
         "<vcount> gives vertex 2 2000000000 influences"},
        {"count='2' stride='16'", "count='1' stride='16'", -1, SKEL_ERROR_DATA,
         "has 1 inverse bind matrices, but the skin has 2"},
        {"count='32'>1", "count='32'>NaN", 0, SKEL_ERROR_DATA, "not finite, for joint \"hip\""},
        {"1 0.0 0 0 0 1<", "1<", 0, SKEL_ERROR_DATA, "<bind_shape_matrix> has 11 numbers, but needs 16"},
        {"<morph source='#body'>", "<morph source='#face'>", 0, SKEL_ERROR_DATA,
         "<controller> \"face\" is its own source"},
        {"url='#prop'", "url='#hip'", 0, SKEL_ERROR_DATA, "<instance_node> makes <node> \"hip\" contain itself"},
        {"<library_animation_clips>", "<library_animation_clips><animation_clip id='c' end='1e30'/>", 0,
         SKEL_ERROR_DATA, "<animation_clip> \"c\" starts or ends"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        text whole = sample_file(), start = {0};
        const int line = text_replace(&whole, cases[i].old, cases[i].with) + cases[i].lines_on;
        const skel_error error = refuse_text(&whole, NULL);
        assert_refused(error, cases[i].code, cases[i].message);
        text_add(&start, "test.dae:%d: error: ", line);
        assert_contains(error.message, start.chars);
        assert_int_equal(error.line, line);
        text_free(&start);
    }
}

TEST(counts_that_are_merely_wrong_are_warnings) {
    static const char *const cases[][3] = {
        {"count='15'", "count='16'", "<float_array> has count=\"16\", but data for 15"},
        {"count='5' stride", "count='6' stride", "<accessor> has count=\"6\", but data for 5"},
        {"polylist count='1'", "polylist count='2'", "<polylist> has count=\"2\", but data for 1"},
        {"0 1 2 3 4<", "0 1 2 3 4 0<", "<p> has 1 corners that <vcount> does not"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text whole = sample_file();
        text_replace(&whole, cases[i][0], cases[i][1]);
        assert_near(posed_area(load_text(&whole, NULL)), 6 * 0.25, 1e-5);
        assert_warned(cases[i][2]);
    }
}

TEST(an_empty_file_and_one_of_another_format_are_refused) {
    skel_error error;
    assert_null(skel_import_memory("test.dae", NULL, 0, NULL, &error));
    assert_refused(error, SKEL_ERROR_FORMAT, "test.dae: error: the file is empty");
    assert_null(skel_import_memory("test.dae", "v 0 0 0\nv 1 0 0\n", 16, NULL, &error));
    assert_refused(error, SKEL_ERROR_FORMAT, "it looks like an OBJ file");
    assert_null(skel_import_memory("test.dae", "<", 1, NULL, NULL));
}

TEST(a_file_that_is_no_xml_is_not_refused_in_colladas_words) {
    const char *const cases[][2] = {{"hello", "or its start is damaged"},
                                    {"\1lTF\2", "or its start is damaged"},
                                    {"[1, 2]", "or its start is damaged"},
                                    {"\n<!DOCTYPE html><html></html>", "it looks like a web page"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        skel_error error;
        assert_null(skel_import_memory("hero.glb", cases[i][0], strlen(cases[i][0]), NULL, &error));
        assert_refused(error, SKEL_ERROR_FORMAT, cases[i][1]);
        assert_null(strchr(error.message, '<'));
    }
}

TEST(a_file_cut_at_any_length_is_refused) {
    text whole = sample_file();
    const size_t body = (size_t)(strstr(whole.chars, "<asset>") - whole.chars);
    for (size_t length = 1; length + 1 < whole.length; length += length < 300 || length + 50 > whole.length ? 1 : 11) {
        skel_error error;
        assert_null(skel_import_memory("test.dae", whole.chars, length, NULL, &error));
        assert_refused(error, SKEL_ERROR_FORMAT, length >= body ? "the file is cut short" : "test.dae");
    }
    text_free(&whole);
}

TEST(messages_hold_no_control_characters_and_no_broken_utf8) {
    for (int shift = 0; shift < 2; shift++) {
        dae file = {0};
        text_add(&file.nodes, "<node><translate>%s", shift ? "x" : "");
        for (int i = 0; i < 30; i++) text_add(&file.nodes, "\xc3\xa9");
        text_add(&file.nodes, "</translate></node>");
        assert_null(strstr(dae_refusal(&file, NULL).message, "\xc3\""));
    }
    dae file = {0};
    text_add(&file.nodes, "<node><instance_light url='#a&#10;b&#155;c'/></node>");
    load_dae(&file, NULL);
    assert_warned("\"#a?b??c\"");
}

TEST(a_clip_that_would_overflow_a_float_is_refused) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n'><scale sid='s'>1 1 1</scale></node>");
    dae_add_channel(&file, (dae_channel){.target = "n/s.X", "0 1", "1 3e38"});
    assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_DATA, "makes node \"n\" too large");
}

TEST(a_tiny_joint_does_not_hide_an_overflow_below_it) {
    dae file = {0};
    text_add(&file.nodes, "<node id='n' type='JOINT'><scale>1e-30 1e-30 1e-30</scale><node><scale>1e30 1 1</scale>"
                          "<node><scale>1e15 1 1</scale></node></node></node>");
    assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_DATA, "error: node \"n\" carries something too large");
}

TEST(entities_are_never_expanded) {
    static const char *const subsets[] = {"<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;&a;&a;'>",
                                          "<!ENTITY b SYSTEM 'other.txt'>", "<!ENTITY % b '<!-- -->'>%b;",
                                          "<!ATTLIST COLLADA b CDATA 'default'>"};
    for (size_t i = 0; i < COUNT(subsets); i++) {
        text whole = {0};
        text_add(&whole, "<!DOCTYPE COLLADA [%s]><COLLADA>&b;</COLLADA>", subsets[i]);
        assert_refused(refuse_text(&whole, NULL), SKEL_ERROR_LIMIT, "never expanded");
    }
}

TEST(elements_nest_1024_deep_and_no_more) {
    for (int depth = 1024; depth <= 1025; depth++) {
        dae file = {0};
        /* Three elements surround the nodes, and the last of them holds one more. */
        for (int i = 0; i < depth - 4; i++) text_add(&file.nodes, "<node id='n%d'><translate>1 0 0</translate>", i);
        for (int i = 0; i < depth - 4; i++) text_add(&file.nodes, "</node>");
        if (depth == 1024)
            assert_origin(load_dae(&file, NULL), "n1019", 1020, 0, 0);
        else
            assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_LIMIT, "limit of 1024");
    }
}

/* Each level holds `width` copies of the next. */
static dae instanced_levels(int levels, int width, const char *last) {
    dae file = {0};
    text_add(&file.nodes, "<node><instance_node url='#n0'/></node>");
    text_add(&file.libraries, "<library_nodes>");
    for (int i = 0; i < levels; i++) {
        text_add(&file.libraries, "<node id='n%d'><translate>1 0 0</translate>", i);
        for (int k = 0; k < width; k++) text_add(&file.libraries, "<instance_node url='#n%d'/>", i + 1);
        text_add(&file.libraries, "</node>");
    }
    text_add(&file.libraries, "<node id='n%d' name='last'>%s</node></library_nodes>", levels, last);
    return file;
}

TEST(instancing_may_go_deep_but_not_past_a_million_nodes) {
    dae file = instanced_levels(5000, 1, "");
    assert_origin(load_dae(&file, NULL), "last", 5000, 0, 0);
    file = instanced_levels(60, 2, "");
    assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_LIMIT, "limit of a million nodes");
    file = instanced_levels(18, 2, "<instance_light/><instance_light/><instance_light/><instance_light/>");
    assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_LIMIT, "limit of a million meshes, lights and cameras");
    text stack = {0};
    for (int i = 0; i < 100; i++) text_add(&stack, "<scale>1 1 1</scale>");
    file = instanced_levels(18, 2, stack.chars);
    assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_LIMIT, "limit of 16 million transforms");
    text_free(&stack);
}

TEST(channels_on_a_long_chain_need_little_memory) {
    dae file = {0};
    for (int i = 0; i < 1000; i++) {
        char target[32];
        snprintf(target, sizeof target, "n%d/t%d.X", i, i);
        text_add(&file.nodes, "<node id='n%d'><translate sid='t%d'>0 0 0</translate>", i, i);
        dae_add_channel(&file, (dae_channel){.target = target, "0", "1"});
    }
    for (int i = 0; i < 1000; i++) text_add(&file.nodes, "</node>");
    assert_int_equal(skel_asset_clip_count(load_dae(&file, OPTIONS(.memory_limit = 12 << 20))->asset), 1);
}

TEST(endless_repeats_and_turns_run_into_a_limit) {
    static const dae_channel channels[] = {
        {"n/r.ANGLE", "0 1e-6", "0 1", .sampler_attributes = "post_behavior='CYCLE'"},
        {"n/r.ANGLE", "0 1", "0 1e30", .sampler_attributes = NULL},
        {"n/r.ANGLE", "0 1", "0 5e9", .sampler_attributes = NULL}};
    for (size_t i = 0; i < COUNT(channels); i++) {
        dae file = {0};
        text_add(&file.nodes, "<node id='n'><rotate sid='r'>0 0 1 0</rotate></node>");
        dae_add_channel(&file, channels[i]);
        text_add(&file.clips, "<animation_clip end='1e8'><instance_animation url='#animation0'/></animation_clip>");
        assert_refused(dae_refusal(&file, NULL), SKEL_ERROR_LIMIT, i ? "limit of 250000 turns" : "memory limit");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused_with_its_line_and_cause),
        cmocka_unit_test(counts_that_are_merely_wrong_are_warnings),
        cmocka_unit_test(an_empty_file_and_one_of_another_format_are_refused),
        cmocka_unit_test(a_file_that_is_no_xml_is_not_refused_in_colladas_words),
        cmocka_unit_test(a_file_cut_at_any_length_is_refused),
        cmocka_unit_test(messages_hold_no_control_characters_and_no_broken_utf8),
        cmocka_unit_test(a_clip_that_would_overflow_a_float_is_refused),
        cmocka_unit_test(a_tiny_joint_does_not_hide_an_overflow_below_it),
        cmocka_unit_test(entities_are_never_expanded),
        cmocka_unit_test(elements_nest_1024_deep_and_no_more),
        cmocka_unit_test(instancing_may_go_deep_but_not_past_a_million_nodes),
        cmocka_unit_test(channels_on_a_long_chain_need_little_memory),
        cmocka_unit_test(endless_repeats_and_turns_run_into_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
