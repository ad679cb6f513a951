/* Blend spaces of a graph: their weights, their sync, and the velocity that they deliver. */
#include "dancer.h"
#include "support/recording.h"

#define WITH_X_AND_Z(layer) "{'parameters': {'x': 0, 'z': 0}, 'layers': [" layer "]}"
#define GAITS WITH_X_AND_Z("{'blend': ['idle', 'walk', 'run', 'back', 'left', 'right'], 'velocity': ['x', 'z']}")

static void assert_velocity(double x, double z) {
    set("x", x), set("z", z);
    world_from_model = skel_matrix_identity();
    play_for(40);
    assert_floats_near(position_of(&world_from_model).xyz, 0.005 * 40 * hypot(x, z) + 1e-6, 40 * x, 0, 40 * z);
    assert_near(world_from_model.rows[0][2], 0, 0);
}

TEST(a_velocity_blend_moves_as_asked_in_every_direction_from_standing_to_beyond_its_clips) {
    const double speeds[] = {0, 0.05, 0.5, 1, 2, 5};
    dance(GAITS);
    for (int way = 0; way < 12; way++)
        for (size_t i = 0; i < COUNT(speeds); i++)
            assert_velocity(speeds[i] * sin(way * PI / 6), speeds[i] * cos(way * PI / 6));
}

TEST(clips_that_go_only_one_way_still_deliver_any_velocity) {
    dance(WITH_X_AND_Z("{'blend': ['run', 'idle', 'walk'], 'velocity': ['x', 'z']}"));
    assert_velocity(0, 1);
    assert_near(weight_of("walk"), 1, 1e-4);
    assert_velocity(0, 4.5);
    assert_velocity(0.5, 2);
    assert_velocity(0, -1);
    dance(WITH_X_AND_Z("{'blend': ['walk'], 'velocity': ['x', 'z']}"));
    assert_velocity(0, 0.25);
}

TEST(the_velocity_is_as_asked_in_every_frame_although_feet_land_unevenly) {
    dance(GAITS);
    set("x", 0.8), set("z", 0.6);
    for (int frame = 0; frame < 300; frame++) {
        play_for(0.01);
        assert_floats_near(skel_player_root_motion(player).translation, 1e-6, 0.008, 0, 0.006);
    }
}

/* "veer" is a walk that heads 4 degrees to its left. */
TEST(a_walk_that_heads_a_little_off_its_run_still_plays) {
    const char *const graphs[] = {WITH_X_AND_Z("{'blend': ['idle', 'veer', 'run'], 'velocity': ['x', 'z']}"),
                                  WITH_X_AND_Z("{'blend': ['idle', 'veer', 'run'], 'velocity': 'z'}")};
    for (size_t i = 0; i < COUNT(graphs); i++) {
        dance(graphs[i]);
        assert_velocity(0, 1);
        assert_near(weight_of("veer"), 1, 1e-3);
    }
}

TEST(a_window_is_not_broken_by_a_change_of_the_heaviest_clip) {
    dance(WITH_X_AND_Z("{'blend': {'slash': 0, 'veer': 1}, 'by': 'x', 'repeat': 'once'}"));
    text found = {0};
    for (int frame = 0; frame < 120; frame++) {
        set("x", frame % 6 < 3 ? 0.49 : 0.51);
        const char *passed = play_for(0.01);
        if (strstr(passed, "hit")) text_add(&found, "%s", passed);
    }
    assert_string_equal(found.chars, "hit[hit]");
    text_free(&found);
}

TEST(half_a_walk_is_half_a_stride_and_the_idle_keeps_its_own_time) {
    dance(GAITS);
    set("z", 0.5);
    play_for(0.7);
    assert_floats_near(((float[]){(float)weight_of("idle"), (float)fraction_of("idle"), (float)fraction_of("walk")}),
                       1e-3, 0.5, 0.35, 0.7);
}

/* How far a clip has come from its left foot's landing: 0 to 0.5 until the right one's, and then on to 1. */
static double gait_phase(const char *clip, double seconds, double cycle, double left, double right) {
    const double since = fmod(fraction_of(clip) * seconds - left + cycle, cycle),
                 first = fmod(right - left + cycle, cycle);
    return since < first ? since / first / 2 : 0.5 + (since - first) / (cycle - first) / 2;
}

TEST(left_feet_land_together_whatever_foot_a_clip_starts_on_and_however_many_cycles_it_holds) {
    dance(WITH_X_AND_Z("{'blend': {'run': [0, 1], 'back': [0, -1], 'left': [1, 0]}, 'by': ['x', 'z']}"));
    uint64_t random = 1;
    bool has_seen_second_cycle = false;
    for (int i = 0; i < 300; i++) {
        set("x", random_between(&random, 0.2, 0.4)), set("z", random_between(&random, -0.3, 0.3));
        skel_player_update(player, (float)random_between(&random, 0, i % 10 ? 0.1 : 9));
        const double phase = gait_phase("run", 0.6, 0.6, 0.3, 0);
        assert_near(remainder(gait_phase("back", 2.4, 1.2, 0.3, 0.9) - phase, 1), 0, 2e-3);
        assert_near(remainder(gait_phase("left", 0.8, 0.8, 0.1, 0.4) - phase, 1), 0, 2e-3);
        has_seen_second_cycle |= fraction_of("back") > 0.7;
    }
    assert_true(has_seen_second_cycle);
}

