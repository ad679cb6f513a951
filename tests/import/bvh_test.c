/* BVH: its channels, its loose text, and the size that it does not state. */
#include "support/folder.h"
#include "support/loaded.h"

#define AS_WRITTEN OPTIONS(.unit = 1)
#define PUPPET FIXTURES "/puppet/puppet.bvh"

/* A root "hip" with these channels, a joint "knee" without any, and its end. */
static text leg(const char *channels, int frame_count, const char *frames) {
    text file = {0};
    text_add(
        &file,
        "HIERARCHY\nROOT hip\n{\n\tOFFSET 5 6 7\n\tCHANNELS %s\n\tJOINT knee\n\t{\n\t\tOFFSET 1 0 0\n\t\tCHANNELS 0\n"
        "\t\tEnd Site\n\t\t{\n\t\t\tOFFSET 0 2 0\n\t\t}\n\t}\n}\nMOTION\nFrames: %d\nFrame Time: 0.5\n%s",
        channels, frame_count, frames);
    return file;
}

static posed *play_leg(const char *channels, const char *frames) {
    text file = leg(channels, 1, frames);
    posed *now = load_text(&file, AS_WRITTEN);
    play(now, 0, 0);
    return now;
}

TEST(rotations_multiply_from_left_to_right_after_the_position) {
    assert_origin(play_leg("2 Xrotation Zrotation", "90 90"), "knee", 5, 6, 8);
    assert_origin(play_leg("2 Zrotation Xrotation", "90 90"), "knee", 5, 7, 7);
    /* A position replaces the offset, axis by axis. */
    const posed *now = play_leg("4 Xscale Zrotation Xposition Zposition", "3 90 10 30");
    assert_origin(now, "hip", 10, 6, 30);
    assert_origin(now, "knee_End", 8, 9, 30);
    assert_no_warning();
}

TEST(frames_are_a_frame_time_apart_and_the_rest_pose_is_the_offsets) {
    text file = leg("1 Yposition", 3, "0\n2\n8\n");
    posed *now = load_text(&file, OPTIONS(.unit = 2, .up = SKEL_AXIS_Z));
    assert_origin(now, "hip", 10, 14, -12);
    assert_string_equal(skel_clip_name(skel_asset_clip(now->asset, 0)), "test");
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, 0)), 1, 0);
    play(now, 0, 0.75);
    assert_origin(now, "hip", 10, 14, -10);
}

TEST(the_text_may_be_loose) {
    text file = {0};
    text_add(&file, "\xef\xbb\xbf\n Hierarchy\r\nroot rig:left hip  {offset 0 0 0 Channels 2 xPosition\tYPOSITION\r"
                    "End site\n{ OFFSET 0,5 0 1e0}}\nROOT prop\n{\n}\nMotion\nFrames :2\nFrame  "
                    "time:\t.5\n\n1,5\n-2E-1\r\n\n3\t+4");
    posed *now = load_text(&file, AS_WRITTEN);
    play(now, 0, 0);
    assert_origin(now, "rig:left hip_End", 2, -0.2, 1);
    play(now, 0, 0.5);
    assert_origin(now, "rig:left hip", 3, 4, 0);
    assert_origin(now, "prop", 0, 0, 0);
    assert_no_warning();
}

TEST(utf16_is_read) {
    text clean = leg("1 Xposition", 1, "9"), file = {0};
    text_add(&file, "\xff\xfe");
    for (const char *c = clean.chars; *c; c++) text_add_bytes(&file, (char[]){(char)(*c == 'k' ? 0xe9 : *c), 0}, 2);
    text_free(&clean);
    assert_origin(load_text(&file, AS_WRITTEN), "\xc3\xa9nee", 6, 6, 7);
}

TEST(the_rows_count_and_gaps_in_them_are_bridged) {
    text file = leg("2 Xposition Yposition", 2000000000, "1 2\nnan 4\n5 6\n7");
    posed *now = load_text(&file, OPTIONS(.unit = 1, .memory_limit = 1 << 20));
    assert_warned(":17: \"Frames:\" says 2000000000, but there are 3");
    assert_warned(":20: a frame has a number that is not finite");
    assert_warned(":22: the last frame is cut short");
    play(now, 0, 0.5);
    assert_origin(now, "hip", 1, 4, 7);
}

