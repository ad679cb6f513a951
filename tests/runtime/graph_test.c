/* A graph's state machines, layers, events and root motion. */
#include "dancer.h"
#include "support/ration.h"

#define PARAMETERS "'parameters': {'x': 0, 'y': 0, 'go': 'trigger', 'cancel': 'trigger', 'doll': 'pose'}"
#define LAYERS(layers) "{" PARAMETERS ", 'layers': [" layers "]}"
#define MACHINE(states, transitions) "{'states': {" states "}, 'transitions': [" transitions "]}"
#define SLASH "'slash': {'clip': 'slash', 'then': 'idle', 'fade': 0.2}"
#define FIGHT                                                                                                          \
    MACHINE("'idle': 'idle', " SLASH, "{'from': ['idle', 'slash'], 'to': 'slash', 'when': 'go', 'fade': 0.1},"         \
                                      "{'from': 'slash', 'to': 'idle', 'when': 'cancel', 'fade': 0.3}")

enum { HIPS = 1 };

#define assert_state(name) assert_string_equal(skel_player_state(player, 0, 0), name)
#define assert_events(seconds, expected) assert_string_equal(play_for(seconds), expected)

/* ---- Machines ---- */

TEST(a_one_shot_plays_on_its_trigger_and_fades_out_after_its_last_window) {
    dance(LAYERS(FIGHT));
    assert_events(0.5, "");
    set("go", 0);
    assert_events(0.05, "");
    assert_state("slash");
    assert_near(weight_of("slash"), 0.5, 1e-3);
    assert_events(0.84, "swoosh hit[");
    assert_near(weight_of("slash"), 1, 1e-4);
    assert_events(0.11, "hit]");
    assert_state("idle");
    assert_near(weight_of("idle"), 0.5, 1e-3);
    assert_near(fraction_of("idle"), 0.05, 1e-4);
    assert_events(3, "");
}

TEST(a_one_shot_with_no_window_is_gone_by_its_end) {
    dance(LAYERS(MACHINE("'walk': {'clip': 'walk', 'then': 'idle', 'fade': 0.25, 'speed': 2}, 'idle': 'idle'", "")));
    play_for(0.24);
    assert_state("walk");
    play_for(0.26);
    assert_near(weight_of("idle"), 1, 1e-4);
    assert_near(fraction_of("idle"), 0.125, 1e-4);
}

TEST(a_state_that_is_left_closes_its_window_and_opens_none) {
    dance(LAYERS(FIGHT));
    set("go", 1);
    assert_events(0.6, "swoosh hit[");
    assert_true(skel_player_is_in_window(player, "hit") && !skel_player_is_in_window(player, "swoosh"));
    set("cancel", 1);
    assert_events(0.01, "hit]");
    assert_false(skel_player_is_in_window(player, "hit"));
    assert_events(1, "");

    set("go", 1);
    assert_events(0.45, "swoosh");
    set("cancel", 1);
    assert_events(1, "");

    set("go", 1);
    play_for(0.6);
    set("go", 1);
    assert_events(2, "hit] swoosh hit[ hit]");
}

TEST(a_trigger_that_nothing_takes_is_forgotten) {
    dance(LAYERS(FIGHT));
    set("cancel", 1);
    play_for(0.01);
    set("go", 1);
    play_for(0.3);
    assert_state("slash");
}

TEST(conditions_combine_as_in_logic) {
    const struct {
        const char *when;
        int truths; /* a bit for each of x, y = 0, 0; 1, 0; 0, 1; 1, 1 */
    } cases[] = {{"x", 10},
                 {"not x", 5},
                 {"x and y", 8},
                 {"x or y", 14},
                 {"x and not y or not x and y", 6},
                 {"not (x or y)", 1},
                 {"(x or y) and not (x and y)", 6},
                 {"x>0.5&&!y", 2},
                 {"x >= 1 or y < -.5", 10},
                 {"x == 0 and y != 0", 4},
                 {"x <= 0 || y == true", 13},
                 {"not not x == false", 5}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        text graph = {0};
        text_add(&graph,
                 LAYERS(MACHINE("'no': 'idle', 'yes': 'walk'",
                                "{'to': 'yes', 'when': '%s'}, {'to': 'no', 'when': 'not (%s)'}")),
                 cases[i].when, cases[i].when);
        dance(graph.chars);
        for (int values = 0; values < 4; values++) {
            set("x", values & 1), set("y", values >> 1);
            play_for(0.5);
            assert_state(cases[i].truths >> values & 1 ? "yes" : "no");
        }
        text_free(&graph);
    }
}

