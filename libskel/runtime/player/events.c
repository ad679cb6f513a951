/* Finds the events in what an update played. They are found one at a time, so a step may pass any number. */
#include "player/player_layout.h"

#include <stdlib.h>

#define NEVER INT64_MAX

void skel_player_set_events(skel_player *player, const skel_event *events, int count) {
    assert(count >= 0);
    player->queue.events = events;
    player->queue.event_count = count;
    queue_clear(&player->queue);
}

void skel_events_note_step(skel_player *player, int index, float seconds) {
    const layer_state *self = &player->layers[index];
    /* A voice plays until a later one has faded in, however long the step is. */
    float lives[MAX_VOICES];
    for (int i = self->voice_count - 1; i >= 0; i--) {
        lives[i] = seconds;
        seconds = held_up_to(self->voices[i].fade.seconds - self->voices[i].elapsed_before, seconds);
    }
    for (int i = 0; i < self->voice_count; i++) {
        const voice *each = &self->voices[i];
        if (!each->point_count) continue;
        const int point = voice_heaviest_point(each);
        const ticks end = voice_clock_after(each, each->clock_before, lives[i]);
        player->queue.sweeps[player->queue.sweep_count++] =
            (sweep){.clip = each->points[point].clip,
                    .repeat = each->repeat,
                    .from = voice_point_clock(each, point, each->clock_before),
                    .to = voice_point_clock(each, point, end),
                    .includes_start = each->is_fresh,
                    .is_backward = each->ticks_per_second < 0,
                    .layer = index,
                    .weight = self->weight * layer_voice_weight(self, i)};
    }
}

/* How far into a sweep, and at least `least`, its clock next shows `at` plus some multiple of `period`. */
static ticks distance_to(const sweep *in, ticks at, ticks period, ticks least) {
    const ticks gap = in->is_backward ? in->from - at : at - in->from;
    if (!period) return gap >= least ? gap : NEVER;
    return least + ((gap - least) & (period - 1));
}

static bool opens_lap(const sweep *in, ticks at) {
    return in->repeat == SKEL_REPEAT_LOOP && at == (in->is_backward ? LAP : 0);
}

/* A loop that starts where a lap ends opens the next at once. */
static bool starts_at(const sweep *in, ticks at) {
    const ticks start = place_in_clip(in->repeat, in->from);
    return in->includes_start && (at == start || (opens_lap(in, at) && start == LAP - at));
}

static ticks next_passing(const sweep *in, ticks at, ticks least) {
    if (least == 0 && starts_at(in, at)) return 0;
    if (least == 0) least = 1;
    if (in->repeat != SKEL_REPEAT_PING_PONG)
        return distance_to(in, at, in->repeat == SKEL_REPEAT_LOOP ? LAP : 0, least);
    const ticks there = distance_to(in, at, 2 * LAP, least), back = distance_to(in, -at, 2 * LAP, least);
    return there < back ? there : back;
}

/* Events of one moment take turns as in the game's array, but for those that open a lap, which come last. */
static const skel_event *find_next(event_queue *queue, const sweep *in) {
    ticks nearest = llabs(in->to - in->from);
    int64_t first_turn = NEVER;
    for (int i = 0; i < queue->event_count; i++) {
        if (queue->events[i].clip != in->clip) continue;
        const ticks at = ticks_into(queue->events[i].seconds, in->clip->duration);
        const int64_t turn = (int64_t)i + (opens_lap(in, at) ? queue->event_count : 0);
        const ticks least = queue->last_distance + (queue->last_distance < 0 || turn <= queue->last_turn);
        const ticks distance = next_passing(in, at, least);
        if (distance > nearest || (distance == nearest && turn > first_turn)) continue;
        nearest = distance;
        first_turn = turn;
    }
    queue->last_distance = first_turn == NEVER ? -1 : nearest;
    queue->last_turn = first_turn;
    return first_turn == NEVER ? NULL : &queue->events[first_turn % queue->event_count];
}

bool skel_player_next_event(skel_player *player, skel_passed_event *out) {
    event_queue *queue = &player->queue;
    for (; queue->current < queue->sweep_count; queue->current++) {
        const sweep *in = &queue->sweeps[queue->current];
        const skel_event *event = find_next(queue, in);
        if (!event) continue;
        *out = (skel_passed_event){event, in->layer, in->weight};
        return true;
    }
    return false;
}
