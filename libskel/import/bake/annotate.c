#include "bake/annotate.h"

#include "bake/gait.h"
#include "document/notes.h"

typedef LIST(skel_mark) mark_list;

static const char *joint_name(const rig *joints, int32_t joint) {
    return joints->doc->nodes.items[joints->sources[joint]].name;
}

static int32_t joint_named(load *ld, const rig *joints, const char *name) {
    load_tick(ld, joints->joint_count);
    for (int32_t i = 0; i < (int32_t)joints->joint_count; i++)
        if (strcmp(joint_name(joints, i), name) == 0) return i;
    return SKEL_NONE;
}

/* ---- Finding what is open ---- */

/* The contacts that are known, as those of `feet`, to which it adds any other joints that they name. */
static contact_list known_contacts(load *ld, const rig *joints, const doc_marks *marks, legs *feet) {
    map indices = {0};
    for (size_t i = 0; i < feet->feet.count; i++)
        map_add_index(ld, &indices, NULL, joint_name(joints, feet->feet.items[i].joint), (int32_t)i);
    contact_list contacts = {0};
    for (size_t i = 0; i < marks->count; i++) {
        const skel_mark *mark = &marks->items[i];
        if (map_index(&indices, NULL, mark->name) == SKEL_NONE) {
            const int32_t joint = joint_named(ld, joints, mark->name);
            if (joint == SKEL_NONE) continue;
            map_add_index(ld, &indices, NULL, mark->name, (int32_t)feet->feet.count);
            LIST_ADD(ld, feet->feet, foot_at(joint));
        }
        LIST_ADD(ld, contacts,
                 (contact){(size_t)map_index(&indices, NULL, mark->name), mark->from_seconds, mark->to_seconds});
    }
    return contacts;
}

/* A contact that is there from the start is a footfall only if the clip comes round to it with that foot in the air. */
static doc_marks footfalls(load *ld, const doc_marks *contacts, float duration, bool is_loop) {
    map planted_at_end = {0};
    for (size_t i = 0; i < contacts->count; i++)
        if (contacts->items[i].to_seconds >= duration)
            map_add_index(ld, &planted_at_end, NULL, contacts->items[i].name, 0);
    mark_list marks = {0};
    for (size_t i = 0; i < contacts->count; i++) {
        const skel_mark *each = &contacts->items[i];
        if (each->from_seconds > 0 || (is_loop && !map_get(&planted_at_end, NULL, each->name)))
            LIST_ADD(ld, marks, (skel_mark){each->name, each->from_seconds, each->from_seconds});
    }
    return (doc_marks){marks.items, marks.count, true};
}

static void find_gait(load *ld, const rig *joints, legs body, const skel_clip *clip, doc_notes *notes) {
    doc_marks *marks = &notes->marks[SKEL_MARK_CONTACT], *syncs = &notes->marks[SKEL_MARK_SYNC];
    body.feet.items = load_copy(ld, body.feet.items, body.feet.count, sizeof(foot));
    contact_list contacts = known_contacts(ld, joints, marks, &body);
    bool is_loop = true;
    if (body.feet.count && !(marks->is_known && notes->knows_treadmill)) {
        const gait walk = gait_of(ld, &body, footpaths_of(ld, joints, clip, body.feet.items, body.feet.count));
        if (!marks->is_known) {
            contacts = gait_contacts(&walk);
            is_loop = walk.is_loop;
            mark_list found = {0};
            FOR_LIST (const contact, each, contacts)
                LIST_ADD(ld, found,
                         (skel_mark){joint_name(joints, body.feet.items[each->foot].joint), each->from, each->to});
            *marks = (doc_marks){found.items, found.count, true};
        }
        gait_treadmill(&walk, contacts, notes->treadmill);
    }
    if (!syncs->is_known) *syncs = footfalls(ld, marks, clip->duration, is_loop);
}

/* ---- Writing ---- */

typedef struct name_pool {
    LIST(char) text;
    map offsets;
} name_pool;

