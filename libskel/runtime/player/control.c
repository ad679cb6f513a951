/* Starts, stops and steers what the layers play. */
#include "player/request.h"

/* What was last played on a layer, or NULL if that was nothing or the layer is a graph's. */
static request *newest_request(const skel_player *player, int index) {
    const layer *of = layer_at(player, index);
    entry *newest =
        of->plan == &skel_request_layer ? newest_entry(&skel_request_machine, requests_of(of, player->state)) : NULL;
    return newest && ((request *)(newest + 1))->count ? (request *)(newest + 1) : NULL;
}

/* ---- Transitions ---- */

static void make_transition(skel_player *player, const request *next, const skel_play_options *options) {
    layer *of = layer_at(player, options->layer);
    entry_stack *stack = requests_of(of, player->state);
    const float seconds = held_up_to(options->fade_seconds, LONGEST_FADE);
    const bool cross_fades = seconds > 0 && !options->inertial && !options->from,
               is_full = stack->count == MOST_ENTRIES;
    /* A cross-fade with no room takes the place of the faintest entry, and inertia hides the loss. */
    const bool is_inertial = seconds > 0 && (!cross_fades || is_full);
    if (is_inertial) skel_inertia_keep_old(player, player->work, options->layer, options);
    if (!cross_fades) state_of(of, player->state)->inertia = (timer){0};
    if (cross_fades && is_full) skel_machine_drop_faintest(&skel_request_machine, stack);
    *(request *)(skel_machine_push(&skel_request_machine, stack, 0, (timer){0, cross_fades ? seconds : 0}) + 1) = *next;
    of->is_paused = false;
    if (player->layers_in_use <= options->layer) player->layers_in_use = options->layer + 1;
    if (is_inertial) skel_inertia_start(player, player->work, options->layer, seconds);
}

static playhead starting_playhead(const skel_player *player, const request *next, const skel_play_options *options) {
    const request *before = newest_request(player, options->layer);
    const float duration = skel_request_progress(next).duration;
    playhead head = playhead_at_start(next->speed < 0 && duration > 0);
    if (options->keep_phase && before)
        head.clock =
            before->repeat == next->repeat ? before->head.clock : place_in_clip(before->repeat, before->head.clock);
    else if (options->start_seconds != 0)
        head.clock = ticks_into(options->start_seconds, duration);
    return head;
}

static bool start(skel_player *player, const skel_blend_point *points, int count, float position,
                  const skel_play_options *options) {
    const skel_play_options chosen = options ? *options : (skel_play_options){0};
    assert((unsigned)chosen.repeat <= SKEL_REPEAT_PING_PONG);
    if (layer_at(player, chosen.layer)->plan != &skel_request_layer)
        return player_fail(player, "the layer is the graph's; those for playing clips on come after them");
    request next = {.speed = chosen.speed != 0 && isfinite(chosen.speed) ? chosen.speed : 1,
                    .position = isfinite(position) ? position : 0,
                    .repeat = chosen.repeat,
                    .root = player->root};
    skel_request_set_points(&next, points, count);
    next.head = starting_playhead(player, &next, &chosen);
    make_transition(player, &next, &chosen);
    return true;
}

bool skel_player_play_blend(skel_player *player, const skel_blend_point *points, int count, float position,
                            const skel_play_options *options) {
    if (count < 1 || count > SKEL_MAX_BLEND_POINTS)
        return player_fail(player, "a blend space needs 1 to SKEL_MAX_BLEND_POINTS points");
    const char *fault = skel_request_find_fault(points, count, player->skeleton);
    return fault ? player_fail(player, fault) : start(player, points, count, position, options);
}

bool skel_player_play(skel_player *player, const skel_clip *clip, const skel_play_options *options) {
    return skel_player_play_blend(player, &(skel_blend_point){.clip = clip}, 1, 0, options);
}

void skel_player_stop(skel_player *player, const skel_play_options *options) {
    start(player, NULL, 0, 0, options);
}

/* ---- Steering ---- */

void skel_player_seek(skel_player *player, int index, float seconds) {
    request *self = newest_request(player, index);
    if (!self || !isfinite(seconds)) return;
    const progress now = skel_request_progress(self);
    const ticks at = ticks_into(seconds, now.duration);
    const ticks phase = now.loops ? (now.place - self->head.clock) & (LAP - 1) : 0;
    self->head.clock = self->head.clock > LAP ? 2 * LAP - at : wrapped(at - phase, LAP);
    self->head.is_fresh = true;
}

