/* Runs the examples with no display. */
#include "tools/picture.h"
#include "tools/shell.h"

/* The share of the picture's pixels in which one channel is far above the other two: 0 for red, 2 for blue. */
static double share_of(int channel) {
    int count = 0;
    for (int y = 0; y < picture->h; y++)
        for (int x = 0; x < picture->w; x++) {
            const uint32_t argb = argb_at(x, y), rgb[] = {argb >> 16 & 255, argb >> 8 & 255, argb & 255};
            count += rgb[channel] > 1.3 * fmax(rgb[(channel + 1) % 3], rgb[(channel + 2) % 3]);
        }
    return (double)count / (picture->w * picture->h);
}

/* The scarf and the face are reddish, and the hat is blue. Nothing behind them is either. */
static void assert_shows_the_character(const char *path) {
    look_at(path);
    for (int channel = 0; channel <= 2; channel += 2) assert_in_range((uintmax_t)(1000 * share_of(channel)), 3, 100);
}

/* The walk covers 0.8 m a second, and the hips sway a little about that. */
TEST(the_player_walks) {
    const char *last = strstr(expect_success("example-player '" MODELS "/hero.skel'").out, "frame 30: ");
    assert_non_null(last);
    assert_near(strtod(strstr(last, "moved ") + strlen("moved "), NULL), 0.4, 0.02);
    assert_contains(expect_status(1, "example-player missing.skel").err, "missing.skel");
}

/* A second at 0.8 m/s, and three in which the speed nears 2.4 with a time constant of a third of a second, come to
 * about 7.2 m. That is a cycle of walking and four of running, with two steps each. */
TEST(the_game_moves_by_root_motion) {
    char *rest;
    assert_near(strtod(expect_success("example-game game.png").out, &rest), 7.2, 0.3);
    assert_near(strtod(rest + strlen(" metres in "), NULL), 10, 1);
    assert_shows_the_character("game.png");
}

TEST(the_engine_draws_the_textured_character) {
    expect_success("example-engine engine.bmp");
    assert_shows_the_character("engine.bmp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_player_walks),
        shell_test(the_game_moves_by_root_motion),
        shell_test(the_engine_draws_the_textured_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
