/* Lets a separately baked piece, such as armour, share the pose of a character that has the same rig.
 *
 * The piece keeps its own skeleton, which may have only some of the character's joints, and further ones. Its skins and
 * meshes are then used as always. To make one asset of the two, see skel_import_options.attached_files. */
#ifndef SKEL_ATTACHMENT_H
#define SKEL_ATTACHMENT_H

#include <skel/skeleton.h>

SKEL_BEGIN_C

/* Which joint of a piece follows which of a character. It never changes, so threads may share it. */
typedef struct skel_attachment skel_attachment;

/* Matches joints and tracks by name: exactly, or else without case, separators, a "namespace:" and a prefix that most
 * joints share. Bones pair with bones before any other node. Both skeletons must outlive the result. Fails if no joint
 * matches. `allocator` may be NULL. */
SKEL_API skel_attachment *skel_attachment_create(const skel_skeleton *piece, const skel_skeleton *character,
                                                 const skel_allocator *allocator, skel_error *error);

/* Accepts NULL. */
SKEL_API void skel_attachment_free(skel_attachment *attachment);

/* The character's node that a joint of the piece is bound to. With SKEL_NONE, it follows its parent as at rest. */
SKEL_API int skel_attachment_node(const skel_attachment *attachment, int piece_joint);

/* Writes the piece's `model_from_joint`, given the character's. Does not allocate. */
SKEL_API void skel_attachment_matrices(const skel_attachment *attachment, const skel_matrix *character_matrices,
                                       skel_matrix *piece_matrices);

/* Writes the piece's tracks, given the character's. One with no match is at rest. */
SKEL_API void skel_attachment_tracks(const skel_attachment *attachment, const float *character_tracks,
                                     float *piece_tracks);

SKEL_END_C

#endif