TEST(faults_are_refused_by_line) {
    static const char *const cases[][3] = {
        {"CHANNELS 2", "CHANNELS 2000000000", "claims 2e+09 channels"},
        {"Yposition", "Wposition", "expected a channel, such as Xposition or Zrotation, but found \"Wposition\""},
        {"CHANNELS 0", "CHANNELS 1 Xscale CHANNELS 0", "lists its CHANNELS twice"},
        {"OFFSET 1 0 0", "OFFSET 1 x 0", "the three numbers of an OFFSET"},
        {"JOINT", "BONE", "but found \"BONE\""},
        {"MOTION", "}", "expected MOTION"},
        {"Time: 0.5", "Time: 0", "must be above 0"},
        {"3 4", "3 four", "expected a number of a frame, but found \"four\""},
        {"3 4", "3", "the frame has 1 numbers, but the joints list 2 channels"},
        {"3 4", "3 4 4", "the frame has 3 numbers"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text file = leg("2 Xposition Yposition", 3, "1 2\n3 4\n8 9\n");
        const int line = text_replace(&file, cases[i][0], cases[i][1]);
        const skel_error error = refuse_text(&file, NULL);
        assert_contains(error.message, cases[i][2]);
        assert_int_equal(error.line, line);
    }
}

/* The puppet's skeleton, whose head ends 175 above the ground, with every offset multiplied. */
static text resized_puppet(double factor) {
    text whole = read_file(PUPPET), file = {0};
    const char *end = strstr(whole.chars, "MOTION");
    for (char *c = whole.chars; c < end;) {
        const bool is_offset = c - whole.chars > 6 && strncmp(c - 6, "OFFSET", 6) == 0;
        for (int axis = 0; is_offset && axis < 3; axis++) text_add(&file, " %g", factor * strtod(c, &c));
        text_add(&file, "%c", *c++);
    }
    text_free(&whole);
    return file;
}

TEST(a_person_is_brought_to_a_person_s_size_and_the_user_is_told) {
    const struct {
        double factor, tolerance;
        const char *told;
    } cases[] = {{1, 1e-4, "read as centimetres"},   {0.01, 1e-4, "read as metres"}, {10, 1e-4, "read as millimetres"},
                 {1 / 2.54, 1e-4, "read as inches"}, {0.15, 0.1, "scaled by"},       {700, 0.1, "scaled by"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text file = resized_puppet(cases[i].factor);
        assert_near(point_of(load_text(&file, NULL), "Head_End", 0, 0, 0).xyz[1], 1.75, cases[i].tolerance);
        assert_warned(cases[i].told);
    }
}

/* With no skull, the bones from toe to top would make it under 1.3 m tall. */
TEST(a_person_with_no_head_is_sized_by_the_legs) {
    text file = resized_puppet(0.9);
    text_replace(&file, "OFFSET 0 14.4 0", "OFFSET 0 5 0");
    text_replace(&file, "OFFSET 0 21.6 0", "OFFSET 0 0 0");
    assert_origin(load_text(&file, NULL), "Hips", 0, 0.873, 0);
    assert_warned("read as centimetres");
}

TEST(any_other_skeleton_keeps_its_numbers) {
    text file = resized_puppet(1);
    text_replace(&file, "OFFSET 0 38 0", "OFFSET 0 0 110"); /* as long in the trunk as a horse */
    assert_origin(load_text(&file, NULL), "Hips", 0, 97, 0);
    assert_warned("not a person's");
    file = leg("0", 0, "");
    assert_origin(load_text(&file, NULL), "knee", 6, 6, 7);
}

/* Each bone lies along X, and only the frame stands the body up and lets its limbs hang. */
TEST(a_person_whose_bones_lie_in_one_line_rests_as_in_the_first_frame) {
    static const char limb[] = "JOINT %s\n{ OFFSET %g %g 0 CHANNELS 1 Zrotation JOINT %s2\n{ OFFSET %g 0 0 CHANNELS 0 "
                               "End Site\n{ OFFSET %g 0 0 }}}\n";
    text file = {0};
    text_add(&file, "HIERARCHY ROOT hips\n{ OFFSET 0 1 0 CHANNELS 1 Zrotation\n");
    for (int i = 0; i < 4; i++) {
        const char *name = (const char *[]){"left_leg", "right_leg", "left_arm", "right_arm"}[i];
        if (i == 2) text_add(&file, "JOINT chest\n{ OFFSET 0.4 0 0 CHANNELS 0\n");
        text_add(&file, limb, name, 0.0, i % 2 ? 0.1 : -0.1, name, i < 2 ? 0.45 : 0.3, i < 2 ? 0.45 : 0.3);
    }
    text_add(&file, "End Site\n{ OFFSET 0.3 0 0 }}} MOTION Frames: 1 Frame Time: 1\n90 180 180 180 180\n");
    const posed *now = load_text(&file, AS_WRITTEN);
    assert_origin(now, "chest", 0, 1.4, 0);
    assert_origin(now, "left_leg2_End", 0.1, 0.1, 0);
}

/* An hour at 120 frames a second is 432,000 frames, so a sixtieth of that must fit a sixtieth of the default limit. */
TEST(a_minute_of_a_full_rig_takes_a_sixtieth_of_the_default_memory_limit) {
    enum { JOINTS = 65, FRAMES = 7200 };
    text file = {0};
    text_add(&file, "HIERARCHY\n");
    for (int i = 0; i < JOINTS; i++)
        text_add(&file, "%s j%d\n{ OFFSET 0 0.1 0 CHANNELS 3 Zrotation Xrotation Yrotation\n%s", i ? "JOINT" : "ROOT",
                 i, i && i % 8 == 0 ? "}}}}}}}}\n" : "");
    text_add(&file, "}\nMOTION\nFrames: %d\nFrame Time: 0.008333\n", FRAMES);
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < 3 * JOINTS; i++)
            text_add(&file, "%.4f%c", 40 * sin(frame * (0.05 + i * 0.001)), i + 1 < 3 * JOINTS ? ' ' : '\n');
    save_bytes("minute.bvh", file.chars, file.length);
    text_free(&file);
    const posed *now = load_path("minute.bvh", OPTIONS(.unit = 1, .memory_limit = ((size_t)1 << 31) / 60));
    assert_near(skel_clip_duration(skel_asset_clip(now->asset, 0)), 59.99, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_multiply_from_left_to_right_after_the_position),
        cmocka_unit_test(frames_are_a_frame_time_apart_and_the_rest_pose_is_the_offsets),
        cmocka_unit_test(the_text_may_be_loose),
        cmocka_unit_test(utf16_is_read),
        cmocka_unit_test(the_rows_count_and_gaps_in_them_are_bridged),
        cmocka_unit_test(faults_are_refused_by_line),
        cmocka_unit_test(a_person_is_brought_to_a_person_s_size_and_the_user_is_told),
        cmocka_unit_test(a_person_whose_bones_lie_in_one_line_rests_as_in_the_first_frame),
        cmocka_unit_test(a_person_with_no_head_is_sized_by_the_legs),
        cmocka_unit_test(any_other_skeleton_keeps_its_numbers),
        test_in_folder(a_minute_of_a_full_rig_takes_a_sixtieth_of_the_default_memory_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
