/* Pairs the nodes of a further file with the model's, for its clips or its meshes. */
#ifndef SKEL_MATCH_H
#define SKEL_MATCH_H

#include "edit/edit.h"

/* One of the two hierarchies. */
typedef struct side {
    const document *doc;
    int32_t *match;  /* for each node, one of the other side or SKEL_NONE */
    bool *is_paired; /* of the model: for each node, whether the load's options gave its match */
} side;

/* Fills in the matches of both sides. With `is_for_clips`, the pairs of the load's options come first. */
void match_nodes(load *ld, bool is_for_clips, side *model, side *source);

/* For each node of `wanted`, one of `offered` or SKEL_NONE. */
const int32_t *match_by_names(load *ld, const document *wanted, const document *offered);

/* The node that a name given by a user means, by the same rules, or SKEL_NONE. */
int32_t match_one_name(load *ld, const document *doc, const char *name);

/* For each track of `wanted`, one of `offered` or NULL. */
const doc_track **match_tracks(load *ld, const document *wanted, const document *offered);

/* Adds the clips of `source` with their motion converted to the model's rig, and fills in the stacks of `stand_ins`.
 * Returns false, and does nothing, if they are to be copied (retarget.c). */
bool retarget_clips(load *ld, document *model, const further_file *source, const side *matches,
                    doc_stand_ins *stand_ins);

#endif
