/* skel bake, on files and on folders. */
#include "shell.h"

TEST(a_baked_file_needs_no_other_and_every_command_reads_it) {
    const outcome baked = expect_success("skel bake squares.dae -o out.skel");
    assert_contains(baked.out, "  slide: 2 s, ");
    assert_contains(baked.out, " bytes, error ");
    expect_success("skel pose squares.dae --time 2 -o a.obj && skel render squares.dae --size 64x64 -o a.png");
    expect_success("rm squares.dae paint.tga && mv out.skel OUT.SKEL");
    assert_string_equal(
        expect_success("skel pose OUT.SKEL --time 2 -o b.obj && skel render OUT.SKEL --size 64x64 -o b.png").err, "");
    expect_success("grep '^[vf] ' a.obj >a && grep '^[vf] ' b.obj >b && cmp a b && cmp a.png b.png");
    assert_contains(expect_success("skel info OUT.SKEL").out, "rise");
    expect_success("skel check OUT.SKEL");
}

TEST(baking_again_gives_the_same_bytes) {
    expect_success("skel bake \"$CHARACTER/character.dae\" \"$CHARACTER/run.dae\" -o first.skel && cp -r "
                   "\"$CHARACTER\" elsewhere");
    expect_success("for isa in baseline avx2 avx512; do SKEL_ISA=$isa skel bake elsewhere/character.dae "
                   "elsewhere/run.dae -o again.skel && cmp first.skel again.skel || exit 1; done");
}

TEST(a_left_handed_file_is_drawn_the_right_way_round) {
    expect_success("skel bake squares.dae --left-handed -o left.skel");
    expect_success("skel render squares.dae --size 64x64 -o a.png && skel render left.skel --size 64x64 -o b.png && "
                   "cmp a.png b.png");
}

TEST(cuts_are_named_on_the_command_line) {
    const outcome baked = expect_success("skel bake squares.dae --cut start=1:1.5 --cut hop=rise@0.25:1 -o out.skel");
    assert_contains(baked.out, "  start: 0.5 s");
    assert_contains(baked.out, "  hop: 0.75 s");
    assert_contains(expect_status(2, "skel bake squares.dae --cut walk=2:1 -o out.skel").err, "such as walk=0:1.2");
}

#define EDITS                                                                                                          \
    " \"$CHARACTER/character.dae\" \"$CHARACTER/walk_forward.dae\" --clips 'w*' --rename walk_forward=go "             \
    "--trim go=0.1:0.7 --in-place go --loop go --mirror go=og --event go=hit@0.1:0.2 --body head=none "

TEST(bake_and_convert_make_the_same_edits) {
    expect_success("skel bake" EDITS "-o a.skel && skel convert" EDITS "-o a.glb");
    for (int i = 0; i < 2; i++) {
        const char *clips = expect_success(i ? "skel info a.skel --json" : "skel info a.glb --json").out;
        assert_contains(clips, "\"clips\": [{\"name\": \"go\", \"start\": 0.1, \"duration\": 0.");
        assert_contains(clips, "}, {\"name\": \"og\", \"start\": 0.1,");
    }
    assert_contains(expect_success("skel info a.skel --json").out, "\"name\": \"hit\", \"from\": 0.1, \"to\": 0.2}");
    assert_contains(expect_status(2, "skel bake a.skel --event go=hit -o b.skel").err, "such as slash=swoosh@0.2");
}

TEST(a_damaged_file_is_refused) {
    expect_success("skel bake squares.dae -o out.skel && head -c 1000 out.skel >short.skel");
    assert_contains(expect_status(1, "skel pose short.skel").err, "short.skel: error: the file is cut short");
}

TEST(the_dependency_file_lists_textures) {
    expect_success("mkdir 'my $art' && mv squares.dae paint.tga 'my $art'");
    assert_string_equal(
        expect_success("skel bake 'my $art/squares.dae' -o out.skel --depfile out.d >/dev/null && cat out.d").out,
        "out.skel: \\\n  my\\ $$art/squares.dae \\\n  my\\ $$art/paint.tga\n");
}

TEST(a_folder_goes_on_past_a_bad_file) {
    expect_success("mkdir -p in/deep && cp squares.dae in/deep/B.DAE && cp squares.dae paint.tga in && echo "
                   "'<COLLADA>' >in/bad.dae");
    const outcome baked = expect_status(1, "skel bake in -o out");
    assert_contains(baked.out, "FAILED  in/bad.dae\nok      in/deep/B.DAE\nok      in/squares.dae\n2 done, 1 failed\n");
    assert_string_equal(expect_success("find out -type f | sort").out, "out/deep/B.skel\nout/squares.skel\n");
}

TEST(two_models_never_share_an_output) {
    expect_success("mkdir in && cp squares.dae in/a.dae && cp squares.dae in/a.zae");
    assert_contains(expect_status(1, "skel bake in -o out").err,
                    "in/a.zae: error: its output out/a.skel is already that of in/a.dae");
}

TEST(an_input_is_never_written_over) {
    expect_success("skel bake squares.dae -o hero.skel && cp hero.skel kept.skel && cp squares.dae kept.dae");
    assert_contains(expect_status(2, "skel bake hero.skel squares.dae --clips-only -o ./hero.skel").err,
                    "one of the inputs");
    expect_status(2, "skel bake hero.skel squares.dae -o out.skel --depfile squares.dae");
    expect_success("sed s/paint.tga/paint.png/ squares.dae >png.dae && cp paint.tga paint.png");
    expect_status(2, "skel render png.dae -o paint.png");
    expect_status(2, "skel bake png.dae -o out.skel --depfile paint.png");
    expect_status(2, "skel bake squares.dae -o both.skel --depfile ./both.skel");
    expect_success("test ! -e both.skel && skel convert squares.dae -o hero.glb");
    expect_status(2, "skel convert hero.glb -o ./hero.glb");
    expect_success("cmp hero.skel kept.skel && cmp squares.dae kept.dae && cmp paint.tga paint.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_baked_file_needs_no_other_and_every_command_reads_it),
        shell_test(baking_again_gives_the_same_bytes),
        shell_test(a_left_handed_file_is_drawn_the_right_way_round),
        shell_test(cuts_are_named_on_the_command_line),
        shell_test(bake_and_convert_make_the_same_edits),
        shell_test(a_damaged_file_is_refused),
        shell_test(the_dependency_file_lists_textures),
        shell_test(a_folder_goes_on_past_a_bad_file),
        shell_test(two_models_never_share_an_output),
        shell_test(an_input_is_never_written_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
