/* A recipe's graph plays as the same plan does when it is written in C. */
#include "strider.h"

#include <skel/player.h>

#include <float.h>

static void assert_plays_as(const char *layers, const skel_graph_layer *expected, int layer_count) {
    static const skel_parameter parameters[] = {{"x", .value = 0.25f, .smooth_seconds = 0.1f},
                                                {"z", .value = 1},
                                                {"go", .kind = SKEL_PARAMETER_TRIGGER},
                                                {"held", .kind = SKEL_PARAMETER_POSE}};
    save_strider("idle.glb", (strider){.take = "idle", .period = 0.7});
    save_strider("walk.glb", (strider){.take = "walk", .duty = 0.6, .phase = 0.3, .velocity = {0, 1}});
    save_strider("side.glb", (strider){.take = "side", .period = 0.6, .duty = 0.4, .velocity = {2, 0}});
    text json = {0};
    text_add(&json,
             "{'model': 'idle.glb', 'clips': {'file': '*.glb'}, 'graph': {'layers': %s, 'parameters':"
             "{'x': {'value': 0.25, 'smooth': 0.1}, 'z': true, 'go': 'trigger', 'held': 'pose'}}}",
             layers);
    const posed *now = load_recipe(json.chars, NULL);
    text_free(&json);
    skel_error error;
    skel_graph *graph = skel_graph_create(
        now->asset, &(skel_graph_plan){.parameters = parameters, 4, .layers = expected, layer_count}, NULL, &error);
    if (!graph) fail_msg("%s", error.message);
    skel_player *players[] = {
        skel_player_create(now->asset, &(skel_player_options){.graph = graph}),
        skel_player_create(now->asset, &(skel_player_options){.graph = skel_asset_graph(now->asset)})};
    uint64_t random = 1;
    for (int step = 0; step < 400; step++) {
        const char *name = parameters[random_below(&random, 3)].name;
        const float value = (float)random_between(&random, -0.5, 2);
        for (int i = 0; i < 2; i++) {
            if (step % 5 == 4) skel_player_set(players[i], name, value);
            skel_player_set_pose(players[i], "held", now->pose);
            skel_player_update(players[i], 0.03f);
        }
        assert_memory_equal(skel_player_matrices(players[0]), skel_player_matrices(players[1]),
                            (size_t)skel_skeleton_joint_count(now->skeleton) * sizeof(skel_matrix));
        const skel_root_motion motion = skel_player_root_motion(players[0]), own = skel_player_root_motion(players[1]);
        assert_memory_equal(&motion, &own, sizeof motion);
    }
    skel_player_free(players[0]), skel_player_free(players[1]);
    skel_graph_free(graph);
}

#define CHILDREN(...)                                                                                                  \
    .children = (skel_graph_node[]){__VA_ARGS__}, .child_count = COUNT(((skel_graph_node[]){__VA_ARGS__}))
#define assert_node_plays_as(json, ...) assert_plays_as(json, &(skel_graph_layer){.node = {__VA_ARGS__}}, 1)

