/* Copies the clips of a further file out of the memory in which it was read, so that all the rest of it can go. */
#include "asset/layout.h"
#include "document/notes.h"
#include "edit/edit.h"
#include "edit/rework.h"
#include "edit/symmetry.h"

/* The fourth row of a matrix does not count. */
enum { MATRIX_NUMBERS = 12 };

typedef struct keeping {
    load *ld;
    map copies;      /* by their originals, so that what was shared still is */
    curve last_keys; /* the channels of a file mostly have the same times */
} keeping;

/* Returns the copy, and writes whether it is new, and so still points into the file's memory. */
static void *copy_once(keeping *work, const void *original, size_t size, bool *is_new) {
    void **slot = map_slot(work->ld, &work->copies, original, NULL);
    *is_new = !*slot;
    if (*is_new) *slot = load_copy(work->ld, original, size, 1);
    return *slot;
}

static const char *keep_text(keeping *work, const char *text) {
    return text ? copy_once(work, text, strlen(text) + 1, &(bool){false}) : NULL;
}

static const doc_value *keep_value(keeping *work, const doc_value *original) {
    bool is_new;
    doc_value *value = copy_once(work, original, sizeof *value, &is_new);
    if (is_new) value->numbers = load_copy(work->ld, value->numbers, value->count, sizeof(float));
    return value;
}

static const doc_stack *keep_stack(keeping *work, const doc_stack *original) {
    if (!original) return NULL;
    bool is_new;
    doc_stack *stack = copy_once(work, original, sizeof *stack, &is_new);
    if (!is_new) return stack;
    const doc_value **values = NEW_RAW(work->ld, const doc_value *, stack->count);
    for (size_t i = 0; i < stack->count; i++) values[i] = keep_value(work, stack->values[i]);
    stack->values = values;
    stack->cancel_scale_of = keep_stack(work, stack->cancel_scale_of);
    return stack;
}

static const doc_track *keep_track(keeping *work, const doc_track *original) {
    if (!original) return NULL;
    doc_track *track = load_copy(work->ld, original, 1, sizeof *track);
    track->track.name = keep_text(work, track->track.name);
    track->value = keep_value(work, track->value);
    return track;
}

static const doc_stand_ins *keep_stand_ins(keeping *work, const document *model, const doc_stand_ins *original) {
    bool is_new;
    doc_stand_ins *kept = copy_once(work, original, sizeof *kept, &is_new);
    if (!is_new) return kept;
    kept->stacks = NEW_RAW(work->ld, const doc_stack *, model->nodes.count);
    for (size_t i = 0; i < model->nodes.count; i++) kept->stacks[i] = keep_stack(work, original->stacks[i]);
    kept->tracks = NEW_RAW(work->ld, const doc_track *, model->tracks.count);
    for (size_t i = 0; i < model->tracks.count; i++) kept->tracks[i] = keep_track(work, original->tracks[i]);
    return kept;
}

/* `last` if it has the same bytes, and else a copy. */
static void *keep_array(load *ld, const void *items, size_t size, const void *last) {
    if (!items) return NULL;
    return last && memcmp(items, last, size) == 0 ? (void *)last : load_copy(ld, items, size, 1);
}

/* The first `kept` bytes of each of a curve's rows. */
static void *keep_rows(load *ld, const void *rows, size_t count, size_t stride, size_t kept) {
    char *copy = rows ? load_alloc_raw(ld, count, kept) : NULL;
    for (size_t i = 0; copy && i < count; i++) memcpy(copy + i * kept, (const char *)rows + i * stride, kept);
    return copy;
}

static curve keep_curve(keeping *work, const curve *from, value_kind kind) {
    load *ld = work->ld;
    const size_t count = from->key_count;
    const curve last = work->last_keys.key_count == count ? work->last_keys : (curve){0};
    curve keys = *from;
    if (kind == VALUE_MATRIX && keys.size > MATRIX_NUMBERS) keys.size = MATRIX_NUMBERS;
    keys.times = keep_array(ld, from->times, count * sizeof(float), last.times);
    keys.exact_times = keep_array(ld, from->exact_times, count * sizeof(double), last.exact_times);
    keys.segments = keep_array(ld, from->segments, count, last.segments);
    keys.values = keep_rows(ld, from->values, count, from->size * sizeof(float), keys.size * sizeof(float));
    keys.handles = keep_rows(ld, from->handles, count, from->size * sizeof(handles), keys.size * sizeof(handles));
    load_tick(ld, count * keys.size);
    return work->last_keys = keys;
}

