/* Trims, renames, chooses, mirrors and marks clips, as the load's options say. */
#include "edit/edits.h"

#include "document/notes.h"
#include "edit/rework.h"
#include "edit/symmetry.h"
#include "nearest.h"
#include "wildcards.h"

#include <assert.h>
#include <math.h>

typedef struct edited_clip {
    doc_clip clip;
    const char *first_name; /* NULL for a copy */
    bool has_given_contacts;
    bool is_chosen;
} edited_clip;

typedef LIST(edited_clip) clip_list;
typedef LIST(size_t) index_list;

typedef struct editing {
    load *ld;
    document *doc;
    place file;
    const char *verb; /* of the present edit, with which its messages start */
    clip_list clips, chosen;
    const symmetry *mirror; /* NULL until it is needed */
} editing;

/* ---- Names ---- */

static edited_clip *clip_named(const editing *work, const char *name) {
    load_tick(work->ld, work->clips.count);
    FOR_LIST (edited_clip, each, work->clips)
        if (strcmp(each->clip.name, name) == 0) return each;
    return NULL;
}

/* At least one. */
static index_list clips_meant(const editing *work, const char *pattern) {
    const edited_clip *exact = clip_named(work, pattern);
    index_list found = {0};
    for (size_t i = 0; i < work->clips.count; i++)
        if (exact ? exact == &work->clips.items[i] : fits_wildcards(pattern, work->clips.items[i].clip.name, false))
            LIST_ADD(work->ld, found, i);
    if (found.count) return found;
    nearest_name search = {.wanted = pattern};
    FOR_LIST (const edited_clip, each, work->clips) nearest_offer(&search, each->clip.name);
    if (!search.found)
        load_fail(work->ld, SKEL_ERROR_DATA, work->file, "%s: there is no clip \"%s\", nor any other", work->verb,
                  pattern);
    load_fail(work->ld, SKEL_ERROR_DATA, work->file, "%s: there is no clip \"%s\"; the nearest is \"%s\"", work->verb,
              pattern, search.found);
}

static const char *free_name(const editing *work, const char *name) {
    if (!clip_named(work, name)) return name;
    load_fail(work->ld, SKEL_ERROR_DATA, work->file, "%s: there is a clip \"%s\" already", work->verb, name);
}

/* ---- Edits of one clip ---- */

static void trim(editing *work, const skel_edit *edit, edited_clip *of) {
    of->clip = clip_cut(work->ld, &of->clip, seconds_as_typed(edit->from_seconds), seconds_as_typed(edit->to_seconds),
                        work->file, "the trim");
}

static void rename_clip(editing *work, const skel_edit *edit, edited_clip *of) {
    if (strcmp(edit->name, of->clip.name) != 0) of->clip.name = free_name(work, edit->name);
}

static void delete_clip(editing *work, const skel_edit *edit, edited_clip *of) {
    (void)edit;
    const edited_clip *end = work->clips.items + --work->clips.count;
    memmove(of, of + 1, (size_t)(end - of) * sizeof *of);
}

static void mirror(editing *work, const skel_edit *edit, edited_clip *of) {
    if (!work->mirror) work->mirror = symmetry_of(work->ld, work->doc, work->file, work->verb);
    edited_clip image = *of;
    image.clip = clip_mirrored(work->ld, work->doc, work->mirror, &of->clip);
    if (edit->name) {
        image.clip.name = free_name(work, edit->name);
        image.first_name = NULL;
        const size_t index = (size_t)(of - work->clips.items);
        LIST_RESERVE(work->ld, work->clips, 1);
        of = &work->clips.items[index + 1];
        memmove(of + 1, of, (work->clips.count++ - index - 1) * sizeof *of);
    }
    *of = image;
}

static void rework_clip(editing *work, const skel_edit *edit, edited_clip *of) {
    of->clip = clip_reworked(work->ld, work->doc, &of->clip,
                             edit->kind == SKEL_EDIT_LOOP ? rework_close_loop : rework_in_place);
}

static void add_mark(editing *work, const skel_edit *edit, skel_mark_kind kind, doc_clip *clip) {
    const float duration = clip->end - clip->start, latest = fmaxf(edit->from_seconds, edit->to_seconds);
    if (!(edit->from_seconds >= 0 && edit->to_seconds >= 0 && latest <= duration + MARK_SLACK))
        load_fail(work->ld, SKEL_ERROR_DATA, work->file,
                  "%s: \"%s\" is outside clip \"%s\", which lasts %.4g s; times count from its own start", work->verb,
                  edit->name, clip->name, (double)duration);
    doc_notes notes = notes_of(clip);
    const doc_marks before = notes.marks[kind];
    skel_mark *marks = NEW(work->ld, skel_mark, before.count + 1);
    for (size_t i = 0; i < before.count; i++) marks[i] = before.items[i];
    marks[before.count] =
        (skel_mark){edit->name, fminf(edit->from_seconds, duration), fminf(edit->to_seconds, duration)};
    notes.marks[kind] = (doc_marks){marks, before.count + 1, true};
    clip_set_notes(work->ld, clip, notes);
}