void skel_player_set_speed(skel_player *player, int index, float speed) {
    request *self = newest_request(player, index);
    if (!self || !isfinite(speed)) return;
    self->speed = speed;
    if (speed != 0 && skel_request_progress(self).duration > 0) self->head.is_backward = speed < 0;
    player->layers[index].is_paused = speed == 0;
}

void skel_player_set_blend_position(skel_player *player, int index, float position) {
    request *self = newest_request(player, index);
    if (self && isfinite(position)) self->position = position;
}

void skel_player_set_weight(skel_player *player, int index, float weight) {
    layer_at(player, index)->weight = held_up_to(weight, 1);
}

void skel_player_set_mask(skel_player *player, int index, const skel_mask *mask) {
    layer *of = layer_at(player, index);
    skel_mask *own = of->own_mask;
    assert(own && (!mask || (mask->joint_count == own->joint_count && mask->track_count == own->track_count)));
    if (mask) memcpy(own->joints, mask->joints, mask_lanes(player->skeleton) * sizeof(float));
    skel_layer_set_mask(player->graph, of, mask ? own : NULL);
}

/* The least that any transition on the way to the newest state has come. */
static float fade_of(const node *root, const void *state) {
    const machine_node *machine = (const machine_node *)root;
    const entry *newest = root->kind == &skel_machine_node ? newest_entry(machine, state) : NULL;
    return newest ? fminf(timer_fraction(newest->fade), fade_of(machine->states[newest->state].node, newest + 1)) : 1;
}

skel_play_status skel_player_status(const skel_player *player, int index) {
    const layer *of = layer_at(player, index);
    const layer_state *state = state_of(of, player->state);
    const progress now = node_progress(of->plan->node, state + 1, player->parameters);
    return (skel_play_status){now.clip, seconds_into(now.place, now.duration), now.duration,
                              fminf(timer_fraction(state->inertia), fade_of(of->plan->node, state + 1)),
                              now.is_finished};
}

void skel_requests_resume(skel_player *player) {
    player->layers_in_use = player->graph->layer_count;
    for (int i = player->layers_in_use; i < player->layer_count; i++) {
        const request *newest = newest_request(player, i);
        layer *of = &player->layers[i];
        of->is_paused = newest && newest->speed == 0;
        if (requests_of(of, player->state)->count || !timer_is_done(state_of(of, player->state)->inertia))
            player->layers_in_use = i + 1;
    }
    player->has_new_root = true;
}

/* ---- The root ---- */

void skel_requests_take_root(skel_player *player) {
    for (int i = 0; i < player->layers_in_use; i++) {
        request *newest = newest_request(player, i);
        if (newest) newest->root = player->root;
    }
    player->has_new_root = false;
}

/* What is playing takes the new choice only at the next update, in case it is being faded out by then. What has just
 * been started takes it now, and its inertial transition is measured again. */
void skel_player_set_root(skel_player *player, int joint, unsigned flags) {
    assert(joint >= SKEL_NONE && joint < skel_skeleton_joint_count(player->skeleton));
    skel_pose *rest = &player->work->poses[WORK_ROOT];
    player->root = skel_root_choose(player->skeleton, joint, flags, rest);
    player->rest_root.joint = joint;
    if (joint != SKEL_NONE)
        ground_store(skel_root_frame(&player->root, player->skeleton, rest), player->rest_root.frame);
    player->motion = (skel_root_motion){0};
    player->has_new_root = true;

    for (int i = 0; i < player->layers_in_use; i++) {
        request *newest = newest_request(player, i);
        if (!newest || !newest->head.is_fresh || newest->head.played) continue;
        const timer inertia = state_of(&player->layers[i], player->state)->inertia;
        const bool is_starting = inertia.elapsed == 0 && inertia.seconds > 0;
        if (is_starting) skel_inertia_keep_old(player, player->work, i, NULL);
        newest->root = player->root;
        if (is_starting) skel_inertia_start(player, player->work, i, inertia.seconds);
    }
}

int skel_player_find_root(skel_player *player, const skel_clip *clip) {
    if (!skel_clip_fits(clip, player->skeleton)) return SKEL_NONE;
    skel_pose *first = &player->work->poses[WORK_ROOT], *last = &player->work->poses[WORK_FRESH];
    skel_clip_sample(clip, 0, first);
    skel_clip_sample(clip, clip->duration, last);
    for (int joint = 0; joint < skel_skeleton_joint_count(player->skeleton); joint++)
        if (skel_root_travels(player->skeleton, clip, first, last, joint)) return joint;
    return SKEL_NONE;
}
