/* The sections that a document passes on to its asset. */
#ifndef SKEL_DOCUMENT_SECTIONS_H
#define SKEL_DOCUMENT_SECTIONS_H

#include "document/document.h"
#include "graph/stored.h"

/* `bytes` must live as long as the load. */
doc_section section_of(const char *tag, const void *bytes, size_t size);

/* The first with a tag, or NULL. */
doc_section *document_find_section(const document *doc, const char *tag);

/* Takes out all with a tag. */
void document_drop_section(document *doc, const char *tag);

/* Adds one at the end, in place of any with its tag. */
void document_set_section(load *ld, document *doc, doc_section added);

/* For reading a section's plan, of a graph or of modifiers. */
plan_memory plan_memory_in(load *ld);

doc_section graph_section(load *ld, const skel_graph_plan *plan);

#endif