TEST(clips_and_blends) {
    assert_node_plays_as("'walk'", .clip = "walk");
    assert_node_plays_as("{'clip': 'side', 'speed': [-2, 'x'], 'repeat': 'ping-pong', 'root': ['yaw', 'height']}",
                         .clip = "side", .speed = {-2, "x"}, .repeat = SKEL_REPEAT_PING_PONG,
                         .root = SKEL_ROOT_YAW | SKEL_ROOT_HEIGHT);
    assert_node_plays_as("{'clip': 'walk', 'speed': 0, 'root': []}", .clip = "walk", .speed = {FLT_MIN, NULL},
                         .root = SKEL_ROOT_NOTHING);
    assert_node_plays_as("{'blend': ['idle', 'walk', 'side'], 'velocity': ['x', 'z']}", SKEL_GRAPH_VELOCITY,
                         CHILDREN({.clip = "idle"}, {.clip = "walk"}, {.clip = "side"}), .axes = {"x", "z"});
    assert_node_plays_as("{'blend': ['idle', 'walk'], 'velocity': 'x'}", SKEL_GRAPH_VELOCITY,
                         CHILDREN({.clip = "idle"}, {.clip = "walk"}), .axes = {NULL, "x"});
    assert_node_plays_as("{'blend': {'walk': 1, 'side': -1}, 'by': 'x', 'speed': 'z'}", SKEL_GRAPH_BLEND,
                         CHILDREN({.clip = "walk", .at = {1}}, {.clip = "side", .at = {-1}}), .axes = {"x"},
                         .speed = {1, "z"});
    assert_node_plays_as("{'blend': {'idle': [0, 0], 'walk': [0, 2], 'side': [1, 0]}, 'by': ['z', 'x']}",
                         SKEL_GRAPH_BLEND, .axes = {"z", "x"},
                         CHILDREN({.clip = "idle"}, {.clip = "walk", .at = {0, 2}}, {.clip = "side", .at = {1, 0}}));
}

TEST(mixes_and_poses) {
    assert_node_plays_as("{'mix': {'walk': 2, 'side': 'x'}, 'speed': 3}", SKEL_GRAPH_MIX,
                         CHILDREN({.clip = "walk", .weight = {2, NULL}, .speed = {3, NULL}},
                                  {.clip = "side", .weight = {1, "x"}, .speed = {3, NULL}}));
    assert_node_plays_as("{'mix': ['walk', {'pose': 'held', 'weight': [3, 'z']}]}", SKEL_GRAPH_MIX,
                         CHILDREN({.clip = "walk"}, {SKEL_GRAPH_POSE, .pose = "held", .weight = {3, "z"}}));
}

TEST(state_machines) {
    const skel_transition transitions[] = {{NULL, "shot", "go", .fade = {0.2f, false}},
                                           {"any", "none", "x > 1", 0.5f, {0.4f, true}, .is_uninterruptible = true},
                                           {"none", "loop", "z < 1", .fade = {0.2f, false}, .is_unsynced = true},
                                           {"any", "loop", "z < 1", .fade = {0.2f, false}, .is_unsynced = true},
                                           {"loop", "any", "z > 1", .fade = {0, false}}};
    assert_node_plays_as(
        "{'start': 'any', 'states': {'shot': {'clip': 'idle', 'then': 'any'}, 'any': 'side', 'none': {},"
        "'loop': 'walk'}, 'transitions': [{'from': '*', 'to': 'shot', 'when': 'go'},"
        "{'from': 'any', 'to': 'none', 'when': 'x > 1', 'exit': 0.5, 'fade': 0.4, 'inertial': true,"
        "'interruptible': false}, {'from': ['none', 'any'], 'to': 'loop', 'when': 'z < 1', 'sync': false},"
        "{'from': 'loop', 'to': 'any', 'when': 'z > 1', 'fade': 0}]}",
        SKEL_GRAPH_MACHINE, .start = "any", .transitions = transitions, .transition_count = COUNT(transitions),
        CHILDREN({.name = "shot", .clip = "idle", .then = "any", .fade = {0.2f, false}},
                 {.name = "any", .clip = "side"}, {.name = "none"}, {.name = "loop", .clip = "walk"}));
}

TEST(layers) {
    const skel_graph_layer expected[] = {
        {.node = {.clip = "walk"}},
        {{.clip = "idle"},
         .weight = {0.5f, "z"},
         (skel_branch[]){{"hips", 1}, {"arm0", 0.25f}},
         2,
         .is_in_model_space = true},
        {{.clip = "side"}, .mask = (skel_branch[]){{"arm0", 1}, {"thigh1", 1}}, 2, .is_additive = true},
        {{.clip = "side"}, .mask = (skel_branch[]){{"thigh0", 1}}, 1, .is_additive = true, .reference = "walk"}};
    assert_plays_as(
        "['walk', {'clip': 'idle', 'weight': [0.5, 'z'], 'mask': {'hips': 1, 'arm0': 0.25}, 'space': 'model'},"
        "{'clip': 'side', 'mask': ['arm0', 'thigh1'], 'additive': true},"
        "{'clip': 'side', 'mask': 'thigh0', 'additive': 'walk', 'name': 'top'}]",
        expected, COUNT(expected));
}

