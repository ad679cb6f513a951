/* Pairs the nodes of a further file with the model's, for its clips or its meshes. */
#ifndef SKEL_MATCH_H
#define SKEL_MATCH_H

#include "document/document.h"

/* One of the two hierarchies. */
typedef struct side {
    const document *doc;
    int32_t *match; /* for each node, one of the other side or SKEL_NONE */
} side;

/* Fills in the matches of both sides. With `is_for_clips`, the pairs of the load's options come first. */
void match_nodes(load *ld, bool is_for_clips, side *model, side *source);

/* For each node of `wanted`, one of `offered` or SKEL_NONE. */
const int32_t *match_by_names(load *ld, const document *wanted, const document *offered);

/* For each track of `wanted`, one of `offered` or NULL. */
const doc_track **match_tracks(load *ld, const document *wanted, const document *offered);

/* Adds the clips of `source` with their motion converted to the model's rig, and fills in the stacks of `stand_ins`.
 * Returns false, and does nothing, if the two are one rig or no joint matches (retarget.c). */
bool retarget_clips(load *ld, document *model, const further_file *source, const int32_t *matches,
                    doc_stand_ins *stand_ins);

#endif
