/* What the command takes in, what it writes over, and what it passes by. */
#include "output/output.h"
#include "shell.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(nothing_private_is_embedded_from_a_home_folder) {
    expect_success("mkdir Downloads Pictures .config && cp \"$CHARACTER/character.png\" Pictures/me.png && "
                   "cp Pictures/me.png .config/token");
    expect_success(
        "export HOME=\"$SCRATCH\"; for image in ../Pictures/me.png ../.config/token \"$HOME/Pictures/me.png\";"
        "do sed \"s|paint.tga|$image|\" squares.dae >Downloads/m.dae && "
        "skel bake Downloads/m.dae -o m.skel && skel convert Downloads/m.dae -o m.glb && "
        "! grep -q IDAT m.skel m.glb || exit 1; done");
    expect_success("HOME=\"$SCRATCH\" skel bake Downloads/m.dae --images Pictures -o m.skel && grep -q IDAT m.skel");
}

TEST(only_whole_images_are_embedded) {
    expect_success("mkdir art && echo 'secret token' >art/token && touch art/empty.png && "
                   "head -c 900 \"$CHARACTER/character.png\" >art/cut.png && head -c 30 paint.tga >art/cut.tga");
    static const char *const cases[][2] = {
        {"token", "no image"}, {"empty.png", "is empty"}, {"cut.png", "cut off"}, {"cut.tga", "cut off"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        setenv("IMAGE", cases[i][0], true);
        expect_success("sed \"s,paint.tga,art/$IMAGE,\" squares.dae >m.dae");
        assert_contains(expect_success("skel bake m.dae -o m.skel").err, cases[i][1]);
        assert_contains(expect_success("skel convert m.dae -o m.glb").err, cases[i][1]);
        expect_status(1, "grep -q -e secret -e IHDR m.skel m.glb");
    }
}

TEST(files_embedded_from_outside_the_model_s_folder_are_named) {
    expect_success("mkdir near far && cp squares.dae paint.tga near && cp squares.dae far/clips.dae");
    assert_null(strstr(expect_success("skel bake near/squares.dae far/clips.dae -o a.skel").err, "embedded"));
    assert_string_equal(expect_success("skel convert near/squares.dae -o a.glb").err, "");
    expect_success("mkdir hero art && mv paint.tga art && sed s,paint.tga,../art/paint.tga, squares.dae >hero/m.dae");
    const char *note = "hero/m.dae: note: \"hero/../art/paint.tga\" is embedded from outside the model's folder\n";
    assert_string_equal(expect_success("skel bake hero/m.dae -o a.skel").err, note);
    assert_string_equal(expect_success("skel convert hero/m.dae -o a.glb").err, note);
}

TEST(a_picture_never_replaces_the_texture_of_another_model) {
    expect_success("mkdir models textures && cp \"$CHARACTER/character.png\" textures/a.png && "
                   "cp \"$CHARACTER/run.dae\" models/a.dae && "
                   "sed s,paint.tga,../textures/a.png, squares.dae >models/z.dae && echo old >textures/z.png");
    const outcome result = expect_status(1, "skel render models --size 16x16 -o textures");
    assert_contains(result.err, "textures/a.png: error: this is one of the inputs");
    assert_contains(result.out, "1 done, 1 failed");
    expect_success("cmp textures/a.png \"$CHARACTER/character.png\" && grep -q IDAT textures/z.png");
}

TEST(a_folder_s_bake_replaces_only_baked_files) {
    expect_success("mkdir in out && cp squares.dae in/a.dae && cp squares.dae in/b.dae && skel bake in -o out && "
                   "ln -sf ../in/b.dae out/a.skel");
    assert_contains(expect_status(1, "skel bake in -o out").out, "FAILED  in/a.dae\nok      in/b.dae\n");
    expect_success("cmp squares.dae in/b.dae");
}

TEST(a_dependency_file_replaces_only_another) {
    expect_success("cp squares.dae walk.dae");
    assert_contains(expect_status(2, "skel bake squares.dae --depfile walk.dae -o a.skel").err, "no dependency file");
    expect_success("cmp squares.dae walk.dae && test ! -e a.skel");
    expect_success("for run in 1 2; do skel bake squares.dae --depfile rules -o $run.skel || exit 1; done");
}

TEST(a_dependency_file_that_cannot_be_written_leaves_the_old_output) {
    expect_status(1, "mkdir out && echo old >out/a.skel && skel bake squares.dae --depfile gone/a.d -o out/a.skel");
    assert_string_equal(expect_success("ls -A out && cat out/a.skel").out, "a.skel\nold\n");
}

TEST(an_output_that_is_a_link_stays_one_even_if_its_file_is_gone) {
    expect_success("mkdir game built && ln -s ../built/a.skel game/a.skel && skel bake squares.dae -o game/a.skel && "
                   "test -L game/a.skel && skel info built/a.skel");
    assert_contains(expect_status(1, "ln -s b.skel b.skel && skel bake squares.dae -o b.skel").err, "cannot write");
}

TEST(an_image_that_a_link_or_an_absolute_path_puts_out_of_reach_is_not_called_missing) {
    expect_success("mkdir -p a/b && cp squares.dae a/b/link.dae && ln -s ../../paint.tga a/b && "
                   "sed \"s|paint.tga|$PWD/paint.tga|\" squares.dae >a/b/absolute.dae");
    assert_contains(expect_success("skel info a/b/link.dae").err, "is outside the folders that a model may read");
    assert_contains(expect_success("skel info a/b/absolute.dae").err, "is outside the folders that a model may read");
}

static bool write_until_signal(FILE *stream, const void *number) {
    fputs("new", stream);
    fflush(stream);
    return raise(*(const int *)number) == 0;
}

TEST(an_interrupted_run_leaves_the_old_file_and_no_other) {
    expect_success("mkdir out && echo old >out/a");
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT(signals); i++) {
        const pid_t child = fork();
        if (child == 0) {
            signal(signals[i], SIG_DFL);
            _exit(output_write("out/a", write_until_signal, &signals[i]));
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        assert_string_equal(expect_success("ls -A out && cat out/a").out, "a\nold\n");
    }
}

TEST(a_folder_run_names_the_models_that_it_passes_over) {
    expect_success("mkdir in && cp squares.dae paint.tga in && touch in/a.OBJ in/b.blend in/notes.txt && "
                   "ln -s .. in/up && skel convert squares.dae -o in/c.glb");
    assert_string_equal(expect_success("skel convert in -o out").err,
                        "in/a.OBJ: warning: skipped, since skel does not read its format\n"
                        "in/b.blend: warning: skipped, since skel does not read its format\n"
                        "in/up: warning: skipped, since a link to a folder is not followed\n"
                        "in/c.glb: warning: skipped, since it is a .glb file already\n");
    assert_contains(expect_status(1, "echo junk >in/d.fbx && skel check in").out, "FAILED  in/d.fbx");
}

TEST(the_default_clip_is_the_first_that_further_files_add) {
    expect_success("cp \"$CHARACTER/walk.dae\" \"$CHARACTER/run.dae\" \"$CHARACTER/wave.dae\" .");
    assert_contains(expect_success("skel pose walk.dae run.dae wave.dae").out, "clip        run\n");
    assert_contains(expect_success("skel pose walk.dae run.dae --clip 0").out, "clip        walk\n");
    assert_contains(expect_success("cp walk.dae again.dae && skel pose walk.dae again.dae").out, "clip        again\n");
    expect_success("skel render walk.dae run.dae --size 32x32 -o a.png && "
                   "skel render walk.dae run.dae --size 32x32 --clip run -o b.png && cmp a.png b.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(nothing_private_is_embedded_from_a_home_folder),
        shell_test(only_whole_images_are_embedded),
        shell_test(files_embedded_from_outside_the_model_s_folder_are_named),
        shell_test(a_picture_never_replaces_the_texture_of_another_model),
        shell_test(a_folder_s_bake_replaces_only_baked_files),
        shell_test(a_dependency_file_replaces_only_another),
        shell_test(a_dependency_file_that_cannot_be_written_leaves_the_old_output),
        shell_test(an_output_that_is_a_link_stays_one_even_if_its_file_is_gone),
        shell_test(an_image_that_a_link_or_an_absolute_path_puts_out_of_reach_is_not_called_missing),
        shell_test(an_interrupted_run_leaves_the_old_file_and_no_other),
        shell_test(a_folder_run_names_the_models_that_it_passes_over),
        shell_test(the_default_clip_is_the_first_that_further_files_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