static void add_event(editing *work, const skel_edit *edit, edited_clip *of) {
    if (edit->to_seconds < edit->from_seconds)
        load_fail(work->ld, SKEL_ERROR_DATA, work->file, "event: \"%s\" ends before it begins", edit->name);
    add_mark(work, edit, edit->to_seconds > edit->from_seconds ? SKEL_MARK_WINDOW : SKEL_MARK_EVENT, &of->clip);
}

static void add_contact(editing *work, const skel_edit *edit, edited_clip *of) {
    const int32_t node = document_node_named(work->ld, work->doc, edit->name, work->file, work->verb);
    if (!work->ld->options.clips_only) work->doc->nodes.items[node].is_joint = true;
    if (!of->has_given_contacts) {
        doc_notes notes = notes_of(&of->clip);
        notes_forget_contacts(work->ld, &notes);
        clip_set_notes(work->ld, &of->clip, notes);
    }
    of->has_given_contacts = true;
    add_mark(work, edit, SKEL_MARK_CONTACT, &of->clip);
}

static const struct {
    const char *verb;
    void (*make)(editing *work, const skel_edit *edit, edited_clip *of); /* NULL unless it is of one clip at a time */
} kinds[] = {[SKEL_EDIT_TRIM] = {"trim", trim},
             [SKEL_EDIT_RENAME] = {"rename", rename_clip},
             [SKEL_EDIT_DELETE] = {"delete", delete_clip},
             [SKEL_EDIT_CHOOSE] = {"clips", NULL},
             [SKEL_EDIT_MIRROR] = {"mirror", mirror},
             [SKEL_EDIT_IN_PLACE] = {"in-place", rework_clip},
             [SKEL_EDIT_LOOP] = {"loop", rework_clip},
             [SKEL_EDIT_EVENT] = {"event", add_event},
             [SKEL_EDIT_CONTACT] = {"contact", add_contact},
             [SKEL_EDIT_BODY] = {"body", NULL}};

/* ---- Choosing ---- */

/* The first item of a list. It has commas only if a clip is called so. */
static const char *first_item(const editing *work, const char *list) {
    size_t length = strcspn(list, ",");
    FOR_LIST (const edited_clip, each, work->clips) {
        const size_t own = strlen(each->clip.name);
        if (own > length && strncmp(list, each->clip.name, own) == 0 && (!list[own] || list[own] == ',')) length = own;
    }
    return load_string(work->ld, list, length);
}

static void choose(editing *work, const char *list) {
    while (*list) {
        const char *item = first_item(work, list);
        list += strlen(item);
        list += *list == ',';
        const index_list meant = clips_meant(work, item);
        FOR_LIST (const size_t, index, meant) {
            edited_clip *each = &work->clips.items[*index];
            if (!each->is_chosen) LIST_ADD(work->ld, work->chosen, *each);
            each->is_chosen = true;
        }
    }
}

/* ---- All of them ---- */

static void make_edit(editing *work, const skel_edit *edit, const skel_edit *next) {
    assert(edit->kind >= SKEL_EDIT_TRIM && edit->kind <= SKEL_EDIT_BODY && edit->target);
    work->verb = kinds[edit->kind].verb;
    if (edit->kind == SKEL_EDIT_CHOOSE) {
        choose(work, edit->target);
        if (next && next->kind == SKEL_EDIT_CHOOSE) return;
        work->clips = work->chosen;
        work->chosen = (clip_list){0};
    }
    if (!kinds[edit->kind].make) return;
    const index_list meant = clips_meant(work, edit->target);
    /* From the last, since an edit may shift the clips after its own. */
    for (size_t i = meant.count; i-- > 0;) kinds[edit->kind].make(work, edit, &work->clips.items[meant.items[i]]);
}

void document_edit_clips(load *ld, document *doc) {
    const int count = ld->options.edit_count;
    if (count <= 0) return;
    editing work = {.ld = ld, .doc = doc, .file = {ld->path, 0}};
    map new_names = {0};
    FOR_LIST (const doc_clip, clip, doc->clips) {
        LIST_ADD(ld, work.clips, (edited_clip){*clip, .first_name = clip->name});
        map_add(ld, &new_names, NULL, clip->name, "");
    }
    for (int i = 0; i < count; i++)
        make_edit(&work, &ld->options.edits[i], i + 1 < count ? &ld->options.edits[i + 1] : NULL);
    memset(&doc->clips, 0, sizeof doc->clips);
    FOR_LIST (const edited_clip, each, work.clips) {
        LIST_ADD(ld, doc->clips, each->clip);
        if (each->first_name) *map_slot(ld, &new_names, NULL, each->first_name) = (void *)each->clip.name;
    }
    document_rename_in_graph(ld, doc, &new_names);
}
