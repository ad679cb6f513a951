#include "document/notes.h"

#include <math.h>

/* In frames: how far a key may lie from an even grid, since exporters round their times. */
static const double most_unevenness = 0.1;

/* A rate this close to a whole number, in proportion, is that number. NTSC's rates are twice as far from theirs. */
static const double rate_rounding = 5e-4;

/* With fewer keys, those between the ends may be even by chance. */
enum { FEWEST_CUT_KEYS = 8 };

typedef LIST(skel_mark) mark_list;

/* ---- The frame rate ---- */

/* The rate of the even grid on which all keys lie, whose step is their least gap; or 0. */
static float grid_rate(const float *times, uint32_t count) {
    double least = INFINITY, frames = 0;
    for (uint32_t i = 1; i < count; i++)
        if (times[i] > times[i - 1]) least = fmin(least, (double)times[i] - times[i - 1]);
    for (uint32_t i = 1; i < count; i++) frames += round(((double)times[i] - times[i - 1]) / least);
    if (frames < 2) return 0;
    const double rate = frames / ((double)times[count - 1] - times[0]);
    for (uint32_t i = 1; i < count; i++) {
        const double frame = ((double)times[i] - times[0]) * rate;
        if (fabs(frame - round(frame)) > most_unevenness) return 0;
    }
    if (rate > 1e6) return 0;
    return (float)(fabs(rate - round(rate)) < rate_rounding * rate ? round(rate) : rate);
}

/* A cut leaves a key at each end, wherever that falls among the frames. */
static float rate_of(const curve *keys) {
    const float whole = grid_rate(keys->times, keys->key_count);
    const float inner = keys->key_count >= FEWEST_CUT_KEYS ? grid_rate(keys->times + 1, keys->key_count - 2) : 0;
    return inner > 0 && !(whole > 0 && whole < 1.5f * inner) ? inner : whole;
}

static uint32_t keys_in(const doc_clip *clip, size_t channel_index) {
    return clip->channels.items[channel_index]->curve.key_count;
}

/* An exporter that samples every frame may add keys between frames to a few curves, as Mixamo's does near gimbal lock.
 * This is the rate of the curves that share one number of keys, if most do and it is a film's at least; or 0. */
static float sampled_rate(const doc_clip *clip) {
    /* Boyer and Moore's vote, whose winner is then counted. */
    size_t usual = 0, lead = 0, moving = 0, alike = 0;
    for (size_t i = 0; i < clip->channels.count; i++) {
        if (keys_in(clip, i) <= 2) continue;
        if (!lead) usual = i;
        lead = keys_in(clip, i) == keys_in(clip, usual) ? lead + 1 : lead - 1;
        moving++;
    }
    for (size_t i = 0; moving && i < clip->channels.count; i++) alike += keys_in(clip, i) == keys_in(clip, usual);
    const float rate = 2 * alike > moving ? rate_of(&clip->channels.items[usual]->curve) : 0;
    return rate > 23 ? rate : 0;
}

doc_notes notes_of(const doc_clip *clip) {
    doc_notes notes = clip->notes ? *clip->notes : (doc_notes){0};
    /* A shelved clip has no channels to tell by yet. */
    if (notes.knows_frame_rate || !clip->channels.count) return notes;
    size_t densest = 0;
    for (size_t i = 1; i < clip->channels.count; i++)
        if (keys_in(clip, i) > keys_in(clip, densest)) densest = i;
    notes.frame_rate = sampled_rate(clip);
    if (notes.frame_rate == 0) notes.frame_rate = rate_of(&clip->channels.items[densest]->curve);
    notes.knows_frame_rate = true;
    return notes;
}

/* ---- Copying ---- */

static const char *text_copy(load *ld, const char *text) {
    return text ? load_string(ld, text, strlen(text)) : NULL;
}

const doc_notes *notes_copy(load *ld, const doc_notes *notes) {
    if (!notes) return NULL;
    doc_notes *copy = load_copy(ld, notes, 1, sizeof *copy);
    copy->root_joint = text_copy(ld, copy->root_joint);
    for (doc_marks *each = copy->marks; each < copy->marks + SKEL_MARK_KIND_COUNT; each++) {
        skel_mark *marks = load_copy(ld, each->items, each->count, sizeof *marks);
        for (size_t i = 0; i < each->count; i++) marks[i].name = text_copy(ld, marks[i].name);
        each->items = marks;
    }
    skel_curve *curves = load_copy(ld, copy->curves, copy->curve_count, sizeof *curves);
    for (skel_curve *each = curves; each < curves + copy->curve_count; each++) {
        each->name = text_copy(ld, each->name);
        each->keys = load_copy(ld, each->keys, (size_t)each->key_count, sizeof *each->keys);
    }
    copy->curves = curves;
    return copy;
}

