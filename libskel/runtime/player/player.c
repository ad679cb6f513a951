/* A player's memory, and its parameters. */
#include "allocate.h"
#include "graph/machine.h"
#include "modifiers/modify.h"
#include "player/request.h"

enum { DEFAULT_LAYER_COUNT = 4 };

static const skel_graph no_graph = {.root_joint = SKEL_NONE};

static const graph_layer *plan_of(const skel_player *player, int index) {
    return index < player->graph->layer_count ? &player->graph->layers[index] : &skel_request_layer;
}

/* A layer adds two tasks of inertia and its blend, and the rest pose is one more. */
static needs needs_of(const skel_player *player) {
    needs all = {.tasks = 1, .spare_slots = 1};
    for (int i = 0; i < player->layer_count; i++) {
        needs_add(&all, plan_of(player, i)->node->needs);
        needs_add(&all, (needs){.state_size = sizeof(layer_state), .tasks = 3});
    }
    return all;
}

/* `poses` gets them if there is memory. */
static skel_pose *carve_poses(carver *parts, const skel_skeleton *skeleton) {
    skel_pose *poses = CARVE(parts, skel_pose, 2);
    for (int i = 0; i < 2; i++) {
        const skel_pose pose = carve_pose(parts, skeleton);
        if (poses) skel_pose_reset(memcpy(&poses[i], &pose, sizeof pose), skeleton);
    }
    return poses;
}

static void lay_out_layers(skel_player *player, carver *parts) {
    size_t offset = 0;
    for (int i = 0; i < player->layer_count; i++) {
        const graph_layer *plan = plan_of(player, i);
        layer made = {plan, offset, key_within(0, (uint32_t)i + 1), .weight = 1};
        offset += sizeof(layer_state) + (size_t)plan->node->needs.state_size;
        if (plan->has_inertia) made.inertia = carve_poses(parts, player->skeleton);
        if (plan == &skel_request_layer) {
            made.own_mask = CARVE(parts, skel_mask, 1);
            float *weights = (float *)CARVE(parts, plane, mask_lanes(player->skeleton) / LANES);
            if (weights) *made.own_mask = mask_over(player->skeleton, weights);
        }
        if (!player->layers) continue;
        skel_layer_set_mask(player->graph, &made, plan->mask.weights);
        player->layers[i] = made;
    }
}

/* Scenery that no node places has its palette in the asset. */
static void lay_out_palettes(skel_player *player, carver *parts) {
    for (int i = 0; i < skel_asset_instance_count(player->asset); i++) {
        const skel_skin *skin = skel_asset_instance(player->asset, i).skin;
        const bool is_own = skel_asset_first_with_skin(player->asset, i) == i && (skin->moves || skin->placement.count);
        skel_matrix *matrices = is_own ? CARVE(parts, skel_matrix, skin->joints.count) : NULL;
        if (player->palettes) player->palettes[i] = (palette_slot){skin, matrices, 0};
    }
}

/* What every step reads comes first, and lies together. */
static void lay_out(skel_player *player, bool interpolates, carver *parts) {
    const uint64_t parameter_count = (uint64_t)player->parameter_count;
    event_queue *queue = &player->queue;
    player->layers = CARVE(parts, layer, (uint64_t)player->layer_count);
    player->parameters = CARVE(parts, float, parameter_count);
    player->targets = CARVE(parts, float, parameter_count);
    player->state = CARVE(parts, char, player->needs.state_size);
    if (player->modifiers) player->modified = (modifier_state *)CARVE(parts, char, player->modifiers->memory_size);
    queue->most_open = (int)player->needs.active_passages;
    queue->open = CARVE(parts, passage, player->needs.active_passages);
    passage *passages = CARVE(parts, passage, player->needs.active_passages + player->needs.passages);
    if (passages) queue->room = passages + queue->most_open;
    player->given = CARVE(parts, const skel_pose *, parameter_count);
    player->palettes = CARVE(parts, palette_slot, (uint64_t)skel_asset_instance_count(player->asset));
    player->arcs.items = CARVE(parts, arc, most_arcs(player->skeleton));
    player->pose = carve_pose(parts, player->skeleton);
    player->model_from_joint = CARVE(parts, skel_matrix, player->skeleton->joint_count);
    lay_out_palettes(player, parts);
    lay_out_layers(player, parts);
    if (interpolates) player->detail.ends = carve_poses(parts, player->skeleton);
}

static void start(skel_player *player) {
    for (int i = 0; i < player->parameter_count; i++)
        player->parameters[i] = player->targets[i] = player->graph->parameters[i].value;
    for (int i = 0; i < player->layer_count; i++) {
        const layer *each = &player->layers[i];
        node_start(each->plan->node, state_of(each, player->state) + 1, player->parameters, NULL);
        player->has_decisions |= each->plan->node->decides;
    }
    skel_pose_reset(&player->pose, player->skeleton);
    if (player->modifiers) skel_modifiers_start(player->modifiers, player->modified);
    player->has_pose = player->has_tracks = !player->graph->layer_count;
    player->detail.live_joints = player->detail.posed_joints = player->skeleton->joint_count;
    skel_detail_review(player);
    queue_clear(&player->queue);
}

