/* `skel render` beyond one plain picture: frames, sheets, animations, folders and overlays. */
#include "picture.h"
#include "shell.h"
#include "support/folder.h"

#include <gif_lib.h>
#include <webp/demux.h>

/* A metre is 10 pixels. The red square is 1 m wide, and slides 2 m to the right from the middle in 2 s. */
#define SQUARES "skel render squares.dae --camera front --size 80x80 --ground none --background 000000 "

static const uint32_t BLACK = 0xFF000000, RED = 0xFFFF0000;

static void assert_square_starts_at(int x, int y) {
    assert_int_equal(argb_at(x - 1, y), BLACK);
    assert_int_equal(argb_at(x, y), RED);
}

TEST(numbered_frames_are_evenly_spaced_and_leave_out_the_end) {
    assert_string_equal(expect_success(SQUARES "--fps 2 -o a##.png; ls *.png").out,
                        "a01.png\na02.png\na03.png\na04.png\n");
    look_at("a04.png");
    assert_square_starts_at(50, 40);
    assert_string_equal(
        expect_success(SQUARES "--frames 2 -o b%s%03d.png; " SQUARES "--frames 1 -o c.png; ls [bc]*").out,
        "b%s001.png\nb%s002.png\nc-0001.png\n");
    look_at("b%s002.png");
    assert_square_starts_at(45, 40);
}

TEST(a_contact_sheet_runs_from_the_start_to_the_end) {
    expect_success(SQUARES "--size 240x80 --sheet 3x1 -o sheet.png");
    look_at("sheet.png");
    for (int cell = 0; cell < 3; cell++) assert_square_starts_at(80 * cell + 35 + 10 * cell, 40);
}

TEST(a_webp_loops_for_ever_in_the_time_of_its_clip) {
    expect_success(SQUARES "--fps 3 -o loop.webp");
    WebPData data;
    data.bytes = SDL_LoadFile("loop.webp", &data.size);
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&data, NULL);
    WebPAnimInfo info = {0};
    assert_true(decoder && WebPAnimDecoderGetInfo(decoder, &info));
    assert_int_equal(info.frame_count, 6);
    assert_int_equal(info.loop_count, 0);
    for (int frame = 0, ends; frame < 6; frame++) {
        uint8_t *rgba;
        assert_true(WebPAnimDecoderGetNext(decoder, &rgba, &ends));
        assert_near(ends, (frame + 1) * 1000 / 3.0, 0.5);
        const uint8_t *middle = rgba + 4 * (40 * 80 + 40 + frame * 10 / 3);
        assert_true(middle[0] > 200 && middle[-4 * 8] < 50);
    }
    WebPAnimDecoderDelete(decoder);
    SDL_free((void *)data.bytes);
}

TEST(a_transparent_edge_keeps_its_colour) {
    expect_success(SQUARES "--time 1.05 --transparent -o clear.png");
    look_at("clear.png");
    assert_int_equal(argb_at(0, 0) >> 24, 0);
    assert_int_equal(argb_at(40, 40), RED);
    assert_in_range(argb_at(45, 40) >> 24, 127, 128);
    assert_in_range(argb_at(45, 40) & 0xFFFFFF, 0xFD0000, 0xFF0000);
}

static double red_centre(void) {
    double sum = 0, count = 0;
    for (int y = 0; y < picture->h; y++)
        for (int x = 0; x < picture->w; x++) {
            sum += argb_at(x, y) == RED ? x : 0;
            count += argb_at(x, y) == RED;
        }
    return sum / count;
}

TEST(a_turntable_shows_the_other_side_half_way) {
    expect_success("skel render squares.dae --size 160x80 --time 3 --back-faces --turntable --frames 2 -o t#.png");
    look_at("t1.png");
    assert_true(red_centre() > 90);
    look_at("t2.png");
    assert_true(red_centre() < 70);
}

TEST(a_model_can_play_in_place_or_be_followed) {
    expect_success(SQUARES "--time 3 --motion in-place -o still.png");
    look_at("still.png");
    assert_square_starts_at(35, 40);
    expect_success("skel render squares.dae --size 160x80 --follow --frames 2 -o f#.png");
    look_at("f1.png");
    const double first = red_centre();
    look_at("f2.png");
    assert_near(red_centre(), first, 0.1);
}

