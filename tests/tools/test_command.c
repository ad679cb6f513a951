/* What all subcommands share: usage, messages, exit statuses and safe output. */
#include "shell.h"

#include <stdio.h>
#include <unistd.h>

TEST(help_goes_to_standard_output) {
    outcome help = expect_success("skel --help");
    assert_contains(help.out, "skel render");
    assert_string_equal(help.err, "");
    assert_contains(expect_success("skel view --help").out, "Space");
    assert_contains(expect_success("skel render -h").out, "--background");
    assert_contains(expect_success("skel info --help").out, "--memory-limit");
    assert_null(strstr(expect_success("skel pose --help").out, "--background"));
}

TEST(wrong_usage_exits_2_and_says_what_is_valid) {
    static const struct {
        const char *command, *advice;
    } cases[] = {
        {"skel", "skel view"},
        {"skel rendre squares.dae", "skel render"},
        {"skel pose", "a file is needed"},
        {"skel pose squares.dae --tiem 1", "--time SECONDS"},
        {"skel pose squares.dae -x", "no option -x"},
        {"skel pose squares.dae --size 8x8", "no option --size"},
        {"skel pose squares.dae --time", "--time needs a value"},
        {"skel pose squares.dae --json=yes", "--json takes no value"},
        {"skel pose squares.dae --time nan", "a number of seconds"},
        {"skel pose squares.dae --time 1s", "a number of seconds"},
        {"skel pose squares.dae --clip run", "  0  slide\n  1  rise\n"},
        {"skel pose squares.dae --clip 2", "  0  slide\n  1  rise\n"},
        {"skel pose squares.dae -o squares.dae", "writes .obj files"},
        {"skel info squares.dae --unit 0", "a length above 0"},
        {"skel info squares.dae --up w", "x, y, z, -x, -y or -z"},
        {"skel info squares.dae --up z --facing -z", "--facing must not lie along --up"},
        {"skel info squares.dae --crease 200", "from 0 to 180"},
        {"skel info squares.dae --memory-limit lots", "such as 512M"},
        {"SKEL_ISA=mmx skel info squares.dae", "baseline, avx2 or avx512"},
        {"skel render squares.dae", "needs -o OUT.png"},
        {"skel render squares.dae -o a.png --size 0x10", "such as 800x600"},
        {"skel render squares.dae -o a.png --size 4294967297x1", "such as 800x600"},
        {"skel render squares.dae -o a.png --background red", "six hexadecimal digits"},
        {"skel render squares.dae -o a.png --skinning fast", "gpu or cpu"},
        {"skel render squares.dae -o a.png --camera sun", "  front\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        outcome refusal = expect_status(2, cases[i].command);
        assert_contains(refusal.err, cases[i].advice);
        assert_string_equal(refusal.out, "");
    }
}

TEST(a_missing_file_is_named) {
    assert_contains(expect_status(1, "skel info absent.dae").err, "absent.dae: error: ");
    assert_contains(expect_status(1, "skel absent.dae").err, "absent.dae: error: ");
    assert_contains(expect_status(1, "skel pose squares.dae absent.dae").err, "absent.dae: error: ");
}

TEST(a_broken_file_gets_its_name_line_and_cause) {
    expect_success("printf '<COLLADA>\\n<asset>\\n</scene>\\n</COLLADA>\\n' > broken.dae");
    outcome refusal = expect_status(1, "skel pose broken.dae --json");
    assert_contains(refusal.err, "broken.dae:3: error: ");
    assert_contains(refusal.err, "scene");
    assert_string_equal(refusal.out, "");
}

TEST(a_warning_gets_its_file_and_line) {
    assert_string_equal(expect_success("skel info squares.dae").err, "");
    outcome loaded = expect_success("rm paint.tga; skel info squares.dae");
    assert_contains(loaded.err, "squares.dae:15: warning: ");
    assert_contains(loaded.err, "paint.tga");
}

TEST(images_are_found_in_the_folders_given) {
    expect_success("mkdir -p models/hero empty art; mv squares.dae models/hero; mv paint.tga art");
    assert_contains(expect_success("skel info models/hero/squares.dae").err, "paint.tga");
    assert_string_equal(expect_success("skel info models/hero/squares.dae --images empty --images art").err, "");
}

TEST(a_missing_image_gets_its_file_name_and_its_effect) {
    const char *said = expect_success("sed -i 's/paint.tga/wet%20paint.tga/' squares.dae; skel info squares.dae").err;
    assert_contains(said, "\"wet paint.tga\" was not found beside the model");
    assert_contains(said, "so the plain material shows");
    assert_string_equal(expect_success("mv paint.tga 'wet paint.tga'; skel info squares.dae").err, "");
}

TEST(a_clip_of_another_rig_is_retargeted_and_says_so) {
    expect_success("sed 's/_r\" sid/_right\" sid/' \"$CHARACTER/walk.dae\" > other.dae");
    assert_contains(expect_success("skel info \"$CHARACTER/character.dae\" other.dae").err, "were retargeted");
    assert_contains(expect_success("skel info \"$CHARACTER/character.dae\" other.dae --no-retarget").err,
                    "--pair FROM=TO");
    assert_string_equal(expect_success("skel info \"$CHARACTER/character.dae\" \"$CHARACTER/walk.dae\"").err, "");
}

TEST(the_memory_limit_refuses_a_load) {
    assert_contains(expect_status(1, "skel info \"$CHARACTER/character.dae\" --memory-limit 64K").err,
                    "; --memory-limit raises it\n");
    expect_success("skel info \"$CHARACTER/character.dae\" --memory-limit 0.5G");
}

static void assert_no_controls(const char *text) {
    assert_null(strpbrk(text, "\033\r\t\177"));
    assert_null(strstr(text, "\302\233"));
}

TEST(control_characters_never_get_out) {
    expect_success("sed 's/name=\"slide[r]*\"/name=\"a\\&#10;f 1 1 1\\&#13;\\&#9;\\&#127;\\&#155;2J\"/' squares.dae "
                   "> \"$(printf 'e\\033[2J.dae')\"");
    assert_no_controls(expect_success("skel info e*.dae").out);
    assert_no_controls(expect_success("skel pose e*.dae").out);
    assert_no_controls(expect_status(2, "skel pose e*.dae --clip none").err);
    const char *obj = expect_success("skel pose e*.dae -o a.obj && cat a.obj").out;
    assert_no_controls(obj);
    assert_null(strstr(obj, "\nf 1 1 1"));
}

TEST(a_failed_run_leaves_the_old_output_whole) {
    expect_success("mkdir out; echo old > out/a.obj; echo old > out/a.png; head -c 900 squares.dae > cut.dae");
    expect_status(1, "skel pose cut.dae -o out/a.obj");
    expect_status(1, "skel render cut.dae -o out/a.png");

    /* A limit on the size of files acts as a full disk does. Mesa's cache would run into it too. */
    assert_contains(expect_status(1, "ulimit -f 4; skel pose \"$CHARACTER/character.dae\" -o out/a.obj").err,
                    "out/a.obj: error: cannot write: File too large");
    assert_contains(expect_status(1, "ulimit -f 4; MESA_SHADER_CACHE_DISABLE=true "
                                     "skel render \"$CHARACTER/character.dae\" --size 256x256 -o out/a.png")
                        .err,
                    "out/a.png: error: cannot write: File too large");
    assert_string_equal(expect_success("ls -A out; cat out/*").out, "a.obj\na.png\nold\nold\n");
}

TEST(a_missing_output_folder_is_reported) {
    assert_contains(expect_status(1, "skel pose squares.dae -o absent/a.obj").err,
                    "absent/a.obj: error: cannot write: No such file");
}

TEST(output_keeps_links_pipes_and_modes) {
    expect_success("echo old > real; chmod 640 real; ln -s real link.obj; skel pose squares.dae -o link.obj");
    expect_success("test -L link.obj && grep -q '^f ' real");
    assert_string_equal(expect_success("stat -c %a real").out, "640\n");
    assert_string_equal(expect_success("umask 022; skel pose squares.dae -o new.obj; stat -c %a new.obj").out, "644\n");
    assert_contains(
        expect_success("mkfifo pipe.obj; cat pipe.obj & skel pose squares.dae -o pipe.obj && wait && test -p pipe.obj")
            .out,
        "\nf ");
}

TEST(a_closed_pipe_is_reported) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    char command[64];
    snprintf(command, sizeof command, "skel pose squares.dae --json >&%d", ends[1]);
    assert_contains(expect_status(1, command).err, "standard output: error: cannot write: Broken pipe");
    close(ends[1]);
}

