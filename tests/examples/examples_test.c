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

TEST(the_follower_finds_each_gait_and_lunges_to_its_mark) {
    const char *out = expect_success("example-matching").out;
    assert_contains(out, "run: run_forward at");
    assert_contains(out, "sidestep: walk_right at");
    assert_contains(out, "stop: idle at");
    assert_contains(out, "lunge: lunge at x 2.00, z 3.00");
}

/* ---- The game ---- */

/* What the game's script printed. Each line is "move: states; name number, name number...". */
static char script[4096];

/* Returns what follows the move's name. The game is played only once. */
static const char *result_of(const char *move) {
    if (!script[0]) snprintf(script, sizeof script, "\n%s", expect_success("example-game game.png").out);
    char start[64];
    snprintf(start, sizeof start, "\n%s: ", move);
    assert_contains(script, start);
    return strstr(script, start) + strlen(start);
}

static double figure(const char *move, const char *name) {
    const char *found = strstr(strchr(result_of(move), ';'), name);
    assert_non_null(found);
    return strtod(found + strlen(name), NULL);
}

static void assert_states(const char *move, const char *states) {
    const char *result = result_of(move);
    assert_int_equal(strcspn(result, ";"), strlen(states));
    assert_memory_equal(result, states, strlen(states));
}

static void assert_goes(const char *move, double left, double ahead, double degrees) {
    assert_near(figure(move, "left"), left, 0.02);
    assert_near(figure(move, "ahead"), ahead, 0.02);
    assert_near(remainder(figure(move, "turned") - degrees, 360), 0, 0.5);
}

/* It walks at 0.8 m/s and runs at 2.4. What smoothing takes from the start of a move, it adds to the end. */
TEST(the_game_goes_as_far_as_asked_without_turning) {
    assert_goes("walk", 0, 2 * 0.8, 0);
    assert_goes("walk left", 0.8, 0, 0);
    assert_goes("run back and right", -2.4 / sqrt(2), -2.4 / sqrt(2), 0);
    assert_states("run back and right", "move");
}

TEST(the_game_turns_on_the_spot_by_quarters) {
    assert_goes("turn left", 0, 0, 90);
    assert_goes("turn right", 0, 0, -90);
    assert_goes("turn right twice", 0, 0, -180);
    assert_states("turn left", "turn_left move");
}

/* Half a second at 2.5 radians a second. */
TEST(the_game_steers_as_it_walks) {
    assert_near(figure("steer", "turned"), 71.6, 0.5);
    assert_states("steer", "move");
}

/* From 4 m/s, against 12 m/s^2, it rises by v^2 / 2g. */
TEST(the_game_jumps_falls_and_lands) {
    assert_states("jump", "jump fall land move");
    assert_near(figure("jump", "up"), 4.0 * 4 / (2 * 12), 0.01);
    assert_goes("jump", 0, 0, 0);
}

TEST(a_running_jump_keeps_its_speed) {
    assert_states("run and jump", "jump fall land move");
    assert_near(figure("run and jump", "ahead"), 1.5 * 2.4, 0.02 * 1.5 * 2.4);
}

/* From 6 m/s, with a drag of 2 a second, the gem flies 3 m. The staff brushes it as the hero turns, to no effect. */
TEST(the_staff_hits_once_within_its_reach_and_window) {
    assert_near(figure("attack", "hits"), 1, 0);
    assert_near(figure("attack", "knocked"), 3, 0.1);
    assert_near(figure("attack from afar", "hits"), 0, 0);
    assert_near(figure("turn left", "hits") + figure("turn right", "hits"), 0, 0);
}

TEST(the_legs_run_on_through_an_attack) {
    assert_near(figure("run and attack", "hits"), 1, 0);
    assert_near(figure("run", "ahead") + figure("run and attack", "ahead"), 2 * 2.4, 0.02);
}

/* Five steps of 10 cm lead to a landing, and a slope to the top, which is 1.1 m up. */
TEST(the_game_climbs_the_hill) {
    assert_near(figure("climb the steps", "up"), 0.5, 0.001);
    assert_near(figure("climb the slope", "up"), 1.1, 0.001);
    assert_goes("run down", 0, 1.5 * 2.4, 0);
}

TEST(the_game_draws_the_character) {
    expect_success("example-game game.png");
    assert_shows_the_character("game.png");
}

/* ---- The engine ---- */

TEST(the_engine_draws_the_textured_character) {
    expect_success("example-engine engine.bmp");
    assert_shows_the_character("engine.bmp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_player_walks),
        shell_test(the_follower_finds_each_gait_and_lunges_to_its_mark),
        shell_test(the_game_goes_as_far_as_asked_without_turning),
        shell_test(the_game_turns_on_the_spot_by_quarters),
        shell_test(the_game_steers_as_it_walks),
        shell_test(the_game_jumps_falls_and_lands),
        shell_test(a_running_jump_keeps_its_speed),
        shell_test(the_staff_hits_once_within_its_reach_and_window),
        shell_test(the_legs_run_on_through_an_attack),
        shell_test(the_game_climbs_the_hill),
        shell_test(the_game_draws_the_character),
        shell_test(the_engine_draws_the_textured_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
