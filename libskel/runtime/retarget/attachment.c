#include <skel/attachment.h>

#include "allocate.h"
#include "pose/pose_layout.h"
#include "retarget/matches.h"

#include <assert.h>

struct skel_attachment {
    const skel_skeleton *piece, *character;
    skel_allocator allocator;
    size_t allocated;
    int32_t matches[]; /* for the piece's joints, and then for its tracks */
};

skel_attachment *skel_attachment_create(const skel_skeleton *piece, const skel_skeleton *character,
                                        const skel_allocator *allocator, skel_error *error) {
    const size_t size = sizeof(skel_attachment) + ((size_t)piece->joint_count + piece->tracks.count) * sizeof(int32_t);
    skel_attachment *self = allocate(allocator, size, error);
    if (!self) return NULL;
    *self = (skel_attachment){piece, character, allocator_or_default(allocator), size};
    clear_matches(self->matches, skel_skeleton_joint_count(piece));
    if (skel_match_skeletons(piece, character, skel_skeleton_node_count(character), allocator, self->matches, error))
        return self;
    skel_attachment_free(self);
    return NULL;
}

void skel_attachment_free(skel_attachment *attachment) {
    if (attachment) release(attachment->allocator, attachment, attachment->allocated);
}

int skel_attachment_node(const skel_attachment *attachment, int piece_joint) {
    assert(piece_joint >= 0 && (uint32_t)piece_joint < attachment->piece->joint_count);
    return attachment->matches[piece_joint];
}

void skel_attachment_matrices(const skel_attachment *attachment, const skel_matrix *character_matrices,
                              skel_matrix *piece_matrices) {
    for (int joint = 0; joint < (int)attachment->piece->joint_count; joint++) {
        const int node = attachment->matches[joint], parent = parent_of(attachment->piece, joint);
        skel_matrix *out = &piece_matrices[joint];
        if (node != SKEL_NONE) {
            *out = skel_skeleton_model_from_node(attachment->character, node, character_matrices);
        } else {
            const skel_transform rest = rest_of(attachment->piece, joint);
            *out = skel_matrix_from_transform(&rest);
            if (parent != SKEL_NONE) *out = skel_matrix_multiply(&piece_matrices[parent], out);
        }
    }
}

void skel_attachment_tracks(const skel_attachment *attachment, const float *character_tracks, float *piece_tracks) {
    skel_copy_matched_tracks(attachment->piece, attachment->matches, character_tracks, piece_tracks);
}
