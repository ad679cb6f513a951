/* Finds the events in what an update played. They are found some at a time, so a step may pass any number. */
#include "graph/marks.h"
#include "player/player.h"

#include <stdlib.h>

void skel_player_set_events(skel_player *player, const skel_event *events, int count) {
    assert(count >= 0);
    player->queue.events = events;
    player->queue.event_count = count;
    queue_clear(&player->queue);
}

/* ---- Windows ----
 *
 * A window is open exactly while a clip that reports is within it. So all that needs keeping is where each such clip
 * was left: if the next step does not go on from there, its windows close. */

/* The end of a loop is its start. */
static ticks window_place(unsigned repeat, ticks clock) {
    return repeat == SKEL_REPEAT_LOOP ? clock & (LAP - 1) : place_in_clip(repeat, clock);
}

static bool has_windows(const passage *of) {
    return !of->is_leaving && clip_origin(of->clip).clip->notes.marks[SKEL_MARK_WINDOW].count;
}

static bool goes_on_from(const passage *now, const passage *before) {
    return now->key == before->key && clip_origin(now->clip).clip == clip_origin(before->clip).clip &&
           !now->played.is_fresh && window_place(now->played.repeat, now->played.from) == before->played.to;
}

void skel_events_follow_windows(event_queue *queue) {
    for (passage *each = queue->room; each < queue->end; each++) {
        if (!has_windows(each)) continue;
        int i = 0;
        while (i < queue->open_count && !goes_on_from(each, &queue->open[i])) i++;
        if (i < queue->open_count)
            queue->open[i] = queue->open[--queue->open_count];
        else
            each->windows = WINDOWS_OPEN;
    }
    while (queue->open_count) *--queue->next = queue->open[--queue->open_count];
    for (const passage *each = queue->room; each < queue->end; each++) {
        if (!has_windows(each)) continue;
        const ticks place = window_place(each->played.repeat, each->played.to);
        queue->open[queue->open_count++] = (passage){
            each->clip,   {place, place, SKEL_REPEAT_ONCE, false, false}, each->weight, each->key, each->layer, true,
            WINDOWS_CLOSE};
    }
}

bool skel_player_is_in_window(const skel_player *player, const char *name) {
    const event_queue *queue = &player->queue;
    for (const passage *each = queue->open; each < queue->open + queue->open_count; each++) {
        const mark_list windows = marks_of(each->clip, SKEL_MARK_WINDOW);
        for (int i = 0; i < windows.count; i++)
            if (is_within(&windows, i, each->played.to) && strcmp(windows.names + windows.items[i].name, name) == 0)
                return true;
    }
    return false;
}

/* ---- Finding the next few events of a passage ---- */

/* Events of one moment take turns: those that end a lap before those that start the next, then by these ranks, and then
 * by their indices. */
enum { WINDOW_ENDS, GAMES_EVENT, STORED_EVENT, WINDOW_BEGINS };
enum { RANK_SHIFT = 29, INDEX_MASK = (1 << RANK_SHIFT) - 1 };

static uint32_t turn_of(bool opens_lap, uint32_t rank, int index) {
    return (uint32_t)opens_lap << 31 | rank << RANK_SHIFT | ((uint32_t)index & INDEX_MASK);
}

typedef struct search {
    event_visitor visitor;
    event_queue *queue;
    const stretch *in;
    ticks length;
    ticks last_distance; /* of the last event that was reported from this passage, or -1 */
    uint32_t last_turn;
} search;

/* Events are reported by distance and then by turn. So one that is still to come lies at or beyond the last if its turn
 * is later, and strictly beyond it otherwise. */
static ticks least_distance(const search *self, uint32_t turn) {
    if (self->last_distance < 0) return 0;
    return turn > self->last_turn ? self->last_distance : self->last_distance + 1;
}

/* Keeps the first MOST_FOUND_EVENTS, in order. */
static void keep(search *self, ticks distance, uint32_t turn) {
    event_queue *queue = self->queue;
    if (distance > self->length || distance < least_distance(self, turn)) return;
    int place = queue->found_count;
    while (place && (distance < queue->distances[place - 1] ||
                     (distance == queue->distances[place - 1] && turn < queue->turns[place - 1])))
        place--;
    if (queue->found_count == MOST_FOUND_EVENTS)
        queue->may_have_more = true;
    else
        queue->found_count++;
    for (int i = queue->found_count - 1; i >= place; i--) {
        queue->distances[i] = i == place ? distance : queue->distances[i - 1];
        queue->turns[i] = i == place ? turn : queue->turns[i - 1];
    }
}

/* Keeps the next time that the clock arrives at `at`, give or take its period; or starts there, if that may count. */
static void keep_arrival(search *self, ticks at, uint32_t turn, bool may_be_at_start) {
    const stretch *in = self->in;
    const ticks gap = in->is_backward ? in->from - at : at - in->from;
    ticks least = least_distance(self, turn);
    if (least == 0 && !may_be_at_start) least = 1;
    if (in->repeat != SKEL_REPEAT_ONCE)
        keep(self, least + ((gap - least) & (period_of(in->repeat) - 1)), turn);
    else if (gap >= least)
        keep(self, gap, turn);
}

