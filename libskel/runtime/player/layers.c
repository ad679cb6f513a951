/* Walks a player's layers, from the bottom up. */
#include "player/player.h"

void skel_layer_set_mask(const skel_graph *graph, layer *self, const skel_mask *mask) {
    self->mask = mask;
    self->least_mask_weight = 1;
    self->shared_joints = 0;
    const int parent_of_root =
        graph->root_joint == SKEL_NONE ? SKEL_NONE : parent_of(graph->skeleton, graph->root_joint);
    for (uint32_t i = 0; mask && i < mask->joint_count; i++) {
        if (!is_above(graph->skeleton, (int)i, parent_of_root))
            self->least_mask_weight = fminf(self->least_mask_weight, mask->joints[i]);
        if (mask->joints[i] < 1) self->shared_joints = i + 1;
    }
    self->shared_joints = (uint32_t)larger(self->shared_joints, graph->leg_joints);
    if (!self->plan->is_in_model_space) return;
    /* Such a blend reads its last rise, and writes whole blocks. */
    const model_mask *model = &self->plan->mask;
    const uint32_t read = model->rise_count ? (uint32_t)model->rises[model->rise_count - 1] + 1 : 0;
    self->shared_joints = blocks_for((uint32_t)larger(self->shared_joints, read)) * LANES;
}

/* A cubic from the offset, with its velocity, to nothing. */
static int add_inertia(step *now, const layer *of, timer inertia, int pose, int out) {
    const float left = 1 - timer_fraction(inertia);
    step_task(now, TASK_ADD_POSE, out, pose, 0, 1 - fade_weight(inertia))->pose = &of->inertia[0];
    step_task(now, TASK_ADD_POSE, out, out, 0, inertia.elapsed * left * left / DRIFT_SECONDS)->pose = &of->inertia[1];
    return out;
}

/* Takes what a layer hides from the weights of the passages below it, and drops them if it hides all. */
static passage *cover_passages(passage *first, passage *own, passage *end, float cover) {
    if (cover > 1 - 1e-6f) return (passage *)memmove(first, own, (size_t)(end - own) * sizeof *own) + (end - own);
    for (; first < own; first++) first->weight *= 1 - cover;
    return end;
}

/* Moves blend as the root joint's pose does. */
static void cover_move(const skel_player *player, const layer *of, step *now, const share *part, ground_frame below) {
    const int root = player->root.joint != SKEL_NONE ? player->root.joint : player->graph->root_joint;
    if (root == SKEL_NONE && player->graph->layer_count == 0) return;
    const float at_root = !of->mask || !of->mask->joint_count ? 1 : of->mask->joints[root == SKEL_NONE ? 0 : root];
    const float weight = at_root * part->weight;
    const float cover = part->seconds > 0 ? weight * now->covered_seconds / part->seconds : at_root * now->cover;
    const ground_frame own = now->move;
    now->blends_moves |= weight > 0 && weight < 1;
    now->move = (ground_frame){0};
    ground_add(&now->move, below, 1 - cover);
    ground_add(&now->move, own, weight);
}

static void play_layer(const skel_player *player, int index, walk *self, step *now, passage *passages) {
    const layer *of = &player->layers[index];
    layer_state *state = state_of(of, self->state);
    const bool is_alone = self->shows_last_alone && index + 1 == self->layer_count;
    const skel_mask *mask = is_alone ? NULL : of->mask;
    const float weight = is_alone ? 1 : of->weight * held_up_to(factor_value(of->plan->weight, now->parameters), 1);
    const bool is_seen = weight > NO_WEIGHT;
    const share part = {of->is_paused ? 0 : self->seconds, weight, 1, of->key, (uint8_t)!now->below, FIRST_SPARE_SLOT,
                        self->is_posed && is_seen,         false};

    const task *const first_task = now->tasks;
    passage *const first_passage = now->passages;
    const ground_frame move_below = now->move;
    now->layer = index;
    now->reads_below = false;
    now->cover = now->covered_seconds = 0;
    now->move = (ground_frame){0};
    if (!is_seen) now->passages = NULL;
    int pose = node_play(of->plan->node, state + 1, now, &part);
    if (!is_seen) now->passages = first_passage;

    if (index > 0 || mask || weight < 1) cover_move(player, of, now, &part, move_below);
    if (first_passage != passages && now->cover * of->least_mask_weight > 0)
        now->passages = cover_passages(passages, first_passage, now->passages, now->cover * of->least_mask_weight);
    if (!timer_is_done(state->inertia)) state->inertia = timer_after(state->inertia, part.seconds);
    if (!part.is_posed) return;

    if (!timer_is_done(state->inertia)) pose = add_inertia(now, of, state->inertia, pose, part.out);
    if (pose == now->below) return;
    if (!mask && weight == 1) {
        if (!now->reads_below) self->tasks.first = first_task;
        now->below = pose;
        return;
    }
    /* Joints are in breadth-first order, so the last are fingers and the like, which an upper-body layer hides. */
    const bool hides_some = weight == 1 && !now->reads_below, is_in_model_space = mask && of->plan->is_in_model_space;
    task *blend = step_task(now, is_in_model_space ? TASK_BLEND_MODEL : TASK_BLEND, hides_some ? pose : now->below,
                            now->below, pose, weight);
    for (task *each = (task *)self->tasks.first; hides_some && each < first_task; each++)
        if (each->joint_count > of->shared_joints) each->joint_count = of->shared_joints;
    if (hides_some) blend->joint_count = of->shared_joints;
    now->below = blend->out;
    blend->key = of->key;
    if (is_in_model_space)
        blend->model_mask = &of->plan->mask;
    else
        blend->mask = mask;
}

void skel_layers_walk(const skel_player *player, workspace *work, walk *self) {
    step now;
    now.skeleton = player->skeleton;
    now.parameters = player->parameters;
    now.given = player->given;
    now.events = player->queue.events;
    now.event_count = player->queue.event_count;
    now.scratch = &work->poses[WORK_ROOT];
    now.world_from_model = &player->world_from_model;
    now.moved = &self->moved;
    now.tasks = work->tasks;
    now.passages = self->passages;
    now.lists_every_clip = self->lists_every_clip;
    now.blends_moves = false;
    now.below = 0;
    now.root = NULL;
    now.move = (ground_frame){0};

    self->tasks.first = now.tasks;
    if (self->is_posed) step_task(&now, TASK_REST, 0, 0, 0, 0)->root = player->rest_root;
    for (int i = 0; i < self->layer_count; i++) play_layer(player, i, self, &now, self->passages);
    self->tasks.end = now.tasks;
    self->tasks.result = now.below;
    self->passages = now.passages;
    self->move = ground_straightened(now.move, -1);
    self->blends_moves = now.blends_moves;
}

void *skel_layers_copy_state(const skel_player *player, workspace *work, int layer_count) {
    const size_t size =
        layer_count < player->layer_count ? player->layers[layer_count].offset : (size_t)player->needs.state_size;
    return memcpy(work->state, player->state, size);
}