TEST(each_overlay_changes_the_picture_in_its_own_way) {
    assert_string_equal(
        expect_success(
            "draw() { skel render \"$CHARACTER/character.dae\" \"$CHARACTER/run.dae\" --size 96x96 \"$@\"; }; "
            "draw -o plain.png && for o in skeleton axes names bind-pose wireframe normals bounds; "
            "do draw --overlay $o -o $o.png || exit; done; cksum *.png | cut -d' ' -f1 | sort -u | wc -l")
            .out,
        "8\n");
}

/* A strip from x = -2 to 2 whose weight passes from one joint to the other. Both are out of the way, below it. */
TEST(weights_show_as_heat) {
    dae file = {0};
    dae_triangles(&file, "strip", "-2 -1 0 2 -1 0 2 1 0 -2 -1 0 2 1 0 -2 1 0", NULL);
    dae_add_skin(&file, (dae_skin){"skin", "strip", "left right", NULL,
                                   "1 0 0 0 0 1 0 3 0 0 1 0 0 0 0 1 1 0 0 0 0 1 0 3 0 0 1 0 0 0 0 1", "1",
                                   "1 1 1 1 1 1", "0 0 1 0 1 0 0 0 1 0 0 0"});
    text_add(&file.libraries,
             "<library_cameras><camera id='lens'><optics><technique_common><orthographic><ymag>4</ymag>"
             "<znear>1</znear><zfar>99</zfar></orthographic></technique_common></optics></camera></library_cameras>");
    text_add(&file.nodes,
             "<node id='left' name='left' type='JOINT'><translate>0 -3 0</translate><node id='right' name='right' "
             "type='JOINT'/></node>"
             "<node><instance_controller url='#skin'><skeleton>#left</skeleton></instance_controller></node>"
             "<node name='front'><translate>0 0 50</translate><instance_camera url='#lens'/></node>");
    save_dae("squares.dae", &file);
    expect_success(SQUARES "--select right -o heat.png");
    look_at("heat.png");
    const int columns[] = {59, 40, 22}; /* at weights of about 1, 0.5 and 0.06: red, green and blue */
    for (int i = 0; i < 3; i++)
        for (int channel = 0; channel < 3; channel++)
            assert_int_equal((argb_at(columns[i], 40) >> (16 - 8 * channel) & 255) > 160, channel == i);
}

TEST(a_folder_is_rendered_past_bad_files) {
    expect_success("mkdir -p art/old; echo junk > art/broken.dae; cp squares.dae paint.tga art/old");
    assert_string_equal(expect_status(1, "skel render art --size 32x32 -o out").out,
                        "FAILED  art/broken.dae\nok      art/old/squares.dae\n1 done, 1 failed\n");
    look_at("out/old/squares.png");
    expect_success("skel render art/old --size 32x32 --frames 2 --format webp -o out && test -s out/squares.webp");
}

TEST(no_frame_or_thumbnail_replaces_a_texture) {
    expect_success("sed -i s/paint.tga/paint2.png/ squares.dae && cp paint.tga paint2.png");
    assert_contains(expect_status(1, SQUARES "--frames 3 -o paint#.png").err, "paint2.png: error: this is one of");
    expect_success("cp \"$CHARACTER/run.dae\" paint2.dae");
    assert_contains(expect_status(2, "skel render . --size 8x8 -o \"$SCRATCH\"").err, "another folder");
    assert_string_equal(expect_success("cmp paint.tga paint2.png && ls *.png").out, "paint2.png\n");
}

TEST(wrong_choices_are_told_the_right_ones) {
    assert_contains(expect_status(2, SQUARES "--overlay axes,bones -o a.png").err, "skeleton, axes, names");
    assert_contains(expect_status(2, SQUARES "--select nobody -o a.png").err, "front");
    assert_contains(expect_status(2, SQUARES "--sheet 2x2 -o a.webp").err, "one PNG");
    assert_contains(expect_status(2, "skel render squares.dae --angle 10,91 -o a.png").err, "front, left");
    assert_contains(expect_status(2, SQUARES "--angle top -o a.png").err, "--camera");
    assert_contains(expect_status(2, SQUARES "--transparent -o a.mp4").err, "WebP");
    assert_contains(expect_status(2, SQUARES "--sheet 81x1 -o a.png").err, "more cells");
    assert_contains(expect_status(1, SQUARES "--fps 1e9 -o a.webp").err, "more than 10000 frames");
}

