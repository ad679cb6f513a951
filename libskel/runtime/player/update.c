/* Moves a player on: its parameters, its machines' decisions, its clocks, and then its pose. */
#include "clip/derived.h"
#include "modifiers/layout.h"
#include "player/request.h"

/* A longer step, in which moves are blended, is summed in pieces, so that it goes where short ones would. */
enum { PIECES_PER_SECOND = 55, MOST_PIECES = 512 };

/* After so long without a pose, which arcs its blends took no longer matters. */
static const float arc_memory_seconds = 0.25f;

static float smoothed(float value, float target, float seconds, float smooth_seconds) {
    const double left = ((double)value - target) * expf(-seconds / smooth_seconds);
    return fabs(left) > 1e-5 ? (float)(target + left) : target;
}

/* Returns the parameter_bit of each that has changed. */
static uint64_t move_parameters(skel_player *player, float seconds) {
    float *values = player->parameters, *targets = player->targets;
    uint64_t changes = 0;
    bool go_on = false;
    for (int i = 0, count = player->parameter_count; i < count; i++) {
        const skel_parameter *each = &player->graph->parameters[i];
        if (values[i] != targets[i]) {
            changes |= parameter_bit(i);
            values[i] =
                each->smooth_seconds > 0 ? smoothed(values[i], targets[i], seconds, each->smooth_seconds) : targets[i];
        }
        if (each->kind == SKEL_PARAMETER_TRIGGER) targets[i] = 0;
        go_on |= values[i] != targets[i];
    }
    player->parameters_change = go_on;
    return changes;
}

typedef struct layer_decision {
    decision base;
    skel_player *player;
    workspace *work;
    int index;
} layer_decision;

static void keep_pose(decision *base) {
    layer_decision *self = (layer_decision *)base;
    skel_inertia_keep_old(self->player, self->work, self->index, NULL);
}

static void start_inertia(decision *base, float seconds) {
    layer_decision *self = (layer_decision *)base;
    skel_inertia_start(self->player, self->work, self->index, seconds);
}

static void decide(skel_player *player, workspace *work, uint64_t changes, float seconds) {
    layer_decision choice = {
        {player->parameters, changes, seconds, keep_pose, start_inertia, &player->world_from_model}, player, work, 0};
    for (; choice.index < player->graph->layer_count; choice.index++) {
        const layer *each = &player->layers[choice.index];
        const node *root = each->plan->node;
        if (root->decides) root->kind->decide(root, state_of(each, player->state) + 1, &choice.base);
    }
}

static ground_frame move_in_pieces(const skel_player *player, workspace *work, void *state_before, float seconds) {
    const int pieces = (int)ceilf(held_up_to(seconds * PIECES_PER_SECOND, MOST_PIECES));
    ground_frame sum = {0};
    for (int i = 0; i < pieces; i++) {
        walk piece = {.state = state_before, .seconds = seconds / (float)pieces, .layer_count = player->layers_in_use};
        piece.moved = sum;
        skel_layers_walk(player, work, &piece);
        sum = ground_then(sum, piece.move);
    }
    return sum;
}

/* Moves time on. The tasks are written only if `is_posed`. */
static task_list take_step(skel_player *player, workspace *work, float seconds, bool is_posed) {
    if (player->has_new_root) skel_requests_take_root(player);
    const uint64_t changes = player->parameters_change ? move_parameters(player, seconds) : 0;
    if (player->has_decisions) decide(player, work, changes, seconds);
    const bool is_long =
        seconds * PIECES_PER_SECOND > 1 && (player->root.joint != SKEL_NONE || player->graph->root_joint != SKEL_NONE);
    void *state_before = is_long ? skel_layers_copy_state(player, work, player->layers_in_use) : NULL;

    event_queue *queue = &player->queue;
    walk whole = {player->state, seconds, player->layers_in_use, is_posed, .passages = queue->room};
    skel_layers_walk(player, work, &whole);
    queue_clear(queue);
    queue->end = whole.passages;
    if (queue->end != queue->room || queue->open_count) skel_events_follow_windows(queue);

    const ground_frame move =
        is_long && whole.blends_moves ? move_in_pieces(player, work, state_before, seconds) : whole.move;
    const double yaw = fabs(move.yaw) > FULL_TURN / 2 ? remainder(move.yaw, FULL_TURN) : move.yaw;
    player->motion = (skel_root_motion){{(float)move.x, (float)move.y, (float)move.z}, (float)yaw};
    player->version++;
    return whole.tasks;
}