static bool check_options(const skel_player *plan, const skel_player_options *options) {
    const skel_graph *graph = options->graph;
    if (graph && graph->skeleton != plan->skeleton)
        return skel_fail(options->error, SKEL_ERROR_DATA, NULL, "the graph is of another asset");
    if (plan->modifiers && plan->modifiers->skeleton != plan->skeleton)
        return skel_fail(options->error, SKEL_ERROR_DATA, NULL, "the modifiers are of another asset");
    if (options->crowd && options->crowd->executor.skeleton != plan->skeleton)
        return skel_fail(options->error, SKEL_ERROR_DATA, NULL, "the crowd is of another asset's skeleton");
    return !options->crowd || workspace_holds(options->crowd, plan->needs) ||
           skel_fail(options->error, SKEL_ERROR_LIMIT, NULL,
                     "too much could play at once for a crowd's working memory; give the player its own");
}

skel_player *skel_player_create(const skel_asset *asset, const skel_player_options *options) {
    const skel_player_options chosen = options ? *options : (skel_player_options){0};
    const skel_graph *graph = chosen.graph ? chosen.graph : &no_graph;
    assert(chosen.layer_count >= 0 && chosen.layer_count <= INT32_MAX / 64);
    skel_player plan = {.asset = asset,
                        .skeleton = skel_asset_skeleton(asset),
                        .graph = graph,
                        .layer_count = graph->layer_count +
                                       (chosen.layer_count || chosen.graph ? chosen.layer_count : DEFAULT_LAYER_COUNT),
                        .layers_in_use = graph->layer_count,
                        .parameter_count = graph->parameter_count,
                        .world_from_model = skel_matrix_identity(),
                        .version = 1,
                        .root.joint = SKEL_NONE,
                        .rest_root.joint = SKEL_NONE,
                        .work = chosen.crowd,
                        .owns_work = !chosen.crowd,
                        .error = "",
                        .allocator = chosen.allocator};
    if (!chosen.is_unmodified) plan.modifiers = chosen.modifiers ? chosen.modifiers : skel_asset_modifiers(asset);
    plan.needs = needs_of(&plan);
    if (!check_options(&plan, &chosen)) return NULL;
    carver parts = {0};
    lay_out(&plan, chosen.interpolates, &parts);
    skel_player *player = skel_carver_allocate(&parts, sizeof plan, &chosen.allocator, &plan.allocated, chosen.error);
    if (!player) return NULL;
    *player = plan;
    lay_out(player, chosen.interpolates, &parts);
    start(player);
    if (player->owns_work)
        player->work = skel_workspace_create(player->skeleton, player->needs, false, &chosen.allocator, chosen.error);
    if (player->work) return player;
    skel_player_free(player);
    return NULL;
}

void skel_player_free(skel_player *player) {
    if (!player) return;
    if (player->owns_work) skel_crowd_free(player->work);
    release(player->allocator, player, player->allocated);
}

size_t skel_player_size(const skel_player *player) {
    return player->allocated + (player->owns_work ? player->work->allocated : 0);
}

const char *skel_player_error(const skel_player *player) {
    return player->error;
}

/* ---- Parameters and states ---- */

static bool check_parameter(skel_player *player, int parameter, bool is_pose) {
    assert(parameter >= SKEL_NONE && parameter < player->parameter_count);
    if (player->graph == &no_graph) return player_fail(player, "the player was created without a graph");
    if (parameter == SKEL_NONE) return player_fail(player, "the graph has no parameter of that name");
    return (player->graph->parameters[parameter].kind == SKEL_PARAMETER_POSE) == is_pose ||
           player_fail(player, is_pose ? "the parameter is no pose" : "the parameter is a pose");
}

bool skel_player_set_parameter(skel_player *player, int parameter, float value) {
    if (!check_parameter(player, parameter, false)) return false;
    if (player->graph->parameters[parameter].kind == SKEL_PARAMETER_TRIGGER) value = 1;
    if (!isfinite(value)) return player_fail(player, "the value is not finite");
    player->targets[parameter] = value;
    player->parameters_change = true;
    return true;
}

bool skel_player_set(skel_player *player, const char *parameter, float value) {
    return skel_player_set_parameter(player, skel_graph_find_parameter(player->graph, parameter), value);
}

float skel_player_parameter(const skel_player *player, int parameter) {
    assert(parameter >= 0 && parameter < player->parameter_count);
    return player->parameters[parameter];
}

bool skel_player_set_pose(skel_player *player, const char *parameter, const skel_pose *pose) {
    const int index = skel_graph_find_parameter(player->graph, parameter);
    if (!check_parameter(player, index, true)) return false;
    if (pose == &player->pose)
        return player_fail(player, "the pose is the player's own, which each update writes over");
    assert(!pose || poses_match(pose, &player->pose));
    player->given[index] = pose;
    return true;
}

const char *skel_player_state(const skel_player *player, int index, int depth) {
    const layer *of = layer_at(player, index);
    return skel_machine_state_name(of->plan->node, state_of(of, player->state) + 1, depth);
}
