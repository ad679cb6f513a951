/* Writes an asset's sections: those of the document, and its credit. */
#include "bake/bake.h"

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
    doc_section made = {.bytes = bytes.items, .size = bytes.count};
    memcpy(made.tag, SECTION_CREDIT, sizeof made.tag);
    return made;
}

void bake_sections(blob *out, const document *doc, asset_block *block) {
    const doc_section credit = credit_section(out->ld, doc);
    section *stored = BLOB_OPEN(out, block->sections, section, doc->sections.count + (credit.size > 0));
    FOR_LIST (const doc_section, each, doc->sections) add_section(out, stored++, each);
    if (credit.size) add_section(out, stored, &credit);
}
