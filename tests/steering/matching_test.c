/* Motion matching: its search, its data in a file, and how a character follows the stick. */
#include "driver.h"
#include "support/exercise.h"

#include <skel/matching.h>

#include <fenv.h>

#define STICK "'velocity': ['x', 'z'], 'facing': ['fx', 'fz']"
#define GAITS "{'match': ['idle', 'walk_*', 'RUN_*', 'turn_*'], " STICK "}"

static void push(skel_player *player, double x, double z) {
    skel_player_set(player, "x", (float)x);
    skel_player_set(player, "z", (float)z);
}

static const char *playing(const skel_player *player) {
    return skel_clip_name(skel_player_status(player, 0).clip);
}

/* ---- The search ---- */

/* A folder of long takes of a creature that is no humanoid, each a little unlike the others. */
static const skel_asset *load_takes(int pairs, int cycles) {
    uint64_t random = 7;
    for (int i = 0; i < 6; i++) {
        char path[32];
        snprintf(path, sizeof path, "takes/take%d.glb", i);
        save_strider(path, (strider){pairs,
                                     random_between(&random, 0.6, 1.2),
                                     cycles,
                                     0.6,
                                     0.1 * i,
                                     {random_between(&random, -1, 1), 0.3 * i},
                                     .jitter = 0.002 * i});
    }
    return load_recipe(
               "{'model': 'takes/take0.glb', 'clips': {'file': 'takes/*.glb'}, 'graph': {'parameters':"
               "{'x': 0, 'z': 0, 'odd': 0}, 'layers': {'match': ['*', {'clip': 'take3', 'tags': 'odd', 'loop': false}],"
               "'mirrored_copies': true, 'velocity': ['x', 'z']}}}",
               NULL)
        ->asset;
}

static int brute_force(float (*rows)[SKEL_MAX_MATCH_FEATURES], const skel_match_frame *frames, int count,
                       const float *query, uint32_t tags) {
    int best = SKEL_NONE;
    double least = INFINITY;
    for (int frame = 0; frame < count; frame++) {
        if (!frames[frame].is_searched || frames[frame].tags != tags) continue;
        double cost = 0;
        for (int i = 0; i < SKEL_MAX_MATCH_FEATURES && cost < least; i++)
            cost += (double)(rows[frame][i] - query[i]) * (rows[frame][i] - query[i]);
        if (cost < least) least = cost, best = frame;
    }
    return best;
}

static void assert_search_is_exact(const skel_matcher *matcher, int feature_count) {
    const int count = skel_matcher_frame_count(matcher);
    assert_int_equal(skel_matcher_feature_count(matcher), feature_count);
    float(*rows)[SKEL_MAX_MATCH_FEATURES] = calloc((size_t)count, sizeof *rows);
    skel_match_frame *frames = calloc((size_t)count, sizeof *frames);
    for (int i = 0; i < count; i++) frames[i] = skel_matcher_frame(matcher, i, rows[i]);
    uint64_t random = 11;
    for (int trial = 0; trial < 240; trial++) {
        static const int noises[] = {0, 2, 30, 256};
        float query[SKEL_MAX_MATCH_FEATURES] = {0};
        const int noise = noises[trial % 4], near[] = {random_below(&random, count), random_below(&random, count)};
        for (int i = 0; i < feature_count; i++)
            query[i] = rows[near[i < 12 && trial % 3]][i] + (float)(random_below(&random, 2 * noise + 1) - noise);
        const uint32_t tags = trial % 5 == 0;
        const int expected = brute_force(rows, frames, count, query, tags);
        for (int isa = 0; next_isa(&isa);) assert_int_equal(skel_matcher_search(matcher, query, tags), expected);
    }
    const float broken[SKEL_MAX_MATCH_FEATURES] = {NAN, INFINITY, -INFINITY, 1e30f};
    assert_int_equal(skel_matcher_search(matcher, broken, 0),
                     brute_force(rows, frames, count, (float[SKEL_MAX_MATCH_FEATURES]){-256, 511, -256, 511}, 0));
    free(rows), free(frames);
}

TEST(the_search_finds_what_brute_force_does) {
    const skel_graph *graph = skel_asset_graph(load_takes(1, 18));
    assert_true(skel_matcher_frame_count(skel_graph_matcher(graph, 0)) > 16 * 16 * 16);
    assert_null(skel_graph_matcher(graph, 1));
    assert_search_is_exact(skel_graph_matcher(graph, 0), 27);
    assert_search_is_exact(skel_graph_matcher(skel_asset_graph(load_takes(3, 2)), 0), 15 + 6 * 6);
}

