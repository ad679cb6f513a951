/* What `skel pose` and `skel info` print and write. */
#include "shell.h"

#include <jansson.h>

/* The one JSON value that a command prints. It lasts until the next call. */
static json_t *report(const char *command) {
    static json_t *latest;
    json_decref(latest);
    json_error_t error;
    latest = json_loads(expect_success(command).out, JSON_REJECT_DUPLICATES, &error);
    if (!latest) fail_msg("`%s` printed no valid JSON: %s", command, error.text);
    return latest;
}

static double number(json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *text(json_t *object, const char *key) {
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

static json_t *named(json_t *whole, const char *section, const char *name) {
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(whole, section), i, item) if (strcmp(text(item, "name"), name) == 0) return item;
    fail_msg("%s has no %s", section, name);
    return NULL;
}

static void assert_vector(json_t *object, const char *key, float x, float y, float z) {
    double v[3];
    assert_int_equal(json_unpack(json_object_get(object, key), "[FFF!]", &v[0], &v[1], &v[2]), 0);
    assert_near(v[0], x, 1e-3);
    assert_near(v[1], y, 1e-3);
    assert_near(v[2], z, 1e-3);
}

static void assert_node_at(const char *command, const char *name, float x, float y, float z) {
    assert_vector(named(report(command), "nodes", name), "position", x, y, z);
}

TEST(pose_gives_world_transforms_and_bounds) {
    json_t *pose = report("skel pose squares.dae --time 2.5 --json");
    json_t *tip = named(pose, "nodes", "tip"), *slider = named(pose, "nodes", "slider");
    assert_true(number(pose, "time") == 2.5);
    assert_true(number(slider, "parent") == -1);
    assert_ptr_equal(json_array_get(json_object_get(pose, "nodes"), (size_t)number(tip, "parent")), slider);
    assert_vector(tip, "position", 1.5f, 0.5f, 0);
    assert_vector(tip, "scale", 1, 1, 1);
    assert_true(json_number_value(json_array_get(json_object_get(tip, "rotation"), 3)) == 1);
    assert_vector(named(pose, "nodes", "mirrored"), "scale", -1, 1, 1);
    assert_vector(json_object_get(pose, "bounds"), "min", -2.5f, -0.5f, 0);
    assert_vector(json_object_get(pose, "bounds"), "max", 2, 0.5f, 0);
}

/* At twice the size, a run of 1.6 m is one of 3.2 m. */
TEST(retargeting_scales_the_stride_and_names_what_has_no_match) {
    expect_success("skel bake $CHARACTER/character.dae --unit 2 -o giant.skel && "
                   "sed 's/\"backpack\"/\"sack\"/; s/\"root\"/\"base\"/' $CHARACTER/run_forward.dae >run.dae");
    assert_node_at("skel pose giant.skel run.dae --no-retarget --time 9 --json", "root", 0, 0, 1.6f);
    assert_node_at("skel pose giant.skel run.dae --time 9 --json", "root", 0, 0, 3.2f);
    assert_node_at("skel pose giant.skel run.dae --reference $CHARACTER/character.dae --pair base=root --time 9 --json",
                   "root", 0, 0, 3.2f);
    const char *messages = expect_success("skel pose giant.skel run.dae --retarget").err;
    assert_contains(messages, "joints of the model found no match: backpack\n");
    assert_contains(messages, "joints of this file found no match: sack\n");
    assert_contains(expect_status(1, "skel pose giant.skel run.dae --pair base=tail").err, "no joint \"tail\"");
    assert_contains(expect_status(2, "skel pose giant.skel run.dae --pair base").err, "--pair takes");
}

TEST(an_attached_part_adds_meshes_and_no_joints) {
    expect_success("skel bake $CHARACTER/character.dae -o part.skel");
    json_t *info = report("skel info $CHARACTER/walk.dae --attach part.skel --attach $CHARACTER/character.dae --json");
    assert_int_equal(json_array_size(json_object_get(info, "instances")), 4);
    assert_int_equal(json_array_size(json_object_get(info, "nodes")), 67 + 4);
    assert_contains(expect_status(1, "skel info squares.dae --attach part.skel").err, "none of its joints");
}

TEST(time_is_on_the_files_timeline_and_held_at_the_ends) {
    assert_true(number(report("skel pose squares.dae --json"), "time") == 1);
    assert_true(number(report("skel pose squares.dae --json --time -5"), "time") == 1);
    assert_true(number(report("skel pose squares.dae --json --time 1.1"), "time") == 1.1);
    assert_true(number(report("skel pose squares.dae --json --time 99"), "time") == 3);
    assert_node_at("skel pose squares.dae --json --time 0.5", "slider", 0, 0, 0);
    assert_node_at("skel pose squares.dae --json --time 99", "slider", 2, 0, 0);
}

TEST(a_clip_is_picked_by_name_or_index) {
    assert_node_at("skel pose squares.dae --json --clip rise --time 0.25", "slider", 0, 0.25f, 0);
    assert_node_at("skel pose squares.dae --json --clip 1 --time 0.25", "slider", 0, 0.25f, 0);
    assert_node_at("SKEL_ISA=baseline skel pose --clip 0 --time 1.25 --json squares.dae", "slider", 0.25f, 0, 0);
}

TEST(further_files_add_their_clips) {
    json_t *info = report("cd \"$CHARACTER\"; skel info character.dae walk.dae wave.dae --json");
    json_t *clips = json_object_get(info, "clips");
    assert_int_equal(json_array_size(clips), 2);
    assert_string_equal(text(json_array_get(clips, 0), "name"), "walk");
    assert_string_equal(text(json_array_get(clips, 1), "name"), "wave");
    assert_int_equal(json_array_size(json_object_get(info, "warnings")), 0);
}

TEST(load_options_correct_the_file) {
    assert_node_at("skel pose squares.dae --json --unit 0.1", "front", 0, 0, 1);
    assert_node_at("skel pose squares.dae --json --up z", "front", 0, 10, 0);
    assert_node_at("skel pose squares.dae --json --facing -x", "mirrored", 0, 0, 2);
}

TEST(bounds_are_null_without_triangles) {
    json_t *pose = report("sed 's/triangles/lines/; s/<lines count=\"2\"/<lines count=\"3\"/' squares.dae > lines.dae;"
                          "skel pose lines.dae --json");
    assert_true(json_is_null(json_object_get(pose, "bounds")));
}

TEST(pose_needs_no_graphics) {
    const char *loaded = expect_success("LD_DEBUG=files skel pose squares.dae").err;
    assert_null(strstr(loaded, "libEGL"));
    assert_null(strstr(loaded, "libGL"));
}

TEST(the_obj_faces_outwards_under_a_mirror) {
    double points[8][3] = {0}, area = 0;
    int point_count = 0, face_count = 0;
    const char *obj = expect_success("skel pose squares.dae --time 3 -o a.obj && cat a.obj").out;
    for (char *line = strchr(obj, '\n'); line; line = strchr(line, '\n')) {
        char kind = *++line;
        if (kind == 'v') {
            assert_in_range(point_count, 0, 7);
            line++;
            for (int i = 0; i < 3; i++) points[point_count][i] = strtod(line, &line);
            double x = points[point_count++][0];
            assert_true(x < -1.499 || x > 1.499);
        } else if (kind == 'f') {
            const double *p[3];
            line++;
            for (int i = 0; i < 3; i++) {
                long corner = strtol(line, &line, 10);
                assert_in_range(corner, 1, point_count);
                p[i] = points[corner - 1];
            }
            area += ((p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0])) / 2;
            face_count++;
        }
    }
    assert_int_equal(face_count, 4);
    /* Seen from +Z, a square that was inside out would count as -1. */
    assert_near(area, 2, 1e-4);
}

