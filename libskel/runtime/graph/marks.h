/* Finds the marks of a clip that is being played: its own or, for a clip made from another, those of its source. */
#ifndef SKEL_MARKS_H
#define SKEL_MARKS_H

#include "clip/derived.h"
#include "graph/clock.h"

#include <skel/player.h>

/* A baked clip's marks of one kind, as a clip that plays through it sees them. */
typedef struct mark_list {
    const stored_mark *items;
    int count;
    const char *names;
    float offset, duration; /* of the part that is played */
} mark_list;

static inline mark_list marks_of(const skel_clip *clip, skel_mark_kind kind) {
    const clip_origin_of origin = clip_origin(clip);
    const clip_notes *notes = &origin.clip->notes;
    const clip_image *image = image_of(clip);
    return (mark_list){image ? image->marks[kind] : ITEMS(stored_mark, notes->marks[kind]),
                       (int)notes->marks[kind].count, image ? image->names : ITEMS(char, notes->names), origin.offset,
                       clip->duration};
}

/* As skel_clip_treadmill, of any clip. */
static inline const float *treadmill_of(const skel_clip *clip) {
    return image_of(clip) ? image_of(clip)->treadmill : clip_origin(clip).clip->notes.treadmill;
}

/* Held at the ends of the part. */
static inline ticks mark_ticks(const mark_list *marks, float seconds) {
    return ticks_into(seconds - marks->offset, marks->duration);
}

static inline bool is_within(const mark_list *windows, int index, ticks place) {
    return place >= mark_ticks(windows, windows->items[index].from) &&
           place < mark_ticks(windows, windows->items[index].to);
}

/* The moments that lie in the part. Its end is left out where the source goes on, since that is the next part's start.
 */
mark_list skel_marks_within(const skel_clip *clip, skel_mark_kind kind);

/* Visits the events of a clip, the game's and then its own, but may leave out those outside `from` to `to` seconds. A
 * stored one has its index in marks_of, and `name`; one of the game's has its index in the array, and no name. */
typedef struct event_visitor {
    const skel_event *events;
    int event_count;
    float from, to;
    void (*visit)(struct event_visitor *self, int index, const char *name, ticks at);
} event_visitor;

void skel_marks_visit_events(const skel_clip *clip, event_visitor *visitor);

/* Where a clip of a blend is, and how many of the blend's cycles it holds. */
typedef struct clip_place {
    const skel_clip *clip;
    ticks at;
    float cycles;
} clip_place;

/* Whether a blend can go over from reporting one clip's events to another's, and neither repeat nor skip one, nor break
 * a window. */
bool skel_marks_can_hand_over(const skel_event *events, int event_count, clip_place from, clip_place to);

/* The place in `other` that is as far from one sync marker to the next as `at` is in `clip`. Returns false, and writes
 * nothing, if they have no such marker in common. */
bool skel_marks_align(const skel_clip *clip, ticks at, const skel_clip *other, ticks *out);

/* How much of a lap is played before the last window has ended. */
double skel_marks_last_window(const skel_clip *clip, bool is_backward);

#endif