/* ---- The data ---- */

static text section_of(const skel_asset *asset) {
    size_t size;
    const void *bytes = skel_asset_section(asset, "MTCH", &size);
    assert_true(size > 0);
    text copy = {0};
    text_add_bytes(&copy, bytes, size);
    return copy;
}

TEST(bake_stores_the_same_data_on_every_processor_and_from_its_own_file) {
    const skel_asset *asset = load_takes(1, 2);
    text first = section_of(asset);
    save_asset("baked.skel", asset);
    for (int isa = 0; next_isa(&isa);) {
        for (int rebakes = 0; rebakes < 2; rebakes++) {
            text again =
                section_of(load_path(rebakes ? "baked.skel" : "hero.json", OPTIONS(.max_influences = 4))->asset);
            assert_int_equal(again.length, first.length);
            assert_memory_equal(again.chars, first.chars, first.length);
            text_free(&again);
        }
    }
    text_free(&first);
}

TEST(forged_data_is_refused_or_plays_safely) {
    const skel_asset *asset = load_takes(1, 1);
    const size_t size = skel_asset_size(asset);
    size_t length;
    const size_t start =
        (size_t)((const char *)skel_asset_section(asset, "MTCH", &length) - (const char *)skel_asset_bytes(asset));
    unsigned char *bytes = malloc(size);
    uint64_t random = 2;
    int refusals = 0;
    for (int trial = 0; trial < 300; trial++) {
        memcpy(bytes, skel_asset_bytes(asset), size);
        const int at = trial < 40 ? trial : random_below(&random, trial % 2 ? 700 : (int)length);
        bytes[start + (size_t)at] ^= (unsigned char)(1 + random_below(&random, 255));
        forge_header(bytes, size);
        skel_error error;
        skel_asset *forged = skel_asset_open_memory(bytes, size, NULL, &error);
        if (forged) exercise_asset(forged);
        if (!forged) assert_contains(error.message, "search data is broken");
        refusals += !forged;
        skel_asset_free(forged);
    }
    assert_in_range(refusals, 10, 200);
    free(bytes);
}

TEST(a_graph_in_c_measures_its_own_clips) {
    const skel_asset *asset = load_layers("'idle'");
    const skel_graph_node clips[] = {{.clip = "idle"}, {.clip = "walk_forward"}};
    const skel_graph_layer body = {.node = {SKEL_GRAPH_MATCH, .children = clips, .child_count = 2, .axes = {"x", "z"},
                                            .matching = {.joints = (const char *[]){"hand_l"}, .joint_count = 1}}};
    const skel_parameter stick[] = {{.name = "x"}, {.name = "z"}};
    skel_graph *graph =
        skel_graph_create(asset, &(skel_graph_plan){.parameters = stick, 2, .layers = &body, 1}, NULL, NULL);
    assert_int_equal(skel_matcher_feature_count(skel_graph_matcher(graph, 0)), 21);
    skel_player *player = skel_player_create(asset, &(skel_player_options){.graph = graph});
    push(player, 0.8, 0);
    play_for(player, 3, STEP);
    assert_string_equal(playing(player), "walk_forward");
    assert_floats_near(place_of(player).xyz, 0.03, 0.8 * (3 - 0.35), 0, 0);
    skel_player_free(player);
    skel_graph_free(graph);
}

/* ---- Following the stick ---- */

typedef struct leg_of_trip {
    double x, z;
    const char *clip;
} leg_of_trip;

/* Once its velocity has settled, the path is as far on as the stick has asked, less its lag of 0.35 s. */
static void assert_trip(skel_player *player, const leg_of_trip *legs, size_t count, float step, double tolerance) {
    point asked = place_of(player);
    for (const leg_of_trip *leg = legs; leg < legs + count; leg++) {
        push(player, leg->x, leg->z);
        play_for(player, 2.5, step);
        asked.xyz[0] += (float)(2.5 * leg->x), asked.xyz[2] += (float)(2.5 * leg->z);
        assert_floats_near(place_of(player).xyz, tolerance, asked.xyz[0] - 0.35 * leg->x, 0,
                           asked.xyz[2] - 0.35 * leg->z);
        if (leg->clip) assert_string_equal(playing(player), leg->clip);
    }
}

static const leg_of_trip trip[] = {{0, 0.8, "walk_forward"},
                                   {3, 0, "run_forward"},
                                   {-0.6, -0.6, "walk_forward"},
                                   {0, 5, "run_forward"},
                                   {0, 0, "idle"}};

