/* Seeded random graphs under random input, and what must hold of them all. */
#include "support/folder.h"
#include "support/joints.h"
#include "support/recording.h"

#include <skel/player.h>

/* Emulators are slow. */
#if defined(TEST_CROSS)
enum { SEEDS = 12 };
#else
enum { SEEDS = 60 };
#endif

enum { JOINTS = 40, CLIPS = 6, KEYS = 24, NUMBERS = 3, TRIGGERS = 2, LAYERS = 3 };

static skel_asset *asset;
static const skel_skeleton *skeleton;
static const char *const clip_names[CLIPS] = {"c0", "c1", "c2", "c3", "c4", "c5"};
static const char *const state_names[] = {"s0", "s1", "s2", "s3"};
static const skel_parameter parameters[NUMBERS + TRIGGERS] = {{.name = "a"},
                                                              {.name = "b"},
                                                              {.name = "c", .smooth_seconds = 0.1f},
                                                              {"t", .kind = SKEL_PARAMETER_TRIGGER},
                                                              {"u", .kind = SKEL_PARAMETER_TRIGGER}};

/* Every clip loops smoothly. Some joints swing widely about angles of their own, or spin, so that blends pass through
 * 180 degrees apart. The root travels, and in one clip turns. Each has one event, "e", and one window, "w". */
static int set_up(void **state) {
    enter_folder(state);
    uint64_t random = 5;
    dae file = {0};
    text recipe = {0};
    for (int i = 0; i < JOINTS; i++)
        text_add(&file.nodes,
                 "<node id='j%d' type='JOINT'><translate sid='t'>0 0.1 0</translate><rotate sid='r'>%d 1 %d 0</rotate>",
                 i, i % 2, i % 3);
    for (int i = 0; i < JOINTS; i++) text_add(&file.nodes, "</node>");
    text_add(&recipe, "{\"model\": \"rig.dae\", \"clips\": [");
    for (int clip = 0; clip < CLIPS; clip++) {
        const double seconds = 1 + 0.25 * clip;
        text_add(&file.clips, "<animation_clip id='c%d' start='0' end='%g'>", clip, seconds);
        for (int joint = 0; joint < JOINTS; joint += joint < 4 ? 1 : 7) {
            const double mean = random_between(&random, -180, 180), swing = random_between(&random, 0, 60);
            const int spins = random_below(&random, 5) == 0;
            text target = {0}, times = {0}, values = {0};
            text_add(&target, joint ? "j%d/r.ANGLE" : "j%d/t", joint);
            for (int key = 0; key <= KEYS; key++) {
                const double u = (double)key / KEYS;
                text_add(&times, "%.9g ", seconds * u);
                if (joint)
                    text_add(&values, "%.9g ", mean + swing * sin(2 * PI * u) + 360 * u * spins);
                else
                    text_add(&values, "%.6f 0.1 %.6f ", (clip > 0) * u * sin(clip * 1.3),
                             (clip > 0) * u * cos(clip * 1.3));
            }
            text_add(&file.clips, "<instance_animation url='#animation%d'/>", file.channel_count);
            dae_add_channel(&file, (dae_channel){.target = target.chars, .times = times.chars, .values = values.chars});
            text_free(&target), text_free(&times), text_free(&values);
        }
        if (clip == 2) {
            text_add(&file.clips, "<instance_animation url='#animation%d'/>", file.channel_count);
            dae_add_channel(&file, (dae_channel){.target = "j0/r.ANGLE", .times = "0 1.5", .values = "0 80"});
        }
        text_add(&file.clips, "</animation_clip>");
        text_add(&recipe,
                 "%s{\"take\": \"c%d\", \"contacts\": [], \"root\": [\"ground\", \"yaw\"], \"sync\": [{\"name\": "
                 "\"L\", \"at\": %g}, {\"name\": \"R\", \"at\": %g}],"
                 "\"events\": [{\"name\": \"e\", \"at\": %g}, {\"name\": \"w\", \"from\": %g, \"to\": %g}]}",
                 clip ? "," : "", clip, 0.1 * clip, 0.1 * clip + seconds * 0.45, 0.15 * clip, 0.2 * (clip % 3),
                 seconds - 0.3 * (clip % 2));
    }
    save_dae("rig.dae", &file);
    text_add(&recipe, "]}");
    skel_error error;
    if (!(asset = import_model("rig.json", &recipe, NULL, NULL, &error))) fail_msg("%s", error.message);
    skeleton = skel_asset_skeleton(asset);
    text_free(&recipe);
    return 0;
}