TEST(one_long_step_ends_where_many_short_ones_do_in_either_direction) {
    for (int speed = -1; speed <= 1; speed += 2) {
        double fractions[2];
        for (int way = 0; way < 2; way++) {
            dance("{'parameters': {'x': 0.4, 's': 1}, 'layers': [{'blend': {'back': 0, 'left': 1}, 'by': 'x', 'speed': "
                  "'s'}]}");
            set("s", speed);
            if (way)
                play_for(7.3);
            else
                skel_player_update(player, 7.3f);
            fractions[way] = fraction_of("back");
        }
        assert_near(fractions[0], fractions[1], 1e-4);
    }
}

TEST(a_footstep_is_reported_once_a_lap_while_the_position_jitters) {
    dance(WITH_X_AND_Z("{'blend': {'walk': 0, 'run': 1}, 'by': 'x'}"));
    uint64_t random = 2;
    int laps = 0, steps = 0;
    for (double before = 0; laps < 200;) {
        set("x", random_between(&random, 0.4, 0.6));
        steps += *play_for(0.01) != '\0';
        if (fraction_of("walk") < before) assert_int_equal(steps, ++laps);
        before = fraction_of("walk");
    }
}

/* Points lie on a grid, on a circle, on a line or anywhere. */
TEST(weights_reproduce_the_position_and_change_smoothly_in_a_space_of_any_shape) {
    const char *const clips[] = {"idle", "walk", "run", "back", "left", "right", "turn", "slash"};
    const skel_parameter parameters[] = {{.name = "x"}, {.name = "z"}};
    dance(NULL);
    for (uint64_t seed = 0, random = 0; seed < 120; random = ++seed) {
        skel_graph_node points[COUNT(clips)] = {{0}};
        const int count = 1 + (int)(seed / 4 % COUNT(clips));
        for (int i = 0; i < count; i++) {
            const int row = i / 3;
            const double places[][2] = {{i % 3, row},
                                        {sin(i * PI / 4), cos(i * PI / 4)},
                                        {0.3 * (i * 5 % 8), 0.7 * (i * 5 % 8)},
                                        {random_between(&random, -1, 1), random_between(&random, -1, 1)}};
            points[i] =
                (skel_graph_node){.clip = clips[i], .at = {(float)places[seed % 4][0], (float)places[seed % 4][1]}};
        }
        const skel_graph_layer layer = {
            .node = {SKEL_GRAPH_BLEND, .children = points, .child_count = count, .axes = {"x", "z"}}};
        skel_graph *graph =
            skel_graph_create(dancer, &(skel_graph_plan){.parameters = parameters, 2, .layers = &layer, 1}, NULL, NULL);
        skel_player_free(player);
        player = skel_player_create(dancer, &(skel_player_options){.graph = graph});
        const float *from = points[random_below(&random, count)].at, *to = points[random_below(&random, count)].at;
        for (int along = 0; along <= 50; along++) {
            double missed[2], sum = 0;
            for (int k = 0; k < 2; k++)
                set(parameters[k].name, missed[k] = from[k] + (to[k] - from[k]) * (float)along / 50);
            play_for(0);
            for (int i = 0; i < count; i++) {
                sum += weight_of(clips[i]);
                for (int k = 0; k < 2; k++) missed[k] -= weight_of(clips[i]) * points[i].at[k];
            }
            assert_near(sum, 1, 1e-4);
            /* A triangle that is all but a line stands for one. */
            assert_near(hypot(missed[0], missed[1]), 0, seed % 4 == 3 ? 0.05 : 1e-3);
        }
        skel_player_free(player), player = NULL;
        skel_graph_free(graph);
    }
}

TEST(outside_its_points_a_blend_holds_the_nearest) {
    dance(WITH_X_AND_Z("{'blend': {'walk': 1, 'idle': 0, 'run': 3}, 'by': 'x'}"));
    const double positions[][3] = {{-5, 0, 0}, {0.25, 0.25, 0}, {2.5, 0.25, 0.75}, {1e30, 0, 1}};
    for (size_t i = 0; i < COUNT(positions); i++) {
        set("x", positions[i][0]);
        play_for(0.01);
        assert_near(weight_of("walk"), positions[i][1], 1e-4);
        assert_near(weight_of("run"), positions[i][2], 1e-4);
    }
}