TEST(the_character_keeps_to_the_path_in_the_right_gait_at_any_frame_rate) {
    const skel_asset *asset = load_layers(GAITS);
    static const float steps[] = {0.1f, 1.0f / 30, 1.0f / 240};
    for (size_t i = 0; i < COUNT(steps); i++) assert_trip(start_driving(asset), trip, COUNT(trip), steps[i], 0.11);
    assert_trip(start_driving(load_layers("{'match': ['idle', '*_forward'], 'slack': 0, " STICK "}")), trip,
                COUNT(trip), STEP, 2e-3);
}

/* The walk is at 0.8 m/s and the run at 2.4. A walk that has been hurried must not hand its hurry on to the run. */
TEST(a_run_that_takes_over_from_a_hurried_walk_starts_at_its_own_pace) {
    skel_player *player = start_driving(load_layers("{'match': ['idle', '*_forward'], 'stride': 1, " STICK "}"));
    push(player, 0, 1.3);
    play_for(player, 2, STEP);
    assert_string_equal(playing(player), "walk_forward");
    push(player, 0, 2.4);
    for (int frame = 0; frame < 60 && strcmp(playing(player), "run_forward") != 0; frame++)
        play_for(player, STEP, STEP);
    const skel_play_status before = skel_player_status(player, 0);
    play_for(player, STEP, STEP);
    assert_string_equal(playing(player), "run_forward");
    assert_near(fmodf(skel_player_status(player, 0).seconds - before.seconds + before.duration, before.duration) / STEP,
                0.9, 0.15);
}

TEST(the_stick_is_in_the_world_however_the_model_faces_or_is_placed) {
    static const skel_axis fronts[] = {SKEL_AXIS_MINUS_Y, SKEL_AXIS_X, SKEL_AXIS_Y};
    for (size_t i = 0; i < 2 * COUNT(fronts); i++) {
        const skel_import_options options = {.facing = fronts[i / 2], .hand = i % 2 ? SKEL_HAND_LEFT : SKEL_HAND_RIGHT};
        const skel_asset *asset =
            load_recipe("{'model': '" CHARACTER "character.dae', 'clips': [{'file': '" CHARACTER
                        "idle.dae'}, {'file': '" CHARACTER "*_forward.dae'}],"
                        "'graph': {'parameters': {'x': 0, 'z': 0}, 'layers': {'match': '*', 'velocity': ['x', 'z']}}}",
                        &options)
                ->asset;
        skel_player *player = start_driving(asset);
        skel_player_set_place(player, &(skel_matrix){{{0, 0, 1, 10}, {0, 1, 0, 0}, {-1, 0, 0, -5}}});
        assert_trip(player, trip, 1, STEP, 0.03);
        assert_near(toe_speed(player, asset, 1), 0, 0.03);
    }
}

TEST(feet_stay_planted_at_speeds_that_no_clip_has) {
    const char *const layers[] = {GAITS, "{'match': ['idle', 'in_place'], " STICK "}"};
    for (int i = 0; i < 4; i++) {
        const skel_asset *asset = load_layers(layers[i / 2]);
        skel_player *player = start_driving(asset);
        push(player, i % 2 ? 0.55 : 1.2, 0);
        play_for(player, 2, STEP);
        assert_near(toe_speed(player, asset, 2), 0, 0.03);
        assert_near(yaw_of(player), atan2(1, 0), 0.02);
    }
}

TEST(it_sidesteps_while_it_is_told_where_to_face) {
    skel_player *player = start_driving(load_layers(GAITS));
    skel_player_set(player, "fz", 1);
    assert_trip(player, (leg_of_trip[]){{0.6, 0, "walk_left"}, {0, -0.6, "walk_back"}}, 2, STEP, 0.05);
    assert_near(yaw_of(player), 0, 0.02);
}

TEST(a_mirrored_copy_stands_in_for_the_other_side) {
    const skel_asset *asset =
        load_layers("{'match': ['idle', 'walk_forward', 'walk_left'], 'mirrored_copies': true, " STICK "}");
    skel_player *player = start_driving(asset);
    skel_player_set(player, "fz", 1);
    assert_trip(player, &(leg_of_trip){-0.6, 0, "walk_left"}, 1, STEP, 0.05);
    assert_near(toe_speed(player, asset, 2), 0, 0.03);
}

