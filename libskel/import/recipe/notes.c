/* What an entry of a recipe's "clips" says of its clip: events, contacts, sync marks, curves and root motion. */
#include "recipe/recipe.h"

#include "edit/edits.h"

#include <math.h>

const char *const recipe_note_keys[] = {"events", "contacts", "sync", "curves", "root", "root_joint", NULL};

typedef LIST(skel_mark) mark_list;

static float time_in(field of, const doc_clip *clip) {
    const float seconds = field_amount(of, 0), duration = clip->end - clip->start;
    if (seconds > duration + MARK_SLACK)
        field_fail(of, "%g s is past the end of clip \"%s\", which lasts %.4g s; times count from its own start",
                   (double)seconds, clip->name, (double)duration);
    return fminf(seconds, duration);
}

static skel_mark moment_of(field mark, const doc_clip *clip) {
    CHECK_KEYS(mark, KEYS("name", "at"));
    const float at = time_in(field_required(mark, "at"), clip);
    return (skel_mark){field_text(field_required(mark, "name")), at, at};
}

static skel_mark stretch_of(field mark, const doc_clip *clip) {
    CHECK_KEYS(mark, KEYS("name", "from", "to"));
    const char *name = field_text(field_required(mark, "name"));
    const float from = time_in(field_required(mark, "from"), clip);
    return (skel_mark){name, from, time_in(field_required(mark, "to"), clip)};
}

/* Only a joint has a pose of its own. */
static const char *joint_named(field name, document *model) {
    const int32_t node = document_node_named(name.ld, model, field_text(name), field_file(name), name.path);
    if (!name.ld->options.clips_only) model->nodes.items[node].is_joint = true;
    return field_text(name);
}

static void add_events(field events, const doc_clip *clip, doc_notes *notes) {
    mark_list moments = {0}, windows = {0};
    for (size_t i = 0; i < field_count(events); i++) {
        const field event = field_item(events, i);
        CHECK_KEYS(event, KEYS("name", "at", "from", "to"));
        const bool is_moment = field_member(event, "at").json != NULL;
        if (is_moment == (field_member(event, "from").json || field_member(event, "to").json))
            field_fail(event, "an event has either \"at\", or \"from\" and \"to\"");
        const skel_mark mark = (is_moment ? moment_of : stretch_of)(event, clip);
        if (!is_moment && mark.to_seconds <= mark.from_seconds)
            field_fail(event, "a window must end after it begins; a moment has \"at\"");
        LIST_ADD(events.ld, *(is_moment ? &moments : &windows), mark);
    }
    notes->marks[SKEL_MARK_EVENT] = (doc_marks){moments.items, moments.count, true};
    notes->marks[SKEL_MARK_WINDOW] = (doc_marks){windows.items, windows.count, true};
}

static void add_contacts(field contacts, document *model, const doc_clip *clip, doc_notes *notes) {
    skel_mark *marks = NEW(contacts.ld, skel_mark, field_count(contacts));
    for (size_t i = 0; i < field_count(contacts); i++) {
        const field contact = field_item(contacts, i);
        marks[i] = stretch_of(contact, clip);
        joint_named(field_member(contact, "name"), model);
    }
    notes_forget_contacts(contacts.ld, notes);
    notes->marks[SKEL_MARK_CONTACT] = (doc_marks){marks, field_count(contacts), true};
}

static void add_sync(field sync, const doc_clip *clip, doc_notes *notes) {
    skel_mark *marks = NEW(sync.ld, skel_mark, field_count(sync));
    for (size_t i = 0; i < field_count(sync); i++) marks[i] = moment_of(field_item(sync, i), clip);
    notes->marks[SKEL_MARK_SYNC] = (doc_marks){marks, field_count(sync), true};
}

static skel_curve curve_of(field list, const doc_clip *clip) {
    const size_t count = field_count(list);
    if (!count) field_fail(list, "a curve needs a key");
    skel_curve_key *keys = NEW(list.ld, skel_curve_key, count);
    for (size_t i = 0; i < count; i++) {
        const field key = field_item(list, i);
        if (json_array_size(key.json) != 2) field_fail(key, "expected a key, which is [seconds, value]");
        keys[i] = (skel_curve_key){time_in(field_item(key, 0), clip), (float)field_number(field_item(key, 1), 0)};
        if (i && keys[i].seconds < keys[i - 1].seconds) field_fail(key, "the key is earlier than the one before");
    }
    return (skel_curve){list.key, keys, (int)count};
}

void recipe_add_notes(field entry, document *model, doc_clip *clip) {
    const field events = field_member(entry, "events"), contacts = field_member(entry, "contacts");
    const field sync = field_member(entry, "sync"), curves = field_member(entry, "curves");
    const field root = field_member(entry, "root"), root_joint = field_member(entry, "root_joint");
    doc_notes notes = notes_of(clip);
    if (events.json) add_events(events, clip, &notes);
    if (contacts.json) add_contacts(contacts, model, clip, &notes);
    if (sync.json) add_sync(sync, clip, &notes);
    if (curves.json) {
        skel_curve *all = NEW(entry.ld, skel_curve, json_object_size(curves.json));
        notes.curves = all;
        notes.curve_count = 0;
        FOR_MEMBERS (each, curves) all[notes.curve_count++] = curve_of(each, clip);
    }
    if (root.json) notes.root_parts = field_root_parts(root);
    if (root_joint.json) notes.root_joint = joint_named(root_joint, model);
    clip_set_notes(entry.ld, clip, notes);
}
