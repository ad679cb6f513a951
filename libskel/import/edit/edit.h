/* What changes a document once it has been read. */
#ifndef SKEL_EDIT_H
#define SKEL_EDIT_H

#include "document/document.h"

typedef struct further_file {
    const document *doc;
    const document *reference; /* for retargeting: the same rig in its reference pose, or NULL */
    bool is_copied;            /* its clips are not to be retargeted */
} further_file;

/* Whether the nodes of a further file show it to have the model's rig, with no look at its skin (retarget.c). */
bool document_has_rig_of(load *ld, const document *model, const document *source);

/* Adds the clips of a further file, matching its nodes and tracks to the model's by name (further_clips.c). */
void document_add_clips(load *ld, document *model, const further_file *file);

/* Copies the clips from `first` on, with all that they refer to, out of the memory of their file. Unless `shelved` is
 * NULL, their channels are left behind (keep_clips.c). */
void document_keep_clips(load *ld, document *model, size_t first, const doc_shelved *shelved);

/* Whether any of its curves changes, also if it is shelved (keep_clips.c). */
bool clip_moves(const doc_clip *clip);

/* Calls `visit` for each clip in order, with its channels, which last only for the call (keep_clips.c). */
void document_visit_clips(load *ld, const document *doc,
                          void (*visit)(void *context, size_t index, const doc_clip *clip), void *context);

/* The part of a take between two times of its file's timeline. A message starts with `what` and is at `where`
 * (cuts.c). */
doc_clip clip_cut(load *ld, const doc_clip *take, double from, double to, place where, const char *what);

/* Replaces takes by the cuts that the load's options make of them (cuts.c). */
void document_cut_clips(load *ld, document *doc);

/* Adds the meshes of a piece, on the model's joints. The model must not have clips of further files yet (attach.c). */
void document_attach(load *ld, document *model, const document *piece);

/* Applies the load's options that change a whole document: cuts, influences, images, nodes and hand. */
void document_edit(load *ld, document *doc);

/* Makes the joints and tracks that the model's own clips give it stay without them (fixed_skeleton.c). */
void document_fix_skeleton(document *model);

/* After that, keeps a further file's clips off all other nodes and tracks, so that they fit the model as shipped. */
void document_keep_skeleton(load *ld, const document *model, const doc_stand_ins *stand_ins);

/* Changes a document's hand (mirror.c). */
void document_mirror(load *ld, document *doc);

#endif