TEST(info_lists_what_the_file_holds) {
    json_t *info = report("rm paint.tga; skel info squares.dae --json");
    assert_int_equal(json_array_size(json_object_get(info, "nodes")), 5);
    assert_true(number(named(info, "clips", "slide"), "start") == 1);
    assert_true(number(named(info, "clips", "slide"), "duration") == 2);
    assert_true(number(named(info, "meshes", "square"), "vertices") == 4);
    assert_true(number(named(info, "meshes", "square"), "triangles") == 2);
    assert_vector(named(info, "materials", "red"), "emission", 1, 0, 0);
    assert_vector(named(info, "lights", "sun"), "color", 1, 0.5f, 0.25f);
    assert_string_equal(text(named(info, "cameras", "front"), "projection"), "orthographic");
    assert_true(json_is_null(json_object_get(named(info, "images", "paint.tga"), "path")));
    assert_true(json_is_array(json_object_get(info, "tracks")));

    json_t *warning = json_array_get(json_object_get(info, "warnings"), 0);
    assert_string_equal(text(warning, "kind"), "image");
    assert_true(number(warning, "line") == 15);
}

TEST(text_reports_are_trees_and_tables) {
    const char *info = expect_success("skel info squares.dae | tr -d 0-9").out;
    assert_contains(info, "\n      slider\n        tip\n");
    assert_contains(expect_success("skel info squares.dae | tr -s ' '").out, "\n 0 slide 1 2 ");
    assert_contains(expect_success("skel pose squares.dae | tr -s ' '").out, " front -1 0 0 10 0 0 0 1 1 1 1\n");
}

TEST(json_is_valid_whatever_the_names) {
    /* With no clip of its own, the file lends its name to one. Here that is Latin-1, an overlong slash and a quote. */
    expect_success("sed '/animation_clip/d; s/name=\"tip\"/name=\"t\303\256p\\&quot;\"/' squares.dae "
                   "> \"$(printf 'n\\351\\300\\257\".dae')\"");
    json_t *info = report("skel info n*.dae --json");
    assert_string_equal(text(info, "file"), "n???\".dae");
    assert_int_equal(json_array_size(json_object_get(info, "clips")), 1);
    assert_node_at("skel pose n*.dae --json", "t\303\256p\"", 0, 0.5f, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(pose_gives_world_transforms_and_bounds),
        shell_test(retargeting_scales_the_stride_and_names_what_has_no_match),
        shell_test(an_attached_part_adds_meshes_and_no_joints),
        shell_test(time_is_on_the_files_timeline_and_held_at_the_ends),
        shell_test(a_clip_is_picked_by_name_or_index),
        shell_test(further_files_add_their_clips),
        shell_test(load_options_correct_the_file),
        shell_test(bounds_are_null_without_triangles),
        shell_test(pose_needs_no_graphics),
        shell_test(the_obj_faces_outwards_under_a_mirror),
        shell_test(info_lists_what_the_file_holds),
        shell_test(text_reports_are_trees_and_tables),
        shell_test(json_is_valid_whatever_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
