#include "dancer.h"

#include "support/recording.h"

skel_asset *dancer;
skel_player *player;
skel_matrix world_from_model;

static const struct move {
    const char *name;
    double seconds, x, z, from_degrees, to_degrees;
    const char *notes;
} moves[] = {{"idle", 2, 0, 0, 0, 0, ""},
             {"walk", 1, 0, 1, 0, 0,
              ", 'sync': [{'name': 'L', 'at': 0}, {'name': 'R', 'at': 0.5}], 'events': [{'name': 'step', 'at': 0.5}]"},
             {"run", 0.6, 0, 3, 0, 0,
              ", 'sync': [{'name': 'R', 'at': 0}, {'name': 'L', 'at': 0.3}], 'events': [{'name': 'step', 'at': 0.57}]"},
             {"back", 2.4, 0, -0.8, 0, 0,
              ", 'sync': [{'name': 'L', 'at': 0.3}, {'name': 'R', 'at': 0.9}, {'name': 'L', 'at': 1.5}, {'name': 'R', "
              "'at': 2.1}]"},
             {"left", 0.8, 1.2, 0, 60, 60, ", 'sync': [{'name': 'L', 'at': 0.1}, {'name': 'R', 'at': 0.4}]"},
             {"right", 0.8, -1.2, 0, 0, 0, ", 'sync': [{'name': 'L', 'at': 0}, {'name': 'R', 'at': 0.5}]"},
             {"veer", 1, 0.07, 1, 0, 0, ", 'events': [{'name': 'hit', 'from': 0.45, 'to': 0.8}]"},
             {"turn", 1, 0, 0, 30, 120, ", 'root': ['ground', 'yaw']"},
             {"slash", 1, 0, 0, 0, 90,
              ", 'events': [{'name': 'swoosh', 'at': 0.4}, {'name': 'hit', 'from': 0.5, 'to': 0.9}], 'curves': "
              "{'grip': [[0, 0], [1, 2]]}"}};

static void add_channel(dae *file, const char *node, const char *part, double seconds, const double (*ends)[3],
                        int size) {
    text target = {0}, times = {0}, values = {0};
    text_add(&target, "%s/%s", node, part);
    for (int key = 0; key < 3; key++) {
        text_add(&times, "%.9g ", seconds * key / 2);
        for (int i = 0; i < size; i++) text_add(&values, "%.9g ", ends[key][i]);
    }
    text_add(&file->clips, "<instance_animation url='#animation%d'/>", file->channel_count);
    dae_add_channel(file, (dae_channel){.target = target.chars, .times = times.chars, .values = values.chars});
    text_free(&target), text_free(&times), text_free(&values);
}

static void save_model(void) {
    dae file = {0};
    text_add(&file.nodes, "<node id='armature'><node id='hips' type='JOINT'><translate sid='t'>0 1 "
                          "0</translate><rotate sid='r'>0 1 0 0</rotate>"
                          "<node id='chest' type='JOINT'><translate>0 0.5 0</translate><rotate sid='r'>0 1 0 0</rotate>"
                          "<node id='arm' type='JOINT'><translate>0.2 0 0</translate></node></node>");
    for (const struct move *each = moves; each < moves + COUNT(moves); each++) {
        const double t = each->seconds, x = each->x * t, z = each->z * t, from = each->from_degrees,
                     to = each->to_degrees;
        text_add(&file.nodes, "<node id='%s' type='JOINT'><translate sid='t'>0 0 0</translate></node>", each->name);
        text_add(&file.clips, "<animation_clip id='clip-%s' name='%s' start='0' end='%.9g'>", each->name, each->name,
                 t);
        add_channel(&file, each->name, "t", t, (const double[][3]){{0, 1, 0}, {0.5, 1, 0}, {1, 1, 0}}, 3);
        add_channel(&file, "hips", "t", t,
                    (const double[][3]){{0, 1, 0}, {x / 2 + (each == moves) * 0.01, 1, z / 2}, {x, 1, z}}, 3);
        add_channel(&file, "hips", "r.ANGLE", t, (const double[][3]){{from}, {(from + to) / 2}, {to}}, 1);
        if (strcmp(each->name, "slash") == 0)
            add_channel(&file, "chest", "r.ANGLE", t, (const double[][3]){{20}, {20}, {20}}, 1);
        text_add(&file.clips, "</animation_clip>");
    }
    text_add(&file.nodes, "</node></node>");
    save_dae("dancer.dae", &file);
}

skel_asset *import_dancer(const char *graph, skel_error *error) {
    text recipe = {0};
    save_model();
    text_add(&recipe, "{'model': 'dancer.dae', 'tolerance': 1e-5, 'clips': [");
    for (size_t i = 0; i < COUNT(moves); i++)
        text_add(&recipe, "%s{'take': '%s', 'contacts': []%s}", i ? ", " : "", moves[i].name, moves[i].notes);
    text_add(&recipe, "]%s%s}", graph ? ", 'graph': " : "", graph ? graph : "");
    for (char *quote = recipe.chars; (quote = strchr(quote, '\''));) *quote = '"';
    skel_asset *asset = import_model("dancer.json", &recipe, NULL, NULL, error);
    text_free(&recipe);
    return asset;
}

static void free_dancer(void) {
    skel_player_free(player);
    skel_asset_free(dancer);
}

void dance_with(const char *graph, skel_player_options options) {
    skel_error error;
    free_dancer();
    player = NULL;
    if (!(dancer = import_dancer(graph, &error))) fail_msg("%s", error.message);
    options.graph = skel_asset_graph(dancer);
    player = skel_player_create(dancer, &options);
    world_from_model = skel_matrix_identity();
}

void dance(const char *graph) {
    dance_with(graph, (skel_player_options){0});
}

int dancer_tear_down(void **state) {
    free_dancer();
    return leave_folder(state);
}

void set(const char *parameter, double value) {
    assert_true(skel_player_set(player, parameter, (float)value));
}

const char *play_for(double seconds) {
    static char passed[4096];
    size_t length = 0;
    passed[0] = '\0';
    for (long frames = lround(seconds * 100), i = 0; i < frames || i == 0; i++) {
        assert_true(skel_player_update(player, frames ? 0.01f : 0));
        const skel_root_motion motion = skel_player_root_motion(player);
        skel_root_motion_apply(&motion, &world_from_model);
        for (skel_passed_event event; skel_player_next_event(player, &event);) {
            const char *const edges[] = {"", "[", "]"};
            length += (size_t)snprintf(passed + length, sizeof passed - length, "%s%s%s", length ? " " : "", event.name,
                                       edges[event.edge]);
            assert_true(length < sizeof passed);
        }
    }
    return passed;
}

static int joint_named(const char *name) {
    return skel_skeleton_find_node(skel_asset_skeleton(dancer), name);
}

double weight_of(const char *clip) {
    return skel_pose_joint(skel_player_pose(player), joint_named(clip)).translation[1];
}

double fraction_of(const char *clip) {
    return skel_pose_joint(skel_player_pose(player), joint_named(clip)).translation[0] / weight_of(clip);
}

double heading_of(const char *joint) {
    const skel_matrix *matrix = &skel_player_matrices(player)[joint_named(joint)];
    return atan2f(matrix->rows[0][2], matrix->rows[2][2]) * 180 / PI;
}
