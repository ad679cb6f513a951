/* Changes a clip's motion. The nodes that change get new keys behind stand-ins, and the others keep their own. */
#ifndef SKEL_REWORK_H
#define SKEL_REWORK_H

#include "edit/resample.h"

typedef struct rework {
    load *ld;
    played_clip from;
    doc_clip made;
    doc_stand_ins *stand_ins; /* of `made` */
} rework;

typedef void clip_change(rework *work);

/* Takes out the travel over the ground, and the yaw and height if the clip's root motion has them (in_place.c). */
clip_change rework_in_place;

/* Makes the last pose the first, apart from the travel (loop.c). */
clip_change rework_close_loop;

/* The document must be right-handed. A shelved clip is changed only when it is read again. */
doc_clip clip_reworked(load *ld, const document *doc, const doc_clip *clip, clip_change *change);

/* What a shelved clip points to in place of its file, once it has been reworked. */
typedef struct postponed_rework {
    doc_shelved base; /* which cannot be read */
    doc_clip before;
    clip_change *change;
} postponed_rework;

static inline const postponed_rework *postponed_rework_of(const doc_clip *clip) {
    return clip->shelved && !clip->shelved->read ? (const postponed_rework *)clip->shelved : NULL;
}

/* ---- For the changes ---- */

/* Where the clip that is being changed has a node at `from.now`. With SKEL_NONE, the second gives the identity. */
skel_transform rework_local(const rework *work, int32_t node);
skel_matrix rework_model(const rework *work, int32_t node);

/* Moves `from.now` to a share of the clip, from 0 at its start to 1 at its end. */
void rework_seek(rework *work, double share);
float rework_share(const rework *work);

/* Gives a node a key at each of the moments: the local transform that `local_now` returns for `from.now`. */
void rework_node(rework *work, int32_t node, moment_list moments, skel_transform (*local_now)(const void *context),
                 const void *context);

/* Gives a track the keys of a curve of one number. */
void rework_track(rework *work, size_t track, curve keys);

#endif
