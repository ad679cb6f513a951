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

TEST(a_range_reports_the_events_of_its_source_but_an_additive_clip_does_not) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_clip *part = skel_clip_create_range(walk, "part", 0.125f, 0.5f, NULL, NULL);
    skel_clip *added = skel_clip_create_additive(walk, "added", skeleton, NULL, NULL, NULL);
    skel_player_play(player, part, NULL);
    skel_player_play(player, added, &(skel_play_options){.layer = 1});
    assert_events(0.1f, "");
    assert_events(0.5f, "bcbc");
    renew_player();
    skel_clip_free(part), skel_clip_free(added);
}

TEST(a_layer_that_is_wholly_hidden_reports_nothing) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_play(player, run, &(skel_play_options){.layer = 1});
    assert_events(1, "RR");
    skel_player_set_weight(player, 1, 0);
    assert_events(0.5f, "bc");
}

TEST(a_blend_space_reports_a_footstep_once_a_lap_while_its_position_jitters) {
    begin(SKEL_REPEAT_LOOP, 1);
    skel_player_set_events(player, (skel_event[]){{walk, 0.5f, 'f'}, {run, 0.45f * 0.5f, 'f'}}, 2);
    skel_player_play_blend(player, (skel_blend_point[]){{walk, 0, 0}, {run, 1, 0}}, 2, 0.5f, NULL);
    text found = {0};
    uint64_t random = 3;
    for (double laps = 0; laps < 100;) {
        const double position = random_between(&random, 0.4, 0.6);
        skel_player_set_blend_position(player, 0, (float)position);
        add_events(&found, 0.01f);
        laps += 0.01 / (1 - position / 2);
        if (fabs(laps - round(laps)) < 0.4) assert_int_equal(found.length, lround(laps));
    }
    text_free(&found);
}

TEST(many_events_in_any_order_come_in_the_order_of_their_times) {
    static skel_event many[1000];
    begin(SKEL_REPEAT_LOOP, 1);
    for (int i = 0; i < 1000; i++) many[i] = (skel_event){walk, (float)(i * 377 % 1000) / 1000, i * 377 % 1000};
    skel_player_set_events(player, many, 1000);
    int count = 0;
    for (int frame = 0; frame < 8; frame++) {
        skel_player_update(player, frame == 4 ? 2.0005f : 0.125f);
        for (skel_passed_event passed; skel_player_next_event(player, &passed); count++)
            assert_int_equal(passed.event->id, count % 1000);
    }
    assert_int_equal(count, 2876);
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
        cmocka_unit_test(a_range_reports_the_events_of_its_source_but_an_additive_clip_does_not),
        cmocka_unit_test(a_layer_that_is_wholly_hidden_reports_nothing),
        cmocka_unit_test(a_blend_space_reports_a_footstep_once_a_lap_while_its_position_jitters),
        cmocka_unit_test(many_events_in_any_order_come_in_the_order_of_their_times),
    };
    return cmocka_run_group_tests(tests, walker_set_up, walker_tear_down);
}