TEST(an_exit_time_falls_within_a_step_and_loses_no_ground) {
    dance(LAYERS(MACHINE("'walk': 'walk', 'back': 'back'",
                         "{'from': 'walk', 'to': 'back', 'exit': 1.255, 'fade': 0, 'sync': false}")));
    play_for(2);
    assert_near(fraction_of("back"), 0.745 / 2.4, 1e-4);
    assert_near(world_from_model.rows[2][3], 1.255 - 0.8 * 0.745, 1e-4);
}

TEST(a_loop_starts_in_step_with_the_one_before) {
    dance(LAYERS(MACHINE("'walk': 'walk', 'run': 'run', 'both': {'blend': {'left': 0, 'back': 1}, 'by': 'x'}",
                         "{'to': 'run', 'when': 'go'}, {'to': 'both', 'when': 'cancel', 'fade': 0}")));
    play_for(0.25);
    set("go", 1);
    play_for(0.3);
    assert_near(fraction_of("run"), 0.25, 1e-4);
    set("cancel", 1);
    play_for(0);
    assert_near(fraction_of("left"), 0.65 / 0.8, 1e-4);
}

TEST(a_transition_can_forbid_interruption) {
    dance(LAYERS(
        MACHINE("'idle': 'idle', 'walk': 'walk'",
                "{'to': 'walk', 'when': 'go', 'fade': 0.5, 'interruptible': false}, {'to': 'idle', 'when': 'x'}")));
    set("go", 1), set("x", 1);
    play_for(0.49);
    assert_state("walk");
    play_for(0.03);
    assert_state("idle");
}

TEST(a_fifth_state_at_once_waits_for_room_and_keeps_its_trigger) {
    dance(
        LAYERS(MACHINE("'idle': 'idle', 'walk': 'walk'",
                       "{'to': 'walk', 'when': 'cancel'}, {'from': 'idle', 'to': 'idle', 'when': 'go', 'fade': 0.5}")));
    for (int i = 0; i < 3; i++) set("go", 1), play_for(0.01);
    set("cancel", 1);
    play_for(0.01);
    set("go", 1);
    play_for(0.39);
    assert_state("idle");
    play_for(0.1);
    assert_state("walk");
}

TEST(an_inertial_transition_starts_from_the_old_pose_and_plays_only_the_new_state) {
    dance(LAYERS(
        MACHINE("'walk': 'walk', 'idle': 'idle'", "{'to': 'idle', 'when': 'go', 'fade': 0.4, 'inertial': true}")));
    play_for(0.4);
    set("go", 1);
    play_for(0);
    assert_near(weight_of("walk"), 1, 1e-4);
    assert_events(0.2, "");
    assert_near(weight_of("walk"), 0.5, 1e-3);
    assert_near(world_from_model.rows[2][3], 0.4, 1e-4);
}

TEST(a_machine_within_a_state_starts_afresh_and_ends_with_its_last_state) {
    dance(LAYERS(MACHINE("'idle': 'idle', 'combo': {'then': 'idle', 'fade': 0, 'states': {'a': {'clip': 'walk', "
                         "'then': 'b', 'fade': 0}, 'b': 'run'}}",
                         "{'to': 'combo', 'when': 'go', 'fade': 0}")));
    for (int round = 0; round < 2; round++) {
        set("go", 1);
        play_for(0.9);
        assert_string_equal(skel_player_state(player, 0, 1), "a");
        play_for(0.6);
        assert_string_equal(skel_player_state(player, 0, 1), "b");
        assert_null(skel_player_state(player, 0, 2));
        play_for(0.2);
        assert_state("idle");
    }
    assert_near(world_from_model.rows[2][3], 2 * (1 + 1.8), 1e-3);
}

