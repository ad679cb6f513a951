/* Gathers the credits of the files that make up a document. */
#include "document/document.h"

static const char *copy_of(load *ld, const char *text) {
    return text ? load_string(ld, text, strlen(text)) : NULL;
}

void document_add_credits(load *ld, document *doc, const document *other) {
    FOR_LIST (const doc_credit, each, other->credits)
        LIST_ADD(ld, doc->credits,
                 (doc_credit){copy_of(ld, each->copyright), copy_of(ld, each->author), copy_of(ld, each->title),
                              copy_of(ld, each->license), copy_of(ld, each->source)});
}

/* The distinct texts that the credits have at one offset, or NULL. */
static const char *joined(load *ld, const document *doc, size_t offset) {
    map seen = {0};
    LIST(char) lines = {0};
    FOR_LIST (const doc_credit, each, doc->credits) {
        const char *text = *(const char *const *)((const char *)each + offset);
        if (!text || map_add(ld, &seen, NULL, text, each) != each) continue;
        if (lines.count) LIST_ADD(ld, lines, '\n');
        for (; *text; text++) LIST_ADD(ld, lines, *text);
    }
    return lines.count ? load_string(ld, lines.items, lines.count) : NULL;
}

doc_credit document_credit(load *ld, const document *doc) {
    return (doc_credit){joined(ld, doc, offsetof(doc_credit, copyright)), joined(ld, doc, offsetof(doc_credit, author)),
                        joined(ld, doc, offsetof(doc_credit, title)), joined(ld, doc, offsetof(doc_credit, license)),
                        joined(ld, doc, offsetof(doc_credit, source))};
}