/* The mean speed over the ground of the left toe while that is in the lowest fiftieth of its lift. */
static double slide_at(const skel_asset *hero, const skel_graph *graph, double x, double z) {
    enum { FRAMES = 480 };
    static point path[FRAMES];
    skel_player *own = skel_player_create(hero, &(skel_player_options){.graph = graph});
    const int toe = skel_skeleton_find_node(skel_asset_skeleton(hero), "toe_l");
    skel_matrix world = skel_matrix_identity();
    skel_player_set(own, "x", (float)x), skel_player_set(own, "z", (float)z);
    double lowest = INFINITY, highest = 0, sum = 0, count = 0;
    for (int i = 0; i < FRAMES; i++) {
        skel_player_update(own, 1.0f / 120);
        const skel_root_motion motion = skel_player_root_motion(own);
        skel_root_motion_apply(&motion, &world);
        const skel_matrix at = skel_matrix_multiply(&world, &skel_player_matrices(own)[toe]);
        path[i] = position_of(&at);
        lowest = fmin(lowest, path[i].xyz[1]);
        highest = fmax(highest, path[i].xyz[1]);
    }
    assert_floats_near(position_of(&world).xyz, 0.02 * 4 * hypot(x, z), 4 * x, 0, 4 * z);
    for (int i = 1; i < FRAMES; i++) {
        if (fmaxf(path[i].xyz[1], path[i - 1].xyz[1]) > lowest + 0.02 * (highest - lowest)) continue;
        sum += 120 * hypotf(path[i].xyz[0] - path[i - 1].xyz[0], path[i].xyz[2] - path[i - 1].xyz[2]);
        count++;
    }
    skel_player_free(own);
    return sum / count;
}

TEST(a_planted_foot_slides_no_more_than_in_the_worst_of_the_clips) {
    const char *const files[] = {FIXTURES "/character/idle.dae", FIXTURES "/character/walk_forward.dae",
                                 FIXTURES "/character/run_forward.dae", FIXTURES "/character/moves.glb"};
    skel_asset *hero =
        import_model(FIXTURES "/character/character.dae", NULL,
                     &(skel_import_options){.clip_files = files, .clip_file_count = COUNT(files)}, NULL, NULL);
    const skel_graph_node gaits[] = {{.clip = "walk_forward"}, {.clip = "run_forward"}, {.clip = "walk_left"},
                                     {.clip = "run_left"},     {.clip = "walk_back"},   {.clip = "run_back"},
                                     {.clip = "walk_right"},   {.clip = "run_right"},   {.clip = "idle"}};
    const double velocities[][2] = {{0, 0.8}, {0, 2.4}, {0.5, 0}, {1.5, 0}, {0, -0.6}, {0, -1.8}, {-0.5, 0}, {-1.5, 0}};
    double worst_clip = 0, worst_blends[2] = {0, 0};
    for (int slides = 0; slides < 2; slides++) {
        const skel_graph_layer layer = {.node = {SKEL_GRAPH_VELOCITY, .children = gaits, .child_count = COUNT(gaits),
                                                 .axes = {"x", "z"}, .lets_feet_slide = slides}};
        skel_graph *graph = skel_graph_create(
            hero, &(skel_graph_plan){.parameters = (skel_parameter[]){{.name = "x"}, {.name = "z"}}, 2, &layer, 1},
            NULL, NULL);
        for (size_t i = 0; i < COUNT(velocities); i++)
            worst_clip = fmax(worst_clip, slide_at(hero, graph, velocities[i][0], velocities[i][1]));
        for (int i = 0; i < 36; i++) {
            const int ring = i / 12;
            const double speed = 0.3 + 0.4 * ring,
                         slide = slide_at(hero, graph, speed * sin(i * PI / 6), speed * cos(i * PI / 6));
            worst_blends[slides] = fmax(worst_blends[slides], slide);
        }
        skel_graph_free(graph);
    }
    assert_true(worst_blends[0] <= worst_clip && worst_blends[1] > 2 * worst_clip);
    skel_asset_free(hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_velocity_blend_moves_as_asked_in_every_direction_from_standing_to_beyond_its_clips),
        cmocka_unit_test(clips_that_go_only_one_way_still_deliver_any_velocity),
        cmocka_unit_test(the_velocity_is_as_asked_in_every_frame_although_feet_land_unevenly),
        cmocka_unit_test(a_walk_that_heads_a_little_off_its_run_still_plays),
        cmocka_unit_test(a_window_is_not_broken_by_a_change_of_the_heaviest_clip),
        cmocka_unit_test(half_a_walk_is_half_a_stride_and_the_idle_keeps_its_own_time),
        cmocka_unit_test(left_feet_land_together_whatever_foot_a_clip_starts_on_and_however_many_cycles_it_holds),
        cmocka_unit_test(one_long_step_ends_where_many_short_ones_do_in_either_direction),
        cmocka_unit_test(a_footstep_is_reported_once_a_lap_while_the_position_jitters),
        cmocka_unit_test(weights_reproduce_the_position_and_change_smoothly_in_a_space_of_any_shape),
        cmocka_unit_test(outside_its_points_a_blend_holds_the_nearest),
        cmocka_unit_test(a_planted_foot_slides_no_more_than_in_the_worst_of_the_clips),
    };
    return cmocka_run_group_tests(tests, enter_folder, dancer_tear_down);
}