/* A loop that starts where a lap ends opens the next at once, but one that starts where a lap opens has ended none. */
static void visit_event(event_visitor *visitor, int index, const char *name, ticks at) {
    search *self = (search *)visitor;
    const stretch *in = self->in;
    const bool opens_lap = in->repeat == SKEL_REPEAT_LOOP && at == (in->is_backward ? LAP : 0);
    const bool may_be_at_start = in->is_fresh && (opens_lap || at == place_in_clip(in->repeat, in->from));
    const uint32_t turn = turn_of(opens_lap, name ? STORED_EVENT : GAMES_EVENT, index);
    keep_arrival(self, at, turn, may_be_at_start);
    if (in->repeat == SKEL_REPEAT_PING_PONG && at != 0 && at != LAP) keep_arrival(self, -at, turn, may_be_at_start);
}

/* For a window that holds the ticks from `first` up to, but not including, `end`. */
static void keep_edges(search *self, int index, ticks first, ticks end) {
    const bool is_backward = self->in->is_backward;
    keep_arrival(self, is_backward ? end - 1 : first, turn_of(true, WINDOW_BEGINS, index), false);
    keep_arrival(self, is_backward ? first - 1 : end, turn_of(false, WINDOW_ENDS, index), false);
}

static void visit_windows(search *self, const passage *of) {
    const mark_list windows = marks_of(of->clip, SKEL_MARK_WINDOW);
    const ticks start = window_place(of->played.repeat, of->played.from);
    for (int i = 0; i < windows.count; i++) {
        const ticks first = mark_ticks(&windows, windows.items[i].from),
                    end = mark_ticks(&windows, windows.items[i].to);
        if (first >= end) continue;
        if (of->windows != WINDOWS_GO_ON && is_within(&windows, i, start))
            keep(self, 0,
                 of->windows == WINDOWS_OPEN ? turn_of(true, WINDOW_BEGINS, i) : turn_of(false, WINDOW_ENDS, i));
        /* On its way back, a ping-pong's clock shows minus the place. */
        const bool returns = of->played.repeat == SKEL_REPEAT_PING_PONG;
        keep_edges(self, i, returns && first == 0 ? 1 - end : first, end);
        if (returns && first > 0) keep_edges(self, i, 1 - end, 1 - first);
    }
}

static void find_next_few(event_queue *queue, const passage *of) {
    const stretch *in = &of->played;
    const int last = queue->found_count - 1;
    search self = {{queue->events, queue->event_count, -INFINITY, INFINITY, visit_event},
                   queue,
                   in,
                   llabs(in->to - in->from),
                   last < 0 ? -1 : queue->distances[last],
                   last < 0 ? 0 : queue->turns[last]};
    /* Most passages are a short way within one lap, and only the events near that need a closer look. */
    const ticks low = (in->is_backward ? in->to : in->from) & (period_of(in->repeat) - 1), margin = LAP >> 16;
    if (low > margin && low + self.length + margin < LAP) {
        self.visitor.from = seconds_into(low - margin, of->clip->duration);
        self.visitor.to = seconds_into(low + self.length + margin, of->clip->duration);
    }
    queue->found_count = queue->read_count = 0;
    queue->may_have_more = self.length >= LAP;
    if (of->windows != WINDOWS_CLOSE) skel_marks_visit_events(of->clip, &self.visitor);
    if (of->windows == WINDOWS_CLOSE || !of->is_leaving) visit_windows(&self, of);
}

static skel_passed_event describe(event_queue *queue, const passage *in, uint32_t turn) {
    const uint32_t rank = turn >> RANK_SHIFT & 3, index = turn & INDEX_MASK;
    skel_passed_event passed = {&queue->stored, in->layer, in->weight, "", SKEL_EDGE_AT, .is_leaving = in->is_leaving};
    if (rank == GAMES_EVENT) {
        passed.event = &queue->events[index];
        return passed;
    }
    const mark_list marks = marks_of(in->clip, rank == STORED_EVENT ? SKEL_MARK_EVENT : SKEL_MARK_WINDOW);
    const stored_mark *mark = &marks.items[index];
    queue->stored = (skel_event){in->clip, (rank == WINDOW_ENDS ? mark->to : mark->from) - marks.offset, SKEL_NONE};
    passed.name = marks.names + mark->name;
    if (rank != STORED_EVENT) passed.edge = rank == WINDOW_BEGINS ? SKEL_EDGE_BEGIN : SKEL_EDGE_END;
    return passed;
}

bool skel_player_next_event(skel_player *player, skel_passed_event *out) {
    event_queue *queue = &player->queue;
    for (; queue->next < queue->end; queue->next++) {
        if (queue->read_count == queue->found_count && (!queue->found_count || queue->may_have_more))
            find_next_few(queue, queue->next);
        if (queue->read_count < queue->found_count) {
            *out = describe(queue, queue->next, queue->turns[queue->read_count++]);
            return true;
        }
        queue->found_count = queue->read_count = 0;
    }
    return false;
}