/* NULL if it drives nothing of the model's. */
static const doc_channel *keep_channel(keeping *work, const doc_channel *original) {
    const doc_value *target = map_get(&work->copies, original->target, NULL);
    if (!target) return NULL;
    bool is_new;
    doc_channel *channel = copy_once(work, original, sizeof *channel, &is_new);
    if (!is_new) return channel;
    channel->target = target;
    channel->curve = keep_curve(work, &original->curve, target->kind);
    channel->place.file = keep_text(work, channel->place.file);
    return channel;
}

bool clip_moves(const doc_clip *clip) {
    for (size_t i = 0; clip->end > clip->start && i < clip->channels.count; i++) {
        const curve *keys = &clip->channels.items[i]->curve;
        const size_t after_first = (size_t)(keys->key_count - 1) * keys->size;
        if (memcmp(keys->values, keys->values + keys->size, after_first * sizeof(float)) != 0) return true;
    }
    return clip->shelved && clip->moved_when_shelved;
}

void document_keep_clips(load *ld, document *model, size_t first, const doc_shelved *shelved) {
    keeping work = {.ld = ld};
    for (size_t index = first; index < model->clips.count; index++) {
        doc_clip *clip = &model->clips.items[index];
        const doc_clip original = *clip;
        clip->name = keep_text(&work, clip->name);
        clip->extras = keep_text(&work, clip->extras);
        clip->notes = notes_copy(ld, clip->notes);
        clip->place.file = keep_text(&work, clip->place.file);
        clip->stand_ins = keep_stand_ins(&work, model, clip->stand_ins);
        clip->baked = clip->baked && !shelved ? load_copy(ld, clip->baked, clip->baked->size, 1) : NULL;
        clip->moved_when_shelved = shelved && clip_moves(&original);
        clip->shelved = shelved;
        clip->shelved_index = index - first;
        memset(&clip->channels, 0, sizeof clip->channels);
        for (size_t i = 0; !shelved && i < original.channels.count; i++) {
            const doc_channel *channel = keep_channel(&work, original.channels.items[i]);
            if (channel) LIST_ADD(ld, clip->channels, channel);
        }
    }
    table_release(ld, &work.copies.index);
    LIST_RELEASE(ld, work.copies.entries);
}

/* NULL unless the clip is shelved. */
static const doc_shelved *file_of(const doc_clip *clip) {
    while (postponed_rework_of(clip)) clip = &postponed_rework_of(clip)->before;
    return clip->shelved;
}

/* `known` may have been renamed, cut, mirrored, reworked or given notes since `read` was first added. */
static doc_clip with_channels(load *ld, const document *doc, const doc_clip *known, doc_clip read) {
    const postponed_rework *waiting = postponed_rework_of(known);
    if (waiting) {
        read = with_channels(ld, doc, &waiting->before, read);
        read = clip_reworked(ld, doc, &read, waiting->change);
    }
    if (known->mirrored_by) read = clip_mirrored(ld, doc, known->mirrored_by, &read);
    read.name = known->name;
    doc_notes notes = notes_of(known);
    if (!notes.knows_frame_rate) notes.frame_rate = notes_of(&read).frame_rate;
    notes.knows_frame_rate = true;
    clip_set_notes(ld, &read, notes);
    if (read.origin == known->origin && read.start == known->start && read.end == known->end) return read;
    read.baked = NULL;
    clip_set_span(ld, &read, known->origin + known->start, known->origin + known->end);
    return read;
}

void document_visit_clips(load *ld, const document *doc,
                          void (*visit)(void *context, size_t index, const doc_clip *clip), void *context) {
    const doc_clip *clips = doc->clips.items;
    for (size_t i = 0; i < doc->clips.count;) {
        const doc_shelved *file = file_of(&clips[i]);
        const scratch_mark begun = load_begin_scratch(ld);
        const doc_clip *read = file ? file->read(ld, file) : NULL;
        for (; i < doc->clips.count && file_of(&clips[i]) == file; i++) {
            const doc_clip whole = read ? with_channels(ld, doc, &clips[i], read[clips[i].shelved_index]) : clips[i];
            load_suspend_scratch(ld, begun);
            visit(context, i, &whole);
            load_resume_scratch(ld, begun);
        }
        load_end_scratch(ld, begun, NULL, 0);
    }
}