TEST(the_last_state_of_a_one_shot_plays_once_and_an_exit_counts_the_laps_of_an_inner_state) {
    dance(LAYERS(MACHINE("'combo': {'then': 'idle', 'fade': 0.5, 'states': {'a': 'slash'}}, 'idle': 'idle'", "")));
    assert_events(3, "swoosh hit[ hit]");
    dance(LAYERS(MACHINE(
        "'inner': " MACHINE("'a': 'walk', 'b': 'run'", "{'from': 'a', 'to': 'b', 'when': 'x'}") ", 'idle': 'idle'",
        "{'from': 'inner', 'to': 'idle', 'exit': 0.5}")));
    play_for(0.51);
    assert_state("idle");
}

TEST(an_exit_starts_the_next_loop_in_step_at_any_frame_rate) {
    dance(LAYERS(MACHINE("'walk': 'walk', 'run': 'run'", "{'from': 'walk', 'to': 'run', 'exit': 0.25, 'fade': 0}")));
    skel_player_update(player, 0.31f);
    assert_near(fraction_of("run"), 0.75 + 0.1, 1e-4);
}

/* ---- Other nodes, and layers ---- */

TEST(a_mix_takes_its_weights_in_proportion_and_moves_by_them) {
    dance(LAYERS("{'mix': [{'clip': 'walk', 'weight': 'x'}, {'clip': 'left', 'weight': [2, 'y']}, {'clip': 'slash', "
                 "'weight': 'go'}]}"));
    set("x", 2), set("y", 3);
    assert_events(0.6, "step");
    assert_near(weight_of("walk"), 0.25, 1e-4);
    assert_near(fraction_of("left"), 0.75, 1e-4);
    assert_floats_near(position_of(&world_from_model).xyz, 1e-4, 0.6 * 0.75 * 1.2, 0, 0.6 * 0.25);
    set("x", 0), set("y", -1);
    assert_events(1, "");
    assert_near(weight_of("walk") + weight_of("left"), 0, 0);
}

TEST(a_pose_of_the_games_is_a_state_like_any_other) {
    dance(LAYERS(MACHINE("'walk': 'walk', 'limp': {'pose': 'doll'}", "{'to': 'limp', 'when': 'go', 'fade': 0.2}")));
    skel_pose *doll = skel_pose_create(skel_asset_skeleton(dancer), NULL);
    skel_clip_sample(skel_asset_find_clip(dancer, "turn"), 0, doll);
    assert_true(skel_player_set_pose(player, "doll", doll));
    set("go", 1);
    play_for(0.1);
    assert_near(weight_of("turn"), 0.5, 1e-3);
    assert_true(skel_player_set_pose(player, "doll", NULL));
    play_for(0.1);
    assert_near(weight_of("turn"), 0, 0);
    skel_pose_free(doll);
}

TEST(a_mask_in_model_space_faces_as_the_whole_clip_does) {
    dance(LAYERS("'left', {'clip': 'slash', 'mask': 'chest'}"));
    play_for(0.5);
    assert_near(heading_of("arm"), 60 + 20, 0.01);
    dance(LAYERS("'left', {'clip': 'slash', 'mask': 'chest', 'space': 'model', 'weight': 'x'}"));
    set("x", 1);
    play_for(0.9);
    assert_near(heading_of("arm"), 81 + 20, 0.01);
    assert_near(heading_of("hips"), 60, 0.01);
    assert_near(world_from_model.rows[0][3], 0.9 * 1.2, 1e-4);
    set("x", 0.5);
    play_for(0);
    assert_near(heading_of("arm"), (60 + 101) / 2.0, 0.01);
}

TEST(an_additive_layer_adds_its_difference_from_a_reference) {
    dance(LAYERS("'left', {'clip': 'slash', 'additive': true, 'weight': 0.5}, {'clip': 'slash', 'additive': 'idle', "
                 "'mask': 'chest'}"));
    assert_events(0.45, "swoosh swoosh");
    assert_near(heading_of("hips"), 60 + 0.45 * 90 / 2, 0.01);
    assert_near(heading_of("chest") - heading_of("hips"), 20, 0.01);
}