/* fixtures/format/lamp.json says what these numbers follow from. */
static void assert_is_lamp(const skel_asset *asset) {
    const skel_clip *nod = skel_asset_find_clip(asset, "nod");
    assert_mark(nod, SKEL_MARK_WINDOW, 0, "glare", 1, 1.5f);
    assert_mark(nod, SKEL_MARK_CONTACT, 0, "foot", 1.75f, 0.25f);
    assert_mark(skel_asset_find_clip(asset, "hop"), SKEL_MARK_SYNC, 0, "top", 0.25f, 0.25f);
    const skel_graph *graph = skel_asset_graph(asset);
    assert_string_equal(skel_graph_layer_name(graph, 2), "shiver");
    assert_near(skel_graph_parameter(graph, 0).smooth_seconds, 0.5, 0);

    skel_player *player = skel_player_create(asset, &(skel_player_options){.graph = graph});
    assert_string_equal(skel_player_state(player, 0, 0), "still");
    skel_player_set(player, "poke", 1);
    skel_player_update(player, 0.75f);
    assert_string_equal(skel_player_state(player, 0, 0), "nodding");
    assert_near(skel_player_curve(player, "heat"), 3, 1e-3);
    skel_passed_event passed;
    assert_true(skel_player_next_event(player, &passed));
    assert_string_equal(passed.name, "click");
    skel_player_set(player, "mood", 1);
    for (int step = 0; step < 30; step++) skel_player_update(player, 0.1f);
    assert_string_equal(skel_player_state(player, 0, 0), "swaying");
    skel_player_free(player);
}

TEST(the_recipe_and_the_file_of_format_version_2_open_and_play) {
    assert_is_lamp(load_path(FIXTURES "/format/lamp.json", NULL)->asset);
    assert_is_lamp(load_path(FIXTURES "/format/lamp-v2.skel", NULL)->asset);
}

TEST(one_parameter_is_the_speed_the_way_that_the_body_faces) {
    /* The file has Z up and faces -Y. Each of these axes is turned to +Z in turn, which takes its front round. */
    static const skel_axis turned[] = {SKEL_AXIS_MINUS_Y, SKEL_AXIS_X, SKEL_AXIS_Y, SKEL_AXIS_MINUS_X};
    static const double fronts[][2] = {{0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    for (int i = 0; i < 8; i++) {
        const bool is_left_handed = i >= 4;
        const posed *now =
            load_recipe("{'model': '" FIXTURES "/character/character.dae',"
                        " 'clips': {'file': '" FIXTURES "/character/walk_forward.dae', 'name': 'walk'},"
                        " 'graph': {'parameters': {'speed': 1.5},"
                        " 'layers': {'blend': 'walk', 'velocity': 'speed'}}}",
                        OPTIONS(.facing = turned[i % 4], .hand = is_left_handed ? SKEL_HAND_LEFT : SKEL_HAND_RIGHT));
        skel_player *player =
            skel_player_create(now->asset, &(skel_player_options){.graph = skel_asset_graph(now->asset)});
        skel_player_update(player, 0.1f);
        const skel_root_motion motion = skel_player_root_motion(player);
        assert_floats_near(motion.translation, 1e-4, 0.15 * fronts[i % 4][0], 0,
                           (is_left_handed ? -0.15 : 0.15) * fronts[i % 4][1]);
        skel_player_free(player);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(clips_and_blends),
        test_in_folder(mixes_and_poses),
        test_in_folder(state_machines),
        test_in_folder(layers),
        test_in_folder(one_parameter_is_the_speed_the_way_that_the_body_faces),
        test_in_folder(the_recipe_and_the_file_of_format_version_2_open_and_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
