/* Writes an asset's sections: those of the document, its body and its credit. */
#include "bake/bake.h"

#include "bake/searches.h"
#include "document/sections.h"
#include "evaluate/bind_pose.h"

static void add_section(blob *out, section *stored, const doc_section *source) {
    memcpy(stored->tag, source->tag, sizeof stored->tag);
    stored->flags = source->flags;
    blob_link_block(out, &stored->bytes, source->bytes, source->size);
}

static doc_section credit_section(load *ld, const document *doc) {
    doc_credit credit = document_credit(ld, doc);
    LIST(char) bytes = {0};
    for (const credit_field *field = credit_fields; field->key; field++) {
        const char *const texts[] = {field->key, *credit_text(&credit, field)};
        for (int i = 0; texts[1] && i < 2; i++)
            for (size_t k = 0, size = strlen(texts[i]) + 1; k < size; k++) LIST_ADD(ld, bytes, texts[i][k]);
    }
    return section_of(SECTION_CREDIT, bytes.items, bytes.count);
}

doc_section body_section(load *ld, const rig *joints) {
    int32_t *parts = NEW_RAW(ld, int32_t, SKEL_BODY_PART_COUNT);
    const scratch_mark begun = load_begin_scratch(ld);
    plan_rig standing = document_plan_rig(ld, joints->doc);
    skel_rig_complete(&standing);
    document_add_flesh(ld, joints->doc, &standing);
    document_find_body(ld, joints->doc, &standing);
    for (int part = 0; part < SKEL_BODY_PART_COUNT; part++) {
        const int32_t number = standing.body[part] == SKEL_NONE ? SKEL_NONE : joints->numbers[standing.body[part]];
        parts[part] = (uint32_t)number < joints->joint_count ? number : SKEL_NONE;
    }
    load_end_scratch(ld, begun, NULL, 0);
    return section_of(SECTION_BODY, parts, is_whole_body(parts) ? SKEL_BODY_PART_COUNT * sizeof *parts : 0);
}

void bake_sections(blob *out, const document *doc, const doc_section *body, asset_block *block) {
    const doc_section credit = credit_section(out->ld, doc);
    section *stored =
        BLOB_OPEN(out, block->sections, section, doc->sections.count + (body->size > 0) + (credit.size > 0));
    section *const first = stored;
    FOR_LIST (const doc_section, each, doc->sections) add_section(out, stored++, each);
    if (body->size) add_section(out, stored++, body);
    if (credit.size) add_section(out, stored, &credit);
    bake_searches(out, first, block->sections.count);
}