TEST(a_gif_has_each_frame_in_its_colours_and_keeps_the_time_of_its_clip) {
    expect_success(SQUARES "--fps 3 --transparent -o loop.GIF");
    GifFileType *file = DGifOpenFileName("loop.GIF", NULL);
    assert_true(file && DGifSlurp(file) == GIF_OK);
    assert_int_equal(file->ImageCount, 6);
    for (int frame = 0, ends = 0; frame < 6; frame++) {
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(file, frame, &control), GIF_OK);
        ends += control.DelayTime;
        assert_near(ends, (frame + 1) * 100 / 3.0, 0.5);
        const SavedImage *image = &file->SavedImages[frame];
        const GifByteType *middle = image->RasterBits + 40 * 80 + 40 + frame * 10 / 3;
        assert_memory_equal(&image->ImageDesc.ColorMap->Colors[*middle], ((GifByteType[]){255, 0, 0}), 3);
        assert_int_equal(middle[-8], control.TransparentColor);
    }
    DGifCloseFile(file, NULL);
}

/* A script stands in for ffmpeg, and passes on what it is given. */
TEST(an_mp4_is_what_ffmpeg_makes_of_the_frames_or_is_not_written) {
#define WITH_BIN "PATH=\"$PWD/bin\" \"" SKEL_FOLDER "/\"" SQUARES "--frames 4 -o a.mp4"
    assert_contains(expect_status(1, WITH_BIN).err, "needs ffmpeg");
    expect_success(
        "mkdir bin; printf '#!/bin/sh\\necho \"$*\" > arguments; exec /bin/cat' > bin/ffmpeg; chmod +x bin/*");
    assert_contains(expect_success(WITH_BIN " && cat arguments").out, "80x80 -framerate 2000/1000");
    assert_string_equal(expect_success("wc -c < a.mp4").out, "76800\n");
    expect_success("printf '#!/bin/sh\\nexit 1' > bin/ffmpeg");
    assert_contains(expect_status(1, WITH_BIN).err, "ffmpeg could not");
    assert_string_equal(expect_success("wc -c < a.mp4").out, "76800\n");
}

/* The mean column of the red square. */
static double red_column(const char *angle) {
    char command[160];
    snprintf(command, sizeof command,
             "skel render squares.dae --size 80x80 --ground none --back-faces --time 3 --angle %s -o a.png", angle);
    expect_success(command);
    look_at("a.png");
    double sum = 0, count = 0;
    for (int i = 0; i < 80 * 80; i++) {
        const bool is_red = argb_at(i % 80, i / 80) == RED;
        sum += is_red * (i % 80);
        count += is_red;
    }
    return count > 0 ? sum / count : -1;
}

TEST(an_angle_chooses_the_side_that_is_seen) {
    const double front = red_column("front");
    assert_true(front > 60);
    assert_near(red_column("180"), 79 - front, 0.5);
    assert_near(red_column("0,90"), -1, 0); /* edge on */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(numbered_frames_are_evenly_spaced_and_leave_out_the_end),
        shell_test(a_contact_sheet_runs_from_the_start_to_the_end),
        shell_test(a_webp_loops_for_ever_in_the_time_of_its_clip),
        shell_test(a_transparent_edge_keeps_its_colour),
        shell_test(a_turntable_shows_the_other_side_half_way),
        shell_test(a_model_can_play_in_place_or_be_followed),
        shell_test(each_overlay_changes_the_picture_in_its_own_way),
        shell_test(weights_show_as_heat),
        shell_test(a_folder_is_rendered_past_bad_files),
        shell_test(no_frame_or_thumbnail_replaces_a_texture),
        shell_test(wrong_choices_are_told_the_right_ones),
        shell_test(a_gif_has_each_frame_in_its_colours_and_keeps_the_time_of_its_clip),
        shell_test(an_mp4_is_what_ffmpeg_makes_of_the_frames_or_is_not_written),
        shell_test(an_angle_chooses_the_side_that_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
