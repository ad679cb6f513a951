/* What is known of a clip besides its keys, from a recipe or a .skel file. Bake finds what is left open. */
#ifndef SKEL_DOCUMENT_NOTES_H
#define SKEL_DOCUMENT_NOTES_H

#include "document/document.h"

typedef struct doc_marks {
    const skel_mark *items; /* in any order */
    size_t count;
    bool is_known; /* so that there may be none, and none are to be found */
} doc_marks;

/* Times count from the clip's start. A zeroed one leaves everything open. */
typedef struct doc_notes {
    float frame_rate;
    float treadmill[2]; /* right-handed */
    bool knows_frame_rate, knows_treadmill;
    unsigned root_parts;
    const char *root_joint;
    doc_marks marks[SKEL_MARK_KIND_COUNT];
    const skel_curve *curves;
    size_t curve_count;
} doc_notes;

/* A clip's notes, with its frame rate. */
doc_notes notes_of(const doc_clip *clip);

static inline void clip_set_notes(load *ld, doc_clip *clip, doc_notes notes) {
    clip->notes = load_copy(ld, &notes, 1, sizeof notes);
}

/* A copy of all that they point to. `notes` may be NULL. */
const doc_notes *notes_copy(load *ld, const doc_notes *notes);

/* The notes of the part of a clip between two of its own times. */
doc_notes notes_between(load *ld, const doc_clip *clip, float from, float to);

/* Leaves the contacts open again, with what follows from them. */
void notes_forget_contacts(load *ld, doc_notes *notes);

/* Those that still hold when the clip moves another rig. */
doc_notes notes_for_other_rig(load *ld, const doc_clip *clip);

#endif
