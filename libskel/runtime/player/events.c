/* Finds the events in what an update played. They are found one at a time, so a step may pass any number. */
#include "player/player_layout.h"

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
        player->queue.sweeps[player->queue.sweep_count++] = (sweep){each->points[point].clip,
                                                                    each->repeat,
                                                                    voice_point_clock(each, point, each->clock_before),
                                                                    voice_point_clock(each, point, end),
                                                                    each->is_fresh,
                                                                    index,
                                                                    self->weight * layer_voice_weight(self, i)};
    }
}

/* How far into a sweep, and at least `least`, its clock next shows `at` plus some multiple of `period`. */
static ticks distance_to(const sweep *in, ticks at, ticks period, ticks least) {
    const ticks gap = in->to >= in->from ? at - in->from : in->from - at;
    if (!period) return gap >= least ? gap : NEVER;
    return least + ((gap - least) & (period - 1));
}

static ticks next_passing(const sweep *in, const skel_event *event, ticks least) {
    const ticks at = ticks_into(event->seconds, in->clip->duration);
    if (least == 0 && in->includes_start && at == place_in_clip(in->repeat, in->from)) return 0;
    if (least == 0) least = 1;
    if (in->repeat != SKEL_REPEAT_PING_PONG)
        return distance_to(in, at, in->repeat == SKEL_REPEAT_LOOP ? LAP : 0, least);
    const ticks there = distance_to(in, at, 2 * LAP, least), back = distance_to(in, -at, 2 * LAP, least);
    return there < back ? there : back;
}

/* Events at one moment come in the order of the game's array. */
static bool find_next(event_queue *queue, const sweep *in) {
    ticks nearest = (in->to >= in->from ? in->to - in->from : in->from - in->to) + 1;
    int found = SKEL_NONE;
    for (int i = 0; i < queue->event_count; i++) {
        if (queue->events[i].clip != in->clip) continue;
        const ticks least = queue->last_distance + (queue->last_distance < 0 || i <= queue->last_event);
        const ticks distance = next_passing(in, &queue->events[i], least);
        if (distance >= nearest) continue;
        nearest = distance;
        found = i;
    }
    queue->last_distance = found == SKEL_NONE ? -1 : nearest;
    queue->last_event = found;
    return found != SKEL_NONE;
}

bool skel_player_next_event(skel_player *player, skel_passed_event *out) {
    event_queue *queue = &player->queue;
    for (; queue->current < queue->sweep_count; queue->current++) {
        const sweep *in = &queue->sweeps[queue->current];
        if (!find_next(queue, in)) continue;
        *out = (skel_passed_event){&queue->events[queue->last_event], in->layer, in->weight};
        return true;
    }
    return false;
}
