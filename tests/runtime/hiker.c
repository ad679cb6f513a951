#include "hiker.h"

#include "support/recording.h"

double land_height(const land *of, double z) {
    const double run = fmax(z - 0.5, 0);
    return of->slope * (of->tread > 0 ? of->tread * ceil(run / of->tread) : run);
}

static bool find_ground(void *user, const float at[3], float reach, skel_ground *out) {
    const land *of = user;
    const bool is_level = of->tread > 0 || at[2] < 0.5f;
    *out = (skel_ground){(float)land_height(of, at[2]), {0, 1, is_level ? 0 : (float)-of->slope}};
    if (of->false_height != 0) out->height = out->normal[0] = of->false_height;
    return !(fabsf(out->height - at[1]) > reach);
}

static void move(void *user, float seconds, skel_matrix *world_from_model) {
    const land *of = user;
    skel_root_motion_apply(&(skel_root_motion){.yaw = of->spin * seconds}, world_from_model);
    world_from_model->rows[1][3] = (float)land_height(of, world_from_model->rows[2][3]) + of->lift;
}

const skel_surroundings on_land = {.find_ground = find_ground, .move = move, .wind = {0.5f, 0, 0}};

skel_asset *import_hiker(const char *more, skel_error *error) {
    text recipe = {0};
    text_add(
        &recipe,
        "{'model': 'character.dae', 'clips': [{'file': 'idle.dae'}, {'file': '*_forward.dae'},"
        " {'file': 'moves.glb', 'take': 'walk_back'}, {'file': 'moves.glb', 'take': 'fall'},"
        " {'file': 'moves.glb', 'take': 'turn_left', 'root': ['ground', 'yaw']}],"
        " 'graph': {'parameters': {'z': {'smooth': 0.15}, 'turn': 'trigger', 'falls': false}, 'layers': {'states': {"
        "  'move': {'blend': ['idle', 'walk_forward', 'run_forward', 'walk_back'], 'velocity': 'z'},"
        "  'turn': {'clip': 'turn_left', 'then': 'move'}, 'fall': 'fall'},"
        "  'transitions': [{'to': 'turn', 'when': 'turn'}, {'to': 'fall', 'when': 'falls'}]}}, %s}",
        more);
    for (char *quote = recipe.chars; (quote = strchr(quote, '\''));) *quote = '"';
    skel_asset *asset = import_model(FIXTURES "/character/hiker.json", &recipe, NULL, NULL, error);
    text_free(&recipe);
    return asset;
}

skel_player *hiker_create(const skel_asset *asset, skel_player_options options, land *under) {
    options.graph = skel_asset_graph(asset);
    skel_player *player = skel_player_create(asset, &options);
    assert_non_null(player);
    skel_player_set_surroundings(player, &on_land, under);
    return player;
}

point in_world(skel_player *player, const skel_asset *asset, const char *joint, point own) {
    const skel_matrix *matrices = skel_player_matrices(player);
    skel_matrix_apply(&matrices[skel_skeleton_find_node(skel_asset_skeleton(asset), joint)], own.xyz, own.xyz);
    skel_matrix_apply(skel_player_place(player), own.xyz, own.xyz);
    return own;
}