TEST(view_says_when_there_is_no_display) {
    assert_contains(expect_status(1, "SDL_VIDEODRIVER=offscreen skel squares.dae").err, "no display");
    assert_contains(expect_status(1, "unset DISPLAY; SDL_VIDEODRIVER=x11 skel view squares.dae").err, "skel render");
}

TEST(the_man_page_and_the_manual_have_every_option) {
    const outcome missing = expect_success(
        "page=\"$DATA/../../../tools/skel/skel.1\"; for command in view render pose info check bake convert; do "
        "skel $command --help > help && grep -q '^Examples:' help && grep -q \"^\\.B $command$\" \"$page\" || exit; "
        "for option in $(grep -o '^  --[a-z-]*' help); do "
        "grep -qE -e \"${option}[^a-z-]\" \"$DATA/../../../docs/tool.md\" && "
        "tr -d '\\\\' < \"$page\" | grep -qE -e \"^\\.BI? $option( |$)\" || echo $option; done; done");
    assert_string_equal(missing.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(help_goes_to_standard_output),
        shell_test(wrong_usage_exits_2_and_says_what_is_valid),
        shell_test(a_missing_file_is_named),
        shell_test(a_broken_file_gets_its_name_line_and_cause),
        shell_test(a_warning_gets_its_file_and_line),
        shell_test(images_are_found_in_the_folders_given),
        shell_test(a_missing_image_gets_its_file_name_and_its_effect),
        shell_test(a_clip_of_another_rig_is_retargeted_and_says_so),
        shell_test(the_memory_limit_refuses_a_load),
        shell_test(control_characters_never_get_out),
        shell_test(a_failed_run_leaves_the_old_output_whole),
        shell_test(a_missing_output_folder_is_reported),
        shell_test(output_keeps_links_pipes_and_modes),
        shell_test(a_closed_pipe_is_reported),
        shell_test(view_says_when_there_is_no_display),
        shell_test(the_man_page_and_the_manual_have_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
