/* Gathers the credits of the files that make up a document. */
#include "document/document.h"

const credit_field credit_fields[] = {
    {"copyright", offsetof(doc_credit, copyright)}, {"author", offsetof(doc_credit, author)},
    {"title", offsetof(doc_credit, title)},         {"license", offsetof(doc_credit, license)},
    {"source", offsetof(doc_credit, source)},       {0}};

void document_add_credits(load *ld, document *doc, const document *other) {
    FOR_LIST (const doc_credit, each, other->credits) {
        doc_credit copy = *each;
        for (const credit_field *field = credit_fields; field->key; field++) {
            const char **text = credit_text(&copy, field);
            if (*text) *text = load_string(ld, *text, strlen(*text));
        }
        LIST_ADD(ld, doc->credits, copy);
    }
}

/* The distinct lines that the credits have in one field, or NULL. A baked file's are joined already. */
static const char *joined(load *ld, const document *doc, const credit_field *field) {
    map seen = {0};
    LIST(char) lines = {0};
    FOR_LIST (doc_credit, each, doc->credits) {
        for (const char *rest = *credit_text(each, field); rest;) {
            const size_t length = strcspn(rest, "\n");
            const char *line = load_string(ld, rest, length);
            rest = rest[length] ? rest + length + 1 : NULL;
            if (map_add(ld, &seen, NULL, line, each) != each) continue;
            if (lines.count) LIST_ADD(ld, lines, '\n');
            for (; *line; line++) LIST_ADD(ld, lines, *line);
        }
    }
    return lines.count ? load_string(ld, lines.items, lines.count) : NULL;
}

doc_credit document_credit(load *ld, const document *doc) {
    doc_credit all = {0};
    for (const credit_field *field = credit_fields; field->key; field++)
        *credit_text(&all, field) = joined(ld, doc, field);
    return all;
}