static int tear_down(void **state) {
    skel_asset_free(asset);
    return leave_folder(state);
}

/* ---- Random graphs ---- */

typedef struct planner {
    uint64_t random;
    skel_graph_node nodes[512];
    skel_transition transitions[512];
    int node_count, transition_count;
    bool is_additive, has_only_clips; /* and machines */
} planner;

#define ANY(self, array) (array)[random_below(&(self)->random, COUNT(array))]

static float any_float(planner *self, double low, double high) {
    return (float)random_between(&self->random, low, high);
}

static const char *any_number(planner *self) {
    return parameters[random_below(&self->random, NUMBERS)].name;
}

static skel_fade any_fade(planner *self) {
    const float seconds = any_float(self, 0.25, 0.6);
    return (skel_fade){seconds, random_below(&self->random, 4) == 0};
}

static void plan_node(planner *self, skel_graph_node *node, int depth);

static void plan_machine(planner *self, skel_graph_node *node, skel_graph_node *states, int depth) {
    static const char *const conditions[] = {"t", "u", "a > 0.3", "b < 0 and not u", "t or c > 0.5", NULL};
    for (int i = 0; i < node->child_count; i++) {
        plan_node(self, &states[i], depth + 1);
        states[i].name = state_names[i];
        states[i].fade = any_fade(self);
        if (random_below(&self->random, 3) == 0)
            states[i].then = state_names[random_below(&self->random, node->child_count)];
    }
    node->transitions = &self->transitions[self->transition_count];
    for (; node->transition_count < 5; node->transition_count++) {
        skel_transition *each = &self->transitions[self->transition_count++];
        each->to = state_names[random_below(&self->random, node->child_count)];
        each->from =
            random_below(&self->random, 3) ? state_names[random_below(&self->random, node->child_count)] : NULL;
        each->when = ANY(self, conditions);
        each->exit = !each->when || each->when[1] == ' ' ? any_float(self, 0.2, 1) : 0;
        each->fade = any_fade(self);
        each->is_uninterruptible = random_below(&self->random, 4) == 0;
    }
}

static void plan_node(planner *self, skel_graph_node *node, int depth) {
    int kind = random_below(&self->random, depth < 2 ? SKEL_GRAPH_MACHINE + 3 : SKEL_GRAPH_MIX);
    if (kind == SKEL_GRAPH_VELOCITY && self->is_additive) kind = SKEL_GRAPH_BLEND;
    if (kind < SKEL_GRAPH_MACHINE && self->has_only_clips) kind = SKEL_GRAPH_CLIP;
    *node = (skel_graph_node){.kind = kind > SKEL_GRAPH_MACHINE ? SKEL_GRAPH_MACHINE : (skel_graph_kind)kind};
    node->speed.value = any_float(self, -1.2, 1.2);
    if (node->kind != SKEL_GRAPH_VELOCITY) node->repeat = (skel_repeat)random_below(&self->random, 3);
    if (node->kind == SKEL_GRAPH_CLIP) {
        node->clip = random_below(&self->random, 6) ? ANY(self, clip_names) : NULL;
        if (random_below(&self->random, 3) == 0) node->speed.parameter = any_number(self);
        return;
    }
    skel_graph_node *children = &self->nodes[self->node_count];
    node->children = children;
    self->node_count += node->child_count = 2 + random_below(&self->random, 3);
    node->axes[0] = "a";
    node->axes[1] = random_below(&self->random, 3) ? "b" : NULL;
    if (node->kind == SKEL_GRAPH_MACHINE) plan_machine(self, node, children, depth);
    for (int i = 0, first = random_below(&self->random, CLIPS);
         node->kind != SKEL_GRAPH_MACHINE && i < node->child_count; i++) {
        children[i] = (skel_graph_node){.clip = clip_names[(first + i) % CLIPS],
                                        .at = {0.6f * (float)i - 0.8f, i % 2 ? 0.8f : -0.7f}};
        if (node->kind != SKEL_GRAPH_MIX) continue;
        plan_node(self, &children[i], depth + 1);
        children[i].weight.parameter = i ? any_number(self) : NULL;
    }
}

