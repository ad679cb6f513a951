/* Matches one skeleton to another, for a retarget and an attachment alike. */
#ifndef SKEL_MATCHES_H
#define SKEL_MATCHES_H

#include "retarget/names.h"

/* Matches the joints of `wanted` that have no match yet among the first `node_count` nodes of `offered`, and then
 * writes the matches of its tracks after those. Fails if no joint has a match, or there is no memory. */
bool skel_match_skeletons(const skel_skeleton *wanted, const skel_skeleton *offered, int node_count,
                          const skel_allocator *allocator, int32_t *matches, skel_error *error);

/* Writes the joint that a name means, by the same rules, or SKEL_NONE. Fails if there is no memory. */
bool skel_find_joint_loosely(const skel_skeleton *skeleton, const char *name, const skel_allocator *allocator,
                             int32_t *out, skel_error *error);

/* `matches` is as written above. A track with none is at rest. */
void skel_copy_matched_tracks(const skel_skeleton *wanted, const int32_t *matches, const float *offered, float *out);

#endif
