/* The edits of a load's options. */
#ifndef SKEL_EDITS_H
#define SKEL_EDITS_H

#include "edit/edit.h"

/* In seconds. A mark's time that was typed to two decimals may miss its clip's end by this much. */
#define MARK_SLACK 0.0051f

/* Makes those of clips (edits.c). */
void document_edit_clips(load *ld, document *doc);

/* Gives the graph's clips the names that a map has for them. If one is "", since that clip has gone, the graph goes
 * too, with a warning (graph_names.c). */
void document_rename_in_graph(load *ld, document *doc, const map *new_names);

/* Makes those of the body, in a copy of `doc->body` (body.c). */
void document_edit_body(load *ld, document *doc);

/* The shortest decimal that rounds to a float, which is what was typed: 36000.1 arrives as 36000.1016 (cuts.c). */
double seconds_as_typed(float seconds);

/* Marks the nodes that carry nothing, and that no option or avatar names, as dropped (unused_nodes.c). */
void document_drop_unused_nodes(load *ld, document *doc);

#endif