static skel_graph *plan_graph(uint64_t seed, bool has_only_clips) {
    static planner self;
    static const skel_branch branches[] = {{"j1", 0.4f}, {"j3", 1}, {"j20", 0.7f}};
    self = (planner){.random = seed, .has_only_clips = has_only_clips};
    skel_graph_layer layers[LAYERS] = {{.name = "base"}};
    for (int i = 0; i < LAYERS; i++) {
        self.is_additive = layers[i].is_additive = i && random_below(&self.random, 4) == 0;
        plan_node(&self, &layers[i].node, 0);
        if (i == 0) continue;
        if (random_below(&self.random, 2)) layers[i].weight.parameter = any_number(&self);
        layers[i].branch_count = random_below(&self.random, 4);
        layers[i].mask = layers[i].branch_count ? branches : NULL;
        layers[i].is_in_model_space = random_below(&self.random, 2);
    }
    skel_error error;
    skel_graph *graph = skel_graph_create(
        asset,
        &(skel_graph_plan){.parameters = parameters, COUNT(parameters), .layers = layers, 1 + (int)(seed % LAYERS)},
        NULL, &error);
    if (!graph) fail_msg("%s", error.message);
    return graph;
}

static skel_graph *random_graph(uint64_t seed) {
    return plan_graph(seed, false);
}

/* Numbers move smoothly, and triggers fire about twice a second. */
static void give_input(skel_player *to, uint64_t seed, double time, double seconds) {
    uint64_t random = seed * 1000003 + (uint64_t)(time * 1e5);
    for (int i = 0; i < NUMBERS; i++)
        skel_player_set_parameter(to, i, (float)(1.2 * sin(time * (0.7 + 0.4 * i) + (double)seed * (i + 1))));
    for (int i = NUMBERS; i < NUMBERS + TRIGGERS; i++)
        if (random_between(&random, 0, 1) < 2 * seconds) skel_player_set_parameter(to, i, 1);
}

/* ---- What must hold ---- */

static skel_player *create(const skel_graph *graph, skel_crowd *crowd, bool interpolates) {
    return skel_player_create(asset,
                              &(skel_player_options){.graph = graph, .crowd = crowd, .interpolates = interpolates});
}

/* An additive layer adds its travel to the root, which jumps back with each lap. */
static double turn_between(const skel_pose *a, const skel_pose *b) {
    double most = 0;
    for (int joint = 1; joint < JOINTS; joint++)
        most = fmax(most, transform_difference(skel_pose_joint(a, joint), skel_pose_joint(b, joint)));
    return most;
}

/* A flip is a change of about 1 in a matrix, however short the step. Smooth motion shrinks with the step. */
TEST(no_pose_jumps_whatever_the_level_of_detail) {
    const double seconds = 1.0 / 1000;
    skel_pose *before = skel_pose_create(skeleton, NULL);
    for (uint64_t seed = 0, random = 0; seed < SEEDS; random = ++seed) {
        skel_graph *graph = random_graph(seed);
        skel_player *player = create(graph, NULL, seed % 4 == 1);
        for (int frame = 0; frame < 3000; frame++) {
            give_input(player, seed, frame * seconds, seconds);
            if (seed % 2 && frame % 170 == 0) {
                const int joint_count = random_below(&random, JOINTS);
                skel_player_set_detail(player,
                                       &(skel_detail){seed % 4 == 1 ? 0.04f * (float)random_below(&random, 3) : 0,
                                                      .joint_count = joint_count});
            }
            skel_player_update(player, (float)seconds);
            const skel_root_motion motion = skel_player_root_motion(player);
            assert_floats_near(motion.translation, 0.01, 0, 0, 0);
            if (frame && !(turn_between(skel_player_pose(player), before) < 0.15))
                fail_msg("seed %d jumps by %g in frame %d", (int)seed, turn_between(skel_player_pose(player), before),
                         frame);
            skel_pose_copy(skel_player_pose(player), before);
        }
        skel_player_free(player);
        skel_graph_free(graph);
    }
    skel_pose_free(before);
}

static int clip_index(const skel_clip *clip) {
    return skel_clip_name(clip)[1] - '0';
}