TEST(tags_choose_among_the_clips) {
    skel_player *player =
        start_driving(load_layers("{'match': ['idle', '*_forward', {'clip': 'in_place', 'tags': 'hurt'},"
                                  "{'clip': 'run_forward', 'tags': ['hurt', 'armed']}], " STICK "}"));
    static const char *const expected[] = {"walk_forward", "in_place", "walk_forward", "run_forward"};
    push(player, 0, 2);
    for (int tags = 0; tags < 4; tags++) {
        skel_player_set(player, "hurt", (float)(tags % 2));
        skel_player_set(player, "armed", (float)(tags >= 2));
        play_for(player, 0.5, STEP);
        assert_string_equal(playing(player), expected[tags]);
    }
}

TEST(with_no_clip_that_stands_it_halts) {
    const skel_asset *asset = load_layers("{'match': 'walk_forward', " STICK "}");
    skel_player *player = start_driving(asset);
    assert_trip(player, (leg_of_trip[]){{0, 0.8, NULL}, {0, 0, NULL}}, 2, STEP, 0.11);
    const point toe = world_place_of(player, asset, "toe_l");
    play_for(player, 0.3, STEP);
    assert_near(distance_on_ground(toe, world_place_of(player, asset, "toe_l")), 0, 1e-3);
}

TEST(clips_that_end_are_left_in_time) {
    const skel_asset *asset = load_layers("{'match': {'clip': 'walk_forward', 'loop': false}, " STICK "}");
    skel_player *player = start_driving(asset);
    assert_trip(player, trip, 1, STEP, 0.05);
    assert_near(toe_speed(player, asset, 3), 0, 0.15);
}

#define MACHINE                                                                                                        \
    "{'states': {'move': {'match': ['idle', 'walk_*', {'clip': 'run_*', 'tags': 'armed'}], 'mirrored_copies': "        \
    "true, " STICK "},"                                                                                                \
    "'attack': {'clip': 'attack', 'then': 'move', 'inertial': true}, 'blend': {'blend': ['idle', 'run_forward'], "     \
    "'velocity': 'z'}},"                                                                                               \
    "'transitions': [{'to': 'attack', 'when': 'go'}, {'from': 'move', 'to': 'blend', 'when': 'hurt > 0'},"             \
    "{'from': 'blend', 'to': 'move', 'when': 'hurt <= 0'}]}"

TEST(no_joint_jumps_and_every_window_ends) {
    const skel_asset *asset = load_layers(MACHINE);
    skel_player *player = start_driving(asset);
    skel_player_update(player, 0);
    uint64_t random = 4;
    int open = 0, steps = 0;
    for (int frame = 0; frame < 8000; frame++) {
        if (frame % 250 == 0) push(player, random_between(&random, -1, 1), random_between(&random, -1, 1));
        if (frame % 2100 == 2000) skel_player_set(player, "go", 1);
        const point toe = world_place_of(player, asset, "toe_l"), head = world_place_of(player, asset, "head");
        skel_player_update(player, 1.0f / 240);
        assert_near(distance_on_ground(toe, world_place_of(player, asset, "toe_l")), 0, 0.03);
        assert_near(distance_on_ground(head, world_place_of(player, asset, "head")), 0, 0.015);
        for (skel_passed_event passed; skel_player_next_event(player, &passed);) {
            open += (passed.edge == SKEL_EDGE_BEGIN) - (passed.edge == SKEL_EDGE_END);
            steps += passed.edge == SKEL_EDGE_AT;
        }
        assert_int_equal(open, skel_player_is_in_window(player, "stance") + skel_player_is_in_window(player, "slide"));
    }
    assert_true(steps > 5);
}

TEST(as_a_state_it_takes_over_the_speed_of_the_one_before) {
    skel_player *player = start_driving(load_layers(MACHINE));
    skel_player_set(player, "armed", 1);
    skel_player_set(player, "hurt", 1);
    push(player, 0, 3);
    play_for(player, 1, STEP);
    const point from = place_of(player);
    skel_player_set(player, "hurt", 0);
    play_for(player, 1, STEP);
    assert_string_equal(skel_player_state(player, 0, 0), "move");
    assert_floats_near(place_of(player).xyz, 0.1, 0, 0, from.xyz[2] + 3);
}

TEST(any_stick_gives_a_finite_pose_and_rolls_back) {
    assert_stays_finite_and_rolls_back(load_layers(MACHINE));
    assert_stays_finite_and_rolls_back(load_takes(2, 1));
}