static uint32_t pooled(load *ld, name_pool *names, const char *name) {
    const int32_t offset = map_add_index(ld, &names->offsets, NULL, name, (int32_t)names->text.count);
    if ((size_t)offset == names->text.count) do
            LIST_ADD(ld, names->text, *name);
        while (*name++);
    return (uint32_t)offset;
}

/* Marks of one moment keep their order, which is for now in `name`. */
static int by_beginning(const void *first, const void *second) {
    const stored_mark *a = first, *b = second;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->name > b->name) - (a->name < b->name);
}

static void write_marks(blob *out, const doc_marks *marks, float duration, name_pool *names, span *field) {
    stored_mark *stored = NEW_RAW(out->ld, stored_mark, marks->count);
    for (uint32_t i = 0; i < marks->count; i++)
        stored[i] = (stored_mark){fminf(marks->items[i].from_seconds, duration),
                                  fminf(marks->items[i].to_seconds, duration), i};
    qsort(stored, marks->count, sizeof *stored, by_beginning);
    for (size_t i = 0; i < marks->count; i++)
        stored[i].name = pooled(out->ld, names, marks->items[stored[i].name].name);
    blob_link(out, field, stored, marks->count, sizeof *stored);
}

static void write_curves(blob *out, const doc_notes *notes, name_pool *names, clip_notes *stored) {
    stored_curve *curves = NEW_RAW(out->ld, stored_curve, notes->curve_count);
    LIST(skel_curve_key) keys = {0};
    for (size_t i = 0; i < notes->curve_count; i++) {
        const skel_curve *each = &notes->curves[i];
        curves[i] = (stored_curve){pooled(out->ld, names, each->name), (uint32_t)keys.count, (uint32_t)each->key_count};
        for (int key = 0; key < each->key_count; key++) LIST_ADD(out->ld, keys, each->keys[key]);
    }
    BLOB_LINK(out, stored->curves, curves, notes->curve_count);
    BLOB_LINK_LIST(out, stored->curve_keys, keys);
}

static void write_notes(blob *out, const rig *joints, const doc_notes *notes, skel_clip *clip) {
    const int32_t root = notes->root_joint ? joint_named(out->ld, joints, notes->root_joint) : SKEL_NONE;
    clip_notes *stored = &clip->notes;
    *stored = (clip_notes){.frame_rate = notes->frame_rate,
                           .treadmill = {notes->treadmill[0] + 0.0f, notes->treadmill[1] + 0.0f}, /* never -0 */
                           .root_parts = notes->root_parts,
                           .root_joint = (uint32_t)(root + 1)};
    name_pool names = {0};
    pooled(out->ld, &names, "");
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++)
        write_marks(out, &notes->marks[kind], clip->duration, &names, &stored->marks[kind]);
    write_curves(out, notes, &names, stored);
    BLOB_LINK_LIST(out, stored->names, names.text);
}

const skel_clip *annotate_clip(load *ld, const rig *joints, const legs *body, const doc_clip *source,
                               const skel_clip *clip, const skel_clip *draft) {
    const scratch_mark begun = load_begin_scratch(ld);
    doc_notes notes = notes_of(source);
    if (joints->doc->is_left_handed) notes.treadmill[1] *= -1;
    find_gait(ld, joints, *body, draft, &notes);

    blob out;
    skel_clip *copy = memcpy(blob_begin(ld, &out, sizeof *clip), clip, sizeof *clip);
    BLOB_LINK(&out, copy->pages, ITEMS(clip_page, clip->pages), clip->pages.count);
    BLOB_LINK(&out, copy->bundles, ITEMS(uint32_t, clip->bundles), clip->bundles.count / sizeof(uint32_t));
    copy->bundles.count = clip->bundles.count;
    blob_link_string(&out, &copy->name, source->name);
    write_notes(&out, joints, &notes, copy);
    copy->size = (uint32_t)out.size;
    load_suspend_scratch(ld, begun);
    const skel_clip *annotated = blob_finish(&out, NEW_RAW(ld, char, out.size), out.size);
    load_end_scratch(ld, begun, NULL, 0);
    return annotated;
}
