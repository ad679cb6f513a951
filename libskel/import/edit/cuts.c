/* Cuts takes into clips. */
#include "document/notes.h"
#include "edit/edits.h"

#include <math.h>

/* In seconds. A time that was typed to three decimals may miss a take's end by this much. */
static const double slack = 1e-3;

static const doc_clip *clip_named(load *ld, const document *doc, const char *name) {
    load_tick(ld, doc->clips.count);
    FOR_LIST (const doc_clip, clip, doc->clips)
        if (strcmp(clip->name, name) == 0) return clip;
    return NULL;
}

static const doc_clip *longest_clip(const document *doc) {
    const doc_clip *longest = NULL;
    FOR_LIST (const doc_clip, clip, doc->clips)
        if (!longest || clip->end - clip->start > longest->end - longest->start) longest = clip;
    return longest;
}

static const doc_clip *take_of(load *ld, const document *doc, const skel_cut *cut) {
    const doc_clip *take = clip_named(ld, doc, cut->take ? cut->take : cut->name);
    if (!take && !cut->take) take = longest_clip(doc);
    if (!take)
        load_fail(ld, SKEL_ERROR_DATA, (place){doc->path, 0}, "there is no clip%s%s to cut \"%s\" from",
                  cut->take ? " " : "", cut->take ? cut->take : "", cut->name);
    return take;
}

double seconds_as_typed(float seconds) {
    for (int decimals = 0, scale = 1; decimals < 6; decimals++, scale *= 10) {
        const double typed = round((double)seconds * scale) / scale;
        if ((float)typed == seconds) return typed;
    }
    return seconds;
}

doc_clip clip_cut(load *ld, const doc_clip *take, double from, double to, place where, const char *what) {
    const double start = take->origin + take->start, end = take->origin + take->end;
    if (!(from <= to && from <= end + slack && to >= start - slack))
        load_fail(ld, SKEL_ERROR_DATA, where,
                  "%s, from %.9g to %.9g s, is not within clip \"%s\", which runs from %.8g to %.8g s", what, from, to,
                  take->name, start, end);
    if (from < start - slack || to > end + slack)
        load_warn(ld, SKEL_WARNING_VALUE, where,
                  "%s goes past the %s of clip \"%s\", which runs from %.8g to %.8g s, and stops there", what,
                  to > end + slack ? "end" : "start", take->name, start, end);
    from = fmin(fmax(from, start), end);
    to = fmin(fmax(to, start), end);
    doc_clip piece = *take;
    piece.baked = NULL;
    clip_set_notes(ld, &piece, notes_between(ld, take, (float)(from - start), (float)(to - start)));
    clip_set_span(ld, &piece, from, to);
    return piece;
}

static doc_clip piece_of(load *ld, const doc_clip *take, const skel_cut *cut) {
    doc_clip piece = clip_cut(ld, take, seconds_as_typed(cut->from_seconds), seconds_as_typed(cut->to_seconds),
                              (place){take->place.file, 0}, load_format(ld, "the cut \"%s\"", cut->name));
    piece.name = cut->name;
    return piece;
}

void document_cut_clips(load *ld, document *doc) {
    const skel_cut *cuts = ld->options.cuts;
    const size_t count = (size_t)ld->options.cut_count;
    const doc_clip **takes = NEW(ld, const doc_clip *, count);
    map names = {0};
    for (size_t i = 0; i < count; i++) {
        takes[i] = take_of(ld, doc, &cuts[i]);
        if (map_add(ld, &names, NULL, cuts[i].name, &cuts[i]) != &cuts[i])
            load_fail(ld, SKEL_ERROR_DATA, (place){doc->path, 0}, "two cuts are named \"%s\"", cuts[i].name);
    }
    const document uncut = *doc;
    memset(&doc->clips, 0, sizeof doc->clips);
    FOR_LIST (const doc_clip, clip, uncut.clips) {
        const size_t before = doc->clips.count;
        for (size_t i = 0; i < count; i++) {
            if (takes[i] != clip) continue;
            const doc_clip piece = piece_of(ld, clip, &cuts[i]);
            LIST_ADD(ld, doc->clips, piece);
        }
        if (doc->clips.count > before) continue;
        if (map_get(&names, NULL, clip->name))
            load_fail(ld, SKEL_ERROR_DATA, (place){doc->path, 0},
                      "the cut \"%s\" has the name of a clip that stays; give it another", clip->name);
        LIST_ADD(ld, doc->clips, *clip);
    }
}
