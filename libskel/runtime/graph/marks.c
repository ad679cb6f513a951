#include "graph/marks.h"

#include "asset/checksum.h"

/* The first that begins at or after a time of the source. */
static int first_from(const mark_list *marks, float seconds) {
    int low = 0;
    for (int high = marks->count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (marks->items[middle].from < seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The time of a source from which on nothing belongs to a part of it. */
static float end_of_part(const skel_clip *source, float offset, float duration) {
    return offset + duration < source->duration * (1 - 1e-6f) ? offset + duration : INFINITY;
}

mark_list skel_marks_within(const skel_clip *clip, skel_mark_kind kind) {
    mark_list marks = marks_of(clip, kind);
    if (!as_derived(clip)) return marks;
    const int first = first_from(&marks, marks.offset);
    marks.count = first_from(&marks, end_of_part(clip_origin(clip).clip, marks.offset, marks.duration)) - first;
    marks.items += first;
    return marks;
}

/* `source` is the clip, or one that it plays through from `offset` on. */
static void visit_games_events(const skel_clip *clip, const skel_clip *source, float offset, event_visitor *visitor) {
    const float from = visitor->from + offset, to = visitor->to + offset,
                end = end_of_part(source, offset, clip->duration);
    for (int i = 0; i < visitor->event_count; i++) {
        const skel_event *each = &visitor->events[i];
        if (each->clip != source || each->seconds < from || each->seconds > to) continue;
        const float seconds = held_up_to(each->seconds, source->duration);
        if (seconds >= offset && seconds < end)
            visitor->visit(visitor, i, NULL, ticks_into(seconds - offset, clip->duration));
    }
}

void skel_marks_visit_events(const skel_clip *clip, event_visitor *visitor) {
    /* An additive clip is played on top of its source as often as not, and must not double the game's events. */
    float offset = 0;
    for (const skel_clip *source = clip; visitor->event_count;) {
        visit_games_events(clip, source, offset, visitor);
        const derived_clip *derived = as_derived(source);
        if (!derived || derived->reference) break;
        offset += derived->from_seconds;
        source = derived->source;
    }
    const mark_list marks = skel_marks_within(clip, SKEL_MARK_EVENT);
    const int skipped = (int)(marks.items - marks_of(clip, SKEL_MARK_EVENT).items);
    for (int i = first_from(&marks, visitor->from + marks.offset); i < marks.count; i++) {
        const stored_mark *each = &marks.items[i];
        if (each->from > visitor->to + marks.offset) break;
        visitor->visit(visitor, skipped + i, marks.names + each->name, mark_ticks(&marks, each->from));
    }
}

/* ---- Handing over ---- */

enum { EVENT_GROUPS = 31 };

/* For each group of events with one name or id: how many cycles ago the last was, and in how many the next will be. */
typedef struct surroundings {
    event_visitor visitor;
    clip_place now;
    float since[EVENT_GROUPS], until[EVENT_GROUPS];
} surroundings;

static void note_distance(event_visitor *visitor, int index, const char *name, ticks at) {
    surroundings *self = (surroundings *)visitor;
    const size_t group =
        (name ? hash_memory(HASH_START, name, strlen(name)) : (uint32_t)visitor->events[index].id) % EVENT_GROUPS;
    const float since = (float)laps_in((self->now.at - at) & (LAP - 1));
    self->since[group] = fminf(self->since[group], since * self->now.cycles);
    self->until[group] = fminf(self->until[group], (1 - since) * self->now.cycles);
}

/* Two clips' events of one name lie near each other in the cycle, and a change of clips between the two would report
 * both or neither. It lies between them if one clip's last event is nearer to the other's next than to the other's
 * last: since + until' < since' - since. */
bool skel_marks_can_hand_over(const skel_event *events, int event_count, clip_place from, clip_place to) {
    surroundings both[2];
    for (int i = 0; i < 2; i++) {
        both[i] = (surroundings){{events, event_count, -INFINITY, INFINITY, note_distance}, i ? to : from, {0}, {0}};
        for (int group = 0; group < EVENT_GROUPS; group++) both[i].since[group] = both[i].until[group] = INFINITY;
        skel_marks_visit_events(both[i].now.clip, &both[i].visitor);
        const mark_list windows = marks_of(both[i].now.clip, SKEL_MARK_WINDOW);
        for (int k = 0; k < windows.count; k++) {
            if (is_within(&windows, k, both[i].now.at)) return false;
            note_distance(&both[i].visitor, k, windows.names + windows.items[k].name,
                          mark_ticks(&windows, windows.items[k].from));
        }
    }
    for (int group = 0; group < EVENT_GROUPS; group++)
        for (int i = 0; i < 2; i++)
            if (2 * both[i].since[group] + both[!i].until[group] < both[!i].since[group]) return false;
    return true;
}

/* ---- Sync markers and windows ---- */

/* From one marker to the next, round the loop. */
static ticks gap_after(const mark_list *marks, int index) {
    const bool is_last = index + 1 == marks->count;
    return mark_ticks(marks, marks->items[is_last ? 0 : index + 1].from) + (is_last ? LAP : 0) -
           mark_ticks(marks, marks->items[index].from);
}

bool skel_marks_align(const skel_clip *clip, ticks at, const skel_clip *other, ticks *out) {
    const mark_list ours = skel_marks_within(clip, SKEL_MARK_SYNC), theirs = skel_marks_within(other, SKEL_MARK_SYNC);
    if (!ours.count) return false;
    const int next = first_from(&ours, ours.offset + seconds_into(at, ours.duration)),
              last = (next ? next : ours.count) - 1;
    const ticks gap = gap_after(&ours, last), gone = (at - mark_ticks(&ours, ours.items[last].from)) & (LAP - 1);
    for (int i = 0; i < theirs.count; i++) {
        if (strcmp(theirs.names + theirs.items[i].name, ours.names + ours.items[last].name) != 0) continue;
        const double fraction = gone < gap ? (double)gone / (double)gap : 1;
        *out =
            wrapped(mark_ticks(&theirs, theirs.items[i].from) + (ticks)(fraction * (double)gap_after(&theirs, i)), LAP);
        return true;
    }
    return false;
}

double skel_marks_last_window(const skel_clip *clip, bool is_backward) {
    const mark_list windows = marks_of(clip, SKEL_MARK_WINDOW);
    ticks last = 0;
    for (int i = 0; i < windows.count; i++) {
        const ticks from = mark_ticks(&windows, windows.items[i].from), to = mark_ticks(&windows, windows.items[i].to);
        const ticks end = is_backward ? LAP - from : to;
        if (from < to && end > last) last = end;
    }
    return laps_in(last);
}
