/* A mirrored joint has its twin's own stack between the two constants of its reflection, so no key is touched. */
#include "edit/symmetry.h"

#include "document/notes.h"
#include "edit/edit.h"
#include "evaluate/stack.h"
#include "maths.h"

#include <ctype.h>

/* A turn, and then a reflection through the origin or none. Unlike a matrix, that cannot be split up in another way. */
enum { TURN_VALUES = 2, BEFORE_VALUES = 1 + TURN_VALUES };

typedef struct conjugation {
    const doc_value *before[BEFORE_VALUES], *after[TURN_VALUES];
} conjugation;

struct symmetry {
    twins pairs;
    conjugation *conjugations; /* for each node that has a twin */
    map nodes, tracks;         /* their indices by their names */
};

/* ---- Joints ---- */

static const doc_value *value_of(load *ld, value_kind kind, const float *numbers, uint32_t count) {
    return document_new_value(ld, kind, load_copy(ld, numbers, count, sizeof *numbers), count);
}

static conjugation conjugation_of(load *ld, const twins *pairs, const plan_joint *bound, int32_t node) {
    const reflection by = skel_twin_reflection(pairs, bound, node);
    return (conjugation){
        {value_of(ld, VALUE_TRANSLATE, by.before.translation, 3), value_of(ld, VALUE_QUATERNION, by.before.rotation, 4),
         value_of(ld, VALUE_SCALE, by.before.scale, 3)},
        {value_of(ld, VALUE_QUATERNION, by.after.rotation, 4), value_of(ld, VALUE_SCALE, by.after.scale, 3)}};
}

const symmetry *symmetry_of(load *ld, const document *doc, place where, const char *what) {
    plan_joint *bound = document_bind_pose(ld, doc);
    symmetry *made = NEW(ld, symmetry, 1);
    made->pairs = twins_of(ld, doc, bound, where, what);
    made->conjugations = NEW(ld, conjugation, doc->nodes.count);
    for (int32_t i = 0; i < (int32_t)doc->nodes.count; i++) {
        if (made->pairs.nodes[i] == SKEL_NONE) continue;
        made->conjugations[i] = conjugation_of(ld, &made->pairs, bound, i);
        map_add_index(ld, &made->nodes, NULL, doc->nodes.items[i].name, i);
    }
    for (int32_t i = 0; i < (int32_t)doc->tracks.count; i++)
        map_add_index(ld, &made->tracks, NULL, doc->tracks.items[i].track.name, i);
    return made;
}

static const doc_stack *conjugated(load *ld, const conjugation *by, const doc_stack *twin, const doc_stack *parent) {
    const size_t count = BEFORE_VALUES + twin->count + TURN_VALUES;
    const doc_value **values = NEW_RAW(ld, const doc_value *, count);
    memcpy(values, by->before, sizeof by->before);
    for (size_t i = 0; i < twin->count; i++) values[BEFORE_VALUES + i] = twin->values[i];
    memcpy(values + count - TURN_VALUES, by->after, sizeof by->after);
    return load_copy(ld, &(doc_stack){values, count, twin->cancel_scale_of ? parent : NULL}, 1, sizeof(doc_stack));
}

/* ---- What has only a name to tell its side by ---- */

/* Whether a word stands by itself in a name, as in "blink_l", "L.foot" and "browDownLeft". */
static bool is_word_at(const char *name, const char *at, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(at, word, length) != 0) return false;
    const int before = at == name ? '_' : (unsigned char)at[-1], after = (unsigned char)at[length];
    const bool is_capital = *word < 'a';
    return (!isalpha(before) || (is_capital && islower(before))) && (is_capital ? !islower(after) : !isalpha(after));
}

static const char *opposite_name(load *ld, const char *name) {
    static const char *const sides[] = {"left", "right", "Left", "Right", "LEFT", "RIGHT", "l", "r", "L", "R"};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (const char *at = name; *at; at++)
            if (is_word_at(name, at, sides[side]))
                return load_format(ld, "%.*s%s%s", (int)(at - name), name, sides[side ^ 1], at + strlen(sides[side]));
    return name;
}

static const doc_track *opposite_track(load *ld, const document *doc, const symmetry *by, const doc_clip *clip,
                                       size_t track) {
    const skel_track *own = &doc->tracks.items[track].track;
    const bool has_sides = own->kind == SKEL_TRACK_MORPH || own->kind == SKEL_TRACK_USER;
    const int32_t other = has_sides ? map_index(&by->tracks, NULL, opposite_name(ld, own->name)) : SKEL_NONE;
    return clip_track(doc, clip, other == SKEL_NONE ? track : (size_t)other);
}

/* ---- Clips ---- */

static const char *twin_name(load *ld, const document *doc, const symmetry *by, const char *name) {
    const int32_t node = map_index(&by->nodes, NULL, name);
    return node == SKEL_NONE ? opposite_name(ld, name) : doc->nodes.items[by->pairs.nodes[node]].name;
}

static void mirror_notes(load *ld, const document *doc, const symmetry *by, doc_clip *clip) {
    doc_notes notes = notes_of(clip);
    notes.treadmill[by->pairs.axis / 2] *= -1;
    for (int kind = SKEL_MARK_SYNC; kind <= SKEL_MARK_CONTACT; kind++) {
        doc_marks *marks = &notes.marks[kind];
        skel_mark *items = load_copy(ld, marks->items, marks->count, sizeof *items);
        for (size_t i = 0; i < marks->count; i++) items[i].name = twin_name(ld, doc, by, items[i].name);
        marks->items = items;
    }
    clip_set_notes(ld, clip, notes);
}

typedef struct mirrored_stand_ins {
    doc_stand_ins mirrored; /* first, since a clip points to it */
    const doc_stand_ins *original;
} mirrored_stand_ins;

static const doc_stand_ins *mirror_stand_ins(load *ld, const document *doc, const symmetry *by, const doc_clip *clip) {
    mirrored_stand_ins *both = NEW(ld, mirrored_stand_ins, 1);
    both->original = clip->stand_ins;
    doc_stand_ins *stand_ins = &both->mirrored;
    stand_ins->stacks = NEW(ld, const doc_stack *, doc->nodes.count);
    stand_ins->tracks = NEW(ld, const doc_track *, doc->tracks.count);
    for (size_t i = 0; i < doc->nodes.count; i++) {
        const int32_t twin = by->pairs.nodes[i], parent = doc->nodes.items[i].parent;
        stand_ins->stacks[i] = twin == SKEL_NONE
                                   ? clip_stack(doc, clip, i)
                                   : conjugated(ld, &by->conjugations[i], clip_stack(doc, clip, (size_t)twin),
                                                parent == SKEL_NONE ? NULL : stand_ins->stacks[parent]);
    }
    for (size_t i = 0; i < doc->tracks.count; i++) stand_ins->tracks[i] = opposite_track(ld, doc, by, clip, i);
    load_tick(ld, 100 * (doc->nodes.count + doc->tracks.count));
    if (ld->options.clips_only) document_keep_skeleton(ld, doc, stand_ins);
    return stand_ins;
}

doc_clip clip_mirrored(load *ld, const document *doc, const symmetry *by, const doc_clip *clip) {
    doc_clip image = *clip;
    image.stand_ins = clip->mirrored_by ? ((const mirrored_stand_ins *)clip->stand_ins)->original
                                        : mirror_stand_ins(ld, doc, by, clip);
    image.mirrored_by = clip->mirrored_by ? NULL : by;
    image.baked = NULL;
    mirror_notes(ld, doc, by, &image);
    return image;
}