TEST(a_layer_that_is_hidden_reports_nothing_and_its_window_closes) {
    dance(LAYERS("'slash', {'clip': 'idle', 'weight': 'x'}"));
    set("x", 0.75);
    skel_player_update(player, 0.45f);
    skel_passed_event passed;
    assert_true(skel_player_next_event(player, &passed));
    assert_near(passed.weight, 0.25, 1e-6);
    assert_int_equal(passed.event->id, SKEL_NONE);
    assert_events(0.1, "hit[");
    set("x", 1);
    assert_events(1.1, "hit]");
    set("x", 0);
    assert_events(0.3, "hit[ hit]");
}

TEST(clips_can_be_played_on_top_of_a_graph) {
    dance_with(LAYERS("'walk'"), (skel_player_options){.layer_count = 1});
    const skel_clip *slash = skel_asset_find_clip(dancer, "slash");
    assert_false(skel_player_play(player, slash, NULL));
    assert_contains(skel_player_error(player), "the layer is the graph's");
    assert_true(skel_player_play(player, slash, &(skel_play_options){.layer = 1}));
    skel_player_set_weight(player, 1, 0.5f);
    assert_events(0.6, "swoosh step hit[");
    assert_near(world_from_model.rows[2][3], 0.3, 1e-4);
    skel_player_seek(player, 1, 0);
    assert_events(0, "hit]");
}