static const skel_asset *load_everything(void) {
    return load_layers_and(
        "{'states': {'move': " GAITS ", 'leap': {'clip': 'run_forward', 'then': 'move', 'inertial': true,"
        " 'warp': {'window': 'leap', 'to': ['far', null, 'y']}}}, 'transitions': {'to': 'leap', 'when': 'go'}}",
        ", 'feet': true, 'look': true, 'chains': {'from': 'shoulder_r', 'to': 'hand_r'},"
        " 'springs': {'from': 'scarf_back_1', 'gravity': 0.3}, 'colliders': {'node': 'spine_2', 'radius': 0.15}");
}

TEST(it_rolls_back_with_a_warp_and_all_modifiers_in_use) {
    assert_stays_finite_and_rolls_back(load_everything());
}

static bool find_floor(void *user, const float at[3], float reach, skel_ground *out) {
    (void)user, (void)at, (void)reach;
    *out = (skel_ground){0, {0, 1, 0}};
    return true;
}

TEST(what_dies_away_in_a_long_stand_never_becomes_subnormal) {
    skel_player *player = start_driving(load_everything());
    skel_player_set_surroundings(player, &(skel_surroundings){.find_ground = find_floor}, NULL);
    skel_player_look_at(player, (float[]){1, 1, 9}, 1);
    skel_player_set(player, "x", 1);
    play_for(player, 2, STEP);
    skel_player_set(player, "x", 0);
    skel_player_look_at(player, NULL, 0);
    play_for(player, 45, STEP);
    feclearexcept(FE_UNDERFLOW);
    play_for(player, 1, STEP);
    assert_false(fetestexcept(FE_UNDERFLOW));
}

TEST(a_server_moves_as_a_client_does) {
    const skel_asset *asset = load_layers(GAITS);
    skel_player *client = start_driving(asset),
                *server = skel_player_create(asset, &(skel_player_options){.graph = skel_asset_graph(asset)});
    for (int frame = 0; frame < 600; frame++) {
        for (int i = 0; i < 2; i++) push(i ? client : server, 2 * sin(frame / 50.0), cos(frame / 70.0));
        skel_player_update(client, STEP);
        skel_player_advance(server, STEP);
    }
    assert_memory_equal(skel_player_place(client), skel_player_place(server), sizeof(skel_matrix));
    skel_player_free(server);
}

TEST(a_mistake_is_named) {
    assert_layers_refused("{'match': ['idle', 'swim*'], " STICK "}", "match[1]: no clip's name matches \"swim*\"");
    assert_layers_refused("{'match': 'idel', " STICK "}", "the nearest is \"idle\"");
    assert_layers_refused("{'match': {'clip': 'idle', 'tags': 'hrt'}, " STICK "}", "the nearest is \"hurt\"");
    assert_layers_refused("{'match': 'idle', 'joints': 'fot_l', " STICK "}", "the nearest is \"foot_l\"");
    assert_layers_refused("{'match': 'idle', 'velocity': 'z'}", "expected the parameters for [x, z]");
    assert_layers_refused("{'match': 'idle', 'additive': true, " STICK "}", "cannot be additive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        driving_test(the_search_finds_what_brute_force_does),
        driving_test(bake_stores_the_same_data_on_every_processor_and_from_its_own_file),
        driving_test(forged_data_is_refused_or_plays_safely),
        driving_test(a_graph_in_c_measures_its_own_clips),
        driving_test(the_character_keeps_to_the_path_in_the_right_gait_at_any_frame_rate),
        driving_test(a_run_that_takes_over_from_a_hurried_walk_starts_at_its_own_pace),
        driving_test(the_stick_is_in_the_world_however_the_model_faces_or_is_placed),
        driving_test(feet_stay_planted_at_speeds_that_no_clip_has),
        driving_test(it_sidesteps_while_it_is_told_where_to_face),
        driving_test(a_mirrored_copy_stands_in_for_the_other_side),
        driving_test(tags_choose_among_the_clips),
        driving_test(with_no_clip_that_stands_it_halts),
        driving_test(clips_that_end_are_left_in_time),
        driving_test(no_joint_jumps_and_every_window_ends),
        driving_test(as_a_state_it_takes_over_the_speed_of_the_one_before),
        driving_test(any_stick_gives_a_finite_pose_and_rolls_back),
        driving_test(it_rolls_back_with_a_warp_and_all_modifiers_in_use),
        driving_test(what_dies_away_in_a_long_stand_never_becomes_subnormal),
        driving_test(a_server_moves_as_a_client_does),
        driving_test(a_mistake_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