TEST(every_window_that_opens_closes_once) {
    int windows = 0;
    for (uint64_t seed = 0, random = 0; seed < 3 * SEEDS; random = ++seed) {
        skel_graph *graph = random_graph(seed);
        skel_player *player = create(graph, NULL, false);
        int open[LAYERS][CLIPS] = {{0}};
        double time = 0;
        for (int frame = 0; frame <= 400; frame++) {
            const double seconds = frame % 7 ? random_between(&random, 0, frame % 31 ? 0.05 : 4) : 0;
            give_input(player, seed, time += seconds, seconds);
            for (int i = 0; frame == 400 && i < skel_graph_layer_count(graph); i++)
                skel_player_set_weight(player, i, 0);
            skel_player_advance(player, (float)seconds);
            for (skel_passed_event passed; skel_player_next_event(player, &passed);) {
                int *count = &open[passed.layer][clip_index(passed.event->clip)];
                *count += (passed.edge == SKEL_EDGE_BEGIN) - (passed.edge == SKEL_EDGE_END);
                windows += passed.edge == SKEL_EDGE_BEGIN;
                assert_true(*count >= 0 && passed.weight >= 0 && passed.weight <= 1.001f);
                assert_false(passed.is_leaving && passed.edge == SKEL_EDGE_BEGIN);
            }
        }
        for (int i = 0; i < LAYERS * CLIPS; i++) assert_int_equal(open[i / CLIPS][i % CLIPS], 0);
        skel_player_free(player);
        skel_graph_free(graph);
    }
    assert_true(windows > 16 * SEEDS);
}

/* Between transitions, the passes of an event can be counted from the clip's own time. */
TEST(each_event_is_reported_once_for_each_time_that_its_clip_passes_it) {
    int total = 0;
    for (uint64_t seed = 0; seed < 12 * SEEDS; seed += LAYERS) {
        skel_graph *graph = plan_graph(seed, true);
        skel_player *player = create(graph, NULL, false);
        skel_play_status before = {0};
        for (int frame = 0; frame < 500; frame++) {
            give_input(player, seed, frame * 0.013, 0.013);
            skel_player_advance(player, 0.013f);
            const skel_play_status now = skel_player_status(player, 0);
            int count = 0;
            for (skel_passed_event passed; skel_player_next_event(player, &passed);)
                count += passed.edge == SKEL_EDGE_AT && passed.event->clip == now.clip && !passed.is_leaving;
            if (now.clip && now.clip == before.clip && now.fade == 1 && before.fade == 1 && clip_index(now.clip)) {
                const double at = 0.15 * clip_index(now.clip), sides = (now.seconds - at) * (before.seconds - at);
                if (fabs(sides) > 1e-7)
                    assert_int_equal(count, sides < 0 && fabsf(now.seconds - before.seconds) < 0.1f);
                total += count;
            }
            before = now;
        }
        skel_player_free(player);
        skel_graph_free(graph);
    }
    assert_true(total > SEEDS);
}

static void assert_same_step(skel_player *const *players, int count) {
    const skel_root_motion motion = skel_player_root_motion(players[0]);
    for (int i = 1; i < count; i++) {
        const skel_root_motion own = skel_player_root_motion(players[i]);
        assert_memory_equal(&own, &motion, sizeof motion);
    }
    for (bool has_more = true; has_more;) {
        skel_passed_event first, other;
        has_more = skel_player_next_event(players[0], &first);
        for (int i = 1; i < count; i++) {
            assert_int_equal(skel_player_next_event(players[i], &other), has_more);
            assert_true(!has_more ||
                        (other.name == first.name && other.edge == first.edge && other.weight == first.weight));
        }
    }
}

TEST(a_restored_player_is_identical_and_one_with_no_pose_moves_the_same) {
    static uint8_t bytes[2][1 << 16];
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    for (uint64_t seed = 0, random = 0; seed < SEEDS; random = ++seed) {
        skel_graph *graph = random_graph(seed);
        skel_player *players[] = {create(graph, NULL, seed % 4 == 1), create(graph, crowd, seed % 4 == 1),
                                  create(graph, crowd, false)};
        double time = 0;
        for (int frame = 0; frame < 300; frame++) {
            const double seconds = random_between(&random, 0, 0.04);
            for (int i = 0; i < 3; i++) give_input(players[i], seed, time, seconds);
            if (frame % 23 == 0) {
                if (seed % 2)
                    skel_player_set_detail(players[0], &(skel_detail){seed % 4 == 1 ? 0.1f : 0,
                                                                      .joint_count = random_below(&random, JOINTS)});
                skel_player_update(players[1], 1);
                const size_t size = skel_player_save(players[0], bytes[0], sizeof bytes[0]);
                assert_true(skel_player_restore(players[1], bytes[0], size, NULL, 0, NULL));
                assert_int_equal(skel_player_save(players[1], bytes[1], sizeof bytes[1]), size);
                assert_memory_equal(bytes[0], bytes[1], size);
            }
            for (int i = 0; i < 3; i++) (i < 2 ? skel_player_update : skel_player_advance)(players[i], (float)seconds);
            time += seconds;
            assert_near(pose_difference(skel_player_pose(players[0]), skel_player_pose(players[1]), skeleton), 0, 0);
            assert_same_step(players, 3);
        }
        for (int i = 0; i < 3; i++) skel_player_free(players[i]);
        skel_graph_free(graph);
    }
    skel_crowd_free(crowd);
}