TEST(windows_open_and_close_in_turn_whichever_way_a_clip_repeats) {
    const struct {
        skel_repeat repeat;
        float speed;
        const char *expected;
    } cases[] = {{SKEL_REPEAT_LOOP, 1, "swoosh hit[ hit] swoosh hit[ hit]"},
                 {SKEL_REPEAT_LOOP, -1, "hit[ hit] swoosh hit[ hit] swoosh"},
                 {SKEL_REPEAT_PING_PONG, 1, "swoosh hit[ hit] hit[ hit] swoosh"},
                 {SKEL_REPEAT_ONCE, -1, "hit[ hit] swoosh"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        dance(NULL);
        skel_player_play(player, skel_asset_find_clip(dancer, "slash"),
                         &(skel_play_options){.repeat = cases[i].repeat, .speed = cases[i].speed});
        assert_events(2, cases[i].expected);
    }
    skel_clip *part = skel_clip_create_range(skel_asset_find_clip(dancer, "slash"), "part", 0.6f, 0.8f, NULL, NULL);
    skel_player_play(player, part, NULL);
    assert_events(0.3, "hit[ hit] hit[");
    assert_near(skel_player_curve(player, "grip"), 1.4, 1e-4);
    skel_player_stop(player, NULL);
    assert_events(0, "hit]");
    skel_clip_free(part);
}

TEST(a_curve_counts_by_its_clips_weight) {
    dance(LAYERS("{'blend': {'turn': 0, 'slash': 1}, 'by': 'x'}"));
    set("x", 0.25);
    play_for(0.3);
    assert_near(skel_player_curve(player, "grip"), 0.25 * 0.6, 1e-5);
    assert_near(skel_player_curve(player, "other"), 0, 0);
}

typedef struct block {
    void *memory;
    size_t size;
} block;

static void *resize_and_note(void *noted, void *memory, size_t old_size, size_t new_size) {
    (void)old_size;
    free(memory);
    *(block *)noted = (block){new_size ? calloc(new_size, 1) : NULL, new_size};
    return ((block *)noted)->memory;
}

static void read_grip(void *grip, float seconds, skel_matrix *place) {
    (void)seconds, (void)place;
    *(float *)grip = skel_player_curve(player, "grip");
}

/* Another thread may be using that one. */
TEST(a_crowd_leaves_the_crowd_that_its_players_were_created_with_alone) {
    dance(NULL);
    const skel_skeleton *skeleton = skel_asset_skeleton(dancer);
    block noted;
    skel_crowd *home = skel_crowd_create(skeleton, &(skel_allocator){resize_and_note, &noted}),
               *worker = skel_crowd_create(skeleton, NULL);
    skel_player_free(player);
    player = skel_player_create(dancer, &(skel_player_options){.crowd = home});
    static const skel_surroundings world = {.move = read_grip};
    float grip = 0;
    skel_player_set_surroundings(player, &world, &grip);
    skel_player_play(player, skel_asset_find_clip(dancer, "slash"), NULL);

    void *before = memcpy(malloc(noted.size), noted.memory, noted.size);
    skel_matrix joints[32];
    for (int outputs = 0; outputs < 2; outputs++) {
        skel_crowd_update_players(worker, &player, 0, 1, 0.1f, &(skel_crowd_output){NULL, joints, COUNT(joints)},
                                  outputs);
        assert_near(grip, 0.2 * (outputs + 1), 1e-5);
        assert_true(memcmp(noted.memory, before, noted.size) == 0);
    }
    free(before);
    dance(NULL);
    skel_crowd_free(home);
    skel_crowd_free(worker);
}

TEST(a_smoothed_parameter_covers_63_percent_in_its_time) {
    dance(
        "{'parameters': {'x': {'value': 1, 'smooth': 0.2}}, 'layers': [{'blend': {'idle': 0, 'walk': 1}, 'by': 'x'}]}");
    set("x", 0);
    play_for(0.2);
    assert_near(weight_of("walk"), exp(-1), 1e-4);
    play_for(4);
    assert_near(skel_player_parameter(player, 0), 0, 0);
}

/* ---- Root motion ---- */

TEST(a_strafe_keeps_its_hips_turned_and_a_turn_turns_from_where_it_starts) {
    dance(LAYERS(MACHINE("'left': 'left', 'turn': {'clip': 'turn', 'then': 'idle', 'fade': 0}, 'idle': 'idle'",
                         "{'to': 'turn', 'when': 'go', 'fade': 0}")));
    play_for(1);
    assert_near(heading_of("hips"), 60, 0.01);
    assert_floats_near(position_of(&skel_player_matrices(player)[HIPS]).xyz, 1e-4, 0, 1, 0);
    set("go", 1);
    play_for(0.5);
    assert_near(heading_of("hips"), 30, 0.01);
    play_for(1.5);
    assert_floats_near(world_from_model.rows[0], 1e-4, 0, 0, 1, 1.2);
    assert_near(skel_player_matrices(player)[HIPS].rows[0][3], 0.01, 1e-4);
}

TEST(a_layer_that_has_the_hips_has_the_travel_and_hides_the_events_below) {
    dance(LAYERS("{'blend': ['idle', 'walk'], 'velocity': 'x'}, {'clip': 'left', 'mask': 'hips'}"));
    set("x", 1);
    assert_events(1, "");
    assert_floats_near(position_of(&world_from_model).xyz, 1e-4, 1.2, 0, 0);
}

TEST(an_additive_clip_leaves_its_travel_out) {
    dance(LAYERS("'turn', {'clip': 'walk', 'additive': true}"));
    play_for(0.7);
    assert_floats_near(position_of(&skel_player_matrices(player)[HIPS]).xyz, 1e-4, 0, 1, 0);
    assert_floats_near(position_of(&world_from_model).xyz, 1e-4, 0, 0, 0);
}

TEST(a_clip_can_keep_its_travel_in_the_pose) {
    dance(LAYERS("{'clip': 'walk', 'root': []}"));
    play_for(0.5);
    assert_near(skel_player_matrices(player)[HIPS].rows[2][3], 0.5, 1e-4);
    assert_near(world_from_model.rows[2][3], 0, 0);
}

/* ---- Mistakes ---- */

TEST(a_mistake_is_named_with_its_place) {
    const char *const cases[][2] = {
        {LAYERS(MACHINE("'a': 'wlak'", "")),
         "graph.layers[0].states.a: there is no clip \"wlak\"; the nearest is \"walk\""},
        {LAYERS("'idle', " MACHINE("'rest': 'idle'", "{'to': 'Rest'}")),
         "layers[1].transitions[0]: there is no state \"Rest\"; the nearest is \"rest\""},
        {LAYERS(MACHINE("'a': {'clip': 'idle', 'then': 'b'}", "")), "states.a.then: there is no state \"b\""},
        {LAYERS(MACHINE("'a': 'idle'", "{'to': 'a', 'when': 'cancle'}")),
         "no parameter \"cancle\"; the nearest is \"cancel\""},
        {LAYERS(MACHINE("'a': 'idle'", "{'to': 'a', 'when': 'x > 0,5'}")),
         "has \",5\" where \"and\" or \"or\" should be"},
        {LAYERS(MACHINE("'a': 'idle'", "{'to': 'a', 'when': '(x or'}")), "ends where a parameter should be"},
        {LAYERS(MACHINE("'a': 'idle'", "{'to': 'a', 'when': 'x > y'}")), "where a number should be"},
        {LAYERS("{'clip': 'idle', 'speed': 'doll'}"), "the parameter \"doll\" is a pose"},
        {LAYERS("{'clip': 'idle', 'mask': 'chets'}"),
         "mask: there is no joint or track \"chets\"; the nearest is \"chest\""},
        {LAYERS("{'blend': {'idle': 1, 'walk': 0, 'run': 1}, 'by': 'x'}"),
         "\"idle\" and \"run\" have the same position"},
        {LAYERS("{'blend': ['idle', 'slash', 'walk'], 'velocity': 'x'}"),
         "\"idle\" and \"slash\" have the same velocity"},
        {LAYERS("{'blend': ['idle'], 'velocity': 'x'}"), "none of its clips travels"},
        {"{'parameters': {'a b': 0}, 'layers': ['idle']}", "the name \"a b\" is not"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        skel_error error;
        assert_null(import_dancer(cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(a_plan_that_contains_itself_or_multiplies_without_end_is_refused) {
    dance(NULL);
    for (int kind = SKEL_GRAPH_MIX; kind <= SKEL_GRAPH_MACHINE; kind++) {
        skel_graph_node nodes[11] = {[10] = {.clip = "idle", .name = "a"}};
        for (int i = 0; i < 10; i++)
            nodes[i] = (skel_graph_node){(skel_graph_kind)kind, .name = "a",
                                         .children = &nodes[kind == SKEL_GRAPH_MIX ? 0 : i + 1], .child_count = 1};
        skel_error error;
        assert_null(skel_graph_create(
            dancer, &(skel_graph_plan){.layers = &(skel_graph_layer){.node = nodes[0]}, .layer_count = 1}, NULL,
            &error));
        assert_contains(error.message, kind == SKEL_GRAPH_MIX ? "nested too deeply" : "too much could play at once");
    }
}

TEST(a_call_that_fails_says_why) {
    dance(LAYERS("'idle'"));
    assert_string_equal(skel_player_error(player), "");
    assert_false(skel_player_set(player, "z", 1));
    assert_contains(skel_player_error(player), "no parameter");
    assert_false(skel_player_set(player, "x", NAN));
    assert_contains(skel_player_error(player), "not finite");
    assert_false(skel_player_set_pose(player, "doll", skel_player_pose(player)));
    assert_contains(skel_player_error(player), "the player's own");
    assert_false(skel_player_interpolate(player, 0.5f, NULL));
    assert_contains(skel_player_error(player), "interpolates");

    skel_error error;
    skel_asset *other = import_dancer(NULL, NULL);
    assert_null(skel_player_create(other, &(skel_player_options){.graph = skel_asset_graph(dancer), .error = &error}));
    assert_contains(error.message, "another asset");
    skel_asset_free(other);
}

TEST(opening_a_graph_leaves_nothing_behind_when_memory_runs_out) {
    dance(LAYERS(FIGHT ", {'blend': ['idle', 'walk', 'left'], 'velocity': ['x', 'y'], 'mask': 'chest'}, {'clip': "
                       "'turn', 'additive': true}"));
    for (int blocks = 0, done = false; !done; blocks++) {
        ration left = {blocks, 0};
        const skel_allocator allocator = rationed(&left);
        skel_error error;
        skel_asset *opened =
            skel_asset_open_memory(skel_asset_bytes(dancer), skel_asset_size(dancer), &allocator, &error);
        done = opened != NULL;
        assert_true(done ? skel_graph_layer_count(skel_asset_graph(opened)) == 3 : error.code == SKEL_ERROR_MEMORY);
        skel_asset_free(opened);
        assert_int_equal(left.bytes_in_use, 0);
    }
}

TEST(a_saved_state_finds_its_parameters_and_states_in_an_edited_graph) {
    uint8_t bytes[2048];
    dance(LAYERS("{'name': 'body', 'states': {'idle': 'idle', " SLASH
                 "}, 'transitions': [{'to': 'slash', 'when': 'go'}]}"));
    set("y", 0.25), set("go", 1);
    assert_events(0.6, "swoosh hit[");
    const size_t size = skel_player_save(player, bytes, sizeof bytes);

    dance("{'parameters': {'new': 7, 'y': 0}, 'layers': ['walk', {'name': 'body', 'states': {'run': 'run', " SLASH
          ", 'idle': 'idle'}}]}");
    assert_true(skel_player_restore(player, bytes, size, NULL, 0, NULL));
    assert_floats_near(((float[]){skel_player_parameter(player, 0), skel_player_parameter(player, 1)}), 0, 7, 0.25);
    assert_near(fraction_of("slash"), 0.6, 1e-4);
    assert_string_equal(strrchr(play_for(1), ' '), " hit]");

    dance(LAYERS("{'name': 'body', 'states': {'run': 'run'}}"));
    assert_true(skel_player_restore(player, bytes, size, NULL, 0, NULL));
    assert_state("run");
    assert_events(0.1, "hit]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_shot_plays_on_its_trigger_and_fades_out_after_its_last_window),
        cmocka_unit_test(a_one_shot_with_no_window_is_gone_by_its_end),
        cmocka_unit_test(a_state_that_is_left_closes_its_window_and_opens_none),
        cmocka_unit_test(a_trigger_that_nothing_takes_is_forgotten),
        cmocka_unit_test(conditions_combine_as_in_logic),
        cmocka_unit_test(an_exit_time_falls_within_a_step_and_loses_no_ground),
        cmocka_unit_test(a_loop_starts_in_step_with_the_one_before),
        cmocka_unit_test(a_transition_can_forbid_interruption),
        cmocka_unit_test(a_fifth_state_at_once_waits_for_room_and_keeps_its_trigger),
        cmocka_unit_test(an_inertial_transition_starts_from_the_old_pose_and_plays_only_the_new_state),
        cmocka_unit_test(a_machine_within_a_state_starts_afresh_and_ends_with_its_last_state),
        cmocka_unit_test(the_last_state_of_a_one_shot_plays_once_and_an_exit_counts_the_laps_of_an_inner_state),
        cmocka_unit_test(an_exit_starts_the_next_loop_in_step_at_any_frame_rate),
        cmocka_unit_test(a_mix_takes_its_weights_in_proportion_and_moves_by_them),
        cmocka_unit_test(a_pose_of_the_games_is_a_state_like_any_other),
        cmocka_unit_test(a_mask_in_model_space_faces_as_the_whole_clip_does),
        cmocka_unit_test(an_additive_layer_adds_its_difference_from_a_reference),
        cmocka_unit_test(a_layer_that_is_hidden_reports_nothing_and_its_window_closes),
        cmocka_unit_test(clips_can_be_played_on_top_of_a_graph),
        cmocka_unit_test(windows_open_and_close_in_turn_whichever_way_a_clip_repeats),
        cmocka_unit_test(a_curve_counts_by_its_clips_weight),
        cmocka_unit_test(a_crowd_leaves_the_crowd_that_its_players_were_created_with_alone),
        cmocka_unit_test(a_smoothed_parameter_covers_63_percent_in_its_time),
        cmocka_unit_test(a_strafe_keeps_its_hips_turned_and_a_turn_turns_from_where_it_starts),
        cmocka_unit_test(a_layer_that_has_the_hips_has_the_travel_and_hides_the_events_below),
        cmocka_unit_test(an_additive_clip_leaves_its_travel_out),
        cmocka_unit_test(a_clip_can_keep_its_travel_in_the_pose),
        cmocka_unit_test(a_mistake_is_named_with_its_place),
        cmocka_unit_test(a_plan_that_contains_itself_or_multiplies_without_end_is_refused),
        cmocka_unit_test(a_call_that_fails_says_why),
        cmocka_unit_test(opening_a_graph_leaves_nothing_behind_when_memory_runs_out),
        cmocka_unit_test(a_saved_state_finds_its_parameters_and_states_in_an_edited_graph),
    };
    return cmocka_run_group_tests(tests, enter_folder, dancer_tear_down);
}
