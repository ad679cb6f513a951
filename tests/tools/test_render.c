/* The pictures of `skel render`. */
#include "picture.h"
#include "shell.h"

/* Through the file's camera, a metre is 10 pixels and the origin is at the corner of pixel (40, 40). */
#define FRONT " --camera front --size 80x80 --ground none --background 000000"

enum { BLACK = 0x000000, WHITE = 0xFFFFFF, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

static const char *messages;

static void render(const char *arguments) {
    char command[512];
    snprintf(command, sizeof command, "unset DISPLAY WAYLAND_DISPLAY; skel render %s -o picture.png", arguments);
    messages = expect_success(command).err;
    look_at("picture.png");
}

static uint32_t pixel(int x, int y) {
    return argb_at(x, y) & WHITE;
}

/* The smallest rectangle around all that differs from `background`. */
static SDL_Rect covered(uint32_t background) {
    SDL_Rect all = {0};
    for (int y = 0; y < picture->h; y++)
        for (int x = 0; x < picture->w; x++)
            if (pixel(x, y) != background) SDL_UnionRect(&all, &(SDL_Rect){x, y, 1, 1}, &all);
    return all;
}

static void assert_well_framed(uint32_t background) {
    SDL_Rect model = covered(background);
    assert_true(model.x > 0 && model.y > 0 && model.x + model.w < picture->w && model.y + model.h < picture->h);
    assert_true(model.w > 0.6 * picture->w || model.h > 0.6 * picture->h);
}

TEST(the_files_camera_sees_the_pose_at_that_time) {
    render("squares.dae --time 3" FRONT);
    assert_int_equal(pixel(54, 40), BLACK);
    assert_int_equal(pixel(55, 40), RED);
    assert_int_equal(pixel(64, 40), RED);
    assert_int_equal(pixel(65, 40), BLACK);
    render("squares.dae --clip rise --time 1" FRONT);
    assert_int_equal(pixel(40, 30), RED);
    assert_int_equal(pixel(40, 50), BLACK);
}

TEST(a_wider_picture_shows_more_without_stretching) {
    render("squares.dae" FRONT " --size 161x80");
    assert_int_equal(picture->w, 161);
    assert_int_equal(picture->h, 80);
    assert_int_equal(covered(BLACK).h, 10);
    assert_in_range(covered(BLACK).w, 30, 31);
}

TEST(edges_are_averaged_as_light) {
    render("squares.dae --time 1.05" FRONT);
    /* The square covers half of this pixel, and half the light is 188 in sRGB, not 128. */
    assert_in_range(pixel(45, 40) >> 16, 186, 190);
}

TEST(the_background_is_the_colour_given) {
    render("squares.dae" FRONT " --background 1a80c3");
    assert_int_equal(pixel(0, 0), 0x1A80C3);
}

TEST(a_tga_is_shown_the_right_way_up) {
    render("squares.dae" FRONT);
    assert_int_equal(pixel(20, 37), GREEN);
    assert_int_equal(pixel(20, 42), BLUE);
    assert_string_equal(messages, "");
}

TEST(a_texture_that_cannot_be_had_gives_a_warning_and_the_plain_material) {
    const char *damages[] = {"echo 'not an image' > paint.tga", "rm paint.tga"};
    for (int i = 0; i < 2; i++) {
        expect_success(damages[i]);
        render("squares.dae" FRONT);
        assert_contains(messages, "warning: ");
        assert_contains(messages, "paint.tga");
        assert_ptr_equal(strchr(messages, '\n'), strrchr(messages, '\n'));
        assert_int_not_equal(pixel(20, 37), BLACK);
        assert_int_equal(pixel(20, 37), pixel(20, 42));
    }
}

TEST(a_model_is_framed_at_any_scale_and_shape_of_picture) {
#define ALONE "\"$CHARACTER/character.dae\" --ground none --background ff00ff"
    const char *variants[] = {ALONE " --size 160x120", ALONE " --size 60x200 --unit 0.0001",
                              ALONE " --size 200x60 --unit 10000"};
    for (int i = 0; i < 3; i++) {
        render(variants[i]);
        assert_well_framed(0xFF00FF);
    }
}

TEST(framing_covers_the_whole_clip) {
    render("squares.dae --size 160x120 --ground none --background 000000 --time 1");
    SDL_Rect at_start = covered(BLACK);
    render("squares.dae --size 160x120 --ground none --background 000000 --time 3");
    assert_well_framed(BLACK);
    assert_int_equal(covered(BLACK).x, at_start.x);
    assert_true(covered(BLACK).w > at_start.w + 30);
}

TEST(framing_leaves_out_what_is_hidden) {
    expect_success("sed 's|<translate>-2 0 0</translate>|<translate>-200 0 0</translate><extra><technique "
                   "profile=\"FCOLLADA\"><visibility>0</visibility></technique></extra>|' squares.dae > far.dae");
    render("far.dae --clip rise --size 160x120 --ground none --background 000000");
    assert_true(covered(BLACK).h > 40);
}

TEST(the_grid_lies_under_the_model) {
    render("\"$CHARACTER/character.dae\" --size 160x120 --background ffffff --ground none");
    SDL_Rect alone = covered(WHITE);
    render("\"$CHARACTER/character.dae\" --size 160x120 --background ffffff");
    assert_int_equal(covered(WHITE).y, alone.y);
    assert_true(covered(WHITE).w > alone.w + 20);
}

TEST(the_skeleton_shows_through_the_mesh) {
    render("squares.dae --size 800x800 --camera front");
    assert_int_equal(pixel(400, 390), RED);
    render("squares.dae --size 800x800 --camera front --skeleton");
    assert_int_not_equal(pixel(400, 390) & BLUE, 0);
}

TEST(a_file_with_no_mesh_shows_its_skeleton) {
    expect_success("sed '/<instance_geometry/,/<\\/instance_geometry>/d' squares.dae > bare.dae");
    render("bare.dae" FRONT " --size 800x800");
    assert_int_not_equal(pixel(400, 390), BLACK);
}

static void assert_drawn_alike(const char *by_cpu, const char *by_gpu) {
    render(by_cpu);
    SDL_Surface *on_cpu = picture;
    picture = NULL;
    render(by_gpu);
    int differing = 0;
    for (int i = 0; i < picture->h * picture->pitch; i++)
        differing += abs(((uint8_t *)picture->pixels)[i] - ((uint8_t *)on_cpu->pixels)[i]) > 2;
    SDL_FreeSurface(on_cpu);
    assert_in_range(differing, 0, 30); /* rounding may move an edge across a sample */
}

TEST(cpu_and_gpu_skinning_draw_the_same) {
#define RUNNING "\"$CHARACTER/character.dae\" \"$CHARACTER/run.dae\" --time 0.2 --size 160x160 --skinning "
    assert_drawn_alike(RUNNING "cpu", RUNNING "gpu");
    /* Weights are painted at the skin's own depth, and would be speckled if the two differed by rounding. */
    assert_drawn_alike(RUNNING "cpu --select foot_l", RUNNING "gpu --select foot_l");
}

TEST(a_namesake_shows_for_a_working_file_but_not_for_a_damaged_image) {
    const char *changes[] = {"sed -i s/paint.tga/paint.psd/ squares.dae", "echo 8BPS > paint.psd"};
    for (size_t i = 0; i < COUNT(changes); i++) {
        expect_success(changes[i]);
        render("squares.dae" FRONT);
        assert_int_equal(pixel(20, 37), GREEN);
        assert_contains(messages, "so \"paint.tga\" stands in");
    }
    expect_success("echo damaged > paint.png; sed -i s/paint.psd/paint.png/ squares.dae");
    render("squares.dae" FRONT);
    assert_int_equal(pixel(20, 37), WHITE);
    assert_contains(messages, "\"paint.png\" cannot be read");
}

TEST(a_cameras_tracks_take_effect) {
    /* Its half width and half height both go from 4 to 2, where the square stood still. */
    expect_success("sed -i 's|<xmag>4</xmag><ymag>4</ymag>|<xmag sid=\"x\">4</xmag><aspect_ratio>1</aspect_ratio>|;"
                   "s|slider/place.X|lens/x|; s|\\(slide-x-values\" count=\"2\">\\)0 2|\\14 2|' squares.dae");
    render("squares.dae --time 3" FRONT);
    assert_int_equal(covered(BLACK).h, 20);
}

TEST(a_crowd_stands_in_rows_each_at_its_own_time) {
    /* The second stands 1.3 widths of the clip's extent, which is 3 m, to the right, and is 0.618 of the way up. */
    render("squares.dae --clip rise --time 0" FRONT " --size 160x80");
    const SDL_Rect alone = covered(BLACK);
    render("squares.dae --clip rise --time 0 --crowd 2" FRONT " --size 160x80");
    assert_int_equal(covered(BLACK).w, alone.w + 39);
    assert_int_equal(pixel(80, 44), RED);
    assert_int_equal(pixel(119, 44), BLACK);
    assert_int_equal(pixel(119, 34), RED);

    render("\"$CHARACTER/character.dae\" --crowd 20 --size 160x120 --ground none --background ff00ff");
    assert_well_framed(0xFF00FF);
}

TEST(a_crowd_plays_in_place_with_its_first_character) {
    render("squares.dae --time 1 --crowd 2 --motion in-place" FRONT " --size 160x80");
    const SDL_Rect early = covered(BLACK);
    render("squares.dae --time 1.5 --crowd 2 --motion in-place" FRONT " --size 160x80");
    assert_int_equal(early.w, 30 + 39); /* 3 m wide, and 1.3 times that apart */
    assert_int_equal(covered(BLACK).w, early.w);
}

TEST(an_image_too_large_for_memory_is_left_out_with_a_warning) {
    /* The 18 bytes of a TGA's header, for 32,767 by 32,767 pixels. */
    expect_success("printf '\\0\\0\\2\\0\\0\\0\\0\\0\\0\\0\\0\\0\\377\\177\\377\\177\\30\\0' > huge.tga && "
                   "sed s/paint.tga/huge.tga/ squares.dae > huge.dae");
    render("huge.dae" FRONT);
    assert_non_null(strstr(messages, "huge.tga\" cannot be read"));
    assert_int_equal(pixel(20, 40), WHITE);
}

TEST(the_floor_takes_the_shadow) {
    render("\"$CHARACTER/character.dae\" --size 160x120 --background ffffff --shading constant");
    /* The key light is on the left. Grid lines alone darken both sides about equally. */
    int sums[2] = {0};
    for (int y = 75; y < 100; y++)
        for (int x = 15; x < 40; x++) {
            sums[0] += (int)(pixel(80 - x, y) & BLUE);
            sums[1] += (int)(pixel(80 + x, y) & BLUE);
        }
    assert_true(sums[1] < 0.96 * sums[0]);
}

static void render_level_terrain(const char *octal_height) {
    char command[128];
    snprintf(command, sizeof command, "printf 'P5 1 1 255 \\%s' > level.pgm", octal_height);
    expect_success(command);
    render("squares.dae --ground level.pgm --size 80x60 --background 0000ff");
}

TEST(a_terrain_is_covered_by_its_height_and_fades_into_the_background) {
    render_level_terrain("200");
    const uint32_t grass = pixel(5, 58);
    assert_true((grass >> 8 & 255) > (grass >> 16) && (grass >> 16) > (grass & BLUE));
    assert_true((pixel(5, 14) & BLUE) > (grass & BLUE) + 100);

    /* Snow is 0.86 red and 0.89 green, and a level light map is 0.44 / 2 + 0.5. */
    render_level_terrain("377");
    assert_near(pixel(5, 58) >> 16, 255 * (1.055 * pow(0.86 * 0.72, 1 / 2.4) - 0.055), 5);
    assert_contains(expect_status(1, "skel render squares.dae --ground lost.png -o picture.png").err, "lost.png");
}

TEST(the_showcase_draws_without_a_warning) {
    render("\"$CHARACTER/../showcase.dae\" \"$CHARACTER/wave.dae\" --lights scene --camera view --size 96x60 --ground "
           "none --background ff00ff");
    assert_string_equal(messages, "");
    assert_int_equal(covered(0xFF00FF).w, 96);
}

TEST(an_old_opengl_is_told_what_is_needed) {
    assert_contains(expect_status(1, "LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=2.1 "
                                     "skel render squares.dae -o picture.png")
                        .err,
                    "OpenGL 3.3 is needed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_files_camera_sees_the_pose_at_that_time),
        shell_test(a_wider_picture_shows_more_without_stretching),
        shell_test(edges_are_averaged_as_light),
        shell_test(the_background_is_the_colour_given),
        shell_test(a_tga_is_shown_the_right_way_up),
        shell_test(a_texture_that_cannot_be_had_gives_a_warning_and_the_plain_material),
        shell_test(a_model_is_framed_at_any_scale_and_shape_of_picture),
        shell_test(framing_covers_the_whole_clip),
        shell_test(framing_leaves_out_what_is_hidden),
        shell_test(the_grid_lies_under_the_model),
        shell_test(the_skeleton_shows_through_the_mesh),
        shell_test(a_file_with_no_mesh_shows_its_skeleton),
        shell_test(cpu_and_gpu_skinning_draw_the_same),
        shell_test(a_namesake_shows_for_a_working_file_but_not_for_a_damaged_image),
        shell_test(a_cameras_tracks_take_effect),
        shell_test(a_crowd_stands_in_rows_each_at_its_own_time),
        shell_test(a_crowd_plays_in_place_with_its_first_character),
        shell_test(an_image_too_large_for_memory_is_left_out_with_a_warning),
        shell_test(the_floor_takes_the_shadow),
        shell_test(a_terrain_is_covered_by_its_height_and_fades_into_the_background),
        shell_test(the_showcase_draws_without_a_warning),
        shell_test(an_old_opengl_is_told_what_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