TEST(players_in_one_call_are_as_they_are_one_by_one) {
    enum { PLAYERS = 21 };
    static skel_matrix found[PLAYERS][JOINTS];
    skel_crowd *crowd = skel_crowd_create(skeleton, NULL);
    skel_graph *graphs[PLAYERS];
    skel_player *together[PLAYERS], *alone[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        graphs[i] = random_graph((uint64_t)i);
        together[i] = create(graphs[i], i % 2 ? crowd : NULL, i % 5 == 0),
        alone[i] = create(graphs[i], NULL, i % 5 == 0);
    }
    for (int frame = 0; frame < 120; frame++) {
        for (int i = 0; i < 2 * PLAYERS; i++)
            give_input((i % 2 ? alone : together)[i / 2], (uint64_t)(i / 2), frame * 0.02, 0.02);
        const bool is_posed = frame % 40 < 30;
        assert_true(skel_crowd_update_players(crowd, together, 0, 3, 0.02f,
                                              &(skel_crowd_output){NULL, found[0], JOINTS}, is_posed));
        assert_true(skel_crowd_update_players(crowd, together, 3, PLAYERS - 3, 0.02f,
                                              &(skel_crowd_output){NULL, found[0], JOINTS}, is_posed));
        for (int i = 0; i < PLAYERS; i++) {
            (is_posed ? skel_player_update : skel_player_advance)(alone[i], 0.02f);
            assert_same_step((skel_player *[]){together[i], alone[i]}, 2);
            if (is_posed)
                assert_near(matrix_difference(&found[i][JOINTS - 1], &skel_player_matrices(alone[i])[JOINTS - 1]), 0,
                            1e-4);
            if (frame % 9 == 0)
                assert_near(pose_difference(skel_player_pose(together[i]), skel_player_pose(alone[i]), skeleton), 0,
                            1e-4);
        }
    }
    for (int i = 0; i < PLAYERS; i++)
        skel_player_free(together[i]), skel_player_free(alone[i]), skel_graph_free(graphs[i]);
    skel_crowd_free(crowd);
}

TEST(no_number_gives_an_unsound_pose) {
    const float odd[] = {0, -1, 0.3f, 1e-42f, 1e-20f, 1e9f, 3e38f, -3e38f, INFINITY, NAN};
    for (uint64_t seed = 0, random = 0; seed < SEEDS; random = ++seed) {
        skel_graph *graph = random_graph(seed);
        skel_player *player = create(graph, NULL, seed % 2);
        for (int frame = 0; frame < 40; frame++) {
            for (int i = 0; i < NUMBERS + TRIGGERS; i++)
                skel_player_set_parameter(player, i, odd[random_below(&random, COUNT(odd))]);
            skel_player_set_detail(player, &(skel_detail){.pose_seconds = odd[random_below(&random, COUNT(odd))]});
            skel_player_update(player, odd[random_below(&random, COUNT(odd))]);
            const skel_root_motion motion = skel_player_root_motion(player);
            assert_near(skel_matrix_determinant(&skel_player_matrices(player)[JOINTS - 1]), 1, 1e-2);
            assert_true(isfinite(skel_player_matrices(player)[1].rows[0][3] + motion.translation[0] + motion.yaw));
        }
        skel_player_free(player);
        skel_graph_free(graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pose_jumps_whatever_the_level_of_detail),
        cmocka_unit_test(every_window_that_opens_closes_once),
        cmocka_unit_test(each_event_is_reported_once_for_each_time_that_its_clip_passes_it),
        cmocka_unit_test(a_restored_player_is_identical_and_one_with_no_pose_moves_the_same),
        cmocka_unit_test(players_in_one_call_are_as_they_are_one_by_one),
        cmocka_unit_test(no_number_gives_an_unsound_pose),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
