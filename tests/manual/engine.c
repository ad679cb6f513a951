/* The guide's fragments for an engine, as parts.c has the others. */
#include "support/check.h"

#include <skel/player.h>
#include <skel/vertices.h>

#include <threads.h>

enum { BODY = 1, WORKERS = 4, PLAYERS_IN_JOB = 16, PLAYERS = WORKERS * PLAYERS_IN_JOB };

static skel_error error;
static skel_asset *hero;

static int open_hero(void **state) {
    (void)state;
    return (hero = skel_asset_open("hero.skel", NULL, &error)) ? 0 : -1;
}

/* One that has had the time to reach its speed. */
static skel_player *walker(float speed, skel_player_options options) {
    options.graph = skel_asset_graph(hero);
    skel_player *player = skel_player_create(hero, &options);
    skel_player_set(player, "speed", speed);
    skel_player_update(player, 3);
    return player;
}

static void assert_same_palette(const skel_matrix *found, const skel_matrix *expected, double tolerance) {
    for (int entry = 0; entry < skel_skin_entry_count(skel_asset_instance(hero, BODY).skin); entry++)
        for (int i = 0; i < 12; i++)
            assert_near(found[entry].rows[i / 4][i % 4], expected[entry].rows[i / 4][i % 4], tolerance);
}

TEST(a_reloaded_player_goes_on) {
    skel_player *player = walker(1.5f, (skel_player_options){0}), *before = player;
#include "reload.inc"
    assert_ptr_not_equal(player, before);
    assert_same_palette(skel_player_palette(player, BODY),
                        skel_player_palette(walker(1.5f, (skel_player_options){0}), BODY), 1e-6);
}

/* What is drawn is one step behind the frame's time. */
TEST(a_fixed_step_is_drawn_in_between) {
    const float STEP = 0.02f, frame_seconds = 0.05f, speed = 1.5f;
    const int instance = BODY;
    float owed = 0;
    skel_player *player = walker(speed, (skel_player_options){.interpolates = true});
    skel_player *exact = walker(speed, (skel_player_options){0});
    const float start = skel_player_place(player)->rows[2][3];
#include "step.inc"
    assert_near(world_from_model.rows[2][3] - start, speed * (frame_seconds - STEP), 1e-3);
    skel_player_update(exact, frame_seconds - STEP);
    assert_same_palette(palette, skel_player_palette(exact, BODY), 0.01);
}

#include "job.inc"

static frame now = {.seconds = 0.1f};

static int work(void *crowd) {
    const int worker = (int)((skel_crowd **)crowd - now.crowds);
    animate(&now, worker, worker * PLAYERS_IN_JOB, PLAYERS_IN_JOB);
    return 0;
}

TEST(jobs_give_each_player_its_palette) {
    const skel_skin *skin = skel_asset_instance(hero, BODY).skin;
    const size_t entries = (size_t)skel_skin_entry_count(skin);
    skel_player *players[PLAYERS];
    now.players = players;
    now.palettes = (skel_crowd_output){skin, calloc(PLAYERS * entries, sizeof(skel_matrix)), entries};
    for (int i = 0; i < WORKERS; i++) now.crowds[i] = skel_crowd_create(skel_asset_skeleton(hero), NULL);
    for (int i = 0; i < PLAYERS; i++) players[i] = walker(0.04f * i, (skel_player_options){.crowd = now.crowds[0]});

    thrd_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) assert_int_equal(thrd_create(&threads[i], work, &now.crowds[i]), thrd_success);
    for (int i = 0; i < WORKERS; i++) thrd_join(threads[i], NULL);
    for (int i = 0; i < PLAYERS; i++) {
        skel_player *alone = walker(0.04f * i, (skel_player_options){0});
        skel_player_update(alone, now.seconds);
        assert_same_palette(now.palettes.matrices + i * entries, skel_player_palette(alone, BODY), 1e-4);
    }
}

TEST(the_vertices_have_their_places_and_whole_weights) {
    const skel_mesh *mesh = skel_asset_mesh(hero, skel_asset_instance(hero, BODY).mesh);
    const skel_mesh_data data = skel_mesh_view(mesh);
    void *mapped_vertices = calloc((size_t)data.vertex_count, 64);
#include "vertices.inc"
    assert_true(written);
    const vertex *last = (vertex *)mapped_vertices + data.vertex_count - 1;
    assert_memory_equal(last->position, data.positions + 3 * (data.vertex_count - 1), sizeof last->position);
    assert_int_equal(last->weights[0] + last->weights[1] + last->weights[2] + last->weights[3], UINT16_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reloaded_player_goes_on),
        cmocka_unit_test(a_fixed_step_is_drawn_in_between),
        cmocka_unit_test(jobs_give_each_player_its_palette),
        cmocka_unit_test(the_vertices_have_their_places_and_whole_weights),
    };
    return cmocka_run_group_tests(tests, open_hero, NULL);
}