void skel_player_execute(skel_player *player, workspace *work, task_list tasks, float seconds, skel_pose *out) {
    arc_work *arcs = &work->executor.arcs;
    arcs->before = player->arcs;
    arcs->after.count = 0;
    arcs->seconds = seconds == ONLY_A_LOOK ? 0 : seconds;
    skel_tasks_execute(&work->executor, tasks, out);
    if (seconds == ONLY_A_LOOK) return;
    player->unposed_seconds = 0;
    if (player->modifiers && player->world) skel_player_note_contacts(player, tasks);
    if ((player->arcs.count = arcs->after.count))
        memcpy(player->arcs.items, arcs->after.items, arcs->after.count * sizeof(arc));
}

void skel_player_pose_ahead(skel_player *player, workspace *work, float ahead, float seconds, skel_pose *out) {
    walk look = {skel_layers_copy_state(player, work, player->layers_in_use), ahead, player->layers_in_use,
                 .is_posed = true};
    skel_layers_walk(player, work, &look);
    skel_player_execute(player, work, look.tasks, seconds, out);
}

/* The request of a player that shows one clip and nothing else, with no root motion, event or surroundings; or NULL. */
static inline request *lone_request(const skel_player *player) {
    const layer *only = player->layers;
    if (player->layers_in_use != 1 || only->plan != &skel_request_layer || only->weight != 1 || only->mask ||
        player->world || !player->detail.is_plain || player->has_new_root || player->queue.event_count ||
        player->queue.open_count)
        return NULL;
    const entry_stack *stack = requests_of(only, player->state);
    entry *first = entry_at(&skel_request_machine, stack, 0);
    request *lone = (request *)(first + 1);
    const graph_clip *of = lone->clips;
    return stack->count == 1 && timer_is_done(first->fade) && timer_is_done(state_of(only, player->state)->inertia) &&
                   lone->count == 1 && lone->root.joint == SKEL_NONE && !of->is_additive && !of->marked_slices &&
                   of->clip->track_count == player->pose.track_count
               ? lone
               : NULL;
}

/* Its step would come to a single task, so the walk is left out. */
static inline void update_lone_request(skel_player *player, request *lone, float seconds, skel_pose *out) {
    const graph_clip *of = lone->clips;
    const stretch played = playhead_move_clip(&lone->head, of, lone->repeat, lone->speed, seconds);
    queue_clear(&player->queue);
    player->motion = (skel_root_motion){0};
    player->arcs.count = 0;
    player->version++;
    clip_sample(kernels(), of->clip, seconds_into(place_in_clip(lone->repeat, played.to), of->clip->duration), out);
}

bool skel_player_update_into(skel_player *player, workspace *work, float seconds, skel_pose *out) {
    const bool is_plain = player->detail.is_plain;
    request *lone = lone_request(player);
    if (lone) {
        update_lone_request(player, lone, seconds, out);
    } else if (is_plain) {
        skel_player_execute(player, work, take_step(player, work, seconds, true), seconds, out);
        skel_player_follow_motion(player, work, seconds);
    } else {
        take_step(player, work, seconds, false);
        skel_player_follow_motion(player, work, seconds);
        skel_detail_pose(player, work, seconds);
        skel_pose_copy(&player->pose, out);
    }
    if (out != &player->pose) pose_copy_tracks(out, &player->pose);
    player->has_pose = player->detail.has_history = !is_plain || out == &player->pose;
    player->has_tracks = true;
    return is_plain && player->modifiers;
}

void skel_player_advance_with(skel_player *player, workspace *work, float seconds) {
    take_step(player, work, seconds, false);
    skel_player_follow_motion(player, work, seconds);
    if (player->modifiers) player->modified->waited += seconds;
    player->has_pose = player->has_tracks = player->detail.has_history = false;
    player->unposed_seconds = held_up_to(player->unposed_seconds + seconds, arc_memory_seconds);
    if (player->unposed_seconds == arc_memory_seconds) player->arcs.count = 0;
}

bool skel_player_update(skel_player *player, float seconds) {
    const bool is_sound = accept_step(&seconds) || player_fail(player, BAD_STEP);
    if (skel_player_update_into(player, player->work, seconds, &player->pose))
        skel_player_modify(player, player->work, seconds, &player->pose);
    return is_sound;
}

bool skel_player_advance(skel_player *player, float seconds) {
    const bool is_sound = accept_step(&seconds) || player_fail(player, BAD_STEP);
    skel_player_advance_with(player, player->work, seconds);
    return is_sound;
}

skel_root_motion skel_player_root_motion(const skel_player *player) {
    return player->motion;
}
