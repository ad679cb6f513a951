#include "document/sections.h"

#include "asset/layout.h"

#include <string.h>

doc_section section_of(const char *tag, const void *bytes, size_t size) {
    doc_section made = {.bytes = bytes, .size = size};
    memcpy(made.tag, tag, sizeof made.tag);
    return made;
}

doc_section *document_find_section(const document *doc, const char *tag) {
    FOR_LIST (doc_section, each, doc->sections)
        if (memcmp(each->tag, tag, sizeof each->tag) == 0) return each;
    return NULL;
}

void document_drop_section(document *doc, const char *tag) {
    size_t kept = 0;
    FOR_LIST (const doc_section, each, doc->sections)
        if (memcmp(each->tag, tag, sizeof each->tag) != 0) doc->sections.items[kept++] = *each;
    doc->sections.count = kept;
}

void document_set_section(load *ld, document *doc, doc_section added) {
    document_drop_section(doc, added.tag);
    LIST_ADD(ld, doc->sections, added);
}

static void *allocate_in_load(void *ld, int count, size_t size) {
    return load_alloc(ld, (size_t)count, size);
}

plan_memory plan_memory_in(load *ld) {
    return (plan_memory){allocate_in_load, ld};
}

doc_section graph_section(load *ld, const skel_graph_plan *plan) {
    const size_t size = skel_graph_write(plan, NULL);
    void *bytes = load_alloc(ld, size, 1);
    skel_graph_write(plan, bytes);
    return section_of(SECTION_GRAPH, bytes, size);
}
