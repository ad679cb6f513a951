#include "edit/rework.h"

#include "document/notes.h"

static doc_stand_ins *copy_stand_ins(load *ld, const document *doc, const doc_stand_ins *original) {
    doc_stand_ins *copy = NEW(ld, doc_stand_ins, 1);
    copy->stacks = NEW(ld, const doc_stack *, doc->nodes.count);
    copy->tracks = NEW(ld, const doc_track *, doc->tracks.count);
    for (size_t i = 0; original && i < doc->nodes.count; i++) copy->stacks[i] = original->stacks[i];
    for (size_t i = 0; original && i < doc->tracks.count; i++) copy->tracks[i] = original->tracks[i];
    return copy;
}

doc_clip clip_reworked(load *ld, const document *doc, const doc_clip *clip, clip_change *change) {
    rework work = {.ld = ld, .made = *clip, .stand_ins = copy_stand_ins(ld, doc, clip->stand_ins)};
    work.made.stand_ins = work.stand_ins;
    work.made.mirrored_by = NULL;
    work.made.baked = NULL;
    doc_notes notes = notes_of(clip); /* with the frame rate of the keys as they are */
    notes.knows_treadmill = false;
    clip_set_notes(ld, &work.made, notes);
    if (clip->shelved) {
        work.made.shelved = load_copy(ld, &(postponed_rework){{NULL}, *clip, change}, 1, sizeof(postponed_rework));
        return work.made;
    }
    memset(&work.made.channels, 0, sizeof work.made.channels);
    for (size_t i = 0; i < clip->channels.count; i++) LIST_ADD(ld, work.made.channels, clip->channels.items[i]);
    work.from = play_clip(ld, doc, clip, NEW(ld, motion *, doc->nodes.count));
    change(&work);
    return work.made;
}

skel_transform rework_local(const rework *work, int32_t node) {
    const played_clip *from = &work->from;
    return from->motions[node] ? motion_at(from->motions[node], from->now)
                               : rest_in_clip(from->doc, from->clip, (size_t)node);
}

skel_matrix rework_model(const rework *work, int32_t node) {
    skel_matrix model = skel_matrix_identity();
    for (; node != SKEL_NONE; node = work->from.doc->nodes.items[node].parent) {
        const skel_transform local = rework_local(work, node);
        const skel_matrix matrix = skel_matrix_from_transform(&local);
        model = skel_matrix_multiply(&matrix, &model);
        load_tick(work->ld, 100);
    }
    return model;
}

void rework_seek(rework *work, double share) {
    const doc_clip *clip = work->from.clip;
    work->from.now = (moment){(1 - share) * clip->start + share * clip->end, false};
}

float rework_share(const rework *work) {
    const doc_clip *clip = work->from.clip;
    return clip->end > clip->start ? (float)((work->from.now.time - clip->start) / ((double)clip->end - clip->start))
                                   : 0;
}

static void add_channel(rework *work, const doc_value *target, curve keys) {
    const doc_channel channel = {target, 0, keys, work->made.place};
    LIST_ADD(work->ld, work->made.channels, load_copy(work->ld, &channel, 1, sizeof channel));
}

void rework_node(rework *work, int32_t node, moment_list moments, skel_transform (*local_now)(const void *context),
                 const void *context) {
    const curve keys = matrix_curve(work->ld, moments.count);
    for (size_t i = 0; i < moments.count; i++) {
        work->from.now = moments.items[i];
        const skel_transform local = local_now(context);
        set_matrix_key(work->ld, &work->from, &keys, i, &local);
    }
    LIST_RELEASE(work->ld, moments);
    const skel_transform at_rest = rest_in_clip(work->from.doc, work->from.clip, (size_t)node);
    work->stand_ins->stacks[node] = matrix_stack(work->ld, &at_rest, true);
    add_channel(work, work->stand_ins->stacks[node]->values[0], keys);
}

void rework_track(rework *work, size_t track, curve keys) {
    doc_value *value = document_new_value(work->ld, VALUE_NUMBERS, keys.values, 1);
    value->is_driven = true;
    const doc_track made = {work->from.doc->tracks.items[track].track, value, .factor = 1};
    work->stand_ins->tracks[track] = load_copy(work->ld, &made, 1, sizeof made);
    add_channel(work, value, keys);
}
