#include "driver.h"

#include <float.h>

static void save_recipe(const char *layers, const char *more) {
    text recipe = {0};
    text_add(
        &recipe,
        "{'model': '" CHARACTER "character.dae', 'clips': [{'file': '" CHARACTER "moves.glb'},"
        "{'file': '" CHARACTER "idle.dae', 'events': {'name': 'slide', 'from': 0.5, 'to': 1}},"
        "{'file': '" CHARACTER "walk.dae', 'name': 'in_place'},"
        "{'file': '" CHARACTER "walk_forward.dae',"
        " 'events': [{'name': 'step', 'at': 0.5}, {'name': 'stance', 'from': 0.1, 'to': 0.9}]},"
        "{'file': '" CHARACTER "run_forward.dae',"
        " 'events': [{'name': 'leap', 'from': 0.1, 'to': 0.3}, {'name': 'land', 'from': 0.4, 'to': 0.6}]}],"
        "'graph': {'layers': %s, 'parameters':"
        " {'x': 0, 'y': 0, 'z': 0, 'fx': 0, 'fz': 0, 'far': 0, 'hurt': false, 'armed': false, 'go': 'trigger'}}%s}",
        layers, more);
    save_json("hero.json", recipe.chars);
    text_free(&recipe);
}

const skel_asset *load_layers(const char *layers) {
    return load_layers_and(layers, "");
}

const skel_asset *load_layers_and(const char *layers, const char *more) {
    save_recipe(layers, more);
    return load_path("hero.json", NULL)->asset;
}

void assert_layers_refused(const char *layers, const char *message) {
    save_recipe(layers, "");
    assert_contains(refuse_path("hero.json", NULL).message, message);
}

static skel_player *current;

static skel_player *create(const skel_asset *asset) {
    return skel_player_create(asset, &(skel_player_options){.graph = skel_asset_graph(asset)});
}

skel_player *start_driving(const skel_asset *asset) {
    skel_player_free(current);
    return current = create(asset);
}

int stop_driving(void **state) {
    skel_player_free(current);
    current = NULL;
    return leave_folder(state);
}

void play_for(skel_player *player, double seconds, float step) {
    for (long i = lround(seconds / step); i > 0; i--) skel_player_update(player, step);
}

static point origin_of(const skel_matrix *matrix) {
    return (point){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

point place_of(const skel_player *player) {
    return origin_of(skel_player_place(player));
}

double yaw_of(const skel_player *player) {
    return atan2f(skel_player_place(player)->rows[0][2], skel_player_place(player)->rows[2][2]);
}

point world_place_of(skel_player *player, const skel_asset *asset, const char *joint) {
    const int index = skel_skeleton_find_node(skel_asset_skeleton(asset), joint);
    assert_int_not_equal(index, SKEL_NONE);
    const skel_matrix placed = skel_matrix_multiply(skel_player_place(player), &skel_player_matrices(player)[index]);
    return origin_of(&placed);
}

double distance_on_ground(point a, point b) {
    return hypotf(a.xyz[0] - b.xyz[0], a.xyz[2] - b.xyz[2]);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double toe_speed(skel_player *player, const skel_asset *asset, double seconds) {
    double speeds[240];
    const size_t count = (size_t)lround(seconds / STEP);
    assert_in_range(count, 1, COUNT(speeds));
    for (size_t i = 0; i < count; i++) {
        const point left = world_place_of(player, asset, "toe_l"), right = world_place_of(player, asset, "toe_r");
        skel_player_update(player, STEP);
        speeds[i] = fmin(distance_on_ground(left, world_place_of(player, asset, "toe_l")),
                         distance_on_ground(right, world_place_of(player, asset, "toe_r"))) /
                    STEP;
    }
    qsort(speeds, count, sizeof *speeds, ascending);
    return speeds[count / 2];
}

static bool find_stairs(void *user, const float at[3], float reach, skel_ground *out) {
    (void)user, (void)reach;
    *out = (skel_ground){0.05f * floorf(3 * sinf(at[2])), {0.2f, 1, 0}};
    return true;
}

static void give_world(skel_player *player, const skel_asset *asset) {
    static const skel_surroundings windy_stairs = {.find_ground = find_stairs, .wind = {1, 0, 0}};
    if (!skel_asset_modifiers(asset)) return;
    skel_player_set_surroundings(player, &windy_stairs, NULL);
    assert_true(skel_player_look_at(player, (float[]){1, 1, 2}, 1) &&
                skel_player_reach(player, "hand_r", (float[]){0, 1, 1}, 0.5f));
}

static void give_input(skel_player *const players[2], const skel_graph *graph, bool is_wild, uint64_t *random) {
    static const float extremes[] = {0, FLT_MAX, -FLT_MAX, FLT_MIN, 1e-40f, 1e9f, NAN, INFINITY};
    for (int i = 0; i < skel_graph_parameter_count(graph); i++) {
        if (random_below(random, 15)) continue;
        const float value = is_wild                   ? extremes[random_below(random, COUNT(extremes))]
                            : random_below(random, 3) ? (float)random_between(random, -3, 3)
                                                      : 0;
        for (int k = 0; k < 2; k++) skel_player_set_parameter(players[k], i, value);
    }
}

void assert_stays_finite_and_rolls_back(const skel_asset *asset) {
    static const float steps[] = {STEP, STEP, STEP, 0.004f, 0.04f, 0, 0.3f, 1e-30f, 50, FLT_MAX, NAN};
    skel_player *players[] = {start_driving(asset), create(asset)};
    const size_t floats = 12 * (size_t)skel_skeleton_joint_count(skel_asset_skeleton(asset));
    uint64_t random = 3;
    for (int k = 0; k < 2; k++) give_world(players[k], asset);
    for (int frame = 0; frame < 1500; frame++) {
        const bool is_wild = frame > 1000;
        if (frame % 7 == 0) {
            static char saved[1 << 15];
            skel_player_update(players[1], 0.4f);
            assert_true(skel_player_restore(players[1], saved, skel_player_save(players[0], saved, sizeof saved), NULL,
                                            0, NULL));
        }
        give_input(players, skel_asset_graph(asset), is_wild, &random);
        const float step = steps[random_below(&random, is_wild ? COUNT(steps) : 7)];
        for (int k = 0; k < 2; k++) skel_player_update(players[k], step);

        const skel_root_motion motion = skel_player_root_motion(players[0]), same = skel_player_root_motion(players[1]);
        const float *matrices = (const float *)skel_player_matrices(players[0]);
        assert_memory_equal(&motion, &same, sizeof motion);
        assert_memory_equal(matrices, skel_player_matrices(players[1]), floats * sizeof(float));
        assert_true(isfinite(motion.translation[0] + motion.translation[1] + motion.translation[2] + motion.yaw));
        for (size_t i = 0; i < floats; i++) assert_true(isfinite(matrices[i]));
    }
    skel_player_free(players[1]);
}
