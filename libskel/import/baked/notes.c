/* Reads back what a .skel file says besides its model and keys: the notes of its clips, its credit and its sections. */
#include "baked/baked.h"

#include <skel/body.h>

#include "bake/annotate.h"
#include "document/notes.h"
#include "document/sections.h"
#include "graph/stored.h"

const doc_notes *baked_notes(load *ld, const skel_asset *asset, const skel_clip *clip) {
    if (!clip_has_notes(clip)) return NULL;
    const clip_notes *stored = &clip->notes;
    doc_notes *notes = NEW(ld, doc_notes, 1);
    *notes = (doc_notes){.frame_rate = stored->frame_rate,
                         .knows_frame_rate = true,
                         .knows_treadmill = true,
                         .root_parts = stored->root_parts,
                         .curve_count = (size_t)skel_clip_curve_count(clip)};
    skel_clip_treadmill(clip, notes->treadmill);
    if (skel_asset_is_left_handed(asset)) notes->treadmill[1] *= -1;
    if (stored->root_joint)
        notes->root_joint = skel_skeleton_node(skel_asset_skeleton(asset), (int)stored->root_joint - 1).name;
    for (int kind = 0; kind < SKEL_MARK_KIND_COUNT; kind++) {
        const int count = skel_clip_mark_count(clip, (skel_mark_kind)kind);
        skel_mark *marks = NEW_RAW(ld, skel_mark, (size_t)count);
        for (int i = 0; i < count; i++) marks[i] = skel_clip_mark(clip, (skel_mark_kind)kind, i);
        notes->marks[kind] = (doc_marks){marks, (size_t)count, true};
    }
    skel_curve *curves = NEW_RAW(ld, skel_curve, notes->curve_count);
    for (size_t i = 0; i < notes->curve_count; i++) curves[i] = skel_clip_curve(clip, (int)i);
    notes->curves = curves;
    return notes;
}

void add_baked_sections(load *ld, const skel_asset *asset, document *doc) {
    for (uint32_t i = 0; i < asset->block->sections.count; i++) {
        const section *stored = &ITEMS(section, asset->block->sections)[i];
        doc_section kept = {.flags = stored->flags, .bytes = span_items(&stored->bytes), .size = stored->bytes.count};
        memcpy(kept.tag, stored->tag, sizeof kept.tag);
        if (memcmp(kept.tag, SECTION_SEARCH, sizeof kept.tag) == 0) kept.size = 0; /* it is made again */
        LIST_ADD(ld, doc->sections, kept);
    }
    /* The body is written anew with the joints' new numbers, and the credit with that of the further files. */
    for (int part = 0; part < SKEL_BODY_PART_COUNT && skel_asset_body_joint(asset, SKEL_BODY_HIPS) != SKEL_NONE; part++)
        document_set_part(ld, doc, part, skel_asset_body_joint(asset, (skel_body_part)part));
    document_drop_section(doc, SECTION_BODY);
    document_drop_section(doc, SECTION_CREDIT);
    doc_credit credit = {0};
    for (const credit_field *field = credit_fields; field->key; field++)
        *credit_text(&credit, field) = skel_asset_credit(asset, field->key);
    LIST_ADD(ld, doc->credits, credit);
}
