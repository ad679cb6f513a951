/* Events, on the clip of one second. */
#include "walker.h"

static skel_event events[5];

/* a at the start, b and c together, d at the end, and R in another clip. */
static void begin(skel_repeat repeat, float speed) {
    memcpy(events,
           (skel_event[]){{walk, 0.25f, 'b'}, {walk, 1, 'd'}, {walk, 0, 'a'}, {run, 0.25f, 'R'}, {walk, 0.25f, 'c'}},
           sizeof events);
    renew_player();
    skel_player_set_events(player, events, COUNT(events));
    skel_player_play(player, walk, &(skel_play_options){.repeat = repeat, .speed = speed});
}

static void add_events(text *to, float seconds) {
    skel_player_update(player, seconds);
    for (skel_passed_event passed; skel_player_next_event(player, &passed);) text_add(to, "%c", passed.event->id);
}

static void assert_events(float seconds, const char *expected) {
    text found = {0};
    add_events(&found, seconds);
    assert_string_equal(text_chars(&found), expected);
    text_free(&found);
}

TEST(any_steps_report_each_event_once_and_in_order) {
    const struct {
        skel_repeat repeat;
        float speed;
        const char *expected;
    } cases[] = {{SKEL_REPEAT_LOOP, 1, "abcdabcdabcdabc"},
                 {SKEL_REPEAT_LOOP, -1, "dbcadbcadbcad"},
                 {SKEL_REPEAT_ONCE, 1, "abcd"},
                 {SKEL_REPEAT_ONCE, -1, "dbca"},
                 {SKEL_REPEAT_PING_PONG, 1, "abcdbcabcd"},
                 {SKEL_REPEAT_PING_PONG, -1, "dbcabcdbcabc"}};
    for (uint64_t seed = 0, random = 0; seed < 600; random = ++seed) {
        text found = {0};
        begin(cases[seed % 6].repeat, cases[seed % 6].speed);
        /* Eighths often land on an event exactly. */
        for (float left = 3.5f; left > 0;) {
            const float any = (float)random_between(&random, 0, seed % 5 ? 0.5 : 5);
            const float step = fminf(left, seed / 6 % 2 ? any : roundf(8 * any) / 8);
            add_events(&found, step);
            left -= step;
        }
        assert_string_equal(text_chars(&found), cases[seed % 6].expected);
        text_free(&found);
    }
}

TEST(turning_back_on_an_event_does_not_repeat_it) {
    begin(SKEL_REPEAT_LOOP, 1);
    assert_events(0.25f, "abc");
    assert_events(0, "");
    skel_player_set_speed(player, 0, -1);
    assert_events(0.125f, "");
    skel_player_set_speed(player, 0, 1);
    assert_events(0.25f, "bc");
}

TEST(seeking_skips_events_but_for_one_that_it_lands_on) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_seek(player, 0, 0.5f);
    assert_events(0.1f, "");
    skel_player_seek(player, 0, 0.25f);
    assert_events(0.1f, "bc");
}

TEST(a_clip_that_fades_out_reports_until_it_is_gone) {
    begin(SKEL_REPEAT_LOOP, 1);
    assert_events(0.125f, "a");
    skel_player_play(player, run, &(skel_play_options){.fade_seconds = 0.5f});
    skel_player_update(player, 0.125f);
    skel_passed_event passed;
    assert_true(skel_player_next_event(player, &passed));
    assert_near(passed.weight, 27.0 / 32, 1e-6);
    assert_events(1.25f, "RRR");
}

TEST(a_blend_space_reports_its_heaviest_clip) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_play_blend(player, (skel_blend_point[]){{walk, 0, 0}, {run, 1, 0.25f}}, 2, 0.75f, NULL);
    assert_events(0.2f, "R");
    skel_player_set_blend_position(player, 0, 0);
    assert_events(0.7f, "da");
}

TEST(a_clip_of_no_length_reports_once) {
    begin(SKEL_REPEAT_LOOP, 1);
    events[1].clip = still;
    skel_player_play(player, still, &(skel_play_options){.speed = -1});
    assert_events(5, "d");
    assert_events(5, "");
}

TEST(a_game_may_play_while_it_polls_a_huge_step) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_update(player, 10000.5f);
    int count = 0;
    for (skel_passed_event passed; skel_player_next_event(player, &passed); count++)
        skel_player_play(player, run, NULL);
    assert_int_equal(count, 4 * 10000 + 3);
}

TEST(a_lap_ends_before_the_next_starts) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_set_events(player, (skel_event[]){{walk, 0, '('}, {walk, 1, ')'}}, 2);
    assert_events(2.5f, "()()(");
    skel_player_seek(player, 0, 1);
    assert_events(0, ")(");
    assert_events(0.5f, "");
    skel_player_seek(player, 0, 0);
    skel_player_set_speed(player, 0, -1);
    assert_events(1.5f, "()()");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_steps_report_each_event_once_and_in_order),
        cmocka_unit_test(turning_back_on_an_event_does_not_repeat_it),
        cmocka_unit_test(seeking_skips_events_but_for_one_that_it_lands_on),
        cmocka_unit_test(a_clip_that_fades_out_reports_until_it_is_gone),
        cmocka_unit_test(a_blend_space_reports_its_heaviest_clip),
        cmocka_unit_test(a_clip_of_no_length_reports_once),
        cmocka_unit_test(a_game_may_play_while_it_polls_a_huge_step),
        cmocka_unit_test(a_lap_ends_before_the_next_starts),
    };
    return cmocka_run_group_tests(tests, walker_set_up, walker_tear_down);
}