/* ---- Cutting ---- */

/* A stretch that only touches the part is not in it. */
static void add_within(load *ld, mark_list *kept, skel_mark mark, float from, float to) {
    const float begin = fmaxf(mark.from_seconds, from), end = fminf(mark.to_seconds, to);
    if (begin < end || (begin == end && mark.from_seconds == mark.to_seconds))
        LIST_ADD(ld, *kept, (skel_mark){mark.name, begin - from, end - from});
}

static doc_marks marks_between(load *ld, doc_marks marks, float duration, float from, float to) {
    mark_list kept = {0};
    for (const skel_mark *each = marks.items; each != NULL && each < marks.items + marks.count; each++) {
        const bool wraps = each->to_seconds < each->from_seconds;
        if (wraps) add_within(ld, &kept, (skel_mark){each->name, 0, each->to_seconds}, from, to);
        add_within(ld, &kept, (skel_mark){each->name, each->from_seconds, wraps ? duration : each->to_seconds}, from,
                   to);
    }
    return (doc_marks){kept.items, kept.count, marks.is_known};
}

static float value_at(const skel_curve *of, float seconds) {
    int next = 0;
    while (next < of->key_count && of->keys[next].seconds <= seconds) next++;
    if (next == 0 || next == of->key_count) return of->keys[next ? next - 1 : 0].value;
    const skel_curve_key a = of->keys[next - 1], b = of->keys[next];
    return a.value + (b.value - a.value) * (seconds - a.seconds) / (b.seconds - a.seconds);
}

static skel_curve curve_between(load *ld, const skel_curve *whole, float from, float to) {
    skel_curve_key *keys = NEW(ld, skel_curve_key, (size_t)whole->key_count + 2);
    int count = 0;
    keys[count++] = (skel_curve_key){0, value_at(whole, from)};
    for (const skel_curve_key *key = whole->keys; key < whole->keys + whole->key_count; key++)
        if (key->seconds > from && key->seconds < to) keys[count++] = (skel_curve_key){key->seconds - from, key->value};
    keys[count++] = (skel_curve_key){to - from, value_at(whole, to)};
    return (skel_curve){whole->name, keys, count};
}

doc_notes notes_between(load *ld, const doc_clip *clip, float from, float to) {
    doc_notes notes = notes_of(clip);
    notes.knows_treadmill = false; /* a take may have several gaits */
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++)
        notes.marks[kind] = marks_between(ld, notes.marks[kind], clip->end - clip->start, from, to);
    skel_curve *curves = NEW(ld, skel_curve, notes.curve_count);
    for (size_t i = 0; i < notes.curve_count; i++) curves[i] = curve_between(ld, &notes.curves[i], from, to);
    notes.curves = curves;
    return notes;
}

/* ---- Finding contacts anew ---- */

/* Whether the sync marks are only the default ones, which are named after the joints of the contacts. */
static bool syncs_by_contacts(load *ld, const doc_notes *notes) {
    const doc_marks *contacts = &notes->marks[SKEL_MARK_CONTACT], *syncs = &notes->marks[SKEL_MARK_SYNC];
    map joints = {0};
    for (size_t i = 0; i < contacts->count; i++) map_add_index(ld, &joints, NULL, contacts->items[i].name, 0);
    for (size_t i = 0; i < syncs->count; i++)
        if (!map_get(&joints, NULL, syncs->items[i].name)) return false;
    return true;
}

void notes_forget_contacts(load *ld, doc_notes *notes) {
    if (syncs_by_contacts(ld, notes)) notes->marks[SKEL_MARK_SYNC] = (doc_marks){0};
    notes->marks[SKEL_MARK_CONTACT] = (doc_marks){0};
    notes->knows_treadmill = false;
}

doc_notes notes_for_other_rig(load *ld, const doc_clip *clip) {
    doc_notes notes = notes_of(clip);
    notes_forget_contacts(ld, &notes);
    notes.root_joint = NULL;
    return notes;
}
